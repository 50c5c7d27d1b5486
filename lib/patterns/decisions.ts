import {
  DamagedStoreError,
  type Decision,
  isDrained,
  type Pattern,
  recount,
  type StoreOptions,
} from "../memory/mod.ts";
import { UserError } from "../system/errors.ts";
import { removeIfExists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { surroundings } from "../system/surroundings.ts";
import { type Recorder, withRecorder } from "./recorder.ts";
import { acceptance, declineCount, standingDecisions } from "./status.ts";
import { requirePattern } from "./view.ts";

export interface Decided {
  pattern: Pattern;
  /** How many invocations the decision used up. */
  drained: number;
}

/** @throws {UserError} if the pattern has been accepted, or declined with nothing new since. */
export function requireUndecided(pattern: Pattern): void {
  const accepted = acceptance(pattern);
  const remedy = `To reopen it, run \`mo routines restore ${pattern.id}\`.`;
  if (accepted) {
    throw new UserError(`Routine ${pattern.id} is already the workflow "${accepted.workflow}"`, {
      remedy,
      known: ["patternAccepted", pattern.id, accepted.workflow ?? ""],
    });
  }
  if (declineCount(pattern) > 0 && pattern.count === 0) {
    throw new UserError(`Routine ${pattern.id} was declined`, {
      remedy,
      known: ["patternDeclined", pattern.id],
    });
  }
}

async function apply(recorder: Recorder, pattern: Pattern, decision: Omit<Decision, "at">): Promise<Decided> {
  // Decisions are told apart by their times, so two in one millisecond must not share one.
  const at = new Date(Math.max(surroundings.now(), Date.parse(pattern.decisions.at(-1)?.at ?? "") + 1 || 0))
    .toISOString();
  const invocations = await recorder.memory.invocations(pattern.id);
  if (invocations.length !== pattern.total) {
    throw new DamagedStoreError("a routine's count does not match its requests");
  }
  const fresh = decision.outcome === "restored" ? [] : invocations.filter((one) => !isDrained(one, pattern));
  await recorder.memory.preload(fresh.map(({ id }) => id));
  for (const one of fresh) await recorder.memory.putInvocation(pattern.id, Object.assign(one, { drained: at }));
  pattern.decisions = [...pattern.decisions.slice(-40), { ...decision, at }];
  delete pattern.announced;
  delete pattern.verdict;
  recount(pattern, invocations);
  recorder.store(pattern);
  return { pattern, drained: fresh.length };
}

function decide(
  scope: Scope,
  id: number,
  choose: (pattern: Pattern) => Omit<Decision, "at">,
  options?: StoreOptions,
): Promise<Decided> {
  return withRecorder(scope, async (recorder) => {
    const pattern = await requirePattern(recorder.memory, id);
    return apply(recorder, pattern, choose(pattern));
  }, options);
}

/** Calls `save` to write the workflow, and marks the pattern accepted. Either both happen or neither. */
export async function accept(
  scope: Scope,
  id: number,
  { workflow, save, ...options }: { workflow: string; save: () => string } & StoreOptions,
): Promise<Decided & { path: string }> {
  let path = "";
  try {
    const decided = await decide(scope, id, (pattern) => {
      requireUndecided(pattern);
      // The file is the draft from now on. A rule that the person took out must not come back as a proposed change.
      delete pattern.learned;
      return { outcome: "crystallized", workflow, path: path = save() };
    }, options);
    return { ...decided, path };
  } catch (error) {
    if (path) removeIfExists(path);
    throw error;
  }
}

/** After one decline a pattern starts counting again. After a second it stays silent until restored. */
export function decline(scope: Scope, id: number, options?: StoreOptions): Promise<Decided> {
  return decide(scope, id, (pattern) => {
    requireUndecided(pattern);
    return { outcome: "declined" };
  }, options);
}

/** Undoes a pattern's decisions, so that all its turns count again. */
export function restore(scope: Scope, id: number): Promise<Decided> {
  return decide(scope, id, (pattern) => {
    if (standingDecisions(pattern).length > 0) return { outcome: "restored" };
    throw new UserError(`Cannot restore routine ${id}: it has been neither accepted nor declined`, {
      remedy: `\`mo propose ${id}\` shows its draft.`,
    });
  });
}
