// A routine as the workflow file that it would become.
import type { PatternView } from "../patterns/view.ts";
import { UserError } from "../system/errors.ts";
import type { Scope } from "../system/project.ts";
import { printable } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import type { Invocation } from "../turns/evidence.ts";
import type { LibraryEntry } from "../workflow/library.ts";
import type { MatchEntry } from "../workflow/matching/matcher.ts";
import { summariseErrors } from "../workflow/problem.ts";
import { renderWorkflow } from "../workflow/render.ts";
import { freeName, workflowPath } from "../workflow/save.ts";
import { validateWorkflow } from "../workflow/validator.ts";
import type { StepFile, Workflow, WorkflowFile } from "../workflow/workflow.ts";
import { withoutAbsolutePaths } from "./paths.ts";
import { rewrittenText } from "./rewrite.ts";
import { isKept, type Routine } from "./routine.ts";
import { TEXT } from "./wording.ts";

/** A pattern with the routine that is proposed for it. */
export interface Proposal {
  scope: Scope;
  view: PatternView;
  routine: Routine;
  /** The project's turns of other work. */
  others: Invocation[];
  library: MatchEntry[];
  /** The plain workflow that the pattern is already, of which this is a model's version. */
  saved: LibraryEntry | undefined;
}

export interface DraftOptions {
  name?: string | undefined;
  /** Used in place of those that mo would choose. */
  triggers?: string[] | undefined;
  global?: boolean | undefined;
  /** False keeps the user's whole prompts out of the file. */
  examples?: boolean | undefined;
  /** The rules and steps that the person has ticked. By default, all but single remarks. */
  ticked?: Set<unknown>;
}

export interface Draft {
  name: string;
  /** The YAML as it will be written, and where. */
  text: string;
  path: string;
  global: boolean;
}

/** Text that is fit to be committed. Memory is redacted already, but a model's words and an import may not be. */
export function shareable(text: string, root: string): string {
  return withoutAbsolutePaths(redact(printable(text)), root);
}

function allShareable<T>(value: T, root: string): T {
  return JSON.parse(JSON.stringify(value), (_, item) => typeof item === "string" ? shareable(item, root) : item);
}

/** The steps with ids of their own, each depending on the stage before it. */
function linked(stages: StepFile[][]): StepFile[] {
  const steps: StepFile[] = [];
  let before: string[] = [];
  for (const stage of stages.filter(({ length }) => length > 0)) {
    before = stage.map((step) => {
      let id = String(step.id);
      for (let n = 2; steps.some((earlier) => earlier.id === id); n++) id = `${step.id}_${n}`;
      steps.push({ ...step, id, ...(before.length > 0 && { depends_on: [...before] }) });
      return id;
    });
  }
  return steps;
}

export function draftOf({ scope, view, routine, library, saved }: Proposal, options: DraftOptions = {}): Draft {
  const { global = false, ticked } = options;
  const { description, triggers, negKeywords, context } = routine;
  const name = saved?.name ?? options.name ?? freeName(routine.name, { scope, library }, { global });
  const rules = routine.rules.filter((rule) => ticked ? ticked.has(rule) : isKept(rule)).map(({ text }) => text);
  const examples = options.examples === false ? [] : routine.examples;
  const learned = allShareable({
    description,
    triggers,
    ...(routine.triggersOnly && { triggers_only: true }),
    ...(negKeywords.length > 0 && !options.triggers && { "neg-keywords": negKeywords }),
    ...(examples.length > 0 && { examples }),
    ...(context.length > 0 && { context }),
    ...(rules.length > 0 && { rules }),
    composition: { steps: linked(routine.stages.map((stage) => stage.filter((step) => ticked?.has(step) ?? true))) },
  }, scope.project.root);
  const file: WorkflowFile = { version: 1, name, ...learned, triggers: options.triggers ?? learned.triggers };
  if (saved) return { name, text: rewrittenText(saved, file), path: saved.path, global: saved.source === "user" };
  const text = renderWorkflow(file, TEXT(view.language).note(view.invocations.length));
  return { name, text, path: workflowPath(scope, name, { global }), global };
}

/** @throws {UserError} if the draft is invalid, as a name or trigger given by hand can make it. */
export function checkedWorkflow({ text, path }: Draft): Workflow {
  const { workflow, problems } = validateWorkflow(text, path);
  if (workflow) return workflow;
  throw new UserError(`Cannot use this draft: ${summariseErrors(problems)}`, { remedy: "Correct it and try again." });
}
