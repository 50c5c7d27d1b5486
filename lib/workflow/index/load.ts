// The library as the prompt hook sees it. An ordinary prompt costs a stat for each file, and parses no YAML.
import { type Acceptance, readTrust, trustPath } from "../../projects/trust.ts";
import { describeError } from "../../system/errors.ts";
import { stampOf } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { basename, isWindows, join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { builtInPath, projectFolder, type Source, userFolder, withoutEnding, workflowFilesIn } from "../folders.ts";
import { rank } from "../precedence.ts";
import { STARTERS } from "../starters.ts";
import { type CachedFile, throughCache } from "./cache.ts";
import type { IndexEntry, WantedFile } from "./entry.ts";
import { type IndexNotice, unnoticed } from "./notices.ts";

export type { IndexEntry } from "./entry.ts";
export { type IndexNotice, markNoticed } from "./notices.ts";

export interface LibraryIndex {
  /** The trusted, enabled workflows in force, one for each name. */
  entries: IndexEntry[];
  /** The broken, untrusted and changed files that have not been passed to `markNoticed`. */
  notices: IndexNotice[];
}

/** `join` for a name straight from a listing, which needs none of its work. */
function inside(folder: string, name: string): string {
  return folder + (isWindows ? "\\" : "/") + name;
}

function stamped(path: string, source: Source): WantedFile {
  try {
    return { path, source, stamp: stampOf(path) ?? "unreadable" };
  } catch {
    return { path, source, stamp: "unreadable" };
  }
}

function trustedFile(path: string, acceptance: Acceptance): WantedFile {
  const file = stamped(path, "project");
  return { ...file, acceptance, stamp: `${file.stamp} ${shortHash(JSON.stringify(acceptance))}` };
}

/** The names that the files still to be indexed probably have. No farther workflow may stand in for one of these. */
function awaitedNames(wanted: WantedFile[], indexed: CachedFile[]): Set<string> {
  if (indexed.length === wanted.length) return new Set();
  const done = new Set(indexed.map(({ path }) => path));
  return new Set(wanted.filter(({ path }) => !done.has(path)).map(({ path }) => withoutEnding(basename(path))));
}

/**
 * The workflows to match a prompt against. It keeps a cache in mo's home, and works without one if it must.
 * Parsing gets half of the time to `deadline`, so a library too large for that fills in over several calls.
 */
export async function loadIndex(scope: Scope, deadline = Infinity): Promise<LibraryIndex> {
  const until = (performance.now() + deadline) / 2;
  const notices: IndexNotice[] = [];
  function attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      notices.push({ kind: "broken", path, detail: describeError(error) });
      return undefined;
    }
  }
  const namesIn = (folder: string): string[] => attempt(folder, () => workflowFilesIn(folder)) ?? [];

  const trust = attempt(trustPath(scope.home), () => readTrust(scope));
  const [own, user] = [projectFolder(scope), userFolder(scope.home)];
  const projectFiles: WantedFile[] = [];
  if (own) {
    for (const name of namesIn(own)) {
      const acceptance = trust?.files.get(name);
      if (acceptance) projectFiles.push(trustedFile(inside(own, name), acceptance));
      else if (trust) notices.push({ kind: "untrusted", path: inside(own, name), detail: "" });
    }
  }
  const sharedFiles = namesIn(user).map((name) => stamped(inside(user, name), "user"));
  for (const [name, text] of Object.entries(STARTERS)) {
    sharedFiles.push({ path: builtInPath(name), source: "built-in", stamp: text, text });
  }

  // Two caches, so that a new project or worktree does not parse the user's whole library again.
  const files = [
    ...await throughCache(
      join(scope.home, "cache", `index-${shortHash(scope.project.root)}.json`),
      projectFiles,
      { scope, until },
    ),
    ...await throughCache(join(scope.home, "cache", "index.json"), sharedFiles, { scope, until }),
  ];
  const valid: IndexEntry[] = [];
  for (const file of files) {
    if ("fault" in file) {
      notices.push({ kind: "broken", path: file.path, detail: file.fault });
      continue;
    }
    valid.push(file.entry);
    if (file.unaccepted && !trust?.disabled.has(file.entry.name)) {
      notices.push({ kind: "changed", path: file.path, detail: file.unaccepted });
    }
  }
  const { winners, clashes } = rank(valid);
  for (const { loser, message } of clashes) notices.push({ kind: "broken", path: loser.path, detail: message });
  const awaited = awaitedNames([...projectFiles, ...sharedFiles], files);
  const entries = winners.filter(({ name }) => !trust?.disabled.has(name) && !awaited.has(name));
  return { entries, notices: unnoticed(scope, notices) };
}
