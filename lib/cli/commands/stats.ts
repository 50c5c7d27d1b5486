import { activitiesOf } from "../../stats/activity.ts";
import {
  allFigures,
  changeIn,
  type Figures,
  isWorthListing,
  type Measure,
  MEASURES,
  medianOf,
  MIN_SAMPLE,
  type Sample,
  sidesOf,
} from "../../stats/figures.ts";
import { readAnswers } from "../../stats/health/answers.ts";
import { findingsIn } from "../../stats/health/health.ts";
import { loadHistory } from "../../stats/history.ts";
import {
  describeChange,
  formatMeasure,
  labelsOf,
  MEASURE_NAMES,
  METHOD,
  notesOn,
  otherOutcomes,
} from "../../stats/wording.ts";
import { UserError } from "../../system/errors.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { suggest } from "../../text/spelling.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { findingJson, printFinding } from "../health_output.ts";
import { print, printJson, warn } from "../output.ts";

const JSON_NAMES = { toolCalls: "tool_calls", tokens: "tokens", durationMs: "duration_ms", failures: "failures" };
const TONES = { gain: "green", loss: "red", level: undefined } as const;

function byMeasure(value: (measure: Measure) => number | undefined): object {
  return Object.fromEntries(MEASURES.map((measure) => [JSON_NAMES[measure], value(measure) ?? null]));
}

function sampleJson(sample: Sample): object {
  const { size, unmeasured, values } = sample;
  return { n: size, n_tokens: values.tokens.length, unmeasured, ...byMeasure((measure) => medianOf(sample, measure)) };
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
    ...{ offers, offers_taken: taken, starts, headless, completions, ...notCompleted },
    ...{ last_started_at: figures.lastStartedAt ?? null, bypassed: activity.bypassed.length },
    ...{ before: before ? sampleJson(before) : null, after: sampleJson(after), comparison },
    change: comparison === "compared" ? byMeasure(change) : null,
  };
}

function usageLine(figures: Figures): string {
  const { offers, taken, starts, outcomes: { succeeded } } = figures;
  return [
    plural(offers, "offer") + (offers > 0 ? ` (${taken} taken)` : ""),
    plural(starts, "start"),
    `${succeeded} completed`,
    ...otherOutcomes(figures).map(([outcome, n]) => `${n} ${outcome}`),
  ].join(", ");
}

function printMedians(figures: Figures): void {
  const sides = sidesOf(figures);
  if (sides.length === 0) return;
  const changes = MEASURES.map((measure) => changeIn(figures, measure))
    .map((change) => change === undefined ? undefined : describeChange(change));
  const [head, ...lines] = formatColumns([
    ["Median", ...sides.map(({ side, sample }) => `${side} (n=${sample.size})`)],
    ...MEASURES.map((measure, i) => [
      MEASURE_NAMES[measure],
      ...sides.map(({ sample }) => formatMeasure(measure, medianOf(sample, measure))),
      changes[i]?.text ?? "",
    ]),
  ]).split("\n");
  print(`  ${head}`, "dim");
  lines.forEach((line, i) => print(`  ${line}`, TONES[changes[i]?.tone ?? "level"]));
}

function printFigures(figures: Figures): void {
  print(`${figures.activity.name} (${labelsOf(figures).join(", ")})`, "bold");
  print(`  ${usageLine(figures)}`);
  printMedians(figures);
  for (const note of notesOn(figures)) print(`  ${note}`, "dim");
  print();
}

function printFirstSteps(turns: number): void {
  print("No workflow has been learned, offered or run in this project yet.");
  print("Once one has, this shows how often it is used, and what its routine cost before and after.\n");
  print(formatColumns([
    turns === 0
      ? ["  mo scan", "learn from your past conversations"]
      : ["  mo patterns", `see the routines in the ${plural(turns, "turn")} recorded so far`],
    ["  mo review", "turn a routine into a workflow"],
    ["  mo demo", "see the whole story on sample data"],
  ]));
}

export default projectCommand(
  "stats",
  "Show how often each workflow is used, and what its routine cost before and after",
  [
    "mo stats",
    "mo stats commit-push --json",
  ],
)
  .argument("[name]", "only this workflow")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    const history = await loadHistory(scope);
    const all = allFigures(activitiesOf(history));
    const shown = all.filter((figures) =>
      name === undefined ? isWorthListing(figures) : figures.activity.name === name
    );
    if (name !== undefined && shown.length === 0) {
      const remedy = suggest(name, all.map(({ activity }) => activity.name), "`mo stats` shows them all.");
      throw new UserError(`Cannot find the workflow "${name}"`, { remedy });
    }
    const findings = findingsIn(history, readAnswers(scope)).filter(({ entry }) => (name ?? entry.name) === entry.name);
    const turns = [...history.turns.values()].flat().length;
    history.problems.forEach(warn);
    if (options.json) {
      const about = { project: scope.project.name, turns, min_sample: MIN_SAMPLE };
      return printJson({ ...about, workflows: shown.map(figuresJson), findings: findings.map(findingJson) });
    }
    if (shown.length === 0) return printFirstSteps(turns);
    shown.forEach(printFigures);
    if (shown.some((figures) => sidesOf(figures).length > 0)) {
      print(METHOD.replace(/(.{1,80})(?: |$)/g, "$1\n"), "dim");
    }
    if (findings.length === 0) return print("`mo report` draws all this as a page.");
    findings.forEach(printFinding);
    print("`mo review` shows the fixes, and changes nothing without a yes.");
  });
