import { fold } from "./fold.ts";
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
const LONGEST_WORD = 40;

// A run of Han or kana, or a word in a script that uses spaces.
const RUN =
  /([\u3040-\u30ff\u3400-\u9fff]+)|[a-z0-9\u00df-\u00f6\u00f8-\u024f\u0370-\u0963\u1e00-\u1fff\uac00-\ud7af]+(?:'[a-z]{1,2}\b)?/g;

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

/** Every word of a text in order. Stop words and bare numbers have an empty term. */
export function allTokens(text: string): Token[] {
  const folded = fold(text);
  const found: Token[] = [];
  const emit: Emit = (term, start, end) => void found.push({ text: text.slice(start, end), term, start, end });
  let previous = "";
  RUN.lastIndex = 0;
  for (let run = RUN.exec(folded); run; run = RUN.exec(folded)) {
    const word = run[0];
    const end = run.index + word.length;
    if (run[1]) {
      readChinese(folded, run.index, end, emit);
      previous = "";
      continue;
    }
    if (word.startsWith("bugfix")) {
      emit("bug", run.index, run.index + 3);
      emit("fix", run.index + 3, end);
      previous = "";
      continue;
    }
    const term = word.length > LONGEST_WORD || Number.isInteger(+word) ? "" : englishTerm(word);
    const last = found[found.length - 1];
    const joined = previous && last?.end === run.index - 1 && " -".includes(folded.charAt(last.end)) &&
      pairTerm(previous, term || word);
    if (joined) emit(joined, found.pop()?.start ?? 0, end);
    else emit(term, run.index, end);
    previous = joined ? "" : term || word;
  }
  return found;
}

/** The content words of a text in order. Pairs of unknown Chinese characters overlap. */
export function tokens(text: string): Token[] {
  return allTokens(text).filter((token) => token.term !== "");
}

/** The content terms of a text in order: folded, stemmed, with synonyms in English and Chinese made one. */
export function words(text: string): string[] {
  return tokens(text).map((token) => token.term);
}
