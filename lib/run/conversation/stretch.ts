import { nodeOf } from "../../workflow/graph.ts";
import { fateOf, type Lookup } from "../engine/fate.ts";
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
    const fates = dependents.filter((id) => stateOf(run, id).status === "pending")
      .map((id) => ({ id, fate: fateOf(run.graph, id, look) })).filter(({ fate }) => fate !== "undecided");
    const [next] = fates;
    if ("route" in step || fates.length !== 1 || next?.fate !== "ready" || questionOf(stepOf(run, next.id))) break;
    assumed.add(next.id);
  }
  return [...assumed];
}
