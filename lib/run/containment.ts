// A cloned repository can hold links, and mo must not be led to read or write outside the project by one.
import { UserError } from "../system/errors.ts";
import { exists, isMissing, listFolder, realPath } from "../system/files.ts";
import { dirname, join, relativeInside } from "../system/path.ts";

function isLink(path: string): boolean {
  try {
    return Deno.lstatSync(path).isSymlink;
  } catch (error) {
    if (isMissing(error)) return false;
    throw error;
  }
}

/** Whether a path, which need not exist yet, is in `root` once links are followed. A broken link is not. */
export function staysInside(root: string, path: string): boolean {
  let at = path;
  for (; !exists(at); at = dirname(at)) if (isLink(at) || dirname(at) === at) return false;
  return relativeInside(realPath(root), realPath(at)) !== undefined;
}

/** @throws {UserError} unless the path stays inside `root`. */
export function assertInside(root: string, path: string, name = "the project"): void {
  if (staysInside(root, path)) return;
  throw new UserError(`Cannot use "${path}": it leads out of ${name}`, {
    remedy: "Replace the link with an ordinary file or folder, or delete it.",
  });
}

/**
 * The folder need not exist. Its files get rewritten and its journal cut short, so they may not lead elsewhere even
 * within the project.
 * @throws {UserError} if the folder links out of `root`, or anything in it links out of the folder.
 */
export function assertFolderInside(root: string, folder: string): void {
  assertInside(root, folder);
  const visit = (path: string): void => {
    for (const { name, isSymlink, isDirectory } of listFolder(path)) {
      if (isDirectory) visit(join(path, name));
      if (!isSymlink) continue;
      assertInside(root, join(path, name));
      assertInside(folder, join(path, name), "the run's folder");
    }
  };
  visit(folder);
}
