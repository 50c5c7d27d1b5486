import type { LiveGroup, Sample } from "../../memory/records.ts";
import { Comparer, type Terms, termsOf, wordWeight } from "./similarity.ts";
import { TermCounts } from "./term_counts.ts";
import { WordIndex } from "./word_index.ts";

/** A group is known by this many of its turns. */
const SAMPLES = 6;
const GROUPS_PER_PAGE = 12;

/** The most groups that a new turn is compared with. It bounds a hook's work, whatever the history. */
export const CAPACITY = 70 * GROUPS_PER_PAGE;

/** Rarity is counted over the turns on this many pages, which is as telling as over all, and quicker. */
const COUNTED_PAGES = 16;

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
  slot: Slot;
  /** Worked out when first needed. */
  terms?: Terms;
}

interface Slot extends Omit<LiveGroup, "samples"> {
  page: number;
  members: Member[];
  /** While a shortlist is drawn up, how much wording it shares; otherwise 0. */
  overlap: number;
  /** The group with the least is the first to make room. */
  worth: number;
}

/** The groups of one project that new turns are compared with, in pages so that a change rewrites only one. */
export class LiveGroups {
  readonly #pages: Slot[][];
  readonly #changed = new Set<number>();
  readonly #slots = new Map<number, Slot>();
  readonly #counts = new TermCounts();
  readonly #words = new WordIndex<Member>();

  constructor(pages: LiveGroup[][]) {
    this.#pages = pages.map((groups, page) =>
      groups.map(({ id, size, samples }) => {
        const slot: Slot = { id, size, page, members: [], overlap: 0, worth: worthOf(size, samples.at(-1)) };
        this.#slots.set(id, slot);
        for (const sample of samples) this.#admit(slot, sample);
        return slot;
      })
    );
    this.#counts.count(pages.slice(0, COUNTED_PAGES).flat().flatMap(({ samples }) => samples), 1);
  }

  /** The groups that a turn resembles, closest first. */
  rank(sample: Sample): Likeness[] {
    return this.#rank([termsOf(sample)]);
  }

  /** The other groups that a group resembles, closest first. */
  neighbours(id: number): Likeness[] {
    return this.#rank(this.#slots.get(id)?.members.map(termsOfMember) ?? [], id);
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
    if (slot.members.length === 0) this.#close(id);
  }

  merge(fromId: number, intoId: number): void {
    const from = this.#slots.get(fromId);
    if (!from) return;
    const samples = from.members.map(({ sample }) => sample);
    this.#close(fromId);
    const into = this.#slots.get(intoId) ?? this.#open(intoId);
    into.size += from.size;
    for (const sample of samples) this.#enrol(into, sample);
    this.#trim(into);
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

  /** Whether these are the pages that this stands for, so that it need not be built again. */
  equals(pages: LiveGroup[][]): boolean {
    const isSame = ({ id, size, samples }: LiveGroup, slot: Slot | undefined): boolean =>
      slot?.id === id && slot.size === size && slot.members.length === samples.length &&
      samples.every((sample, i) => sample[0] === slot.members[i]?.sample[0] && sample[2] === slot.members[i].sample[2]);
    return this.#changed.size === 0 && pages.length === this.#pages.length &&
      pages.every((page, i) =>
        page.length === this.#pages[i]?.length && page.every((group, at) => isSame(group, this.#pages[i]?.[at]))
      );
  }

  #shortlist(turns: Terms[], except: number | undefined): Slot[] {
    const touched: Slot[] = [];
    for (const word of new Set(turns.flatMap(({ words }) => words.terms))) {
      const weight = (this.#counts.rarity("words", word) * wordWeight(word)) ** 2;
      for (const { slot, sample } of this.#words.holdersOf(word)) {
        if (slot.overlap === 0) touched.push(slot);
        slot.overlap += weight / (slot.members.length * Math.sqrt(sample[1].length));
      }
    }
    const best: Slot[] = [];
    for (const slot of touched) {
      if (slot.id === except || slot.overlap <= (best[SHORTLIST - 1]?.overlap ?? 0)) continue;
      best.splice(best.findLastIndex(({ overlap }) => overlap >= slot.overlap) + 1, 0, slot);
    }
    for (const slot of touched) slot.overlap = 0;
    return best.slice(0, SHORTLIST);
  }

  #rank(turns: Terms[], except?: number): Likeness[] {
    const comparer = new Comparer(this.#counts.rarity);
    return this.#shortlist(turns, except).map(({ id, members }) => {
      let sum = 0;
      for (const member of members) for (const turn of turns) sum += comparer.similarity(turn, termsOfMember(member));
      return { id, score: sum / (turns.length * members.length) };
    }).filter(({ score }) => score > 0).sort((a, b) => b.score - a.score || a.id - b.id);
  }

  #open(id: number): Slot {
    if (this.#slots.size >= CAPACITY) {
      let least: Slot | undefined;
      for (const slot of this.#slots.values()) if (!least || slot.worth < least.worth) least = slot;
      this.#close(least?.id ?? 0);
    }
    const free = this.#pages.findIndex((page) => page.length < GROUPS_PER_PAGE);
    const slot: Slot = {
      id,
      size: 0,
      page: free < 0 ? this.#pages.push([]) - 1 : free,
      members: [],
      overlap: 0,
      worth: 0,
    };
    this.#pages[slot.page]?.push(slot);
    this.#slots.set(id, slot);
    return slot;
  }

  #close(id: number): void {
    const slot = this.#slots.get(id);
    if (!slot) return;
    for (const member of [...slot.members]) this.#expel(member);
    this.#pages[slot.page] = this.#pages[slot.page]?.filter((other) => other !== slot) ?? [];
    this.#slots.delete(id);
    this.#changed.add(slot.page);
  }

  /** The first turns stay, so that a group cannot drift step by step into something else. */
  #trim(slot: Slot): void {
    for (const member of slot.members.slice(SAMPLES / 2, -SAMPLES / 2)) this.#expel(member);
    slot.worth = worthOf(slot.size, slot.members.at(-1)?.sample);
    this.#changed.add(slot.page);
  }

  #admit(slot: Slot, sample: Sample): void {
    const member = { sample, slot };
    slot.members.push(member);
    this.#words.add(member);
  }

  #enrol(slot: Slot, sample: Sample): void {
    this.#admit(slot, sample);
    if (slot.page < COUNTED_PAGES) this.#counts.count([sample], 1);
  }

  #expel(member: Member): void {
    const { slot, sample } = member;
    slot.members.splice(slot.members.indexOf(member), 1);
    this.#words.remove(member);
    if (slot.page < COUNTED_PAGES) this.#counts.count([sample], -1);
  }
}

function worthOf(size: number, latest: Sample | undefined): number {
  return (latest?.[4] ?? 0) + Math.min(size - 1, 12) * MINUTES_PER_TURN;
}

function termsOfMember(member: Member): Terms {
  return member.terms ??= termsOf(member.sample);
}
