import type { Facts } from "../hosts/conversation.ts";
import {
  cursorKey,
  cursorsIn,
  makeCursor,
  type Pattern,
  ProjectMemory,
  resumePoint,
  type Transaction,
} from "../memory/mod.ts";
import type { Turn } from "../turns/turn.ts";
import { Intake, type Intaken, type Policy } from "./intake.ts";
import { type Recorded, Recorder } from "./recorder.ts";

/** With a long backlog, a hook stops between turns after this share of its time or this many, and leaves the rest. */
const TIME_SHARE = 1 / 12;
const MAX_TURNS = 200;

export interface CatchUpOptions extends Policy {
  transcript: string;
  projectId: string;
  /** Set by the Stop hook for its own transcript, whose last turn has ended with this reply. */
  finalReply?: string;
  /** The `performance.now()` time at which to stop even inside a turn. */
  deadline: number;
  /** Make the last turn's pattern ready, as `mo remember` asks. */
  rememberLast?: boolean;
}

export interface CaughtUp {
  /** Call `save` on it before the transaction ends. */
  recorder: Recorder;
  facts: Facts;
  /** False if some of the transcript is still unread. */
  isDone: boolean;
  last: Turn | undefined;
  /** The pattern that the last turn counts towards. */
  pattern: Pattern | undefined;
  /** Whether the last turn was recorded just now. */
  isNew: boolean;
}

/** Records what is new in a transcript since its cursor. */
export async function catchUp(transaction: Transaction, options: CatchUpOptions): Promise<CaughtUp> {
  const { transcript, projectId, finalReply = "", deadline } = options;
  const [cursors, key] = [cursorsIn(transaction), cursorKey(transcript)];
  const cursor = await cursors.get(key);
  const from = resumePoint(transcript, cursor);
  const intake = new Intake(transcript, options, { from, finalReply, deadline });
  const stopAt = performance.now() + (deadline - performance.now()) * TIME_SHARE;
  const read: Intaken[] = [];
  let isDone = true;
  for await (const request of intake.requests()) {
    read.push(request);
    isDone = request.open || read.length < 2 || (read.length < MAX_TURNS && performance.now() < stopAt);
    if (!isDone) break;
  }
  isDone &&= !intake.transcript.abandonedAt;

  const last = isDone ? read.at(-1) : undefined;
  if (last && options.rememberLast) last.arrival = intake.arrival(last.turn, true);
  const expected = read.flatMap(({ arrival }) => arrival?.invocation ?? []);
  const recorder = await Recorder.open(new ProjectMemory(transaction, projectId), options.config.threshold, expected);
  let outcome: Recorded | undefined;
  for (const { arrival } of read) outcome = arrival && await recorder.record(arrival);
  if (intake.bookmark.offset !== (cursor?.bookmark.offset ?? 0)) {
    // What an older reader stored is left for `scan` to read again.
    const reader = cursor && from.offset > 0 && { reader: cursor.reader };
    cursors.set(key, { ...makeCursor(transcript, intake.bookmark, projectId), ...reader });
  }
  const { pattern, isNew = false } = (last && outcome) ?? {};
  return { recorder, facts: intake.transcript.facts, isDone, last: last?.turn, pattern, isNew };
}
