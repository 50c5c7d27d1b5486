import type { Decision, Head, Pattern } from "../memory/mod.ts";

export type PatternStatus = "growing" | "ready" | "automated" | "crystallized" | "declined";

/** A request that was sent this often with nobody at the keyboard comes from a script. */
const SCRIPTED_FROM = 10;

/** Raised whenever the same turns would give another verdict, so that those that were kept are made again. */
export const VERDICT_VERSION = 4;

/** The decisions that still hold: those since the pattern was last restored. */
export function standingDecisions({ decisions }: Pick<Pattern, "decisions">): Decision[] {
  return decisions.slice(decisions.findLastIndex(({ outcome }) => outcome === "restored") + 1);
}

export function acceptance(pattern: Pattern): Decision | undefined {
  return standingDecisions(pattern).findLast(({ outcome }) => outcome === "crystallized");
}

export function declineCount(pattern: Pattern): number {
  return standingDecisions(pattern).filter(({ outcome }) => outcome === "declined").length;
}

/** The status that a pattern's own figures give it. A workflow in the library may still make it `automated`. */
export function statusOf(pattern: Pattern, threshold: number): PatternStatus {
  if (acceptance(pattern)) return "crystallized";
  if (pattern.headless >= SCRIPTED_FROM && pattern.headless * 2 >= pattern.count) return "automated";
  if (pattern.remembered > 0) return "ready";
  const declines = declineCount(pattern);
  if (declines >= 2 || (declines === 1 && pattern.count === 0)) return "declined";
  if (pattern.learned && declines === 0 && pattern.count > 0) return "ready";
  if (pattern.automated > 0 && pattern.automated * 2 >= pattern.count) return "automated";
  return pattern.count >= threshold ? "ready" : "growing";
}

/** Whether a ready pattern needs a new verdict. One more turn hardly changes a large one, so that waits for several. */
export function needsVerdict(pattern: Pattern, threshold: number): boolean {
  const { verdict, count } = pattern;
  const isKept = verdict?.version === VERDICT_VERSION && verdict.changes * 4 < count;
  return !isKept && statusOf(pattern, threshold) === "ready";
}

/** It has turns enough, but only a model could write it down. */
export function isWaiting(pattern: Pattern, threshold: number): boolean {
  const objection = pattern.verdict?.objection;
  return (objection === "mixed" || objection === "broad") && statusOf(pattern, threshold) === "ready";
}

/** Whether twice as many patterns wait as when the user last heard of it. */
export function haveWaitingDoubled({ waiting = [], waitingTold = 0 }: Head): boolean {
  return waiting.length > 0 && waiting.length >= 2 * waitingTold;
}

/** Ready, not known to be unworthy, and grown enough since it was last announced. */
export function isDue(pattern: Pattern, threshold: number): boolean {
  const { count, announced = 0, verdict } = pattern;
  return statusOf(pattern, threshold) === "ready" && count >= 2 * announced &&
    (!verdict?.objection || needsVerdict(pattern, threshold));
}
