import { loadDraftSource, viewContext, withMemory } from "../../patterns/proposal.ts";
import { type PatternView, readyViews } from "../../patterns/view.ts";
import type { HealthFinding } from "../../stats/health/finding.ts";
import { healthFindings } from "../../stats/health/health.ts";
import { EXIT } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { findingJson, printFinding, printFix } from "../health_output.ts";
import { isInteractive, print, printJson } from "../output.ts";
import { patternJson } from "../pattern_json.ts";
import { reviewHealth } from "../review/health_review.ts";
import { type ReviewOutcome, reviewPattern } from "../review/pattern_review.ts";

function listForLater(ready: PatternView[], findings: HealthFinding[]): void {
  if (ready.length > 0) {
    print(formatColumns(ready.map(({ pattern, family, count }) => [`${pattern.id}`, family, plural(count, "turn")])));
    print("`mo review` needs a terminal. Without one: mo propose --pattern-id ID [--yes | --no]");
  }
  for (const finding of findings) {
    print();
    printFinding(finding);
    finding.fixes().forEach(printFix);
  }
  if (findings.length > 0) print("\nNothing was changed. `mo review` in a terminal applies the fixes that you choose.");
  setExitCode(EXIT.waiting);
}

async function walk(scope: Scope, ready: PatternView[]): Promise<ReviewOutcome | undefined> {
  const outcomes: ReviewOutcome[] = [];
  for (const [at, { pattern }] of ready.entries()) {
    const source = await loadDraftSource(scope, pattern.id);
    print(`\n── ${at + 1} of ${ready.length} ──`, "bold");
    if (source.view.workflow) {
      print(`Pattern ${pattern.id} is now covered by ${source.view.workflow}.`);
      continue;
    }
    const outcome = await reviewPattern(source);
    outcomes.push(outcome);
    if (outcome === "quit") break;
  }
  const count = (kind: ReviewOutcome): number => outcomes.filter((outcome) => outcome === kind).length;
  print(`\n${count("accepted")} accepted, ${count("declined")} declined.`, "bold");
  if (count("accepted") > 0) print("A workflow is offered when you next ask for its task. `mo list` shows them all.");
  return outcomes.at(-1);
}

export default projectCommand("review", "Walk through the ready patterns, then the fixes that your workflows need", [
  "mo review",
  "mo review --all",
])
  .option("--all", "include the fixes that you have declined")
  .action(async (options) => {
    const scope = scopeOf(options);
    const ready = await withMemory(scope, (memory) => readyViews(memory, viewContext(scope)));
    const findings = await healthFindings(scope, { all: options.all });
    if (options.json) return printJson({ patterns: ready.map(patternJson), findings: findings.map(findingJson) });
    if (ready.length === 0) print("No pattern is ready in this project. `mo scan` learns from past conversations.");
    if (ready.length + findings.length === 0) return;
    if (!isInteractive()) return listForLater(ready, findings);
    if (ready.length === 0 || await walk(scope, ready) !== "quit") await reviewHealth(scope, { all: options.all });
  });
