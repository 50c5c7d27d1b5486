import type { Effort, Invocation } from "../memory/mod.ts";
import { median, recurring } from "../patterns/majority.ts";
import { deliveryOf, isChecking, isReviewer } from "../turns/action_kinds.ts";
import { actionsOf } from "../turns/tool_call.ts";
import type { Activity } from "./activity.ts";
import { type WorkflowRuleFigures, workflowRuleFigures } from "./rules.ts";

/** With fewer measured turns than this on either side, no change is worked out. */
export const MIN_SAMPLE = 3;

export const MEASURES = [
  "toolCalls",
  "tokens",
  "modelCalls",
  "durationMs",
  "failures",
] as const satisfies (keyof Effort)[];

export type Measure = typeof MEASURES[number];

export interface Measurements {
  /** The turns that were measured. One from `mo record` is not. */
  size: number;
  unmeasured: number;
  /** Oldest first. There are fewer than turns where a transcript or an older mo did not record the measure. */
  values: Record<Measure, number[]>;
}

export interface Figures {
  activity: Activity;
  origin: "learned" | "written" | "starter" | "unknown";
  state: "active" | "disabled" | "untrusted" | "absent";
  offers: number;
  /** The offers after which it was started. */
  taken: number;
  starts: number;
  headless: number;
  /** How the starts ended. `unknown` ones have no journal in this worktree. */
  outcomes: { succeeded: number; failed: number; cancelled: number; unfinished: number; unknown: number };
  lastStartedAt: string | undefined;
  rules: WorkflowRuleFigures[];
  /** The steps that the user was told had been left out, and how often the model then did each. */
  caught: { step: string; times: number; madeUp: number }[];
  /** The offers whose size is known, and that size in all. */
  sizedOffers: number;
  offerBytes: number;
  /** Of all the turns that followed it. */
  modelCalls: number;
  /** Those of them that left something out, and so are not in `after`. */
  incomplete: number;
  /** Only a workflow that was learned here has a before. */
  before: Measurements | undefined;
  after: Measurements;
  comparison: "compared" | "too_few" | "no_before";
}

function sampleOf(turns: Invocation[]): Measurements {
  const efforts = turns.flatMap(({ effort }) => effort ?? []);
  const of = (measure: Measure): number[] => efforts.flatMap((effort) => effort[measure] ?? []);
  // No turn is free, so 0 tokens means that they were not recorded.
  const tokens = of("tokens").filter((count) => count > 0);
  return {
    size: efforts.length,
    unmeasured: turns.length - efforts.length,
    values: {
      modelCalls: of("modelCalls"),
      toolCalls: of("toolCalls"),
      tokens,
      durationMs: of("durationMs"),
      failures: of("failures"),
    },
  };
}

export function medianOf({ values }: Measurements, measure: Measure): number | undefined {
  return values[measure].length > 0 ? median(values[measure]) : undefined;
}

/** The sides of the comparison that have a measured turn. */
export function sidesOf({ before, after }: Figures): { side: string; sample: Measurements }[] {
  return Object.entries({ before, after }).flatMap(([side, sample]) => sample?.size ? [{ side, sample }] : []);
}

function standingOf({ entry, acceptedAt }: Activity): Pick<Figures, "origin" | "state"> {
  if (!entry) return { origin: acceptedAt ? "learned" : "unknown", state: "absent" };
  return {
    origin: acceptedAt ? "learned" : entry.source === "built-in" ? "starter" : "written",
    state: !entry.trusted ? "untrusted" : entry.enabled ? "active" : "disabled",
  };
}

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function caughtIn(turns: Invocation[]): Figures["caught"] {
  const all = turns.flatMap(({ run }) => run?.steps.filter(({ id }) => run.caught?.includes(id)) ?? []);
  return [...Map.groupBy(all, ({ id }) => id)].map(([step, { length: times }]) => (
    { step, times, madeUp: all.filter(({ id, state }) => id === step && state !== "missed").length }
  ));
}

/** A turn is no saving if it missed a step, or went without a check, review or delivery that the routine mostly had. */
function completeAmong(turns: Invocation[], before: Invocation[]): Invocation[] {
  const usual = recurring(before.filter(({ effort }) => effort).map(actionsOf), 0.5)
    .filter((action) => isChecking(action) || isReviewer(action) || deliveryOf(action));
  return turns.filter((turn) => {
    const done = actionsOf(turn);
    const isShort = turn.run?.steps.some(({ state }) => state === "missed") || usual.some((one) => !done.includes(one));
    // Nothing is known of the calls of a turn from `mo record`.
    return !turn.effort || !isShort;
  });
}

function figuresOf(activity: Activity, all: Invocation[]): Figures {
  const { acceptedAt, offered, started, runs } = activity;
  const ended = (...statuses: string[]): number => runs.filter(({ status }) => statuses.includes(status)).length;
  const headless = runs.filter(({ driver }) => driver === "headless").length;
  // A run in a conversation leaves a turn and a journal, and either may be missing.
  const starts = headless + Math.max(started.length, runs.length - headless);
  const before = acceptedAt ? sampleOf(activity.before) : undefined;
  const followed = started.filter(({ timestamp }) => timestamp >= (acceptedAt ?? ""));
  const complete = completeAmong(followed, activity.before);
  const after = sampleOf(complete);
  const sizes = offered.flatMap(({ offer }) => offer?.size ?? []);
  const smaller = Math.min(before?.size ?? 0, after.size);
  return {
    activity,
    ...standingOf(activity),
    offers: offered.length,
    taken: offered.filter((turn) => started.includes(turn)).length,
    starts,
    headless,
    outcomes: {
      succeeded: ended("succeeded"),
      failed: ended("failed"),
      cancelled: ended("cancelled"),
      unfinished: ended("running", "waiting"),
      unknown: starts - runs.length,
    },
    lastStartedAt: [started.at(-1)?.timestamp, runs[0]?.startedAt].filter(Boolean).sort().at(-1),
    rules: workflowRuleFigures(activity, all),
    caught: caughtIn(started),
    sizedOffers: sizes.length,
    offerBytes: sum(sizes),
    modelCalls: sum(sampleOf(followed).values.modelCalls),
    incomplete: followed.length - complete.length,
    before,
    after,
    comparison: !before ? "no_before" : smaller < MIN_SAMPLE ? "too_few" : "compared",
  };
}

/** After over before, less one: -0.25 is a quarter less. Infinity is a rise from 0; undefined, nothing to compare. */
export function changeIn({ before, after }: Figures, measure: Measure): number | undefined {
  const [earlier, later] = [before?.values[measure] ?? [], after.values[measure]];
  if (Math.min(earlier.length, later.length) < MIN_SAMPLE) return undefined;
  const [from, to] = [median(earlier), median(later)];
  return from === to ? 0 : to / from - 1;
}

/** A starter that never came up says nothing about this project. */
export function isWorthListing({ origin, offers, starts }: Figures): boolean {
  return origin !== "starter" || offers + starts > 0;
}

/** Every workflow's figures, the most used first. `all` are the project's turns, oldest first. */
export function allFigures(activities: Activity[], all: Invocation[]): Figures[] {
  return activities.map((activity) => figuresOf(activity, all)).sort((a, b) =>
    b.starts - a.starts || b.offers - a.offers
  );
}
