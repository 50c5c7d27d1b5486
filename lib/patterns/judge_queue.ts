import type { JudgeCase, JudgeState, Transaction } from "../memory/mod.ts";
import { isoNow } from "../system/surroundings.ts";

const MAX_QUEUED = 20;

/** Today's state. Yesterday's cases are dropped, so that no backlog is ever paid for. */
export async function judgeState(transaction: Transaction): Promise<JudgeState> {
  const day = isoNow().slice(0, 10);
  const stored = await transaction.table("judge").get();
  return stored?.day === day ? stored : { day, calls: 0, queue: [] };
}

/** Queues a case if the day's cap leaves room for it, and tells whether any are waiting. */
export async function queueCase(
  transaction: Transaction,
  next: JudgeCase | undefined,
  dailyCap: number,
): Promise<boolean> {
  const state = await judgeState(transaction);
  if (next && state.queue.length < Math.min(MAX_QUEUED, dailyCap - state.calls)) {
    state.queue.push(next);
    transaction.table("judge").set("", state);
  }
  return state.queue.length > 0 && state.calls < dailyCap;
}

/** Takes the next case. Its call is counted now, so that a crash cannot lead to paying twice. */
export async function takeCase(transaction: Transaction, dailyCap: number): Promise<JudgeCase | undefined> {
  const { day, calls, queue: [next, ...queue] } = await judgeState(transaction);
  if (!next || calls >= dailyCap) return undefined;
  transaction.table("judge").set("", { day, calls: calls + 1, queue });
  return next;
}
