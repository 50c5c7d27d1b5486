// `mo remember TEXT`, `mo rule TEXT` and `mo rules …`, typed in a conversation.
import { actOnRules, rulesNamed } from "../lib/drafts/rules/decisions.ts";
import { loadRuleHistory, ruleProposals } from "../lib/drafts/rules/proposals.ts";
import {
  bookWarnings,
  checkNews,
  outcomeText,
  proposalsText,
  rulesText,
  savedText,
} from "../lib/drafts/rules/wording.ts";
import { hasStore, withMemory } from "../lib/memory/mod.ts";
import { readBriefed } from "../lib/rules/briefed.ts";
import { saveRule, scopeNamed, setCheck } from "../lib/rules/edit.ts";
import { loadRules } from "../lib/rules/load.ts";
import { ruleId, type RuleScope } from "../lib/rules/rule.ts";
import { overlaps } from "../lib/rules/sameness.ts";
import { ruleFrom } from "../lib/rules/sentence.ts";
import { describeError } from "../lib/system/errors.ts";
import { ruleLinesIn } from "../lib/turns/rule_lines.ts";
import { loadLibrary } from "../lib/workflow/library.ts";
import { changeRules, describeChange } from "../lib/workflow/rules.ts";
import { lastWorkflow, noteWorkflow } from "./conversation_notes.ts";
import { type HookEvent, lines } from "./event.ts";
import { openQuestion } from "./question.ts";
import { Refusal } from "./refusal.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

const MAX_LISTED = 15;
const STORE_WAIT_MS = 300;
const BULLET = /^[-*•] +/;

function scopeIn(words: string[]): RuleScope | undefined {
  return scopeNamed(Object.fromEntries(words.map((word) => [/^--(.+)/.exec(word)?.[1], true])));
}

/** The words without a flag before or after them that says where the rule is to hold. */
function splitFlag(typed: string): [words: string, into: RuleScope | undefined] {
  const [flag = ""] = /^--(?:global|shared|private)(?=\s)|(?<=\s)--(?:global|shared|private)$/.exec(typed) ?? [];
  return [(typed.startsWith(flag) ? typed.slice(flag.length) : typed.slice(0, -flag.length)).trim(), scopeIn([flag])];
}

/** The user's own wording answers the question about a rule. Rules need no store, so a busy one is not waited for. */
async function closeQuestion(event: HookEvent, texts: string[]): Promise<void> {
  if (!hasStore(event.scope.home)) return;
  await withMemory(event.scope, async (memory) => {
    const asked = await openQuestion(memory, event);
    if (!Array.isArray(asked)) return;
    for (const [id, record] of await memory.ruleRecords()) {
      const isReworded = asked.includes(id) &&
        (asked.length === 1 || texts.some((text) => overlaps(text, record.text)));
      if (isReworded) {
        memory.setRuleRecord(id, { ...record, status: texts.map(ruleId).includes(id) ? "accepted" : "superseded" });
      }
    }
  }, { waitMs: STORE_WAIT_MS }).catch((error) => event.debug(`the question stays open: ${describeError(error)}`));
}

/** Saves a rule, or each of a list, such as the lines of a reply typed back. */
export async function remember(event: HookEvent, typed: string): Promise<string> {
  if (/(?:^|\s)--check[ =]["']?\{? ?(?:never|before|after):/.test(typed)) {
    throw new Refusal((say) => say.enforceInTerminal("mo remember TEXT --check YAML"));
  }
  const [words, into] = splitFlag(typed);
  const [first = "", ...more] = words.split("\n").map((line) => line.trim()).filter(Boolean);
  const items = more.map((line) => ruleLinesIn(line)[0] ?? (BULLET.test(first) && BULLET.test(line) ? line : ""));
  // A request after the rule would be saved with it, and never reach the model.
  if (items.includes("")) throw new Refusal((say) => say.ruleAlone);
  const texts = [first, ...items].map((item) => ruleFrom(item.replace(BULLET, "")));
  const [language, said] = [await spokenLanguage(event, words), [] as string[]];
  for (const text of texts) {
    said.push(await savedText(event.scope, await saveRule(event.scope, text, into), language));
  }
  await closeQuestion(event, texts);
  return lines(...said.map(NOTICES(language).says));
}

/** A rule may well start with a word that is also a workflow's name, as in "commit messages are in English". */
function addressedRule(event: HookEvent, words: string): { name: string | undefined; text: string } {
  const last = lastWorkflow(event);
  const [, first = "", colon, rest = ""] = /^([^\s:：]+)\s*([:：])?\s*([^]*)$/.exec(words) ?? [];
  const named = loadLibrary(event.scope).entries.find(({ name }) => name === first);
  const isMarked = colon || /[-_]/.test(first) || /^(?:["“']|remove\b[\d .]*$|$)/.test(rest);
  const readsAsName = named && (isMarked || (!last && named.source !== "built-in"));
  return readsAsName ? { name: first, text: rest } : { name: last, text: words };
}

export async function rule(event: HookEvent, words: string): Promise<string> {
  const { name, text } = addressedRule(event, words);
  if (!name) return words ? remember(event, words) : manageRules(event, []);
  const [own, into] = splitFlag(text);
  if (into && into !== "user") throw new Refusal((say) => say.flagOfRemember);
  const change = await changeRules(event.scope, name, { text: own || undefined, global: into === "user" });
  noteWorkflow(event, name);
  const language = await spokenLanguage(event, change.outcome === "listed" || change.outcome === "removed" ? "" : text);
  const say = NOTICES(language);
  const isNew = change.outcome === "added" || change.outcome === "copied";
  return lines(say.says(describeChange(change, language)), isNew && say.onlyThisWorkflow);
}

export async function manageRules(event: HookEvent, [action, ...words]: string[]): Promise<string> {
  const { scope, deadline } = event;
  const language = await spokenLanguage(event, "");
  const say = NOTICES(language);
  if (action === undefined || action === "list") {
    const book = await loadRules(scope);
    const isUnhooked = readBriefed(scope.home, event.sessionId)?.isUnhooked;
    const warnings = bookWarnings(book, language, { quotes: event.showsNotices() });
    return lines(say.says(rulesText(scope, book.rules, language)), ...warnings, isUnhooked && say.unapproved);
  }
  if (action === "--proposed") {
    const proposals = ruleProposals(scope, await loadRuleHistory(scope, { deadline })).slice(0, MAX_LISTED);
    return proposals[0]
      ? say.severalPending(`mo yes ${proposals[0].id}`, proposalsText(proposals, language))
      : say.nonePending;
  }
  const [ids, into] = [words.filter((word) => !word.startsWith("--")), scopeIn(words)];
  if (action === "enforce") {
    const [rule] = words.includes("--off") ? await rulesNamed(scope, ids) : [];
    return rule
      ? say.says(checkNews(await setCheck(scope, rule), language))
      : say.enforceInTerminal(`mo rules enforce ${ids[0] ?? "ID"}`);
  }
  const isAction = action === "accept" || action === "decline" || action === "remove" || action === "restore" ||
    action === "move";
  const flags = words.length - ids.length;
  if (!isAction || ids.length === 0 || flags > Number(!!into) || (action === "move" && !into)) return say.rulesUsage;
  const outcomes = await actOnRules(scope, action, ids, { into, deadline });
  return lines(...outcomes.map((outcome) => say.says(outcomeText(outcome, language))));
}
