// What mo knows of one language, as read from its file in languages/.
import { fold } from "./fold.ts";
import { englishTerm, isKnownEnglish } from "./vocabulary.ts";

/**
 * The sections of a file that hold a pattern: its lines are alternatives, and `~` stands for any letters.
 *
 * - `opening` and `polite` come before an instruction. With `polite`, a question is a request.
 * - `question` and `report` mark a clause that asks about work or tells of it. To ask why is to tell of a fault.
 * - `prohibition` is the "do not" of an order. `refusal` matches all the words of work that is turned down or put off,
 *   and `setting` those that only set the scene.
 * - `break` ends a clause, and `joiner` stands between two instructions.
 * - `acknowledgement` and `go-ahead` are whole replies. `standing order` and `never` make an instruction last.
 */
export type Cue =
  | "opening"
  | "polite"
  | "question"
  | "report"
  | "prohibition"
  | "refusal"
  | "setting"
  | "break"
  | "joiner"
  | "acknowledgement"
  | "go-ahead"
  | "standing order"
  | "never";

const LETTER = "[a-zßа-я]";

/** Not inside a word. Scripts that are written without spaces have such a place everywhere. */
const EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

const LONGEST_ENDING = 9;

/**
 * The other sections hold words. `fillers` and `stop words` say nothing of a task. `endings` are taken off a word, after
 * the changes in `spellings`. A row of `words` is an English word and its translations, a pair being joined by "_".
 * `order` says where an instruction's verb stands, if not first. A section is parsed when it is first needed.
 */
export class Lexicon {
  readonly name: string;
  readonly #sections = new Map<string, string>();
  readonly #patterns = new Map<string, RegExp>();
  #fillers: Set<string> | undefined;
  #endings: Set<string> | undefined;
  #spellings: string[][] | undefined;
  #english: Map<string, string> | undefined;

  constructor(name: string, file: string) {
    this.name = name;
    const [, ...parts] = file.split(/^\[([a-z -]+)\]\r?$/m);
    for (let at = 0; at < parts.length; at += 2) this.#sections.set(parts[at] ?? "", parts[at + 1] ?? "");
  }

  #lines(section: string): string[] {
    return fold(this.#sections.get(section) ?? "").split(/\r?\n/).filter((line) => line && !line.startsWith("#"));
  }

  #rows(section: string): string[][] {
    return this.#lines(section).flatMap((line) => line.split(", ")).map((row) => row.split(" "));
  }

  /** Where the verb of an instruction may stand. */
  verbStands(place: "first" | "last"): boolean {
    return (this.#sections.get("order") ?? "first").includes(place);
  }

  /** The source of a pattern for any of these cues in folded text, as whole words. */
  #source(...cues: Cue[]): string {
    const choices = cues.flatMap((cue) => this.#lines(cue)).join("|").replaceAll("~", `${LETTER}*`);
    return choices ? `${EDGE}(?:${choices})${EDGE}` : "(?!)";
  }

  /** Finds a cue in folded text. An opening is found only at the start, and a reply only as the whole. */
  pattern(cue: Cue): RegExp {
    let pattern = this.#patterns.get(cue);
    if (!pattern) {
      let source = cue === "opening" ? `^(?: |${this.#source(cue, "polite")})+` : this.#source(cue);
      if (cue === "acknowledgement" || cue === "go-ahead") source = `^${source}$`;
      this.#patterns.set(cue, pattern = new RegExp(source));
    }
    return pattern;
  }

  isFiller(word: string): boolean {
    return (this.#fillers ??= new Set([...this.#rows("fillers"), ...this.#rows("stop words")].flat())).has(word);
  }

  /** What is left of a word without each ending that it may have, shortest first, and last the word itself. */
  #stems(word: string): string[] {
    const endings = this.#endings ??= new Set(this.#rows("endings").flat());
    const spelt = (this.#spellings ??= this.#rows("spellings"))
      .reduce((text, [from = "", to = ""]) => text.replaceAll(from, to), word);
    const stems: string[] = [];
    const shortest = word >= "\uac00" ? 1 : 3;
    for (let at = Math.max(shortest, spelt.length - LONGEST_ENDING); at < spelt.length; at++) {
      if (endings.has(spelt.slice(at))) stems.push(spelt.slice(0, at));
    }
    return [...stems, spelt];
  }

  /** Unspaced words are listed by their stems already. */
  #key(word: string): string {
    return word >= "\u3040" ? word : word.split("_").map((part) => this.#stems(part)[0]).join("_");
  }

  /** The English term for a stem, or for two joined by "_". */
  listed(stem: string): string | undefined {
    this.#english ??= new Map(
      this.#rows("words").flatMap(([english = "", ...words]) => words.map((word) => [this.#key(word), english])),
    );
    const english = this.#english.get(stem);
    return english && englishTerm(english);
  }

  /** The English term for any form of a listed word. */
  translate(word: string): string | undefined {
    return this.#stems(word).reverse().map((stem) => this.listed(stem)).find(Boolean);
  }

  /** The one term for two words such as "no funciona". */
  pair(first: string, second: string): string | undefined {
    return this.listed(this.#key(`${first}_${second}`));
  }

  /** The term for a folded word; empty for a filler. Borrowed words, as in "commitea los tests", keep their English. */
  term(word: string): string {
    if (this.isFiller(word)) return "";
    const translated = this.translate(word);
    if (translated) return translated;
    const stems = this.#stems(word);
    if (word >= "\uac00") return this.#endings?.has(word) || this.isFiller(stems[0] ?? "") ? "" : stems[0] ?? word;
    if (englishTerm(word) === "") return "";
    return [word, ...stems].map(englishTerm).find(isKnownEnglish) ?? stems[0] ?? word;
  }
}
