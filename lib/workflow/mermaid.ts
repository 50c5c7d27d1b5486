import { buildGraph } from "./graph.ts";
import { actorOf, drawnDependencies, mergeRoutes } from "./step_labels.ts";
import type { Workflow } from "./workflow.ts";

function escape(text: string): string {
  return text.replace(/["#&<>`|%\\]/g, (character) => `#${character.charCodeAt(0)};`);
}

/** A workflow as a Mermaid flowchart. Nodes are numbered, since an id such as `end` means something there. */
export function toMermaid(workflow: Workflow): string {
  const graph = buildGraph(workflow);
  const keys = new Map([...graph.nodes.keys()].map((id, i) => [id, `s${i + 1}`]));
  const boxes: string[] = [];
  const arrows: string[] = [];
  for (const node of graph.nodes.values()) {
    const { id, step } = node;
    const arrow = (line: string, label: string, to: string): string =>
      `${keys.get(id)} ${line}|"${escape(label)}"| ${keys.get(to)}`;
    const label = `"${escape(id)}<br>${escape(actorOf(step))}${step.optional ? "<br>only if asked" : ""}"`;
    boxes.push(keys.get(id) + ("route" in step ? `{${label}}` : node.owners.length ? `([${label}])` : `[${label}]`));
    for (const before of drawnDependencies(graph, node)) {
      if (!node.routers.includes(before)) arrows.push(`${keys.get(before)} --> ${keys.get(id)}`);
    }
    for (const { when, to } of mergeRoutes(node.forwardRoutes)) arrows.push(arrow("-->", when, to));
    for (const { when, to } of mergeRoutes(node.loopRoutes)) arrows.push(arrow("-.->", `${when} ↺`, to));
    if (step.on_failure) arrows.push(arrow("-.->", "fails", step.on_failure));
  }
  return ["flowchart TD", ...boxes, ...arrows].join("\n  ");
}
