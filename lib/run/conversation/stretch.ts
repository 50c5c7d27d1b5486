import { nodeOf } from "../../workflow/graph.ts";
import { type Lookup, readinessOf } from "../engine/readiness.ts";
import { type RunState, stateOf, stepOf } from "../engine/state.ts";
import { questionOf } from "../kinds/kinds.ts";

/**
 * The steps in hand, and if that is a single one, those that must follow it one by one while each succeeds.
 * A stretch ends with a choice, and before a question or steps that run side by side.
 */
export function stretchOf(run: RunState): string[] {
  const stretch = [...run.active];
  if (stretch.length !== 1 || run.loops.length > 0) return stretch;
  const assumed = new Set(stretch);
  const look: Lookup = (id) => assumed.has(id) ? { status: "succeeded" } : stateOf(run, id);
  for (const last of assumed) {
    const { step, dependents } = nodeOf(run.graph, last);
    const followers = dependents.filter((id) => stateOf(run, id).status === "pending")
      .map((id) => ({ id, readiness: readinessOf(run.graph, id, look) })).filter(({ readiness }) =>
        readiness !== "undecided"
      );
    const [next] = followers;
    if ("route" in step || followers.length !== 1 || next?.readiness !== "ready" || questionOf(stepOf(run, next.id))) {
      break;
    }
    assumed.add(next.id);
  }
  return [...assumed];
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
