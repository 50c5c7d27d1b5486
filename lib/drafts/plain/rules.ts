// The rules that code can find: sentences that recur, and standing orders.
import type { Rule } from "../../memory/mod.ts";
import { commonest } from "../../patterns/majority.ts";
import { isSameRule } from "../../rules/sameness.ts";
import { REDACTED } from "../../text/secrets/values.ts";
import { allTokens, words } from "../../text/words.ts";
import { countConversations } from "../../turns/chronology.ts";
import { isGoAhead, isLastingRule, isProhibition } from "../../turns/directives.ts";
import type { Invocation } from "../../turns/evidence.ts";
import { type Message, messagesOf, ownSentences } from "../evidence.ts";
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
/** A sentence is seldom typed again word for word. */
const ROUGHLY = { exactly: false };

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

function alike(sentences: Sentence[]): Sentence[][] {
  const groups: Sentence[][] = [];
  for (const sentence of sentences) {
    if (!groups.find(([first]) => first && isSameRule(first.text, sentence.text, ROUGHLY))?.push(sentence)) {
      groups.push([sentence]);
    }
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

/** The standing orders in a message. In a long one they belong to its request, so they count only if `isOwn`. */
function ordersIn(message: Message, isOwn: boolean): Sentence[] {
  const sentences = ownSentences(message.text);
  if ((sentences.length > 2 && !isOwn) || !sentences.some(isLastingRule)) return [];
  return sentencesIn(message).filter(({ text, place }) => place !== "aside" && isLastingRule(text));
}

/** The standing orders given with these turns, or just after one with no other work asked for. */
function standing(turns: Invocation[], others: Invocation[]): Sentence[][] {
  const isOtherWork = ({ turn, when, text }: Message): boolean =>
    when === "after" &&
    others.some(({ previous, prompt }) => previous === turn.id && prompt.startsWith(text.slice(0, 100)));
  const orders = turns.flatMap(messagesOf).flatMap((message) => {
    const found = ordersIn(message, message.when !== "after");
    return found.length > 0 && isOtherWork(message) ? [] : found;
  });
  // An order that follows a turn is stored with it, and may be a turn of its own as well.
  return alike(orders).map((same) => same.filter(({ text }, at) => same.findIndex((one) => one.text === text) === at));
}

/** A routine's own rules. `stepTerms` are the words for what its steps do. */
export function spokenRules(turns: Invocation[], others: Invocation[], stepTerms: Set<string>): Rule[] {
  const habits = repeated(turns, stepTerms);
  const orders = standing(turns, others)
    .filter((same) =>
      !habits.flat().some((habit) => same.some((order) => isSameRule(habit.text, order.text, ROUGHLY)))
    );
  return [...orders.map((same) => ruleOf(same, "standing")), ...habits.map((same) => ruleOf(same, "repeated"))]
    .slice(0, MAX_RULES);
}

/** The sentences in any of a project's turns that sound like standing orders. The turns come oldest first. */
export function standingOrders(turns: Invocation[]): Rule[] {
  const said = turns.flatMap(messagesOf).filter(({ when }) => when !== "after");
  return alike(said.flatMap((message) => ordersIn(message, false))).map((same) => ruleOf(same, "standing"));
}
