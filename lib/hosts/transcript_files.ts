import { describeError, UserError } from "../system/errors.ts";
import { exists, listFolder, statIfExists } from "../system/files.ts";
import { readTextAt } from "../system/lines.ts";
import { basename, join, resolve } from "../system/path.ts";
import { PROFILES } from "./profiles.ts";

export interface TranscriptFile {
  path: string;
  size: number;
  modified: number;
}

/** Where the hosts keep their transcripts. */
export function hostFolders(): string[] {
  return Object.values(PROFILES).flatMap(({ folders }) => folders.transcripts());
}

export interface Found {
  files: TranscriptFile[];
  /** What was passed over, such as a folder that a run under `sudo` left behind. */
  unreadable: { path: string; cause: string }[];
}

/** The files named, and the transcripts in the folders named. @throws {UserError} if one does not exist. */
export function findTranscripts(paths: string[]): Found {
  const files = new Map<string, TranscriptFile>();
  const unreadable: Found["unreadable"] = [];
  const visit = (path: string): void => {
    try {
      const info = statIfExists(path);
      if (info?.isFile) files.set(path, { path, size: info.size, modified: Number(info.mtime) });
      for (const { name, isDirectory } of info?.isDirectory ? listFolder(path) : []) {
        if (isDirectory ? name !== "subagents" : /\.jsonl(?:\.zst)?$/.test(name)) visit(join(path, name));
      }
    } catch (error) {
      unreadable.push({ path, cause: describeError(error) });
    }
  };
  for (const path of paths) {
    if (!exists(path)) {
      throw new UserError(`Cannot scan "${path}": no such file or folder`, {
        remedy: "Name transcripts or their folders. With no path, mo reads those of Claude Code and Codex.",
      });
    }
    visit(resolve(path));
  }
  return { files: [...files.values()], unreadable };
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
