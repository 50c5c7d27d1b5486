// Started in a subfolder, Codex lets the commands of its model write there but not at the project's root.
import { describeError, UserError } from "../system/errors.ts";
import { realPath } from "../system/files.ts";
import { join, relativeInside } from "../system/path.ts";
import { assertInside } from "./containment.ts";

/** The project's root, then each folder on the way down to `cwd`: everywhere that `writableFolder` may choose. */
export function candidateRoots(root: string, cwd: string): string[] {
  const names = relativeInside(root, realPath(cwd))?.split("/").filter(Boolean) ?? [];
  return [root, ...names.map((_, i) => join(root, ...names.slice(0, i + 1)))];
}

/**
 * Makes the folder `below`, such as `.mo/runs`, under the highest of the candidate roots that can be written to.
 * @throws {UserError} if there is none, or the folder links out of the project.
 */
export function writableFolder(root: string, cwd: string, below: string): string {
  let refusal: unknown;
  for (const candidate of candidateRoots(root, cwd)) {
    const folder = join(candidate, below);
    assertInside(root, folder);
    try {
      Deno.mkdirSync(folder, { recursive: true });
      Deno.removeSync(Deno.makeTempFileSync({ dir: folder }));
      return folder;
    } catch (error) {
      refusal ??= error;
    }
  }
  throw new UserError(`Cannot write in "${join(root, below)}": ${describeError(refusal).replace(/: \w+ '.*$/, "")}`, {
    remedy: "Check the folder's permissions. In Codex, use a sandbox that may write to the workspace.",
    cause: refusal,
  });
}
