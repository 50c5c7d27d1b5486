import * as v from "valibot";
import type { LaunchFacts } from "../hosts/launch.ts";

const AMOUNT = v.pipe(v.number(), v.minValue(0));

export const SPEND = v.object({
  /** Input and output, without the input that was read from a cache. */
  tokens: AMOUNT,
  /** Absent while no call has had a price. */
  costUsd: v.optional(AMOUNT),
});

/** What model calls have used. */
export type Spend = v.InferOutput<typeof SPEND>;

export const NO_SPEND: Spend = { tokens: 0 };

export function spendOf({ usage, costUsd }: Pick<LaunchFacts, "usage" | "costUsd">): Spend {
  return { tokens: Math.max(0, usage.input - usage.cachedInput) + usage.output, costUsd };
}

export function addSpend(a: Spend, b: Spend): Spend {
  const isPriced = a.costUsd !== undefined || b.costUsd !== undefined;
  const sum = Math.round(((a.costUsd ?? 0) + (b.costUsd ?? 0)) * 1e9) / 1e9;
  return { tokens: a.tokens + b.tokens, costUsd: isPriced ? sum : undefined };
}

function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

function tokens(count: number): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ",")} tokens`;
}

/** `12,300 tokens, $0.42`; empty if nothing was used. */
export function describeSpend(spend: Spend): string {
  return [spend.tokens && tokens(spend.tokens), spend.costUsd && dollars(spend.costUsd)].filter(Boolean).join(", ");
}

/** What a dollar of `--max-cost` buys where the host gives no price. It is a convention, not a tariff. */
export const TOKENS_PER_USD = 100_000;

/** The cap that `--max-cost` sets on a run. Calls that run at once share what is left, so that together they keep to it. */
export class Budget {
  readonly #maxCostUsd: number;
  readonly #inDollars: boolean;
  readonly #spent: () => Spend;
  readonly #shares = new Set<{ amount: number; returned: Promise<unknown> }>();
  #askers = 0;

  constructor(maxCostUsd: number | undefined, host: { reportsCost: boolean }, spent: () => Spend) {
    this.#maxCostUsd = maxCostUsd ?? Infinity;
    this.#inDollars = host.reportsCost;
    this.#spent = spent;
  }

  /** Why no further call may start, if the cap is reached. */
  get exhausted(): string | undefined {
    const [spent, maxTokens] = [this.#spent(), Math.ceil(this.#maxCostUsd * TOKENS_PER_USD)];
    if (this.#inDollars ? (spent.costUsd ?? 0) < this.#maxCostUsd : spent.tokens < maxTokens) return undefined;
    const limit = this.#inDollars ? dollars(this.#maxCostUsd) : tokens(maxTokens);
    return `The limit of ${limit} is reached (${describeSpend(spent)} used). Raise --max-cost to go on.`;
  }

  #free(): number {
    const left = this.#maxCostUsd - (this.#spent().costUsd ?? 0);
    return [...this.#shares].reduce((free, { amount }) => free - amount, left);
  }

  /**
   * Makes a call with its share, waiting while others hold it all. The call must record its spend before it ends.
   * A cap in tokens gives no share: it can only be checked between calls.
   */
  async share<T>(call: (maxCostUsd: number | undefined) => Promise<T>): Promise<T> {
    if (!this.#inDollars || this.#maxCostUsd === Infinity) return call(undefined);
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
