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

/** Characters between known words: overlapping pairs, after a known one-character word that leads them. */
function readUnknown(folded: string, from: number, to: number, emit: Emit): void {
  const single = (at: number): string | undefined => chineseTerm(folded.charAt(at));
  let start = from;
  const pair = to - from === 2 && single(from + 1) === undefined;
  while (start < to && !pair && single(start) !== undefined) emit(single(start) ?? "", start, ++start);
  if (to - start === 1) {
    emit(
      "下上里中来去到能会做用对并后前时为地过好".includes(folded.charAt(start)) ? "" : folded.charAt(start),
      start,
      to,
    );
  }
  for (let at = start; at + 1 < to; at++) emit(folded.slice(at, at + 2), at, at + 2);
}

function readChinese(folded: string, from: number, to: number, emit: Emit): void {
  let unknown = from;
  for (let at = from; at < to;) {
    let length = Math.min(LONGEST_CHINESE_WORD, to - at);
    let term = chineseTerm(folded.slice(at, at + length));
    while (term === undefined && length > 1) term = chineseTerm(folded.slice(at, at + --length));
    // A one-character word may be half of an unknown one, so it is judged with its neighbours.
    if (term !== undefined && (length > 1 || term === "")) {
      readUnknown(folded, unknown, at, emit);
      emit(term, at, at + length);
      unknown = at + length;
    }
    at += length;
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

/** Whether a word, as written, says nothing about a task. */
export function isStopWord(word: string): boolean {
  return tokens(word).length === 0;
}
