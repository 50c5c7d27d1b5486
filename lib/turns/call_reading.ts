// What every host's reader makes of a shell line, a subagent and an MCP tool, so that they are named alike.
import { asString, type JsonObject } from "../system/json.ts";
import { asIncidental, OMITTED, type Place, readCommandLine } from "./shell/actions.ts";
import { startingFolder } from "./shell/folders.ts";
import { type Dialect, splitCommand } from "./shell/split.ts";
import type { Operation, ToolCall } from "./tool_call.ts";
import { nameParts } from "./verbs.ts";

const MAX_LINE = 20_000;
const MAX_WORD = 200;
const HERE_DOCUMENT = /((?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?[^\n]{0,300}\n)[^]*?(?:^[ \t]*\2\r?$|(?![^]))/gm;

/** The line as typed, less here-documents and long words, which are a message or a file's content. */
function withoutInlineText(line: string, dialect: Dialect): string {
  let text = line.slice(0, MAX_LINE);
  if (text.length <= MAX_WORD && !text.includes("\n")) return text;
  for (const { raw } of splitCommand(text, dialect).flat().flatMap(({ words }) => words)) {
    if (raw.length > MAX_WORD || raw.includes("\n")) text = text.replace(raw, `"${OMITTED}"`);
  }
  return text.replace(HERE_DOCUMENT, `$1${OMITTED}\n$2`);
}

export function shellCall(line: string, dialect: Dialect, place: Required<Place>): ToolCall {
  const folder = startingFolder(place.cwd, place.ranIn);
  return {
    operations: readCommandLine(line, dialect, place),
    commandLine: withoutInlineText(line, dialect).trim(),
    ...(folder && { folder }),
  };
}

const SAME_TYPE = new Map([
  ["", "general-purpose"],
  ["default", "general-purpose"],
  ["worker", "general-purpose"],
  ["explorer", "Explore"],
]);

export function agentOperation(hostType: string, model: string, task: string): Operation {
  const type = SAME_TYPE.get(hostType) ?? hostType;
  const action = type === "Explore" ? type : type === "general-purpose" ? "Agent" : `Agent(${type})`;
  return { action, agent: { type, ...(model && { model }), ...(task && { task }) } };
}

/** `server.tool` for `mcp__server__tool`, or `mcp.tool` if the server goes by an id. Any other name stays as it is. */
export function mcpAction(name: string): string {
  if (!name.startsWith("mcp__")) return name;
  return name.slice(5).replace(/__+/, ".").replace(/__+/g, "_").replace(/^[\da-f_-]{20,}(?=\.)/, "mcp");
}

/** What a tool does that is not one of the host's own. One that runs a command or writes a file does that too. */
export function mcpOperations(name: string, input: JsonObject, place: Place): Operation[] {
  const action = mcpAction(name);
  const own = { action, ...(Object.keys(input).length > 0 && { arguments: input }) };
  const isNamed = (verbs: RegExp): boolean =>
    nameParts(action.slice(action.indexOf(".") + 1)).some((part) => verbs.test(part));
  const line = asString(input.command ?? input.cmd);
  if (line && isNamed(/^(?:run|exec|execute|start|shell|bash|powershell|terminal)$/)) {
    const ranIn = asString(input.cwd ?? input.workdir ?? input.directory);
    return [own, ...asIncidental(readCommandLine(line, "sh", { ...place, ...(ranIn && { ranIn }) }))];
  }
  const file = asString(input.file_path ?? input.path ?? input.relative_path ?? input.destination);
  const writes = file && isNamed(/^(?:write|edit|create|update|replace|insert|append|patch|move)$/);
  return writes ? [own, { action: "Edit", file, minor: true }] : [own];
}
