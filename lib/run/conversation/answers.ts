// The files in which a model hands in a step's output. The allow rules let it write only in `.mo/runs` below the folder
// that it is in, so from a subfolder its answers go there, and are moved to the run as they are reported.
import { UserError } from "../../system/errors.ts";
import { exists, realPath, removeIfExists, statIfExists } from "../../system/files.ts";
import { dirname, join, relativeInside, resolve } from "../../system/path.ts";
import { staysInside } from "../containment.ts";
import { candidateRoots, RUNS } from "../folders.ts";
import type { Run } from "../run.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

export class Answers {
  readonly #cwd: string;
  readonly #run: Run;
  /** The run's own, then one for each subfolder between the run and the model. */
  readonly #folders: string[];

  constructor(run: Run, cwd: string) {
    const { id, folder, answers } = run.files;
    const subfolders = candidateRoots(join(folder, "..", "..", ".."), cwd).slice(1);
    [this.#run, this.#cwd] = [run, cwd];
    this.#folders = [answers, ...subfolders.map((place) => join(place, RUNS, "answers", id))];
  }

  #paths(step: string): string[] {
    return this.#folders.map((folder) => join(folder, `${step}.md`));
  }

  /** Where the model is to write. */
  pathFor(step: string): string {
    return this.#paths(step).at(-1) ?? "";
  }

  /** These commands need no approval, so they must not become a way to read any file. */
  #isAllowed(path: string): boolean {
    const { files, scope } = this.#run;
    const real = realPath(path);
    return staysInside(files.folder, path) ||
      (staysInside(scope.project.root, path) && this.#folders.some((folder) => relativeInside(folder, real)));
  }

  /** The text in the named file, or else in the step's own if there is one. @throws {UserError} for any other file. */
  read(step: string, named?: string): string {
    const path = named === undefined ? this.#paths(step).findLast(exists) : resolve(named, this.#cwd);
    if (path === undefined) return "";
    const info = statIfExists(path);
    const problem = !this.#isAllowed(path)
      ? "it is outside the run's folder"
      : !info?.isFile
      ? "there is no such file"
      : info.size > MAX_FILE_BYTES && "it is over 64 MB";
    if (!problem) return this.#run.files.read(path);
    throw new UserError(`Cannot take "${path}": ${problem}`, { remedy: `Write the text to ${this.pathFor(step)}.` });
  }

  /** Left there, an answer would be taken for the step's the next time round a loop. */
  discard(step: string): void {
    for (const path of this.#paths(step).filter((path) => exists(path) && this.#isAllowed(path))) {
      removeIfExists(path);
      if (dirname(path) === this.#run.files.answers) continue;
      try {
        for (const up of ["..", "../..", "../../..", "../../../.."]) Deno.removeSync(join(path, up));
      } catch {
        // From there up, the folders hold something else.
      }
    }
  }
}
