import { UserError } from "./errors.ts";
import { exists, makePrivateFolder } from "./files.ts";
import { isWindows, join } from "./path.ts";
import { within } from "./within.ts";

const CHANGE_WAIT_MS = 60_000;

/** Another process held a lock for longer than the caller could wait. */
export class LockTimeoutError extends UserError {
  constructor(path: string) {
    super(`Cannot lock "${path}": another mo process holds it`, {
      remedy: "Try again when that one has finished.",
      known: ["locked"],
    });
  }
}

/**
 * Takes an exclusive lock across processes until the file that it gives is closed. The system releases it too
 * if the process dies. The lock file must never be deleted, or two processes could lock different files.
 * @throws {LockTimeoutError} after `waitMs`.
 */
export async function acquireLock(path: string, waitMs: number): Promise<Deno.FsFile> {
  const file = Deno.openSync(path, { read: true, write: true, create: true, mode: 0o600 });
  // Waiting takes a thread and a timer, which a free lock does not need. Older runtimes cannot ask.
  if (file.tryLockSync?.(true)) return file;
  const locked = file.lock(true).then(() => true);
  try {
    if (await within(waitMs, locked)) return file;
    throw new LockTimeoutError(path);
  } catch (error) {
    // The wait cannot be cancelled, so a lock that arrives late is let go at once.
    locked.catch(() => {}).then(() => file.close());
    throw error;
  }
}

/** Outside Windows, closing alone would leave the lock with a child process that is just being started. */
export function release(file: Deno.FsFile): void {
  if (!isWindows) file.unlockSync();
  file.close();
}

/** Whether another process holds that lock. */
export function isLocked(path: string): boolean {
  if (!exists(path)) return false;
  const file = Deno.openSync(path, { write: true });
  const isHeld = file.tryLockSync?.(true) === false;
  if (isHeld) file.close();
  else release(file);
  return isHeld;
}

/** Makes a change while it holds the lock of this name in mo's home. */
export async function whileLocked<T>(
  home: string,
  name: string,
  change: () => T,
  waitMs: number = CHANGE_WAIT_MS,
): Promise<T> {
  makePrivateFolder(home);
  const lock = await acquireLock(join(home, name), waitMs);
  try {
    return change();
  } finally {
    lock.close();
  }
}
