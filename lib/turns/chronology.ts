// In which order, and in which conversations, stored turns were made.
import type { Invocation } from "./evidence.ts";

/** Tells one conversation from another. A turn from another machine has only its day to go by. */
export function conversationOf({ transcript, timestamp }: Invocation): string {
  return transcript ?? timestamp.slice(0, 10);
}

export function countConversations(turns: Invocation[]): number {
  return new Set(turns.map(conversationOf)).size;
}

export function oldestFirst<T extends { timestamp: string }>(turns: T[]): T[] {
  return [...turns].sort((a, b) => a.timestamp < b.timestamp ? -1 : Number(a.timestamp > b.timestamp));
}
