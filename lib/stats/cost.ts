// What mo has added to a project's conversations. No host says how many tokens that was, so it is given in bytes.
import { everyTurn } from "../memory/mod.ts";
import { conversationOf } from "../turns/chronology.ts";
import { sum } from "./figures.ts";
import type { History } from "./history.ts";

export function briefingCost(history: History): { conversations: number; bytes: number } {
  const sizes = new Map<string, number>();
  for (const turn of everyTurn(history)) {
    const conversation = conversationOf(turn);
    // A turn has the bytes of all its conversation's briefings so far.
    if (turn.briefings) sizes.set(conversation, Math.max(turn.briefings.size, sizes.get(conversation) ?? 0));
  }
  return { conversations: sizes.size, bytes: sum([...sizes.values()]) };
}
