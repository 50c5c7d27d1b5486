import { acceptRule, declineRule } from "../../drafts/rules/decisions.ts";
import type { RuleProposal } from "../../drafts/rules/proposals.ts";
import { leftOutNews, outcomeText, proposalLines } from "../../drafts/rules/wording.ts";
import { switchesCheckOff } from "../../checks/waivers.ts";
import { loadRules } from "../../rules/load.ts";
import type { Scope } from "../../system/project.ts";
import { plural } from "../../text/columns.ts";
import { askYesOrNo, tick } from "../ask.ts";
import { orWarn, print } from "../output.ts";

async function save(scope: Scope, proposals: RuleProposal[]): Promise<void> {
  let saved = 0;
  for (const proposal of proposals) {
    for (const outcome of await orWarn(() => acceptRule(scope, proposal)) ?? []) {
      // The checklist has just shown each rule, so one is named again only if there is more to say of it.
      const isPlain = outcome.outcome === "saved" &&
        outcome.similar.every(({ id }) => proposals.some((proposal) => proposal.id === id));
      if (outcome.outcome === "saved") saved++;
      if (!isPlain) print(outcomeText(outcome, "en"));
    }
  }
  if (saved > 0) print(`Saved ${plural(saved, "rule")} for you alone, in this project.`, "green");
  for (const warning of leftOutNews((await loadRules(scope)).rules, "en")) print(warning, "yellow");
}

/** Puts all the proposed rules to the person as one checklist. False if they cancel. */
export async function reviewRules(scope: Scope, proposals: RuleProposal[]): Promise<boolean> {
  if (proposals.length === 0) return true;
  const ticked = await tick(
    `Which of these rules should hold in every conversation in ${scope.project.name}?`,
    proposals.map((proposal) => {
      const [label, ...notes] = proposalLines(proposal, "en", { shownQuotes: 1 });
      return { item: proposal, label, notes, isTicked: proposal.kind === "said" && !switchesCheckOff(proposal.text) };
    }),
  );
  if (!ticked) return false;
  await save(scope, ticked);
  const others = proposals.filter((proposal) => !ticked.includes(proposal));
  if (others.length === 0) return true;
  const declines = await askYesOrNo(`Stop proposing the ${plural(others.length, "rule")} that you left unticked?`);
  for (const proposal of declines ? others : []) await declineRule(scope, proposal);
  return declines !== undefined;
}
