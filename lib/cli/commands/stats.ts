import type { AutoLearnState } from "../../memory/mod.ts";
import { hasStopped, readAutoLearn } from "../../patterns/auto_learn.ts";
import { readPolicy } from "../../projects/policy.ts";
import {
  caughtAndCost,
  describeChange,
  describeRule,
  describeTotals,
  formatMeasure,
  labelsOf,
  notesOn,
  otherOutcomes,
} from "../../stats/description.ts";
import {
  changeIn,
  type Figures,
  isWorthListing,
  type Measure,
  type Measurements,
  MEASURES,
  medianOf,
  MIN_SAMPLE,
  sidesOf,
  type Totals,
  totalsOf,
} from "../../stats/figures.ts";
import { loadOverview, narrowedTo, type NextStep, nextSteps } from "../../stats/overview.ts";
import type { RuleFigures } from "../../stats/rules.ts";
import { SAY } from "../../stats/wording.ts";
import { UserError } from "../../system/errors.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { suggest } from "../../text/spelling.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { findingJson } from "../health_output.ts";
import { print, printJson, warn } from "../output.ts";

const JSON_NAMES: Record<Measure, string> = {
  modelCalls: "model_calls",
  toolCalls: "tool_calls",
  tokens: "tokens",
  durationMs: "duration_ms",
  failures: "failures",
};
const TONES = { gain: "green", loss: "red", level: undefined } as const;

function byMeasure(value: (measure: Measure) => number | undefined): object {
  return Object.fromEntries(MEASURES.map((measure) => [JSON_NAMES[measure], value(measure) ?? null]));
}

function sampleJson(sample: Measurements): object {
  const { size, unmeasured, values } = sample;
  return { n: size, n_tokens: values.tokens.length, unmeasured, ...byMeasure((measure) => medianOf(sample, measure)) };
}

function ruleJson({ text, offered, notTyped, turnsBefore, typedBefore }: RuleFigures): object {
  return { rule: text, offered, not_typed: notTyped, turns_before: turnsBefore, typed_before: typedBefore };
}

function totalsJson({ rulesNotTyped, caught, madeUp, modelCalls, offerBytes }: Totals): object {
  return {
    rules_not_typed: rulesNotTyped,
    steps_caught: caught,
    steps_made_up: madeUp,
    model_calls: modelCalls,
    offer_bytes: offerBytes,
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
    ...{ starts, headless, completions, ...notCompleted },
    ...{ last_started_at: figures.lastStartedAt ?? null, bypassed: activity.bypassed.length },
    ...{ ...totalsJson(totalsOf([figures])), rules: figures.rules.map(ruleJson) },
    ...{ before: before ? sampleJson(before) : null, after: sampleJson(after), comparison },
    change: comparison === "compared" ? byMeasure(change) : null,
  };
}

function autoLearnJson(state: AutoLearnState, on: boolean): object {
  const { calls, tokens, costUsd, lastCallAt = null } = state;
  return { on, stopped: hasStopped(state), calls, tokens, cost_usd: costUsd, last_call_at: lastCallAt };
}

function describeAutoLearn(state: AutoLearnState, isOn: boolean): string {
  const { calls, tokens, costUsd, lastCallAt } = state;
  const standing = !isOn
    ? "is off"
    : hasStopped(state)
    ? "has stopped after two failures, until `mo learn` works"
    : "is on";
  const cost = [
    plural(calls, "call"),
    `${tokens.toLocaleString("en")} tokens`,
    costUsd > 0 && `$${costUsd.toFixed(2)}`,
  ];
  const last = lastCallAt ? ` It last ran on ${lastCallAt.slice(0, 10)}.` : "";
  return `auto_learn ${standing}. Its cost in all projects: ${cost.filter(Boolean).join(", ")}.${last}`;
}

