import { describeError, UserError } from "../system/errors.ts";
import { makePrivateFolder } from "../system/files.ts";
import { acquireLock, isLocked, release } from "../system/lock.ts";
import { writeLog } from "../system/log.ts";
import { sleep } from "../system/process_tree.ts";
import type { Scope } from "../system/project.ts";
import { mendCounts } from "./counts.ts";
import { removeCursors } from "./cursors.ts";
import { DamagedStoreError, Database } from "./database.ts";
import { readManifest, voidManifest, writeManifest } from "./manifest.ts";
import { MemoryFiles } from "./memory_files.ts";
import { isOutdated, parseState, STATE_KEY, stateRow } from "./migrations.ts";
import { ProjectMemory } from "./project_memory.ts";
import { rebuild, type Rebuilt } from "./rebuild.ts";
import { appendChange, readTextCopy, writeTextCopy } from "./text_copy.ts";
import { Transaction } from "./transaction.ts";

export interface StoreOptions {
  /** The `performance.now()` time by which a hook must be done waiting. Slow work is then left to others. */
  deadline?: number;
  /** How long to wait for the lock each time, for a command that should answer soon. It leaves slow work too. */
  waitMs?: number;
  /** Leave a long log as it is, for a caller that makes many changes in a row. */
  deferBackup?: boolean;
  /** Leave no file in mo's home that holds what the transaction removed. */
  erase?: boolean;
}

/** The store has to be rebuilt first, which would take a hook past its deadline. */
export class RebuildPendingError extends UserError {
  constructor() {
    super("The memory has yet to be upgraded or rebuilt", {
      remedy: "Run `mo memory repair` to do that now.",
      known: ["rebuildPending"],
    });
  }
}

const PATIENCE_MS = 120_000;
const LONG_HOLD_MS = 20;
/** A shorter log is never folded into the backup. */
const MIN_LOG_BYTES = 2 * 1024 * 1024;
/** A store up to this size can be rebuilt within a hook's time. */
const SMALL_BYTES = 2 * 1024 * 1024;

type Work<T> = (transaction: Transaction) => Promise<T>;

async function locked<T>(home: string, deadline: number, work: (files: MemoryFiles) => Promise<T>): Promise<T> {
  const files = new MemoryFiles(home);
  makePrivateFolder(home);
  const lock = await acquireLock(files.lock, Math.min(PATIENCE_MS, deadline - performance.now()));
  return await work(files).finally(() => lock.close());
}

/** Runs `work` on a store whose copies agree, and writes its changes to both. Its manifest holds if they still do. */
async function run<T>(files: MemoryFiles, work: Work<T>, { erase = false } = {}): Promise<T> {
  let { change } = readManifest(files);
  let database: Database | undefined;
  let isSound = true;
  voidManifest(files, change);
  try {
    database = await Database.open(files.kv);
    const state = parseState((await database.get([STATE_KEY]))[0]);
    if (!state || state.change !== change) throw new DamagedStoreError("it has lost its latest change");
    const transaction = new Transaction(database);
    const result = await work(transaction);
    const rows = transaction.changes();
    isSound = !erase;
    if (rows.length === 0) return result;
    rows.push(stateRow(change + 1));
    appendChange(files, change + 1, rows);
    change++;
    await database.write(rows).catch((error) => {
      // The change is in the log, so it stands.
      isSound = false;
      writeLog(files.home, "memory", `The database is behind its log: ${describeError(error)}`);
    });
    return result;
  } catch (error) {
    if (!(error instanceof DamagedStoreError)) throw error;
    isSound = false;
    writeLog(files.home, "memory", error.message);
    throw error;
  } finally {
    database?.close();
    (isSound ? writeManifest : voidManifest)(files, change);
  }
}

/** Rebuilds the files, and then whatever is worked out from the turns. */
async function renew(files: MemoryFiles, options: { erase?: boolean } = {}): Promise<Rebuilt> {
  const rebuilt = await rebuild(files, options);
  await run(files, async (transaction) => {
    for (const id of rebuilt.projects) await mendCounts(new ProjectMemory(transaction, id));
    if (transaction.changes().length > 0) rebuilt.faults.push("Some counts did not agree with the turns.");
    if (rebuilt.isPartial) await removeCursors(transaction, () => true);
  });
  return rebuilt;
}

