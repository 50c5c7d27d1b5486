import { describeSpend } from "../../run/spend.ts";
import { plural } from "../../text/columns.ts";
import { formatDuration } from "../../text/duration.ts";
import { oneLine } from "../../text/printable.ts";
import type { Report } from "./contents.ts";
import { badge, emptyNote, type Markup, markup, userText } from "./markup.ts";

const MAX_RUNS = 20;
const TONES: Record<string, string> = { succeeded: "gain", failed: "loss", waiting: "ready" };

interface Row {
  id: string;
  name: string;
  task: string;
  status: string;
  startedAt: string;
  endedAt: string | undefined;
  details: (string | undefined)[];
}

function rowsOf({ history, brainRuns }: Report): Row[] {
  return [
    ...history.runs.map((run): Row => ({
      ...run,
      name: run.workflow,
      details: [run.status === "failed" ? `step ${run.failedStep}` : "", run.driver, describeSpend(run)],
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
export function runsMarkup(report: Report): Markup {
  const rows = rowsOf(report).slice(0, MAX_RUNS);
  const heads = ["Run", "Task", "Result", "Started (UTC)"].map((title) => markup`<th scope="col">${title}</th>`);
  const table = rows.length === 0
    ? emptyNote(markup`No runs in this worktree yet. <code>mo run NAME</code> starts one.`)
    : markup`<div class="card"><table><thead><tr>${heads}</tr></thead><tbody>${
      rows.map(rowMarkup)
    }</tbody></table></div>`;
  return markup`${table}${report.problems.map((problem) => markup`<p class="note">${problem}</p>`)}`;
}
