import type { RunStatus } from "../run/engine/state.ts";
import type { Spend } from "../run/spend.ts";
import { describeError, UserError } from "../system/errors.ts";
import { exists, statIfExists } from "../system/files.ts";
import { basename, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import type { HostName } from "../turns/turn.ts";
import type { Setup } from "./events.ts";
import { FINAL_FILE, GOAL_FILE, JOURNAL_FILE, LOG_FILE } from "./file_names.ts";
import { runFolders } from "./folders.ts";
import { statusOf } from "./moves.ts";
import { type BrainView, readRun } from "./run.ts";
import { roundCount } from "./state.ts";

export interface BrainRunSummary {
  id: string;
  folder: string;
  /** Its start, redacted and on one line. */
  goal: string;
  status: RunStatus;
  host: HostName;
  driver: Setup["driver"];
  startedAt: string;
  updatedAt: string;
  rounds: number;
  workers: number;
  spend: Spend;
}

function summaryOf({ id, folder, state }: BrainView): BrainRunSummary {
  const { startedAt, updatedAt, spend, setup: { host, driver } } = state;
  const goal = oneLine(redact(state.goal.text.slice(0, 2000)), 120);
  const [status, rounds, workers] = [
    statusOf(state),
    roundCount(state),
    state.agents.filter(({ task }) => task).length,
  ];
  return { id, folder, goal, status, host, driver, startedAt, updatedAt, rounds, workers, spend };
}

/** A project's brain runs, newest first, from their journals alone. It takes no lock, writes nothing and throws no `UserError`. */
export function listBrainRuns(
  scope: Scope,
  cwd: string = scope.project.root,
): { runs: BrainRunSummary[]; problems: string[] } {
  const problems: string[] = [];
  const attempt = <T>(read: () => T | undefined): T[] => {
    try {
      const value = read();
      return value === undefined ? [] : [value];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push(describeError(error));
      return [];
    }
  };
  const runs = attempt(() => runFolders(scope, cwd)).flat()
    .flatMap((folder) => attempt(() => readRun(scope, folder))).map(summaryOf);
  return { runs: runs.sort((a, b) => a.startedAt < b.startedAt ? 1 : -1), problems };
}

/** The folders that hold a run, the one last worked on first. */
function byRecency(scope: Scope, cwd: string): string[] {
  const touched = (folder: string): number =>
    Number((statIfExists(join(folder, JOURNAL_FILE)) ?? statIfExists(join(folder, LOG_FILE)))?.mtime ?? 0);
  return runFolders(scope, cwd).filter((folder) => touched(folder) > 0 || exists(join(folder, GOAL_FILE)))
    .map((folder) => ({ folder, time: touched(folder) })).sort((a, b) =>
      b.time - a.time || (a.folder < b.folder ? 1 : -1)
    )
    .map(({ folder }) => folder);
}

export interface Search {
  cwd: string;
  /** A run's id, a part of it, or its folder. Without one, or with `last`, the latest run that is `wanted`. */
  name?: string | undefined;
  wanted?: "unfinished" | "finished";
  /** Picks the latest of these, if there is any. */
  preferred?: (run: BrainView | undefined) => boolean;
}

/** The folder of a run. @throws {UserError} if there is none, or several fit. */
export function findRunFolder(scope: Scope, { cwd, name, wanted, preferred }: Search): string {
  const folders = byRecency(scope, cwd);
  if (name === undefined || name === "last") {
    const isFinished = (folder: string): boolean => {
      const run = readRun(scope, folder);
      return run ? run.state.finishedAt !== undefined : exists(join(folder, FINAL_FILE));
    };
    const found = folders.find((folder) => preferred?.(readRun(scope, folder))) ??
      folders.find((folder) => !wanted || isFinished(folder) === (wanted === "finished"));
    if (found) return found;
    throw new UserError(`This project has no ${wanted ? `${wanted} ` : ""}brain run`, {
      remedy: 'Start one with `mo brain run "GOAL"`.',
    });
  }
  const exact = folders.filter((folder) => basename(folder) === basename(name));
  const [only, ...others] = exact.length > 0
    ? exact
    : folders.filter((folder) => name && basename(folder).includes(name));
  if (only && others.length === 0) return only;
  throw new UserError(
    `Cannot find the brain run "${name}": ${only ? "several fit" : "this project has none of that name"}`,
    {
      remedy: "Take its id from `mo brain status --all`.",
    },
  );
}

/** A run to look at. @throws {UserError} if there is none, or mo did not dispatch it. */
export function viewRun(scope: Scope, search: Search): BrainView {
  const folder = findRunFolder(scope, search);
  const run = readRun(scope, folder);
  if (run) return run;
  throw new UserError(`Cannot read the run ${basename(folder)}: it has no journal of mo's`, {
    remedy: "Read its Markdown files. If it is unfinished, `mo brain resume` takes it over.",
  });
}