function isLogLong(files: MemoryFiles): boolean {
  const [log, backup] = [files.sizeOf("log"), files.sizeOf("backup")];
  // Folding holds the lock for seconds, and gains nothing while the log is mostly rows that still stand, as after a scan.
  return log > Math.max(MIN_LOG_BYTES, backup / 2) && log + backup > 2 * files.sizeOf("kv");
}

/** Makes a new backup from the text copy alone, unless that turns out not to be all there. */
async function foldLog(files: MemoryFiles): Promise<void> {
  const [{ change, holds }, textCopy] = [readManifest(files), readTextCopy(files)];
  if (holds && textCopy.isWhole && textCopy.state.change === change) {
    writeTextCopy(files, change, textCopy.rows());
    writeManifest(files, change);
  } else await renew(files);
}

/**
 * Runs `work` once, with the store to itself, then saves what it wrote: all of it, or nothing if it throws.
 * @throws {LockTimeoutError | RebuildPendingError} at a deadline, and {DamagedStoreError} if `work` meets damage.
 */
export async function transact<T>(home: string, work: Work<T>, options: StoreOptions = {}): Promise<T> {
  const { waitMs = Infinity, deadline = performance.now() + waitMs } = options;
  const { deferBackup = deadline < Infinity, erase = false } = options;
  const began = performance.now();
  const result = await locked(home, deadline, async (files) => {
    if (!readManifest(files).holds) {
      if (deadline < Infinity && files.size > SMALL_BYTES) throw new RebuildPendingError();
      await renew(files);
    }
    const result = await run(files, work, { erase });
    if (erase) await renew(files, { erase });
    else if (!deferBackup && isLogLong(files)) {
      await foldLog(files).catch((error) => writeLog(home, "memory", `No backup was made: ${describeError(error)}`));
    }
    return result;
  });
  // The system keeps no queue, so a hook that waits would lose to a command that locks again at once.
  if (options.deadline === undefined && performance.now() - began > LONG_HOLD_MS) await sleep(2);
  return result;
}

/** Runs `work` with `isScanning` true in every process. */
export async function asScan<T>(home: string, work: () => Promise<T>): Promise<T> {
  makePrivateFolder(home);
  const file = Deno.openSync(new MemoryFiles(home).scanLock, { read: true, write: true, create: true, mode: 0o600 });
  await file.lock(false);
  return await work().finally(() => release(file));
}

export function isScanning(home: string): boolean {
  return isLocked(new MemoryFiles(home).scanLock);
}

/** Whether anything was ever stored. */
export function hasStore(home: string): boolean {
  return new MemoryFiles(home).size > 0;
}

/** The store's size in bytes, and the copies of it that were kept because they were damaged. */
export function storeUsage(home: string): { size: number; damaged: string[] } {
  const files = new MemoryFiles(home);
  return { size: files.size, damaged: files.leftovers().filter((path) => path.includes(".damaged-")) };
}

/** The files that will be deleted when the store is next opened, because an older mo wrote it. */
export function deletedByUpgrade(home: string): string[] {
  const files = new MemoryFiles(home);
  return files.size > 0 && !readManifest(files).holds && isOutdated(readTextCopy(files).state) ? files.copies() : [];
}

/** Whether `tidyStore` has work to do. */
export function needsTidying(home: string): boolean {
  return isLogLong(new MemoryFiles(home));
}

/** Does any upgrade or rebuilding that is due, and folds a long log into the backup. */
export function tidyStore(home: string): Promise<void> {
  return transact(home, () => Promise.resolve());
}

/** Checks every row of both copies, and writes them afresh. Also tells which damaged files are being kept. */
export function rebuildStore(home: string): Promise<Rebuilt & { kept: string[] }> {
  return locked(home, Infinity, async (files) => ({ ...await renew(files), kept: files.leftovers() }));
}

/** Runs `work` on one project's memory, in a transaction. */
export function withMemory<T>(
  { home, project }: Scope,
  work: (memory: ProjectMemory) => Promise<T>,
  options?: StoreOptions,
): Promise<T> {
  return transact(home, (transaction) => work(new ProjectMemory(transaction, project.id)), options);
}
