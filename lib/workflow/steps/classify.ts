import * as v from "valibot";
import { choices, COMMON_KEYS, prompt, ROUTER_KEYS } from "./common.ts";

/** A model that picks one of the choices. */
export const CLASSIFY_STEP = v.object({
  ...COMMON_KEYS,
  kind: v.literal("classify"),
  prompt,
  output_choices: choices,
  ...ROUTER_KEYS,
});

export type ClassifyStep = v.InferOutput<typeof CLASSIFY_STEP>;
