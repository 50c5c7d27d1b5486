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

/** A script's letters, and the edge of a word in it. Patterns are compiled in every hook, so each is as plain as can be. */
function lettersOf(text: string): [letter: string, edge: string] {
  if (/[\u3040-\ud7af]/.test(text)) return ["[a-z]", ""];
  return /[а-я]/.test(text) ? ["[а-я]", "(?:(?<![а-я])|(?![а-я]))"] : ["[a-z]", "\\b"];
}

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
  #fillers: string | undefined;
  /** A list and no Snowball stemmer, since a hook can read a file at once, but cannot load code without waiting. */
  #endings: Set<string> | undefined;
  #spellings: string[][] | undefined;
  #words: string | undefined;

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

  /** Finds a cue in folded text, as whole words. An opening is found only at the start, and a reply only as the whole. */
  pattern(cue: Cue): RegExp {
    let pattern = this.#patterns.get(cue);
    if (pattern) return pattern;
    const lines = this.#lines(cue).join("|") || "(?!)";
    const [letter, edge] = lettersOf(lines);
    const choices = `(?:${lines.replaceAll("~", `${letter}*`)})`;
    if (cue === "opening") pattern = new RegExp(`^${choices}${edge}`);
    else if (cue === "acknowledgement" || cue === "go-ahead") pattern = new RegExp(`^${choices}$`);
    else pattern = new RegExp(edge + choices + edge);
    this.#patterns.set(cue, pattern);
    return pattern;
  }

  isFiller(word: string): boolean {
    this.#fillers ??= ` ${[...this.#lines("fillers"), ...this.#lines("stop words")].join(" ")} `;
    return this.#fillers.includes(` ${word} `);
  }

  #respelt(text: string): string {
    return (this.#spellings ??= this.#rows("spellings")).reduce(
      (text, [from = "", to = ""]) => text.replaceAll(from, to),
      text,
    );
  }

  /** What is left of a word without each ending that it may have, shortest first, and last the word itself. */
  #stems(word: string): string[] {
    const endings = this.#endings ??= new Set(this.#rows("endings").flat());
    const spelt = this.#respelt(word);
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
    const rows = this.#words ??= `,${
      this.#lines("words").join(",").replaceAll(", ", ",").replace(/ [^,]+/g, (words) => this.#respelt(words))
    },`;
    // A word begins as its stem does, so the other words need not be stemmed.
    const start = ` ${stem.split("_")[0]}`;
    for (let at = rows.indexOf(start); at !== -1; at = rows.indexOf(start, at + 1)) {
      const [word = ""] = rows.slice(at + 1, rows.indexOf(",", at)).split(" ", 1);
      const row = rows.lastIndexOf(",", at) + 1;
      if (this.#key(word) === stem) return englishTerm(rows.slice(row, rows.indexOf(" ", row)));
    }
    return undefined;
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
