// A quick way to rule a workflow out, so that most prompts need no grammar and a large library's profiles are not read.
import type { Phrase } from "./phrase.ts";
import type { Profile } from "./profile.ts";
import type { PromptTerms } from "./prompt_terms.ts";
import { isTypo } from "./typo.ts";
import { isChinese } from "./verb.ts";
import { nearTerms } from "./word_kinds.ts";

/**
 * The terms of which one is enough, those of which it takes two, and the triggers' words, one of which may be misspelt
 * in place of a term. Each list is joined and surrounded by spaces.
 */
export type Clues = [alone: string, all: string, spellings: string];

function joined(terms: string[]): string {
  return ` ${[...new Set(terms)].filter(Boolean).join(" ")} `;
}

/** Undefined for a workflow that can match with no term in common, by its spelling or by small words alone. */
export function cluesOf({ triggers, vocabulary, examples, loose, starter }: Profile): Clues | undefined {
  const single = triggers.filter(({ terms }) => terms.length < 2);
  if (loose || triggers.some(({ literal, language }) => literal || language)) return undefined;
  // An unknown Chinese word may be found inside another.
  if (single.some(({ terms }) => terms.some(isChinese))) return undefined;
  const termsOf = (phrases: Phrase[]): string[] =>
    phrases.flatMap(({ terms }) => terms).flatMap((term) => starter ? term : [term, ...nearTerms(term)]);
  const lists = examples.map((example) => example.split(" ").filter((term) => term && term !== "?"));
  const enough = triggers.filter(({ terms }) => terms.length < 2 || terms.some(isChinese));
  return [
    joined([...termsOf(enough), ...lists.filter(({ length }) => length === 1).flat()]),
    joined([...termsOf(triggers), ...starter ? [] : [...vocabulary.split(" "), ...lists.flat()]]),
    // The mark says that the misspelt word may be all there is.
    (single.length > 0 ? "!" : "") + joined(triggers.flatMap(({ spelt }) => spelt)),
  ];
}

/** A test that every workflow able to match this prompt passes. */
export function clueTest({ terms, spellings, isForeign }: PromptTerms): (clues: Clues | undefined) => boolean {
  const pattern = new RegExp(` (?:${[...terms].join("|")})(?= )`, "g");
  const misspelt = new Map<string, boolean>();
  const isMisspelt = (word: string): boolean => {
    if (!misspelt.has(word)) misspelt.set(word, spellings.some((typed) => isTypo(typed, word)));
    return misspelt.get(word) ?? false;
  };
  return (clues) => {
    if (!clues) return true;
    const [alone, all, words] = clues;
    const shared = all.match(pattern)?.length ?? 0;
    if (shared >= 2 || (shared === 1 && (isForeign || alone.search(pattern) >= 0))) return true;
    return (shared === 1 || words.startsWith("!")) && words.split(" ").some(isMisspelt);
  };
}
