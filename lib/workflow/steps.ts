// The schema of each kind of step.
import * as v from "valibot";
import { about, filledList, flag, integerFrom, list, MAPPING, text, word } from "./fields.ts";

const WEEK_SECONDS = 7 * 24 * 3600;

/** The keys that a step of any kind has. */
const COMMON_KEYS = {
  id: about("The step's name in this workflow, in snake_case.", word),
  description: v.optional(about("A note for people.", v.string("text")), ""),
  depends_on: v.optional(about("The steps that come before this one.", list(word)), () => []),
  rules: v.optional(about("Sentences that the model is shown with this step.", list(text)), () => []),
  optional: v.optional(about("Do this step only if the request asks for it.", flag), false),
  on_failure: v.optional(about("The step that runs if this one fails.", word)),
  timeout: v.optional(about("The seconds that a headless run allows this step.", integerFrom(1, WEEK_SECONDS))),
};

const prompt = about("What to do. It may use {{input}} and {{steps.ID.output}}.", text);

const choices = about("The possible answers. Each needs a route.", filledList(word));

export const loopLimit = integerFrom(0, 1000);

const ROUTE = v.object({
  when: about("One of the step's choices.", word),
  to: about("The step to go to. An earlier one makes a loop.", word),
}, MAPPING);

export type Route = v.InferOutput<typeof ROUTE>;

/** The keys of a step that chooses where the run goes next. */
const ROUTER_KEYS = {
  route: about("Where each choice leads.", filledList(ROUTE)),
  max_loops: v.optional(about("How often this step may loop back. By default, the workflow's limit.", loopLimit)),
};

/** The agent types that work on every host. Any other must be an agent of the user's own. */
export const AGENT_TYPES = ["self", "Explore", "general-purpose", "code-reviewer", "security-reviewer", "tdd-guide"];

export const MODELS = ["haiku", "sonnet", "opus", "fable"];

/** A model that acts, with tools. */
export const AGENT_STEP = v.object({
  ...COMMON_KEYS,
  kind: v.literal("agent"),
  agent_type: about(`Who does it: ${AGENT_TYPES.join(", ")}, or an agent of your own.`, text),
  model: v.optional(about(`${MODELS.join(", ")}, or a model's full name.`, text), "sonnet"),
  prompt,
  commands: v.optional(about("The forms of the commands that this step usually runs.", list(text)), () => []),
});

export type AgentStep = v.InferOutput<typeof AGENT_STEP>;

/** A model that picks one of the choices. */
export const CLASSIFY_STEP = v.object({
  ...COMMON_KEYS,
  kind: v.literal("classify"),
  prompt,
  output_choices: choices,
  ...ROUTER_KEYS,
});

export type ClassifyStep = v.InferOutput<typeof CLASSIFY_STEP>;

/** A model that only writes text. */
export const GENERATE_STEP = v.object({ ...COMMON_KEYS, kind: v.literal("generate"), prompt });

export type GenerateStep = v.InferOutput<typeof GENERATE_STEP>;

const description = v.optional(about("What to ask for.", v.string("text")));

const INPUT_FIELD = v.variant("type", [
  v.object({ type: v.literal("enum"), choices, description }),
  v.object({ type: v.literal("string"), description }),
  v.object({ type: v.literal("int"), description }),
], MAPPING);

/** A question for the user. Its `output_choices`, or else its first `enum` field, decides the route. */
export const INPUT_STEP = v.object({
  ...COMMON_KEYS,
  kind: v.literal("input"),
  prompt,
  schema: v.optional(about("The fields of the answer.", v.record(v.string(), INPUT_FIELD, MAPPING)), () => ({})),
  output_choices: v.optional(choices),
  ...ROUTER_KEYS,
});

export type InputField = v.InferOutput<typeof INPUT_FIELD>;
export type InputStep = v.InferOutput<typeof INPUT_STEP>;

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
