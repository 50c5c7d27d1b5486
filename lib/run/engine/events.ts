// What a run's journal holds. Outputs and the task itself are files beside it.
import * as v from "valibot";
import { asObject, asString } from "../../system/json.ts";
import { HOST_NAMES } from "../../turns/turn.ts";
import { buildGraph } from "../../workflow/graph.ts";
import { nameFault } from "../../workflow/name.ts";
import { parseWorkflow, type Workflow } from "../../workflow/workflow.ts";
import type { JournalFormat } from "../journal.ts";
import { SPEND } from "../spend.ts";

/** Ids become file names, and a journal may have come with a cloned repository. */
function isRunnable(workflow: Workflow): boolean {
  const names = [workflow.name, ...workflow.composition.steps.map(({ id }) => id)];
  return !names.some(nameFault) && buildGraph(workflow).stuck.length === 0;
}

const WORKFLOW = v.pipe(
  v.unknown(),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    const workflow = parseWorkflow(dataset.value);
    if (workflow && isRunnable(workflow)) return workflow;
    addIssue();
    return NEVER;
  }),
);

export const DRIVER = v.picklist(["headless", "conversation"]);

export type Driver = v.InferOutput<typeof DRIVER>;

const SETUP = v.object({
  driver: DRIVER,
  host: v.optional(v.picklist(HOST_NAMES)),
  /** The conversation that the run belongs to. */
  session: v.optional(v.string()),
  /** The workflow's file, or `built-in:FILE`. */
  source: v.string(),
  workflow: WORKFLOW,
  allow: v.array(v.string()),
  maxCostUsd: v.optional(v.number()),
  /** The optional steps that a headless run was asked for. */
  include: v.optional(v.array(v.string())),
});

/** What a run follows and who drives it. Each resume states it afresh. */
export type Setup = v.InferOutput<typeof SETUP>;

const SEALED_SETUP = {
  setup: SETUP,
  seal: v.string(),
  /** Added on reading: the workflow as it was sealed, without the defaults that later versions give it. */
  sealedWorkflow: v.optional(v.unknown()),
};

const step = v.string();

const CHANGE = v.variant("type", [
  // `task` is the start of the task, redacted.
  v.object({ type: v.literal("started"), ...SEALED_SETUP, task: v.string() }),
  // `redo` names finished steps whose output has been lost.
  v.object({ type: v.literal("resumed"), ...SEALED_SETUP, redo: v.array(step) }),
  v.object({ type: v.literal("step_started"), step }),
  v.object({ type: v.literal("step_waiting"), step }),
  v.object({ type: v.literal("step_asked_again"), step }),
  // An optional step that is `passedOver` lets the run go on just as a success does.
  v.object({
    type: v.literal("step_succeeded"),
    step,
    choice: v.optional(v.string()),
    passedOver: v.optional(v.boolean()),
  }),
  v.object({ type: v.literal("step_failed"), step, error: v.string() }),
  v.object({ type: v.literal("spent"), step: v.optional(step), ...SPEND.entries }),
  v.object({ type: v.literal("cancelled") }),
  v.object({ type: v.literal("ended") }),
]);

export type RunChange = v.InferOutput<typeof CHANGE>;

export type RunEvent = RunChange & { at: string };

export const RUN_JOURNAL: JournalFormat<RunEvent> = {
  name: "mo-run",
  version: 1,
  parse(line) {
    const { success, output } = v.safeParse(CHANGE, { ...line, sealedWorkflow: asObject(line.setup).workflow });
    return success ? { ...output, at: asString(line.at) } : undefined;
  },
};
