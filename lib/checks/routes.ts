// Which way a run went at its routers. Their choices are made in the model's head, so only the steps seen can tell.
import { descendantsOf, type Graph, nodeOf } from "../workflow/graph.ts";

/** With more ways through a workflow than this, the rest of its routers are taken to be undecided. */
const MAX_WAYS = 256;

export interface Routes {
  /** The steps on every way that fits what was seen. */
  certain: Set<string>;
  /** Those on at least one. */
  possible: Set<string>;
}

/** The steps that run if each router chooses that target, by the same rules as in the engine. */
function stepsOn(graph: Graph, choices: Map<string, string>): Set<string> {
  const running = new Set<string>();
  for (const id of graph.levels.flat()) {
    const { routers, dependencies } = nodeOf(graph, id);
    const chosen = routers.flatMap((router) => running.has(router) ? choices.get(router) ?? [] : []);
    const isChosen = routers.length === 0 || chosen.some((to) => to === id || descendantsOf(graph, to).has(id));
    if (isChosen && (dependencies.length === 0 || dependencies.some((one) => running.has(one)))) running.add(id);
  }
  return running;
}

export function routesOf(graph: Graph, seen: string[]): Routes {
  let ways = [new Map<string, string>()];
  for (const { id, forwardRoutes } of graph.nodes.values()) {
    const targets = [...new Set(forwardRoutes.map(({ to }) => to))];
    if (targets.length === 0 || ways.length * targets.length > MAX_WAYS) continue;
    ways = ways.flatMap((choices) => targets.map((to) => new Map(choices).set(id, to)));
  }
  const runs = ways.map((choices) => stepsOn(graph, choices));
  const fit = (steps: Set<string>): number => seen.filter((id) => steps.has(id)).length;
  const best = Math.max(...runs.map(fit));
  const fitting = runs.filter((steps) => fit(steps) === best);
  return {
    certain: fitting.reduce((all, steps) => all.intersection(steps)),
    possible: fitting.reduce((any, steps) => any.union(steps)),
  };
}
