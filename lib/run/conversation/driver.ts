// Drives a run that a conversation's model carries out. Nothing here executes a step.
import { UserError } from "../../system/errors.ts";
import { languageOf } from "../../text/language.ts";
import { suggest } from "../../text/spelling.ts";
import { assertInside } from "../containment.ts";
import { isSettled, stateOf, statusOf, stepOf, stepsThatAre } from "../engine/state.ts";
import type { Report } from "../kinds/kind.ts";
import { kindOf, questionOf } from "../kinds/kinds.ts";
import { plainResult, type Run, type StepOutcome } from "../run.ts";
import { stretchOf } from "./stretch.ts";
import { notePath, removeNote, writeNote } from "./unfinished.ts";

/** Puts every step that is ready in the model's hands, or ends the run if none is left. */
export function advance(run: Run): void {
  const { state } = run;
  for (const step of state.ready) {
    run.record({ type: questionOf(stepOf(state, step)) ? "step_waiting" : "step_started", step });
  }
  if (!state.end && isSettled(state)) run.end(plainResult(run));
}

/** Why the model cannot report on this step after reporting on those `before` it, if it cannot. */
function obstacle({ state }: Run, id: string, before: string[]): string | undefined {
  if (!state.steps.has(id)) return `there is no such step. ${suggest(id, [...state.steps.keys()], "")}`.trim();
  if (before.includes(id)) return "it is named twice";
  const stretch = stretchOf(state);
  const place = stretch.indexOf(id);
  const later = state.active.size === 1 && place >= 0 && before.find((step) => stretch.indexOf(step) > place);
  if (later) return `it comes before ${later}, so name it first`;
  if (state.active.has(id)) return undefined;
  const { status } = stateOf(state, id);
  if (status !== "pending") return status === "succeeded" ? "it is already done" : `its state is "${status}"`;
  const missing = place < 0
    ? [...state.active]
    : stretch.slice(0, place).filter((step) => !before.includes(step) && !stepOf(state, step).optional);
  if (place >= 0 && missing.length === 0) return undefined;
  return `it has not been reached. Do and report ${missing.join(", ")} first`;
}

/** @throws {UserError} unless the model may report on these steps, in this order. */
export function assertReportable(run: Run, ids: string[]): void {
  for (const [i, id] of ids.entries()) {
    const reason = obstacle(run, id, ids.slice(0, i));
    if (reason) throw new UserError(`Cannot report on step "${id}": ${reason}`);
  }
}

/** A report on a later step of a stretch says that the optional ones before it, which it does not name, were not done. */
export function passOverUpTo(run: Run, id: string): void {
  const stretch = stretchOf(run.state);
  if (run.state.active.has(id) || !stretch.includes(id)) return;
  for (const before of stretch.slice(0, stretch.indexOf(id))) {
    run.passOver(before);
    advance(run);
  }
}

/**
 * Takes the model's word that a step in hand is done. It is refused once for a choice outside the list, and then
 * fails; a question stays open until the user's answer fits.
 * @throws {UserError} for a refusal.
 */
export function takeReport(run: Run, id: string, report: Report): StepOutcome {
  const step = stepOf(run.state, id);
  const parsed = kindOf(step).accept?.(step, report) ?? { ok: true, output: report.text };
  if ("fault" in parsed && (questionOf(step) || !stateOf(run.state, id).askedAgain)) {
    run.record({ type: "step_asked_again", step: id });
    throw new UserError(`Cannot take the answer to step "${id}". ${parsed.fault}`, {
      remedy: `Report "${id}" again, with --choice and one of its choices.`,
    });
  }
  const outcome: StepOutcome = "fault" in parsed
    ? { ok: false, error: `${parsed.fault}, though it was asked for twice.`, output: report.text }
    : parsed;
  run.finishStep(id, outcome);
  return outcome;
}

function pathFor({ scope, files, state: { setup: { session } } }: Run): string | undefined {
  const path = session && notePath(files.folder, files.id, session);
  if (path) assertInside(scope.project.root, path);
  return path;
}

/** Stops the hooks from mentioning the run to the conversation that it belongs to. */
export function dropNote(run: Run): void {
  const path = pathFor(run);
  if (path) removeNote(path);
}

/** Tells the hooks where the run stands. */
export function keepNote(run: Run): void {
  const { files, state } = run;
  const path = pathFor(run);
  if (!path || state.end) return dropNote(run);
  const { name, description } = state.setup.workflow;
  const pending = stepsThatAre(state, "pending").filter((id) => !state.graph.fallbacks.includes(id));
  writeNote(path, {
    run: files.id,
    workflow: name,
    left: [...state.active, ...pending],
    waiting: statusOf(state) === "waiting",
    language: languageOf(state.task || description),
    told: false,
    reminded: false,
  });
}
