// `brain status` and `brain audit`.
import { auditOf, auditTable, isFlagged } from "../../brain/audit.ts";
import { JOURNAL_FILE } from "../../brain/file_names.ts";
import { type BrainRunSummary, listBrainRuns, summaryOf, viewRun } from "../../brain/listing.ts";
import { assertInside } from "../../run/containment.ts";
import type { RunStatus } from "../../run/engine/state.ts";
import { isHeld } from "../../run/journal.ts";
import { EXIT } from "../../system/errors.ts";
import { join, resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { formatColumns } from "../../text/columns.ts";
import { clip } from "../../text/printable.ts";
import { projectCommand, scopeOf, setExitCode } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { auditJson, printRun } from "./output.ts";

const RUN = "its id, or a part of it; by default, the latest run";

/** A headless run that nobody holds was killed. */
async function trueStatus({ project }: Scope, { status, driver, folder }: BrainRunSummary): Promise<RunStatus> {
  if (status !== "running" || driver !== "headless") return status;
  assertInside(project.root, join(folder, `${JOURNAL_FILE}.lock`));
  return await isHeld(join(folder, JOURNAL_FILE)) ? status : "cancelled";
}

async function printAll(scope: Scope, cwd: string, json: boolean): Promise<void> {
  const { runs, problems } = listBrainRuns(scope, cwd);
  for (const problem of problems) warn(`mo: ${problem}`);
  for (const run of runs) run.status = await trueStatus(scope, run);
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
    const run = viewRun(scope, { cwd, name });
    printRun(run, await trueStatus(scope, summaryOf(run)), options);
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
