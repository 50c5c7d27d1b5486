// Lays a workflow out in rows, top down. Boxes are in the even rows. An edge has a waypoint in each row that it
// crosses, which takes up room there as a box does, so no line runs through a box or a label.
import { clipToWidth, displayWidth } from "../../text/columns.ts";
import { buildGraph, type Graph, type GraphNode } from "../../workflow/graph.ts";
import { drawnDependencies, mergeRoutes } from "../../workflow/step_labels.ts";
import type { Step, Workflow } from "../../workflow/workflow.ts";

export const BOX_HEIGHT = 46;
const GAP = 14;
const MARGIN = 6;
const SWEEPS = 12;

export interface Cell {
  row: number;
  width: number;
  /** Its centre. */
  x: number;
  y: number;
  node?: GraphNode<Step>;
  label?: string;
}

export interface Edge {
  kind: "after" | "route" | "loop" | "failure";
  /** From the step that it leaves, through its waypoints, to the step that it points at. */
  cells: Cell[];
}

export interface Layout {
  cells: Cell[];
  edges: Edge[];
  width: number;
  height: number;
}

interface Link {
  kind: Edge["kind"];
  from: string;
  to: string;
  label?: string;
}

function linksOf(graph: Graph<Step>): Link[] {
  return [...graph.nodes.values()].flatMap((node): Link[] => {
    const { id, step, routers } = node;
    const routes = (kind: "route" | "loop", list: typeof node.loopRoutes): Link[] =>
      mergeRoutes(list).map(({ when, to }) => ({ kind, from: id, to, label: clipToWidth(when, 16) }));
    return [
      ...drawnDependencies(graph, node).filter((from) => !routers.includes(from))
        .map((from): Link => ({ kind: "after", from, to: id })),
      ...routes("route", node.forwardRoutes),
      ...routes("loop", node.loopRoutes),
      ...step.on_failure ? [{ kind: "failure" as const, from: id, to: step.on_failure }] : [],
    ];
  });
}

function connect(links: Link[], boxes: Map<string, Cell>): Edge[] {
  const shared = new Map<string, Cell>();
  return links.flatMap(({ kind, from, to, label }, index) => {
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end) return [];
    const direction = end.row < start.row ? -1 : 1;
    const waypoints = Array.from({ length: Math.max(1, Math.abs(end.row - start.row) - 1) }, (_, i): Cell => {
      const row = start.row + direction * (i + 1);
      // The lines to one fallback join, so that it costs one lane however many steps share it.
      const key = `${kind === "failure" ? `to ${to}` : index} ${row}`;
      const room = i === 0 && label ? { label, width: displayWidth(label) * 6.7 + 14 } : { width: 0 };
      const cell = shared.get(key) ?? { row, x: 0, y: 0, ...room };
      shared.set(key, cell);
      return cell;
    });
    return [{ kind, cells: [start, ...waypoints, end] }];
  });
}

/** Moves a row's cells as near to where they are wanted as their order and widths allow, by least squares. */
function place(row: Cell[], wanted: (cell: Cell) => number): void {
  let offset = 0;
  const blocks: { members: [Cell, number][]; sum: number }[] = [];
  for (const [i, cell] of row.entries()) {
    offset += i === 0 ? 0 : ((row[i - 1]?.width ?? 0) + cell.width) / 2 + GAP;
    let block = { members: [[cell, offset]] as [Cell, number][], sum: wanted(cell) - offset };
    for (let last; (last = blocks.at(-1)) && last.sum / last.members.length > block.sum / block.members.length;) {
      block = { members: [...last.members, ...block.members], sum: last.sum + block.sum };
      blocks.pop();
    }
    blocks.push(block);
  }
  for (const { members, sum } of blocks) for (const [cell, shift] of members) cell.x = sum / members.length + shift;
}

/** Orders and places each row by its neighbours, sweeping down and up in turn. The main flow pulls hardest. */
function arrange(rows: Cell[][], edges: Edge[]): void {
  const pulls = new Map<Cell, [other: Cell, weight: number][]>(rows.flat().map((cell) => [cell, []]));
  for (const { kind, cells } of edges) {
    for (const [i, cell] of cells.entries()) {
      for (const other of [cells[i - 1], cells[i + 1]]) {
        if (other) pulls.get(cell)?.push([other, kind === "failure" || kind === "loop" ? 0.1 : 1]);
      }
    }
  }
  const pulledTo = (cell: Cell, side: number): number => {
    const near = (pulls.get(cell) ?? []).filter(([other]) => side === 0 || other.row === cell.row + side);
    const total = near.reduce((sum, [, weight]) => sum + weight, 0);
    return total === 0 ? cell.x : near.reduce((sum, [{ x }, weight]) => sum + x * weight, 0) / total;
  };
  for (let sweep = 0; sweep < 3 * SWEEPS; sweep++) {
    const side = sweep >= SWEEPS ? 0 : sweep % 2 === 0 ? -1 : 1;
    for (const row of side === 1 ? [...rows].reverse() : rows) {
      const wanted = new Map(row.map((cell) => [cell, pulledTo(cell, side)]));
      const at = (cell: Cell): number => wanted.get(cell) ?? 0;
      place(side === 0 ? row : row.sort((a, b) => Math.round(at(a) - at(b))), at);
    }
  }
}

/** `widthOf` gives the width of a step's box. */
export function layOut(workflow: Workflow, widthOf: (node: GraphNode<Step>) => number): Layout {
  const graph = buildGraph(workflow);
  const depthOf = ({ owners, depth }: GraphNode): number =>
    owners.length > 0 ? 1 + Math.max(...owners.map((id) => graph.nodes.get(id)?.depth ?? 0)) : depth;
  const boxes = new Map(
    [...graph.nodes].map((
      [id, node],
    ): [string, Cell] => [id, { node, row: 2 * depthOf(node), width: widthOf(node), x: 0, y: 0 }]),
  );
  const edges = connect(linksOf(graph), boxes);
  const cells = [...new Set([...boxes.values(), ...edges.flatMap((edge) => edge.cells)])];
  const rows: Cell[][] = [];
  for (const cell of cells) (rows[cell.row] ??= []).push(cell);
  arrange(rows, edges);
  let top = MARGIN;
  for (const [at, row] of rows.entries()) {
    const height = at % 2 === 0 ? BOX_HEIGHT : row.some(({ label }) => label) ? 70 : row.length > 1 ? 44 : 26;
    for (const cell of row) cell.y = top + height / 2;
    top += height;
  }
  const left = Math.min(...cells.map(({ x, width }) => x - width / 2)) - MARGIN;
  for (const cell of cells) cell.x -= left;
  return {
    cells,
    edges,
    width: Math.max(...cells.map(({ x, width }) => x + width / 2)) + MARGIN,
    height: top + MARGIN,
  };
}
