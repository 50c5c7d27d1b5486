// Sorts a project's history by workflow.
import type { Invocation } from "../memory/mod.ts";
import { isTraceable } from "../checks/step_states.ts";
import { oldestFirst } from "../turns/chronology.ts";
import { didAnything } from "../turns/tool_call.ts";
import { allTurns, type History, type KeptWorkflow, type PastRun } from "./history.ts";

/** All that has happened around one workflow. Turns are oldest first, runs newest first. */
export interface Activity {
  name: string;
  /** Undefined once it is no longer in the library. */
  entry: KeptWorkflow | undefined;
  /** When the routine that it was learned from was accepted, if it was learned in this project. */
  acceptedAt: string | undefined;
  patternIds: number[];
  /** That routine's turns up to then. */
  before: Invocation[];
  /** That routine's turns since then, done without the workflow. */
  bypassed: Invocation[];
  offered: Invocation[];
  /** The turns in which a run of it was started or observed. */
  started: Invocation[];
  /** The offers that may have been followed without a trace, since no tool call could show its steps. */
  untold: Invocation[];
  runs: PastRun[];
}

/** A workflow that was renamed in its file is still known by its earlier name, until another takes that. */
function currentNames({ patterns, workflows }: History): Map<string, string> {
  const renamed = new Map<string, string>();
  for (const { workflow, path } of patterns.flatMap(({ decisions }) => decisions)) {
    const entry = workflow && workflows.find((one) => one.path === path);
    if (entry && !workflows.some(({ name }) => name === workflow)) renamed.set(workflow, entry.name);
  }
  return renamed;
}

/** An offer without a size is from a time when every workflow was stepped, and so left a trace if it was followed. */
function untoldOffers({ entry, offered, started }: Activity): Invocation[] {
  if (!entry || isTraceable(entry.workflow)) return [];
  const { context, composition } = entry.workflow;
  const needsCalls = context.length === 0 && composition.steps.some(({ kind }) => kind === "agent" || kind === "tool");
  return offered.filter((turn) => turn.offer?.size && !started.includes(turn) && (didAnything(turn) || !needsCalls));
}

/** The library's workflows in its order, then those that have left it but were once accepted, offered or run. */
export function activitiesOf(history: History): Activity[] {
  const renamed = currentNames(history);
  const byName = new Map<string, Activity>();
  const activityOf = (known: string): Activity => {
    const name = renamed.get(known) ?? known;
    const lists = { patternIds: [], before: [], bypassed: [], offered: [], started: [], untold: [], runs: [] };
    const activity = byName.get(name) ?? { name, entry: undefined, acceptedAt: undefined, ...lists };
    byName.set(name, activity);
    return activity;
  };
  for (const entry of history.workflows) activityOf(entry.name).entry = entry;
  for (const { id, decisions } of history.patterns) {
    for (const { workflow, at } of decisions.filter(({ outcome }) => outcome === "crystallized")) {
      const activity = workflow ? activityOf(workflow) : undefined;
      // Once a learned workflow is removed, a starter of the same name is back in its place.
      if (!activity || activity.entry?.source === "built-in" || activity.patternIds.includes(id)) continue;
      activity.patternIds.push(id);
      if (!activity.acceptedAt || at < activity.acceptedAt) activity.acceptedAt = at;
    }
  }
  for (const turn of allTurns(history)) {
    if (turn.offer) activityOf(turn.offer.workflow).offered.push(turn);
    const followed = turn.matched ?? (turn.run && turn.offer?.workflow);
    if (followed) activityOf(followed).started.push(turn);
  }
  for (const run of history.runs) activityOf(run.workflow).runs.push(run);
  return [...byName.values()].map((activity) => {
    const routine = oldestFirst(activity.patternIds.flatMap((id) => history.turns.get(id) ?? []));
    const isBefore = ({ timestamp }: Invocation): boolean => timestamp < (activity.acceptedAt ?? "");
    const untold = untoldOffers(activity);
    const bypassed = routine.filter((turn) => !isBefore(turn) && !turn.run && !untold.includes(turn));
    return { ...activity, before: routine.filter(isBefore), bypassed, untold };
  });
}
