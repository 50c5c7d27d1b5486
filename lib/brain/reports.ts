// Makes sure that every task ends with a report, and never writes over one of a worker's.
import { staysInside } from "../run/containment.ts";
import { readResultLine, type TaskResult } from "../run/result_line.ts";
import { replaceFile, statIfExists } from "../system/files.ts";
import { readTextAt } from "../system/lines.ts";
import { join } from "../system/path.ts";
import { redact } from "../text/redact.ts";
import type { TaskEnding } from "./events.ts";
import { reportFile } from "./file_names.ts";
import type { BrainRun } from "./run.ts";
import type { Task } from "./state.ts";
import { wordingOf } from "./wording.ts";

/** How a worker ended. `failure` says why, if it did not reach the end of its turn. */
export interface WorkerEnd {
  reply: string;
  failure?: string | undefined;
}

export interface TaskOutcome {
  verdict: TaskResult;
  ending: TaskEnding;
  note: string;
}

const TAIL_BYTES = 64 * 1024;

/** The end of the task's report, where its verdict is; empty if there is none. */
function reportTail({ folder }: BrainRun, task: Task): string {
  const path = join(folder, reportFile(task));
  const info = staysInside(folder, path) ? statIfExists(path) : undefined;
  return info?.isFile ? readTextAt(path, Math.max(0, info.size - TAIL_BYTES), TAIL_BYTES).trim() : "";
}

function writeReport({ folder }: BrainRun, task: Task, ...blocks: string[]): void {
  const path = join(folder, reportFile(task));
  if (statIfExists(path)?.isDirectory) Deno.renameSync(path, `${path}.folder`);
  replaceFile(path, `${blocks.filter(Boolean).join("\n\n")}\n`);
}

/** Gives the verdict on a task whose worker has ended, after writing a report in its place if it left none. */
export function fileReport(run: BrainRun, task: Task, { reply, failure }: WorkerEnd): TaskOutcome {
  const [say, own] = [wordingOf(run.state), reportTail(run, task)];
  if (failure !== undefined) {
    if (!own) {
      writeReport(
        run,
        task,
        `> ${say.crashed(redact(failure))}`,
        reply && `> ${say.lastReply}`,
        reply,
        "Result: FAILED",
      );
    }
    return { verdict: readResultLine(own)?.verdict ?? "FAILED", ending: "crashed", note: failure };
  }
  if (!own) writeReport(run, task, `> ${say.replyOnly}`, reply);
  const verdict = (readResultLine(own) ?? readResultLine(reply))?.verdict;
  return { verdict: verdict ?? "FAILED", ending: !verdict ? "no-verdict" : own ? "reported" : "reply-only", note: "" };
}

/** Ends a task that no worker will take: one that comes after a failure, or else one that goes back to the brain. */
export function closeUndone(run: BrainRun, task: Task, blockedBy?: Task): void {
  const say = wordingOf(run.state);
  if (!reportTail(run, task)) {
    writeReport(run, task, `> ${blockedBy ? say.blocked(blockedBy.name) : say.withheld}`, "Result: BLOCKED");
  }
  run.record({
    type: "task-ended",
    task: task.id,
    verdict: "BLOCKED",
    ending: blockedBy ? "blocked" : "withheld",
    note: "",
  });
}

/** Settles a worker that was cut off. With a report its task is finished; without one it waits for another worker. */
export function settleCutOff(run: BrainRun, task: Task, reason: string): void {
  if (reportTail(run, task)) run.record({ type: "task-ended", task: task.id, ...fileReport(run, task, { reply: "" }) });
  else run.record({ type: "lost", agent: task.workers.at(-1)?.number ?? 0, reason });
}
