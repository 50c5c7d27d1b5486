import type { Sample } from "../../memory/mod.ts";

/** Finds the samples that have a word. It indexes only the words asked about, until it is told to index all. */
export class WordIndex<Holder extends { sample: Sample }> {
  readonly #all = new Set<Holder>();
  readonly #byWord = new Map<string, Holder[]>();
  #isComplete = false;

  add(holder: Holder): void {
    this.#all.add(holder);
    if (this.#isComplete || this.#byWord.size > 0) this.#index(holder);
  }

  remove(holder: Holder): void {
    this.#all.delete(holder);
    for (const word of holder.sample[1].split("\t")) {
      const holders = this.#byWord.get(word);
      holders?.splice(holders.indexOf(holder), 1);
    }
  }

  indexAll(): void {
    this.#byWord.clear();
    this.#isComplete = true;
    for (const holder of this.#all) this.#index(holder);
  }

  holdersOf(word: string): readonly Holder[] {
    let holders = this.#byWord.get(word);
    if (holders || this.#isComplete) return holders ?? [];
    this.#byWord.set(word, holders = []);
    for (const holder of this.#all) {
      const words = holder.sample[1];
      if (words.includes(word) && `\t${words}\t`.includes(`\t${word}\t`)) holders.push(holder);
    }
    return holders;
  }

  #index(holder: Holder): void {
    for (const word of holder.sample[1].split("\t")) {
      if (!this.#byWord.get(word)?.push(holder) && this.#isComplete) this.#byWord.set(word, [holder]);
    }
  }
}
