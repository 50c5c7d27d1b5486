import type { LiveGroup, Sample } from "../../memory/records.ts";
import { similarity, type Terms, termsOf, type Weighed, weighed, wordWeight } from "./similarity.ts";

/** A group is known by this many of its turns. */
const SAMPLES = 6;
const GROUPS_PER_PAGE = 12;

/** The most groups that a new turn is compared with. It bounds a hook's work, whatever the history. */
export const CAPACITY = 70 * GROUPS_PER_PAGE;

/** The groups sharing most wording are compared in full. */
const SHORTLIST = 8;

/** Each further turn keeps a group among the live ones this much longer, up to a year. */
const MINUTES_PER_TURN = 30 * 24 * 60;

export interface Likeness {
  id: number;
  /** The average similarity to the group's turns. */
  score: number;
}

interface Member {
  sample: Sample;
  terms: Terms;
  slot: Slot;
}

interface Slot extends Omit<LiveGroup, "samples"> {
  page: number;
  members: Member[];
}

/** The groups of one project that new turns are compared with, in pages so that a change rewrites only one. */
export class LiveGroups {
  readonly #pages: Slot[][];
  readonly #changed = new Set<number>();
  readonly #slots = new Map<number, Slot>();
  /** For each term, the sampled turns that have it. */
  readonly #holders = { words: new Map<string, Member[]>(), deeds: new Map<string, Member[]>() };
  #sampleCount = 0;

  constructor(pages: LiveGroup[][]) {
    this.#pages = pages.map((groups, page) =>
      groups.map(({ id, size, samples }) => {
        const slot: Slot = { id, size, page, members: [] };
        this.#slots.set(id, slot);
        for (const sample of samples) this.#enrol(slot, sample);
        return slot;
      })
    );
  }

  /** The groups that a turn resembles, closest first. */
  rank(sample: Sample): Likeness[] {
    return this.#rank([termsOf(sample)]);
  }

  /** The other groups that a group resembles, closest first. */
  neighbours(id: number): Likeness[] {
    return this.#rank(this.#slots.get(id)?.members.map(({ terms }) => terms) ?? [], id);
  }

  add(id: number, sample: Sample): void {
    const slot = this.#slots.get(id) ?? this.#open(id);
    slot.size++;
    this.#enrol(slot, sample);
    this.#trim(slot);
  }

  remove(id: number, invocationId: string): void {
    const slot = this.#slots.get(id);
    if (!slot) return;
    slot.size--;
    for (const member of slot.members.filter(({ sample }) => sample[0] === invocationId)) this.#expel(member);
    this.#changed.add(slot.page);
    if (slot.members.length === 0) this.close(id);
  }

  merge(fromId: number, intoId: number): void {
    const [from, into] = [this.#slots.get(fromId), this.#slots.get(intoId)];
    if (!from || !into) return;
    const samples = from.members.map(({ sample }) => sample);
    this.close(fromId);
    into.size += from.size;
    for (const sample of samples) this.#enrol(into, sample);
    this.#trim(into);
  }

  close(id: number): void {
    const slot = this.#slots.get(id);
    if (!slot) return;
    for (const member of [...slot.members]) this.#expel(member);
    this.#pages[slot.page] = this.#pages[slot.page]?.filter((other) => other !== slot) ?? [];
    this.#slots.delete(id);
    this.#changed.add(slot.page);
  }

  /** The pages that have changed since this was last called. */
  takeChanges(): [index: number, page: LiveGroup[]][] {
    const indexes = [...this.#changed];
    this.#changed.clear();
    const stored = ({ id, size, members }: Slot): LiveGroup => ({
      id,
      size,
      samples: members.map((m) => m.sample),
    });
    return indexes.map((index) => [index, this.#pages[index]?.map(stored) ?? []]);
  }

  #rarity = (kind: "words" | "deeds", term: string): number =>
    Math.log((this.#sampleCount + 15) / ((this.#holders[kind].get(term)?.length ?? 0) + 1));

  #rank(turns: Terms[], except?: number): Likeness[] {
    const overlap = new Map<Slot, number>();
    for (const word of new Set(turns.flatMap(({ words }) => words))) {
      const weight = (this.#rarity("words", word) * wordWeight(word)) ** 2;
      for (const { slot, terms } of this.#holders.words.get(word) ?? []) {
        overlap.set(slot, (overlap.get(slot) ?? 0) + weight / (slot.members.length * Math.sqrt(terms.words.length)));
      }
    }
    const own = turns.map((terms) => weighed(terms, this.#rarity));
    return [...overlap].filter(([{ id }]) => id !== except).sort((a, b) => b[1] - a[1]).slice(0, SHORTLIST)
      .map(([slot]) => ({ id: slot.id, score: this.#averageSimilarity(own, slot) }))
      .filter(({ score }) => score > 0).sort((a, b) => b.score - a.score || a.id - b.id);
  }

  #averageSimilarity(turns: Weighed[], { members }: Slot): number {
    let sum = 0;
    for (const { terms } of members) {
      const member = weighed(terms, this.#rarity);
      for (const turn of turns) sum += similarity(turn, member);
    }
    return sum / (turns.length * members.length);
  }

  #open(id: number): Slot {
    if (this.#slots.size >= CAPACITY) {
      const worth = ({ members, size }: Slot): number =>
        (members.at(-1)?.terms.minute ?? 0) + Math.min(size - 1, 12) * MINUTES_PER_TURN;
      this.close([...this.#slots.values()].reduce((least, slot) => worth(slot) < worth(least) ? slot : least).id);
    }
    const free = this.#pages.findIndex((page) => page.length < GROUPS_PER_PAGE);
    const slot: Slot = { id, size: 0, page: free < 0 ? this.#pages.push([]) - 1 : free, members: [] };
    this.#pages[slot.page]?.push(slot);
    this.#slots.set(id, slot);
    return slot;
  }

  /** The first turns stay, so that a group cannot drift step by step into something else. */
  #trim(slot: Slot): void {
    for (const member of slot.members.slice(SAMPLES / 2, -SAMPLES / 2)) this.#expel(member);
    this.#changed.add(slot.page);
  }

  #enrol(slot: Slot, sample: Sample): void {
    const member = { sample, terms: termsOf(sample), slot };
    slot.members.push(member);
    this.#sampleCount++;
    for (const kind of ["words", "deeds"] as const) {
      const holders = this.#holders[kind];
      for (const term of member.terms[kind]) if (!holders.get(term)?.push(member)) holders.set(term, [member]);
    }
  }

  #expel(member: Member): void {
    member.slot.members.splice(member.slot.members.indexOf(member), 1);
    this.#sampleCount--;
    for (const kind of ["words", "deeds"] as const) {
      for (const term of member.terms[kind]) {
        const holders = this.#holders[kind].get(term) ?? [];
        holders.splice(holders.indexOf(member), 1);
        if (holders.length === 0) this.#holders[kind].delete(term);
      }
    }
  }
}
