import { exists, replaceFile } from "../system/files.ts";
import { type Database, parseValue } from "./database.ts";
import { formatBlock, formatHeader, readBlocks, type Row, startLog } from "./journal.ts";
import type { MemoryFiles } from "./memory_files.ts";
import { STATE_KEY, stateRow, type StoreState } from "./store_state.ts";

const ROWS_PER_BLOCK = 500;

class DamagedJournalError extends Error {}

function* journalRows(path: string, options?: { unchecked: boolean }): Generator<Row> {
  for (const { rows } of readBlocks(path, 0, options)) {
    if (!rows) throw new DamagedJournalError();
    yield* rows;
  }
}

/** The old backup with the log folded in. The database is not read, so damage to it cannot spread. */
function* foldedRows({ backup, log }: MemoryFiles): Generator<Row> {
  const lastWrite = new Map<string, number>();
  let place = 0;
  // The key is copied, or it would keep the whole line that it was cut from alive.
  for (const [key] of journalRows(log, { unchecked: true })) lastWrite.set(JSON.stringify(key), place++);
  for (const row of journalRows(backup)) if (!lastWrite.has(JSON.stringify(row[0]))) yield row;
  place = 0;
  for (const row of journalRows(log)) if (lastWrite.get(JSON.stringify(row[0])) === place++ && row[1]) yield row;
}

function* backupText(change: number, rows: Iterable<Row>): Generator<string> {
  yield formatHeader(change);
  const block: Row[] = [];
  for (const row of rows) if (block.push(row) === ROWS_PER_BLOCK) yield formatBlock(change, block.splice(0));
  if (block.length > 0) yield formatBlock(change, block);
  yield formatBlock(change, []);
}

/** Every row of the database, each checked to be readable. */
export async function readAllRows(database: Database): Promise<Row[]> {
  const rows = (await database.list("")).filter(([key]) => key !== STATE_KEY);
  for (const [, json] of rows) parseValue(json);
  return rows;
}

/** Writes a new backup, empties the log, and gives the new state. */
export async function writeBackup(database: Database, files: MemoryFiles, state: StoreState): Promise<StoreState> {
  const { uncovered, ...rest } = state;
  const rows = uncovered ? await readAllRows(database) : foldedRows(files);
  try {
    replaceFile(files.backup, backupText(state.change, rows), { mode: 0o600 });
  } catch (error) {
    if (!(error instanceof DamagedJournalError)) throw error;
    for (const file of ["log", "backup"] as const) if (exists(files[file])) files.keepDamaged(file);
    return writeBackup(database, files, { ...state, uncovered: true });
  }
  const next = { ...rest, logSize: startLog(files.log, state.change), backupSize: files.sizeOf("backup") };
  await database.write([stateRow(next)]);
  return next;
}
