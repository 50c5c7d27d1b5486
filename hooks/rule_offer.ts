// Asks the user whether to keep the rules that a reply has proposed.
import { messagesOf, ownSentences } from "../lib/drafts/evidence.ts";
import { quoteOf } from "../lib/drafts/routine.ts";
import { objectionTo, propose } from "../lib/drafts/rules/records.ts";
import type { ProjectMemory } from "../lib/memory/mod.ts";
import { loadRules } from "../lib/rules/load.ts";
import { ruleId } from "../lib/rules/rule.ts";
import { sentenceFault, tidySentence } from "../lib/rules/sentence.ts";
import { languageOf } from "../lib/text/language.ts";
import { oneLine } from "../lib/text/printable.ts";
import { words } from "../lib/text/words.ts";
import { ruleLinesIn } from "../lib/turns/rule_lines.ts";
import type { Turn } from "../lib/turns/turn.ts";
import type { HookEvent } from "./event.ts";
import { ask, ruleQuestion } from "./question.ts";

/** Markdown by which an app could hide a line, or part of one. */
const HTML = /<!--|<\/?[a-z][^>]*>/i;
const LINK = /\]\(|&#?\w+;/;

const withoutCode = (text: string): string => text.replace(/(`+)[^`][^]*?\1/g, "");

/** The person's sentence that has most of the rule's words. */
function sourceOf(rule: string, sentences: string[]): string {
  const terms = new Set(words(rule));
  const shared = (sentence: string): number => new Set(words(sentence).filter((term) => terms.has(term))).size;
  return oneLine(sentences.toSorted((a, b) => shared(b) - shared(a))[0] ?? "", 300);
}

/**
 * Stores the proposals of a turn's reply and makes them the open question. Gives the notice that asks it. Where
 * notices are hidden, the reply's own lines have asked it.
 */
export async function offerRules(
  event: HookEvent,
  memory: ProjectMemory,
  turn: Turn,
  { isRelayed, attended }: { isRelayed: boolean; attended: boolean },
): Promise<string | undefined> {
  const stored = (await memory.turn(turn.id))?.invocation;
  const said = (stored ? messagesOf(stored) : []).flatMap(({ text }) => ownSentences(text));
  const [{ rules }, records] = [await loadRules(event.scope), await memory.ruleRecords()];
  const lines = ruleLinesIn(turn.reply).map(tidySentence);
  const isAsked = (text: string): boolean =>
    !!records.get(ruleId(text))?.quotes.some((quote) => quote.turn === turn.id);
  // A turn may have several Stops.
  if (lines.every(isAsked)) return undefined;
  const texts = [...new Set(lines)].filter((text) => {
    const objection = said.length === 0 ? "no person spoke" : sentenceFault(text) ?? objectionTo(text, rules, records);
    if (objection) event.debug(`a rule of the reply is not offered: ${objection}`);
    return !objection;
  });
  const ids: string[] = [];
  for (const text of texts) {
    ids.push(await propose(memory, { text, quotes: stored ? [quoteOf(stored, sourceOf(text, said))] : [] }));
  }
  const wasSeen = !isRelayed ||
    !(HTML.test(withoutCode(turn.reply)) || texts.some((text) => LINK.test(withoutCode(text))));
  // Even with nothing to ask, a yes to the reply's line must not answer an earlier question.
  await ask(memory, event, wasSeen ? ids : [], { attended });
  if (texts.length === 0 || isRelayed) return undefined;
  return ruleQuestion(
    texts.map((text) => ({ id: ruleId(text), text, kind: "said", quotes: [] })),
    languageOf(turn.prompt),
  );
}
