import * as v from "valibot";
import { about, MAPPING } from "../fields.ts";
import { choices, COMMON_KEYS, prompt, ROUTER_KEYS } from "./common.ts";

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
