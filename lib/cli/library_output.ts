import { userHome } from "../system/home.ts";
import { isWindows, relativeInside } from "../system/path.ts";
import { surroundings } from "../system/surroundings.ts";
import type { LibraryEntry } from "../workflow/library.ts";
import { formatProblem, type Problem } from "../workflow/problem.ts";
import { print } from "./output.ts";

/** A path as short as the working directory allows. */
export function shortPath(path: string): string {
  return relativeInside(surroundings.cwd(), path) || path;
}

/** A path with `~` for the home folder, on systems whose every shell reads that. */
export function fromHome(path: string): string {
  const inside = !isWindows && relativeInside(userHome(), path);
  return inside ? `~/${inside}` : path;
}

export function printProblems(problems: Problem[]): void {
  for (const problem of problems) {
    const line = formatProblem({ ...problem, file: shortPath(problem.file) });
    print(`  ${line}`, problem.severity === "error" ? "red" : "yellow");
  }
}

/** The keys that `list` and `show` give for a workflow. */
export function entryJson({ name, source, path, trusted, changed, enabled, workflow }: LibraryEntry): object {
  const { description, triggers } = workflow;
  return { name, source, path, trusted, changed, enabled, description, triggers };
}
