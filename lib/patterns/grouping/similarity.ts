import type { Sample } from "../../memory/mod.ts";
import { isLooking } from "../../turns/action_kinds.ts";
import { isSameAct } from "../../workflow/matching/word_kinds.ts";

/** The first character of a stored term that is not a plain word or action. */
export const MARK = { act: "=", common: "~", verb: "!", tool: "+", file: "/" } as const;

/** A verb fits more tasks than its object does, and nearly every task looks around and edits. */
const WEIGHT = { common: 0.5, verb: 0.75, tool: 0.8, files: 0.9, looking: 0.2, editing: 0.6 };

/**
 * Below these in wording or in work, two turns are unrelated however alike the other is.
 * Requests for different acts are one routine only if they came to the very same work.
 */
const FLOOR = { words: 0.14, work: 0.1, otherAct: 0.9 };

/** Turns of one conversation share words and files by being one task, unless they go through the very same steps. */
const SAME_CONVERSATION = 0.4;
/** The words of a reply lean on what was said before. */
const REPLY = 0.6;

/** How rare a term is among the project's turns. */
export type Rarity = (kind: "words" | "work", term: string) => number;

export function wordWeight(term: string): number {
  if (term[0] === MARK.act) return 0;
  return term[0] === MARK.common ? WEIGHT.common : term[0] === MARK.verb ? WEIGHT.verb : 1;
}

/** Terms, each with its weight before rarity is taken into account. */
interface Weighted {
  terms: string[];
  weights: number[];
}

/** A sample with its terms apart. */
export interface Terms {
  words: Weighted;
  work: Weighted;
  /** The different actions in order, if there are enough for a match to mean something. */
  steps: string | undefined;
  /** What the request chiefly asks to have done. */
  act: string | undefined;
  conversation: string;
  isReply: boolean;
}

export function termsOf([, joinedWords, joinedWork, conversation, , reply]: Sample): Terms {
  const [marked = [], work = []] = [joinedWords, joinedWork].map((text) => text ? text.split("\t") : []);
  const words = marked.filter((term) => term[0] !== MARK.act);
  const files = work.filter((term) => term[0] === MARK.file).length;
  const actions = work.filter((term) => term[0] !== MARK.file && term[0] !== MARK.tool);
  const workWeight = (term: string): number => {
    if (term[0] === MARK.file) return WEIGHT.files / files;
    if (term[0] === MARK.tool) return WEIGHT.tool;
    return isLooking(term) ? WEIGHT.looking : term === "Edit" || term === "Run" ? WEIGHT.editing : 1;
  };
  return {
    words: { terms: words, weights: words.map(wordWeight) },
    work: { terms: work, weights: work.map(workWeight) },
    steps: actions.length >= 3 ? actions.join() : undefined,
    act: marked.find((term) => term[0] === MARK.act)?.slice(1),
    conversation,
    isReply: reply === 1,
  };
}

/** Whether two requests may be for the same act: "fix the PR" and "make a PR" share all but that. */
function mayShareAct(a: Terms, b: Terms): boolean {
  const says = ({ words }: Terms, act: string): boolean =>
    words.terms.some((term) => term.replace(/^[~!]/, "") === act);
  return !a.act || !b.act || isSameAct(a.act, b.act) || isSameAct(b.act, a.act) || says(a, b.act) || says(b, a.act);
}

/** Compares turns under one reckoning of rarity, weighing each turn once. */
export class Comparer {
  readonly #rarity: Rarity;
  readonly #vectors = new Map<Weighted, number[]>();

  constructor(rarity: Rarity) {
    this.#rarity = rarity;
  }

  /** From 0 to 1: the geometric mean of how alike two turns are in wording and in work. */
  similarity(a: Terms, b: Terms): number {
    const wording = this.#cosine("words", a.words, b.words);
    if (wording < FLOOR.words) return 0;
    const work = this.#cosine("work", a.work, b.work);
    if (work < (mayShareAct(a, b) ? FLOOR.work : FLOOR.otherAct)) return 0;
    const isOneTask = a.conversation !== "" && a.conversation === b.conversation && !(a.steps && a.steps === b.steps);
    return Math.sqrt(wording * work) * (isOneTask ? SAME_CONVERSATION : 1) * (a.isReply || b.isReply ? REPLY : 1);
  }

  #cosine(kind: "words" | "work", a: Weighted, b: Weighted): number {
    let sum = 0;
    for (let i = 0; i < a.terms.length; i++) {
      const j = b.terms.indexOf(a.terms[i] ?? "");
      if (j >= 0) sum += (this.#vector(kind, a)[i] ?? 0) * (this.#vector(kind, b)[j] ?? 0);
    }
    return sum;
  }

  /** The weights with rarity, scaled so that their squares add up to one. */
  #vector(kind: "words" | "work", own: Weighted): number[] {
    let vector = this.#vectors.get(own);
    if (vector) return vector;
    const weights = own.terms.map((term, i) => this.#rarity(kind, term) * (own.weights[i] ?? 0));
    const length = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0)) || 1;
    this.#vectors.set(own, vector = weights.map((weight) => weight / length));
    return vector;
  }
}
