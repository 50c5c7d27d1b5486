import type { GenerateStep } from "../../workflow/steps.ts";
import { promptFor } from "../step_prompt.ts";
import { DEFAULT_MODEL, type StepKind } from "./kind.ts";

export const GENERATE: StepKind<GenerateStep> = {
  needsHost: () => true,
  work: {
    perform: ({ id, prompt }, { run, callModel }) =>
      callModel(
        { prompt: promptFor(run, id, prompt), access: "read", model: DEFAULT_MODEL },
        (output) => ({ ok: true, output }),
      ),
  },
  instruct: ({ id, prompt }, { run, inContext }) =>
    `Write this yourself, as text. Change nothing.\n${promptFor(run, id, prompt, { inContext })}`,
};
