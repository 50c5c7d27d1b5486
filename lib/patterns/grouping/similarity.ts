import type { Sample } from "../../memory/records.ts";
import { isLooking } from "../../turns/action_kinds.ts";

/** A sample with its terms apart. */
export interface Terms {
  words: string[];
  actions: string[];
  files: string[];
}

export function termsOf([, words, actions, files]: Sample): Terms {
  const split = (text: string): string[] => text ? text.split("\t") : [];
  return { words: split(words), actions: split(actions), files: split(files) };
}

/** How rare a word, action or file is among the project's turns. */
export type Rarity = (kind: keyof Terms, term: string) => number;

/** Terms with weights whose squares add up to one. */
type Vector = Map<string, number>;

export type Vectors = Record<keyof Terms, Vector>;

/** Nearly every task looks around, so doing so says little. */
const LOOKING_WEIGHT = 0.3;

/** Below this in either wording or actions, two turns are unrelated however alike the other is. */
const FLOOR = 0.15;

function vector(terms: string[], weigh: (term: string) => number): Vector {
  const weights = terms.map(weigh);
  const length = Math.hypot(...weights) || 1;
  return new Map(terms.map((term, i) => [term, (weights[i] ?? 0) / length]));
}

export function vectorsOf({ words, actions, files }: Terms, rarity: Rarity): Vectors {
  return {
    words: vector(words, (term) => rarity("words", term)),
    actions: vector(actions, (term) => rarity("actions", term) * (isLooking(term) ? LOOKING_WEIGHT : 1)),
    files: vector(files, (term) => rarity("files", term)),
  };
}

function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}

/** From 0 to 1. */
export function similarity(a: Vectors, b: Vectors): number {
  const wording = cosine(a.words, b.words);
  if (wording < FLOOR) return 0;
  const actions = cosine(a.actions, b.actions);
  return actions < FLOOR ? 0 : (wording + actions) / 2;
}
