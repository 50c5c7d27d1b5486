import { acceptRule, declineRule } from "../../drafts/rules/decisions.ts";
import type { RuleProposal } from "../../drafts/rules/proposals.ts";
import { leftOutNews, outcomeText, proposalLines } from "../../drafts/rules/wording.ts";
import { switchesCheckOff } from "../../checks/waivers.ts";
import { loadRules } from "../../rules/load.ts";
import { describeError, UserError } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { plural } from "../../text/columns.ts";
import { confirm, tick } from "../ask.ts";
import { print } from "../output.ts";

/** Puts all the proposed rules to the person as one checklist. False if they cancel. */
export async function reviewRules(scope: Scope, proposals: RuleProposal[]): Promise<boolean> {
  if (proposals.length === 0) return true;
  const ticked = await tick(
    "Which should hold in every conversation here? Space ticks and unticks, and Enter saves",
    proposals.map((proposal) => ({
      item: proposal,
      label: proposalLines(proposal, "en", { shownQuotes: 1 }).join("\n    "),
      isTicked: proposal.kind === "said" && !switchesCheckOff(proposal.text),
    })),
  );
  if (!ticked) return false;
  for (const proposal of ticked) {
    try {
      for (const outcome of await acceptRule(scope, proposal)) print(outcomeText(outcome, "en"), "green");
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      print(describeError(error), "red");
    }
  }
  for (const warning of leftOutNews((await loadRules(scope)).rules, "en")) print(warning, "yellow");
  const others = proposals.filter((proposal) => !ticked.includes(proposal));
  if (others.length > 0 && await confirm(`Decline the ${plural(others.length, "rule")} that you left, for good?`)) {
    for (const proposal of others) await declineRule(scope, proposal);
  }
  return true;
}
