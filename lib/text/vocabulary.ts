// Look-ups in the word tables. Each table is built when first needed, so an English prompt never pays for Chinese.
import { stem } from "./stem.ts";
import { CHINESE_STOP_WORDS, ENGLISH_STOP_WORDS } from "./stop_words.ts";
import { CHINESE_WORDS, ENGLISH_SYNONYMS } from "./synonyms.ts";

const MAX_REMEMBERED_WORDS = 20_000;

const remembered = new Map<string, string>();
let englishStops: Set<string> | undefined;
let english: Map<string, string> | undefined;
let chinese: Map<string, string> | undefined;
let plainEnglish: Map<string, string> | undefined;

function readRows(table: string, keyOf: (word: string) => string, into: Map<string, string>): Map<string, string> {
  for (const row of table.split(",")) {
    const words = row.split(" ");
    for (let i = 1; i < words.length; i++) into.set(keyOf(words[i] ?? ""), words[0] ?? "");
  }
  return into;
}

function isStop(word: string): boolean {
  return (englishStops ??= new Set(ENGLISH_STOP_WORDS.split(" "))).has(word);
}

function englishTable(): Map<string, string> {
  return english ??= readRows(
    ENGLISH_SYNONYMS,
    (word) => word.split("_").map((part) => isStop(part) ? part : stem(part)).join("_"),
    new Map(),
  );
}

/** The term for a folded word that is not Chinese; empty for a stop word. */
export function englishTerm(word: string): string {
  let term = remembered.get(word);
  if (term !== undefined) return term;
  const bare = word.endsWith("'s") ? word.slice(0, -2) : word;

  if (bare.length < 2 || isStop(bare)) term = "";
  else {
    const root = stem(bare);
    const plain = englishTable().get(root);
    term = plain === undefined ? root : stem(plain);
  }
  if (remembered.size >= MAX_REMEMBERED_WORDS) remembered.clear();
  remembered.set(word, term);
  return term;
}

/** The one term for two words such as "pull request", each given by its term or, if a stop word, as it is. */
export function pairTerm(first: string, second: string): string | undefined {
  const plain = englishTable().get(`${first}_${second}`);
  return plain && englishTerm(plain);
}

/** The term for a Simplified Chinese word; empty for a stop word, undefined if the word is unknown. */
export function chineseTerm(word: string): string | undefined {
  if (!chinese) {
    chinese = readRows(CHINESE_WORDS, String, new Map());
    for (const stop of CHINESE_STOP_WORDS.split(" ")) chinese.set(stop, "");
  }
  const plain = chinese.get(word);
  return plain && englishTerm(plain);
}

/** A plain English word for a term of the built-in vocabulary. */
export function englishFor(term: string): string | undefined {
  plainEnglish ??= new Map(
    `${CHINESE_WORDS},${ENGLISH_SYNONYMS}`.split(",").map((row) => row.slice(0, row.indexOf(" ")))
      .map((word) => [englishTerm(word), word]),
  );
  return plainEnglish.get(term);
}
