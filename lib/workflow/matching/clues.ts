// A quick way to rule a workflow out, so that most prompts need no grammar and a large library's profiles are not read.
import type { Glance } from "./glance.ts";
import type { Profile } from "./profile.ts";
import { isTypo } from "./typo.ts";
import { isChinese } from "./verb.ts";
import { nearTerms } from "./word_kinds.ts";

/**
 * The terms of which a prompt must hold one, or else those of which it must hold two, each joined and surrounded by
 * spaces. Last come the triggers of one word, which may be misspelt.
 */
export type Clues = [triggers: string, all: string, ...spellings: string[]];

function joined(terms: string[]): string {
  return ` ${[...new Set(terms)].filter(Boolean).join(" ")} `;
}

/** Undefined for a workflow that can match with no term in common, by its spelling or by small words alone. */
export function cluesOf({ triggers, vocabulary, examples, loose, starter }: Profile): Clues | undefined {
  const single = triggers.filter(({ terms }) => terms.length < 2);
  const isUncut = single.some(({ terms: [term = ""] }) => isChinese(term));
  if (loose || isUncut || triggers.some(({ literal, language }) => literal || language)) return undefined;
  const short = examples.map((example) => example.split(" ").filter((term) => term && term !== "?")).filter((
    { length },
  ) => length === 1);
  const terms = triggers.flatMap(({ terms }) => terms);
  if (starter && single.length === 0) return ["", joined(terms)];
  return [
    joined([...terms, ...single.flatMap(({ terms: [term = ""] }) => nearTerms(term)), ...short.flat()]),
    joined([vocabulary, ...examples].join(" ").split(" ")),
    ...single.flatMap(({ spelt }) => spelt),
  ];
}

/** A test that every workflow able to match this prompt passes. */
export function clueTest({ terms, spellings }: Glance): (clues: Clues | undefined) => boolean {
  const pattern = new RegExp(` (?:${[...terms].join("|")})(?= )`, "g");
  return (clues) => {
    if (!clues) return true;
    const [triggers, all, ...meant] = clues;
    if (triggers.search(pattern) >= 0 || (all.match(pattern)?.length ?? 0) >= 2) return true;
    return meant.some((word) => spellings.some((typed) => isTypo(typed, word)));
  };
}
