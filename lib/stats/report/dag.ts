import { clipToWidth, displayWidth } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import type { GraphNode } from "../../workflow/graph.ts";
import { actorOf, stepSummary } from "../../workflow/step_labels.ts";
import type { Step, Workflow } from "../../workflow/workflow.ts";
import { SAY } from "../wording.ts";
import { BOX_HEIGHT, type Cell, type Edge, layOut } from "./dag_layout.ts";
import { type Markup, markup } from "./markup.ts";

/** A drawing of more steps than this could not be read. */
export const MAX_DRAWN_STEPS = 80;

/** On a narrow screen a drawing shrinks this far, and then scrolls. */
const MIN_SCALE = 0.7;
const ARROW = 7;

type Point = [x: number, y: number];

/** Who does a step, unless that is the conversation's own model: then what it does says more. */
function subtitleOf({ step, owners }: GraphNode<Step>): string {
  if (owners.length > 0) return SAY.report.fallback;
  if (step.kind === "input") return SAY.report.asksYou;
  if (step.kind === "agent" && step.agent_type === "self") return oneLine(step.description, 40) || "self";
  return (step.kind === "tool" && stepSummary(step, 40)) || actorOf(step);
}

function captionsOf(node: GraphNode<Step>): [string, string] {
  return [clipToWidth(node.id, 20), clipToWidth(subtitleOf(node), 26)];
}

function boxWidth(node: GraphNode<Step>): number {
  const [title, actor] = captionsOf(node);
  return Math.max(104, displayWidth(title) * 7.6 + 22, displayWidth(actor) * 6.2 + 20);
}

/** Where an edge meets a box. The edges on one side are spread along it, in the order of where they lead. */
function port(box: Cell, waypoint: Cell, edges: Edge[]): Point {
  const side = Math.sign(waypoint.row - box.row);
  const ends = edges.flatMap(({ cells }) => [cells[0] === box && cells[1], cells.at(-1) === box && cells.at(-2)]);
  const peers = [...new Set(ends)].filter((cell): cell is Cell => !!cell && cell.row === waypoint.row).sort((a, b) =>
    a.x - b.x
  );
  const [at, reach] = [peers.indexOf(waypoint), box.width / 2 - 14];
  const spacing = Math.min(14, 2 * reach / peers.length);
  const [least, most] = [box.x - reach + at * spacing, box.x + reach - (peers.length - 1 - at) * spacing];
  return [Math.min(most, Math.max(least, waypoint.x)), box.y + side * BOX_HEIGHT / 2];
}

function edgeMarkup({ kind, cells }: Edge, edges: Edge[]): Markup | undefined {
  const [from, first, last, to] = [cells[0], cells[1], cells.at(-2), cells.at(-1)];
  if (!from || !first || !last || !to) return undefined;
  const [start, tip] = [port(from, first, edges), port(to, last, edges)];
  if (from === to) [start[0], tip[0]] = [start[0] + 12, tip[0] - 12];
  const down = kind === "loop" ? -1 : 1;
  const through = cells.slice(1, -1).flatMap(({ x, y, row, label }): Point[] => {
    if (row % 2 === 0) return [[x, y - down * BOX_HEIGHT / 2], [x, y + down * BOX_HEIGHT / 2]];
    return label ? [[x, y]] : [];
  });
  const points: Point[] = [start, ...through, [tip[0], tip[1] - down * ARROW]];
  const curves = points.slice(1).map(([x, y], i) => {
    const [x0 = 0, y0 = 0] = points[i] ?? [];
    return markup` C${x0} ${(y0 + y) / 2} ${x} ${(y0 + y) / 2} ${x} ${y}`;
  });
  return markup`<g class="edge ${kind}"><path class="line" d="M${start[0]} ${start[1]}${curves}"/>
    <path class="tip" d="M${tip[0]} ${tip[1]} l-4 ${-down * ARROW} h8 z"/></g>`;
}

function cellMarkup({ x, y, width, node, label }: Cell): Markup | undefined {
  if (label) {
    return markup`<g class="choice"><rect x="${x - width / 2}" y="${y - 9}" width="${width}" height="18" rx="9"/>
      <text x="${x}" y="${y + 4}">${label}</text></g>`;
  }
  if (!node) return undefined;
  const [title, actor] = captionsOf(node);
  const role = node.owners.length > 0 ? "fallback" : "route" in node.step ? "router" : "plain";
  return markup`<g class="step ${role}"><title>${node.id}: ${stepSummary(node.step, 200)}</title>
    <rect x="${x - width / 2}" y="${y - BOX_HEIGHT / 2}" width="${width}" height="${BOX_HEIGHT}" rx="${
    role === "router" ? 16 : 7
  }"/>
    <text class="id" x="${x}" y="${y - 3}">${title}</text><text x="${x}" y="${y + 13}">${actor}</text></g>`;
}

/** A workflow as an SVG drawing, with its routes, loops and fallbacks. */
export function dagMarkup(workflow: Workflow): Markup {
  const { cells, edges, width, height } = layOut(workflow, boxWidth);
  const keys = Object.entries(SAY.report.edges).filter(([kind]) => edges.some((edge) => edge.kind === kind))
    .map(([kind, name]) => markup`<li class="edge ${kind}"><span>${name}</span></li>`);
  return markup`<div class="dag" tabindex="0" role="img" aria-label="${SAY.report.drawing(workflow.name)}">
    <svg viewBox="0 0 ${width} ${height}" width="${width}" style="min-width:${width * MIN_SCALE}px" aria-hidden="true">
    ${edges.map((edge) => edgeMarkup(edge, edges))}${cells.map(cellMarkup)}</svg></div>
    ${keys.length > 0 && markup`<ul class="legend lines" aria-hidden="true">${keys}</ul>`}`;
}
