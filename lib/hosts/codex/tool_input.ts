import { asArray, asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { agentOperation, mcpOperations, shellCall } from "../../turns/call_reading.ts";
import { asIncidental, innerScript, type Place } from "../../turns/shell/actions.ts";
import type { Operation, ToolCall } from "../../turns/tool_call.ts";

export interface CodexCall {
  call: ToolCall;
  /** The process or script whose further output it asks for. */
  polls?: string;
  /** Its arguments, if it puts questions to the person. */
  questions?: string;
}

/** Tools with which the model organises itself. They say nothing about the task. */
const HOUSEKEEPING =
  /^(?:clock__\w+|curr_time|get_context_remaining|new_context|update_plan|wait_agent|close_agent|send_\w+|list_\w+|followup_task|request_\w+|ask_question|\w+_goal|sleep|tool_search)$/;

const SCRIPT_CALL = /\btools\.(\w+)\(/g;
const STRING = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)/.source;
const SCRIPT_COMMAND = new RegExp(`\\b(?:cmd|command)["']?\\s{0,9}:\\s{0,9}${STRING}`);
const SCRIPT_FOLDER = new RegExp(`\\bworkdir["']?\\s{0,9}:\\s{0,9}${STRING}`);
const TYPED_TEXT = new RegExp(`\\bchars["']?\\s{0,9}:\\s{0,9}${STRING}`);
const SCRIPT_ARGUMENT = new RegExp(`\\b(\\w{1,40})["']?\\s{0,9}:\\s{0,9}(?:(true|false)|${STRING})`, "g");
const SHELL_TOOL = /^(?:exec_command|shell|shell_command|container\.exec)$/;
/** In a script, a patch is a string whose lines end in an escape. */
const PATCHED_FILE =
  /^\*\*\* (Add|Update|Delete|Move) (?:File|to): (.{1,300})$|\*\*\* (Add|Update|Delete|Move) (?:File|to): (.{1,300}?)\\n/gm;
const MAX_SCRIPT = 100_000;

/** A folder that is given as a path or as a `file:` URL. */
function folderOf(text: string): string {
  if (!text.startsWith("file://")) return text;
  try {
    return decodeURIComponent(text.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, ""));
  } catch {
    return "";
  }
}

/** What a command does, given as one string or as an argument list, and run in `workdir` if that is named. */
export function commandInput(command: unknown, cwd: string, workdir?: unknown): ToolCall {
  const words = asArray(command).map(asString);
  const line = asString(command) ||
    words.map((word) => /^[\w./=:-]+$/.test(word) ? word : JSON.stringify(word)).join(" ");
  const [script, dialect] = innerScript(words) ?? [line, /^[A-Za-z]:/.test(cwd) ? "powershell" : "sh"];
  return shellCall(script, dialect, { cwd, ranIn: folderOf(asString(workdir)) });
}

/** A patch is one action however many files it touches, named after what it does to the first. */
function changeOperations(changes: [verb: string, file: string][]): Operation[] {
  const operations = changes.map(([verb, file], at): Operation => ({
    action: verb.toLowerCase() === "delete" ? "Delete" : "Edit",
    ...(file && { file }),
    ...(at > 0 && { minor: true }),
  }));
  return operations.length > 0 ? operations : [{ action: "Edit" }];
}

/** A tool's arguments. In a script they are no JSON, and only those that are written out can be read. */
function argumentsIn(input: string): JsonObject {
  return asObject(
    parseJson(input) ?? Object.fromEntries(
      [...input.matchAll(SCRIPT_ARGUMENT)].map((
        [, key, flag, text = ""],
      ) => [key, flag ? flag === "true" : unquoted(text)]),
    ),
  );
}

