import { allCursors } from "../memory/cursors.ts";
import { ProjectMemory } from "../memory/project_memory.ts";
import { type Invocation, NO_PATTERN } from "../memory/records.ts";
import { rebuildStore, transact } from "../memory/store.ts";
import { readConfig } from "../system/config.ts";
import { removeIfExists } from "../system/files.ts";
import { logPath } from "../system/log.ts";
import { isWithin, type Period } from "../system/pauses.ts";
import type { Scope } from "../system/project.ts";
import { readBacklog, removeFromBacklog } from "./backlog.ts";
import { refinementsFolder } from "./draft/refine.ts";
import { Recorder } from "./recorder.ts";
import { requirePattern } from "./view.ts";

/** What to forget in a project. The whole project is a period from the earliest time until now. */
export type Forgetting = { patternId: number } | { period: Required<Period>; everything?: boolean };

async function erase(recorder: Recorder, patternId: number, invocation: Invocation): Promise<void> {
  const pattern = patternId === NO_PATTERN ? undefined : await recorder.memory.pattern(patternId);
  await recorder.unfile(invocation, pattern);
  // A decision names a workflow, which says what the turns were about.
  if (pattern?.total === 0) recorder.memory.deletePattern(patternId);
}

/** Removes these turns, keeps them from being recorded again, and tells how many there were. */
export async function forgetTurns(recorder: Recorder, ids: string[]): Promise<number> {
  const { memory } = recorder;
  let erased = 0;
  await memory.preload(ids, []);
  for (const id of ids) {
    const [filing, invocation] = [await memory.filing(id), await memory.invocation(id)];
    if (filing && "forgotten" in filing) continue;
    if (filing && invocation) {
      await erase(recorder, filing.pattern, invocation);
      erased++;
    }
    memory.markForgotten(id);
  }
  return erased;
}

/** The same for every turn in these periods, whether or not it has been read yet. */
export async function forgetPeriods(recorder: Recorder, periods: Period[]): Promise<number> {
  if (!recorder.head.addForgotten(periods)) return 0;
  let erased = 0;
  for (const [patternId, invocations] of await recorder.memory.allInvocations()) {
    for (const invocation of invocations.filter(({ timestamp }) => isWithin(timestamp, periods))) {
      await erase(recorder, patternId, invocation);
      erased++;
    }
  }
  return erased;
}

/** Once turns have been removed, takes their text out of every file that could still hold it. */
export async function eraseCopies(home: string): Promise<void> {
  await rebuildStore(home, { erase: true });
  // An error message or a refined draft may quote a prompt.
  for (const path of [logPath(home), `${logPath(home)}.1`, refinementsFolder(home)]) removeIfExists(path);
}

/** How many turns `forget` would remove. */
export function countToForget({ home, project }: Scope, what: Forgetting): Promise<number> {
  return transact(home, async (transaction) => {
    const memory = new ProjectMemory(transaction, project.id);
    if ("patternId" in what) return (await requirePattern(memory, what.patternId)).total;
    const all = [...(await memory.allInvocations()).values()].flat();
    return all.filter(({ timestamp }) => what.everything || isWithin(timestamp, [what.period])).length;
  });
}

/** Removes turns from the store, its backup, its log and any damaged copies, and gives their number. */
export async function forget({ home, project }: Scope, what: Forgetting): Promise<number> {
  const { threshold } = readConfig(home);
  const erased = await transact(home, async (transaction) => {
    const memory = new ProjectMemory(transaction, project.id);
    const recorder = await Recorder.open(memory, threshold);
    const ids = (invocations: Invocation[]): string[] => invocations.map(({ id }) => id);
    let count = 0;
    if ("patternId" in what) {
      count = await forgetTurns(
        recorder,
        ids(await memory.invocations((await requirePattern(memory, what.patternId)).id)),
      );
    } else {
      count = await forgetPeriods(recorder, [what.period]);
    }
    if ("everything" in what && what.everything) {
      // Turns dated after now, by a clock that was wrong.
      count += await forgetTurns(recorder, ids([...(await memory.allInvocations()).values()].flat()));
      for (const [key, cursor] of await allCursors(transaction)) {
        if (cursor.project === project.id) transaction.set(key, undefined);
      }
    }
    recorder.save();
    return count;
  }, { deferBackup: true });
  await eraseCopies(home);
  if ("everything" in what && what.everything) {
    for (const { transcript, projectId } of readBacklog(home)) {
      if (projectId === project.id) removeFromBacklog(home, transcript);
    }
  }
  return erased;
}
