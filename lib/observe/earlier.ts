// What went before a turn in its conversation, back to the last edit.
import type { Bookmark } from "../hosts/conversation.ts";
import { Transcript } from "../hosts/transcript.ts";
import { mainOperations, type ToolCall } from "../turns/tool_call.ts";
import type { Turn } from "../turns/turn.ts";
import { callsByHand, callsWithSubagents, inOrder, isEdit } from "./calls.ts";

export interface Earlier {
  /** In order, from at least as far back as the last edit. */
  calls: ToolCall[];
  /** What the person said in the turns that were read. */
  said: string[];
  /** False if the last edit was too far back to reach in time, so that any check may have run. */
  isWhole: boolean;
}

/** How far back from the turn is read: a little first, and more while no edit is found. */
const REACHES = [2 ** 20, 8 * 2 ** 20, 64 * 2 ** 20];

/** Reads back from the turn that starts there, until the `performance.now()` time `deadline` at the latest. */
export async function readEarlier(path: string, start: Bookmark, deadline: number): Promise<Earlier> {
  for (const reach of REACHES) {
    const offset = Math.max(0, start.offset - reach);
    const facts = offset > 0 ? { ...start.facts, trail: [] } : {};
    const transcript = new Transcript(path, { from: { offset, line: 0, facts }, deadline });
    const turns: Turn[] = [];
    for await (const read of transcript.turns()) {
      if (read.start.offset >= start.offset) break;
      turns.push(read.turn);
    }
    if (transcript.abandonedAt) break;
    const done: ToolCall[] = [];
    const hasEdit = (): boolean => done.flatMap(mainOperations).some(isEdit);
    for (const turn of turns.toReversed()) if (!hasEdit()) done.unshift(...callsWithSubagents(turn, path));
    if (offset > 0 && !hasEdit()) continue;
    const said = turns.flatMap(({ prompt, remarks }) => [prompt, ...remarks.map(({ text }) => text)]);
    return { calls: inOrder([...done, ...callsByHand(transcript)]), said, isWhole: true };
  }
  return { calls: [], said: [], isWhole: false };
}
