// The rules that code can find: sentences that recur, standing orders, and commands that fail here.
import type { Rule } from "../../memory/mod.ts";
import { commonest } from "../../patterns/majority.ts";
import { oncePerObject } from "../../system/memo.ts";
import type { Language } from "../../text/language.ts";
import { REDACTED } from "../../text/secrets/values.ts";
import { allTokens, words } from "../../text/words.ts";
import { isGoAhead, isLastingRule, isProhibition } from "../../turns/directives.ts";
import type { Invocation } from "../../turns/evidence.ts";
import { countConversations, type Message, messagesOf, ownSentences } from "../evidence.ts";
import { chronic, type FailingCommand, warningOf } from "../failing_commands.ts";
import { quoteOf } from "../routine.ts";

interface Sentence {
  turn: Invocation;
  text: string;
  terms: string[];
  /** Whether it opens a prompt, or was cut from the sentence that does. */
  place: "opening" | "aside" | "later";
}

/** The term that tells "don't push" from "push". */
const NOT = "-";

const MAX_RULES = 12;
const MAX_LENGTH = 400;
const QUOTES = 3;
/** Sentences that share this much of their words say the same thing. */
const SAME_SENTENCE = 0.7;

/** A question, a heading, or a report of what the person has done or attached. */
const NO_ORDER =
  /[?？:：]$|^(?:i|we)(?:['’]ve| have| had| just| got| am getting| attached)\b|^(?:here|this|there|that|it) (?:is|are|was)\b|^(?:thanks|thank you)\b|^#|^(?:我已经|我已經|我刚|我剛|这是|這是|以下是)/i;

function sentencesIn({ turn, when, text }: Message): Sentence[] {
  return ownSentences(text).flatMap((sentence, at): [string, Sentence["place"]][] => {
    if (at > 0 || when === "meanwhile") return [[sentence, "later"]];
    const asides = sentence.split(/[,;，；] ?| - /).slice(1);
    return [[sentence, "opening"], ...asides.map((aside): [string, "aside"] => [aside, "aside"])];
  }).filter(([text]) =>
    text.length <= MAX_LENGTH && !text.includes(REDACTED) && !text.endsWith("…") && !NO_ORDER.test(text) &&
    !isGoAhead(text)
  )
    .map(([text, place]) => ({
      turn,
      text,
      place,
      terms: [...new Set(words(text)), ...isProhibition(text) || /^no \w/i.test(text) ? [NOT] : []],
    }))
    .filter(({ text, terms }) => terms.length >= 2 && allTokens(text).length >= 2);
}

function isSame({ terms: a }: Sentence, { terms: b }: Sentence): boolean {
  return a.includes(NOT) === b.includes(NOT) &&
    a.filter((term) => b.includes(term)).length >= SAME_SENTENCE * Math.max(a.length, b.length);
}

function alike(sentences: Sentence[]): Sentence[][] {
  const groups: Sentence[][] = [];
  for (const sentence of sentences) {
    if (!groups.find(([first]) => first && isSame(first, sentence))?.push(sentence)) groups.push([sentence]);
  }
  return groups;
}

/** The rule in the wording that was used most, and of late. */
function ruleOf(same: Sentence[], basis: Rule["basis"]): Rule {
  const latestFirst = same.toReversed();
  const text = commonest(latestFirst.slice(0, 6).map((one) => one.text)) ?? "";
  const turns = [...new Set(latestFirst.map(({ turn }) => turn))];
  return {
    text: text.replace(/^(?:(?:also|and|oh|ok(?:ay)?),?|no,) /i, "").replace(/[!！]{2,}$/, ""),
    basis,
    times: turns.length,
    quotes: latestFirst.filter((one) => one.text === text).slice(0, QUOTES).map(({ turn }) => quoteOf(turn, text)),
  };
}

/** What the person says again and again with this request, apart from asking for its steps. */
function repeated(turns: Invocation[], stepTerms: Set<string>): Sentence[][] {
  // What has not been said in the later half of the turns has been dropped, or written down elsewhere.
  const current = new Set(turns.slice(-Math.max(3, Math.ceil(turns.length / 2))));
  // The prompts that follow are requests of their own, unless they object to something.
  const said = turns.flatMap(messagesOf).flatMap((message) => {
    if (message.when !== "after") return sentencesIn(message);
    const objects = isProhibition(message.text) || /^no\b/i.test(message.text);
    return objects ? sentencesIn({ ...message, when: "meanwhile" }) : [];
  });
  return alike(said).filter((same) => {
    const turnsWith = (place: Sentence["place"]): Invocation[] => [
      ...new Set(same.filter((one) => one.place === place).map(({ turn }) => turn)),
    ];
    const later = turnsWith("later");
    const isHabit = later.length >= 3 || (later.length * 2 > turns.length && countConversations(later) > 1);
    // Half a request, such as "and reply to the issue", is a rule only if it is hardly ever left off.
    const isAlways = later.length + turnsWith("aside").length >= Math.max(2, 0.75 * turns.length);
    const saysMore = same.some(({ terms }) =>
      terms.includes(NOT) || terms.filter((term) => !stepTerms.has(term)).length >= 2
    );
    return (isHabit || (isAlways && saysMore)) && same.some(({ turn }) => current.has(turn));
  });
}

function orders(turn: Invocation, isOwn: boolean): Sentence[] {
  return messagesOf(turn).flatMap((message) => {
    const sentences = ownSentences(message.text);
    // An order inside a long request for other work is part of that request.
    const isApart = sentences.length <= 2 || (isOwn && message.when !== "after");
    return isApart && sentences.some(isLastingRule) ? sentencesIn(message) : [];
  }).filter(({ text, place }) => place !== "aside" && isLastingRule(text));
}

const ordersInOtherWork = oncePerObject((turn: Invocation) => orders(turn, false));

/** Standing orders given in or after these turns, and those from anywhere that name one of the routine's steps. */
function standing(turns: Invocation[], others: Invocation[], stepTerms: Set<string>): Sentence[][] {
  const elsewhere = (stepTerms.size > 0 ? others : []).flatMap(ordersInOtherWork).filter(({ terms }) =>
    terms.some((term) => stepTerms.has(term))
  );
  // An order that follows a turn is stored with it, and may be a turn of its own as well.
  return alike([...turns.flatMap((turn) => orders(turn, true)), ...elsewhere])
    .map((same) => same.filter(({ text }, at) => same.findIndex((one) => one.text === text) === at));
}

/** `stepTerms` are the words for what the routine's steps do. */
export function spokenRules(turns: Invocation[], others: Invocation[], stepTerms: Set<string>): Rule[] {
  const habits = repeated(turns, stepTerms);
  const orders = standing(turns, others, stepTerms)
    .filter((same) => !habits.flat().some((habit) => same.some((order) => isSame(habit, order))));
  return [...orders.map((same) => ruleOf(same, "standing")), ...habits.map((same) => ruleOf(same, "repeated"))]
    .slice(0, MAX_RULES);
}

/** A warning for each command that keeps failing, and has done so in this routine. */
export function failureRules(turns: Invocation[], failures: FailingCommand[], language: Language): Rule[] {
  return chronic(failures).flatMap((failure) => {
    const own = failure.turns.filter((turn) => turns.includes(turn));
    if (own.length < Math.min(2, turns.length / 4)) return [];
    const quotes = own.slice(-1).map((turn) => quoteOf(turn, failure.error));
    return [{ text: warningOf(failure, language), basis: "failure", times: failure.turns.length, quotes }];
  });
}
