import type { Config } from "../../system/config.ts";
import { afterCommand } from "../../turns/prompt_text.ts";
import { type Clues, clueTest } from "./clues.ts";
import type { Matchable, Profile } from "./profile.ts";
import { termsIn } from "./prompt_terms.ts";
import { read, type Reading, type Score, scoreProfile, SCORES } from "./score.ts";

export interface MatchEntry extends Pick<Matchable, "name" | "path" | "source" | "always" | "priority"> {
  profile: Profile;
  /** With these, the profile is read only if the prompt could match it. */
  clues?: Clues | undefined;
}

export interface Candidate<T> {
  entry: T;
  score: number;
  reason: string;
}

export interface Match<T> {
  best: Candidate<T> | undefined;
  /** Every workflow that scored enough, best first. */
  candidates: Candidate<T>[];
}

/** One workflow's result. `verdict` says why it won, lost to another, or was no candidate. */
export interface Explanation<T> extends Candidate<T> {
  outcome: "won" | "lost" | "unmatched";
  verdict: string;
}

type Scored = Score & { entry: MatchEntry };

/** What decides between two candidates, in order. The higher value wins. */
const RANKING: [string, (scored: Scored) => number][] = [
  ["your own workflows outrank built-in ones", ({ entry }) => Number(entry.source !== "built-in")],
  ["lower score", ({ score }) => score],
  ["lower meta_priority", ({ entry }) => entry.priority],
  ["covers less of the prompt", ({ covered }) => covered],
  ["the project's workflows come before the user's", ({ entry }) => Number(entry.source === "project")],
];

function compare(a: Scored, b: Scored): number {
  for (const [, value] of RANKING) if (value(a) !== value(b)) return value(b) - value(a);
  return a.entry.name < b.entry.name ? -1 : Number(a.entry.name > b.entry.name);
}

function needed({ profile }: MatchEntry): number {
  return profile.loose ? SCORES.oneWord : SCORES.twoWords;
}

function qualifies({ entry, score }: Scored): boolean {
  return !entry.always && score >= needed(entry);
}

function scoreAll<T extends MatchEntry>(reading: Reading, entries: T[]): (Score & { entry: T })[] {
  return entries.map((entry) => {
    const { score, reason, covered } = scoreProfile(entry.profile, reading);
    return { entry, score, reason, covered };
  });
}

/** The workflows that the settings let a prompt bring up. */
export function offerable<T extends MatchEntry>(entries: T[], { starters }: Pick<Config, "starters">): T[] {
  return starters ? entries : entries.filter(({ source }) => source !== "built-in");
}

/** The workflows that a prompt asks for. */
export function matchPrompt<T extends MatchEntry>(text: string, entries: T[]): Match<T> {
  const couldMatch = clueTest(termsIn(afterCommand(text) ?? text));
  const possible = entries.filter(({ clues }) => couldMatch(clues));
  if (possible.length === 0) return { best: undefined, candidates: [] };
  const candidates = scoreAll(read(text), possible).filter(qualifies).sort(compare)
    .map(({ entry, score, reason }) => ({ entry, score, reason }));
  return { best: candidates[0], candidates };
}

/** Why each workflow won or lost: the candidates in their order, then the rest. */
export function explainMatch<T extends MatchEntry>(text: string, entries: T[]): Explanation<T>[] {
  const all = scoreAll(read(text), entries).sort((a, b) =>
    Number(qualifies(b)) - Number(qualifies(a)) || compare(a, b)
  );
  return all.map((scored) => {
    const { entry, score, reason } = scored;
    const winner = all[0] ?? scored;
    if (!qualifies(scored)) {
      const verdict = entry.always ? "always listed, never started" : `needs a score of ${needed(entry)}`;
      return { entry, score, reason, outcome: "unmatched", verdict };
    }
    if (scored === winner) return { entry, score, reason, outcome: "won", verdict: "best candidate" };
    const why = RANKING.find(([, value]) => value(winner) !== value(scored))?.[0] ?? "a tie, settled by name";
    return { entry, score, reason, outcome: "lost", verdict: `lost to ${winner.entry.name}: ${why}` };
  });
}
