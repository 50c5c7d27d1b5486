import { loadProposal, pendingViews } from "../../drafts/proposals.ts";
import { proposalsText } from "../../drafts/rules/wording.ts";
import { everyTurn } from "../../memory/mod.ts";
import { type PatternView, viewContext } from "../../patterns/view.ts";
import { type Health, healthOf } from "../../stats/health/health.ts";
import { loadHistory } from "../../stats/history.ts";
import { EXIT } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { commandFindingJson, findingJson, printFinding, printFix } from "../health_output.ts";
import { isInteractive, print, printJson } from "../output.ts";
import { LEARN_HINT, patternJson } from "../pattern_output.ts";
import { overriddenText, reviewChecks } from "../review/check_review.ts";
import { reviewHealth } from "../review/health_review.ts";
import { type ReviewOutcome, reviewPattern } from "../review/pattern_review.ts";
import { reviewRules } from "../review/rule_review.ts";
import { proposalJson, ruleJson, turnsById } from "../rule_output.ts";

function listForLater(ready: PatternView[], { workflows: findings, rules, checks }: Health): void {
  for (const check of checks) {
    print(`${overriddenText(check)}\nTo drop the check and keep the rule: mo rules enforce ${check.rule.id} --off\n`);
  }
  if (rules.length > 0) {
    print(`Proposed rules:\n${proposalsText(rules, "en")}`);
    print("Without a terminal: mo rules accept|decline ID...\n");
  }
  if (ready.length > 0) {
    print(formatColumns(ready.map(({ pattern, family, count }) => [`${pattern.id}`, family, plural(count, "turn")])));
    print("`mo review` needs a terminal. Without one: mo propose --pattern-id ID [--yes | --no]");
  }
  for (const finding of findings) {
    print();
    printFinding(finding);
    finding.fixes().forEach(printFix);
  }
  if (findings.length > 0) {
    print("\nNothing was changed. `mo review` in a terminal applies the fixes that you choose.");
  }
  setExitCode(EXIT.waiting);
}

async function walk(scope: Scope, ready: PatternView[]): Promise<ReviewOutcome | undefined> {
  const outcomes: ReviewOutcome[] = [];
  for (const [at, { pattern }] of ready.entries()) {
    const proposal = await loadProposal(scope, pattern.id);
    print(`\n── ${at + 1} of ${ready.length} ──`, "bold");
    if (proposal.view.workflow && !proposal.saved) {
      print(`Pattern ${pattern.id} is now covered by ${proposal.view.workflow}.`);
      continue;
    }
    const outcome = await reviewPattern(proposal);
    outcomes.push(outcome);
    if (outcome === "quit") break;
  }
  const count = (kind: ReviewOutcome): number => outcomes.filter((outcome) => outcome === kind).length;
  print(`\n${count("accepted")} accepted, ${count("declined")} declined.`, "bold");
  if (count("accepted") > 0) print("A workflow is offered when you next ask for its task. `mo list` shows them all.");
  return outcomes.at(-1);
}

export default projectCommand("review", "Go through the proposed rules and workflows, then the fixes that yours need", [
  "mo review",
  "mo review --all",
])
  .option("--all", "include the rules and fixes that you have declined")
  .action(async (options) => {
    const scope = scopeOf(options);
    const history = await loadHistory(scope);
    const [ready, health] = [pendingViews(scope, history, viewContext(scope)), healthOf(scope, history, options)];
    const { workflows, rules, commands, checks } = health;
    if (options.json) {
      const turns = turnsById(everyTurn(history));
      return printJson({
        rules: rules.map((proposal) => proposalJson(proposal, turns)),
        patterns: ready.map(patternJson),
        findings: workflows.map(findingJson),
        failing_commands: commands.map(commandFindingJson),
        overridden_checks: checks.map(({ rule, stopped, overridden }) => ({ ...ruleJson(rule), stopped, overridden })),
      });
    }
    if (ready.length + rules.length === 0) {
      print("No pattern is ready in this project. `mo scan` learns from past conversations.");
    }
    if (!history.patterns.some(({ learned }) => learned) && !rules.some(({ kind }) => kind === "said")) {
      print(LEARN_HINT, "dim");
    }
    if (ready.length + workflows.length + rules.length + checks.length === 0) return;
    if (!isInteractive()) return listForLater(ready, health);
    if (!await reviewRules(scope, rules) || !await reviewChecks(scope, checks)) return;
    if (ready.length > 0 && await walk(scope, ready) === "quit") return;
    await reviewHealth(scope, { all: options.all });
  });
