// One workflow's score for one prompt.
import { closeness, exampleScore, type Gist, gistOf } from "./examples.ts";
import { type Phrase, PhraseFinder } from "./phrase.ts";
import type { Profile } from "./profile.ts";
import { readRequest, type Request, type Word } from "./request.ts";
import { servesOtherWork, suitsLightVerb, type Use, useOf } from "./trigger.ts";
import { isAction, isGeneric, isLightVerb } from "./word_kinds.ts";

export const SCORES = { trigger: 10, nearTrigger: 8, twoWords: 5, oneWord: 1 } as const;

/** Description words count only if they are this much of what was asked: any long prompt holds two by chance. */
const MIN_DESCRIPTION_SHARE = 0.3;

/** Where there are examples, description words count only for a prompt at least this close to them. */
const MIN_CLOSENESS = 0.3;

export interface Score {
  score: number;
  reason: string;
  /** How many of the prompt's words the evidence covers, which settles ties. */
  covered: number;
}

/** A prompt, read once for all workflows. */
export interface Reading {
  request: Request;
  finder: PhraseFinder;
  gist: Gist;
  /** The first use of each term in what is asked for. */
  asked: Word[];
}

const WHY_NOT: Record<Exclude<Use, "request">, string> = {
  question: "is only asked about",
  declined: "is turned down",
  done: "is spoken of as past",
  later: "is left for later",
  mentioned: "is only mentioned",
};

export function read(prompt: string): Reading {
  const request = readRequest(prompt);
  const seen = new Set<string>();
  const asked = request.words.filter(({ term, stance }) => stance === "request" && !seen.has(term) && seen.add(term));
  return { request, finder: new PhraseFinder(request), gist: gistOf(prompt), asked };
}

function none(reason: string): Score {
  return { score: 0, reason, covered: 0 };
}

function hasLiteral({ literal = "", stance }: Phrase, { request }: Reading): boolean {
  return request.clauses.some((clause) =>
    (clause.stance === "request" || clause.stance === stance) && clause.text.includes(literal)
  );
}

/** A neg-keyword's words must stand together, and "not a database migration" does not hold one. */
function excludes(phrase: Phrase, reading: Reading): boolean {
  if (phrase.literal) return hasLiteral(phrase, reading);
  return reading.finder.find(phrase).some(({ words, near }) => {
    const places = words.map(({ index }) => index);
    return !near && Math.max(...places) - Math.min(...places) <= words.length &&
      (phrase.stance === "declined"
        ? words.some(({ stance }) => stance === "declined")
        : words.every(({ stance }) => stance !== "declined"));
  });
}

interface TriggerScore extends Score {
  /** The user has ruled the work out, so weaker evidence does not count either. */
  ruledOut?: boolean;
}

function usesOf(phrase: Phrase, profile: Profile, reading: Reading): { use: Use; near: boolean }[] {
  if (phrase.literal) return hasLiteral(phrase, reading) ? [{ use: "request", near: false }] : [];
  const { finder, request } = reading;
  return finder.find(phrase).map((found) => ({ use: useOf(found, phrase, { profile, request }), near: found.near }));
}

/** The best trigger's score, or else why the triggers that occur do not count. */
function scoreTriggers(profile: Profile, reading: Reading): TriggerScore {
  let best: TriggerScore = none("");
  const covered: string[] = [];
  for (const phrase of profile.triggers) {
    for (const { use, near } of usesOf(phrase, profile, reading)) {
      const score = near ? SCORES.nearTrigger : SCORES.trigger;
      if (use === "request") {
        covered.push(...phrase.terms.filter((term) => !covered.includes(term)));
        if (score > best.score) best = { ...none(`${near ? "nearly the " : ""}trigger "${phrase.text}"`), score };
      } else if (best.score === 0 && !near && !best.ruledOut) {
        best = {
          ...none(`the trigger "${phrase.text}" ${WHY_NOT[use]}`),
          ruledOut: use === "declined" || use === "later",
        };
      }
    }
  }
  best.covered = covered.length;
  return best;
}

function scoreDescription(profile: Profile, { asked }: Reading): Score {
  const hits = asked.filter((word) =>
    profile.vocabulary.includes(` ${word.term} `) &&
    (!servesOtherWork(word, profile) || suitsLightVerb(word.verb ?? "", profile))
  );
  const telling = hits.filter(({ term }) => !isGeneric(term)).length;
  // Words of the triggers can second a description word, but are not one.
  if (telling === 0 || !hits.some(({ term }) => profile.description.includes(` ${term} `))) return none("");
  const share = hits.length / asked.length;
  const enough = telling >= 2 ? share >= MIN_DESCRIPTION_SHARE : hits.length >= 2 && share === 1;
  const reason = `description word${hits.length > 1 ? "s" : ""} ${hits.map(({ text }) => `"${text}"`).join(", ")}`;
  if (enough) return { score: SCORES.twoWords, reason, covered: hits.length };
  return {
    score: SCORES.oneWord,
    reason: hits.length > 1 ? `${reason}, too small a part of the prompt` : reason,
    covered: hits.length,
  };
}

/** An instruction in the prompt that none of a learned workflow's wording knows, as "rebase" in "rebase and push". */
function otherWork({ vocabulary, examples }: Profile, { asked }: Reading): Word | undefined {
  if (examples.length === 0) return undefined;
  return asked.find(({ term, role }) =>
    role === "verb" && isAction(term) && !isGeneric(term) && !isLightVerb(term) &&
    ![vocabulary, ...examples].some((text) => text.includes(` ${term} `))
  );
}

function scoreWording(profile: Profile, reading: Reading): Score {
  const trigger = scoreTriggers(profile, reading);
  if (trigger.score === SCORES.trigger || trigger.ruledOut) return trigger;
  const close = closeness(reading.gist, profile.examples, profile.core);
  const description = scoreDescription(profile, reading);
  // A learned description lists steps, and a prompt for one step is no request for them all.
  if (profile.examples.length > 0 && close < MIN_CLOSENESS) {
    description.score = Math.min(description.score, SCORES.oneWord);
  }
  let best = description.score > trigger.score ? description : trigger;
  const likeness = close > 0 ? `${Math.round(close * 100)}% like the examples` : "";
  if (close > 0 && exampleScore(close) > best.score) {
    best = { score: exampleScore(close), reason: likeness, covered: close };
  }
  if (best.score >= SCORES.twoWords) return best;
  const reason = [trigger.reason, description.reason, likeness && `only ${likeness}`].filter(Boolean).join("; ");
  return { score: best.score, reason: reason || "nothing in common with the user's own words", covered: best.covered };
}

export function scoreProfile(profile: Profile, reading: Reading): Score {
  const excluded = profile.negKeywords.find((phrase) => excludes(phrase, reading));
  if (excluded) return none(`excluded by the neg-keyword "${excluded.text}"`);
  const score = scoreWording(profile, reading);
  const isSlight = score.score >= SCORES.twoWords && (score.score < SCORES.trigger || score.covered === 1);
  const other = isSlight && otherWork(profile, reading);
  return other ? none(`${score.reason}, but the prompt also asks to "${other.text}"`) : score;
}
