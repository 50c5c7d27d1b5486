// Putting a rule forward, unless it is in force or the user has turned it down.
import {
  type Invocation,
  isRefused,
  type ProjectMemory,
  type Quote,
  type RuleRecord,
  withMemory,
} from "../../memory/mod.ts";
import { loadRules } from "../../rules/load.ts";
import { ruleId, type SavedRule } from "../../rules/rule.ts";
import { isSameRule } from "../../rules/sameness.ts";
import type { Scope } from "../../system/project.ts";
import { standingOrders } from "../plain/rules.ts";

const MAX_QUOTES = 5;

/** Why these words are not to be proposed, if they are not. */
export function objectionTo(text: string, inForce: SavedRule[], records: Map<string, RuleRecord>): string | undefined {
  const id = ruleId(text);
  if (inForce.some((rule) => rule.id === id || isSameRule(rule.text, text))) return "it is in force already";
  const refused = [...records].filter(([, record]) => isRefused(record));
  return refused.some(([other, record]) => other === id || isSameRule(record.text, text))
    ? "you declined it"
    : undefined;
}

/** Stores a proposal and gives its id. One that says the same and is still open gives way, and passes on its quotes. */
export async function propose(
  memory: ProjectMemory,
  { text, quotes, replaces }: { text: string; quotes: Quote[]; replaces?: string | undefined },
): Promise<string> {
  const id = ruleId(text);
  const earlier = [...await memory.ruleRecords()]
    .filter(([other, record]) => other === id || (record.status === "proposed" && isSameRule(record.text, text)));
  for (const [other, record] of earlier) memory.setRuleRecord(other, { ...record, status: "superseded" });
  const all = [...quotes, ...earlier.flatMap(([, record]) => record.quotes)];
  const distinct = all.filter(({ turn }, at) => all.findIndex((quote) => quote.turn === turn) === at);
  memory.setRuleRecord(id, {
    text,
    status: "proposed",
    quotes: distinct.slice(0, MAX_QUOTES),
    ...(replaces && { replaces }),
  });
  return id;
}

/** Proposes the rules that a model found in these turns, in place of what code had guessed from them. */
export async function proposeLearnedRules(
  scope: Scope,
  rules: { text: string; quotes: Quote[]; replaces: string }[],
  turns: Invocation[],
): Promise<{ proposed: { id: string; text: string }[]; refused: { text: string; reason: string }[] }> {
  const [{ rules: inForce }, guesses] = [await loadRules(scope), standingOrders(turns)];
  return withMemory(scope, async (memory) => {
    const records = await memory.ruleRecords();
    for (const { text, quotes } of guesses) {
      if (!records.has(ruleId(text))) memory.setRuleRecord(ruleId(text), { text, status: "superseded", quotes });
    }
    const [proposed, refused] = [[] as { id: string; text: string }[], [] as { text: string; reason: string }[]];
    for (const { text, quotes, replaces: named } of rules) {
      const replaced = inForce.find(({ id }) => id === named || id === ruleId(named));
      const others = inForce.filter((rule) => rule !== replaced || rule.id === ruleId(text));
      const reason = objectionTo(text, others, records) ??
        (proposed.some((other) => isSameRule(other.text, text)) ? "an earlier rule says the same" : undefined);
      if (reason) refused.push({ text, reason });
      else proposed.push({ id: await propose(memory, { text, quotes, replaces: replaced?.id }), text });
    }
    return { proposed, refused };
  });
}