function printTotals(totals: Totals): void {
  print(SAY.totals.title, "bold");
  print(`${formatColumns(describeTotals(totals)).replace(/^/gm, "  ")}\n`);
}

function printNext(steps: NextStep[]): void {
  print(SAY.next.title, "bold");
  for (const [command, same] of Map.groupBy(steps, ({ command }) => command)) {
    for (const { text } of same) print(`  - ${text}`);
    print(`    ${command}`, "green");
  }
  print(steps.length > 0 ? "" : `  ${SAY.next.nothing}\n`);
}

function printMedians(figures: Figures): void {
  const sides = sidesOf(figures);
  if (sides.length === 0) return;
  const changes = MEASURES.map((measure) => changeIn(figures, measure))
    .map((change) => change === undefined ? undefined : describeChange(change));
  const [head, ...lines] = formatColumns([
    [SAY.figures.median, ...sides.map(({ side, sample }) => `${side} (n=${sample.size})`)],
    ...MEASURES.map((measure, i) => [
      SAY.figures.measures[measure],
      ...sides.map(({ sample }) => formatMeasure(measure, medianOf(sample, measure))),
      changes[i]?.text ?? "",
    ]),
  ]).split("\n");
  print(`  ${head}`, "dim");
  lines.forEach((line, i) => print(`  ${line}`, TONES[changes[i]?.tone ?? "level"]));
}

function printFigures(figures: Figures): void {
  const { activity, offers, taken, starts, outcomes, rules } = figures;
  const others = otherOutcomes(figures).map(([outcome, count]) => `, ${count} ${outcome}`);
  print(`${activity.name} (${labelsOf(figures).join(", ")})`, "bold");
  print(`  ${SAY.figures.usage(offers, taken, starts, outcomes.succeeded)}${others.join("")}`);
  for (const rule of rules) print(`  "${oneLine(rule.text, 76)}"\n    ${describeRule(rule)}`);
  for (const line of caughtAndCost(figures)) print(`  ${line}`);
  printMedians(figures);
  for (const note of notesOn(figures)) print(`  ${note}`, "dim");
  print();
}

export default projectCommand("stats", "Show what to do next, and what each workflow has caught, spared and cost", [
  "mo stats",
  "mo stats commit-push --json",
])
  .argument("[name]", "only this workflow")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    const whole = await loadOverview(scope);
    const overview = name === undefined ? whole : narrowedTo(name, whole);
    const { project, history, figures, findings } = overview;
    if (figures.length === 0 && name !== undefined) {
      const remedy = suggest(name, whole.figures.map(({ activity }) => activity.name), "`mo stats` shows them all.");
      throw new UserError(`Cannot find the workflow "${name}"`, { remedy });
    }
    const shown = name === undefined ? figures.filter(isWorthListing) : figures;
    const [next, totals] = [nextSteps(overview), totalsOf(shown)];
    history.problems.forEach(warn);
    const [learning, isOn] = [await readAutoLearn(scope.home), readPolicy(scope.home).config.auto_learn];
    if (options.json) {
      return printJson({
        ...{ project, turns: [...history.turns.values()].flat().length, min_sample: MIN_SAMPLE },
        ...{ next, totals: totalsJson(totals), workflows: shown.map(figuresJson), findings: findings.map(findingJson) },
        auto_learn: autoLearnJson(learning, isOn),
      });
    }
    if (shown.length === 0) print(`${SAY.figures.none}\n`);
    printNext(next);
    if (name === undefined && (isOn || learning.lastCallAt)) print(`${describeAutoLearn(learning, isOn)}\n`);
    if (shown.length === 0) return;
    if (shown.some(({ offers }) => offers > 0)) printTotals(totals);
    shown.forEach(printFigures);
    if (shown.some((one) => sidesOf(one).length > 0)) {
      print(SAY.figures.method.replace(/(.{1,80})(?: |$)/g, "$1\n"), "dim");
    }
    print(SAY.figures.seeReport);
  });
