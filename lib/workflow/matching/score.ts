// One workflow's score for one prompt.
import { ENGLISH } from "../../text/lexicons.ts";
import { afterCommand } from "../../turns/prompt_text.ts";
import { closeness, exampleScore, type Gist, gistOf } from "./examples.ts";
import { type Occurrence, type Phrase, PhraseFinder } from "./phrase.ts";
import type { Profile } from "./profile.ts";
import { termsIn } from "./prompt_terms.ts";
import { actsIn, readRequest, type Request, type Word } from "./request.ts";
import { speaksOf, suits, type Use, useOf } from "./trigger.ts";
import { isChinese } from "./verb.ts";
import { isAction, isGeneric, isLightVerb, isMending, isSymptom } from "./word_kinds.ts";

export const SCORES = { trigger: 10, nearTrigger: 8, twoWords: 5, oneWord: 1 } as const;

/** Description words count only if they are this much of what was asked: any long prompt holds two by chance. */
const MIN_DESCRIPTION_SHARE = 0.3;

/** Where there are examples, description words count only for a prompt at least this close to them. */
const MIN_CLOSENESS = 0.3;

/** The word "skill", or one called as either host does it: `/name` or `$name`. */
const SKILL = /\bskills?\b|技能|(?:^|\s)[/$][a-z][a-z:-]+(?![\w/.:-]*[/.]\w)/i;

export interface Score {
  score: number;
  reason: string;
  /** How many of the prompt's words the evidence covers, which settles ties. */
  covered: number;
  byTrigger?: boolean;
}

/** A prompt, read once for all workflows. */
export interface Reading {
  request: Request;
  finder: PhraseFinder;
  gist: Gist;
  /** The first use of each term in what is asked for, or told of a fault. */
  asked: Word[];
  namesSkill: boolean;
}

const WHY_NOT: Record<Exclude<Use, "request">, string> = {
  question: "is only asked about",
  declined: "is turned down or put off",
  report: "is only told of",
  mentioned: "is only mentioned",
  afterthought: "only ends a long request for other work",
};

export function read(typed: string): Reading {
  const prompt = afterCommand(typed) ?? typed;
  const request = readRequest(prompt);
  const seen = new Set<string>();
  const isWanted = ({ purpose, part }: Word): boolean =>
    purpose === "request" || (purpose === "report" && part.words.some(({ term }) => isSymptom(term)));
  const asked = request.words.filter((word) => isWanted(word) && !seen.has(word.term) && seen.add(word.term));
  return {
    request,
    finder: new PhraseFinder(request, termsIn(prompt)),
    gist: gistOf(prompt),
    asked,
    namesSkill: prompt !== typed || SKILL.test(prompt.slice(0, 2000)),
  };
}

function none(reason: string): Score {
  return { score: 0, reason, covered: 0 };
}

function hasLiteral({ literal = "", purpose }: Phrase, { request }: Reading): boolean {
  return request.parts.some((part) =>
    (part.purpose === "request" || part.purpose === purpose) && part.text.includes(literal)
  );
}

/** A neg-keyword's words must stand together, and "not a database migration" does not hold one. */
function excludes(phrase: Phrase | undefined, reading: Reading): boolean {
  if (!phrase) return false;
  if (phrase.literal) return hasLiteral(phrase, reading);
  return reading.finder.find(phrase).some(({ words, near }) => {
    const places = words.map(({ index }) => index);
    return !near && Math.max(...places) - Math.min(...places) <= words.length &&
      (phrase.purpose === "declined"
        ? words.some(({ purpose }) => purpose === "declined")
        : words.every(({ purpose }) => purpose !== "declined"));
  });
}

interface TriggerScore extends Score {
  /** The user has ruled the work out, so weaker evidence does not count either. */
  ruledOut?: boolean;
}

/** Whether the words are the trigger's own, and no translation. */
function isAsTyped({ spelt }: Phrase, words: Word[]): boolean {
  return words.every(({ text }, at) =>
    isChinese(text) === isChinese(spelt[at] ?? "") && (isChinese(text) || text < "\u0080")
  );
}

