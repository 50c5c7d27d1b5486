import { hasStore, type Invocation, readSnapshot } from "../../memory/mod.ts";
import { observedRuns, type ObservedSummary, withObservedRuns } from "../../checks/runs.ts";
import { assertFolderInside } from "../../run/containment.ts";
import { isHeld } from "../../run/journal.ts";
import { findRun, listRuns, type RunSummary, summaryOf } from "../../run/listing.ts";
import { type RunView, viewRun } from "../../run/run.ts";
import { RunFiles } from "../../run/run_files.ts";
import { describeSpend } from "../../run/spend.ts";
import { describeError } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { surroundings } from "../../system/surroundings.ts";
import { formatColumns } from "../../text/columns.ts";
import { clip, oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { positiveInteger, projectCommand, scopeOf } from "../command.ts";
import { shortPath } from "../library_output.ts";
import { print, printJson, warn } from "../output.ts";
import { effortOf, errorsOf, timeBetween } from "../run_progress.ts";

const DEFAULT_LIMIT = 20;
const MAX_SHOWN = 2000;

/** `interrupted` tells that a headless run's process has gone without a word. */
type Listed = (RunSummary | ObservedSummary) & { interrupted: boolean };

/** The turns that hold an observed run. A fault of memory's does not keep the other runs from being shown. */
async function observedTurns(scope: Scope): Promise<Invocation[]> {
  if (!hasStore(scope.home)) return [];
  const stored = await readSnapshot(scope).catch((error) =>
    warn(`Observed runs are left out. ${describeError(error)}`)
  );
  return stored ? [...stored.turns.values()].flat().filter(({ run }) => run) : [];
}

async function withLiveness(run: RunSummary | ObservedSummary): Promise<Listed> {
  const shouldBeHeld = run.driver === "headless" && run.status === "running";
  return { ...run, interrupted: shouldBeHeld && !await isHeld(new RunFiles(run.folder).journal) };
}

function jsonOf(run: Listed): object {
  const { id, workflow, task, driver, host = null, status, interrupted, steps, tokens } = run;
  const times = { started_at: run.startedAt, ended_at: run.endedAt ?? null };
  const rest = { tokens, cost_usd: run.costUsd ?? null, failed_step: run.failedStep ?? null };
  const caught = run.driver === "observed" && run.observed.caught || [];
  return { run: id, workflow, task, driver, host, status, interrupted, ...times, steps, ...rest, caught };
}

function standing({ status, interrupted, failedStep = "", steps }: Listed): string {
  if (steps[failedStep] === "missed") return `missed ${failedStep}`;
  return interrupted ? "interrupted" : status === "failed" ? `failed at ${failedStep}` : status;
}

function rowOf(run: Listed): string[] {
  const time = run.endedAt ? timeBetween(run.startedAt, run.endedAt) : "";
  return [run.id, run.workflow, standing(run), time, describeSpend(run), oneLine(run.task, 40)];
}

function outputsOf({ files, state }: RunView): [string, string][] {
  return [...state.steps].filter(([, { status }]) => status === "succeeded" || status === "failed")
    .map(([id]) => [id, redact(files.read(files.output(id)).trimEnd())]);
}

function printHeading(run: Listed): void {
  print(`Run ${run.id} of ${run.workflow}: ${standing(run)}`, "bold");
  const time = run.endedAt && timeBetween(run.startedAt, run.endedAt);
  print([run.driver, run.host, `started ${run.startedAt}`, time, describeSpend(run)].filter(Boolean).join(", "));
  if (run.task) print(`Task: ${run.task}`);
}

function showObserved(summary: ObservedSummary, asJson: boolean): void {
  const run = { ...summary, interrupted: false };
  const { steps, caught = [] } = run.observed;
  const errors = Object.fromEntries(
    steps.flatMap(({ id, state, note }) => state === "failed" && note ? [[id, note]] : []),
  );
  if (asJson) return printJson({ ...jsonOf(run), output: "", outputs: {}, errors });
  printHeading(run);
  const rows = steps.map((
    { id, state, note = "" },
  ) => [id, state, state !== "missed" && caught.includes(id) ? `left out at first. ${note}` : note]);
  print(`\n${formatColumns(rows)}`);
}

function printRun(view: RunView, run: Listed, result: string, full: boolean): void {
  const { files, state } = view;
  const shown = (text: string, path: string): string =>
    full || text.length <= MAX_SHOWN ? text : `${clip(text, MAX_SHOWN)}\n(The rest: --full, or ${shortPath(path)})`;
  printHeading(run);
  const rows = [...state.steps].map(([id, step]) => [id, step.status, effortOf(step), step.error ?? step.choice ?? ""]);
  print(`\n${formatColumns(rows)}`);
  const outputs = outputsOf(view).filter(([, text]) => text);
  const sections = outputs.map(([id, text]) => [id, shown(text, files.output(id))]);
  if (result && !outputs.some(([, text]) => text === result)) sections.push(["Result", shown(result, files.result)]);
  for (const [title, text] of sections) {
    print(`\n## ${title}`, "bold");
    print(text);
  }
  if (run.status !== "succeeded" && (run.status !== "running" || run.interrupted)) {
    print(`\nTo go on: mo run --resume ${run.id}`);
  }
}

async function showOne(scope: Scope, name: string, options: { json?: true; full?: true }): Promise<void> {
  const observed = observedRuns(await observedTurns(scope));
  const folder = findRun(scope, name, surroundings.cwd(), observed.map(({ id }) => id));
  const found = observed.find(({ id }) => id === folder);
  if (found) return showObserved(found, options.json === true);
  assertFolderInside(scope.project.root, folder);
  const view = viewRun(scope.project.root, folder);
  const run = await withLiveness(summaryOf(view));
  const hasResult = run.status === "succeeded" || run.status === "failed";
  const output = hasResult ? redact(view.files.read(view.files.result).trimEnd()) : "";
  if (!options.json) return printRun(view, run, output, options.full === true);
  printJson({ ...jsonOf(run), output, outputs: Object.fromEntries(outputsOf(view)), errors: errorsOf(view.state) });
}

export default projectCommand("runs", "List this project's runs, or show one with its steps and outputs", [
  "mo runs",
  "mo runs last",
])
  .argument("[run]", "its id, the id's last four digits, or last")
  .option("--limit <n>", `list only the newest (default: ${DEFAULT_LIMIT}, or all with --json)`, positiveInteger)
  .option("--full", "print long outputs whole")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    if (name !== undefined) return showOne(scope, name, options);
    const limit = options.limit ?? (options.json ? undefined : DEFAULT_LIMIT);
    const { runs, unreadable } = listRuns(scope, { cwd: surroundings.cwd(), limit });
    const listed = await Promise.all(
      withObservedRuns(runs, await observedTurns(scope)).slice(0, limit).map(withLiveness),
    );
    if (options.json) printJson(listed.map(jsonOf));
    else if (listed.length === 0) print("No runs yet. `mo run NAME` starts one.");
    else print(formatColumns([["RUN", "WORKFLOW", "STATUS", "TIME", "USED", "TASK"], ...listed.map(rowOf)]));
    for (const { reason } of unreadable) warn(reason);
  });
