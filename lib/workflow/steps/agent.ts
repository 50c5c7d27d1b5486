import * as v from "valibot";
import { about, list, text } from "../fields.ts";
import { COMMON_KEYS, prompt } from "./common.ts";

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
