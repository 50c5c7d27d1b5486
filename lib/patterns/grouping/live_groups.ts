import type { LiveGroup, Sample } from "../../memory/mod.ts";
import { Comparer, type Terms, termsOf, wordWeight } from "./similarity.ts";
import { WordIndex } from "./word_index.ts";

/** A group is known by this many of its turns. */
export const SAMPLES = 6;

/** The most groups that a new turn is compared with. It bounds a hook's work, whatever the history. */
export const CAPACITY = 840;

/** The groups sharing most wording are compared in full. */
const SHORTLIST = 8;

/** Recording one turn takes fewer rankings than this, and searching for their words is quicker than indexing all. */
const FEW_RANKINGS = 3;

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
  members: Member[];
  /** While a shortlist is drawn up, how much wording it shares; otherwise 0. */
  overlap: number;
  /** The group with the least is the first to make room. */
  worth: number;
  /** The group as it was given, until it changes. */
  given?: LiveGroup | undefined;
}

/** It counts every term. To search for only those needed is no quicker, as the closest groups have a hundred or so. */
function tally(counts: Map<string, number>, joined: string, step: number): void {
  const terms = joined.split("\t");
  for (let i = 0; i < terms.length; i++) {
    const term = terms[i] ?? "";
    counts.set(term, (counts.get(term) ?? 0) + step);
  }
}

/** How many sampled turns have each word and each term for their work. */
class TermCounts {
  readonly #counts = { words: new Map<string, number>(), work: new Map<string, number>() };
  #samples = 0;

  /** Counts samples in, or with -1 out. */
  count(samples: Sample[], step: 1 | -1): void {
    this.#samples += step * samples.length;
    tally(this.#counts.words, samples.map((sample) => sample[1]).join("\t"), step);
    tally(this.#counts.work, samples.map((sample) => sample[2]).join("\t"), step);
  }

  /** Higher for a term that fewer turns have. */
  readonly rarity = (kind: "words" | "work", term: string): number =>
    Math.log((this.#samples + 15) / ((this.#counts[kind].get(term) ?? 0) + 1));
}

/** The groups of one project that new turns are compared with. */
export class LiveGroups {
  readonly #slots = new Map<number, Slot>();
  readonly #counts = new TermCounts();
  readonly #words = new WordIndex<Member>();
  #rankings = 0;

  constructor(groups: LiveGroup[]) {
    for (const given of groups.filter(({ samples }) => samples.length > 0)) {
      const { id, size, samples } = given;
      const slot: Slot = { id, size, members: [], overlap: 0, worth: worthOf(size, samples.at(-1)), given };
      this.#slots.set(id, slot);
      for (const sample of samples) this.#admit(slot, sample);
    }
    this.#counts.count(groups.flatMap(({ samples }) => samples), 1);
  }

  all(): LiveGroup[] {
    return [...this.#slots.values()].map(({ id, size, members, given }) =>
      given ?? { id, size, samples: members.map(({ sample }) => sample) }
    );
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
    slot.given = undefined;
    for (const member of slot.members.filter(({ sample }) => sample[0] === invocationId)) this.#expel(member);
    slot.worth = worthOf(slot.size, slot.members.at(-1)?.sample);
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

  /** Takes a new sample of a turn, if that turn is one that its group is known by. */
  refresh(id: number, sample: Sample): void {
    const member = this.#slots.get(id)?.members.find((member) => member.sample[0] === sample[0]);
    if (!member) return;
    const { members } = member.slot;
    const place = members.indexOf(member);
    this.#expel(member);
    this.#enrol(member.slot, sample);
    members.splice(place, 0, ...members.splice(-1));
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
      if (slot.id === except || slot.overlap < (best[SHORTLIST - 1]?.overlap ?? 0)) continue;
      best.splice(best.findLastIndex(({ overlap, id }) => (overlap - slot.overlap || slot.id - id) > 0) + 1, 0, slot);
      best.length = Math.min(best.length, SHORTLIST);
    }
    for (const slot of touched) slot.overlap = 0;
    return best;
  }

  #rank(turns: Terms[], except?: number): Likeness[] {
    if (++this.#rankings === FEW_RANKINGS) this.#words.indexAll();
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
      for (const slot of this.#slots.values()) {
        if (!least || (slot.worth - least.worth || slot.id - least.id) < 0) least = slot;
      }
      this.#close(least?.id ?? 0);
    }
    const slot: Slot = { id, size: 0, members: [], overlap: 0, worth: 0 };
    this.#slots.set(id, slot);
    return slot;
  }

  #close(id: number): void {
    const slot = this.#slots.get(id);
    if (!slot) return;
    for (const member of [...slot.members]) this.#expel(member);
    this.#slots.delete(id);
  }

  /** The first turns stay, so that a group cannot drift step by step into something else. */
  #trim(slot: Slot): void {
    for (const member of slot.members.slice(SAMPLES / 2, -SAMPLES / 2)) this.#expel(member);
    slot.worth = worthOf(slot.size, slot.members.at(-1)?.sample);
  }

  #admit(slot: Slot, sample: Sample): void {
    const member = { sample, slot };
    slot.members.push(member);
    this.#words.add(member);
  }

  #enrol(slot: Slot, sample: Sample): void {
    slot.given = undefined;
    this.#admit(slot, sample);
    this.#counts.count([sample], 1);
  }

  #expel(member: Member): void {
    const { slot, sample } = member;
    slot.members.splice(slot.members.indexOf(member), 1);
    this.#words.remove(member);
    this.#counts.count([sample], -1);
  }
}

function worthOf(size: number, latest: Sample | undefined): number {
  return (latest?.[4] ?? 0) + Math.min(size - 1, 12) * MINUTES_PER_TURN;
}

function termsOfMember(member: Member): Terms {
  return member.terms ??= termsOf(member.sample);
}
