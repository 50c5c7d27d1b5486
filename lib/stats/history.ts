import { snapshotWithVerdicts } from "../drafts/verdicts.ts";
import type { Invocation, Snapshot, StoreOptions } from "../memory/mod.ts";
import { stepsVersion } from "../checks/observer.ts";
import { type ObservedSummary, withObservedRuns } from "../checks/runs.ts";
import { loadRules } from "../rules/load.ts";
import type { SavedRule } from "../rules/rule.ts";
import { listRuns, type RunSummary } from "../run/listing.ts";
import { viewRun } from "../run/run.ts";
import { readConfig } from "../system/config.ts";
import { statIfExists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { isoNow, surroundings } from "../system/surroundings.ts";
import { oldestFirst } from "../turns/chronology.ts";
import { type LibraryEntry, loadLibrary } from "../workflow/library.ts";

export type PastRun = (RunSummary | ObservedSummary) & {
  /** For a failed run: why, and the `stepsVersion` of its workflow then. */
  failure?: { error: string; version: string };
};

export interface KeptWorkflow extends LibraryEntry {
  /** When its file last changed. A built-in one has none. */
  changedAt: string | undefined;
}

/** All that figures, findings and the report are worked out from. */
export interface History extends Snapshot {
  now: string;
  /** Those for every conversation. */
  rules: SavedRule[];
  /** One for each name. */
  workflows: KeptWorkflow[];
  /** The project's observed runs, and this worktree's others, newest first. */
  runs: PastRun[];
  /** Why some runs could not be read. */
  problems: string[];
}

function withFailure({ project }: Scope, run: RunSummary | ObservedSummary): PastRun {
  if (run.status !== "failed") return run;
  if (run.driver === "observed") {
    const { steps, version } = run.observed;
    return { ...run, failure: { error: steps.find(({ id }) => id === run.failedStep)?.note ?? "", version } };
  }
  const { steps, setup } = viewRun(project.root, run.folder).state;
  const error = steps.get(run.failedStep ?? "")?.error ?? "";
  return { ...run, failure: { error, version: stepsVersion(setup.workflow) } };
}

/** Reads the project's memory, library and runs. Never for a hook. */
export async function loadHistory(scope: Scope, options?: StoreOptions): Promise<History> {
  const stored = await snapshotWithVerdicts(scope, readConfig(scope.home).threshold, options);
  const { entries } = loadLibrary(scope);
  const { runs, unreadable } = listRuns(scope, { cwd: surroundings.cwd() });
  return {
    now: isoNow(),
    ...stored,
    rules: (await loadRules(scope)).rules,
    workflows: entries.filter((entry) => entries.find(({ name }) => name === entry.name) === entry).map((entry) => ({
      ...entry,
      changedAt: entry.source === "built-in" ? undefined : statIfExists(entry.path)?.mtime?.toISOString(),
    })),
    runs: withObservedRuns(runs, [...stored.turns.values()].flat()).map((run) => withFailure(scope, run)),
    problems: unreadable.map(({ reason }) => reason),
  };
}

/** Every recorded turn of the project, oldest first. */
export function allTurns({ turns }: History): Invocation[] {
  return oldestFirst([...turns.values()].flat());
}
