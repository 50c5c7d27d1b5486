import type { BrainRunSummary, listBrainRuns } from "../../brain/listing.ts";
import { describeSpend } from "../../run/spend.ts";
import { plural } from "../../text/columns.ts";
import { formatDuration } from "../../text/duration.ts";
import { oneLine } from "../../text/printable.ts";
import type { History, PastRun } from "../history.ts";
import { SAY } from "../wording.ts";
import { badge, emptyNote, type Markup, markup, userText } from "./markup.ts";

const MAX_RUNS = 20;
const TONES: Record<string, string> = { succeeded: "gain", failed: "loss", waiting: "ready" };

export type BrainRuns = ReturnType<typeof listBrainRuns>;

interface Row {
  id: string;
  name: string;
  task: string;
  status: string;
  startedAt: string;
  endedAt: string | undefined;
  details: (string | undefined)[];
}

function faultOf({ failedStep, steps, status }: PastRun): string {
  if (status !== "failed" || !failedStep) return "";
  return SAY.report[steps[failedStep] === "missed" ? "leftOut" : "failedAt"](failedStep);
}

function rowsOf(runs: PastRun[], brainRuns: BrainRunSummary[]): Row[] {
  return [
    ...runs.map((run): Row => ({
      ...run,
      name: run.workflow,
      details: [faultOf(run), run.driver, describeSpend(run)],
    })),
    ...brainRuns.map((run): Row => ({
      ...run,
      name: "brain",
      task: run.goal,
      endedAt: run.status === "running" || run.status === "waiting" ? undefined : run.updatedAt,
      details: [plural(run.rounds, "round"), plural(run.workers, "worker"), describeSpend(run.spend)],
    })),
  ].sort((a, b) => a.startedAt < b.startedAt ? 1 : -1);
}

function rowMarkup({ id, name, task, status, startedAt, endedAt, details }: Row): Markup {
  const time = endedAt && formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
  // A journal cannot tell a run that is going on from one whose process has gone.
  const standing = status === "running" ? "unfinished" : status;
  return markup`<tr><th scope="row">${userText(name)}<small>${id}</small></th><td>${userText(oneLine(task, 120))}</td>
    <td>${badge(standing, TONES[status])}<small>${[...details, time].filter(Boolean).join(" · ")}</small></td>
    <td><time datetime="${startedAt}">${startedAt.slice(0, 16).replace("T", " ")}</time></td></tr>`;
}

/** The latest runs of workflows and of the brain. */
export function runsMarkup(history: History, brain: BrainRuns): Markup {
  const problems = [...history.problems, ...brain.problems];
  const rows = rowsOf(history.runs, brain.runs).slice(0, MAX_RUNS);
  const heads = SAY.report.runColumns.map((title) => markup`<th scope="col">${title}</th>`);
  const table = rows.length === 0
    ? emptyNote(SAY.report.noRuns)
    : markup`<div class="card"><table><thead><tr>${heads}</tr></thead><tbody>${
      rows.map(rowMarkup)
    }</tbody></table></div>`;
  return markup`${table}${problems.map((problem) => markup`<p class="note">${problem}</p>`)}`;
}
