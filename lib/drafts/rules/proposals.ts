// The rules that await the user's answer: those that a model put forward, and those that code finds in the history.
import { PROFILES } from "../../hosts/profiles.ts";
import {
  everyTurn,
  hasStore,
  type Invocation,
  type Quote,
  readSnapshot,
  type Snapshot,
  type StoreOptions,
} from "../../memory/mod.ts";
import { commonest } from "../../patterns/majority.ts";
import { readAnswers } from "../../projects/answers.ts";
import { loadRules } from "../../rules/load.ts";
import { ruleId, type SavedRule } from "../../rules/rule.ts";
import { isSameRule } from "../../rules/sameness.ts";
import { sentenceFault } from "../../rules/sentence.ts";
import { readTextIfExists } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { languageOf } from "../../text/language.ts";
import { oldestFirst } from "../../turns/chronology.ts";
import { shareable } from "../draft.ts";
import { chronic, type FailingCommand, hasWorked, setupFailures, warningOf } from "../failing_commands.ts";
import { standingOrders } from "../plain/rules.ts";
import { objectionTo } from "./records.ts";

export interface RuleProposal {
  id: string;
  text: string;
  /**
   * `said`: a model or the user put it forward. `guess`: it only sounds like a standing order. `failure`: it warns of a
   * command. `outdated`: it is in force, and is proposed for removal, since its command works again.
   */
  kind: "said" | "guess" | "failure" | "outdated";
  quotes: Quote[];
  replaces?: SavedRule | undefined;
  failure?: FailingCommand;
}

/** All that proposals are worked out from. */
export interface RuleHistory extends Snapshot {
  rules: SavedRule[];
}

export function storedProposals({ ruleRecords, rules }: Pick<RuleHistory, "ruleRecords" | "rules">): RuleProposal[] {
  return [...ruleRecords].flatMap(([id, { text, status, quotes, replaces }]): RuleProposal[] => {
    const replaced = rules.find((rule) => rule.id === replaces);
    if (status !== "proposed" || objectionTo(text, rules.filter((rule) => rule !== replaced), new Map())) return [];
    return [{ id, text, kind: "said", quotes, replaces: replaced }];
  }).sort((a, b) => b.quotes.length - a.quotes.length);
}

function guesses({ project }: Scope, { ruleRecords, rules }: RuleHistory, turns: Invocation[]): RuleProposal[] {
  const records = [...ruleRecords.values()];
  // Once an order has been put to the user in any words, or a model has read it, there is nothing left to guess.
  const isSettled = ({ text, quotes }: { text: string; quotes: Quote[] }): boolean =>
    ruleRecords.has(ruleId(text)) ||
    records.some((record) =>
      isSameRule(record.text, text) ||
      record.quotes.some((own) =>
        quotes.some(({ turn, text }) => own.turn === turn && (text.includes(own.text) || own.text.includes(text)))
      )
    );
  return standingOrders(turns.filter(({ headless }) => !headless))
    .map(({ text, quotes }) => ({ text: shareable(text, project.root), quotes }))
    .filter((order) => !isSettled(order) && !objectionTo(order.text, rules, ruleRecords))
    .map((order) => ({ id: ruleId(order.text), kind: "guess", ...order }));
}

/** The warnings for commands that keep failing, and the removal of those whose command works again. */
function commandProposals(scope: Scope, history: RuleHistory, turns: Invocation[]): RuleProposal[] {
  const { ruleRecords, rules } = history;
  const failing = setupFailures(turns);
  const told = Object.values(PROFILES).map(({ folders }) => folders.projectInstructions)
    .map((name) => readTextIfExists(join(scope.project.root, name)) ?? "");
  // A warning that was offered for one of those files has its answer there.
  const answers = readAnswers(scope);
  const isKnown = (command: string): boolean =>
    answers.has(`command ${shortHash(command)}`) || [
      ...told,
      ...rules.map(({ text }) => text),
    ].some((text) => text.includes(`\`${command}\` `)) ||
    [...ruleRecords.values()].some((record) => record.command?.join(" ") === command);
  const warnings = chronic(failing).filter(({ form }) => !isKnown(form.join(" "))).map((failure): RuleProposal => {
    const text = warningOf(failure, commonest(failure.turns.map(({ prompt }) => languageOf(prompt))) ?? "en");
    return { id: ruleId(text), text, kind: "failure", quotes: [], failure };
  });
  const outdated = rules.flatMap(({ id, text }): RuleProposal[] => {
    const form = ruleRecords.get(id)?.command;
    const works = form && !failing.some((failure) => `${failure.form}` === `${form}`) && hasWorked(form, turns);
    return works ? [{ id, text, kind: "outdated", quotes: [] }] : [];
  });
  return [...warnings.filter(({ text }) => !sentenceFault(text)), ...outdated];
}

/** The best supported first. */
export function ruleProposals(scope: Scope, history: RuleHistory): RuleProposal[] {
  const turns = oldestFirst(everyTurn(history));
  return [...storedProposals(history), ...commandProposals(scope, history, turns), ...guesses(scope, history, turns)];
}

export async function loadRuleHistory(scope: Scope, options?: StoreOptions): Promise<RuleHistory> {
  const none = { patterns: [], turns: new Map(), slight: [], ruleRecords: new Map() };
  return { ...hasStore(scope.home) ? await readSnapshot(scope, options) : none, rules: (await loadRules(scope)).rules };
}
