import { describeError } from "../system/errors.ts";
import { makePrivateFolder, removeIfExists } from "../system/files.ts";
import { acquireLock } from "../system/lock.ts";
import { writeLog } from "../system/log.ts";
import { readAllRows, writeBackup } from "./backup.ts";
import { DamagedStoreError, Database } from "./database.ts";
import { appendBlock, formatBlock, readHeader, type Row } from "./journal.ts";
import { MemoryFiles } from "./memory_files.ts";
import { Recovery } from "./recovery.ts";
import { removeShortcuts, Shortcut, ShortcutMiss } from "./shortcut.ts";
import { readState, stateRow, type StoreState } from "./store_state.ts";
import { Transaction } from "./transaction.ts";

export interface StoreOptions {
  /** The `performance.now()` time by which a hook must be done waiting. Slow upkeep is then left to others. */
  deadline?: number;
  /** Set by a caller that makes many changes in a row and calls `tidyStore` after the last. */
  deferBackup?: boolean;
  /** Names a kept copy of the rows that this caller uses, with which it can often do without the database. */
  shortcut?: string;
}

const PATIENCE_MS = 60_000;
/** The log is folded into the backup once it passes this and half the backup's size. */
const MIN_LOG_BYTES = 2 * 1024 * 1024;
/** A database up to this size can be backed up within a hook's time. */
const SMALL_BYTES = 1024 * 1024;

interface Session {
  database: Database;
  files: MemoryFiles;
  state: StoreState;
}

async function inSession<T>(files: MemoryFiles, deadline: number, work: (session: Session) => Promise<T>): Promise<T> {
  const database = await Database.open(files.kv);
  try {
    const known = await readState(database, files.kv);
    const isCurrent = known?.logSize === files.sizeOf("log") && known.backupSize === files.sizeOf("backup");
    const state = isCurrent ? known : await new Recovery(database, files, deadline).run(known);
    return await work({ database, files, state });
  } finally {
    database.close();
  }
}

/** Runs `work`, and if the database proves damaged, runs it again on one rebuilt from the journal. */
async function healing<T>(files: MemoryFiles, deadline: number, work: (session: Session) => Promise<T>): Promise<T> {
  try {
    return await inSession(files, deadline, work);
  } catch (error) {
    if (!(error instanceof DamagedStoreError)) throw error;
    const kept = files.setAsideKv();
    writeLog(
      files.home,
      "memory",
      `The store was damaged (${error.message}) and is rebuilt. It was kept as "${kept}".`,
    );
    return await inSession(files, deadline, work);
  }
}

async function locked<T>(home: string, deadline: number, work: (files: MemoryFiles) => Promise<T>): Promise<T> {
  const files = new MemoryFiles(home);
  makePrivateFolder(home);
  const release = await acquireLock(files.lock, Math.min(PATIENCE_MS, deadline - performance.now()));
  try {
    // This refuses a newer format before the database is touched.
    readHeader(files.log);
    return await work(files);
  } finally {
    release();
  }
}

function isLogLong(logSize: number, backupSize: number): boolean {
  return logSize > Math.max(MIN_LOG_BYTES, backupSize / 2);
}

/** Whether `tidyStore` has work to do. */
export function needsTidying(home: string): boolean {
  const files = new MemoryFiles(home);
  return isLogLong(files.sizeOf("log"), files.sizeOf("backup"));
}

/** Gives the number of the last change. */
async function commit(session: Session, rows: Row[], options: StoreOptions): Promise<number> {
  const { database, files } = session;
  let { state } = session;
  if (rows.length > 0) {
    const change = state.change + 1;
    state = { ...state, change, logSize: appendBlock(files.log, formatBlock(change, rows)) };
  }
  const hasTime = options.deadline === undefined ? !options.deferBackup : files.sizeOf("kv") <= SMALL_BYTES;
  try {
    if (rows.length > 0) await database.write([...rows, stateRow(state)]);
    if (hasTime && (state.uncovered || isLogLong(state.logSize, state.backupSize))) {
      await writeBackup(database, files, state);
    }
  } catch (error) {
    // The change is in the log, so it stands. The next process to open the store replays it.
    writeLog(files.home, "memory", `The store is behind its log: ${describeError(error)}`);
  }
  return state.change;
}

type Work<T> = (transaction: Transaction) => Promise<T>;

/** Runs `work` on the shortcut alone, unless it needs more than that has. */
async function byShortcut<T>(
  files: MemoryFiles,
  shortcut: Shortcut,
  work: Work<T>,
): Promise<{ result: T } | undefined> {
  if (!shortcut.isUsable) return undefined;
  const transaction = new Transaction(shortcut);
  try {
    const result = await work(transaction);
    const rows = transaction.changes();
    if (rows.length > 0) appendBlock(files.log, formatBlock((shortcut.change ?? 0) + 1, rows));
    return { result };
  } catch (error) {
    if (error instanceof DamagedStoreError) shortcut.clear();
    else if (!(error instanceof ShortcutMiss)) throw error;
    return undefined;
  }
}

/**
 * Runs `work` with the store to itself, then saves what it wrote: all of it, or nothing if it throws.
 * `work` is run again if the shortcut falls short, or the store has to be healed under it.
 */
export function transact<T>(
  home: string,
  work: Work<T>,
  options: StoreOptions = {},
): Promise<T> {
  const deadline = options.deadline ?? Infinity;
  return locked(home, deadline, async (files) => {
    const shortcut = options.shortcut === undefined ? undefined : new Shortcut(files, options.shortcut);
    const quick = shortcut && await byShortcut(files, shortcut, work);
    if (quick) return quick.result;
    const { result, change } = await healing(files, deadline, async (session) => {
      const transaction = new Transaction(shortcut?.watching(session.database) ?? session.database);
      const result = await work(transaction);
      const rows = transaction.changes();
      shortcut?.note(rows);
      return { result, change: await commit(session, rows, options) };
    });
    shortcut?.save(change);
    return result;
  });
}

/** Finishes any recovery, and folds a long log into the backup. */
export function tidyStore(home: string): Promise<void> {
  return transact(home, () => Promise.resolve());
}

export interface RebuildReport {
  rows: number;
  /** The damaged files that are kept. */
  kept: string[];
}

/**
 * Checks every row, and writes all of the store's files afresh, so that none still holds deleted text.
 * With `erase`, copies of damaged files go too.
 */
export function rebuildStore(home: string, { erase = false } = {}): Promise<RebuildReport> {
  return locked(home, Infinity, async (files) => {
    await healing(files, Infinity, async ({ database, state }) => {
      await readAllRows(database);
      await writeBackup(database, files, state);
    });
    removeShortcuts(files);
    files.removeKv();
    const rows = await inSession(files, Infinity, async ({ database }) => (await readAllRows(database)).length);
    if (erase) files.leftovers().forEach(removeIfExists);
    return { rows, kept: files.leftovers() };
  });
}
