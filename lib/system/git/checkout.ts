import { exists, readTextIfExists, realPath, statIfExists } from "../files.ts";
import { shortHash } from "../hash.ts";
import { userHome } from "../home.ts";
import { readTextAt } from "../lines.ts";
import { basename, dirname, join, resolve } from "../path.ts";
import { originOf } from "./origin.ts";

/** What the disk says about the worktree, or plain folder, that a folder is in. */
export interface Checkout {
  root: string;
  /** The git folder that its worktrees have in common. */
  git?: string | undefined;
  origin?: string | undefined;
  /** Tells the git folder, or else the folder, from all others, and survives a rename. Empty if it is gone. */
  inode: string;
  /** A hash of the reflog's first entry, which survives a move to another disk. */
  reflog?: string | undefined;
  /** Whether `git clone` made it. */
  cloned?: boolean | undefined;
}

/** A freed inode is soon used again, so it takes the time of birth as well, or `otherwise` where none is kept. */
export function inodeOf(folder: string, otherwise = folder): string {
  const info = statIfExists(folder);
  return info ? `${info.ino}-${info.birthtime?.getTime() || shortHash(otherwise)}` : "";
}

function firstReflogEntry(git: string): string {
  try {
    return readTextAt(join(git, "logs", "HEAD"), 0, 1024).split("\n")[0] ?? "";
  } catch {
    return "";
  }
}

/** The git folder of the worktree whose root this is. */
export function gitFolderAt(root: string): string | undefined {
  const entry = join(root, ".git");
  const info = statIfExists(entry);
  // Git itself passes over an empty one, such as a sandbox's leftover mount point.
  if (!info?.isFile) return info && ["HEAD", "config"].some((name) => exists(join(entry, name))) ? entry : undefined;
  const link = /^gitdir:\s*(.+)$/m.exec(readTextIfExists(entry) ?? "")?.[1]?.trim();
  return link && resolve(link, root);
}

function repositoryAt(root: string, own: string): Checkout {
  const isLinked = own !== join(root, ".git");
  const git = isLinked ? realPath(resolve(readTextIfExists(join(own, "commondir"))?.trim() ?? ".", own)) : own;
  const entry = firstReflogEntry(git);
  return {
    root,
    git,
    origin: originOf(git, own),
    inode: inodeOf(git, entry || git),
    reflog: entry ? shortHash(entry) : undefined,
    cloned: entry.includes("\tclone: ") || undefined,
  };
}

export function findCheckout(folder: string): Checkout {
  const start = realPath(resolve(folder));
  const home = realPath(userHome());
  for (let root = start;; root = dirname(root)) {
    // A dotfiles repository in the home folder does not make one project of everything below it.
    const own = root === home && root !== start ? undefined : gitFolderAt(root);
    if (own) return repositoryAt(root, own);
    if (dirname(root) === root) return { root: start, inode: inodeOf(start) };
  }
}

/** The folder that holds the git folder, if one does: the main worktree. */
export function mainFolderOf({ git, root }: Checkout): string {
  return git && basename(git) === ".git" ? dirname(git) : root;
}
