import { clip } from "../text/printable.ts";
import { buildGraph, nodeOf } from "./graph.ts";
import type { Workflow } from "./workflow.ts";

const MAX_LENGTH = 200;

/** The steps on one line, without fallbacks. `|` joins those side by side, and `?` marks one that may not run. */
export function outlineOf(workflow: Workflow): string {
  const graph = buildGraph(workflow);
  const label = (id: string): string => {
    const { routers, step } = nodeOf(graph, id);
    return routers.length || step.optional ? `${id}?` : id;
  };
  return clip(graph.levels.map((level) => level.map(label).join("|")).join(" → "), MAX_LENGTH);
}
