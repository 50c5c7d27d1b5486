import { exists, listFolder } from "../system/files.ts";
import { join } from "../system/path.ts";
import { findProject, type Project } from "../system/project.ts";

/** Worktrees kept inside their repository, and those kept side by side under its name. */
const NESTED = /^(.+?)[\\/](?:\.worktrees|\.claude[\\/]worktrees)[\\/]/;
const SIDE_BY_SIDE = /^(.+[\\/](?:workspaces|worktrees)[\\/][^\\/]+)[\\/][^\\/]+/;

/**
 * The project of a folder named in an old transcript. A worktree is often gone by then, and is placed by where it was:
 * with its repository, with a sibling that remains, or else with its siblings that are gone too.
 */
export function pastProject(cwd: string, origin: string | undefined): Project {
  if (origin || exists(cwd)) return findProject(cwd, origin);
  const repository = NESTED.exec(cwd)?.[1];
  const shelf = SIDE_BY_SIDE.exec(cwd)?.[1];
  if (repository || !shelf) return findProject(repository ?? cwd);
  const siblings = listFolder(shelf).map(({ name }) => join(shelf, name)).sort();
  return findProject(siblings.find((folder) => exists(join(folder, ".git"))) ?? shelf);
}
