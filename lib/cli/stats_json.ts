// What `mo stats --json` prints.
import { everyTurn, type Invocation } from "../memory/mod.ts";
import { hasStopped } from "../patterns/auto_learn.ts";
import { awaitsTrust } from "../stats/description.ts";
import {
  changeIn,
  type Figures,
  isWorthListing,
  type Measure,
  type Measurements,
  MEASURES,
  medianOf,
  MIN_SAMPLE,
  sum,
} from "../stats/figures.ts";
import { commandFindings } from "../stats/health/failing_commands.ts";
import { allTurns } from "../stats/history.ts";
import { type Overview, readyNames } from "../stats/overview.ts";
import type { RuleFigures, WorkflowRuleFigures } from "../stats/rules.ts";
import { SAY } from "../stats/wording.ts";
import type { Scope } from "../system/project.ts";
import { findingJson } from "./health_output.ts";
import { proposalJson, ruleJson, turnsById } from "./rule_output.ts";

const JSON_NAMES: Record<Measure, string> = {
  modelCalls: "model_calls",
  toolCalls: "tool_calls",
  tokens: "tokens",
  durationMs: "duration_ms",
  failures: "failures",
};

function byMeasure(value: (measure: Measure) => number | undefined): object {
  return Object.fromEntries(MEASURES.map((measure) => [JSON_NAMES[measure], value(measure) ?? null]));
}

function sampleJson(sample: Measurements): object {
  const { size, unmeasured, values } = sample;
  return { n: size, n_tokens: values.tokens.length, unmeasured, ...byMeasure((measure) => medianOf(sample, measure)) };
}

function ruleFiguresJson(
  { rule, quotes, reached, retyped, stops }: RuleFigures,
  turns: Map<string, Invocation>,
): object {
  return { ...ruleJson(rule, quotes, turns), reached, retyped: ruleJson(rule, retyped, turns).evidence, ...stops };
}

function workflowRuleJson({ text, offered, notTyped, turnsBefore, typedBefore }: WorkflowRuleFigures): object {
  return { rule: text, offered, not_typed: notTyped, turns_before: turnsBefore, typed_before: typedBefore };
}

function totalsJson(figures: Figures[]): object {
  const caught = figures.flatMap(({ caught }) => caught);
  return {
    rules_not_typed: sum(figures.flatMap(({ rules }) => rules).map(({ notTyped }) => notTyped)),
    steps_caught: sum(caught.map(({ times }) => times)),
    steps_made_up: sum(caught.map(({ madeUp }) => madeUp)),
    model_calls: sum(figures.map(({ modelCalls }) => modelCalls)),
    offer_bytes: sum(figures.map(({ offerBytes }) => offerBytes)),
  };
}

function figuresJson(figures: Figures): object {
  const { activity, origin, state, offers, taken, starts, headless, outcomes, before, after, comparison } = figures;
  const { succeeded: completions, ...notCompleted } = outcomes;
  const change = (measure: Measure): number | undefined => {
    const ratio = changeIn(figures, measure);
    return ratio === undefined || ratio === Infinity ? undefined : Number(ratio.toFixed(4));
  };
  return {
    ...{ name: activity.name, origin, state, accepted_at: activity.acceptedAt ?? null },
    ...{ offers, offers_taken: taken, offers_untold: activity.untold.length },
    ...{ starts, headless, completions, ...notCompleted, incomplete: figures.incomplete },
    ...{ last_started_at: figures.lastStartedAt ?? null, bypassed: activity.bypassed.length },
    ...{ ...totalsJson([figures]), rules: figures.rules.map(workflowRuleJson) },
    ...{ before: before ? sampleJson(before) : null, after: sampleJson(after), comparison },
    change: comparison === "compared" ? byMeasure(change) : null,
  };
}

/** The most pressing first: what goes wrong now, then what is switched off, then what could be gained. */
function nextSteps(scope: Scope, overview: Overview): { text: string; command: string }[] {
  const { history, figures, findings, proposals } = overview;
  const [ready, unaccepted] = [readyNames(overview), figures.filter(awaitsTrust).map(({ activity }) => activity.name)];
  const others = proposals.filter(({ failure }) => !failure).length;
  const review = (text: string) => ({ text, command: "mo review" });
  const steps = [
    ...commandFindings(scope, proposals).map(({ summary }) => review(summary)),
    ...findings.map(({ entry, kind, summary }) =>
      review(SAY.health.finding(entry.name, SAY.health.kinds[kind], summary))
    ),
    unaccepted.length > 0 && { text: SAY.next.untrusted(unaccepted), command: "mo trust" },
    others > 0 && review(SAY.rules.proposed(others)),
    ready.length > 0 && review(SAY.workflows.ready(ready)),
  ].filter((step) => step !== false);
  if (steps.length > 0 || figures.some(isWorthListing)) return steps;
  const turns = allTurns(history).length;
  return [
    turns === 0
      ? { text: SAY.next.scan, command: "mo scan" }
      : { text: SAY.next.growing(turns), command: "mo patterns" },
    review(SAY.next.review),
    { text: SAY.next.demo, command: "mo demo" },
  ];
}

/** `shown` are the workflows to list. */
export function statsJson(scope: Scope, overview: Overview, shown: Figures[]): object {
  const { project, history, rules, proposals, findings, briefings, autoLearn } = overview;
  const { isOn, calls, tokens, costUsd, lastCallAt = null } = autoLearn;
  const turns = turnsById(everyTurn(history));
  return {
    project,
    turns: allTurns(history).length,
    min_sample: MIN_SAMPLE,
    rules: rules.map((figures) => ruleFiguresJson(figures, turns)),
    proposed_rules: proposals.map((proposal) => proposalJson(proposal, turns)),
    next: nextSteps(scope, overview),
    totals: totalsJson(shown),
    workflows: shown.map(figuresJson),
    findings: findings.map(findingJson),
    briefings,
    auto_learn: {
      on: isOn,
      stopped: hasStopped(autoLearn),
      calls,
      tokens,
      cost_usd: costUsd,
      last_call_at: lastCallAt,
    },
  };
}
