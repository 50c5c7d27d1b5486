import { describeError, UserError } from "../../system/errors.ts";
import { makePrivateFolder, realPath, replaceFile, statIfExists } from "../../system/files.ts";
import { join, resolve } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";

/** Reports quote prompts, so whatever erases memory must erase this folder too. */
export function reportsFolder(home: string): string {
  return join(home, "reports");
}

function usualPath({ home, project }: Scope): string {
  makePrivateFolder(reportsFolder(home));
  const name = project.name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-/, "").slice(0, 40);
  return join(reportsFolder(home), `${name}-${project.id.slice(0, 8)}.html`);
}

/** Writes the page for the user's eyes only, to `output` or else over the project's last report, and gives its path. */
export function saveReport(scope: Scope, page: string, output?: string): string {
  const path = output === undefined ? usualPath(scope) : resolve(output);
  try {
    if (statIfExists(path)?.isFile === false) throw new Error("it is not a file");
    replaceFile(realPath(path), page, { mode: 0o600, disposable: true });
  } catch (error) {
    throw new UserError(`Cannot write the report to "${path}": ${describeError(error)}`, {
      remedy: "Give --output a file that you can write, such as report.html.",
    });
  }
  return path;
}
