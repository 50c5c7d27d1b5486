// Which workflow a run follows.
import { readTrust } from "../projects/trust.ts";
import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { basename, resolve } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { withoutEnding } from "../workflow/folders.ts";
import { findWorkflow, type LibraryEntry, loadLibrary } from "../workflow/library.ts";
import { type Owner, ownerOf } from "../workflow/owner.ts";
import { summariseErrors } from "../workflow/problem.ts";
import { readWorkflowFile } from "../workflow/read_file.ts";
import { NEEDS_NO_TRUST, type Standing, standingOf } from "../workflow/versions.ts";
import type { Workflow } from "../workflow/workflow.ts";
import type { Setup } from "./engine/events.ts";

/** A file that the user names outside every project's library counts as their own. */
export interface Runnable extends Standing {
  workflow: Workflow;
  path: string;
  /** For a project's file: where its trust is kept, and the text that `workflow` was read from. */
  file?: Owner & { text: string };
}

function fromLibrary(scope: Scope, { workflow, path, source, text, trusted, changed }: LibraryEntry): Runnable {
  return {
    workflow,
    path,
    trusted,
    changed,
    ...source === "project" && { file: { scope, name: basename(path), text } },
  };
}

function fromFile(scope: Scope, path: string): Runnable {
  const { workflow, problems, text } = readWorkflowFile(path);
  if (!workflow) {
    throw new UserError(`Cannot run "${path}": ${summariseErrors(problems)}`, {
      remedy: "`mo validate FILE` lists every problem.",
    });
  }
  const owner = ownerOf(scope, path);
  if (!owner) return { workflow, path, ...NEEDS_NO_TRUST };
  const standing = standingOf(readTrust(owner.scope).files.get(owner.name), { text, workflow });
  return { workflow, path, ...standing, file: { ...owner, text } };
}

/** The workflow that a name or the path of a YAML file stands for. @throws {UserError} if there is no valid one. */
export function findRunnable(scope: Scope, name: string): Runnable {
  const isFile = /[\\/]/.test(name) || (withoutEnding(name) !== name && exists(name));
  return isFile ? fromFile(scope, resolve(name)) : fromLibrary(scope, findWorkflow(scope, name));
}

/** A run's workflow as its file now has it, or as the run has it if the file is gone. */
export function currentVersion(scope: Scope, { source: path, workflow, driver }: Setup): Runnable {
  if (!path.startsWith("built-in:")) {
    if (exists(path)) return fromFile(scope, path);
    // A conversation may have begun with a version that the user never accepted.
    return { workflow, path, trusted: true, changed: driver === "conversation" && !!ownerOf(scope, path) };
  }
  // A starter changes only with mo itself, which is no reason to repeat steps. The user's copy of it is.
  const library = loadLibrary(scope);
  const inForce = library.entries.find(({ name, trusted }) => name === workflow.name && trusted);
  return inForce && inForce.source !== "built-in" ? fromLibrary(scope, inForce) : { workflow, path, ...NEEDS_NO_TRUST };
}

export function untrusted(name: string): UserError {
  return new UserError(`Cannot start "${name}": the user has not trusted it`, {
    remedy: "Do the task without it, and tell the user that `mo trust` in a terminal would accept it.",
  });
}
