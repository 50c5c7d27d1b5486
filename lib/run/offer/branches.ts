// Under which choices each step runs, so that a model can follow the branches from a flat list.
import { type Graph, nodeOf } from "../../workflow/graph.ts";
import { type Lookup, readinessOf } from "../engine/readiness.ts";

export interface Choice {
  router: string;
  when: string;
}

/** A step runs if all the choices of any one of these lists were made. */
export type Condition = Choice[][];

/** One way through a workflow: what becomes of each step if none fails. */
type Path = Map<string, ReturnType<Lookup>>;

const MAX_PATHS = 256;

function pathsThrough(graph: Graph): Path[] | undefined {
  let paths: Path[] = [new Map()];
  for (const id of graph.levels.flat()) {
    const routes = nodeOf(graph, id).forwardRoutes;
    paths = paths.flatMap((path) => {
      const runs = readinessOf(graph, id, (other) => path.get(other) ?? { status: "pending" }) === "ready";
      if (!runs || routes.length === 0) return path.set(id, { status: runs ? "succeeded" : "skipped" });
      return routes.map(({ when }) => new Map(path).set(id, { status: "succeeded", choice: when }));
    });
    if (paths.length > MAX_PATHS) return undefined;
  }
  return paths;
}

function takes(path: Path, choices: Choice[]): boolean {
  return choices.every(({ router, when }) => path.get(router)?.choice === when);
}

/** From each path that runs the step, the choices without which some path would skip it. */
function conditionOf(id: string, paths: Path[]): Condition {
  const skipping = paths.filter((path) => path.get(id)?.status === "skipped");
  const condition: Condition = [];
  for (const path of paths) {
    if (path.get(id)?.status === "skipped" || condition.some((choices) => takes(path, choices))) continue;
    const made = [...path].flatMap(([router, { choice: when }]) => when === undefined ? [] : { router, when });
    condition.push(made.reduceRight((needed, choice) => {
      const rest = needed.filter((other) => other !== choice);
      return skipping.some((other) => takes(other, rest)) ? needed : rest;
    }, made));
  }
  return condition;
}

/** The condition of each step but the fallbacks, in a workflow without loops. Undefined if it branches too much. */
export function conditionsOf(graph: Graph): Map<string, Condition> | undefined {
  const paths = pathsThrough(graph);
  return paths && new Map(graph.levels.flat().map((id) => [id, conditionOf(id, paths)]));
}
