import { canonicalJson } from "../../system/json.ts";
import { type Graph, type GraphNode, nodeOf, reach } from "../../workflow/graph.ts";
import type { Step } from "../../workflow/workflow.ts";
import type { RunState } from "./state.ts";

function links({ dependencies, routers, owners }: GraphNode): string {
  return JSON.stringify([[...dependencies].sort(), [...routers].sort(), owners.length > 0]);
}

/** What a step does, without the keys that cannot alter the result of one that has succeeded. */
function work({ step }: GraphNode<Step>): string {
  return canonicalJson({
    ...step,
    description: 0,
    depends_on: 0,
    on_failure: 0,
    timeout: 0,
    max_loops: 0,
    optional: 0,
  });
}

/** The steps of `graph` whose results in `run` no longer hold: those that changed or were `lost`, and all after them. */
export function staleSteps(run: RunState, graph: Graph<Step>, lost: string[]): Set<string> {
  const changed = [...graph.nodes.values()].filter((node) => {
    const old = run.graph.nodes.get(node.id);
    if (!old || links(old) !== links(node)) return true;
    if (run.steps.get(node.id)?.passedOver) return !node.step.optional;
    return run.steps.get(node.id)?.status === "succeeded" && (lost.includes(node.id) || work(old) !== work(node));
  }).map(({ id }) => id);
  return new Set([...changed, ...reach(changed, (id) => nodeOf(graph, id).dependents)]);
}
