import * as v from "valibot";
import { about, MAPPING, text } from "../fields.ts";
import { COMMON_KEYS } from "./common.ts";

/** The tools that run `params.cmd`. */
const COMMAND_TOOLS = ["shell", "bash", "python"] as const;

export type CommandTool = typeof COMMAND_TOOLS[number];

const FOLDER = v.pipe(
  v.string("text"),
  // On any system: no root, drive or home, and no way up.
  v.regex(/^(?![\\/~]|[A-Za-z]:|(?:.*[\\/])?\.\.(?:[\\/]|$)).+$/, "a folder inside the project, such as packages/api"),
);

/** A command, or a call to a host's or MCP server's tool. */
export const TOOL_STEP = v.object({
  ...COMMON_KEYS,
  kind: v.literal("tool"),
  tool: about(`${COMMAND_TOOLS.join(", ")}, or the name of a host or MCP tool.`, text),
  params: about("The tool's arguments. A command goes in cmd.", v.record(v.string(), v.unknown(), MAPPING)),
  folder: v.optional(about("Where it runs, relative to the project's root. By default, the root.", FOLDER)),
  prompt: v.optional(about("A note for the model that makes the call.", v.string("text"))),
});

export type ToolStep = v.InferOutput<typeof TOOL_STEP>;

/** Which command tool a name stands for, in any letter case; undefined for a host or MCP tool. */
export function commandTool(name: string): CommandTool | undefined {
  return COMMAND_TOOLS.find((tool) => tool === name.toLowerCase());
}

export interface Command {
  tool: CommandTool;
  cmd: string;
  /** Below the project's root. */
  folder?: string;
}

/** The command that a valid step runs, if it is a command. */
export function commandOf(step: ToolStep): Command | undefined {
  const tool = commandTool(step.tool);
  return tool && { tool, cmd: String(step.params.cmd), ...step.folder && { folder: step.folder } };
}
