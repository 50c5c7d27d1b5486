// Observed runs as listings show them. Each is kept with its turn, and so goes wherever that goes.
import { shortHash } from "../system/hash.ts";
import { oneLine } from "../text/printable.ts";
import type { Invocation, ObservedRun, ObservedStep } from "../turns/evidence.ts";
import type { HostName } from "../turns/turn.ts";

export interface ObservedSummary {
  id: string;
  workflow: string;
  task: string;
  driver: "observed";
  host: HostName | undefined;
  status: "succeeded" | "failed";
  startedAt: string;
  endedAt: string;
  steps: Record<string, ObservedStep["state"]>;
  tokens: number;
  costUsd: undefined;
  /** The first step that failed or was missed. */
  failedStep: string | undefined;
  observed: ObservedRun;
}

function newestFirst(a: { startedAt: string }, b: { startedAt: string }): number {
  return b.startedAt.localeCompare(a.startedAt);
}

function summaryOf({ id, timestamp, prompt, host, effort, offer, run, withdrawn }: Invocation): ObservedSummary[] {
  if (!run || !offer || withdrawn) return [];
  const failedStep = run.steps.find(({ state }) => state === "failed" || state === "missed")?.id;
  return [{
    id: `${timestamp.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}-${shortHash(id).slice(-4)}`,
    workflow: offer.workflow,
    task: oneLine(prompt, 200),
    driver: "observed",
    host,
    status: failedStep ? "failed" : "succeeded",
    startedAt: timestamp,
    endedAt: new Date(Date.parse(timestamp) + (effort?.durationMs ?? 0)).toISOString(),
    steps: Object.fromEntries(run.steps.map(({ id, state }) => [id, state])),
    tokens: effort?.tokens ?? 0,
    costUsd: undefined,
    failedStep,
    observed: run,
  }];
}

/** The runs of these turns, newest first. */
export function observedRuns(turns: Invocation[]): ObservedSummary[] {
  return turns.flatMap(summaryOf).sort(newestFirst);
}

/** The runs of these turns among those that have a journal, newest first. */
export function withObservedRuns<Run extends { startedAt: string }>(
  journalled: Run[],
  turns: Invocation[],
): (Run | ObservedSummary)[] {
  return [...journalled, ...observedRuns(turns)].sort(newestFirst);
}
