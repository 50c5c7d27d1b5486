// Everything that was tried in a conversation, in order, its subagents' work included.
import { Conversation } from "../hosts/conversation.ts";
import { HOSTS } from "../hosts/hosts.ts";
import type { Transcript } from "../hosts/transcript.ts";
import { statIfExists } from "../system/files.ts";
import { asString } from "../system/json.ts";
import { isAgent } from "../turns/action_kinds.ts";
import { shellOperations } from "../turns/shell/actions.ts";
import { isOutside } from "../turns/shell/folders.ts";
import { type Operation, operationsOf, type ToolCall } from "../turns/tool_call.ts";
import type { Turn } from "../turns/turn.ts";

/** What the person ran in the host themselves. Its status is not read. */
export function callsByHand({ ranByHand }: Transcript): ToolCall[] {
  return ranByHand.map(({ line, time }) => ({ operations: shellOperations(line, "sh"), time }));
}

export function inOrder(calls: ToolCall[]): ToolCall[] {
  return calls.toSorted(({ time: a = "" }, { time: b = "" }) => a < b ? -1 : Number(a > b));
}

/** What a subagent did while the turn lasted, or undefined if it was not at work then. */
function subagentCalls(path: string, { host, cwd = "", timestamp, endedAt }: Turn): ToolCall[] | undefined {
  if (Number(statIfExists(path)?.mtime) < Date.parse(timestamp)) return undefined;
  const { subagents, transcripts } = HOSTS[host];
  const conversation = new Conversation(path, { host, cwd });
  const reader = transcripts.reader(conversation);
  const start = { offset: 0, line: 0 };
  // Its task may have come in a form that opens no turn.
  conversation.prompt({ id: "", host, line: 0, timestamp, prompt: "" }, start);
  conversation.respond(timestamp);
  let count = 0;
  for (const record of subagents.ownRecords(path)) {
    const time = asString(record.timestamp);
    if (time >= timestamp && time <= endedAt) reader.read(record, { ...start, line: count++ });
  }
  return count > 0 ? conversation.takeOpen().flatMap(({ turn }) => turn.calls) : undefined;
}

/** The calls of a turn in that transcript, and of its subagents. */
export function callsWithSubagents(turn: Turn, transcript: string): ToolCall[] {
  if (turn.subagents.length === 0) return turn.calls;
  const read = HOSTS[turn.host].subagents.filesOf(transcript, turn).map((path) => subagentCalls(path, turn))
    .filter((calls) => calls !== undefined);
  const agents = operationsOf(turn).filter(({ action }) => isAgent(action));
  if (read.length < agents.length) { for (const agent of agents) agent.unread = true; }
  return inOrder([...turn.calls, ...read.flat()]);
}

/** Whether it changed a file of the project's. The model's own notes, kept elsewhere, outdate no check. */
export function isEdit({ action, file = "" }: Operation): boolean {
  return (action === "Edit" || action === "Delete") && !isOutside(file);
}

/** Whether the command ran in a folder outside the conversation's, which may be another repository. */
export function isElsewhere({ command = "", folder = "" }: Operation): boolean {
  const [, named = ""] = /^git -C ["']?(.*)/.exec(command) ?? [];
  return isOutside(folder) || isOutside(named);
}
