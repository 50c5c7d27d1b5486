import { type Database, parseValue } from "./database.ts";
import { MEMORY_FORMAT, refuseNewerFormat, type Row } from "./journal.ts";

/** How far the database has followed the journal. It is the one row that the journal does not hold. */
export interface StoreState {
  format: number;
  /** The number of the last change applied. */
  change: number;
  /** The journal files' sizes at that change. While they hold, nothing needs checking. */
  logSize: number;
  backupSize: number;
  /** While the database is being filled from the backup, the offset reached. */
  restoring?: number;
  /** Set when the journal has lost something that the database has, until a new backup is written. */
  uncovered?: true;
}

export const STATE_KEY = "!state";

export async function readState(database: Database, path: string): Promise<StoreState | undefined> {
  const [json] = await database.get([STATE_KEY]);
  const state = json === undefined ? undefined : parseValue<StoreState>(json);
  refuseNewerFormat(state?.format ?? MEMORY_FORMAT, path);
  return state;
}

export function stateRow(state: StoreState): Row {
  return [STATE_KEY, JSON.stringify(state)];
}
