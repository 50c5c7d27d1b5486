// Just enough grammar to find the verb of an instruction.
import type { Lexicon } from "../../text/lexicon.ts";
import type { Token } from "../../text/words.ts";
import { isAction, isMending, isSymptom } from "./word_kinds.ts";

function among(list: string): (word: string | undefined) => boolean {
  return (word) => word !== undefined && list.includes(` ${word} `);
}

export const isDefinite = among(" the this that these those my our your its their last 的 这个 那个 这次 ");

/** A word that ends a verb's direct object. */
export function isPreposition(word: string): boolean {
  // 到 may have been read together with an unknown word after it.
  return word.startsWith("到") ||
    " to in on for from with of about into at as by before like next 至 成 为 ".includes(` ${word} `);
}

const leadsToObject = among(" a an all some any every it them me us ");
const leadsToChineseNoun = among(" 给 在 把 将 对 ");

/** Verbs that are too common to be words, but still make an instruction one to do something else. */
const isSmallVerb = among(" make keep use ");

export function isChinese(text: string): boolean {
  return text >= "\u3400" && text < "\ua000";
}

function chineseVerbAt(tokens: Token[]): number {
  // After 做 or 进行 the work is named as a noun.
  if (/^(?:做|进行)/.test(tokens[0]?.text ?? "")) return -1;
  // A sentence that ends in a fault tells of it, whatever it opens with: 导出功能太慢.
  if (isSymptom(tokens.at(-1)?.term ?? "") && !tokens.some(({ term }) => isMending(term))) return -1;
  return tokens.findIndex(({ term }, at) => {
    const before = tokens[at - 1]?.text;
    return isAction(term) && !isDefinite(before) && !leadsToChineseNoun(before) && tokens[at + 1]?.text !== "的";
  });
}

/** An English instruction opens with its verb. One that we do not know shows itself by the object that follows. */
function englishVerbAt([first, ...rest]: Token[]): number {
  if (!first) return -1;
  const mark = rest.slice(0, 3).find(({ text }) => isDefinite(text) || leadsToObject(text) || isPreposition(text));
  const hasObject = first.term !== "" && mark !== undefined && !isPreposition(mark.text);
  return isAction(first.term) || isSmallVerb(first.text) || hasObject ? 0 : -1;
}

/** Which of an instruction's folded tokens is its verb; -1 if it only names a thing, as "security audit" does. */
export function verbAt(tokens: Token[], lexicon: Lexicon): number {
  if (lexicon.name === "english") return englishVerbAt(tokens);
  if (lexicon.name === "chinese") return chineseVerbAt(tokens);
  const isWord = ({ term }: Token): boolean => term !== "";
  const places = [
    ...lexicon.verbStands("first") ? [tokens.findIndex(isWord)] : [],
    ...lexicon.verbStands("last") ? [tokens.findLastIndex(isWord)] : [],
  ];
  const termAt = (at: number): string => tokens[at]?.term ?? "";
  return places.find((at) => isAction(termAt(at))) ??
    places.find((at) => !isSymptom(termAt(at)) && tokens.filter(isWord).length > 1) ?? -1;
}
