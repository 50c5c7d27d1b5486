import type { LaunchFacts } from "../hosts/launch.ts";

/** What model calls have used. */
export interface Spend {
  /** Input and output, without the input that was read from a cache. */
  tokens: number;
  /** Absent while no call has had a price. */
  costUsd?: number | undefined;
}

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

export type SpendCap = { unit: "usd" | "tokens"; limit: number };

/** The cap that `--max-cost` sets on a host. */
export function capFor(maxCostUsd: number, host: { reportsCost: boolean }): SpendCap {
  if (host.reportsCost) return { unit: "usd", limit: maxCostUsd };
  return { unit: "tokens", limit: Math.ceil(maxCostUsd * TOKENS_PER_USD) };
}

function describeCap({ unit, limit }: SpendCap): string {
  return unit === "usd" ? dollars(limit) : tokens(limit);
}

/** Why no further call may start, if the cap is reached. */
export function capReached(cap: SpendCap | undefined, spent: Spend): string | undefined {
  if (!cap || (cap.unit === "usd" ? spent.costUsd ?? 0 : spent.tokens) < cap.limit) return undefined;
  return `The limit of ${describeCap(cap)} is reached (${describeSpend(spent)} used). Raise --max-cost to go on.`;
}

/** The `maxCostUsd` of the next call. A cap in tokens can only be checked between calls. */
export function costLeft(cap: SpendCap | undefined, spent: Spend): number | undefined {
  return cap?.unit === "usd" ? cap.limit - (spent.costUsd ?? 0) : undefined;
}
