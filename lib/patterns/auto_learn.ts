// When `mo learn` may run by itself, and what it has cost.
import { type AutoLearnState, hasStore, type Head, transact, type Transaction } from "../memory/mod.ts";
import type { Config } from "../system/config.ts";
import { startDetached } from "../system/detach.ts";
import type { Scope } from "../system/project.ts";
import { isoNow, surroundings } from "../system/surroundings.ts";
import type { HostName } from "../turns/turn.ts";

/** Who wants a call in the background: the user, who has just said yes, or the setting. */
export const OCCASIONS = ["asked", "automatic"] as const;
export type Occasion = typeof OCCASIONS[number];

const NEW_TURNS = 30;
const DAY_MS = 24 * 3600_000;
const MAX_FAILURES = 2;

const UNUSED: AutoLearnState = { calls: 0, tokens: 0, costUsd: 0, failures: 0 };

async function stateIn(transaction: Transaction): Promise<AutoLearnState> {
  return await transaction.table("auto_learn").get() ?? UNUSED;
}

export function readAutoLearn(home: string): Promise<AutoLearnState> {
  return hasStore(home) ? transact(home, stateIn) : Promise.resolve(UNUSED);
}

/** Stores a change, and gives the state as it was before. */
export async function amendAutoLearn(
  transaction: Transaction,
  change: (state: AutoLearnState) => Partial<AutoLearnState>,
): Promise<AutoLearnState> {
  const state = await stateIn(transaction);
  transaction.table("auto_learn").set("", { ...state, ...change(state) });
  return state;
}

export const hasStopped = ({ failures }: AutoLearnState): boolean => failures >= MAX_FAILURES;

/**
 * `due` means that the caller is to start a call. That is counted here, and as a failure until it succeeds, so that
 * neither a crash nor two hooks at once can lead to paying twice.
 */
export async function claimAutoLearn(
  transaction: Transaction,
  { unlearned = 0 }: Head,
  config: Config,
): Promise<"off" | "on" | "due"> {
  const state = config.auto_learn && await stateIn(transaction);
  if (!state || hasStopped(state)) return "off";
  const isRecent = Math.abs(surroundings.now() - Date.parse(state.lastCallAt ?? "")) < DAY_MS;
  if (unlearned < NEW_TURNS || isRecent) return "on";
  await amendAutoLearn(transaction, ({ failures }) => ({ lastCallAt: isoNow(), failures: failures + 1 }));
  return "due";
}

/** Whether to offer a call: the user has never answered that here, or there is enough that is new since. */
export function isWorthOffering({ unlearned = 0, unlearnedWhenAsked }: Head): boolean {
  return unlearnedWhenAsked === undefined || unlearned - unlearnedWhenAsked >= NEW_TURNS;
}

/** True once: after the user's first `mo learn`, unless they have found the setting already. */
export async function mentionAutoLearn(transaction: Transaction, config: Config): Promise<boolean> {
  const { mentioned } = await amendAutoLearn(transaction, () => ({ mentioned: true }));
  return !mentioned && !config.auto_learn;
}

export function startLearning({ home, project }: Scope, host: HostName, occasion: Occasion): void {
  startDetached(home, ["learn", "--project", project.root, "--host", host, "--background", occasion]);
}
