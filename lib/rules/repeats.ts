// Notices a clause that was typed in another conversation too. Each project has a file of fingerprints, in UTF-16 and
// one to a line: two characters for the conversation, then one for each word. A hook has no time to decode it or to
// loop over it, so it has the runtime look for a clause's rarer words.
import { exists, makePrivateFolder, removeIfExists, replaceFile } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { memoized } from "../system/memo.ts";
import { dirname, join } from "../system/path.ts";
import { lexiconOfPiece } from "../text/clauses.ts";
import { lexiconOf } from "../text/lexicons.ts";
import { withoutPastes } from "../text/own_words.ts";
import { allTokens } from "../text/words.ts";

export interface Clause {
  text: string;
  /** A character for each of its words. */
  print: string;
}

/** Two clauses are one if each has this share of the other's words. At 0.6, one real prompt in nine had a repeat. */
const SAME_SHARE = 0.75;
const MIN_WORDS = 2;
const MAX_WORDS = 24;
const MAX_CLAUSES = 24;
/** Past this many characters, some 60,000 clauses, the older half goes. */
const MAX_LENGTH = 500_000;

/** A word in more lines than this is common, and so many of the latest lines that hold it are read. */
const COMMON = 40;
const MAX_READ = 400;
const LINE_FEED = 10;

/** In place of a conversation: the model has been asked about this clause. No character of a word is like these. */
const ASKED = "!!";

const PUNCTUATION = /[\n,;!?()，。；！？、：（）—]|[.:](?!\S)| -+ /;

function character(hex: string): string {
  return String.fromCharCode(0x100 + parseInt(hex, 16) % 0xd700);
}

const characterOf = memoized(5000, (term) => character(shortHash(term).slice(0, 8)));

/** Both hosts end a transcript's name with the id of its conversation, so hooks and `scan` agree on this. */
function conversationMark(transcript: string): string {
  const hash = shortHash(transcript.replace(/^.*[\\/]|\.jsonl.*$/g, "").slice(-36));
  return character(hash.slice(0, 8)) + character(hash.slice(8));
}

/** The stretches between punctuation and words such as "and", of what the person wrote themselves. */
export function clausesIn(prompt: string): Clause[] {
  const own = withoutPastes(prompt).replace(/^[/$][\w:-]+(?!\S)/, "");
  const [clauses, language] = [[] as Clause[], lexiconOf(own)];
  for (const piece of own.split(PUNCTUATION)) {
    const joiner = lexiconOfPiece(piece, language).pattern("joiner");
    // A link or a path names one thing, however many words it has.
    const tokens = allTokens(
      piece.includes("/") ? piece.replace(/[!-~]*\/[!-~]*\/[!-~]*/g, (path) => " ".repeat(path.length)) : piece,
      language,
    );
    let [from, print] = [0, ""];
    for (const token of [...tokens, undefined]) {
      if (token?.term) {
        if (!print.includes(characterOf(token.term))) print += characterOf(token.term);
      } else if (!token || joiner.exec(token.text)?.[0] === token.text) {
        const text = piece.slice(from, token?.start).trim();
        if (print.length >= MIN_WORDS && print.length <= MAX_WORDS) clauses.push({ text, print });
        [from, print] = [token?.end ?? 0, ""];
      }
    }
  }
  // A long prompt has its standing instructions at one end or the other.
  return clauses.filter((_, at) => at < MAX_CLAUSES / 2 || at >= clauses.length - MAX_CLAUSES / 2);
}

/** The lines that the file has for something said in a conversation. */
export function fingerprintsOf(said: string, transcript: string): string[] {
  const mark = conversationMark(transcript);
  return clausesIn(said).map(({ print }) => mark + print);
}

function encode(lines: string[]): Uint8Array {
  const text = `${lines.join("\n")}\n`;
  const units = new Uint16Array(text.length);
  for (let at = 0; at < text.length; at++) units[at] = text.charCodeAt(at);
  return new Uint8Array(units.buffer);
}

/** One project's fingerprints. */
export class KnownClauses {
  readonly #path: string;
  #units = new Uint16Array();
  /** A full disk can cut a character in half, after which nothing that is appended could be read. */
  #isTorn = false;

