// A rule or proposal in JSON.
import type { RuleProposal } from "../drafts/rules/proposals.ts";
import type { Invocation, Quote } from "../memory/mod.ts";
import { switchesCheckOff } from "../checks/waivers.ts";
import type { SavedRule } from "../rules/rule.ts";
import type { JsonObject } from "../system/json.ts";

/** `turns` are the stored ones, by id. A quote whose turn is not among them is left out. */
export function ruleJson(
  { id, text, scope, check = null }: SavedRule,
  quotes: Quote[] = [],
  turns: Map<string, Invocation> = new Map(),
): JsonObject {
  const evidence = quotes.flatMap(({ turn, text: quote }) => {
    const { transcript = null, line = null, timestamp } = turns.get(turn) ?? {};
    return timestamp ? { transcript, line, timestamp, quote } : [];
  });
  return { id, rule: text, scope, check, evidence };
}

export function proposalJson(
  { id, text, kind, quotes, replaces }: RuleProposal,
  turns: Map<string, Invocation>,
): JsonObject {
  return {
    ...ruleJson({ id, text, scope: "project" }, quotes, turns),
    kind,
    ...(replaces && { replaces: replaces.id }),
    ...(quotes.length > 0 && switchesCheckOff(text) && { warning: "It switches a check off." }),
  };
}

export function turnsById(turns: Invocation[]): Map<string, Invocation> {
  return new Map(turns.map((turn) => [turn.id, turn]));
}
