import { describeError, UserError } from "../system/errors.ts";
import { exists, isMissing, realPath, removeIfExists, replaceFile, statIfExists } from "../system/files.ts";
import { basename, dirname, isWindows, join, resolve } from "../system/path.ts";
import { decodeExact, encodeExact, type ExactText } from "../text/exact_text.ts";

/** One file's planned change. Undefined content stands for no such file. */
export interface Change {
  /** With links followed, so that a link stays a link. */
  path: string;
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** Whether the file holds the user's own text, and so gets a backup. */
  needsBackup: boolean;
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (!a || !b || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** The file that a write to `path` should reach, even if it, or the target of a link on the way, is not there yet. */
export function targetOf(path: string): string {
  if (exists(path) || dirname(path) === path) return realPath(path);
  const folder = targetOf(dirname(path));
  try {
    return targetOf(resolve(Deno.readLinkSync(path), folder));
  } catch {
    return join(folder, basename(path));
  }
}

function readBytes(path: string): Uint8Array | undefined {
  try {
    return Deno.readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new UserError(`Cannot read "${path}": ${describeError(error)}`, {
      remedy: "It should be a file that you may read. Nothing was changed.",
    });
  }
}

/** Files as they would be. Nothing is written, and two paths that lead to one file see each other's edits. */
export class Changes {
  readonly #files = new Map<string, Change>();

  #open(path: string): Change {
    const target = targetOf(path);
    const known = this.#files.get(target);
    if (known) return known;
    const before = readBytes(target);
    const change = { path: target, before, after: before, needsBackup: false };
    this.#files.set(target, change);
    return change;
  }

  read(path: string): ExactText | undefined {
    const { after } = this.#open(path);
    return after && decodeExact(after);
  }

  /** Plans new content, in the encoding that the file has. */
  edit(path: string, text: string): void {
    const change = this.#open(path);
    change.after = encodeExact({ text, encoding: this.read(path)?.encoding ?? "utf-8" });
    change.needsBackup = true;
  }

  /** Plans a whole new file in place of whatever is there, or with undefined its removal. */
  replace(path: string, content: ExactText | string | undefined): void {
    const exact = typeof content === "string" ? { text: content, encoding: "utf-8" as const } : content;
    this.#open(path).after = exact && encodeExact(exact);
  }

  list(): Change[] {
    return [...this.#files.values()].filter(({ before, after }) => !sameBytes(before, after));
  }
}

function setContent(path: string, content: Uint8Array | undefined): void {
  if (!content) return removeIfExists(path);
  const info = isWindows ? undefined : statIfExists(path);
  const mode = (info?.mode ?? 0) & 0o7777;
  replaceFile(path, content, info ? { mode } : {});
  if (!info) return;
  // The umask has had its say, and root's new file is root's.
  Deno.chmodSync(path, mode);
  if (Deno.uid() === 0 && Deno.statSync(path).uid !== info.uid) Deno.chownSync(path, info.uid, info.gid);
}

/** Makes all of the changes or, putting back those already made, none. */
export function applyChanges(changes: Change[]): void {
  const made: Change[] = [];
  for (const change of changes) {
    try {
      if (!sameBytes(readBytes(change.path), change.before)) throw new Error("another program has just changed it");
      setContent(change.path, change.after);
      made.push(change);
    } catch (error) {
      for (const { path, before } of made.reverse()) setContent(path, before);
      throw new UserError(`Cannot write "${change.path}": ${describeError(error)}`, {
        remedy: "Check its folder's permissions and the free space, then try again. Your settings are as they were.",
        cause: error,
      });
    }
  }
}
