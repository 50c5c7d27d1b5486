/** The lines beside one step in a drawing that runs down the page. */
export interface LaneRow {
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
export function drawLanes(steps: { id: string; after: string[] }[]): LaneRow[] | undefined {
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
