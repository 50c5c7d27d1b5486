import { readCounts } from "../../checks/counts.ts";
import { actOnRules, type RuleAction } from "../../drafts/rules/decisions.ts";
import { loadRuleHistory, ruleProposals } from "../../drafts/rules/proposals.ts";
import {
  bookWarnings,
  fileNews,
  leftOutNews,
  outcomeText,
  proposalsText,
  rulesText,
} from "../../drafts/rules/wording.ts";
import { hooksLacking } from "../../install/doctor/approval.ts";
import { everyTurn } from "../../memory/mod.ts";
import { acceptVersion, lastAccepted } from "../../projects/accepted.ts";
import { scopeNamed, writablePath, writeRules } from "../../rules/edit.ts";
import { readRules, type RulesFile } from "../../rules/file.ts";
import { loadRules } from "../../rules/load.ts";
import { type RuleScope, SHARED_FILE } from "../../rules/rule.ts";
import { describeError, EXIT, usageError } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns } from "../../text/columns.ts";
import { confirm } from "../ask.ts";
import { type CommandUnknownOpts, Option, projectCommand, scopeOf, setExitCode } from "../command.ts";
import { openInEditor } from "../editor.ts";
import { shortPath } from "../library_output.ts";
import { isInteractive, print, printJson, warn } from "../output.ts";
import { proposalJson, ruleJson, turnsById } from "../rule_output.ts";
import enforceCommand from "./rules_enforce.ts";

const STORE_WAIT_MS = 2000;

const WHAT_NEXT = [
  ["mo rules move ID --shared", "shares a rule with your team"],
  ["mo rules enforce ID", "has mo stop a call that would break it"],
  ["mo rules remove ID", "removes it"],
  ["mo rules edit", "opens them all, to reword one"],
];

async function listProposed(scope: Scope, json: boolean): Promise<void> {
  const history = await loadRuleHistory(scope);
  const proposals = ruleProposals(scope, history);
  if (json) {
    const turns = turnsById(everyTurn(history));
    return printJson(proposals.map((proposal) => proposalJson(proposal, turns)));
  }
  if (proposals.length === 0) return print("No rule is proposed. `mo learn` has a model look for some.");
  print(proposalsText(proposals, "en"));
  print("\nAnswer with `mo rules accept ID...` or `mo rules decline ID...`, or tick them off in `mo review`.", "dim");
}

async function listInForce(scope: Scope, json: boolean): Promise<void> {
  const book = await loadRules(scope);
  if (json) {
    // The rules hold without the store, so they are listed without it too.
    const history = await loadRuleHistory(scope, { waitMs: STORE_WAIT_MS })
      .catch((error) => void warn(`mo: the quotes are left out: ${describeError(error)}`));
    const turns = turnsById(history ? everyTurn(history) : []);
    const counts = readCounts(scope, book.rules);
    printJson(
      book.rules.map((rule) => ({
        ...ruleJson(rule, history?.ruleRecords.get(rule.id)?.quotes, turns),
        ...counts.get(rule.id),
      })),
    );
  } else {
    print(rulesText(scope, book.rules, "en"));
    if (book.rules.length > 0 && isInteractive()) print(`\n${formatColumns(WHAT_NEXT)}`, "dim");
  }
  const lacking = book.rules.length > 0 ? await hooksLacking(scope) : [];
  for (const warning of [...bookWarnings(book, "en"), ...lacking]) warn(`mo: ${warning}`);
  if (book.files.some(({ faults }) => faults.length > 0)) setExitCode(EXIT.refused);
}

