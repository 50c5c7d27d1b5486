// A finished run as a workflow: the tasks that succeeded, in their order, with no brain.
import { UserError } from "../system/errors.ts";
import type { Scope } from "../system/project.ts";
import { oneLine, printable } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { loadLibrary } from "../workflow/library.ts";
import { renderWorkflow } from "../workflow/render.ts";
import { freeName } from "../workflow/save.ts";
import { placeholdersIn } from "../workflow/template.ts";
import type { StepFile } from "../workflow/workflow.ts";
import { isSettingLine } from "./decision/tasks.ts";
import { reportFile } from "./file_names.ts";
import { slugOf, subjectOf } from "./folders.ts";
import type { BrainView } from "./run.ts";
import type { Task } from "./state.ts";
import { wordingOf } from "./wording.ts";

export interface DraftOptions {
  name?: string | undefined;
  triggers?: string[] | undefined;
  global?: boolean | undefined;
}

const TRIGGER_WORDS = 6;
const TRIGGER_LENGTH = 48;

const stepId = ({ name }: Task): string => name.toLowerCase().replace("-", "_");

/** The task's own text, freed from this run's folder and this machine's paths. */
function promptOf(task: Task, earlier: Task[], root: string): string {
  const lines = task.text.split(/\r?\n/).slice(1);
  const start = lines.findIndex((line) => line.trim() && !isSettingLine(line));
  const body = start < 0 ? "" : lines.slice(start).join("\n");
  let text = redact(printable(`${task.title}\n\n${body}`.trim()));
  for (const { type, text: found } of placeholdersIn(text)) {
    if (type !== "other") text = text.replaceAll(found, `{ ${found.slice(1)}`);
  }
  for (const prefix of [`${root}/`, `${root}\\`, `${root.replaceAll("\\", "/")}/`]) text = text.replaceAll(prefix, "");
  return text.replace(
    /(?:(?:\.[/\\])?Notes[/\\]auto[/\\][\w-]{1,200}[/\\])?(R\d{2,4}-T\d{1,3}-report\.md)/g,
    (whole, file: string) => {
      const source = earlier.find((other) => reportFile(other) === file);
      return source ? `\n{{steps.${stepId(source)}.output}}\n` : whole;
    },
  );
}

function stepsOf({ state }: BrainView, root: string): StepFile[] {
  const [steps, earlier]: [StepFile[], Task[]] = [[], []];
  let lastOfRound: Task[] = [];
  for (const round of state.rounds) {
    const tasks = round.tasks.filter(({ end }) => end?.verdict === "OK");
    for (const task of tasks) {
      const after = tasks.filter(({ id }) => task.after.includes(id));
      const before = after.length > 0 ? after : lastOfRound;
      steps.push({
        id: stepId(task),
        kind: "agent",
        ...task.title && { description: oneLine(redact(task.title), 120) },
        agent_type: "general-purpose",
        model: task.model,
        prompt: promptOf(task, [...earlier, ...after], root),
        ...before.length > 0 && { depends_on: before.map(stepId) },
      });
    }
    if (tasks.length > 0) lastOfRound = tasks.filter(({ id }) => !tasks.some(({ after }) => after.includes(id)));
    earlier.push(...tasks);
  }
  return steps;
}

/** The name and YAML of the workflow. @throws {UserError} unless the run has finished with a task that succeeded. */
export function draftFromRun(scope: Scope, run: BrainView, options: DraftOptions = {}): { name: string; text: string } {
  const { goal, finishedAt } = run.state;
  if (!finishedAt) {
    throw new UserError(`Cannot save the run ${run.id}: it has not finished`, {
      remedy: "Finish it with `mo brain resume`.",
    });
  }
  const steps = stepsOf(run, scope.project.root);
  if (steps.length === 0) {
    throw new UserError(`Cannot save the run ${run.id}: none of its tasks succeeded`, { remedy: "Name another run." });
  }
  const name = options.name ??
    freeName(slugOf(`${goal.text}\n${goal.context}`), { scope, library: loadLibrary(scope).entries }, options);
  const clauses = subjectOf(goal.text).split(/[;,:\n，。：；！？]|[.!?](?:\s|$)/).map((clause) => oneLine(clause, 120))
    .filter((clause) => clause.length > 2);
  const say = wordingOf(run.state);
  const trigger = clauses[0]?.split(" ").slice(0, TRIGGER_WORDS).join(" ").slice(0, TRIGGER_LENGTH).toLowerCase();
  const file = {
    version: 1,
    name,
    description: oneLine(clauses.join(say.comma), 160) || name,
    triggers: options.triggers ?? [trigger || name.replaceAll("-", " ")],
    composition: { steps },
  };
  return { name, text: renderWorkflow(file, say.draftNote(run.id)) };
}