function operationsFor(name: string, input: string, cwd: string): Operation[] {
  switch (name) {
    case "apply_patch":
      return changeOperations(
        [...input.matchAll(PATCHED_FILE)].map((found) => [found[1] ?? found[3] ?? "", found[2] ?? found[4] ?? ""]),
      );
    case "view_image":
      return [{ action: "Read" }];
    case "spawn_agent": {
      const { agent_type, model, task_name } = asObject(parseJson(input));
      return [agentOperation(asString(agent_type), asString(model), asString(task_name).replaceAll("_", " "))];
    }
    default:
      return !name || HOUSEKEEPING.test(name) ? [] : mcpOperations(name, argumentsIn(input), { cwd });
  }
}

/** What a directly called tool does. `input` is its arguments as JSON text, or its free text. */
export function directCall(name: string, input: string, cwd: string): CodexCall {
  if (SHELL_TOOL.test(name)) {
    const { cmd, command, workdir } = asObject(parseJson(input));
    return { call: commandInput(cmd ?? command, cwd, workdir) };
  }
  if (name === "write_stdin" || name === "wait") {
    const id = /(?:session|cell)_id["']?\s{0,9}:\s{0,9}["']?(\w+)/.exec(input)?.[1];
    const typed = stringAt(TYPED_TEXT, input);
    const operations = typed.endsWith("\n") ? asIncidental(commandInput(typed, cwd).operations) : [];
    return { call: { operations }, polls: `${name === "wait" ? "script" : "process"} ${id}` };
  }
  return {
    call: { operations: operationsFor(name, input, cwd) },
    ...(name === "request_user_input" && { questions: input }),
  };
}

/** A hook is told of every shell tool as `Bash`, and of a subagent's tools with their namespace run into the name. */
export function hookedCall(tool: string, input: JsonObject, { cwd, ranIn }: Required<Place>): ToolCall {
  if (tool === "Bash") return commandInput(input.command, cwd, ranIn);
  const text = tool === "apply_patch" && asString(input.command) || JSON.stringify(input);
  return directCall(tool.replace(/^collaboration/, ""), text, cwd).call;
}

function unquoted(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/g, (_, character) => character === "n" ? "\n" : character);
}

function stringAt(pattern: RegExp, script: string): string {
  return unquoted(pattern.exec(script)?.[1] ?? "");
}

/** The tool calls in a code-mode script, as far as its text shows them. */
export function scriptCalls(script: string, cwd: string): (CodexCall & { parallel: boolean })[] {
  const text = script.slice(0, MAX_SCRIPT);
  const calls = [...text.matchAll(SCRIPT_CALL)];
  const usesAll = text.includes("Promise.all");
  return calls.map(({ 1: name = "", index }, i) => {
    const rest = text.slice(index, calls[i + 1]?.index);
    const parallel = usesAll && !/await\s*$/.test(text.slice(Math.max(0, index - 12), index));
    // A patch is often put in a variable first.
    const source = name === "apply_patch" && !rest.includes("*** ") ? text : rest;
    if (!SHELL_TOOL.test(name)) return { ...directCall(name, source, cwd), parallel };
    return { call: commandInput(stringAt(SCRIPT_COMMAND, rest), cwd, stringAt(SCRIPT_FOLDER, rest)), parallel };
  });
}

/** Whether a completed item is a tool call of the model's, as a command that the person typed is not. */
export function isToolItem({ type, source }: JsonObject): boolean {
  return /^(?:CommandExecution|FileChange|McpToolCall|WebSearch)$/.test(asString(type)) && source !== "user_shell";
}

/** What such an item did. */
export function itemInput(item: JsonObject, cwd: string): ToolCall {
  if (item.type === "CommandExecution") return commandInput(item.command, cwd, item.cwd);
  if (item.type === "WebSearch") return { operations: [{ action: "Web" }] };
  if (item.type === "McpToolCall") {
    return {
      operations: mcpOperations(`${asString(item.server)}.${asString(item.tool)}`, asObject(item.arguments), { cwd }),
    };
  }
  const changes = Object.entries(asObject(item.changes));
  return { operations: changeOperations(changes.map(([file, change]) => [asString(asObject(change).type), file])) };
}
