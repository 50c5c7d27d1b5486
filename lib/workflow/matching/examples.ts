// How close a prompt is to the prompts that a workflow was learned from.
import { readRequest, type Request } from "./request.ts";
import { isGeneric } from "./word_kinds.ts";

const MAX_EXAMPLES = 20;

/** A request comes early in a prompt; what follows is particular to the occasion. */
const MAX_TERMS = 16;

const GENERIC_WEIGHT = 0.5;

/** Closeness from here to 1 is spread over the scores 5 to 9. */
const THRESHOLD = 0.6;

/** Each example's terms, joined and surrounded by spaces. A question keeps a leading "?". */
export type Examples = string[];

export interface Gist {
  terms: string[];
  isQuestion: boolean;
  /** Finds the terms in an example. */
  pattern: RegExp;
}

/** The leading terms of what a prompt asks for or, if it asks for nothing, of what it asks about. */
export function gistOf({ words }: Request): Gist {
  const asked = words.filter(({ stance }) => stance === "request");
  const chosen = asked.length > 0 ? asked : words.filter(({ stance }) => stance === "question");
  const terms = [...new Set(chosen.map(({ term }) => term))].slice(0, MAX_TERMS);
  return { terms, isQuestion: asked.length === 0, pattern: new RegExp(` (?:${terms.join("|")})(?= )`, "g") };
}

export function compileExamples(prompts: string[]): Examples {
  return prompts.slice(0, MAX_EXAMPLES).map((prompt) => gistOf(readRequest(prompt)))
    .filter(({ terms }) => terms.length > 0)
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
export function closeness({ terms, isQuestion, pattern }: Gist, examples: Examples): number {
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

/** 5 to 9 for a closeness that counts, else 0. */
export function exampleScore(close: number): number {
  return close < THRESHOLD ? 0 : 5 + Math.round(4 * (close - THRESHOLD) / (1 - THRESHOLD));
}
