import { asArray, asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { agentWork, mcpAction } from "../../turns/named_work.ts";
import { innerScript, shellWork, type Work } from "../../turns/shell/actions.ts";

/** Tools with which the model organises itself. They say nothing about the task. */
const HOUSEKEEPING =
  /^(?:write_stdin|update_plan|wait|wait_agent|close_agent|send_\w+|list_\w+|followup_task|request_\w+|ask_question|\w+_goal|sleep|tool_search)$/;

const SCRIPT_CALL = /\btools\.(\w+)\(/g;
const SCRIPT_COMMAND = /\b(?:cmd|command)["']?\s{0,9}:\s{0,9}("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)/;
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
export function commandWork(command: unknown, cwd: string, workdir?: unknown): Work[] {
  const words = asArray(command).map(asString);
  const line = asString(command) ||
    words.map((word) => /^[\w./=:-]+$/.test(word) ? word : JSON.stringify(word)).join(" ");
  const [script, dialect] = innerScript(words) ?? [line, /^[A-Za-z]:/.test(cwd) ? "powershell" : "sh"];
  return shellWork(script, dialect, { cwd, ranIn: folderOf(asString(workdir)) });
}

/** A patch is one action however many files it touches, named after what it does to the first. */
export function changeWork(verb: string, file: string): Work[] {
  return [{ action: verb.toLowerCase() === "delete" ? "Delete" : "Edit", ...(file && { file }) }];
}

function patchWork(patch: string): Work[] {
  const [, verb = "", file = ""] = /\*\*\* (Add|Update|Delete) File: (.{1,300}?)(?:\\n|[\r\n])/.exec(patch) ?? [];
  return changeWork(verb, file);
}

/** What a directly called tool does. `input` is its arguments as JSON text, or its free text. */
export function codexToolWork(name: string, input: string, cwd: string): Work[] {
  const args = (): JsonObject => asObject(parseJson(input));
  switch (name) {
    case "exec_command":
    case "shell":
    case "shell_command":
    case "container.exec": {
      const { cmd, command, workdir } = args();
      return commandWork(cmd ?? command, cwd, workdir);
    }
    case "apply_patch":
      return patchWork(input);
    case "view_image":
      return [{ action: "Read" }];
    case "spawn_agent": {
      const { agent_type, model, task_name } = args();
      return [agentWork(asString(agent_type), asString(model), asString(task_name).replaceAll("_", " "))];
    }
    default:
      return !name || HOUSEKEEPING.test(name) ? [] : [{ action: mcpAction(name) }];
  }
}

function stringValue(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/g, (_, character) => character === "n" ? "\n" : character);
}

/** The tool calls in a code-mode script, which legacy rollouts record nowhere else. */
export function scriptCalls(script: string, cwd: string): { work: Work[]; parallel: boolean }[] {
  const text = script.slice(0, MAX_SCRIPT);
  const calls = [...text.matchAll(SCRIPT_CALL)];
  const usesAll = text.includes("Promise.all");
  return calls.map(({ 1: name = "", index }, i) => {
    const rest = text.slice(index, calls[i + 1]?.index);
    const command = /^(?:exec_command|shell_command)$/.test(name) && stringValue(SCRIPT_COMMAND.exec(rest)?.[1] ?? "");
    return {
      work: command === false ? codexToolWork(name, rest, cwd) : commandWork(command, cwd),
      parallel: usesAll && !/await\s*$/.test(text.slice(Math.max(0, index - 12), index)),
    };
  });
}
