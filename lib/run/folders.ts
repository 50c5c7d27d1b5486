// Where runs are kept. Started in a subfolder, Codex lets the commands of its model write there but not at the
// project's root. The hooks load this.
import { describeError, UserError } from "../system/errors.ts";
import { makePrivateFolder, readTextIfExists, realPath } from "../system/files.ts";
import { dirname, join, relativeInside } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { assertInside } from "./containment.ts";

export const RUNS = ".mo/runs";

const RUN_ID = /^\d{8}-\d{6}-[\da-f]{4}$/;

/** The UTC time, so that ids sort by age, and four random digits. */
export function newRunId(): string {
  const time = isoNow().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${crypto.randomUUID().slice(0, 4)}`;
}

export function isRunId(text: string): boolean {
  return RUN_ID.test(text);
}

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

function subfolderList({ home, project }: Scope): string {
  return join(home, "run-folders", project.id);
}

function notedSubfolders(scope: Scope): string[] {
  return (readTextIfExists(subfolderList(scope)) ?? "").split("\n").filter(Boolean);
}

/** Notes a subfolder in which a model may keep runs, so that they are found from anywhere in the project. */
export function noteSubfolder(scope: Scope, cwd: string): void {
  const below = relativeInside(scope.project.root, candidateRoots(scope.project.root, cwd).at(-1) ?? cwd);
  if (!below || notedSubfolders(scope).includes(below)) return;
  try {
    makePrivateFolder(dirname(subfolderList(scope)));
    Deno.writeTextFileSync(subfolderList(scope), `${below}\n`, { append: true });
  } catch {
    // A sandbox keeps commands out of mo's home. The runs are then found from that subfolder only.
  }
}

/** Every folder of this worktree under which runs may be kept. */
export function runPlaces(scope: Scope, cwd: string = scope.project.root): string[] {
  const { root } = scope.project;
  const places = [cwd, ...notedSubfolders(scope).map((below) => join(root, below))];
  return [...new Set(places.flatMap((place) => candidateRoots(root, place)))];
}
