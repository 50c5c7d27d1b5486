import * as v from "valibot";
import { about, filledList, flag, integer, integerFrom, list, MAPPING, text, word } from "./fields.ts";
import { AGENT_STEP, CLASSIFY_STEP, commandOf, GENERATE_STEP, INPUT_STEP, loopLimit, TOOL_STEP } from "./steps.ts";

/** The newest format that this mo reads. */
export const WORKFLOW_VERSION = 1;

const STEP = v.variant("kind", [
  AGENT_STEP,
  GENERATE_STEP,
  CLASSIFY_STEP,
  INPUT_STEP,
  TOOL_STEP,
], MAPPING);

const FINAL_TEXT_MODE = v.picklist(["auto", "raw", "synthesize"], "auto, raw or synthesize");

const CONTEXT_SOURCE = v.picklist(["git-status", "git-diff", "git-log"], "git-status, git-diff or git-log");

export type ContextSource = v.InferOutput<typeof CONTEXT_SOURCE>;

/** The shape of a workflow file. The rules that span several values are the validator's. */
export const WORKFLOW = v.object({
  version: v.optional(about("The version of this file's format.", integerFrom(1, WORKFLOW_VERSION)), 1),
  name: about("A unique name in kebab-case.", word),
  kind: v.optional(text, "meta"),
  description: about("One sentence. Its words count in matching.", text),
  triggers: about("Phrases that bring this workflow up.", filledList(word)),
  examples: v.optional(about("Whole requests that it suits. Similar ones match too.", list(word)), () => []),
  "neg-keywords": v.optional(about("Words that rule this workflow out.", list(word)), () => []),
  meta_priority: v.optional(about("The higher one wins a tie.", integer), 0),
  loose: v.optional(about("Match on a single word of the description.", flag), false),
  triggers_only: v.optional(about("Match by its triggers alone, and leave other wordings to the model.", flag), false),
  always: v.optional(about("List it as available on every prompt.", flag), false),
  final_text_mode: v.optional(about("How the run's answer is made.", FINAL_TEXT_MODE), "auto"),
  max_loops: v.optional(about("How often a step may loop back.", loopLimit), 3),
  rules: v.optional(about("Sentences that the model is shown with every step.", list(text)), () => []),
  context: v.optional(about("What to fetch before the model starts.", list(CONTEXT_SOURCE)), () => []),
  strict: v.optional(about("Refuse a commit, push or release until the steps before it have run.", flag), false),
  stepped: v.optional(about("In a conversation, hand the steps out a stretch at a time.", flag), false),
  composition: v.object({ steps: filledList(STEP) }, MAPPING),
}, MAPPING);

/** A valid workflow, under the file's own key names, with defaults filled in. */
export type Workflow = v.InferOutput<typeof WORKFLOW>;
export type Step = v.InferOutput<typeof STEP>;

/** A workflow as it is written, where defaults may be left out. */
export type WorkflowFile = v.InferInput<typeof WORKFLOW>;
export type StepFile = v.InferInput<typeof STEP>;

/** A step that chooses where the run goes next. */
export type RouterStep = Extract<Step, { route: unknown }>;

/** The answers that decide a router's route, and the input field that holds them if one does. */
export function decisionOf(step: RouterStep): { field?: string; choices: string[] } {
  if (step.output_choices) return { choices: step.output_choices };
  for (const [field, spec] of Object.entries("schema" in step ? step.schema : {})) {
    if (spec.type === "enum") return { field, choices: spec.choices };
  }
  return { choices: [] };
}

/** How often a router may loop back before it fails. */
export function maxLoopsOf(workflow: Workflow, step: RouterStep): number {
  return step.max_loops ?? workflow.max_loops;
}

/** What the workflow's tool steps run or call, and where, one entry for each. */
export function commandsOf({ composition }: Workflow): { step: string; text: string }[] {
  return composition.steps.filter((step) => step.kind === "tool").map((step) => {
    const [{ folder }, cmd] = [step, commandOf(step)?.cmd ?? JSON.stringify(step.params)];
    return { step: step.id, text: `${step.tool}${folder ? ` in ${folder}` : ""}: ${cmd}` };
  });
}

function unlikeDefaults(values: object, { entries }: { entries: v.ObjectEntries }): Record<string, unknown> {
  const isDefault = (key: string, value: unknown): boolean =>
    !!entries[key] && JSON.stringify(v.getDefault(entries[key])) === JSON.stringify(value);
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => !isDefault(key, value)));
}

/** All that a workflow says, without the keys that have their default value. */
export function withoutDefaults(workflow: Workflow): object {
  const steps = workflow.composition.steps.map((step) =>
    unlikeDefaults(step, STEP.options.find(({ entries }) => entries.kind.literal === step.kind) ?? { entries: {} })
  );
  return { ...unlikeDefaults(workflow, WORKFLOW), composition: { steps } };
}

/** A workflow that mo stored as JSON after validating it, if it still has the shape of one. */
export function parseWorkflow(stored: unknown): Workflow | undefined {
  const { success, output } = v.safeParse(WORKFLOW, stored);
  return success ? output : undefined;
}

/** Its own rules and those of its steps. */
export function rulesOf({ rules, composition: { steps } }: Workflow): string[] {
  return [...new Set([...rules, ...steps.flatMap((step) => step.rules)])];
}
