import { type Phase, stagesOf, WORK } from "../../drafts/plain/phases.ts";
import { stepOf } from "../../drafts/plain/steps.ts";
import type { Invocation } from "../../memory/mod.ts";
import { RECENT_TURNS } from "../../patterns/view.ts";
import { type Language, languageOf } from "../../text/language.ts";
import { oneLine } from "../../text/printable.ts";
import type { YamlEdit } from "../../text/yaml_edit.ts";
import { isAgent, isQuerying } from "../../turns/action_kinds.ts";
import { oldestFirst } from "../../turns/chronology.ts";
import { actionsOf, didAnything, operationsOf } from "../../turns/tool_call.ts";
import { buildGraph } from "../../workflow/graph.ts";
import type { LibraryEntry } from "../../workflow/library.ts";
import type { Step, StepFile } from "../../workflow/workflow.ts";
import { SAY } from "../wording.ts";
import { type Check, type EditFix, editFix, WINDOW } from "./finding.ts";

/** The turns that it takes to call something a habit, and a habit's share of the latest turns. */
const MIN_TURNS = 3;
const HABIT_SHARE = 0.6;
/** Dropping a step loses more than adding one, so it takes more turns. */
const MIN_TURNS_TO_DROP = 5;

interface Change {
  what: string;
  why: string;
  edits(steps: Step[]): YamlEdit[];
}

/** A phase of the routine, and the step that a draft would make of it. */
interface Drafted {
  phase: Phase;
  step: StepFile;
  id: string;
}

interface Routine {
  steps: Step[];
  turns: Invocation[];
  /** Its stages when it was accepted, and in the latest turns. */
  then: Drafted[][];
  now: Drafted[][];
}

const STEPS = ["composition", "steps"];

function relink(index: number, ids: string[]): YamlEdit {
  const path = [...STEPS, index, "depends_on"];
  return ids.length > 0 ? { op: "set", path, value: [...new Set(ids)] } : { op: "remove", path };
}

/** Puts a step between those that it comes `after` and whatever waited for them; with none, ahead of all. */
function insertStep(steps: Step[], step: StepFile, after: string[]): YamlEdit[] {
  const first = buildGraph({ composition: { steps } }).levels[0] ?? [];
  const follows = ({ id, depends_on }: Step): boolean =>
    after.length === 0 ? first.includes(id) : !after.includes(id) && depends_on.some((one) => after.includes(one));
  const at = steps.findLastIndex(({ id }) => after.includes(id)) + 1;
  return [
    ...steps.flatMap((other, i) =>
      follows(other) ? [relink(i, [...other.depends_on.filter((id) => !after.includes(id)), String(step.id)])] : []
    ),
    { op: "insert", path: [...STEPS, at], value: { ...step, ...(after.length > 0 && { depends_on: after }) } },
  ];
}

/** Takes a step out. Those that waited for it wait for what it waited for. */
export function removeStep(steps: Step[], id: string): YamlEdit[] {
  const at = steps.findIndex((step) => step.id === id);
  const inherited = (ids: string[]): string[] => ids.flatMap((one) => one === id ? steps[at]?.depends_on ?? [] : one);
  return [
    ...steps.flatMap(({ depends_on }, i) => depends_on.includes(id) ? [relink(i, inherited(depends_on))] : []),
    { op: "remove", path: [...STEPS, at] },
  ];
}

function replaceCommand(steps: Step[], id: string, cmd: string): YamlEdit[] {
  return [{ op: "set", path: [...STEPS, steps.findIndex((step) => step.id === id), "params", "cmd"], value: cmd }];
}

function draftedStages(turns: Invocation[], language: Language): Drafted[][] {
  return stagesOf(turns).map((stage) =>
    [...new Set(stage)].flatMap((phase) => {
      const step = !isQuerying(phase.key) && stepOf(phase, { language, isAllowed: () => true });
      return step ? { phase, step, id: String(step.id) } : [];
    })
  );
}

function commandsOf(step: StepFile): string[] {
  if (step.kind === "agent") return step.commands ?? [];
  return step.kind === "tool" ? [String(step.params.cmd ?? step.tool)] : [];
}

/** Whether a step of the workflow does this phase, under whatever id the user has given it. */
function isCovered({ phase, step, id }: Drafted, steps: Step[]): boolean {
  const marks = [phase.key, ...commandsOf(step)];
  return steps.some((own) =>
    own.id === id || commandsOf(own).some((command) => marks.some((mark) => command.includes(mark))) ||
    (isAgent(phase.key) && own.kind === "agent" && step.kind === "agent" && own.agent_type === step.agent_type)
  );
}

