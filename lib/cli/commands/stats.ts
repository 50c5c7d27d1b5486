import {
  describeChange,
  describeCost,
  describeFinding,
  describeOfferCost,
  describeProposals,
  describeRule,
  describeUse,
  formatMeasure,
  isMeasured,
  labelsOf,
  noteOnRules,
  notesOnMedians,
  type Quotation,
  type RuleDescription,
} from "../../stats/description.ts";
import { changeIn, type Figures, isWorthListing, MEASURES, medianOf, sidesOf } from "../../stats/figures.ts";
import { findingsOn, loadOverview, narrowedTo, type Overview, readyNames } from "../../stats/overview.ts";
import { SAY } from "../../stats/wording.ts";
import { UserError } from "../../system/errors.ts";
import { formatColumns } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { suggest } from "../../text/spelling.ts";
import { projectCommand, scopeOf } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { statsJson } from "../stats_json.ts";

const TONES = { gain: "green", loss: "red", level: undefined } as const;
const SHOWN_PROPOSALS = 5;

function printQuotation({ lead, words }: Quotation): void {
  print(`    ${lead}${words ? `: "${oneLine(words, 120)}"` : "."}`);
}

function printRule({ id, text, labels, said, facts, retyped, notes }: RuleDescription): void {
  print(`  ${text}  (${[id, ...labels].join(", ")})`, "cyan");
  said.forEach(printQuotation);
  if (facts.length > 0) print(`    ${facts.join(" ")}`);
  retyped.forEach(printQuotation);
  for (const note of notes) print(`    ${note}`, "dim");
}

function printRules(overview: Overview): void {
  const [say, { rules, ruleWarnings }] = [SAY.rules, overview];
  const proposed = describeProposals(overview.proposals);
  print(SAY.titles.rules, "bold");
  for (const rule of rules) printRule(describeRule(rule, overview));
  const note = noteOnRules(overview);
  if (note) print(`  ${note}`);
  if (rules.length === 0) print(`  ${say.none}${proposed.length === 0 ? `\n  ${say.find}` : ""}`);
  for (const warning of ruleWarnings) print(`  ${warning}`, "yellow");
  if (proposed.length === 0) return;
  print(`${rules.length > 0 ? "\n" : ""}  ${say.proposed(proposed.length)} ${say.decide}`, "green");
  proposed.slice(0, SHOWN_PROPOSALS).forEach(printRule);
  if (proposed.length > SHOWN_PROPOSALS) print(`  ${say.more(proposed.length - SHOWN_PROPOSALS)}`);
}

function printWorkflows(overview: Overview, shown: Figures[]): void {
  const [say, ready] = [SAY.workflows, readyNames(overview)];
  print(SAY.titles.workflows, "bold");
  if (shown.length === 0) print(`  ${say.none}`);
  for (const figures of shown) {
    const { name } = figures.activity;
    print(`  ${name}  (${labelsOf(figures).join(", ")})`, "cyan");
    for (const line of describeUse(figures)) print(`    ${line}`);
    for (const rule of figures.rules) print(`    "${oneLine(rule.text, 76)}"\n      ${say.rule(rule)}`);
    for (const finding of findingsOn(name, overview)) print(`    ${describeFinding(finding)}`, "yellow");
  }
  if (overview.findings.length > 0) print(`  ${say.fixes}`, "green");
  if (ready.length > 0) print(`  ${say.ready(ready)} ${say.drafts}`, "green");
}

function printMedians(figures: Figures): void {
  const sides = sidesOf(figures);
  const changes = MEASURES.map((measure) => changeIn(figures, measure))
    .map((change) => change === undefined ? undefined : describeChange(change));
  const [head, ...lines] = formatColumns([
    [SAY.cost.median, ...sides.map(({ side, sample }) => `${side} (n=${sample.size})`)],
    ...MEASURES.map((measure, i) => [
      SAY.cost.measures[measure],
      ...sides.map(({ sample }) => formatMeasure(measure, medianOf(sample, measure))),
      changes[i]?.text ?? "",
    ]),
  ]).split("\n");
  print(`    ${head}`, "dim");
  lines.forEach((line, i) => print(`    ${line}`, TONES[changes[i]?.tone ?? "level"]));
}

function printCost(lines: string[], measured: Figures[]): void {
  if (lines.length + measured.length === 0) return;
  print(`\n${SAY.titles.cost}`, "bold");
  for (const line of lines) print(`  ${line}`);
  for (const figures of measured) {
    print(`  ${figures.activity.name}`, "cyan");
    if (figures.after.size > 0) printMedians(figures);
    for (const note of notesOnMedians(figures)) print(`    ${note}`, "dim");
  }
  if (measured.some(({ comparison }) => comparison === "compared")) print(`  ${SAY.cost.method}`, "dim");
}

export default projectCommand("stats", "Show what your rules and workflows have done, and what they cost", [
  "mo stats",
  "mo stats commit-push --json",
])
  .argument("[name]", "only this workflow")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    const whole = await loadOverview(scope);
    const isWhole = name === undefined;
    const overview = isWhole ? whole : narrowedTo(name, whole);
    if (!isWhole && overview.figures.length === 0) {
      const remedy = suggest(name, whole.figures.map(({ activity }) => activity.name), "`mo stats` shows them all.");
      throw new UserError(`Cannot find the workflow "${name}"`, { remedy });
    }
    const shown = isWhole ? overview.figures.filter(isWorthListing) : overview.figures;
    overview.history.problems.forEach(warn);
    if (options.json) return printJson(statsJson(scope, overview, shown));
    if (isWhole) {
      printRules(overview);
      print();
    }
    printWorkflows(overview, shown);
    printCost(isWhole ? describeCost(overview) : describeOfferCost(shown), shown.filter(isMeasured));
    if (shown.length + overview.rules.length > 0) print(`\n${SAY.seeReport}`);
  });
