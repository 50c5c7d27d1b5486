// Reads what was done in a conversation: by the model, by its subagents, and by the person's own commands.
import { Conversation, type ReadTurn } from "../hosts/conversation.ts";
import { READERS } from "../hosts/readers.ts";
import { requestsIn } from "../hosts/requests.ts";
import { Transcript } from "../hosts/transcript.ts";
import { sizeOf, statIfExists } from "../system/files.ts";
import { isAgent } from "../turns/action_kinds.ts";
import { shellCall } from "../turns/call_reading.ts";
import { operationsOf, type ToolCall } from "../turns/tool_call.ts";
import type { HostName, Turn } from "../turns/turn.ts";
import { actsOf, type Timeline, type Workspace } from "./act.ts";

export interface HistorySource {
  host: HostName;
  transcript: string;
  /** The file of the subagent that is at work, where the conversation's own may not name it yet. */
  subagent?: string | undefined;
  /** The conversation's folder, until the transcript names it. */
  cwd: string;
  workspace: Workspace;
  /** The `performance.now()` time at which to give up. */
  deadline: number;
}

export interface History extends Timeline {
  /** One that began before the reading did has no id. */
  requests: ReadTurn[];
  /** When any of its files last changed. */
  modified: number;
}

/** The end of a transcript is read first, and this many times more for as long as that does not settle the matter. */
const FIRST_REACH = 128 * 1024;
const GROWTH = 8;

interface Entry {
  call: ToolCall;
  time: string;
  transcript: string;
  cwd: string;
}

function entriesOf({ calls, cwd = "" }: Turn, transcript: string): Entry[] {
  return calls.map((call) => ({ call, time: call.logged?.time ?? "", transcript, cwd }));
}

function subagentEntries(path: string, { host, cwd }: HistorySource): Entry[] {
  const { subagents, transcripts } = READERS[host];
  const conversation = new Conversation(path, { host, cwd });
  const reader = transcripts.reader(conversation);
  // Its task may have come in a form that opens no turn.
  conversation.joinUnderWay(host, { offset: 0, line: 0 });
  for (const [line, record] of subagents.ownRecords(path)) {
    conversation.position.line = line + 1;
    reader.read(record, { offset: 0, line });
  }
  return conversation.takeOpen().flatMap(({ turn }) => entriesOf(turn, path));
}

/** A skill that the person named in the prompt was taken up with no call. */
function namedSkill({ prompt, timestamp, cwd = "" }: Turn, transcript: string): Entry[] {
  const [, name] = /^[/$]([\w:-]+)(?:\s|$)/.exec(prompt) ?? [];
  return name ? [{ call: { operations: [{ action: `Skill(${name})` }] }, time: timestamp, transcript, cwd }] : [];
}

/** Marks the agents of a turn in which fewer files were written than agents began. */
function markUnread(turns: Turn[], modified: number[]): void {
  for (const turn of turns) {
    const agents = operationsOf(turn).filter(({ action }) => isAgent(action));
    const written = modified.filter((time) => !(time < Date.parse(turn.timestamp)));
    if (written.length < agents.length) { for (const agent of agents) agent.unread = true; }
  }
}

/** The conversation from a byte on. Undefined if it is not on disk, or there was no time to read it. */
export async function readHistory(source: HistorySource, offset: number): Promise<History | undefined> {
  const { host, transcript: path, cwd, workspace, deadline } = source;
  if (!statIfExists(path)?.isFile) return undefined;
  const from = { offset, line: 0, facts: { host, cwd: offset > 0 ? cwd : "" } };
  const transcript = new Transcript(path, { from, deadline, everyCallOf: host });
  const requests: ReadTurn[] = [];
  for await (const request of requestsIn(transcript)) requests.push(request);
  if (transcript.abandonedAt) return undefined;
  const turns = requests.map(({ turn }) => turn).filter(({ id }) => !transcript.undone.has(id));
  const own = turns.flatMap((turn) =>
    [...namedSkill(turn, path), ...entriesOf(turn, path)].map((entry) => ({ ...entry, turn }))
  );
  const since = offset > 0 ? own[0]?.time ?? "" : "";

  const withAgents = turns.filter((turn, at) => turn.subagents.length > 0 || at === turns.length - 1);
  const found = withAgents.flatMap((turn) => READERS[host].subagents.filesOf(path, turn));
  const files = [...new Set([...found, ...source.subagent ? [source.subagent] : []])]
    .map((file) => ({ file, modified: Number(statIfExists(file)?.mtime ?? 0) }))
    .filter(({ modified }) => modified > 0 && !(modified < Date.parse(since)));
  markUnread(turns, files.map(({ modified }) => modified));
  const others = transcript.ranByHand.map(({ line, time }): Entry => (
    { call: shellCall(line, "sh", { cwd, ranIn: cwd }), time, transcript: path, cwd }
  ));
  for (const { file } of files) {
    if (performance.now() > deadline) return undefined;
    others.push(...subagentEntries(file, source).filter(({ time }) => time >= since));
  }
  const placed = others.map((entry) => ({
    ...entry,
    turn: turns.findLast(({ timestamp }) => timestamp <= entry.time),
  }));
  const entries = placed.length > 0
    ? [...own, ...placed].sort(({ time: a }, { time: b }) => a < b ? -1 : Number(a > b))
    : own;
  return {
    requests,
    acts: entries.flatMap(({ call, time: _, ...setting }) =>
      actsOf(call, { ...setting, cwd: setting.cwd || cwd }, workspace)
    ),
    isWhole: offset === 0,
    workspace,
    modified: Math.max(Number(statIfExists(path)?.mtime), ...files.map(({ modified }) => modified)),
  };
}

/**
 * Reads further and further back, from before `start`, until `judge` has no more need to, and gives its last answer.
 * Undefined if there was none to judge.
 */
export async function readBack<T>(
  source: HistorySource,
  judge: (history: History) => { answer: T; isSettled: boolean },
  start: number = sizeOf(source.transcript),
): Promise<{ answer: T; isSettled: boolean } | undefined> {
  let last;
  for (let reach = FIRST_REACH;; reach *= GROWTH) {
    const history = await readHistory(source, Math.max(0, start - reach));
    if (!history) return last;
    last = judge(history);
    if (last.isSettled || history.isWhole) return last;
  }
}
