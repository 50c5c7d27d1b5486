import { exists, readTextIfExists, realPath, statIfExists } from "./files.ts";
import { shortHash } from "./hash.ts";
import { userHome } from "./home.ts";
import { basename, dirname, isWindows, join, resolve } from "./path.ts";

/** What clones, worktrees and subfolders of one repository have in common, and where this one keeps its files. */
export interface Project {
  /** The key under which memory files the project. */
  id: string;
  /** The normalised `origin` URL, else the common git folder, else the folder itself. */
  identity: string;
  name: string;
  /** The current worktree's root. */
  root: string;
  /** The home folder has no library of its own: its `.mo` is the user's. */
  isHome: boolean;
}

/** Where a command or hook acts: mo's home and one project. */
export interface Scope {
  home: string;
  project: Project;
}

/** `host/owner/repo` for any spelling of a remote's URL, without credentials, port or `.git`. */
export function normaliseOrigin(url: string): string {
  const text = url.trim().replace(/[?#].*$/, "");
  const remote = /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.*)$/i.exec(text) ??
    /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.*)$/.exec(text);
  const plain = remote ? `${remote[1]}/${remote[2]?.replace(/^\/+/, "")}`.toLowerCase() : text;
  return plain.replace(/(?:\.git)?[\\/]*$/, "");
}

function originOf(gitFolder: string): string | undefined {
  const section = /^\s*\[remote\s+"origin"\]([^]*?)(?=^\s*\[|(?![^]))/m.exec(
    readTextIfExists(join(gitFolder, "config")) ?? "",
  );
  const url = /^\s*url\s*=\s*"?([^"\r\n]+)/m.exec(section?.[1] ?? "")?.[1];
  return url && normaliseOrigin(url.startsWith(".") ? resolve(url, dirname(gitFolder)) : url);
}

function commonGitFolder(root: string): string | undefined {
  const entry = join(root, ".git");
  const info = statIfExists(entry);
  // Git itself passes over an empty one, such as a sandbox's leftover mount point.
  if (!info?.isFile) return info && ["HEAD", "config"].some((name) => exists(join(entry, name))) ? entry : undefined;
  const link = /^gitdir:\s*(.+)$/m.exec(readTextIfExists(entry) ?? "")?.[1]?.trim();
  if (!link) return undefined;
  const own = resolve(link, root);
  return realPath(resolve(readTextIfExists(join(own, "commondir"))?.trim() ?? ".", own));
}

function describe(identity: string, root: string, home: string): Project {
  const name = basename(identity.replace(/[\\/]\.git$/, "")) || identity;
  return { id: shortHash(isWindows ? identity.toLowerCase() : identity), identity, name, root, isHome: root === home };
}

/**
 * The project that a folder belongs to, read from git's files with no git executable.
 * `knownOrigin` identifies a folder that is no longer in a repository, such as a deleted worktree.
 */
export function findProject(folder: string, knownOrigin?: string): Project {
  const start = realPath(resolve(folder));
  const home = realPath(userHome());
  for (let root = start;; root = dirname(root)) {
    // A dotfiles repository in the home folder does not make one project of everything below it.
    const git = root === home && root !== start ? undefined : commonGitFolder(root);
    if (git) return describe(originOf(git) || git, root, home);
    if (dirname(root) === root) return describe(knownOrigin ? normaliseOrigin(knownOrigin) : start, start, home);
  }
}
