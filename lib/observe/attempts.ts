// Everything that was tried in a conversation, action by action and in order, its subagents' work included.
import { Conversation } from "../hosts/conversation.ts";
import { HOSTS } from "../hosts/hosts.ts";
import type { Transcript } from "../hosts/transcript.ts";
import { statIfExists } from "../system/files.ts";
import { asString } from "../system/json.ts";
import { deliveryOf, isAgent, isChecking, isLooking } from "../turns/action_kinds.ts";
import type { Call, ToolUse } from "../turns/evidence.ts";
import { OMITTED, shellWork } from "../turns/shell/actions.ts";
import { isOutside } from "../turns/shell/folders.ts";
import type { Turn } from "../turns/turn.ts";

export interface Attempt extends Pick<Call, "action" | "command" | "file" | "agent"> {
  time: string;
  /** `unknown` if its status was hidden, it was refused or cut off, or its line may have failed for another reason. */
  result: "passed" | "failed" | "unknown";
  error?: string | undefined;
  isAway?: boolean;
  /** For a commit or a push: its whole line, and what that printed. */
  line?: string | undefined;
  output?: string | undefined;
  /** Set on a subagent whose own transcript is not to be had. */
  isUnread?: true;
}

/** How git words a refusal of each of its deliveries. */
const REFUSALS: [action: string, error: RegExp][] = [
  ["git push", /\b(?:rejected|remote|upstream|refspec|unable to access)\b/i],
  ["git commit", /\bcommit\b/i],
];

/** The action that made a line fail, where that is plain. A host gives only the whole line's status. */
function culpritOf({ actions, error = "" }: ToolUse, hidden: string[]): string | undefined {
  const visible = [...new Set(actions)].filter((action) => !hidden.includes(action));
  const doing = visible.filter((action) => !isLooking(action));
  if (doing.length <= 1) return doing[0] ?? visible.at(-1);
  const refused = REFUSALS.find(([action, words]) => doing.includes(action) && words.test(error));
  if (refused || error.startsWith("fatal:")) return refused?.[0];
  const checks = doing.filter(isChecking);
  const suspects = checks.length > 0 ? checks : doing.filter(deliveryOf);
  return suspects.length === 1 ? suspects[0] : undefined;
}

function ownAttempts({ calls, uses, traces }: Turn): Attempt[] {
  return calls.flatMap(({ use: at = -1, passed, ...call }): Attempt[] => {
    const [use, trace] = [uses[at], traces[at]];
    if (!use || !trace) return [];
    const hasFailed = use.outcome === "failed" && culpritOf(use, trace.hidden) === call.action;
    const result = passed ? "passed" : hasFailed ? "failed" : "unknown";
    return [{ ...call, ...trace, result, error: use.error, line: use.command }];
  });
}

/** What the person ran in the host themselves. Its status is not read. */
export function attemptsByHand({ ranByHand }: Transcript): Attempt[] {
  return ranByHand.flatMap(({ line, time }) =>
    shellWork(line, "sh").map((work) => ({ ...work, time, result: "unknown" }))
  );
}

export function inOrder(attempts: Attempt[]): Attempt[] {
  return attempts.toSorted((a, b) => a.time < b.time ? -1 : Number(a.time > b.time));
}

/** What a subagent did while the turn lasted, or undefined if it was not at work then. */
function subagentAttempts(path: string, { host, cwd = "", timestamp, endedAt }: Turn): Attempt[] | undefined {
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
  return count > 0 ? conversation.takeOpen().flatMap(({ turn }) => ownAttempts(turn)) : undefined;
}

/** The attempts of a turn in that transcript, and of its subagents. */
export function attemptsOf(turn: Turn, transcript: string): Attempt[] {
  const own = ownAttempts(turn);
  if (turn.subagents.length === 0) return own;
  const read = HOSTS[turn.host].subagents.filesOf(transcript, turn).map((path) => subagentAttempts(path, turn))
    .filter((attempts) => attempts !== undefined);
  const agents = own.filter(({ action }) => isAgent(action));
  if (read.length < agents.length) { for (const agent of agents) agent.isUnread = true; }
  return inOrder([...own, ...read.flat()]);
}

/** Whether it changed a file of the project's. The model's own notes, kept elsewhere, outdate no check. */
export function isEdit({ action, file = "" }: Attempt): boolean {
  return (action === "Edit" || action === "Delete") && !isOutside(file);
}

/** Whether the command ran in a folder outside the conversation's, which may be another repository. */
export function isElsewhere({ command = "", isAway }: Attempt): boolean {
  const [, folder] = /^(?:cd|git -C) ["']?(.*)/.exec(command) ?? [];
  return Boolean(isAway || (folder && (isOutside(folder) || folder.startsWith(OMITTED))));
}
