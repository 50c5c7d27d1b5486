import { descendantsOf, type Graph, type GraphNode, nodeOf } from "../../workflow/graph.ts";
import type { StepState } from "./state.ts";

export type Lookup = (id: string) => Pick<StepState, "status" | "choice" | "passedOver">;

function statusAsDependency({ status, passedOver }: ReturnType<Lookup>): StepState["status"] {
  return passedOver ? "succeeded" : status;
}

/** Whether a route's target is chosen, or lies further along the branch that each of its routers chose. */
function isRoutedTo(graph: Graph, { id, routers, dependencies }: GraphNode, look: Lookup): boolean {
  const chosen = routers.filter((router) => look(router).status === "succeeded")
    .map((router) => nodeOf(graph, router).forwardRoutes.find(({ when }) => when === look(router).choice)?.to);
  if (chosen.includes(id)) return true;
  // The branch must have run all the way here, or a "no" further along it would be passed over.
  const leadsHere = (target: string | undefined): boolean => {
    if (target === undefined) return false;
    const branch = descendantsOf(graph, target).add(target);
    return dependencies.some((before) => branch.has(before) && statusAsDependency(look(before)) === "succeeded");
  };
  return chosen.length > 0 && chosen.every(leadsHere);
}

/** What becomes of a pending step, given the others. It is not for fallbacks. */
export function readinessOf(graph: Graph, id: string, look: Lookup): "undecided" | "ready" | "skipped" | "blocked" {
  const node = nodeOf(graph, id);
  const before = new Set(node.dependencies.map((dependency) => statusAsDependency(look(dependency))));
  if (before.has("failed") || before.has("blocked")) return "blocked";
  if (before.has("pending") || before.has("running") || before.has("waiting")) return "undecided";
  if (before.size > 0 && !before.has("succeeded")) return "skipped";
  return node.routers.length === 0 || isRoutedTo(graph, node, look) ? "ready" : "skipped";
}
