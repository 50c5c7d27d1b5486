// Which sentences a workflow's figures call for, the same in a terminal and in the report.
import { formatDuration } from "../text/duration.ts";
import { type Figures, type Measure, MIN_SAMPLE, tokensIn, type Totals } from "./figures.ts";
import type { RuleFigures } from "./rules.ts";
import { SAY } from "./wording.ts";

const say = SAY.figures;

export function formatMeasure(measure: Measure, value: number | undefined): string {
  if (value === undefined) return say.unknown;
  if (measure === "durationMs") return formatDuration(value);
  return (measure === "tokens" ? Math.round(value) : value).toLocaleString("en-US");
}

/** Less is a gain on every measure. */
export function describeChange(change: number): { text: string; tone: "gain" | "loss" | "level" } {
  if (change === Infinity) return { text: say.fromZero, tone: "loss" };
  const percent = Math.round(Math.abs(change) * 100);
  if (percent === 0) return { text: say.level, tone: "level" };
  return change < 0 ? { text: say.less(percent), tone: "gain" } : { text: say.more(percent), tone: "loss" };
}

export function describeTotals(totals: Totals): [name: string, value: string, note: string][] {
  const { totals: say } = SAY;
  return [
    [say.spared, `${totals.rulesNotTyped}`, say.sparedNote],
    [say.caught, `${totals.caught}`, say.caughtNote(totals.madeUp)],
    [say.modelCalls, formatMeasure("modelCalls", totals.modelCalls), say.modelCallsNote(totals.turns)],
    [say.offerTokens, say.about(tokensIn(totals.offerBytes)), say.offerTokensNote(totals.sizedOffers)],
  ];
}

export function describeRule({ notTyped, offered, typedBefore, turnsBefore }: RuleFigures): string {
  return say.rule(notTyped, offered, typedBefore, turnsBefore);
}

/** The steps that were caught, and what the offers cost. */
export function caughtAndCost({ caught, offerBytes, sizedOffers }: Figures): string[] {
  const cost = sizedOffers > 0
    ? [say.cost(sizedOffers, Math.round(offerBytes / sizedOffers), tokensIn(offerBytes))]
    : [];
  return [...caught.map(({ step, times, madeUp }) => say.caught(step, times, madeUp)), ...cost];
}

/** Where a workflow came from, and whether it is out of use. */
export function labelsOf({ origin, state, activity }: Figures): string[] {
  const source = [say.origins[origin], activity.acceptedAt?.slice(0, 10)].filter(Boolean).join(" ");
  return [source, say.states[state]].filter(Boolean);
}

/** The starts that are not known to have completed, by how they stand. */
export function otherOutcomes({ outcomes: { failed, cancelled, unfinished, unknown } }: Figures): [string, number][] {
  return Object.entries({ failed, cancelled, unfinished, unknown }).filter(([, count]) => count > 0);
}

/** Why there is no change to show, if there is none. */
function whyNotCompared({ comparison, origin, starts, before, after, activity }: Figures): string | false {
  if (starts === 0) return activity.untold.length === 0 && say.notStarted;
  if (comparison === "no_before") return origin === "starter" ? say.starterHasNoBefore : say.noBefore;
  return comparison === "too_few" && say.tooFew(before?.size ?? 0, after.size, MIN_SAMPLE);
}

/** What a reader must know beside a workflow's medians. */
export function notesOn(figures: Figures): string[] {
  const { activity: { entry, bypassed, untold }, before, after, headless, outcomes } = figures;
  const unpriced = [before, after].reduce((sum, one) => sum + (one ? one.size - one.values.tokens.length : 0), 0);
  const unmeasured = (before?.unmeasured ?? 0) + after.unmeasured;
  const asks = entry?.workflow.composition.steps.some(({ kind }) => kind === "input");
  const omitted = [
    headless > 0 && say.headless(headless),
    unmeasured > 0 && say.unmeasured(unmeasured),
    bypassed.length > 0 && say.bypassed(bypassed.length),
  ].filter((part) => part !== false);
  return [
    whyNotCompared(figures),
    untold.length > 0 && say.untold(untold.length),
    omitted.length > 0 && say.omitted(omitted),
    unpriced > 0 && say.unpriced(unpriced),
    outcomes.unknown > 0 && say.unknownEnds(outcomes.unknown),
    asks && after.size > 0 && say.asks,
  ].filter((note) => typeof note === "string");
}
