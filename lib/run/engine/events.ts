// What a run's journal holds. Outputs and the task itself are files beside it.
import { asArray, asNumber, asString, type JsonObject } from "../../system/json.ts";
import { HOST_NAMES, type HostName } from "../../turns/turn.ts";
import { buildGraph } from "../../workflow/graph.ts";
import { nameFault } from "../../workflow/name.ts";
import { parseWorkflow, type Workflow } from "../../workflow/workflow.ts";
import type { JournalFormat } from "../journal.ts";
import type { Spend } from "../spend.ts";

export type Driver = "headless" | "conversation";

/** What a run follows and who drives it. Each resume states it afresh. */
export interface Setup {
  driver: Driver;
  host?: HostName | undefined;
  /** The conversation that the run belongs to. */
  session?: string | undefined;
  /** The workflow's file, or `built-in:FILE`. */
  source: string;
  workflow: Workflow;
  allow: string[];
  maxCostUsd?: number | undefined;
}

export type RunChange =
  /** `task` is the start of the task, redacted. */
  | { type: "started"; setup: Setup; seal: string; task: string }
  /** `redo` names finished steps whose output has been lost. */
  | { type: "resumed"; setup: Setup; seal: string; redo: string[] }
  | { type: "step_started"; step: string }
  | { type: "step_waiting"; step: string }
  | { type: "step_asked_again"; step: string }
  | { type: "step_succeeded"; step: string; choice?: string | undefined }
  | { type: "step_failed"; step: string; error: string }
  | ({ type: "spent"; step?: string | undefined } & Spend)
  | { type: "cancelled" }
  | { type: "ended" };

export type RunEvent = RunChange & { at: string };

function optionalText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function optionalNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

function parseSetup(value: unknown): Setup | undefined {
  const { driver, host, session, source, workflow: file, allow, maxCostUsd } = Object(value) as JsonObject;
  const workflow = parseWorkflow(file);
  if (!workflow || (driver !== "headless" && driver !== "conversation")) return undefined;
  // Ids become file names, and a journal may have come with a cloned repository.
  const names = [workflow.name, ...workflow.composition.steps.map(({ id }) => id)];
  if (names.some(nameFault) || buildGraph(workflow).stuck.length > 0) return undefined;
  return {
    driver,
    host: HOST_NAMES.find((name) => name === host),
    session: optionalText(session),
    source: asString(source),
    workflow,
    allow: asArray(allow).map(asString),
    maxCostUsd: optionalNumber(maxCostUsd),
  };
}

function parseChange(line: JsonObject): RunChange | undefined {
  const { type } = line;
  const step = asString(line.step);
  switch (type) {
    case "started":
    case "resumed": {
      const [setup, seal] = [parseSetup(line.setup), asString(line.seal)];
      if (!setup) return undefined;
      if (type === "started") return { type, setup, seal, task: asString(line.task) };
      return { type, setup, seal, redo: asArray(line.redo).map(asString) };
    }
    case "step_started":
    case "step_waiting":
    case "step_asked_again":
      return { type, step };
    case "step_succeeded":
      return { type, step, choice: optionalText(line.choice) };
    case "step_failed":
      return { type, step, error: asString(line.error) };
    case "spent":
      return { type, step: step || undefined, tokens: asNumber(line.tokens), costUsd: optionalNumber(line.costUsd) };
    case "cancelled":
    case "ended":
      return { type };
    default:
      return undefined;
  }
}

export const RUN_JOURNAL: JournalFormat<RunEvent> = {
  name: "mo-run",
  version: 1,
  parse(line) {
    const change = parseChange(line);
    return change && { ...change, at: asString(line.at) };
  },
};
