import { pendingViews } from "../../drafts/proposals.ts";
import { proposalsText } from "../../drafts/rules/wording.ts";
import { everyTurn } from "../../memory/mod.ts";
import { type PatternView, viewContext } from "../../patterns/view.ts";
import { isRecording, readPolicy } from "../../projects/policy.ts";
import { loadRules } from "../../rules/load.ts";
import { type Health, healthOf } from "../../stats/health/health.ts";
import { type History, loadHistory } from "../../stats/history.ts";
import { EXIT } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns, plural } from "../../text/columns.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { commandFindingJson, findingJson, printFinding, printFix } from "../health_output.ts";
import { isInteractive, print, printJson } from "../output.ts";
import { patternJson } from "../pattern_output.ts";
import { overriddenText, reviewChecks } from "../review/check_review.ts";
import { reviewHealth } from "../review/health_review.ts";
import { offerLearning, readNewConversations } from "../review/history_review.ts";
import { reviewRules } from "../review/rule_review.ts";
import { reviewWorkflows } from "../review/workflow_review.ts";
import { proposalJson, ruleJson, turnsById } from "../rule_output.ts";

const KEEP_WORKING = "Keep working: mo speaks up when you state a rule, or do a task for the third time.";
const NO_HISTORY = "mo has no past request from here. If this project was in another folder, run " +
  "`mo scan --from FOLDER`.\n" + KEEP_WORKING;

interface Pending extends Health {
  history: History;
  ready: PatternView[];
}

function listForLater(pending: Pending): void {
  const { history, ready, rules, checks, workflows: findings } = pending;
  if (ready.length + rules.length === 0) {
    print("No rule or routine is waiting in this project. `mo scan` reads your past conversations.");
  }
  if (!history.patterns.some(({ learned }) => learned) && !rules.some(({ kind }) => kind === "said")) {
    print("`mo learn` has a model find your rules and more routines, in one call. It asks first.", "dim");
  }
  for (const check of checks) {
    print(`${overriddenText(check)}\nTo drop the check and keep the rule: mo rules enforce ${check.rule.id} --off\n`);
  }
  if (rules.length > 0) {
    print(`Proposed rules:\n${proposalsText(rules, "en")}`);
    print("Without a terminal: mo rules accept|decline ID...\n");
  }
  if (ready.length > 0) {
    print(formatColumns(ready.map(({ pattern, family, count }) => [`${pattern.id}`, family, plural(count, "time")])));
    print("`mo review` needs a terminal. Without one: mo propose NUMBER [--yes | --no]");
  }
  for (const finding of findings) {
    print();
    printFinding(finding);
    finding.fixes().forEach(printFix);
  }
  if (findings.length > 0) {
    print("\nNothing was changed. `mo review` in a terminal applies the fixes that you choose.");
  }
  if (!isEmpty(pending)) setExitCode(EXIT.waiting);
}

async function pendingIn(scope: Scope, options: { all?: boolean }): Promise<Pending> {
  const history = await loadHistory(scope);
  return { history, ready: pendingViews(scope, history, viewContext(scope)), ...healthOf(scope, history, options) };
}

function isEmpty({ ready, rules, checks, workflows }: Pending): boolean {
  return ready.length + rules.length + checks.length + workflows.length === 0;
}

function reviewJson({ history, ready, rules, commands, checks, workflows }: Pending): object {
  const turns = turnsById(everyTurn(history));
  return {
    rules: rules.map((proposal) => proposalJson(proposal, turns)),
    patterns: ready.map(patternJson),
    findings: workflows.map(findingJson),
    failing_commands: commands.map(commandFindingJson),
    overridden_checks: checks.map(({ rule, stopped, overridden }) => ({ ...ruleJson(rule), stopped, overridden })),
  };
}

async function reviewInTerminal(scope: Scope, options: { all?: boolean }): Promise<void> {
  const isOn = isRecording(scope.project, readPolicy(scope.home));
  if (isOn) await readNewConversations(scope);
  else print("Recording is off here, so no new conversation is read. `mo status` says why.", "dim");
  if (isOn && !await offerLearning(scope)) return;
  const pending = await pendingIn(scope, options);
  if (isEmpty(pending)) {
    print(`Nothing to review in ${scope.project.name}.`, "bold");
    if (isOn) print(everyTurn(pending.history).length > 0 ? KEEP_WORKING : NO_HISTORY);
  }
  const goesOn = await reviewRules(scope, pending.rules) &&
    await reviewChecks(scope, pending.checks) && await reviewWorkflows(scope, pending.ready);
  if (goesOn && !isEmpty(pending)) await reviewHealth(scope, { all: options.all });
  if ((await loadRules(scope)).rules.length > pending.history.rules.length) {
    print(
      "Your rules hold from your next prompt.\n`mo rules` lists them, and says how to share, enforce or remove one.",
    );
  }
}

export default projectCommand(
  "review",
  "Find rules and workflows in this project's history, and choose which to save",
  [
    "mo review",
    "mo review --all",
  ],
)
  .option("--all", "include the rules and fixes that you have declined")
  .action(async (options) => {
    const scope = scopeOf(options);
    if (isInteractive() && !options.json) return reviewInTerminal(scope, options);
    const pending = await pendingIn(scope, options);
    if (options.json) printJson(reviewJson(pending));
    else listForLater(pending);
  });
