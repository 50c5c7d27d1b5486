// Which language a text is in. The answer depends on the text alone, never on what has been read before.
import { fold } from "./fold.ts";
import { isJapanese } from "./language.ts";
import englishFile from "./languages/english.txt" with { type: "text" };
import { Lexicon } from "./lexicon.ts";
import { englishTerm, isKnownEnglish } from "./vocabulary.ts";

export const ENGLISH: Lexicon = new Lexicon("english", englishFile);

const loaded = new Map<string, Lexicon>();

/** Reads a file when it is first needed, which an `import` cannot do without waiting. The bundler links these paths. */
function load(path: string): Lexicon {
  let lexicon = loaded.get(path);
  if (!lexicon) {
    const name = /[a-z]+(?=(?:-\w+)?\.txt$)/.exec(path)?.[0] ?? path;
    loaded.set(path, lexicon = new Lexicon(name, Deno.readTextFileSync(new URL(path, import.meta.url))));
  }
  return lexicon;
}

const SCRIPTS: [letters: RegExp, path: string][] = [
  [/[\u3131-\u318e\uac00-\ud7af]/, "./languages/korean.txt"],
  [/[\u3041-\u30fa\uff66-\uff9d]/, "./languages/japanese.txt"],
  [/[\u3400-\u9fff]/, "./languages/chinese.txt"],
  [/[\u0400-\u04ff]/, "./languages/russian.txt"],
  [/[\u0600-\u06ff]/, "./languages/arabic.txt"],
  [/[\u0900-\u097f]/, "./languages/hindi.txt"],
];

/** The languages in Latin letters, each with small words that make its file worth reading. */
const LATIN: [path: string, signs: string][] = [
  ["./languages/spanish.txt", " de la el los las que en un una por para con del al es se lo si esto este y como haz "],
  ["./languages/portuguese.txt", " de da dos das que em um uma por para com os na nao se sim isso esse o e como faca "],
  ["./languages/french.txt", " de la le les des du que en un une pour avec dans sur est pas ne ce et au je tu oui "],
  ["./languages/german.txt", " der die das den dem und ein eine einen ist nicht mit fur auf zu ich du bitte wie ja "],
  ["./languages/italian.txt", " il di che la le gli del della delle con per non una un nel sono questo "],
  ["./languages/dutch.txt", " de het een van en niet voor met dat deze zijn naar "],
  ["./languages/turkish.txt", " bir ve bu icin ile mi lutfen gibi daha olarak "],
  ["./languages/polish.txt", " nie sie na w z jest dla oraz ze czy jak prosze "],
  ["./languages/indonesian.txt", " yang dan di ini itu untuk dengan dari tidak ke tolong "],
  ["./languages/vietnamese.txt", " va cua cho cac khong nay trong voi mot nhung la "],
];

let allSigns: Set<string> | undefined;

/** So many of those have words besides their small ones, and are tried on a text that gives no sign. */
const WITH_WORDS = 4;

/** English stop words that are everyday words elsewhere too. */
const SHARED = " a i am an as do in is me no of ok okay on so to also was will her has he ";

function isEnglishFiller(word: string): boolean {
  return englishTerm(word) === "" && word.length > 1 && !SHARED.includes(` ${word} `);
}

/** How much of a text's start is enough to tell its language. */
const TELLING_LENGTH = 240;

/** A word that is no part of a path, a link or the like. */
const PLAIN_WORD =
  /(?<=^|[\s,;!¿¡(]|\b[cdjlns]'|[a-z]-)[a-z\u00df-\u024f]+(?:'[a-z]{1,2})?(?=$|[\s,;!?)-]|[.:](?!\w))/g;

function plainWords(text: string): string[] {
  return fold(text.slice(0, TELLING_LENGTH)).match(PLAIN_WORD) ?? [];
}

/** How much speaks for English: its small words, and an opening word of its own. */
function englishWeight(words: string[]): number {
  return words.filter(isEnglishFiller).length + Number(isKnownEnglish(englishTerm(words[0] ?? "")));
}

function latinCandidates(words: string[]): Lexicon[] {
  const english = englishWeight(words);
  const signs = words.filter((word) =>
    (allSigns ??= new Set(LATIN.flatMap(([, signs]) => signs.split(" ")))).has(word)
  );
  const counts = LATIN.map(([, own]) => signs.filter((word) => own.includes(` ${word} `)).length);
  const most = Math.max(...counts);
  const isOpen = english === 0 && most < 2 && words.some((word) => englishTerm(word) !== "");
  const isSigned = (count: number): boolean => count > 0 && count >= most - 1 && count >= english / 2;
  // The one with most signs comes first, and so wins a tie.
  return LATIN.map(([path], at) => ({ path, count: counts[at] ?? 0 }))
    .filter(({ count }, at) => isSigned(count) || (isOpen && at < WITH_WORDS))
    .sort((a, b) => b.count - a.count).map(({ path }) => load(path));
}

/** Small words tell most. A word that English has too only settles which of two other languages it is. */
function weightIn(lexicon: Lexicon, word: string): number {
  if (!lexicon.isFiller(word) && !lexicon.translate(word)) return 0;
  const term = englishTerm(word);
  return term === "" || isKnownEnglish(term) ? 0.1 : lexicon.isFiller(word) ? 1.2 : 1;
}

/** The language that a script other than Latin stands for. Han characters alone are Chinese, unless `within` says not. */
export function lexiconOfScript(text: string, within?: Lexicon): Lexicon | undefined {
  const path = /[\u0400-\uffff]/.test(text) && SCRIPTS.find(([letters]) => letters.test(text))?.[1];
  if (!path) return undefined;
  return within?.name === "japanese" && path.includes("chinese") ? within : load(path);
}

/** Every language that a text could be in, for one too short to tell, such as "si". English is not listed. */
export function possibleLexicons(text: string): Lexicon[] {
  const script = lexiconOfScript(text);
  if (script?.name === "chinese" && isJapanese(text)) return [load("./languages/japanese.txt")];
  return script ? [script] : latinCandidates(plainWords(text));
}

/**
 * How the Latin and Han words of a text are to be read: as Japanese, as a language in Latin letters that knows more of
 * them than English does, or else as English and Chinese. Other scripts speak for themselves, word by word.
 */
export function lexiconOf(text: string): Lexicon {
  const start = text.slice(0, TELLING_LENGTH);
  if (/[\u0400-\u1dff\u3040-\ud7af\uff66-\uff9d]/.test(start)) {
    return isJapanese(start) ? load("./languages/japanese.txt") : ENGLISH;
  }
  const words = plainWords(start);
  let [best, most] = [ENGLISH, englishWeight(words) + 0.5];
  for (const lexicon of latinCandidates(words)) {
    const weight = words.reduce((sum, word) => sum + weightIn(lexicon, word), 0);
    if (weight > most) [best, most] = [lexicon, weight];
  }
  return best;
}
