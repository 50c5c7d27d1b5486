import { type Graph, type GraphNode, nodeOf, reach } from "../graph.ts";
import { error, type UnplacedProblem, warning } from "../problem.ts";
import type { Sketch } from "./sketch.ts";

/** The rings met by following `next` from each start. */
function* rings(starts: string[], next: (id: string) => string | undefined): Generator<[string, ...string[]]> {
  const seen = new Set<string>();
  for (const start of starts) {
    const trail: string[] = [];
    let id: string | undefined = start;
    for (; id !== undefined && !seen.has(id); id = next(id)) {
      seen.add(id);
      trail.push(id);
    }
    if (id !== undefined && trail.includes(id)) yield [id, ...trail.slice(trail.indexOf(id) + 1), id];
  }
}

export function* checkCycles(graph: Graph<Sketch>): Generator<UnplacedProblem> {
  const stuck = new Set(graph.stuck);
  for (const ring of rings(graph.stuck, (id) => nodeOf(graph, id).dependencies.find((before) => stuck.has(before)))) {
    const remedy = "Remove one of these dependencies. To repeat steps, route back from a classify or input step.";
    const path = [...nodeOf(graph, ring[0]).step.path, "depends_on"];
    yield error(path, `These steps wait for each other in a cycle: ${ring.join(" → ")}`, remedy);
  }
  for (const ring of rings(graph.fallbacks, (id) => graph.nodes.get(id)?.step.on_failure)) {
    const path = [...nodeOf(graph, ring[0]).step.path, "on_failure"];
    yield error(path, `These fallbacks form a cycle: ${ring.join(" → ")}`, 'Remove one "on_failure".');
  }
}

/** The steps that may come next after this one, by an answer that it can really give. */
function onwardFrom(graph: Graph<Sketch>, { id, step, dependents, forwardRoutes }: GraphNode<Sketch>): string[] {
  const choices = new Set(step.decision?.choices);
  const chosen = new Set(forwardRoutes.filter(({ when }) => choices.has(when)).map(({ to }) => to));
  const followers = dependents.filter((next) => !nodeOf(graph, next).routers.includes(id));
  return [
    ...chosen,
    ...(step.route.length && !chosen.size ? [] : followers),
    ...step.on_failure ? [step.on_failure] : [],
  ];
}

/** Warns of what no run can reach. It is meant for a graph with no errors, which would only echo here. */
export function* checkReach(graph: Graph<Sketch>): Generator<UnplacedProblem> {
  const starts = graph.levels[0] ?? [];
  const reached = new Set([...starts, ...reach(starts, (id) => onwardFrom(graph, nodeOf(graph, id)))]);
  for (const { id, step, forwardRoutes } of graph.nodes.values()) {
    if (!reached.has(id)) {
      yield warning([...step.path, "id"], `Step "${id}" is unreachable`, "Route a choice to it, or remove it.");
    } else if (step.route.length && !forwardRoutes.length) {
      const message = `Every route of step "${id}" loops back, so it can only fail`;
      yield warning([...step.path, "route"], message, "Route one choice to a later step.");
    }
  }
}
