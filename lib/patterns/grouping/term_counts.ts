import type { Sample } from "../../memory/mod.ts";

function tally(counts: Map<string, number>, joined: string, step: number): void {
  const terms = joined.split("\t");
  for (let i = 0; i < terms.length; i++) {
    const term = terms[i] ?? "";
    counts.set(term, (counts.get(term) ?? 0) + step);
  }
}

/** How many sampled turns have each word and each deed. */
export class TermCounts {
  readonly #counts = { words: new Map<string, number>(), deeds: new Map<string, number>() };
  #samples = 0;

  /** Counts samples in, or with -1 out. */
  count(samples: Sample[], step: 1 | -1): void {
    this.#samples += step * samples.length;
    tally(this.#counts.words, samples.map((sample) => sample[1]).join("\t"), step);
    tally(this.#counts.deeds, samples.map((sample) => sample[2]).join("\t"), step);
  }

  /** Higher for a term that fewer turns have. */
  readonly rarity = (kind: "words" | "deeds", term: string): number =>
    Math.log((this.#samples + 15) / ((this.#counts[kind].get(term) ?? 0) + 1));
}
