// What Claude Code's tool results say: how the call ended, and anything that the person said with it.
import { asObject, asString, type JsonObject } from "../../system/json.ts";
import type { ToolResult } from "../../turns/outcome.ts";
import type { Remark } from "../../turns/turn.ts";

const REJECTED = /^(?:The user doesn't want to|The agent proposed a plan that was rejected)/;
/** Clients that do not mark a denial are known by its wording. */
const BLOCKED =
  /^(?:Permission (?:to use|for this)|Claude requested permissions|This (?:\w+ )?command .{0,60}requires? approval|PreToolUse:|Hook PreToolUse|Blocked[: ]|BLOCKED )|so auto mode cannot determine/;
const CUT_SHORT =
  /^(?:Exit code \d+\s+)?(?:\[Request interrupted|Sibling tool call errored|Cancelled: |Interrupted by user)/;
const BACKGROUND = /^(?:Command [^\n]{0,80}?background[^\n]{0,20}?ID|Async agent launched[^]{0,400}?agentId): ([\w-]+)/;
const ANSWERED = /^(?:User has answered your questions|Your questions have been answered): /;
const ANSWER = /"([^\n]{1,500}?)"="([^]{1,2000}?)"(?=, "|\. | user notes| selected preview|$)/g;

/** The id of the task that a call has left running, if it has. */
export function backgroundTask(text: string, record: JsonObject): string | undefined {
  const details = asObject(record.toolUseResult);
  if (details.isAsync === true) return asString(details.agentId);
  return asString(details.backgroundTaskId) || BACKGROUND.exec(text)?.[1];
}

export function toolResult(text: string, isError: boolean, record: JsonObject): ToolResult {
  if (asObject(record.toolUseResult).interrupted === true) return { status: "interrupted", output: "" };
  if (!isError) return { status: backgroundTask(text, record) === undefined ? "ok" : "unknown", output: text };
  const output = text.replace(/<\/?tool_use_error>/g, "");
  if (CUT_SHORT.test(output)) return { status: "interrupted", output };
  if (REJECTED.test(output)) return { status: "denied", output: "" };
  return { status: record.toolDenialKind || BLOCKED.test(output.slice(0, 300)) ? "denied" : "failed", output };
}

/** The end of a background task, from the notification of it. */
export function notifiedResult(notification: string): ToolResult {
  const status = /<status>(\w+)/.exec(notification)?.[1];
  if (status === "killed" || status === "stopped") return { status: "interrupted", output: "" };
  const hasFailed = status === "failed" || /exit code [1-9]\d*\)?<\/summary>/.test(notification);
  return { status: hasFailed ? "failed" : status === "completed" ? "ok" : "unknown", output: "" };
}

/** The person's words in a result: their reason for refusing the call, or their answers to its questions. */
export function remarksIn(text: string, record: JsonObject): Omit<Remark, "after">[] {
  if (REJECTED.test(text) || text.startsWith("Permission for this tool use")) {
    const said = /the user said:\s([^]*?)(?:\n\nNote: The user's next message|$)/.exec(text)?.[1]?.trim();
    return said && !said.startsWith("The user wants to clarify") ? [{ kind: "denial", text: said }] : [];
  }
  if (!ANSWERED.test(text)) return [];
  const logged = Object.entries(asObject(asObject(record.toolUseResult).answers));
  const answers = logged.length > 0 ? logged : [...text.matchAll(ANSWER)].map((found) => found.slice(1));
  return answers.map(([question, answer]) => ({
    kind: "answer",
    text: asString(answer),
    question: asString(question),
  }));
}
