import { costLeft, type Spend, type SpendCap } from "./spend.ts";

/** Shares what is left under a cap in dollars among calls that run at once, so that together they keep to it. */
export class Purse {
  readonly #cap: SpendCap | undefined;
  readonly #spent: () => Spend;
  readonly #shares = new Set<{ amount: number; returned: Promise<unknown> }>();
  #askers = 0;

  constructor(cap: SpendCap | undefined, spent: () => Spend) {
    this.#cap = cap;
    this.#spent = spent;
  }

  #free(): number {
    return [...this.#shares].reduce((left, { amount }) => left - amount, costLeft(this.#cap, this.#spent()) ?? 0);
  }

  /** Makes a call with its share, waiting while others hold it all. The call must record its spend before it ends. */
  async lend<T>(call: (maxCostUsd: number | undefined) => Promise<T>): Promise<T> {
    if (this.#cap?.unit !== "usd") return call(undefined);
    this.#askers++;
    // Lets the other steps that start at this moment be counted.
    await Promise.resolve();
    while (this.#shares.size > 0 && this.#free() < 1e-6) {
      await Promise.race([...this.#shares].map(({ returned }) => returned));
    }
    const amount = Math.max(0, this.#free()) / this.#askers--;
    const result = call(amount);
    const giveBack = (): boolean => this.#shares.delete(share);
    const share = { amount, returned: result.then(giveBack, giveBack) };
    this.#shares.add(share);
    return result;
  }
}
