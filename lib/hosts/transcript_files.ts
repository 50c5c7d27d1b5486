import { UserError } from "../system/errors.ts";
import { listFolder, statIfExists } from "../system/files.ts";
import { claudeHome, codexHome } from "../system/home.ts";
import { readTextAt } from "../system/lines.ts";
import { basename, join, resolve } from "../system/path.ts";

export interface TranscriptFile {
  path: string;
  size: number;
  modified: number;
}

/** Where the two hosts keep their transcripts. */
export function hostFolders(): string[] {
  return [join(claudeHome(), "projects"), join(codexHome(), "sessions"), join(codexHome(), "archived_sessions")];
}

function pathsBelow(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return name === "subagents" ? [] : pathsBelow(join(folder, name));
    return /\.jsonl(?:\.zst)?$/.test(name) ? [join(folder, name)] : [];
  });
}

/** The files named, and the transcripts in the folders named. @throws {UserError} if one does not exist. */
export function findTranscripts(paths: string[]): TranscriptFile[] {
  const found = paths.flatMap((path) => {
    const info = statIfExists(path);
    if (info) return info.isDirectory ? pathsBelow(resolve(path)) : [resolve(path)];
    throw new UserError(`Cannot scan "${path}": no such file or folder`, {
      remedy: "Name transcripts or their folders, or nothing to scan both hosts' own.",
    });
  });
  return [...new Set(found)].flatMap((path) => {
    const info = statIfExists(path);
    return info?.isFile ? [{ path, size: info.size, modified: Number(info.mtime) }] : [];
  });
}

/** When a conversation began, as near as a glance at its file tells. */
export function startTime({ path, modified }: TranscriptFile): number {
  const [, day, ...clock] = /^rollout-(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d).*\.zst$/.exec(basename(path)) ?? [];
  if (day) return Date.parse(`${day}T${clock.join(":")}`) || modified;
  try {
    return Date.parse(/"timestamp": ?"([^"]{1,40})"/.exec(readTextAt(path, 0, 16_384))?.[1] ?? "") || modified;
  } catch {
    // Reading it in earnest will report the cause.
    return modified;
  }
}
