// How close a prompt is to the prompts that a workflow was learned from.
import { namedTerms } from "./prompt_terms.ts";
import { readRequest } from "./request.ts";
import { isAction, isGeneric, isSymptom } from "./word_kinds.ts";

export const MAX_EXAMPLES = 20;

/** A request comes early in a prompt; what follows is particular to the occasion. */
const MAX_TERMS = 16;

const GENERIC_WEIGHT = 0.5;
const OCCASION_WEIGHT = 0.35;

/** Closeness from here to 1 is spread over the scores 5 to 9. */
const THRESHOLD = 0.55;

/** Each example's terms, joined and surrounded by spaces. A question keeps a leading "?". */
export type Examples = string[];

export interface Gist {
  terms: string[];
  /** Those of them that are in the user's own words. */
  own: string[];
  isQuestion: boolean;
  /** Finds the terms in an example. */
  pattern: RegExp;
}

/** The leading terms of what a prompt asks for, with its setting; if it asks for nothing, of what it asks about. */
export function gistOf(prompt: string): Gist {
  const all = readRequest(prompt).words;
  const isQuestion = all.some(({ purpose }) => purpose === "question") &&
    !all.some(({ purpose, term }) => purpose === "request" || (purpose === "report" && isSymptom(term)));
  const chosen = all.filter(({ purpose, term }) =>
    isQuestion ? purpose === "question" : purpose === "request" || (purpose === "report" && !isAction(term))
  );
  const own = chosen.map(({ term }) => term);
  const named = isQuestion ? [] : namedTerms(prompt).filter((term) => !own.includes(term));
  const terms = [...new Set([...own.slice(0, MAX_TERMS / 2), ...named, ...own])].slice(0, MAX_TERMS);
  return { terms, own, isQuestion, pattern: new RegExp(` (?:${terms.join("|")})(?= )`, "g") };
}

export function compileExamples(prompts: string[]): Examples {
  return prompts.slice(0, MAX_EXAMPLES).map(gistOf).filter(({ terms }) => terms.length > 0)
    .map(({ terms, isQuestion }) => `${isQuestion ? "?" : ""} ${terms.join(" ")} `);
}

/** The squared length of some terms. A term weighs more the more examples have it. */
function weigh(terms: string[], examples: Examples): number {
  let sum = 0;
  for (const term of terms) {
    const padded = ` ${term} `;
    const share = examples.filter((example) => example.includes(padded)).length / examples.length;
    sum += ((isGeneric(term) ? GENERIC_WEIGHT : 1) * (1 + share)) ** 2;
  }
  return sum;
}

/** The weighted cosine with the nearest example, 0 to 1. */
function nearest({ terms, isQuestion, pattern }: Gist, examples: Examples): number {
  let best = 0;
  for (const example of examples) {
    if (isQuestion && !example.startsWith("?")) continue;
    const found = example.match(pattern);
    if (!found || found.length < Math.min(2, terms.length)) continue;
    const shared = found.map((term) => term.slice(1));
    if (shared.every(isGeneric)) continue;
    const own = example.slice(example.indexOf(" ") + 1, -1).split(" ");
    if (shared.length === 1 && own.length > 1) continue;
    best = Math.max(best, weigh(shared, examples) / Math.sqrt(weigh(terms, examples) * weigh(own, examples)));
  }
  return best;
}

/** The terms that half the examples have, and at least two: what the routine is about, whatever the occasion. */
export function coreOf(examples: Examples): string[] {
  const terms = examples.join("").split(" ").filter((term) => term && term !== "?");
  const needed = Math.max(2, examples.length / 2);
  return [...new Set(terms)].filter((term) => terms.filter((other) => other === term).length >= needed);
}

/** The cosine with the core. Each occasion has words of its own, so those of the prompt count for little. */
function toCore({ terms, isQuestion }: Gist, core: string[]): number {
  const shared = terms.filter((term) => core.includes(term));
  if (isQuestion || shared.length < 2 || shared.every(isGeneric)) return 0;
  return shared.length / Math.sqrt(core.length * (shared.length + OCCASION_WEIGHT * (terms.length - shared.length)));
}

/** How close a prompt is to one of the examples or to what they have in common, 0 to 1. */
export function closeness(gist: Gist, examples: Examples, core: string[]): number {
  const isKnown = (term: string): boolean => examples.some((example) => example.includes(` ${term} `));
  if (examples.length === 0 || (gist.own.length > 0 && !gist.own.some(isKnown))) return 0;
  // What was tacked on to some of them, as "and reply to it" to "make a PR", is no request for the routine.
  const subject = core.filter((term) => !isGeneric(term) && examples.every((one) => one.includes(` ${term} `)));
  if (subject.length > 0 && !subject.some((term) => gist.terms.includes(term))) return 0;
  return Math.max(nearest(gist, examples), toCore(gist, core));
}

/** 5 to 9 for a closeness that counts, else 0. */
export function exampleScore(close: number): number {
  return close < THRESHOLD ? 0 : 5 + Math.round(4 * (close - THRESHOLD) / (1 - THRESHOLD));
}
