import { activitiesOf } from "../../stats/activity.ts";
import {
  allFigures,
  changeIn,
  type Figures,
  isWorthListing,
  type Measure,
  MEASURES,
  MIN_SAMPLE,
  type Sample,
} from "../../stats/figures.ts";
import { readAnswers } from "../../stats/health/answers.ts";
import { findingsIn } from "../../stats/health/health.ts";
import { loadHistory } from "../../stats/history.ts";
import {
  caveatsOf,
  describeChange,
  formatMeasure,
  labelsOf,
  MEASURE_NAMES,
  METHOD,
  whyNotCompared,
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

function sampleJson({ efforts, unmeasured, median }: Sample): object {
  return { n: efforts.length, unmeasured, ...byMeasure((measure) => median?.[measure]) };
}

function figuresJson(figures: Figures): object {
  const { activity, origin, state, offers, taken, starts, headless, outcomes, before, after, comparison } = figures;
  const { succeeded: completions, ...otherOutcomes } = outcomes;
  const change = (measure: Measure): number | undefined => {
    const ratio = changeIn(figures, measure);
    return ratio === undefined || ratio === Infinity ? undefined : Number(ratio.toFixed(4));
  };
  return {
    ...{ name: activity.name, origin, state, accepted_at: activity.acceptedAt ?? null },
    ...{ offers, offers_taken: taken, starts, headless, completions, ...otherOutcomes },
    ...{ last_started_at: figures.lastStartedAt ?? null, bypassed: activity.bypassed.length },
    ...{ before: before ? sampleJson(before) : null, after: sampleJson(after), comparison },
    change: comparison === "compared" ? byMeasure(change) : null,
  };
}

function usageLine({ offers, taken, starts, outcomes: { succeeded, failed, cancelled, unfinished } }: Figures): string {
  const others = Object.entries({ failed, cancelled, unfinished }).filter(([, n]) => n > 0);
  return [
    plural(offers, "offer") + (offers > 0 ? ` (${taken} taken)` : ""),
    plural(starts, "start"),
    `${succeeded} completed`,
    ...others.map(([outcome, n]) => `${n} ${outcome}`),
  ].join(", ");
}

function printMedians(figures: Figures): void {
  const samples = Object.entries({ before: figures.before, after: figures.after })
    .flatMap(([side, sample]) => sample?.median ? [{ title: `${side} (n=${sample.efforts.length})`, ...sample }] : []);
  if (samples.length === 0) return;
  const changes = MEASURES.map((measure) => changeIn(figures, measure))
    .map((change) => change === undefined ? undefined : describeChange(change));
  const [head, ...lines] = formatColumns([
    ["Median", ...samples.map(({ title }) => title)],
    ...MEASURES.map((measure, i) => [
      MEASURE_NAMES[measure],
      ...samples.map(({ median }) => formatMeasure(measure, median?.[measure])),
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
  const notes = [figures.starts > 0 ? whyNotCompared(figures) : "Not started yet.", ...caveatsOf(figures)];
  for (const note of notes) if (note) print(`  ${note}`, "dim");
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
    if (shown.some(({ before, after }) => before?.median ?? after.median)) {
      print(`${METHOD.replace(/(.{1,100})(?: |$)/g, "$1\n")}`, "dim");
    }
    if (findings.length === 0) return print("`mo report` draws all this as a page.");
    findings.forEach(printFinding);
    print("`mo review` shows the fixes, and changes nothing without a yes.");
  });
