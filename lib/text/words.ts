import { fold } from "./fold.ts";
import type { Lexicon } from "./lexicon.ts";
import { ENGLISH, lexiconOf, lexiconOfScript } from "./lexicons.ts";
import { chineseTerm, englishTerm, pairTerm } from "./vocabulary.ts";

export { englishFor } from "./vocabulary.ts";

/** A word as written, where it stands, and the term under which its forms and synonyms are compared. */
export interface Token {
  text: string;
  term: string;
  start: number;
  end: number;
}

const LONGEST_CHINESE_WORD = 4;
const LONGEST_LISTED_WORD = 9;
const LONGEST_WORD = 40;

// A run of Han and kana, one of Hangul, or a word in a script that uses spaces.
const RUN =
  /([\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uff66-\uff9f]+)|[\uac00-\ud7af]+|[a-z0-9\u00df-\u00f6\u00f8-\u024f\u0300-\u0963\u1e00-\u1fff]+(?:'[a-z]{1,2}\b)?/g;

type Emit = (term: string, start: number, end: number) => void;

/** Characters that mean little alone, but are too often half of a word to be stop words. */
const PARTICLES = "下上里中来去到能会做用对并后前时为地过好掉完成不没";

/** A measure word or particle that may split a two-character verb, as in 发个版. */
const INFIX = /^(?:一?[个下次]|了个?|个新)/;

/** Characters between known words: overlapping pairs, after a known one-character word that leads them. */
function readUnknown(folded: string, from: number, to: number, emit: Emit): void {
  let start = from;
  while (start < to) {
    const term = chineseTerm(folded.charAt(start));
    const next = folded.charAt(start + 1);
    const isHalf = to - start === 2 && chineseTerm(next) === undefined && !PARTICLES.includes(next);
    if (term === undefined || isHalf) break;
    emit(term, start, ++start);
  }
  if (to - start === 1) emit(PARTICLES.includes(folded.charAt(start)) ? "" : folded.charAt(start), start, to);
  for (let at = start; at + 1 < to; at++) emit(folded.slice(at, at + 2), at, at + 2);
}

/** The term and length of the longest known word at a position. */
function knownWord(folded: string, at: number, to: number): [string, number] | undefined {
  for (let length = Math.min(LONGEST_CHINESE_WORD, to - at); length > 1; length--) {
    const term = chineseTerm(folded.slice(at, at + length));
    if (term !== undefined) return [term, length];
  }
  // Any other one-character word may be half of an unknown one, so it is judged with its neighbours.
  if (chineseTerm(folded.charAt(at)) === "") return ["", 1];
  const infix = INFIX.exec(folded.slice(at + 1, Math.min(at + 3, to)));
  if (!infix) return undefined;
  const last = at + 1 + infix[0].length;
  const isFree = last < to && !(last + 1 < to && chineseTerm(folded.slice(last, last + 2)));
  const split = isFree && chineseTerm(folded.charAt(at) + folded.charAt(last));
  if (split) return [split, last + 1 - at];
  const verb = chineseTerm(folded.charAt(at));
  return verb ? [verb, 1] : undefined;
}

function readChinese(folded: string, from: number, to: number, emit: Emit): void {
  let unknown = from;
  for (let at = from; at < to;) {
    const word = knownWord(folded, at, to);
    if (word) {
      readUnknown(folded, unknown, at, emit);
      emit(word[0], at, unknown = at + word[1]);
    }
    at += word?.[1] ?? 1;
  }
  readUnknown(folded, unknown, to, emit);
}

/** The term and length of the longest listed word at a position. */
function listedWord(folded: string, at: number, to: number, lexicon: Lexicon): [string, number] | undefined {
  for (let length = Math.min(LONGEST_LISTED_WORD, to - at); length > 0; length--) {
    const word = folded.slice(at, at + length).normalize("NFKC");
    const term = lexicon.listed(word) ?? (lexicon.isFiller(word) ? "" : undefined);
    if (term !== undefined) return [term, length];
  }
  return undefined;
}

const JAPANESE_SCRIPT = /[\u3040-\u309f]+|[\u30a0-\u30ff\uff66-\uff9f]+|[^\u3040-\u30ff\uff66-\uff9f]+/y;

/** A word ends where the script changes or a listed word begins. Hiragana are endings and particles. */
function readJapanese(folded: string, from: number, to: number, lexicon: Lexicon, emit: Emit): void {
  for (let at = from; at < to;) {
    JAPANESE_SCRIPT.lastIndex = at;
    const scriptEnd = Math.min(to, at + (JAPANESE_SCRIPT.exec(folded)?.[0].length ?? 1));
    if (folded.charAt(at) >= "\u3040" && folded.charAt(at) <= "\u309f") {
      emit("", at, at = scriptEnd);
      continue;
    }
    // One character, or two kana, may well be part of another word.
    const wordAt = (start: number): [string, number] | undefined => {
      const word = listedWord(folded, start, to, lexicon);
      const least = folded.charAt(start) >= "\u3400" ? 2 : 3;
      return word && (word[1] >= least || (start === at && start + word[1] >= scriptEnd)) ? word : undefined;
    };
    const word = wordAt(at);
    let end = at + (word?.[1] ?? 1);
    while (!word && end < scriptEnd && !wordAt(end)) end++;
    const unknown = folded.slice(at, end).normalize("NFKC").replace(/\u30fc+$/, "");
    emit(word?.[0] ?? (unknown.length > LONGEST_WORD ? "" : unknown), at, at = end);
  }
}

/** Listed words may be written as one, as in 코드리뷰. What follows the last of them is its ending. */
function readKorean(folded: string, from: number, to: number, lexicon: Lexicon, emit: Emit): void {
  const wordAt = (at: number): [string, number] | undefined => {
    const word = listedWord(folded, at, to, lexicon);
    return word?.[0] && word[1] > 1 ? word : undefined;
  };
  let word = wordAt(from);
  if (!word) return emit(to - from > LONGEST_WORD ? "" : lexicon.term(folded.slice(from, to)), from, to);
  for (let at = from; word;) {
    const next = wordAt(at + word[1]);
    emit(word[0], at, at = next ? at + word[1] : to);
    word = next;
  }
}

/** A word that is written between spaces, less accents typed as marks of their own and the article of "l'ui". */
function termOf(word: string, lexicon: Lexicon): string {
  if (word.length > LONGEST_WORD || Number.isInteger(+word)) return "";
  const bare = word.replace(/[\u0300-\u036f]/g, "");
  return lexicon === ENGLISH ? englishTerm(bare) : lexicon.term(bare.replace(/^[a-z]{1,2}'/, ""));
}

/**
 * Every word of a text in order. Stop words and bare numbers have an empty term. A piece of a longer text is read as
 * the whole is, if given the whole's `lexiconOf`.
 */
export function allTokens(text: string, language: Lexicon = lexiconOf(text)): Token[] {
  const folded = fold(text);
  const found: Token[] = [];
  const emit: Emit = (term, start, end) => void found.push({ text: text.slice(start, end), term, start, end });
  const isJapanese = language.name === "japanese";
  let previous: { word: string; term: string } | undefined;
  for (const { 0: word, 1: unspaced, index: start } of folded.matchAll(RUN)) {
    const end = start + word.length;
    const before = found.at(-1)?.end === start - 1 && " -".includes(folded.charAt(start - 1)) ? previous : undefined;
    previous = undefined;
    if (unspaced) {
      if (isJapanese) readJapanese(folded, start, end, language, emit);
      else readChinese(folded, start, end, emit);
    } else if (word.startsWith("bugfix")) {
      emit("bug", start, start + 3);
      emit("fix", start + 3, end);
    } else {
      const lexicon = lexiconOfScript(word) ?? (isJapanese ? ENGLISH : language);
      const term = termOf(word, lexicon);
      const joined = before && (pairTerm(before.term || before.word, term || word) ??
        (lexicon === ENGLISH ? undefined : lexicon.pair(before.word, word)));
      if (joined) emit(joined, found.pop()?.start ?? 0, end);
      else if (lexicon.name === "korean") readKorean(folded, start, end, lexicon, emit);
      else emit(term, start, end);
      if (!joined) previous = { word, term };
    }
  }
  return found;
}

/** The content words of a text in order. Pairs of unknown Chinese characters overlap. */
export function tokens(text: string): Token[] {
  return allTokens(text).filter((token) => token.term !== "");
}

/** The content terms of a text in order: folded, stemmed, with synonyms and translations made one. */
export function words(text: string): string[] {
  return tokens(text).map((token) => token.term);
}
