// Answers the judge's questions about the project from the disk.
import { exists, realPath, statIfExists } from "../system/files.ts";
import { findCheckout, gitFolderAt } from "../system/git/checkout.ts";
import { branchIn, readConfigText, readGitConfig } from "../system/git/config.ts";
import { userHome } from "../system/home.ts";
import { memoized } from "../system/memo.ts";
import { dirname, isAbsolute, isWindows, join, relativeInside } from "../system/path.ts";
import { isOutside, relativeTo, splitWorktree } from "../turns/shell/folders.ts";
import type { Workspace } from "./act.ts";
import { readGitHook, type Repository } from "./git_hooks.ts";

const MAX_TEXT_BYTES = 256 * 1024;
const MAX_REMEMBERED = 1000;

const OWN_ROOT = /^(?:\$\(git rev-parse --show-toplevel\)|\$\{?CLAUDE_PROJECT_DIR\}?)/;
const HOME = /^(?:~|\$\{?HOME\}?)(?=\/|$)/;

/** The project whose worktree has this root. The root, and any path, may be gone or of another system. */
export function workspaceAt(root: string): Workspace {
  function onDisk(path: string): string | undefined {
    const spelt = path.replace(OWN_ROOT, () => root).replace(HOME, userHome);
    // Git Bash writes `C:/` as `/c/`.
    const own = isWindows ? spelt.replace(/^\/([a-z])(?=\/|$)/i, "$1:") : spelt;
    return isAbsolute(own) && !/[$`\0]/.test(own.slice(root.length)) && own.length < 1024 ? join(own) : undefined;
  }

  /** With links followed, as far as it exists. */
  const real: (path: string) => string = memoized(MAX_REMEMBERED, (path) => {
    try {
      if (exists(path) || dirname(path) === path) return realPath(path);
    } catch {
      return path;
    }
    return join(real(dirname(path)), path.slice(dirname(path).length));
  });

  const repositoryAt = memoized(
    MAX_REMEMBERED,
    (folder): (Repository & { own: string; origin?: string | undefined }) | null => {
      const { root, git, origin } = findCheckout(folder);
      const own = git && gitFolderAt(root);
      return own ? { root, git, own, origin, config: readGitConfig(git, own) } : null;
    },
  );

  const repositoryOf = (folder: string): ReturnType<typeof repositoryAt> => {
    const path = onDisk(folder);
    return path ? repositoryAt(real(path)) : null;
  };

  return {
    placeOf(written) {
      const path = onDisk(written);
      const [there, here] = [repositoryOf(written), repositoryOf(root)];
      const isWorktree = there && here && there.root !== here.root &&
        (there.git === here.git || (there.origin !== undefined && there.origin === here.origin));
      const within = path && relativeInside(isWorktree ? there.root : real(root), real(path));
      if (isWorktree && within !== undefined) return { root: there.root, path: within };
      const inside = within ?? relativeTo(root, written).replace(/^\.$/, "");
      if (isOutside(inside) || inside.includes("$")) return undefined;
      const [worktree, rest] = splitWorktree(inside);
      return { root: worktree ? `${root}/${worktree}` : root, path: rest };
    },
    branchAt(folder) {
      // A folder that the line has yet to make may be a worktree of its own.
      const own = exists(onDisk(folder) ?? "") && repositoryOf(folder)?.own;
      return own ? branchIn(own) : undefined;
    },
    gitAlias: (name, folder) => repositoryOf(folder)?.config.findLast(([key]) => key === `alias.${name}`)?.[1],
    gitHook(name, folder) {
      const repository = repositoryOf(folder);
      return repository ? readGitHook(repository, name) : [];
    },
    textOf(written) {
      const path = onDisk(written);
      return path && (statIfExists(real(path))?.size ?? Infinity) <= MAX_TEXT_BYTES ? readConfigText(path) : undefined;
    },
  };
}
