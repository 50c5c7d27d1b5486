// How figures are put into words, the same in a terminal and in the report.
import { plural } from "../text/columns.ts";
import { formatDuration } from "../text/duration.ts";
import { type Figures, type Measure, MIN_SAMPLE } from "./figures.ts";

export const MEASURE_NAMES: Record<Measure, string> = {
  toolCalls: "Tool calls",
  tokens: "Tokens",
  durationMs: "Time",
  failures: "Failed calls",
};

export const METHOD = "Before is the routine's turns until you accepted its workflow; after is the turns in which " +
  "the workflow was started, however they ended. Figures are medians per turn. This is an observation, not an " +
  "experiment: the tasks, the model and the code may have changed too.";

export function formatMeasure(measure: Measure, value: number | undefined): string {
  if (value === undefined) return "unknown";
  if (measure === "durationMs") return formatDuration(value);
  return (measure === "tokens" ? Math.round(value) : value).toLocaleString("en-US");
}

/** Less is a gain on every measure. */
export function describeChange(change: number): { text: string; tone: "gain" | "loss" | "level" } {
  if (change === Infinity) return { text: "up from 0", tone: "loss" };
  const percent = Math.round(Math.abs(change) * 100);
  if (percent === 0) return { text: "no change", tone: "level" };
  return change < 0 ? { text: `${percent}% less`, tone: "gain" } : { text: `${percent}% more`, tone: "loss" };
}

const ORIGINS = { learned: "learned", written: "not learned here", starter: "starter", unknown: "" };
const STATES = { active: "", disabled: "disabled", untrusted: "untrusted", absent: "not in the library" };

/** Where a workflow came from, and whether it is out of use. */
export function labelsOf({ origin, state, activity }: Figures): string[] {
  return [[ORIGINS[origin], activity.acceptedAt?.slice(0, 10)].filter(Boolean).join(" "), STATES[state]].filter(
    Boolean,
  );
}

/** The starts that are not known to have completed, by how they stand. */
export function otherOutcomes({ outcomes: { failed, cancelled, unfinished, unknown } }: Figures): [string, number][] {
  return Object.entries({ failed, cancelled, unfinished, unknown }).filter(([, count]) => count > 0);
}

/** Why there is no change to show, if there is none. */
function whyNotCompared({ comparison, origin, starts, before, after }: Figures): string | undefined {
  if (starts === 0) return "Not started yet.";
  if (comparison === "compared") return undefined;
  if (comparison === "no_before") {
    const reason = origin === "starter" ? "it is a starter" : "it was not learned from this project's turns";
    return `There is no before to compare with: ${reason}.`;
  }
  const counts = `${before?.size} before and ${after.size} after`;
  return `Too few turns to compare: ${counts}, and it takes ${MIN_SAMPLE} of each.`;
}

/** What the medians leave out. */
function caveatsOf({ activity, before, after, headless, outcomes }: Figures): string[] {
  const unpriced = [before, after].reduce((sum, one) => sum + (one ? one.size - one.values.tokens.length : 0), 0);
  const unmeasured = (before?.unmeasured ?? 0) + after.unmeasured;
  const asks = activity.entry?.workflow.composition.steps.some(({ kind }) => kind === "input");
  const omitted = [
    headless > 0 && plural(headless, "headless run"),
    unmeasured > 0 && `${plural(unmeasured, "turn")} recorded without figures`,
    activity.bypassed.length > 0 && `${plural(activity.bypassed.length, "later turn")} done without the workflow`,
  ].filter(Boolean);
  return [
    omitted.length > 0 && `Not in the medians: ${omitted.join(", ")}.`,
    unpriced > 0 && `The tokens of ${plural(unpriced, "turn")} are not in the transcript, and are left out.`,
    outcomes.unknown > 0 && `This worktree has no record of how ${plural(outcomes.unknown, "start")} ended.`,
    asks && after.size > 0 &&
    "It stops to ask you, and work done after your answer may be missing, so after may read too low.",
  ].filter((note) => typeof note === "string");
}

/** What a reader must know beside a workflow's medians. */
export function notesOn(figures: Figures): string[] {
  return [whyNotCompared(figures) ?? [], caveatsOf(figures)].flat();
}
