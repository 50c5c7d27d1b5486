// `brain status` and `brain audit`.
import { auditOf, auditTable, isFlagged } from "../../brain/audit.ts";
import { JOURNAL_FILE } from "../../brain/file_names.ts";
import { listBrainRuns, viewRun } from "../../brain/listing.ts";
import { statusOf } from "../../brain/moves.ts";
import { BrainRun, type BrainView, isOwnRun, needsDispatcher, noteDispatcherGone, readRun } from "../../brain/run.ts";
import { assertInside } from "../../run/containment.ts";
import { isHeld } from "../../run/journal.ts";
import { EXIT } from "../../system/errors.ts";
import { join, resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns } from "../../text/columns.ts";
import { clip } from "../../text/printable.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { orWarn, print, printJson, warn } from "../output.ts";
import { auditJson, printRun } from "./output.ts";

const RUN = "its id, or a part of it; by default, the latest run";

/** The run as it stands, which its journal does not say if its dispatcher was killed. */
async function current(scope: Scope, run: BrainView): Promise<BrainView> {
  if (!needsDispatcher(run.state)) return run;
  const journal = join(run.folder, JOURNAL_FILE);
  assertInside(scope.project.root, `${journal}.lock`);
  if (await isHeld(journal)) return run;
  noteDispatcherGone(run.state);
  // Opening and closing a run brings its notes up to date. Somebody else's are left as they came.
  if (await isOwnRun(scope, run)) await orWarn(async () => (await BrainRun.open(scope, run.folder)).close());
  return run;
}

async function printAll(scope: Scope, cwd: string, json: boolean): Promise<void> {
  const { runs, problems } = listBrainRuns(scope, cwd);
  for (const problem of problems) warn(`mo: ${problem}`);
  for (const summary of runs) {
    const run = summary.status === "running" && readRun(scope, summary.folder);
    if (run) summary.status = statusOf((await current(scope, run)).state);
  }
  if (json) {
    return printJson(runs.map(({ id, folder, goal, status, host, startedAt, rounds, workers, spend }) => (
      {
        run: id,
        folder,
        goal,
        status,
        host,
        started_at: startedAt,
        rounds,
        workers,
        tokens: spend.tokens,
        cost_usd: spend.costUsd ?? null,
      }
    )));
  }
  if (runs.length === 0) return print('This project has no brain run. Start one with `mo brain run "GOAL"`.');
  print(
    formatColumns([
      ["RUN", "STATUS", "ROUNDS", "GOAL"],
      ...runs.map(({ id, status, rounds, goal }) => [id, status, String(rounds), clip(goal, 50)]),
    ]),
  );
}

export const status = projectCommand("status", "Show a run's roster and where it stands.", [
  "mo brain status",
  "mo brain status --all",
])
  .argument("[run]", RUN)
  .option("--all", "list the project's runs")
  .action(async (name, options) => {
    const [scope, cwd] = [scopeOf(options), resolve(options.project ?? ".")];
    if (options.all) return printAll(scope, cwd, options.json ?? false);
    printRun(await current(scope, viewRun(scope, { cwd, name })), options);
  });

export const audit = projectCommand(
  "audit",
  "Compare each agent's requested model with the one that answered. Exits 1 if they differ.",
  ["mo brain audit"],
)
  .argument("[run]", RUN)
  .action((name, options) => {
    const run = viewRun(scopeOf(options), { cwd: resolve(options.project ?? "."), name });
    const flagged = auditOf(run.state).some(isFlagged);
    if (flagged) setExitCode(EXIT.refused);
    if (options.json) printJson({ run: run.id, flagged, agents: auditJson(run) });
    else print(`${run.id}\n\n${auditTable(run.state)}`);
  });