function additions({ steps, turns, then, now }: Routine): Change[] {
  const isNew = (one: Drafted): boolean =>
    one.phase.key !== WORK && one.phase.turns.length >= Math.max(MIN_TURNS, HABIT_SHARE * turns.length) &&
    !then.flat().some(({ phase }) => phase.key === one.phase.key) && !isCovered(one, steps);
  return now.flatMap((stage, at) =>
    stage.filter(isNew).map(({ phase, step, id }): Change => ({
      what: SAY.health.addStep(id),
      why: SAY.health.isNew(phase.key, phase.turns.length),
      edits: (current) => {
        const present = (earlier: Drafted[]): string[] =>
          current.filter((own) => !("route" in own) && earlier.some((one) => isCovered(one, [own]))).map(({ id }) =>
            id
          );
        return insertStep(current, step, now.slice(0, at).map(present).findLast((ids) => ids.length > 0) ?? []);
      },
    }))
  );
}

function newCommands({ steps, turns, now }: Routine): Change[] {
  const run = turns.flatMap(operationsOf).map(({ command }) => command ?? "");
  return now.flat().flatMap(({ phase, step, id }): Change[] => {
    const own = steps.find((one) => one.id === id);
    if (step.kind !== "tool" || own?.kind !== "tool" || phase.turns.length < MIN_TURNS) return [];
    const [[old = ""], [cmd = ""]] = [commandsOf(own), commandsOf(step)];
    // A command that the user has built on, as with `&&`, is recorded in its parts.
    if (run.includes(old) || old.includes(cmd)) return [];
    return [{
      what: SAY.health.changeCommand(id),
      why: SAY.health.isReplaced(oneLine(cmd, 60), oneLine(old, 60)),
      edits: (current) => replaceCommand(current, id, cmd),
    }];
  });
}

function removals({ steps, turns, then, now }: Routine): Change[] {
  const done = new Set(turns.flatMap(actionsOf));
  // An observed step may have been done by a subagent, by a git hook or in an earlier turn.
  const observed = turns.flatMap(({ run }) => run?.steps ?? []).filter(({ state, note }) =>
    state === "succeeded" || note
  );
  const isGone = ({ phase, id }: Drafted): boolean =>
    phase.key !== WORK && !phase.isOptional && !done.has(phase.key) && steps.some((step) => step.id === id) &&
    ![...now.flat(), ...observed].some((one) => one.id === id);
  const gone = turns.length < MIN_TURNS_TO_DROP ? [] : then.flat().filter(isGone);
  return [...new Map(gone.map(({ id, phase }) => [id, phase.key]))].map(([id, key]) => ({
    what: SAY.health.removeStep(id),
    why: SAY.health.isGone(key),
    edits: (current) => removeStep(current, id),
  }));
}

/** One fix with every change that can be made, each on top of the one before. */
function update(entry: LibraryEntry, changes: Change[]): EditFix[] {
  let latest: EditFix | undefined;
  const made: string[] = [];
  for (const { what, edits } of changes) {
    const current = { ...entry, ...(latest && { text: latest.text, workflow: latest.workflow }) };
    const [fix] = editFix(current, what, edits(current.workflow.composition.steps));
    if (fix) made.push(what);
    latest = fix ?? latest;
  }
  return latest ? [{ ...latest, entry, summary: SAY.health.update(made) }] : [];
}

/** The latest turns of a learned routine, with or without its workflow, no longer go as its steps do. */
export const checkDrifted: Check = (subject, { since }) => {
  const { entry, acceptedAt = "", before, bypassed, started, untold, runs } = subject;
  const { composition: { steps }, description } = entry.workflow;
  // A run that broke off leaves out steps without the routine having changed.
  const brokeOff = runs.slice(0, WINDOW).some(({ status, driver, steps, failedStep = "" }) =>
    driver !== "headless" && status !== "succeeded" && steps[failedStep] !== "missed"
  );
  const turns = oldestFirst([...bypassed, ...started, ...untold])
    .filter(({ timestamp, calls }) => timestamp > since && timestamp > acceptedAt && didAnything({ calls })).slice(
      -WINDOW,
    );
  if (before.length === 0 || turns.length < MIN_TURNS) return undefined;
  const language = languageOf(description);
  const routine = {
    steps,
    turns,
    then: draftedStages(before.slice(-RECENT_TURNS), language),
    now: draftedStages(turns, language),
  };
  const changes = [...newCommands(routine), ...additions(routine), ...brokeOff ? [] : removals(routine)];
  if (changes.length === 0) return undefined;
  return {
    summary: SAY.health.drifted(turns.length),
    evidence: changes.map(({ why }) => why),
    fixes: () => update(entry, changes),
  };
};
