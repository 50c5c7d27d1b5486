import { isRefused, withMemory } from "../../memory/mod.ts";
import { saveRule } from "../../rules/edit.ts";
import { loadRules } from "../../rules/load.ts";
import { ruleId, type SavedRule } from "../../rules/rule.ts";
import type { Scope } from "../../system/project.ts";
import type { PortableMemory } from "./document.ts";

/**
 * Brings in an export's private rules and refusals, and gives the rules that are new. What the user has removed or
 * declined here stays so. Call it after the turns are in, since only a quote of a stored turn can be forgotten.
 */
export async function importRules(
  scope: Scope,
  sides: PortableMemory[],
  { asProposals }: { asProposals: boolean },
): Promise<SavedRule[]> {
  const inForce = new Set((await loadRules(scope)).rules.map(({ id }) => id));
  const incoming = sides.flatMap(({ rules = [], declinedRules = [] }) => [
    ...rules.map((rule) => ({ ...rule, status: asProposals ? "proposed" as const : "accepted" as const })),
    ...asProposals ? [] : declinedRules.map((rule) => ({ ...rule, status: "declined" as const })),
  ]);
  const news: SavedRule[] = [];
  for (const { rule: text, check, quotes: all, status } of incoming) {
    const id = ruleId(text);
    const isWanted = await withMemory(scope, async (memory) => {
      const own = (await memory.ruleRecords()).get(id);
      if (
        (own && isRefused(own)) || (inForce.has(id) && (own || status !== "accepted"))
      ) return false;
      const stored = await Promise.all(all.map(({ turn }) => memory.turn(turn)));
      const quotes = all.filter((_, at) => stored[at]);
      // The words of a refusal would bring back a turn that is forgotten here.
      memory.setRuleRecord(id, {
        text: status === "declined" && quotes.length < all.length ? "" : text,
        status,
        quotes,
      });
      return status !== "declined" && !inForce.has(id);
    });
    if (!isWanted) continue;
    if (!asProposals) await saveRule(scope, text, "project", check);
    inForce.add(id);
    news.push({ id, text, scope: "project" });
  }
  return news;
}
