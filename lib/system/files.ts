import { UserError } from "./errors.ts";
import { asObject, type JsonObject, parseJson } from "./json.ts";
import { dirname, isAbsolute, isWindows } from "./path.ts";
import { surroundings } from "./surroundings.ts";

/** Whether an error says that the path, or a folder on the way to it, does not exist. */
export function isMissing(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || (error as { code?: string } | null)?.code === "ENOTDIR";
}

/** The path from the working folder. Unlike `resolve`, it leaves `..` to the system, which follows links first. */
export function located(path: string): string {
  return !path || isAbsolute(path) ? path : `${surroundings.cwd()}/${path}`;
}

function unlessMissing<T>(path: string, use: (path: string) => T): T | undefined {
  try {
    return use(located(path));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function statIfExists(path: string): Deno.FileInfo | undefined {
  return unlessMissing(path, Deno.statSync);
}

export function exists(path: string): boolean {
  return statIfExists(path) !== undefined;
}

/** In bytes. Zero if there is no such file, or no path. */
export function sizeOf(path: string): number {
  return path && statIfExists(path)?.size || 0;
}

/** A text that changes whenever the file does. Undefined if there is no such file. */
export function stampOf(path: string): string | undefined {
  const info = statIfExists(path);
  return info && `${info.ino} ${info.size} ${info.mtime?.getTime()} ${info.ctime?.getTime()}`;
}

export class EncodingError extends UserError {
  constructor(path: string, readonly encoding: string, readonly line: number, readonly column: number) {
    super(`Cannot read "${path}": line ${line} is not ${encoding}`, { remedy: "Save the file as UTF-8." });
  }
}

const MARKS = new Map([["255 254", "UTF-16LE"], ["254 255", "UTF-16BE"]]);

export interface TextOptions {
  /** For what a person wrote, where a garbled word would be acted on. Otherwise a bad byte becomes U+FFFD. */
  strict?: boolean;
}

/** UTF-8, or the UTF-16 that Windows PowerShell saves, without the byte-order mark. @throws {EncodingError} */
export function decodeText(bytes: Uint8Array, path: string, { strict = false }: TextOptions = {}): string {
  const encoding = MARKS.get(`${bytes[0]} ${bytes[1]}`) ?? "UTF-8";
  try {
    return new TextDecoder(encoding, { fatal: strict }).decode(bytes);
  } catch {
    const lines = decodeText(bytes, path).split("\ufffd", 1).join().split("\n");
    throw new EncodingError(path, encoding, lines.length, (lines.at(-1)?.length ?? 0) + 1);
  }
}

/** The file's text, or undefined if there is no such file. */
export function readTextIfExists(path: string, options?: TextOptions): string | undefined {
  const bytes = unlessMissing(path, Deno.readFileSync);
  return bytes && decodeText(bytes, path, options);
}

/** The object in a file of JSON. It is empty if there is no such file, or it holds anything else. */
export function readJsonObject(path: string): JsonObject {
  return asObject(parseJson(readTextIfExists(path) ?? ""));
}

/** The folder's entries in no particular order; none if there is no such folder. */
export function listFolder(path: string): Deno.DirEntry[] {
  return unlessMissing(path, (folder) => [...Deno.readDirSync(folder)]) ?? [];
}

/** The path with its links followed, or the path itself if it does not exist. */
export function realPath(path: string): string {
  return unlessMissing(path, Deno.realPathSync) ?? path;
}

export function removeIfExists(path: string): void {
  unlessMissing(path, (whole) => Deno.removeSync(whole, { recursive: true }));
}

/** Creates a folder, and any missing parents, that only the user can enter. */
export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Creates a new folder among the user's temporary files, and gives its real path. */
export function makeTempFolder(prefix: string): string {
  const dir = surroundings.env.get(isWindows ? "TMP" : "TMPDIR");
  return Deno.realPathSync(Deno.makeTempDirSync({ prefix, ...dir && { dir } }));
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
