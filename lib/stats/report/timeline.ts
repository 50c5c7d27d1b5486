import type { Invocation } from "../../memory/mod.ts";
import { oneLine } from "../../text/printable.ts";
import type { Overview } from "../overview.ts";
import { SAY } from "../wording.ts";
import { badge, day, emptyNote, type Markup, markup, prose, userText } from "./markup.ts";

const DAY = 86_400_000;
const MAX_ROWS = 14;
/** Routines that are ready are shown beyond that, up to this many. */
const MAX_READY = 40;
const MAX_REQUESTS = 30;
const MAX_BARS = 52;
const MIN_BARS = 14;
const MAX_DAYS = 728;
const HEIGHT = 30;

interface Row {
  name: string;
  status: keyof typeof SAY.report.statuses;
  adHoc: Invocation[];
  withWorkflow: Invocation[];
  acceptedAt?: string | undefined;
  patternId?: number;
}

interface Axis {
  start: number;
  /** The days in one bar. */
  days: number;
  bars: number;
}

const turnsOf = ({ adHoc, withWorkflow }: Row): Invocation[] => [...adHoc, ...withWorkflow];
const isReady = ({ status }: Row): boolean => status === "ready";
const dateAt = ({ start, days }: Axis, bar: number): string =>
  new Date(start + bar * days * DAY).toISOString().slice(0, 10);
const placeOn = ({ start, days }: Axis, timestamp: string): number => (Date.parse(timestamp) - start) / (days * DAY);

function rowsOf({ routines, figures }: Overview): Row[] {
  const workflows = figures.map(({ activity: { name, before, bypassed, started, untold, acceptedAt } }): Row => (
    { name, status: "workflow", adHoc: [...before, ...bypassed], withWorkflow: [...started, ...untold], acceptedAt }
  ));
  const learned = new Set(figures.flatMap(({ activity }) => activity.patternIds));
  const patterns = routines.filter(({ pattern }) => !learned.has(pattern.id))
    .map(({ family, status, invocations, pattern }): Row => (
      { name: family, status, adHoc: invocations, withWorkflow: [], patternId: pattern.id }
    ));
  return [...workflows, ...patterns].filter((row) => turnsOf(row).length > 0)
    .sort((a, b) => Number(isReady(b)) - Number(isReady(a)) || turnsOf(b).length - turnsOf(a).length);
}

/** It ends with the latest turn, and goes back two years at most, so that one wrong date does not flatten the rest. */
function axisOf(rows: Row[]): Axis {
  const dates = rows.flatMap(turnsOf).map(({ timestamp }) => Math.floor(Date.parse(timestamp) / DAY)).sort((a, b) =>
    a - b
  );
  const end = (dates.at(-1) ?? 0) + 1;
  const span = end - (dates.find((date) => date >= end - MAX_DAYS) ?? 0);
  const days = [1, 7].find((length) => span <= length * MAX_BARS) ?? 14;
  const bars = Math.max(MIN_BARS, Math.ceil(span / days));
  return { start: (end - bars * days) * DAY, days, bars };
}

function countsOf(turns: Invocation[], axis: Axis): number[] {
  const bars = turns.map(({ timestamp }) => Math.floor(placeOn(axis, timestamp)));
  return Array.from({ length: axis.bars }, (_, bar) => bars.filter((one) => one === bar).length);
}

function requestsMarkup({ adHoc, patternId }: Row): Markup {
  const requests = adHoc.slice(-MAX_REQUESTS).reverse().map(({ timestamp, prompt, intent, family }) =>
    markup`<p class="request">${day(timestamp)}${userText(oneLine(prompt || intent || family || "", 140))}</p>`
  );
  return markup`<details><summary>${SAY.report.requests}</summary>${requests}
    <p><code>mo propose ${patternId}</code></p></details>`;
}

function rowMarkup(row: Row, axis: Axis, tallest: number): Markup {
  const [adHoc, withWorkflow] = [countsOf(row.adHoc, axis), countsOf(row.withWorkflow, axis)];
  const percent = (bar: number): Markup => markup`${100 * bar / axis.bars}%`;
  const bars = adHoc.map((plain, bar) => {
    const run = withWorkflow[bar] ?? 0;
    const unit = Math.max(3, (HEIGHT - 2) * (plain + run) / tallest) / (plain + run);
    const part = (kind: string, count: number, below: number): Markup | false =>
      count > 0 && markup`<rect class="${kind}" x="${percent(bar + 0.12)}" width="${percent(0.76)}"
        y="${HEIGHT - (count + below) * unit}" height="${count * unit}" rx="1.5"/>`;
    return plain + run > 0 && markup`<g><title>${dateAt(axis, bar)}: ${SAY.report.turnsOfRoutine(plain, run)}</title>
      ${part("before", plain, 0)}${part("after", run, plain)}</g>`;
  });
  const accepted = row.acceptedAt ? placeOn(axis, row.acceptedAt) : -1;
  const label = SAY.report.turnsOfRoutine(row.adHoc.length, row.withWorkflow.length);
  return markup`<li><span class="name">${userText(oneLine(row.name, 60))} ${
    badge(SAY.report.statuses[row.status], row.status)
  }</span>
    <svg height="${HEIGHT}" role="img" aria-label="${label}">${bars}
    ${
    accepted >= 0 && accepted <= axis.bars &&
    markup`<line x1="${percent(accepted)}" x2="${percent(accepted)}" y2="${HEIGHT}"/>`
  }
    </svg><span class="count">${turnsOf(row).length}</span>${isReady(row) && requestsMarkup(row)}</li>`;
}

/** The routines that are ready and the most frequent others, each as a row of bars on one scale. */
export function timelineMarkup(overview: Overview): Markup {
  const all = rowsOf(overview);
  const rows = all.filter((row, at) => at < (isReady(row) ? MAX_READY : MAX_ROWS));
  if (rows.length === 0) return emptyNote(SAY.report.noRoutines);
  const axis = axisOf(rows);
  const tallest = Math.max(...rows.flatMap((row) => countsOf(turnsOf(row), axis)));
  const legend = Object.entries(SAY.report.legend).map(([kind, name]) => markup`<li class="${kind}">${name}</li>`);
  return markup`${rows.some(isReady) && markup`<p class="lead">${SAY.report.ready} ${prose(SAY.workflows.drafts)}</p>`}
    <div class="card"><ul class="legend">${legend}</ul>
    <ol class="timeline">${rows.map((row) => rowMarkup(row, axis, tallest))}</ol>
    <p class="axis"><span>${dateAt(axis, 0)}</span><span>${dateAt(axis, axis.bars - 1 / axis.days / 2)}</span></p>
    <p class="note">${SAY.report.scale(axis.days, tallest)}
    ${all.length > rows.length && prose(SAY.report.rarer(all.length - rows.length))}</p></div>`;
}
