// The past calls that a check would have stopped, by the same judge that will stop the next ones.
import { DEFAULT_HOST } from "../hosts/profiles.ts";
import { Transcript } from "../hosts/transcript.ts";
import type { Invocation } from "../memory/mod.ts";
import type { Check } from "../rules/check.ts";
import { exists } from "../system/files.ts";
import { shellCall } from "../turns/call_reading.ts";
import { conversationOf, oldestFirst } from "../turns/chronology.ts";
import type { ToolCall } from "../turns/tool_call.ts";
import { type Act, actsOf, folderOf, hasRun, pathFrom, type Timeline, untilEndOf, type Workspace } from "./act.ts";
import { checkedOutBy } from "./branch.ts";
import { readHistory } from "./history.ts";
import { judgeCall, judgeTurn, type Verdict } from "./judge.ts";
import { shownCall } from "./shown.ts";
import { workspaceAt } from "./workspace.ts";

export interface PastStop {
  transcript: string | null;
  /** The call's line. Where the transcript is gone, its prompt's. */
  line: number | null;
  timestamp: string;
  call: string;
}

export interface BackTest {
  /** The oldest first. */
  stops: PastStop[];
  /** The conversations that were tried. */
  conversations: number;
  /** Those that could not be, since their transcript is gone and memory does not hold every call. */
  untried: number;
}

/** The branch in the conversation's own worktree at each call: as the host logged it, or as checked out since. */
function pastBranches(acts: Act[], isOwn: (folder: string, call: Act) => boolean): Map<ToolCall, [string, Act]> {
  const branches = new Map<ToolCall, [string, Act]>();
  let [logged, branch] = ["", ""];
  for (const act of acts) {
    const named = act.call.logged?.branch;
    if (named && named !== logged) branch = logged = named;
    if (!branches.has(act.call)) branches.set(act.call, [branch, act]);
    if (isOwn(folderOf(act), act) && hasRun(act) && act.result !== "failed") branch = checkedOutBy(act) ?? branch;
  }
  return branches;
}

function withPastBranches(timeline: Timeline): Timeline {
  const { acts, workspace } = timeline;
  const isOwn = (folder: string, { cwd }: Act): boolean =>
    workspace.placeOf(folder)?.root === workspace.placeOf(cwd)?.root;
  const branches = pastBranches(acts, isOwn);
  const branchAt: Workspace["branchAt"] = (folder, call) => {
    const [branch, act] = branches.get(call) ?? [];
    return act && isOwn(folder, act) ? branch : undefined;
  };
  return { ...timeline, workspace: { ...workspace, branchAt } };
}

function callVerdicts(check: Check, timeline: Timeline): Verdict[] {
  return timeline.acts.map((act, at, acts) =>
    act.call === acts[at - 1]?.call ? undefined : judgeCall(check, timeline, at)
  );
}

/** The root of the worktree that a past conversation was in, which may be gone. */
async function rootOf(transcript: string, stored: Invocation[]): Promise<string | undefined> {
  for await (const { turn: { id, cwd } } of new Transcript(transcript).turns()) {
    const own = stored.find((turn) => turn.id === id);
    if (own && cwd) return own.folder ? cwd.slice(0, -own.folder.length - 1) : cwd;
  }
  return undefined;
}

/** Only in the turns that are stored, which no opt-out covers and nobody has asked to forget. */
async function stopsInTranscript(
  check: Check,
  transcript: string,
  stored: Invocation[],
  root: string,
): Promise<PastStop[]> {
  const cwd = await rootOf(transcript, stored) ?? root;
  const source = {
    host: stored[0]?.host ?? DEFAULT_HOST,
    transcript,
    cwd,
    workspace: workspaceAt(cwd),
    deadline: Infinity,
  };
  const history = await readHistory(source, 0);
  if (!history) return [];
  const timeline = withPastBranches(history);
  const verdicts = check.form === "after"
    ? history.requests.map(({ turn }) =>
      turn.interrupted ? undefined : judgeTurn(check, untilEndOf(turn, timeline), turn)
    )
    : callVerdicts(check, timeline);
  const ids = new Set(stored.map(({ id }) => id));
  return verdicts.flatMap((breach) => {
    if (typeof breach !== "object" || !ids.has(breach.act.turn?.id ?? "")) return [];
    const { line = null, time: timestamp = "" } = breach.act.call.logged ?? {};
    return { transcript: breach.act.transcript, line, timestamp, call: shownCall(breach) };
  });
}

function stopsInMemory(
  check: Check,
  { calls, timestamp, transcript: path, line, folder = "" }: Invocation,
  root: string,
  workspace: Workspace,
): PastStop[] {
  const cwd = pathFrom(root, folder || ".");
  const acts = calls.flatMap((call) => {
    const whole = call.commandLine ? shellCall(call.commandLine, "sh", { cwd, ranIn: call.folder ?? "" }) : call;
    return actsOf(whole, { cwd, transcript: "", turn: undefined }, workspace);
  });
  return callVerdicts(check, { acts, isWhole: true, workspace }).flatMap((breach) =>
    typeof breach === "object"
      ? { transcript: path ?? null, line: line ?? null, timestamp, call: shownCall(breach) }
      : []
  );
}

/** Tries a check on the stored turns of the project at `root`. */
export async function backTest(check: Check, turns: Invocation[], root: string): Promise<BackTest> {
  const conversations = Map.groupBy(turns.filter(({ withdrawn }) => !withdrawn), conversationOf);
  const stops: PastStop[] = [];
  // Memory does not say which branch was checked out.
  const branchless = { ...workspaceAt(root), branchAt: () => undefined };
  let untried = 0;
  for (const stored of conversations.values()) {
    const transcript = stored[0]?.transcript ?? "";
    if (exists(transcript)) stops.push(...await stopsInTranscript(check, transcript, stored, root));
    else if (check.form === "never") {
      stops.push(...stored.flatMap((turn) => stopsInMemory(check, turn, root, branchless)));
    } else untried++;
  }
  return { stops: oldestFirst(stops), conversations: conversations.size - untried, untried };
}
