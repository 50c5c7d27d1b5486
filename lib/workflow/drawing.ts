import { alignCells, displayWidth, padToWidth } from "../text/columns.ts";
import { oneLine } from "../text/printable.ts";
import { buildGraph, type GraphNode, nodeOf } from "./graph.ts";
import { drawLanes } from "./lanes.ts";
import { actorOf, drawnDependencies, gistOf, mergeRoutes } from "./step_labels.ts";
import { maxLoopsOf, type Step, type Workflow } from "./workflow.ts";

const GIST_LENGTH = 50;

function routeNotes(workflow: Workflow, { step, forwardRoutes, loopRoutes }: GraphNode<Step>): string[] {
  if (!("route" in step)) return [];
  const limit = maxLoopsOf(workflow, step);
  return [
    ...mergeRoutes(forwardRoutes).map(({ when, to }) => `${when} → ${to}`),
    ...mergeRoutes(loopRoutes).map(({ when, to }) => `${when} ↺ back to ${to} (up to ${limit}×)`),
  ];
}

/** Rules are never clipped: the end of a sentence may reverse it. */
function ruleNotes({ rules }: { rules: string[] }): string[] {
  return rules.map((rule) => `rule: ${oneLine(rule, Infinity)}`);
}

/** A workflow for a terminal: its rules, then a step to a row, with routes under their step and fallbacks last. */
export function drawWorkflow(workflow: Workflow): string {
  const graph = buildGraph(workflow);
  const flow = graph.levels.flat().map((id) => nodeOf(graph, id))
    .map((node) => ({ ...node, after: drawnDependencies(graph, node) }));
  const lanes = drawLanes(flow);
  const blocks = [
    ...flow.map((node, i) => ({
      step: node.step,
      ...lanes?.[i] ?? { joint: "●", below: "" },
      notes: [
        ...node.step.optional ? ["only if asked"] : [],
        ...!lanes && node.after.length ? [`after ${oneLine(node.after.join(", "), 200)}`] : [],
        ...routeNotes(workflow, node),
        ...ruleNotes(node.step),
      ],
    })),
    ...graph.fallbacks.map((id) => nodeOf(graph, id)).map(({ step, owners }) => (
      { step, joint: "✗", below: "", notes: [`if ${oneLine(owners.join(" or "), 200)} fails`, ...ruleNotes(step)] }
    )),
  ];
  const cells = alignCells(blocks.map(({ step, joint }) => [joint, step.id, actorOf(step)]));
  const margin = displayWidth(cells[0]?.[0] ?? "");
  const lines = blocks.flatMap(({ step, below, notes }, i) => [
    [...cells[i] ?? [], gistOf(step, GIST_LENGTH)].join("  "),
    ...(notes.length || !lanes ? notes : [""]).map((note) => `${padToWidth(below, margin)}    ${note}`),
  ]);
  return [...ruleNotes(workflow), "", ...lines].map((line) => line.trimEnd()).join("\n").replace(/^\n/, "").trimEnd();
}
