import * as v from "valibot";
import { COMMON_KEYS, prompt } from "./common.ts";

/** A model that only writes text. */
export const GENERATE_STEP = v.object({ ...COMMON_KEYS, kind: v.literal("generate"), prompt });

export type GenerateStep = v.InferOutput<typeof GENERATE_STEP>;
