import type { Scope } from "../system/project.ts";
import type { Invocation } from "../turns/evidence.ts";
import type { Pattern, RuleRecord } from "./records.ts";
import { type StoreOptions, withMemory } from "./store.ts";

/** A project's memory, to be worked on with the store unlocked. */
export interface Snapshot {
  patterns: Pattern[];
  /** By the number of their pattern, oldest first. */
  turns: Map<number, Invocation[]>;
  /** Those that are kept only for what the person said, and are not among `turns`. */
  slight: Invocation[];
  ruleRecords: Map<string, RuleRecord>;
}

export interface SnapshotOptions extends StoreOptions {
  /** Read the turns of this pattern alone. */
  patternId?: number | undefined;
  /** Read it all at one go, for a copy that must miss no turn that is being moved. */
  atOnce?: boolean;
}

/** Between this many turns and the next, the lock is free for hooks. */
const PAGE_TURNS = 1000;

/** The slight turns too, in no order. */
export function everyTurn({ turns, slight }: Snapshot): Invocation[] {
  return [...turns.values(), slight].flat();
}

export async function readSnapshot(scope: Scope, options: SnapshotOptions = {}): Promise<Snapshot> {
  const snapshot: Snapshot = { patterns: [], turns: new Map(), slight: [], ruleRecords: new Map() };
  const limit = options.atOnce ? Infinity : PAGE_TURNS;
  let after: string | undefined;
  do {
    after = await withMemory(scope, async (memory) => {
      const rows = await memory.invocationRows(options.patternId, { limit, after });
      for (const [name, turn] of rows) {
        if (turn.slight) snapshot.slight.push(turn);
        else if (!snapshot.turns.get(parseInt(name))?.push(turn)) snapshot.turns.set(parseInt(name), [turn]);
      }
      if (rows.length < limit) {
        snapshot.patterns = await memory.patterns();
        snapshot.ruleRecords = await memory.ruleRecords();
      }
      return rows[limit - 1]?.[0];
    }, options);
  } while (after);
  return snapshot;
}