/** Edits until the file is sound or the person stops. What they saved always stays. */
async function edit(scope: Scope, name: RuleScope, json: boolean): Promise<void> {
  const path = writablePath(scope, name);
  const fileNow = async (): Promise<RulesFile | undefined> =>
    (await loadRules(scope)).files.find((file) => file.path === path);
  if (!exists(path)) writeRules(scope, name, name === "shared" ? lastAccepted(scope, SHARED_FILE) : undefined);
  const before = await fileNow();
  // The user's own edit is accepted, unless someone else's is in the file too.
  const isOwn = name === "shared" && !before?.unaccepted && !before?.isUnread;
  for (;;) {
    await openInEditor(path);
    const { text, items, faults } = readRules(path, name);
    if (isOwn && items) acceptVersion(scope, SHARED_FILE, text);
    const file = await fileNow();
    for (const warning of file ? fileNews(file, "en") : []) warn(`mo: ${warning}`);
    if (faults.length > 0 && !json && isInteractive() && await confirm("Edit it again?")) continue;
    if (faults.length > 0) setExitCode(EXIT.refused);
    if (json) printJson({ path, valid: faults.length === 0, problems: faults });
    else if (faults.length === 0) print(`${shortPath(path)} is valid.`);
    return;
  }
}

const globalOption = (): Option<"--global"> => new Option("--global", "for every project");
const sharedOption = (): Option<"--shared"> =>
  new Option("--shared", "for the team, in .mo/rules.yaml").conflicts("global");
const privateOption = (): Option<"--private"> =>
  new Option("--private", "for you alone, in this project").conflicts(["global", "shared"]);

function actionCommand(action: RuleAction, summary: string, example = ""): CommandUnknownOpts {
  const base = projectCommand(action, summary, [`mo rules ${action} r4k2x9${example}`]).argument(
    "<ids...>",
    "as `mo rules` lists them",
  );
  if (action !== "decline" && action !== "remove") {
    base.addOption(globalOption()).addOption(sharedOption()).addOption(privateOption());
  }
  return base.action(async (ids, _, acting) => {
    const options = acting.optsWithGlobals();
    const [scope, into] = [scopeOf(options), scopeNamed(options as object)];
    if (action === "move" && !into) {
      throw usageError("Cannot move it: no place is named", "Add --global, --shared or --private.");
    }
    const outcomes = await actOnRules(scope, action, ids, { into });
    if (options.json) {
      printJson(outcomes.map(({ outcome, rule }) => ({ ...ruleJson({ scope: "project", ...rule }), outcome })));
    } else for (const outcome of outcomes) print(outcomeText(outcome, "en"));
    for (const warning of leftOutNews((await loadRules(scope)).rules, "en")) warn(`mo: ${warning}`);
  });
}

function list(options: { project?: string; json?: true; proposed?: true }): Promise<void> {
  return (options.proposed ? listProposed : listInForce)(scopeOf(options), !!options.json);
}

const listCommand = projectCommand("list", "The same as mo rules alone", ["mo rules list"])
  .action((_, acting) => list(acting.optsWithGlobals()));

const editCommand = projectCommand("edit", "Open a rules file in your editor, then check it", [
  "mo rules edit --shared",
])
  .addOption(globalOption()).addOption(sharedOption()).addOption(privateOption())
  .action((_, acting) => {
    const options = acting.optsWithGlobals();
    return edit(scopeOf(options), scopeNamed(options) ?? "project", !!options.json);
  });

export default projectCommand("rules", "List your rules; share, enforce or remove one", [
  "mo rules",
  "mo rules --proposed",
  "mo rules remove r4k2x9",
])
  .option("--proposed", "list those that wait for your answer")
  .addCommand(listCommand, { hidden: true })
  .addCommand(actionCommand("accept", "Save proposed rules"))
  .addCommand(actionCommand("decline", "Turn proposed rules down, for good"))
  .addCommand(actionCommand("remove", "Take rules out of force"))
  .addCommand(actionCommand("restore", "Put removed rules back where they were"))
  .addCommand(actionCommand("move", "Share rules, keep them to yourself, or make them hold everywhere", " --shared"))
  .addCommand(enforceCommand)
  .addCommand(editCommand)
  .action(list);
