import { describeError, UserError } from "../system/errors.ts";
import { listFolder, statIfExists } from "../system/files.ts";
import { basename, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import type { HostName } from "../turns/turn.ts";
import { staysInside } from "./containment.ts";
import type { Driver } from "./engine/events.ts";
import { type RunStatus, statusesOf, statusOf, type StepStatus, stepsThatAre } from "./engine/state.ts";
import { isRunId, runPlaces, RUNS } from "./folders.ts";
import { type RunView, viewRun } from "./run.ts";
import { RunFiles } from "./run_files.ts";

export interface RunSummary {
  id: string;
  folder: string;
  workflow: string;
  /** The start of the task, redacted. */
  task: string;
  driver: Driver;
  host: HostName | undefined;
  /** A run whose process was killed stays `running` until it is resumed. */
  status: RunStatus;
  startedAt: string;
  endedAt: string | undefined;
  steps: Record<string, StepStatus>;
  /** Headless runs only: a conversation's use is in its transcript. */
  tokens: number;
  costUsd: number | undefined;
  failedStep: string | undefined;
}

export interface RunListing {
  /** Newest first. */
  runs: RunSummary[];
  unreadable: { id: string; reason: string }[];
}

export function summaryOf({ files: { id, folder }, state }: RunView): RunSummary {
  const { setup: { workflow, driver, host }, task, startedAt, end, spend: { tokens, costUsd } } = state;
  const failed = stepsThatAre(state, "failed");
  return {
    ...{ id, folder, workflow: workflow.name, task, driver, host, status: statusOf(state) },
    ...{ startedAt, endedAt: end?.at, steps: statusesOf(state), tokens, costUsd },
    failedStep: failed.find((step) => !state.graph.fallbacks.includes(step)) ?? failed[0],
  };
}

const secondOf = (folder: string): string => basename(folder).slice(0, -5);

/** The folders of the worktree's runs, newest first. Within a second, the task's file tells which came first. */
function runFolders(scope: Scope, cwd?: string): string[] {
  const written = (folder: string): number => statIfExists(new RunFiles(folder).task)?.mtime?.getTime() ?? 0;
  return runPlaces(scope, cwd).map((place) => join(place, RUNS)).filter((runs) => staysInside(scope.project.root, runs))
    .flatMap((runs) => listFolder(runs).filter(({ name }) => isRunId(name)).map(({ name }) => join(runs, name)))
    .sort((a, b) => secondOf(b).localeCompare(secondOf(a)) || written(b) - written(a));
}

/** The runs of this worktree, or the newest `limit` of them. It reads their journals and nothing else. */
export function listRuns(scope: Scope, { cwd, limit }: { cwd?: string; limit?: number | undefined } = {}): RunListing {
  const listing: RunListing = { runs: [], unreadable: [] };
  for (const folder of runFolders(scope, cwd).slice(0, limit)) {
    try {
      listing.runs.push(summaryOf(viewRun(scope.project.root, folder)));
    } catch (error) {
      listing.unreadable.push({ id: basename(folder), reason: describeError(error) });
    }
  }
  return listing;
}

/**
 * The folder of the run that an id, its start, its last four digits or `last` stands for. An observed run has none, so
 * for one of `observedIds` it is that id.
 */
export function findRun(scope: Scope, name: string, cwd?: string, observedIds: string[] = []): string {
  const all = [...runFolders(scope, cwd), ...observedIds].sort((a, b) => secondOf(b).localeCompare(secondOf(a)));
  const fits = (id: string): boolean => name !== "" && (id.startsWith(name) || id.endsWith(`-${name}`));
  const [found, ...others] = name === "last" ? all.slice(0, 1) : all.filter((folder) => fits(basename(folder)));
  if (found && others.length === 0) return found;
  if (found) throw new UserError(`"${name}" fits ${others.length + 1} runs`, { remedy: "Give the whole id." });
  throw new UserError(`Cannot find the run "${name}" in "${scope.project.root}"`, {
    remedy:
      "`mo runs` lists them, and --project names another project. A run that mo only watched in a conversation cannot be resumed.",
  });
}

/** The folders of the worktree's runs that pass a test. One that cannot be read has no task, and its folder's time. */
export function runFoldersWhere(scope: Scope, test: (run: { startedAt: string; task: string }) => boolean): string[] {
  return runFolders(scope).filter((folder) => {
    try {
      return test(viewRun(scope.project.root, folder).state);
    } catch {
      const startedAt = basename(folder).replace(/^(....)(..)(..)-(..)(..)(..).*/, "$1-$2-$3T$4:$5:$6.000Z");
      return test({ startedAt, task: "" });
    }
  });
}
