// Which workflow a run follows.
import { UserError } from "../system/errors.ts";
import { exists, realPath } from "../system/files.ts";
import { basename, dirname, resolve } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { projectFolder, withoutEnding } from "../workflow/folders.ts";
import { findWorkflow, type LibraryEntry, loadLibrary } from "../workflow/library.ts";
import { summariseErrors } from "../workflow/problem.ts";
import { readWorkflowFile } from "../workflow/read_file.ts";
import { readTrust } from "../workflow/trust.ts";
import type { Setup } from "./engine/events.ts";

/** A file that the user names outside the project's library counts as their own. */
export type Runnable = Pick<LibraryEntry, "workflow" | "path" | "source" | "trusted">;

function fromFile(scope: Scope, path: string): Runnable {
  const { workflow, problems } = readWorkflowFile(path);
  if (!workflow) {
    throw new UserError(`Cannot run "${path}": ${summariseErrors(problems)}`, {
      remedy: "`mo validate FILE` lists every problem.",
    });
  }
  const library = projectFolder(scope);
  if (!library || realPath(dirname(path)) !== realPath(library)) {
    return { workflow, path, source: "user", trusted: true };
  }
  return { workflow, path, source: "project", trusted: readTrust(scope).files.has(basename(path)) };
}

/** The workflow that a name or the path of a YAML file stands for. @throws {UserError} if there is no valid one. */
export function findRunnable(scope: Scope, name: string): Runnable {
  const isFile = /[\\/]/.test(name) || (withoutEnding(name) !== name && exists(name));
  return isFile ? fromFile(scope, resolve(name)) : findWorkflow(scope, name);
}

/** A run's workflow as its file now has it, or as the run has it if the file is gone. */
export function currentVersion(scope: Scope, { source: path, workflow }: Setup): Runnable {
  if (!path.startsWith("built-in:")) {
    return exists(path) ? fromFile(scope, path) : { workflow, path, source: "user", trusted: true };
  }
  // A starter changes only with mo itself, which is no reason to repeat steps. The user's copy of it is.
  const library = loadLibrary(scope);
  const inForce = library.entries.find(({ name, trusted }) => name === workflow.name && trusted);
  return inForce && inForce.source !== "built-in" ? inForce : { workflow, path, source: "built-in", trusted: true };
}

export function untrusted(name: string): UserError {
  return new UserError(`Cannot start "${name}": the user has not trusted it`, {
    remedy: "Do the task without it, and tell the user that `mo trust` in a terminal would accept it.",
  });
}
