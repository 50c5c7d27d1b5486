// A tool call, described the same way on every host, and whether it has run or not.
import type { JsonObject } from "../system/json.ts";
import type { ShellWord } from "./shell/split.ts";

/** `unknown` proves no pass: a pipe hid the status, the command went to the background, or no result was logged. */
export const OUTCOMES = ["ok", "failed", "denied", "interrupted", "unknown"] as const;
export type Outcome = typeof OUTCOMES[number];

/** One thing that a tool call does. A shell line has one for each simple command. */
export interface Operation {
  /**
   * `Read`, `Search`, `Edit`, `Explore`, `Agent`, `Skill(name)`, `server.tool`, `git commit`, `test` and so on. It is
   * empty for a command such as `echo`, which is always `minor`.
   */
  action: string;
  /** The simple command as it is shown and stored, less long text. One that only reads or changes a file has none. */
  command?: string;
  /** Its words, with any launcher. In a stored turn, those of `command`. */
  words?: ShellWord[];
  /** Its words from each launcher on, the outermost first and its own last. This and the next four are not stored. */
  layers?: string[][];
  /** The text that it is fed, where the line holds that. */
  input?: string;
  /** The file that its output is redirected to. */
  output?: string;
  /** It runs in a container or on another machine. */
  isRemote?: true;
  /** What an MCP tool is given. */
  arguments?: JsonObject;
  /** Where it runs, from the conversation's folder unless outside that. Empty for that folder itself. */
  folder?: string;
  file?: string;
  /** For a subagent: its type, its model if one was named, and its task in a few words. */
  agent?: { type: string; model?: string; task?: string };
  /** It is a filter in a pipe, or more of the operation before it, and so is no action of the turn's. */
  minor?: true;
  /** The line could exit with 0 although this failed. */
  hidden?: true;
  /** Its place in the turn. Those with the same number ran in parallel. A long stored turn keeps it for a sample. */
  batch?: number;
  /** Set where that is plain, although a host gives only the whole line's status. */
  result?: "passed" | "failed";
  /** Set on a subagent whose own transcript was looked for, and is not to be had. */
  unread?: true;
}

export interface ToolCall {
  operations: Operation[];
  /** For the shell: the whole line less long inline text, and the subfolder that it started in. */
  commandLine?: string;
  folder?: string;
  /** None before it has run. A long stored turn keeps it for every failure, and not for routine calls and repeats. */
  outcome?: Outcome;
  /** The line of output that names the cause. An `unknown` call has one if its output plainly shows a failure. */
  error?: string;
  /** What a transcript says of it besides. It is not stored. */
  logged?: CallLog;
}

export interface CallLog {
  /** The host's id for the call. */
  id: string;
  time: string;
  /** Its line in the transcript, from 1, if that was read from its start. */
  line: number;
  /** The branch that the host last saw checked out. */
  branch: string;
  hasResult: boolean;
  /** For a commit or a push: what it printed, which shows what git's hooks ran. */
  output?: string;
}

/** An operation with its place in a turn. */
export type PlacedOperation = Operation & { batch: number };

export function mainOperations({ operations }: Pick<ToolCall, "operations">): Operation[] {
  return operations.filter(({ minor }) => !minor);
}

/** What a turn did, in order. Hosts log parallel calls in the order that they happen to end, so those go by name. */
export function operationsOf({ calls }: { calls: ToolCall[] }): PlacedOperation[] {
  const placed: PlacedOperation[] = [];
  for (const { operations } of calls) {
    for (const operation of operations) if (operation.batch !== undefined) placed.push(operation as PlacedOperation);
  }
  return placed.sort((a, b) => a.batch - b.batch || (a.action < b.action ? -1 : Number(a.action > b.action)));
}

export function actionsIn({ operations }: ToolCall): string[] {
  return operations.map(({ action }) => action);
}

export function actionsOf(turn: { calls: ToolCall[] }): string[] {
  return operationsOf(turn).map(({ action }) => action);
}

export function didAnything({ calls }: { calls: ToolCall[] }): boolean {
  return calls.some(({ operations }) => operations.some(({ batch }) => batch !== undefined));
}

export function wentWrong({ outcome, error }: Pick<ToolCall, "outcome" | "error">): boolean {
  return Boolean(error) || (outcome !== "ok" && outcome !== "unknown");
}
