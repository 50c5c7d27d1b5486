import { dirname } from "./path.ts";

/** Whether an error says that the path, or a folder on the way to it, does not exist. */
export function isMissing(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || (error as { code?: string } | null)?.code === "ENOTDIR";
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function statIfExists(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.statSync(path));
}

export function exists(path: string): boolean {
  return statIfExists(path) !== undefined;
}

/** The file's text without a byte-order mark, or undefined if there is no such file. */
export function readTextIfExists(path: string): string | undefined {
  const text = unlessMissing(() => Deno.readTextFileSync(path));
  return text?.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** The folder's entries in no particular order; none if there is no such folder. */
export function listFolder(path: string): Deno.DirEntry[] {
  return unlessMissing(() => [...Deno.readDirSync(path)]) ?? [];
}

/** The path with its links followed, or the path itself if it does not exist. */
export function realPath(path: string): string {
  return unlessMissing(() => Deno.realPathSync(path)) ?? path;
}

export function removeIfExists(path: string): void {
  unlessMissing(() => Deno.removeSync(path, { recursive: true }));
}

/** Creates a folder, and any missing parents, that only the user can enter. */
export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Writes every byte, which a single `writeSync` does not promise. */
export function writeAll(file: { writeSync(bytes: Uint8Array): number }, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

export interface ReplaceFileOptions {
  /** The mode of the new file. By default the system decides. */
  mode?: number;
  /** Set for a file that can be rebuilt, to save the wait for the disk. */
  disposable?: boolean;
}

/** Replaces a file in one step, so that a reader or a crash meets the old content or the new, never a mixture. */
export function replaceFile(
  path: string,
  content: string | Uint8Array | Iterable<string>,
  { mode, disposable }: ReplaceFileOptions = {},
): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${Deno.pid}.tmp`;
  try {
    const file = Deno.openSync(temporary, { write: true, create: true, truncate: true, ...(mode && { mode }) });
    try {
      if (typeof content === "string" || content instanceof Uint8Array) writeAll(file, content);
      else for (const piece of content) writeAll(file, piece);
      if (!disposable) file.syncDataSync();
    } finally {
      file.close();
    }
    Deno.renameSync(temporary, path);
  } catch (error) {
    removeIfExists(temporary);
    throw error;
  }
}