  constructor(home: string, projectId: string) {
    this.#path = join(home, "cache", `clauses-${projectId}`);
    if (!exists(this.#path)) return;
    const { buffer, byteOffset, length } = Deno.readFileSync(this.#path);
    this.#units = new Uint16Array(buffer, byteOffset, length >> 1);
    this.#isTorn = length % 2 === 1;
  }

  get #lines(): string[] {
    return new TextDecoder("utf-16le").decode(this.#units).split("\n");
  }

  /** Where a word's character stands, the latest first. */
  #placesOf(word: string, limit: number): number[] {
    const [units, code, places] = [this.#units, word.charCodeAt(0), [] as number[]];
    for (let at = units.lastIndexOf(code); at > 0 && places.length < limit; at = units.lastIndexOf(code, at - 1)) {
      places.push(at);
    }
    return places;
  }

  /** The conversations in which something like this clause was typed, with `ASKED` among them if that is so. */
  #marksOf({ print }: Clause): Set<string> {
    const [units, words, marks] = [this.#units, [...print], new Set<string>()];
    const least = Math.max(MIN_WORDS, Math.ceil(SAME_SHARE * words.length));
    // A line with enough of the words has one of any so many of them.
    const enough = words.length - least + 1;
    const [rare, common] = [[] as number[][], [] as string[]];
    for (const word of words) {
      if (rare.length === enough) break;
      const places = this.#placesOf(word, COMMON);
      if (places.length < COMMON) rare.push(places);
      else common.push(word);
    }
    const others = common.slice(0, enough - rare.length).map((word) => this.#placesOf(word, MAX_READ));
    for (const at of [...rare, ...others].flat()) {
      const line = units.subarray(units.lastIndexOf(LINE_FEED, at) + 1, units.indexOf(LINE_FEED, at));
      if (line.length - 2 < least || SAME_SHARE * (line.length - 2) > words.length) continue;
      const shared = words.filter((word) => line.includes(word.charCodeAt(0), 2)).length;
      if (shared >= least && shared >= SAME_SHARE * (line.length - 2)) {
        marks.add(String.fromCharCode(...line.subarray(0, 2)));
      }
    }
    return marks;
  }

  /** Those of the clauses that another conversation has had, and that no model has been asked about. */
  repeatsAmong(clauses: Clause[], transcript: string): Clause[] {
    const own = conversationMark(transcript);
    return clauses.filter((clause) => {
      const marks = this.#marksOf(clause);
      return !marks.has(ASKED) && marks.size > Number(marks.has(own));
    });
  }

  /** Notes the clauses of a prompt, and those of them that a model is asked about. */
  add(clauses: Clause[], transcript: string, asked: Clause[]): void {
    const mark = conversationMark(transcript);
    const lines = [...clauses.map(({ print }) => mark + print), ...asked.map(({ print }) => ASKED + print)];
    if (lines.length === 0) return;
    if (this.#units.length > MAX_LENGTH || this.#isTorn) return this.merge(lines);
    if (this.#units.length === 0) makePrivateFolder(dirname(this.#path));
    Deno.writeFileSync(this.#path, encode(lines), { append: true, mode: 0o600 });
  }

  /** Adds many of `fingerprintsOf`, each once. */
  merge(lines: string[]): void {
    this.#write([...this.#lines, ...lines]);
  }

  /** Keeps these of `fingerprintsOf` and no others, and whether each has been asked about. */
  replace(lines: string[]): void {
    const kept = new Set(lines.map((line) => ASKED + line.slice(2)));
    this.#write([...lines, ...this.#lines.filter((line) => kept.has(line))]);
  }

  #write(all: string[]): void {
    let lines = [...new Set(all)].filter(Boolean);
    while (lines.reduce((sum, { length }) => sum + length + 1, 0) > MAX_LENGTH * 0.9) {
      lines = lines.filter((line, at) => at > lines.length / 2 || (line.startsWith(ASKED) && at > lines.length / 8));
    }
    if (lines.length === 0) return removeIfExists(this.#path);
    makePrivateFolder(dirname(this.#path));
    replaceFile(this.#path, encode(lines), { mode: 0o600, disposable: true });
  }
}
