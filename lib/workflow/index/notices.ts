import { makePrivateFolder, readTextIfExists } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { basename, dirname, join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";

/** A file that the user should hear of, once. */
export interface IndexNotice {
  kind: "broken" | "untrusted" | "changed";
  path: string;
  /** What is wrong with a broken file, or the version of a changed one. An untrusted one is not even read. */
  detail: string;
}

function noticedPath(home: string): string {
  return join(home, "cache", "noticed-1.txt");
}

/** Trust is the same in every worktree. A file that is broken or changed in a new way is news again. */
function keyOf({ project }: Scope, { kind, path, detail }: IndexNotice): string {
  return shortHash(`${kind === "broken" ? path : `${project.id} ${basename(path)}`} ${detail}`.trimEnd());
}

/** The notices that have not been given before. */
export function unnoticed(scope: Scope, notices: IndexNotice[]): IndexNotice[] {
  if (notices.length === 0) return notices;
  try {
    const given = new Set(readTextIfExists(noticedPath(scope.home))?.split("\n"));
    return notices.filter((notice) => !given.has(keyOf(scope, notice)));
  } catch {
    return notices;
  }
}

/** Remembers that these have been given. False if that cannot be stored. */
export function markNoticed(scope: Scope, notices: IndexNotice[]): boolean {
  if (notices.length === 0) return true;
  try {
    const path = noticedPath(scope.home);
    makePrivateFolder(dirname(path));
    const keys = notices.map((notice) => keyOf(scope, notice));
    Deno.writeTextFileSync(path, `\n${keys.join("\n")}`, { append: true, mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}
