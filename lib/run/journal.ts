// An append-only file of JSON events under a header that names their format. It and its lock file are all that is
// written, so it works wherever its folder is writable.
import { UserError } from "../system/errors.ts";
import { exists, writeAll } from "../system/files.ts";
import { asNumber, isObject, type JsonObject, parseJson } from "../system/json.ts";
import { readLines } from "../system/lines.ts";
import { acquireLock, LockTimeoutError } from "../system/lock.ts";
import { survivorsIn } from "../system/process_tree.ts";

export interface JournalFormat<Event extends object> {
  /** What the header calls it, such as `mo-run`. */
  name: string;
  /** The version that is written, and the newest that is read. */
  version: number;
  /** The event that a line of a journal of that version holds, or undefined if it holds none. */
  parse(line: JsonObject, version: number): Event | undefined;
}

/** A journal that this process holds. Nobody else can open it until `close`, or until the process ends. */
export interface Journal<Event extends object> {
  /** The events that it held when it was opened. */
  past: Event[];
  /** Once this returns, the event outlives the process. */
  append(event: Event): void;
  /** Once this returns, the events so far outlive a power cut. Call it before an act that must not be repeated. */
  sync(): void;
  close(): void;
}

export class JournalBusyError extends UserError {
  constructor(path: string) {
    super(`Cannot open "${path}": another mo process is at work on it`, {
      remedy: "Wait for that one to finish, or stop it.",
    });
  }
}

const MAX_LINE_BYTES = 256 * 1024 * 1024;

function damaged(path: string, line: number): UserError {
  return new UserError(`Cannot read "${path}": line ${line} is damaged`, {
    remedy: "Delete that line and those after it to go on from there, or start afresh.",
  });
}

function versionIn(header: JsonObject, path: string, format: JournalFormat<object>): number {
  const version = asNumber(header.version);
  if (header.format !== format.name || version < 1) throw damaged(path, 1);
  if (version <= format.version) return version;
  throw new UserError(`Cannot read "${path}": a newer mo wrote it (format ${version}, above ${format.version})`, {
    remedy: "Update mo.",
  });
}

function scan<Event extends object>(path: string, format: JournalFormat<Event>): { events: Event[]; length: number } {
  const events: Event[] = [];
  const decoder = new TextDecoder();
  let [length, number, version] = [0, 0, 0];
  let unreadable: number | undefined;
  for (const { bytes, end, complete } of exists(path) ? readLines(path, 0, MAX_LINE_BYTES) : []) {
    // Only the last line can have been torn by a crash.
    if (unreadable) throw damaged(path, unreadable);
    number++;
    const line = complete ? parseJson(decoder.decode(bytes)) : undefined;
    if (!isObject(line)) {
      unreadable = number;
      continue;
    }
    if (number === 1) version = versionIn(line, path, format);
    else {
      const event = format.parse(line, version);
      if (!event) throw damaged(path, number);
      events.push(event);
    }
    length = end;
  }
  return { events, length };
}

/**
 * The events so far, without a torn last line; none if there is no such file. It takes no lock and writes nothing.
 * @throws {UserError} if the file is damaged or of a newer format.
 */
export function readJournal<Event extends object>(path: string, format: JournalFormat<Event>): Event[] {
  return scan(path, format).events;
}

function lock(path: string, waitMs: number): Promise<Deno.FsFile> {
  return acquireLock(`${path}.lock`, waitMs).catch((error) => {
    throw error instanceof LockTimeoutError ? new JournalBusyError(path) : error;
  });
}

/**
 * Takes hold of a journal in a folder that exists, creating it if need be and cutting off a torn last line.
 * @throws {JournalBusyError} if another process still holds it after `waitMs`.
 * @throws {UserError} if it is damaged or of a newer format.
 */
export async function openJournal<Event extends object>(
  path: string,
  format: JournalFormat<Event>,
  { waitMs = 2000 }: { waitMs?: number } = {},
): Promise<Journal<Event>> {
  const held = [await lock(path, waitMs)];
  const close = (): void => held.splice(0).forEach((file) => file.close());
  try {
    const { events, length } = scan(path, format);
    const file = Deno.openSync(path, { write: true, create: true, mode: 0o600 });
    held.unshift(file);
    file.truncateSync(length);
    file.seekSync(length, Deno.SeekMode.Start);
    const append = (line: object): void => writeAll(file, `${JSON.stringify(line)}\n`);
    if (length === 0) append({ format: format.name, version: format.version });
    return { past: events, append, sync: () => file.syncDataSync(), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Whether a process holds the journal now. The attempt to lock it stays pending until that one lets go. */
export async function isHeld(path: string): Promise<boolean> {
  if (!exists(`${path}.lock`)) return false;
  try {
    (await lock(path, 300)).close();
    return false;
  } catch (error) {
    if (error instanceof JournalBusyError) return true;
    throw error;
  }
}

/** @throws {UserError} if a killed holder's commands or agents still run, since a resume would start them again. */
export async function assertNoSurvivors(pidFolder: string): Promise<void> {
  const pids = await survivorsIn(pidFolder);
  if (pids.length === 0) return;
  throw new UserError(`Cannot resume yet: what the run had started is still running (process ${pids.join(", ")})`, {
    remedy: `Wait for that, or end it. If it is some other program, delete "${pidFolder}".`,
  });
}
