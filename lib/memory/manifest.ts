// The manifest tells how mo last left the store's files. While it holds they need no checking, which is what lets a hook
// read only the rows that it wants. It holds no data: without it, the store is checked and rebuilt.
import { readJsonObject, statIfExists } from "../system/files.ts";
import { readChunks } from "../system/lines.ts";
import { REDACTION_VERSION } from "../text/redact.ts";
import type { MemoryFiles } from "./memory_files.ts";
import { FORMAT } from "./migrations.ts";

export interface Manifest {
  /** A change that the store is known to have had. */
  change: number | undefined;
  /** False after a crash, an upgrade, or any write that was not mo's. */
  holds: boolean;
  /** Whether something else has written to the database, and to it alone. */
  isDatabaseAltered: boolean;
}

/** KV's schema and queue lie within this much of the database's start. Damage there ends the process that opens it. */
const FRAGILE_BYTES = 40 * 1024;

function checksumOfStart(path: string): number {
  const [start] = statIfExists(path)?.isFile ? readChunks(path, 0, FRAGILE_BYTES) : [];
  const words = start ? new Int32Array(start.buffer) : [];
  let sum = 0;
  for (let at = 0; at < words.length; at++) sum = Math.imul(sum, 31) + (words[at] ?? 0) | 0;
  return sum;
}

/** The change is part of a stamp, so that a manifest whose number was damaged does not hold. */
function stampsOf({ kv, log, backup }: MemoryFiles, change: unknown): { database: string; textCopy: string } {
  const stamp = (...paths: string[]): string =>
    paths.map(statIfExists).map((info) => info && `${info.size}@${info.mtime?.getTime()}`).join();
  return {
    database: `${stamp(kv, `${kv}-wal`)} ${checksumOfStart(kv)}`,
    textCopy: `${FORMAT} ${REDACTION_VERSION} ${change} ${stamp(log, backup)}`,
  };
}

export function readManifest(files: MemoryFiles): Manifest {
  const { change, database, textCopy } = readJsonObject(files.manifest);
  const now = stampsOf(files, change);
  return {
    change: typeof change === "number" ? change : undefined,
    holds: textCopy === now.textCopy && database === now.database,
    isDatabaseAltered: textCopy === now.textCopy && database !== now.database,
  };
}

function write(files: MemoryFiles, manifest: object): void {
  try {
    Deno.writeTextFileSync(files.manifest, JSON.stringify(manifest), { mode: 0o600 });
  } catch {
    // The files will not match what is left of it.
  }
}

/** The database must be closed, and both copies at this change. */
export function writeManifest(files: MemoryFiles, change: number | undefined): void {
  write(files, { change, ...stampsOf(files, change) });
}

/** Comes before any use of the database, since some damage to it ends the process that opens it. */
export function voidManifest(files: MemoryFiles, change: number | undefined): void {
  write(files, { change });
}
