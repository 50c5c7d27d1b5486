import { alignCells, displayWidth, padToWidth } from "../text/columns.ts";
import { oneLine } from "../text/printable.ts";
import { buildGraph, type GraphNode, nodeOf } from "./graph.ts";
import { actorOf, drawnDependencies, mergeRoutes, stepSummary } from "./step_labels.ts";
import { maxLoopsOf, type Step, type Workflow } from "./workflow.ts";

const GIST_LENGTH = 50;

/** The lines beside one step in a drawing that runs down the page. */
interface LaneRow {
  /** The step's dot, joined to the lines of what it waits for. */
  joint: string;
  /** The lines that carry on below it. */
  below: string;
}

const MAX_LANES = 10;

function jointGlyph(side: "left" | "right" | "between", carriesOn: boolean): string {
  return { left: ["╰", "├"], right: ["╯", "┤"], between: ["┴", "┼"] }[side][Number(carriesOn)] ?? "";
}

/**
 * Lines for steps given in running order, each with what it waits for. A step's line runs down to its last dependent.
 * Undefined if so many would run side by side that nobody could follow them.
 */
function drawLanes(steps: { id: string; after: string[] }[]): LaneRow[] | undefined {
  const lastUse = new Map(steps.flatMap(({ after }, row) => after.map((id) => [id, row] as const)));
  const lanes: (string | undefined)[] = [];
  const rows: LaneRow[] = [];
  for (const [row, { id, after }] of steps.entries()) {
    const joined = after.map((before) => lanes.indexOf(before)).sort((a, b) => a - b);
    const ending = joined.filter((lane) => lastUse.get(lanes[lane] ?? "") === row);
    const own = ending[0] ?? [...lanes, undefined].indexOf(undefined);
    if (own >= MAX_LANES) return undefined;
    for (const lane of ending) lanes[lane] = undefined;
    lanes[own] = lastUse.has(id) ? id : undefined;

    const [left, right] = [Math.min(own, ...joined), Math.max(own, ...joined)];
    const joint = lanes.map((holder, lane) => {
      const gap = lane >= left && lane < right ? "─" : " ";
      if (lane === own) return `●${gap}`;
      if (!joined.includes(lane)) return (holder === undefined ? gap : "│") + gap;
      return jointGlyph(lane === left ? "left" : lane === right ? "right" : "between", holder !== undefined) + gap;
    });
    const below = lanes.map((holder) => holder === undefined ? " " : "│");
    rows.push({ joint: joint.join("").trimEnd(), below: below.join(" ").trimEnd() });
  }
  return rows;
}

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
export function drawWorkflow(workflow: Workflow, { gists = true } = {}): string {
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
    [...cells[i] ?? [], gists ? stepSummary(step, GIST_LENGTH) : ""].join("  "),
    ...(notes.length || !lanes ? notes : [""]).map((note) => `${padToWidth(below, margin)}    ${note}`),
  ]);
  return [...ruleNotes(workflow), "", ...lines].map((line) => line.trimEnd()).join("\n").replace(/^\n/, "").trimEnd();
}

function escapeMermaid(text: string): string {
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
      `${keys.get(id)} ${line}|"${escapeMermaid(label)}"| ${keys.get(to)}`;
    const label = `"${escapeMermaid(id)}<br>${escapeMermaid(actorOf(step))}${
      step.optional ? "<br>only if asked" : ""
    }"`;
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
