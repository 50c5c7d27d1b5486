// The rules of a run. They do no I/O and read no clock, so the same events always give the same state.
import { buildGraph, descendantsOf, nodeOf } from "../../workflow/graph.ts";
import { maxLoopsOf } from "../../workflow/workflow.ts";
import { addSpend, NO_SPEND } from "../spend.ts";
import type { RunEvent } from "./events.ts";
import { readinessOf } from "./readiness.ts";
import { staleSteps } from "./revision.ts";
import { freshStep, isSettled, type RunState, stateOf, type StepState, stepsThatAre } from "./state.ts";

type EventOf<Type> = Extract<RunEvent, { type: Type }>;

function reset(run: RunState, id: string): void {
  const cleared = { status: "pending", choice: undefined, error: undefined, startedAt: undefined, endedAt: undefined };
  Object.assign(stateOf(run, id), cleared, { passedOver: undefined });
  run.ready.delete(id);
  run.active.delete(id);
}

/** Takes each chosen loop that can be taken, and gives the steps that were reset. */
function takeLoops(run: RunState): string[] {
  const due = run.loops.filter(({ steps }) => ![...steps].some((id) => stateOf(run, id).status === "running"));
  run.loops = run.loops.filter((loop) => !due.includes(loop));
  return due.flatMap(({ router, target, steps }) => {
    for (const id of steps) reset(run, id);
    const state = stateOf(run, target);
    state.sentBackBy = [...new Set([...state.sentBackBy, router])];
    return [...steps];
  });
}

function settleFallbacks(run: RunState): void {
  const unused = run.graph.fallbacks.filter((id) => stateOf(run, id).status === "pending");
  const due = unused.filter((id) => nodeOf(run.graph, id).owners.some((it) => stateOf(run, it).status === "failed"));
  for (const id of due) run.ready.add(id);
  if (due.length === 0) { for (const id of unused) stateOf(run, id).status = "skipped"; }
}

/** Decides all that can be decided about these steps and those after them. */
function settle(run: RunState, from: Iterable<string>): void {
  const queue = [...from, ...takeLoops(run)];
  for (const id of queue) {
    const [state, node] = [stateOf(run, id), nodeOf(run.graph, id)];
    if (state.status !== "pending" || node.owners.length > 0 || run.loops.some(({ steps }) => steps.has(id))) continue;
    const readiness = readinessOf(run.graph, id, (other) => stateOf(run, other));
    if (readiness === "ready") run.ready.add(id);
    else if (readiness !== "undecided") {
      state.status = readiness;
      for (const next of node.dependents) queue.push(next);
    }
  }
  if (isSettled(run)) settleFallbacks(run);
}

function finish(run: RunState, { step, at }: { step: string; at: string }, result: Partial<StepState>): void {
  Object.assign(stateOf(run, step), result, { endedAt: at });
  run.active.delete(step);
  settle(run, nodeOf(run.graph, step).dependents);
}

function succeed(run: RunState, event: EventOf<"step_succeeded">): void {
  const { step: id, choice, passedOver } = event;
  if (passedOver) return finish(run, event, { status: "skipped", passedOver, sentBackBy: [] });
  const { step, loopRoutes } = nodeOf(run.graph, id);
  const target = loopRoutes.find(({ when }) => when === choice)?.to;
  if (!target || !("route" in step)) return finish(run, event, { status: "succeeded", choice, sentBackBy: [] });
  const [{ loops }, limit] = [stateOf(run, id), maxLoopsOf(run.setup.workflow, step)];
  if (loops >= limit) {
    const error =
      `"${choice}" would go back to ${target} again, past the limit of ${limit}. Raise max_loops, or resume.`;
    return finish(run, event, { status: "failed", error });
  }
  const steps = descendantsOf(run.graph, target).add(target);
  for (const held of steps) run.ready.delete(held);
  run.loops.push({ router: id, target, steps });
  finish(run, event, { status: "pending", loops: loops + 1, sentBackBy: [] });
}

function interrupt(run: RunState): void {
  for (const id of [...run.active]) {
    stateOf(run, id).cutOff = stateOf(run, id).status === "running";
    reset(run, id);
  }
  takeLoops(run);
  run.ready.clear();
}

function resume(run: RunState, { setup, seal, sealedWorkflow, redo }: EventOf<"resumed">): void {
  interrupt(run);
  const graph = buildGraph(setup.workflow);
  const stale = staleSteps(run, graph, redo);
  const steps = new Map([...graph.nodes.keys()].map((id) => [id, run.steps.get(id) ?? freshStep()]));
  Object.assign(run, { setup, seal, sealedWorkflow, graph, steps, end: undefined });
  for (const [id, state] of steps) {
    if (state.status === "failed" || stale.has(id)) state.loops = 0;
    state.cutOff = false;
    state.sentBackBy = state.sentBackBy.filter((router) => steps.has(router));
    const isDone = state.status === "succeeded" || state.passedOver;
    if (!isDone || stale.has(id) || nodeOf(graph, id).owners.length > 0) reset(run, id);
  }
  settle(run, steps.keys());
}

/** The state in which a run begins. */
export function begin({ setup, seal, sealedWorkflow, task, at }: EventOf<"started">): RunState {
  const graph = buildGraph(setup.workflow);
  const steps = new Map([...graph.nodes.keys()].map((id) => [id, freshStep()]));
  const idle = { ready: new Set<string>(), active: new Set<string>(), loops: [] };
  const run: RunState = { setup, seal, sealedWorkflow, task, graph, steps, ...idle, spend: NO_SPEND, startedAt: at };
  settle(run, steps.keys());
  return run;
}

/** Whether the event can come next. */
export function permits(run: RunState, event: RunEvent): boolean {
  switch (event.type) {
    case "started":
      return false;
    case "resumed":
      return true;
    case "step_started":
    case "step_waiting":
      return run.ready.has(event.step);
    case "step_asked_again":
    case "step_succeeded":
    case "step_failed":
      return run.active.has(event.step);
    case "spent":
      return event.step === undefined || run.steps.has(event.step);
    case "cancelled":
      return !run.end;
    case "ended":
      return !run.end && isSettled(run);
  }
}

/** Moves the state on, in place, by an event that it `permits`. */
export function apply(run: RunState, event: RunEvent): void {
  switch (event.type) {
    case "started":
      return;
    case "resumed":
      return resume(run, event);
    case "step_started":
    case "step_waiting": {
      const status = event.type === "step_started" ? "running" : "waiting";
      Object.assign(stateOf(run, event.step), { status, askedAgain: false, startedAt: event.at });
      run.ready.delete(event.step);
      run.active.add(event.step);
      return;
    }
    case "step_asked_again":
      stateOf(run, event.step).askedAgain = true;
      return;
    case "step_succeeded":
      return succeed(run, event);
    case "step_failed":
      return finish(run, event, { status: "failed", error: event.error });
    case "spent":
      for (const payer of event.step ? [run, stateOf(run, event.step)] : [run]) {
        payer.spend = addSpend(payer.spend, event);
      }
      return;
    case "cancelled":
      interrupt(run);
      run.end = { at: event.at, status: "cancelled" };
      return;
    case "ended":
      run.end = { at: event.at, status: stepsThatAre(run, "failed").length > 0 ? "failed" : "succeeded" };
      return;
  }
}

/** The state after these events, or undefined if they are not those of a run. */
export function replay([first, ...rest]: RunEvent[]): RunState | undefined {
  if (first?.type !== "started") return undefined;
  const run = begin(first);
  for (const event of rest) {
    if (!permits(run, event)) return undefined;
    apply(run, event);
  }
  return run;
}
