import { type Graph, nodeOf } from "../../workflow/graph.ts";
import type { Step } from "../../workflow/workflow.ts";
import { type Lookup, readinessOf } from "../engine/readiness.ts";
import { type RunState, stateOf, stepOf } from "../engine/state.ts";
import { questionOf } from "../kinds/kinds.ts";

/** A stretch ends with a choice, and before a question or steps that run side by side. */
function stretchFrom(graph: Graph<Step>, inHand: string[], stateOf: Lookup): string[] {
  if (inHand.length !== 1) return inHand;
  const assumed = new Set(inHand);
  const look: Lookup = (id) => assumed.has(id) ? { status: "succeeded" } : stateOf(id);
  for (const last of assumed) {
    const { step, dependents } = nodeOf(graph, last);
    const followers = dependents.filter((id) => stateOf(id).status === "pending")
      .map((id) => ({ ...nodeOf(graph, id), readiness: readinessOf(graph, id, look) }))
      .filter(({ readiness }) => readiness !== "undecided");
    const [next] = followers;
    if ("route" in step || followers.length !== 1 || next?.readiness !== "ready" || questionOf(next.step)) break;
    assumed.add(next.id);
  }
  return [...assumed];
}

/** The steps in hand, and if that is a single one, those that must follow it one by one while each succeeds. */
export function stretchOf(run: RunState): string[] {
  const inHand = [...run.active];
  return run.loops.length > 0 ? inHand : stretchFrom(run.graph, inHand, (id) => stateOf(run, id));
}

/** The stretch that a new run would begin with. */
export function firstStretch(graph: Graph<Step>): string[] {
  return stretchFrom(graph, graph.levels[0] ?? [], () => ({ status: "pending" }));
}

/** The tool steps that may have done some or all of their work, though the run never heard how they ended. */
export function cutOffCommands(state: RunState): string[] {
  const begun = [...state.steps].filter(([, { status, cutOff }]) => cutOff || status === "running").map(([id]) => id);
  // A conversation's model is given the steps that follow too, and reports on them only at the end.
  const given = state.setup.driver === "conversation" ? stretchOf({ ...state, active: new Set(begun) }) : begun;
  return given.filter((id) => stepOf(state, id).kind === "tool");
}

export function describeCutOff(ids: string[]): string {
  return `The command of ${ids.join(", ")} was cut off, and may have done part of its work`;
}
