// Judges a call that is about to run, reading no more of the conversation than its checks need.
import { PROFILES } from "../hosts/profiles.ts";
import { exists, sizeOf } from "../system/files.ts";
import { readTextAt } from "../system/lines.ts";
import { surroundings } from "../system/surroundings.ts";
import { isAgent } from "../turns/action_kinds.ts";
import type { ToolCall } from "../turns/tool_call.ts";
import type { Act, Timeline } from "./act.ts";
import { type History, type HistorySource, readBack } from "./history.ts";

export interface PendingCall {
  id: string;
  call: ToolCall;
  acts: Act[];
}

/** What a judge makes of the call whose acts begin at `start`. `isSettled` is false while it needs to see further back. */
export type CallJudge<T> = (timeline: Timeline, start: number) => { found: T[]; isSettled: boolean };

/** A host that logs late has caught up by then. */
const CATCH_UP_MS = 300;
const POLL_MS = 25;
/** A call that has just been logged is this near the end. */
const TAIL_BYTES = 128 * 1024;
/** A transcript that has been still for this long is not about to change, unless it awaits a result. */
const QUIET_MS = 2000;

const isOpen = ({ call }: Act): boolean => call.logged?.hasResult === false;

/** The acts before the call, and whether the transcript has the call and the result of the one before it. */
function actsBefore(
  { acts }: History,
  { id, call }: PendingCall,
): { acts: Act[]; isLogged: boolean; awaitsResult: boolean } {
  const isSame = (act: Act): boolean =>
    isOpen(act) && call.commandLine !== undefined && act.call.commandLine === call.commandLine;
  const byId = id ? acts.findIndex((act) => act.call.logged?.id === id) : -1;
  // The calls in a script have other ids than the transcript gives them, and are all logged before the first runs.
  const turn = acts.at(-1)?.turn;
  const at = byId >= 0 ? byId : acts.findIndex((act) => act.turn === turn && isSame(act));
  const own = acts[at];
  const before = acts.filter((act, there) => !own || there < at || (act.transcript !== own.transcript && !isOpen(act)));
  const previous = before.findLast((act) => act.transcript === (own?.transcript ?? act.transcript));
  return {
    acts: before,
    isLogged: own !== undefined,
    awaitsResult: !!previous && isOpen(previous) && !isAgent(previous.action),
  };
}

async function catchUp({ host, transcript }: HistorySource, isLogged: () => boolean | Promise<boolean>): Promise<void> {
  if (!PROFILES[host].abilities.logsLate || !transcript) return;
  for (const patience = performance.now() + CATCH_UP_MS; performance.now() < patience && !await isLogged();) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** Waits until a host that logs late has logged the call and the result of the one before it, or should have. */
export function awaitLog(pending: PendingCall, source: HistorySource): Promise<void> {
  return catchUp(source, async () => {
    const read = await readBack(source, (history) => ({ answer: actsBefore(history, pending), isSettled: true }));
    return read !== undefined && read.answer.isLogged && !read.answer.awaitsResult;
  });
}

/** The same for a command of mo's own, which is no act of its turn, and so is known only by its id. */
export function awaitOwnCall(id: string, source: HistorySource): Promise<void> {
  return catchUp(source, () => {
    const size = sizeOf(source.transcript);
    const start = Math.max(0, size - TAIL_BYTES);
    return id !== "" && size > 0 && readTextAt(source.transcript, start, size - start).includes(id);
  });
}

/** What the judge finds, and whether the conversation could be read as far as it needed in time. */
export async function judgePending<T>(
  pending: PendingCall,
  source: HistorySource,
  judge: CallJudge<T>,
): Promise<{ found: T[]; isInTime: boolean }> {
  const { transcript, workspace } = source;
  const own = pending.acts;
  const alone = judge({ acts: own, isWhole: false, workspace }, 0);
  if (alone.isSettled) return { found: alone.found, isInTime: true };
  const withHistory = (history: History): { answer: { found: T[]; isBehind: boolean }; isSettled: boolean } => {
    const { acts, isLogged, awaitsResult } = actsBefore(history, pending);
    const turn = history.requests.at(-1)?.turn;
    const { found, isSettled } = judge(
      { ...history, acts: [...acts, ...own.map((act) => ({ ...act, turn }))] },
      acts.length,
    );
    // A conversation with nothing on disk shows nothing to be missing.
    const isBlank = history.isWhole && history.acts.length === 0 && !turn?.id;
    const mayLag = found.length > 0 || surroundings.now() - history.modified < QUIET_MS;
    return {
      answer: { found: isBlank ? alone.found : found, isBehind: awaitsResult || (!isLogged && mayLag) },
      isSettled,
    };
  };
  let read = await readBack(source, withHistory);
  if ((read?.answer.isBehind ?? true) && PROFILES[source.host].abilities.logsLate) {
    await awaitLog(pending, source);
    read = await readBack(source, withHistory);
  }
  return { found: read?.answer.found ?? alone.found, isInTime: read?.isSettled ?? !exists(transcript) };
}
