// Both hosts keep a table of the folders that the user has trusted. Neither lets a folder inherit from its parent.
import { listFolder, readTextIfExists, realPath } from "../../system/files.ts";
import { findCheckout, mainFolderOf } from "../../system/git/checkout.ts";
import { asObject, type JsonObject } from "../../system/json.ts";
import { dirname, isWindows, join, relativeInside, resolve } from "../../system/path.ts";
import type { Environment } from "../../system/surroundings.ts";

/** The home folder of a host that is started with this environment. */
export function homeIn(env: Environment): string {
  return (isWindows && env.USERPROFILE) || env.HOME || "";
}

/** The main worktree, if git has `root` down as a worktree of it. A downloaded `.git` file could claim any. */
function mainWorktreeOf(root: string): string | undefined {
  const checkout = findCheckout(root);
  const main = mainFolderOf(checkout);
  if (main === checkout.root) return main;
  const folders = listFolder(join(main, ".git", "worktrees")).map(({ name }) => join(main, ".git", "worktrees", name));
  const leadsHere = (folder: string): boolean =>
    realPath(dirname(resolve(readTextIfExists(join(folder, "gitdir"))?.trim() ?? "", folder))) === checkout.root;
  return folders.some(leadsHere) ? main : undefined;
}

/** What a host's table says of a project: the entry for its folder, then that for its main worktree. */
export function entriesFor(root: string, table: unknown): JsonObject[] {
  const plain = (path: string): string => path.replace(/^\\\\\?\\/, "").normalize();
  return [root, realPath(root), mainWorktreeOf(root) ?? root].flatMap((folder) =>
    Object.entries(asObject(table)).filter(([key]) => relativeInside(plain(key), plain(folder)) === "")
      .map(([, entry]) => asObject(entry))
  );
}
