import type { InputStep } from "../../workflow/steps.ts";
import type { Step } from "../../workflow/workflow.ts";
import { AGENT } from "./agent.ts";
import { CLASSIFY } from "./classify.ts";
import { GENERATE } from "./generate.ts";
import { INPUT } from "./input.ts";
import type { StepKind } from "./kind.ts";
import { TOOL } from "./tool.ts";

const KINDS: { [Kind in Step["kind"]]: StepKind<Extract<Step, { kind: Kind }>> } = {
  agent: AGENT,
  classify: CLASSIFY,
  generate: GENERATE,
  input: INPUT,
  tool: TOOL,
};

export function kindOf(step: Step): StepKind<Step> {
  return KINDS[step.kind];
}

/** What a step asks the user, if it is one that waits for them. */
export function questionOf(step: Step): InputStep | undefined {
  const { work } = kindOf(step);
  return "question" in work ? work.question(step) : undefined;
}
