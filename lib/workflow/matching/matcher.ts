import { ownWords } from "../../text/own_words.ts";
import { words } from "../../text/words.ts";
import type { Matchable, Profile } from "./profile.ts";

export interface MatchEntry extends Pick<Matchable, "name" | "path" | "source" | "always" | "priority"> {
  profile: Profile;
}

export interface Candidate<T> {
  entry: T;
  score: number;
  reason: string;
}

/** The workflows that a prompt asks for, best first. */
export function matchPrompt<T extends MatchEntry>(
  text: string,
  entries: T[],
): { best: Candidate<T> | undefined; candidates: Candidate<T>[] } {
  const terms = new Set(words(ownWords(text)));
  const candidates = entries
    .filter(({ always, profile }) => !always && profile.triggers.some((trigger) => trigger.every((t) => terms.has(t))))
    .map((entry) => ({ entry, score: 10, reason: "trigger" }));
  return { best: candidates[0], candidates };
}