function usesOf(trigger: Phrase, profile: Profile, reading: Reading): { use: Use; near: boolean }[] {
  const { finder, request } = reading;
  const phrase = finder.read(trigger);
  if (!phrase) return [];
  if (phrase.literal) return hasLiteral(phrase, reading) ? [{ use: "request", near: false }] : [];
  const isWhole = ({ words, near }: Occurrence): boolean =>
    !near && request.language === ENGLISH && isAsTyped(phrase, words) &&
    words.every(({ part }) => part === words[0]?.part);
  return finder.find(phrase)
    .filter((found) =>
      profile.starter ? isWhole(found) : !found.near || found.words.length > 1 || isSymptom(phrase.terms[0] ?? "")
    )
    .map(({ words, near }) => ({ use: useOf(words, phrase, profile, request), near }));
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
        if (score > best.score) {
          best = { ...none(`${near ? "nearly the " : ""}trigger "${phrase.text}"`), score, byTrigger: true };
        }
      } else if (best.score === 0 && !near && !best.ruledOut) {
        best = {
          ...none(`the trigger "${phrase.text}" ${WHY_NOT[use]}`),
          ruledOut: use === "declined" || use === "afterthought",
        };
      }
    }
  }
  best.covered = covered.length;
  return best;
}

function scoreDescription(profile: Profile, { asked }: Reading): Score {
  const isKnown = ({ term }: Word): boolean => profile.vocabulary.includes(` ${term} `);
  // One must name the thing to be worked on, or all of what is only named, or a fault that the workflow is for.
  const counts = ({ part: { purpose, verb, words } }: Word): boolean => {
    if (purpose === "report") {
      return profile.acts.some(isMending) || words.some((word) => isSymptom(word.term) && isKnown(word));
    }
    const object = words.filter(({ role }) => role === "object");
    return verb === undefined ? object.every(isKnown) : object.length === 0 || object.some(isKnown);
  };
  const hits = asked.filter(isKnown);
  if (!hits.some(counts)) return none("");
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

/** The request's chief act, if the workflow does not do it. Only a trigger can outweigh that. */
function otherAct(profile: Profile, { request, asked }: Reading): string | undefined {
  const [act] = actsIn(request);
  if (act === undefined || suits(act, profile)) return undefined;
  const mends = isMending(act) && asked.some(({ term }) => isSymptom(term) && speaksOf(profile, term));
  const isOwn = speaksOf(profile, act) && (profile.acts.length === 0 || !isAction(act));
  return mends || isOwn ? undefined : act;
}

/** An act that none of a learned workflow's wording knows, as "rebase" in "rebase and push". */
function unknownAct(profile: Profile, { request }: Reading): string | undefined {
  if (profile.examples.length === 0) return undefined;
  return actsIn(request).find((act) =>
    isAction(act) && !isGeneric(act) && !isLightVerb(act) && !speaksOf(profile, act)
  );
}

function scoreWording(profile: Profile, reading: Reading): Score {
  const trigger = scoreTriggers(profile, reading);
  if (trigger.ruledOut || (profile.starter && trigger.score > 0)) return trigger;
  if (profile.starter) return none(trigger.reason || "a starter needs one of its triggers, whole");
  const close = closeness(reading.gist, profile.examples, profile.core);
  // Between two workflows with one trigger, the examples decide.
  if (trigger.score === SCORES.trigger) return { ...trigger, covered: trigger.covered + close / 2 };
  if (profile.triggersOnly) return { ...trigger, reason: trigger.reason || "it matches by its triggers only" };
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
  const excluded = profile.negKeywords.find((phrase) => excludes(reading.finder.read(phrase), reading));
  if (excluded) return none(`excluded by the neg-keyword "${excluded.text}"`);
  const score = scoreWording(profile, reading);
  if (profile.starter && score.score > 0 && reading.namesSkill) return none("the prompt names a skill");
  if (score.score === 0 || (score.byTrigger && score.covered >= 2)) return score;
  const isOrder = reading.request.parts.some(({ purpose }) => purpose === "request");
  if (!isOrder && !score.byTrigger && profile.takesOrders && !profile.acts.some(isMending)) {
    return none(`${score.reason}, but the prompt asks for nothing to be done`);
  }
  const other = unknownAct(profile, reading) ?? (score.byTrigger ? undefined : otherAct(profile, reading));
  const word = other &&
    reading.request.parts.find(({ act }) => act === other)?.words.find(({ term }) => term === other);
  return other ? none(`${score.reason}, but the prompt asks to "${word ? word.text : other}"`) : score;
}
