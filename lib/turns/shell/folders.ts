// Paths as a transcript gives them. It may come from another system, so nothing here asks the running one.

const ABSOLUTE = /^(?:[/~$%]|[A-Za-z]:)/;
const WORKTREE = /^(?:[^/]+\/)?\.?worktrees\/[^/]+\/?/;

function slashed(path: string): string {
  return path.replaceAll("\\", "/").replace(/(?<=.)\/$/, "");
}

/** Windows ignores letter case, and Git Bash writes `C:/` as `/c/`. The length stays the same. */
function windowsForm(path: string): string {
  return path.replace(/^\/([a-z])(?=\/|$)/i, "$1:").replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** `path` from `cwd`, with forward slashes, if it lies inside. */
export function relativeTo(cwd: string, path: string): string {
  const [folder, target] = [slashed(cwd), slashed(path)];
  const [base, whole] = folder[1] === ":" ? [windowsForm(folder), windowsForm(target)] : [folder, target];
  if (base && whole === base) return ".";
  return base && whole.startsWith(`${base}/`) ? target.slice(base.length + 1) : target.replace(/^\.\//, "");
}

/** Where `cd target` leads from `folder`. Both folders are relative to `cwd`, itself the empty one, unless outside. */
export function folderAfter(cwd: string, folder: string, target: string): string {
  const parts: string[] = [];
  for (const part of slashed(ABSOLUTE.test(target) || !folder ? target : `${folder}/${target}`).split("/")) {
    if (part === ".." && parts.at(-1) && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return relativeTo(cwd, parts.join("/")).replace(/^\.$/, "");
}

/** Whether a path, as `relativeTo` or `folderAfter` gives it, lies outside the conversation's folder. */
export function isOutside(path: string): boolean {
  return ABSOLUTE.test(path) || path.startsWith("..");
}

/** The subfolder of the project that a host ran a command in. A worktree stands for the project itself. */
export function startingFolder(cwd: string, ranIn: string): string {
  if (!ranIn || ranIn === cwd) return "";
  const folder = folderAfter(cwd, "", ranIn);
  return isOutside(folder) ? "" : splitWorktree(folder)[1];
}

/** A path from the project's root as the folder of a worktree that is kept there, which may be empty, and the rest. */
export function splitWorktree(path: string): [worktree: string, rest: string] {
  const [worktree = ""] = WORKTREE.exec(path) ?? [];
  return [worktree.replace(/\/$/, ""), path.slice(worktree.length)];
}
