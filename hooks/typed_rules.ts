// `mo remember TEXT`, `mo rule TEXT` and `mo rules …`, typed in a conversation.
import { actOnRules } from "../lib/drafts/rules/decisions.ts";
import { loadRuleHistory, ruleProposals } from "../lib/drafts/rules/proposals.ts";
import { bookWarnings, outcomeText, proposalsText, rulesText, savedText } from "../lib/drafts/rules/wording.ts";
import { readBriefed } from "../lib/rules/briefed.ts";
import { saveRule, scopeNamed } from "../lib/rules/edit.ts";
import { loadRules } from "../lib/rules/load.ts";
import type { RuleScope } from "../lib/rules/rule.ts";
import { ruleFrom } from "../lib/rules/sentence.ts";
import { ruleLinesIn } from "../lib/turns/rule_lines.ts";
import { loadLibrary } from "../lib/workflow/library.ts";
import { changeRules, describeChange } from "../lib/workflow/rules.ts";
import { lastWorkflow, noteWorkflow } from "./conversation_notes.ts";
import { type HookEvent, lines } from "./event.ts";
import { Refusal } from "./refusal.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

const MAX_LISTED = 15;

function scopeIn(words: string[]): RuleScope | undefined {
  return scopeNamed(Object.fromEntries(words.map((word) => [/^--(.+)/.exec(word)?.[1], true])));
}

/** Saves a rule, or each of several lines that are typed back from a reply. */
export async function remember(event: HookEvent, typed: string): Promise<string> {
  const [flag = ""] = /^--(?:global|shared)(?=\s|$)|(?<=\s)--(?:global|shared)$/.exec(typed) ?? [];
  const words = (typed.startsWith(flag) ? typed.slice(flag.length) : typed.slice(0, -flag.length)).trim();
  const [first = "", ...more] = words.split("\n").filter((line) => line.trim());
  const isList = more.every((line) => ruleLinesIn(line).length > 0);
  // A request after the rule would be saved with it, and never reach the model.
  if (!isList && /\n\s*\n/.test(words)) throw new Refusal((say) => say.ruleAlone);
  const texts = (isList ? [first, ...more.flatMap(ruleLinesIn)] : [words]).map(ruleFrom);
  const [language, said] = [await spokenLanguage(event, words), [] as string[]];
  for (const text of texts) {
    said.push(await savedText(event.scope, await saveRule(event.scope, text, scopeIn([flag])), language));
  }
  return lines(...said.map(NOTICES(language).says));
}

/** A rule may well start with a word that is also a workflow's name, as in "commit messages are in English". */
function addressedRule(event: HookEvent, words: string): { name: string | undefined; text: string } {
  const last = lastWorkflow(event);
  const [, first = "", colon, rest = ""] = /^([^\s:：]+)\s*([:：])?\s*([^]*)$/.exec(words) ?? [];
  const named = loadLibrary(event.scope).entries.find(({ name }) => name === first);
  const isMarked = colon || /[-_]/.test(first) || /^(?:["“']|remove \d+$|$)/.test(rest);
  const readsAsName = named && (isMarked || (!last && named.source !== "built-in"));
  return readsAsName ? { name: first, text: rest } : { name: last, text: words };
}

export async function rule(event: HookEvent, words: string): Promise<string> {
  const { name, text } = addressedRule(event, words);
  if (!name) return remember(event, words);
  const change = await changeRules(event.scope, name, { text: text || (words ? undefined : "") });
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
  if (action === undefined) {
    const book = await loadRules(scope);
    const isUnhooked = readBriefed(scope.home, event.sessionId)?.isUnhooked;
    const warnings = bookWarnings(book, language, { quotes: event.showsNotices() });
    return lines(say.says(rulesText(book.rules, language)), ...warnings, isUnhooked && say.unapproved);
  }
  if (action === "--proposed") {
    const proposals = ruleProposals(scope, await loadRuleHistory(scope, { deadline })).slice(0, MAX_LISTED);
    return proposals[0]
      ? say.severalPending(`mo yes ${proposals[0].id}`, proposalsText(proposals, language))
      : say.nonePending;
  }
  const [ids, into] = [words.filter((word) => !word.startsWith("--")), scopeIn(words)];
  const isAction = action === "accept" || action === "decline" || action === "remove" || action === "restore" ||
    action === "move";
  const flags = words.length - ids.length;
  if (!isAction || ids.length === 0 || flags > Number(!!into) || (action === "move" && !into)) return say.rulesUsage;
  const outcomes = await actOnRules(scope, action, ids, { into, deadline });
  return lines(...outcomes.map((outcome) => say.says(outcomeText(outcome, language))));
}
