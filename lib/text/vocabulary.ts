// Look-ups in the word tables. A hook reads one short prompt, so only the parts that it needs are ever indexed.
import { memoized } from "../system/memo.ts";
import { stem } from "./stem.ts";
import { CHINESE_STOP_WORDS, ENGLISH_STOP_WORDS } from "./stop_words.ts";
import { CHINESE_WORDS, ENGLISH_SYNONYMS } from "./synonyms.ts";

const MAX_REMEMBERED = 20_000;

let englishStops: Set<string> | undefined;

function isStop(word: string): boolean {
  return (englishStops ??= new Set(ENGLISH_STOP_WORDS.split(" "))).has(word);
}

/** Finds the first word of the row that holds a key. Keys are indexed by their first characters, as those are met. */
function rowFinder(
  table: string,
  prefixLength: number,
  keyOf: (word: string) => string,
): (key: string) => string | undefined {
  const rows = `,${table},`;
  const parts = new Map<string, Map<string, string>>();
  const index = (prefix: string): Map<string, string> => {
    const part = new Map<string, string>();
    for (let at = rows.indexOf(` ${prefix}`); at !== -1; at = rows.indexOf(` ${prefix}`, at + 1)) {
      const row = rows.lastIndexOf(",", at) + 1;
      const word = rows.slice(at + 1, rows.indexOf(",", at)).split(" ", 1)[0] ?? "";
      part.set(keyOf(word), rows.slice(row, rows.indexOf(" ", row)));
    }
    if (parts.size >= MAX_REMEMBERED) parts.clear();
    parts.set(prefix, part);
    return part;
  };
  return (key) => {
    const prefix = key.slice(0, prefixLength);
    return (parts.get(prefix) ?? index(prefix)).get(key);
  };
}

const englishRow = rowFinder(
  ENGLISH_SYNONYMS,
  2,
  (word) => word.split("_").map((part) => isStop(part) ? part : stem(part)).join("_"),
);

// The stop words are a row whose English is empty.
const chineseRow = rowFinder(`${CHINESE_WORDS}, ${CHINESE_STOP_WORDS}`, 1, String);

/** The term for a folded word that is not Chinese; empty for a stop word. */
export const englishTerm: (word: string) => string = memoized(MAX_REMEMBERED, (word) => {
  const bare = word.endsWith("'s") ? word.slice(0, -2) : word;
  if (bare.length < 2 || isStop(bare)) return "";
  const root = stem(bare);
  const plain = englishRow(root);
  return plain === undefined ? root : stem(plain);
});

/** The one term for two words such as "pull request", each given by its term or, if a stop word, as it is. */
export function pairTerm(first: string, second: string): string | undefined {
  const plain = englishRow(`${first}_${second}`);
  return plain && englishTerm(plain);
}

/** The term for a Simplified Chinese word; empty for a stop word, undefined if the word is unknown. */
export function chineseTerm(word: string): string | undefined {
  const plain = chineseRow(word);
  return plain && englishTerm(plain);
}

const ROWS = `,${CHINESE_WORDS},${ENGLISH_SYNONYMS}`;

/** A plain English word for a term of the built-in vocabulary. */
export function englishFor(term: string): string | undefined {
  // A term begins as its word does, so the other rows need not be stemmed.
  const start = `,${term.slice(0, 3)}`;
  for (let at = ROWS.indexOf(start); at !== -1 && term !== ""; at = ROWS.indexOf(start, at + 1)) {
    const word = ROWS.slice(at + 1, ROWS.indexOf(" ", at));
    if (englishTerm(word) === term) return word;
  }
  return undefined;
}

export const isKnownEnglish: (term: string) => boolean = memoized(
  MAX_REMEMBERED,
  (term) => englishFor(term) !== undefined,
);
