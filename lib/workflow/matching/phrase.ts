// Finding a trigger or a neg-keyword among a prompt's words.
import { type Purpose, purposeAt, readClause } from "../../text/clauses.ts";
import { fold } from "../../text/fold.ts";
import type { Lexicon } from "../../text/lexicon.ts";
import { ENGLISH, lexiconOf } from "../../text/lexicons.ts";
import { allTokens } from "../../text/words.ts";
import type { PromptTerms } from "./prompt_terms.ts";
import { parseRequest, type Request, spaced, type Word } from "./request.ts";
import { isTypo } from "./typo.ts";
import { isChinese } from "./verb.ts";
import { isAction, nearTerms } from "./word_kinds.ts";

export interface Phrase {
  /** As its author wrote it. */
  text: string;
  terms: string[];
  /** The folded word behind each term. */
  spelt: string[];
  /** The one of its terms that says what is to be done, unless it only names a thing or a fault. */
  act?: string;
  /** The name of the language that it was read in, unless English or Chinese. */
  language?: string;
  /** For a phrase that lives in its small words, such as "what changed": all of them, to be found as they stand. */
  literal?: string;
  /** For a phrase that is itself a question, a report or a refusal. */
  purpose?: Purpose;
}

/** The words of a prompt that make up a phrase, in the phrase's order. */
export interface Occurrence {
  words: Word[];
  /** Whether a related word stood in for one of the phrase's. */
  near: boolean;
}

/** Small words that a phrase can lose without changing its meaning. */
const OPTIONAL = / (?:a|an|the|it|this|that|my|our|please|too|so|is|帮我|请|一下|下|个|太|很|了|吧)(?= )/g;

/** How many other content words may stand among a phrase's own. */
const MAX_GAP = 4;

/** How many uses of one word are looked at. */
const MAX_REPEATS = 8;

/** Undefined if the text has no words. */
export function compilePhrase(text: string, language: Lexicon = lexiconOf(text)): Phrase | undefined {
  const folded = fold(text.slice(0, 200)).trim();
  const tokens = allTokens(folded, language);
  if (tokens.length === 0) return undefined;
  const content = tokens.filter(({ term }, at) => term && tokens.findIndex((other) => other.term === term) === at);
  const phrase: Phrase = { text, terms: content.map(({ term }) => term), spelt: content.map(({ text }) => text) };
  const purpose = purposeAt(readClause(folded, language), content[0]?.start ?? 0);
  if (purpose !== "request") phrase.purpose = purpose;
  const act = parseRequest(folded, language).parts.find(({ act }) => act && isAction(act))?.act;
  if (act && phrase.terms.includes(act)) phrase.act = act;
  if (language !== ENGLISH) phrase.language = language.name;
  const needsSmallWords = spaced(tokens).replace(OPTIONAL, "").trim() !== (content[0]?.text ?? "");
  if (content.length === 0 || (content.length === 1 && needsSmallWords)) phrase.literal = spaced(tokens);
  return phrase;
}

/** Looks phrases up in one prompt, remembering what it has found for each word. */
export class PhraseFinder {
  #byTerm = new Map<string, Word[]>();
  #bySpelling = new Map<string, Word[]>();
  #byNearTerm = new Map<string, Word[]>();
  #words: Word[];
  #language: Lexicon;
  #terms: Set<string>;

  constructor({ words, language }: Request, { terms }: PromptTerms) {
    this.#language = language;
    this.#terms = terms;
    this.#words = words;
    for (const word of words) {
      const same = this.#byTerm.get(word.term);
      if (!same) this.#byTerm.set(word.term, [word]);
      else if (same.length < MAX_REPEATS) same.push(word);
    }
  }

  #isOwnWord = (spelt: string): boolean =>
    allTokens(spelt, this.#language).some(({ term }) =>
      this.#byTerm.has(term) && term !== allTokens(spelt, ENGLISH)[0]?.term
    );

  #same(term: string, spelt: string): Word[] {
    let found = this.#byTerm.get(term) ?? this.#bySpelling.get(spelt);
    if (found) return found;
    found = isChinese(spelt)
      // An unknown word of Han characters may have been cut in another place.
      ? this.#words.filter(({ text, term: other, index }) =>
        term === spelt && text === other && (text.includes(spelt) || `${this.#words[index - 1]?.text}${text}` === spelt)
      )
      : this.#words.filter(({ text, term }) =>
        text === spelt || ((isTypo(text, spelt) || isTypo(term, spelt)) && !isAction(term))
      );
    found = found.slice(0, MAX_REPEATS);
    this.#bySpelling.set(spelt, found);
    return found;
  }

  #near(term: string): Word[] {
    let found = this.#byNearTerm.get(term);
    if (!found) this.#byNearTerm.set(term, found = nearTerms(term).flatMap((other) => this.#byTerm.get(other) ?? []));
    return found;
  }

  /** The phrase as the prompt's language reads it, or undefined if they share no word. Nearly every phrase ends here. */
  read(phrase: Phrase): Phrase | undefined {
    const { terms, literal, language, text } = phrase;
    // One of several words may be misspelt or a stand-in, but not all.
    if (!literal && !language && terms.length > 1 && !terms.some((term) => this.#terms.has(term))) return undefined;
    // A few words without a small one, or a few Han characters, do not show their language.
    const isOpen = !language && this.#language !== ENGLISH && phrase.spelt.some(this.#isOwnWord);
    return isOpen ? compilePhrase(text, this.#language) : phrase;
  }

  /** Where the phrase's words stand close together, in any order. Exact occurrences come first. */
  find({ terms, spelt }: Phrase): Occurrence[] {
    const same: Word[][] = [];
    for (let at = 0; at < terms.length; at++) {
      const words = this.#same(terms[at] ?? "", spelt[at] ?? "");
      if (words.length === 0 && this.#near(terms[at] ?? "").length === 0) return [];
      same.push(words);
    }
    const found = gather(same, false);
    terms.forEach((term, at) => {
      const near = this.#near(term);
      if (near.length > 0) found.push(...gather(same.map((words, i) => i === at ? near : words), true));
    });
    return found;
  }
}

function gather(choices: Word[][], near: boolean): Occurrence[] {
  const found: Occurrence[] = [];
  for (const anchor of choices[0] ?? []) {
    const distance = (word: Word): number =>
      Math.abs(word.index - anchor.index - 0.1) + (word.purpose === anchor.purpose ? 0 : 9);
    const words = [anchor];
    for (const options of choices.slice(1)) {
      let best: Word | undefined;
      for (const word of options) {
        if (words.includes(word)) continue;
        if (!best || distance(word) < distance(best)) best = word;
      }
      if (best) words.push(best);
    }
    const places = words.map(({ index }) => index);
    const gap = Math.max(...places) - Math.min(...places) + 1 - words.length;
    if (words.length === choices.length && gap <= MAX_GAP) found.push({ words, near });
  }
  return found;
}
