// What the user does about a rule, in a terminal or a conversation. Every id is looked up before anything is changed.
import { type RuleRecord, type StoreOptions, withMemory } from "../../memory/mod.ts";
import { deleteRule, moveRule, type RuleAddition, saveRule } from "../../rules/edit.ts";
import { loadRules } from "../../rules/load.ts";
import type { RuleScope, SavedRule } from "../../rules/rule.ts";
import { UserError } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { loadRuleHistory, type RuleProposal, ruleProposals, storedProposals } from "./proposals.ts";

export type RuleOutcome =
  | ({ outcome: "saved" } & RuleAddition)
  | { outcome: "removed" | "kept" | "moved"; rule: SavedRule }
  | { outcome: "declined"; rule: Pick<SavedRule, "id" | "text"> };

function noSuchRule(id: string): UserError {
  return new UserError(`Cannot find the rule "${oneLine(id, 40)}"`, {
    remedy: "`mo rules` and `mo rules --proposed` list the ids. Nothing was changed.",
    known: ["noRule", oneLine(id, 40)],
  });
}

function pick<T extends { id: string }>(ids: string[], among: T[]): T[] {
  return [...new Set(ids.map((id) => id.toLowerCase()))].map((id) => {
    const found = among.find((one) => one.id === id);
    if (!found) throw noSuchRule(id);
    return found;
  });
}

/** @throws {UserError} if one is not in force. */
export async function rulesNamed(scope: Scope, ids: string[]): Promise<SavedRule[]> {
  return pick(ids, (await loadRules(scope)).rules);
}

type Named = RuleProposal & { record?: RuleRecord | undefined };

/** Each as it was proposed. An id that has been decided on still counts, so that a decision can be taken back. */
export async function proposalsNamed(scope: Scope, ids: string[], options?: StoreOptions): Promise<Named[]> {
  const ruleRecords = await withMemory(scope, (memory) => memory.ruleRecords(), options);
  const open = storedProposals({ ruleRecords, rules: (await loadRules(scope)).rules });
  const decided = [...ruleRecords].flatMap(([id, record]): Named[] =>
    record.text ? [{ id, text: record.text, kind: "said", quotes: record.quotes, record }] : []
  );
  const isAtHand = ids.every((id) => ruleRecords.has(id) && !ruleRecords.get(id)?.command);
  return pick(ids, [...isAtHand ? open : ruleProposals(scope, await loadRuleHistory(scope, options)), ...decided]);
}

function note(
  scope: Scope,
  id: string,
  change: Partial<RuleRecord> & Pick<RuleRecord, "text" | "status">,
  options?: StoreOptions,
): Promise<void> {
  return withMemory(scope, async (memory) => {
    const { quotes = [], command } = (await memory.ruleRecords()).get(id) ?? {};
    memory.setRuleRecord(id, { quotes, ...(command && { command }), ...change });
  }, options);
}

/** Its text is stored first, so that it can always be had back. */
async function removeRule(scope: Scope, rule: SavedRule, options?: StoreOptions): Promise<RuleOutcome> {
  const { id, text, check } = rule;
  const former = { scope: rule.scope, ...(check !== undefined && { check: JSON.stringify(check) }) };
  await note(scope, id, { text, status: "removed", ...former }, options);
  await deleteRule(scope, rule);
  return { outcome: "removed", rule };
}

/** Makes a warning an ordinary rule, whose command is no longer watched. */
function letCommandGo(scope: Scope, { id, text, quotes }: RuleProposal, options?: StoreOptions): Promise<void> {
  return withMemory(
    scope,
    (memory) => Promise.resolve(memory.setRuleRecord(id, { text, status: "accepted", quotes })),
    options,
  );
}

const recordOf = ({ text, quotes, failure }: RuleProposal): Omit<RuleRecord, "status"> => ({
  text,
  quotes,
  ...(failure && { command: failure.form }),
});

/** Does what is proposed. A rule that was removed goes back where it was, unless `into` says otherwise. */
export async function acceptRule(
  scope: Scope,
  proposal: Named,
  { into, ...options }: StoreOptions & { into?: RuleScope | undefined } = {},
): Promise<RuleOutcome[]> {
  const { id, text, kind, replaces, record } = proposal;
  if (kind === "outdated") {
    // With its command let go, it is proposed anew if that breaks again.
    await letCommandGo(scope, proposal, options);
    return Promise.all((await rulesNamed(scope, [id])).map((rule) => removeRule(scope, rule, options)));
  }
  const addition = await saveRule(scope, text, into ?? record?.scope, record?.check && JSON.parse(record.check));
  await note(scope, id, { ...recordOf(proposal), status: "accepted" }, options);
  // A rule of the team's or for every project is only outranked here, since it holds elsewhere too.
  const removed = replaces?.scope === "project" ? [await removeRule(scope, replaces, options)] : [];
  const similar = addition.similar.filter((other) => removed.length === 0 || other.id !== replaces?.id);
  return [{ outcome: "saved", ...addition, similar }, ...removed];
}

export async function declineRule(scope: Scope, proposal: Named, options?: StoreOptions): Promise<RuleOutcome> {
  const { id, text } = proposal;
  const rule = (await loadRules(scope)).rules.find((rule) => rule.id === id);
  if (rule) await letCommandGo(scope, proposal, options);
  else await note(scope, id, { ...proposal.record, ...recordOf(proposal), status: "declined" }, options);
  return rule ? { outcome: "kept", rule } : { outcome: "declined", rule: { id, text } };
}

export type RuleAction = "accept" | "restore" | "decline" | "remove" | "move";

/** @throws {UserError} before anything is changed, if an id is unknown. */
export async function actOnRules(
  scope: Scope,
  action: RuleAction,
  ids: string[],
  { into, ...options }: StoreOptions & { into?: RuleScope | undefined } = {},
): Promise<RuleOutcome[]> {
  const outcomes: RuleOutcome[] = [];
  if (action === "remove" || action === "move") {
    for (const rule of await rulesNamed(scope, ids)) {
      if (action === "move") {
        await moveRule(scope, rule, into ?? rule.scope);
        outcomes.push({ outcome: "moved", rule: { ...rule, scope: into ?? rule.scope } });
        continue;
      }
      outcomes.push(await removeRule(scope, rule, options));
      const copy = (await loadRules(scope)).rules.find(({ id }) => id === rule.id);
      if (copy) outcomes.push({ outcome: "kept", rule: copy });
    }
    return outcomes;
  }
  for (const proposal of await proposalsNamed(scope, ids, options)) {
    if (action === "decline") outcomes.push(await declineRule(scope, proposal, options));
    else outcomes.push(...await acceptRule(scope, proposal, { into, ...options }));
  }
  return outcomes;
}
