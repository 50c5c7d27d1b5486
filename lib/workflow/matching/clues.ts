// A quick way to rule a workflow out, so that a large library's profiles need not all be read.
import type { Profile } from "./profile.ts";
import type { Reading } from "./score.ts";

/** A workflow's trigger terms and all its terms, each joined and surrounded by spaces. */
export type Clues = [triggers: string, all: string];

/** Undefined for a workflow that can match with no term in common, by a typo, a spelling or small words alone. */
export function cluesOf({ triggers, vocabulary, examples, loose }: Profile): Clues | undefined {
  if (loose || triggers.some(({ terms, literal, language }) => terms.length < 2 || literal || language)) {
    return undefined;
  }
  const joined = (terms: string[]): string => ` ${[...new Set(terms)].filter(Boolean).join(" ")} `;
  return [joined(triggers.flatMap(({ terms }) => terms)), joined([vocabulary, ...examples].join(" ").split(" "))];
}

/** A test that every workflow able to match this prompt passes: a word of a trigger, or two of any kind. */
export function clueTest({ finder, gist }: Reading): (clues: Clues | undefined) => boolean {
  const terms = new Set([...finder.terms, ...gist.terms]);
  const pattern = new RegExp(` (?:${[...terms].join("|")})(?= )`, "g");
  const needed = gist.terms.length === 1 ? 1 : 2;
  return (clues) => {
    if (!clues) return true;
    const shared = clues[1].match(pattern)?.length ?? 0;
    return shared >= needed || (shared > 0 && clues[0].search(pattern) >= 0);
  };
}
