import { type Graph, nodeOf, reach } from "../../workflow/graph.ts";
import type { Step } from "../../workflow/workflow.ts";
import { NO_SPEND, type Spend } from "../spend.ts";
import type { Setup } from "./events.ts";

export type StepStatus = "pending" | "running" | "waiting" | "succeeded" | "failed" | "skipped" | "blocked";

export type RunStatus = "running" | "waiting" | "succeeded" | "failed" | "cancelled";

export interface StepState {
  status: StepStatus;
  choice?: string | undefined;
  error?: string | undefined;
  /** Set on a `skipped` step that was reached, but is optional and was not asked for. What follows it still runs. */
  passedOver?: boolean | undefined;
  /** How often it has looped back. */
  loops: number;
  /** The routers that have sent the run back to it since it last succeeded. */
  sentBackBy: string[];
  /** Whether an answer of this attempt has been refused. */
  askedAgain: boolean;
  /** Whether the run was stopped in the middle of it. */
  cutOff: boolean;
  spend: Spend;
  startedAt?: string | undefined;
  endedAt?: string | undefined;
}

/** A loop that has been chosen. It is taken once none of its steps is running, and until then none of them starts. */
export interface Loop {
  router: string;
  target: string;
  steps: Set<string>;
}

/** Everything that follows from a run's events. Only `machine.ts` changes it. */
export interface RunState {
  setup: Setup;
  seal: string;
  /** The workflow that the seal is for, if it was read from the journal. */
  sealedWorkflow: unknown;
  task: string;
  graph: Graph<Step>;
  steps: Map<string, StepState>;
  /** The pending steps that may start now. */
  ready: Set<string>;
  /** Those that are running or waiting. */
  active: Set<string>;
  loops: Loop[];
  spend: Spend;
  startedAt: string;
  end?: { at: string; status: "succeeded" | "failed" | "cancelled" } | undefined;
}

export function freshStep(): StepState {
  return { status: "pending", loops: 0, sentBackBy: [], askedAgain: false, cutOff: false, spend: NO_SPEND };
}

export function stateOf(run: RunState, id: string): StepState {
  const state = run.steps.get(id);
  if (!state) throw new RangeError(`Cannot find the step "${id}" in its run`);
  return state;
}

export function stepOf(run: RunState, id: string): Step {
  return nodeOf(run.graph, id).step;
}

/** The steps in any of these states, in the file's order. */
export function stepsThatAre(run: RunState, ...statuses: StepStatus[]): string[] {
  return [...run.steps].filter(([, { status }]) => statuses.includes(status)).map(([id]) => id);
}

/** The nearest steps in one direction that took part in the run, seen through those that were passed over. */
export function neighboursOf(run: RunState, id: string, direction: "dependencies" | "dependents"): string[] {
  const onward = (from: string): string[] =>
    from === id || stateOf(run, from).passedOver ? nodeOf(run.graph, from)[direction] : [];
  return [...reach([id], onward)].filter((other) => stateOf(run, other).status !== "skipped");
}

/** Whether no step is left to start or to wait for. */
export function isSettled({ ready, active }: RunState): boolean {
  return ready.size === 0 && active.size === 0;
}

export function statusOf(run: RunState): RunStatus {
  if (run.end) return run.end.status;
  const onlyWaits = run.ready.size === 0 && [...run.active].every((id) => stateOf(run, id).status === "waiting");
  return onlyWaits && run.active.size > 0 ? "waiting" : "running";
}

export function statusesOf(run: RunState): Record<string, StepStatus> {
  return Object.fromEntries([...run.steps].map(([id, { status }]) => [id, status]));
}
