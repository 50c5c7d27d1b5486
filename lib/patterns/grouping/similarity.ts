import type { Sample } from "../../memory/records.ts";
import { isLooking } from "../../turns/action_kinds.ts";

/** The first character of a stored term that is not a plain word or action. */
export const MARK = { common: "~", verb: "!", tool: "+", file: "/" } as const;

/** A verb fits more tasks than its object does, and nearly every task looks around and edits. */
const WEIGHT = { common: 0.5, verb: 0.75, tool: 0.8, files: 0.9, looking: 0.2, editing: 0.6 };

/** Below these in wording or in deeds, two turns are unrelated however alike the other is. */
const FLOOR = { words: 0.14, deeds: 0.1 };

/** Turns of one conversation share words and files by being one task, unless they go through the very same steps. */
const SAME_CONVERSATION = 0.4;
/** The words of a reply lean on what was said before. */
const REPLY = 0.6;

/** A sample with its terms apart. */
export interface Terms {
  words: string[];
  deeds: string[];
  conversation: string;
  minute: number;
  isReply: boolean;
}

export function termsOf([, words, deeds, conversation, minute, reply]: Sample): Terms {
  return {
    words: words ? words.split("\t") : [],
    deeds: deeds ? deeds.split("\t") : [],
    conversation,
    minute,
    isReply: reply === 1,
  };
}

/** How rare a word or deed is among the project's turns. */
export type Rarity = (kind: "words" | "deeds", term: string) => number;

/** Terms with weights whose squares add up to one. */
type Vector = Map<string, number>;

export interface Weighed extends Omit<Terms, "words" | "deeds"> {
  words: Vector;
  deeds: Vector;
  /** The different actions in order, if there are enough for a match to mean something. */
  steps: string | undefined;
}

function vector(terms: string[], weigh: (term: string) => number): Vector {
  const weights = terms.map(weigh);
  const length = Math.hypot(...weights) || 1;
  return new Map(terms.map((term, i) => [term, (weights[i] ?? 0) / length]));
}

export function wordWeight(term: string): number {
  return term[0] === MARK.common ? WEIGHT.common : term[0] === MARK.verb ? WEIGHT.verb : 1;
}

export function weighed(terms: Terms, rarity: Rarity): Weighed {
  const files = terms.deeds.filter((term) => term[0] === MARK.file).length;
  const deedWeight = (term: string): number => {
    if (term[0] === MARK.file) return WEIGHT.files / files;
    if (term[0] === MARK.tool) return WEIGHT.tool;
    return isLooking(term) ? WEIGHT.looking : term === "Edit" || term === "Run" ? WEIGHT.editing : 1;
  };
  const actions = terms.deeds.filter((term) => term[0] !== MARK.file && term[0] !== MARK.tool);
  return {
    ...terms,
    steps: actions.length >= 3 ? actions.join() : undefined,
    words: vector(terms.words, (term) => rarity("words", term) * wordWeight(term)),
    deeds: vector(terms.deeds, (term) => rarity("deeds", term) * deedWeight(term)),
  };
}

function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}

/** From 0 to 1: the geometric mean of how alike two turns are in wording and in deeds. */
export function similarity(a: Weighed, b: Weighed): number {
  const wording = cosine(a.words, b.words);
  if (wording < FLOOR.words) return 0;
  const deeds = cosine(a.deeds, b.deeds);
  if (deeds < FLOOR.deeds) return 0;
  const isOneTask = a.conversation !== "" && a.conversation === b.conversation && !(a.steps && a.steps === b.steps);
  return Math.sqrt(wording * deeds) * (isOneTask ? SAME_CONVERSATION : 1) * (a.isReply || b.isReply ? REPLY : 1);
}
