// Which sentences the figures call for, the same in a terminal and in the report.
import type { RuleProposal } from "../drafts/rules/proposals.ts";
import { proposalLines } from "../drafts/rules/wording.ts";
import type { Quote } from "../memory/mod.ts";
import { hasStopped } from "../patterns/auto_learn.ts";
import { ruleId } from "../rules/rule.ts";
import { formatDuration } from "../text/duration.ts";
import { type Figures, type Measure, MIN_SAMPLE, sidesOf, sum } from "./figures.ts";
import type { HealthFinding } from "./health/finding.ts";
import type { Overview } from "./overview.ts";
import type { RuleFigures } from "./rules.ts";
import { SAY } from "./wording.ts";

/** Something that the person typed. It has no `words` where they are the rule's own. */
export interface Quotation {
  lead: string;
  words: string | undefined;
}

/** A rule in force, or a proposed one. */
export interface RuleDescription {
  id: string;
  text: string;
  labels: string[];
  said: Quotation[];
  facts: string[];
  retyped: Quotation[];
  notes: string[];
}

const SHOWN_RETYPINGS = 3;

/** The same words are quoted once, with every date. */
function quotations(quotes: Quote[], rule: string, lead: (dates: string[]) => string): Quotation[] {
  return [...Map.groupBy(quotes, ({ text }) => ruleId(text))].map(([id, same]) => ({
    lead: lead([...new Set(same.map(({ date }) => date))].sort()),
    words: id === ruleId(rule) ? undefined : same[0]?.text,
  }));
}

/** What holds for several rules alike is said once. */
export function noteOnRules({ rules }: Overview): string | undefined {
  return rules.length > 1 && rules.every(({ reached }) => reached === 0) ? SAY.rules.noneReached : undefined;
}

export function describeRule({ rule, quotes, reached, retyped, stops }: RuleFigures, all: Overview): RuleDescription {
  const [say, { id, text, scope }] = [SAY.rules, rule];
  const isOutdated = all.proposals.some((proposal) => proposal.id === id && proposal.kind === "outdated");
  return {
    id,
    text,
    labels: [say.scopes[scope]].filter(Boolean),
    said: quotations(quotes, text, say.said),
    facts: [
      ...reached > 0 ? [say.reached(reached), say.retyped(retyped.length)] : noteOnRules(all) ? [] : [say.notReached],
      ...stops ? [say.stops(stops.stopped, stops.overridden, scope === "user")] : [],
    ],
    retyped: quotations(retyped.slice(-SHOWN_RETYPINGS), text, say.saidAgain),
    notes: isOutdated ? [say.outdated] : [],
  };
}

/** The rules that are proposed. One that is proposed for removal is still among those in force. */
export function describeProposals(proposals: RuleProposal[]): RuleDescription[] {
  return proposals.filter(({ kind }) => kind !== "outdated").map((proposal) => {
    const { id, text, quotes } = proposal;
    const [, ...notes] = proposalLines(proposal, "en", { shownQuotes: 0 });
    return { id, text, labels: [], said: quotations(quotes, text, SAY.rules.said), facts: [], retyped: [], notes };
  });
}

/** Where a workflow came from, and whether it is out of use. */
export function labelsOf({ origin, state, activity }: Figures): string[] {
  const source = [SAY.workflows.origins[origin], activity.acceptedAt?.slice(0, 10)].filter(Boolean).join(" ");
  return [source, SAY.workflows.states[state]].filter(Boolean);
}

export function awaitsTrust({ activity: { entry } }: Figures): boolean {
  return Boolean(entry?.enabled && (!entry.trusted || entry.changed));
}

/** How a workflow has been used, and the steps that were caught. */
export function describeUse(figures: Figures): string[] {
  const [say, { offers, taken, starts, outcomes, caught, activity: { untold } }] = [SAY.workflows, figures];
  const ends = Object.entries(say.outcomes).flatMap(([outcome, name]) => {
    const count = outcomes[outcome as keyof typeof outcomes];
    return count > 0 ? `${count} ${name}` : [];
  });
  return [
    offers + starts === 0 && say.unused,
    offers > 0 && say.offers(offers, taken, untold.length),
    starts > 0 && say.runs(starts, ends),
    ...caught.map(({ step, times, madeUp }) => say.caught(step, times, madeUp)),
    awaitsTrust(figures) && say.awaitsTrust,
  ].filter((line) => line !== false);
}

/** A finding as it stands under its workflow's name. */
export function describeFinding({ kind, summary }: HealthFinding): string {
  return SAY.health.finding("It", SAY.health.kinds[kind], summary);
}

/** What mo has added to the conversations, and what it has spent by itself. */
export function describeCost({ briefings: { conversations, bytes }, figures, autoLearn }: Overview): string[] {
  const standing = !autoLearn.isOn ? "off" : hasStopped(autoLearn) ? "stopped" : "on";
  return [
    conversations > 0 && SAY.cost.briefings(bytes, conversations),
    ...describeOfferCost(figures),
    (autoLearn.isOn || autoLearn.lastCallAt) && SAY.cost.autoLearn(SAY.cost.standings[standing], autoLearn),
  ].filter((line) => typeof line === "string");
}

export function describeOfferCost(figures: Figures[]): string[] {
  const offers = sum(figures.map(({ sizedOffers }) => sizedOffers));
  return offers > 0 ? [SAY.cost.offers(sum(figures.map(({ offerBytes }) => offerBytes)), offers)] : [];
}

export function formatMeasure(measure: Measure, value: number | undefined): string {
  if (value === undefined) return SAY.cost.unknown;
  if (measure === "durationMs") return formatDuration(value);
  return (measure === "tokens" ? Math.round(value) : value).toLocaleString("en-US");
}

/** Less is a gain on every measure. */
export function describeChange(change: number): { text: string; tone: "gain" | "loss" | "level" } {
  const say = SAY.cost;
  if (change === Infinity) return { text: say.fromZero, tone: "loss" };
  const percent = Math.round(Math.abs(change) * 100);
  if (percent === 0) return { text: say.level, tone: "level" };
  return change < 0 ? { text: say.less(percent), tone: "gain" } : { text: say.more(percent), tone: "loss" };
}

/** Whether any turn that followed the workflow was measured. */
export function isMeasured({ after, incomplete }: Figures): boolean {
  return after.size + incomplete > 0;
}

/** What a reader must know beside a workflow's medians. */
export function notesOnMedians(figures: Figures): string[] {
  const { activity: { entry, bypassed }, origin, comparison, before, after, headless, incomplete } = figures;
  const say = SAY.cost;
  const unpriced = sum(sidesOf(figures).map(({ sample }) => sample.size - sample.values.tokens.length));
  const unmeasured = (before?.unmeasured ?? 0) + after.unmeasured;
  const asks = entry?.workflow.composition.steps.some(({ kind }) => kind === "input");
  const omitted = [
    incomplete > 0 && say.incomplete(incomplete),
    headless > 0 && say.headless(headless),
    unmeasured > 0 && say.unmeasured(unmeasured),
    bypassed.length > 0 && say.bypassed(bypassed.length),
  ].filter((part) => part !== false);
  return [
    comparison === "no_before" && (origin === "starter" ? say.starterHasNoBefore : say.noBefore),
    comparison === "too_few" && say.tooFew(before?.size ?? 0, after.size, MIN_SAMPLE),
    omitted.length > 0 && say.omitted(omitted),
    unpriced > 0 && say.unpriced(unpriced),
    asks && after.size > 0 && say.asks,
  ].filter((note) => typeof note === "string");
}
