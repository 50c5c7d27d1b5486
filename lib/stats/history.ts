import { type Invocation, type Pattern, withMemory } from "../memory/mod.ts";
import { listRuns, type RunSummary } from "../run/listing.ts";
import { viewRun } from "../run/run.ts";
import { statIfExists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { type LibraryEntry, loadLibrary } from "../workflow/library.ts";
import type { Step } from "../workflow/workflow.ts";

export interface PastRun extends RunSummary {
  /** For a failed run: why, and the steps as they were written then. */
  failure?: { error: string; steps: Step[] };
}

export interface KeptWorkflow extends LibraryEntry {
  /** When its file last changed. A built-in one has none. */
  changedAt: string | undefined;
}

/** All that figures, findings and the report are worked out from. */
export interface History {
  now: string;
  patterns: Pattern[];
  /** By the number of their pattern, oldest first. */
  turns: Map<number, Invocation[]>;
  /** One for each name. */
  workflows: KeptWorkflow[];
  /** This worktree's, newest first. */
  runs: PastRun[];
  /** Why some runs could not be read. */
  problems: string[];
}

function withFailure({ project }: Scope, run: RunSummary): PastRun {
  if (run.status !== "failed") return run;
  const { steps, setup } = viewRun(project.root, run.folder).state;
  const error = steps.get(run.failedStep ?? "")?.error ?? "";
  return { ...run, failure: { error, steps: setup.workflow.composition.steps } };
}

/** Reads the project's memory, library and runs. Never for a hook. */
export async function loadHistory(scope: Scope): Promise<History> {
  const stored = await withMemory(scope, async (memory) => ({
    patterns: await memory.patterns(),
    turns: await memory.allInvocations(),
  }));
  const { entries } = loadLibrary(scope);
  const { runs, unreadable } = listRuns(scope, { cwd: Deno.cwd() });
  return {
    now: new Date().toISOString(),
    ...stored,
    workflows: entries.filter((entry) => entries.find(({ name }) => name === entry.name) === entry).map((entry) => ({
      ...entry,
      changedAt: entry.source === "built-in" ? undefined : statIfExists(entry.path)?.mtime?.toISOString(),
    })),
    runs: runs.map((run) => withFailure(scope, run)),
    problems: unreadable.map(({ reason }) => reason),
  };
}

export function oldestFirst(turns: Invocation[]): Invocation[] {
  return [...turns].sort((a, b) => a.timestamp < b.timestamp ? -1 : Number(a.timestamp > b.timestamp));
}

/** Every recorded turn of the project, oldest first. */
export function allTurns({ turns }: History): Invocation[] {
  return oldestFirst([...turns.values()].flat());
}
