// Adding files to the library, changing them, and taking them out.
import { acceptVersion } from "../projects/accepted.ts";
import { revokeTrust } from "../projects/trust.ts";
import { UserError } from "../system/errors.ts";
import { makePrivateFolder, realPath, removeIfExists, replaceFile, statIfExists, writeAll } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { decodeExact, encodeExact } from "../text/exact_text.ts";
import { jsonSchemaText, keepSchema } from "../text/json_schema.ts";
import { projectFolder, type Source, userFolder, withoutEnding, workflowFilesIn } from "./folders.ts";
import type { LibraryEntry } from "./library.ts";
import { nameFault, tidyName } from "./name.ts";
import { summariseErrors } from "./problem.ts";
import { readWorkflowFile } from "./read_file.ts";
import { SCHEMA_FILE } from "./render.ts";
import { validateWorkflow } from "./validator.ts";
import { WORKFLOW } from "./workflow.ts";

export interface Placement {
  /** Use the user's library, which serves every project. The home folder always does. */
  global?: boolean | undefined;
}

/** Where a workflow of this name would be saved. @throws {UserError} if it cannot be a name. */
export function workflowPath(scope: Scope, name: string, { global }: Placement = {}): string {
  const fault = nameFault(name);
  if (fault) {
    throw new UserError(`Cannot name a workflow "${name}": ${fault}`, { remedy: `Try "${tidyName(name, "-")}".` });
  }
  return join((!global && projectFolder(scope)) || userFolder(scope.home), `${name}.yaml`);
}

/** The file that already has this name, as its own or its workflow's, where a new one would be saved. */
export function nameHolder(scope: Scope, name: string, placement: Placement = {}): string | undefined {
  const folder = dirname(workflowPath(scope, name, placement));
  return workflowFilesIn(folder).map((file) => join(folder, file)).find((path) =>
    withoutEnding(basename(path)).toLowerCase() === name.toLowerCase() || readWorkflowFile(path).workflow?.name === name
  );
}

/** The name with a number after it if need be, so that it neither replaces nor hides another workflow. */
export function freeName(
  base: string,
  { scope, library }: { scope: Scope; library: { name: string }[] },
  placement: Placement,
): string {
  for (let n = 1;; n++) {
    const name = n === 1 ? base : `${base}-${n}`;
    if (!library.some((entry) => entry.name === name) && !nameHolder(scope, name, placement)) return name;
  }
}

/** The text of the JSON Schema with which editors complete and check workflow files. */
export function workflowJsonSchema(): string {
  return jsonSchemaText("mo workflow", WORKFLOW);
}

function taken(name: string, path: string): UserError {
  return new UserError(`Cannot save the workflow "${name}": "${path}" already exists`, {
    remedy: "Choose another name, or edit that one.",
    known: ["nameTaken", name, path],
  });
}

function create(path: string, name: string): Deno.FsFile {
  try {
    return Deno.openSync(path, { write: true, createNew: true });
  } catch (error) {
    throw error instanceof Deno.errors.AlreadyExists ? taken(name, path) : error;
  }
}

/**
 * Adds a workflow to the library, trusted, and gives its path.
 * @throws {UserError} if the text is invalid or the name is taken. Nothing is ever overwritten.
 */
export function saveWorkflow(scope: Scope, { name, text, global }: { name: string; text: string } & Placement): string {
  const path = workflowPath(scope, name, { global });
  const { workflow, problems } = validateWorkflow(text, path);
  if (workflow?.name !== name) {
    const cause = workflow ? `its text names it "${workflow.name}"` : summariseErrors(problems);
    throw new UserError(`Cannot save the workflow "${name}": ${cause}`, { remedy: "Correct it and try again." });
  }
  const holder = nameHolder(scope, name, { global });
  if (holder) throw taken(name, holder);

  makePrivateFolder(scope.home);
  keepSchema(join(dirname(path), SCHEMA_FILE), workflowJsonSchema());
  const file = create(path, name);
  try {
    try {
      writeAll(file, text);
      file.syncDataSync();
    } finally {
      file.close();
    }
    if (dirname(path) === projectFolder(scope)) acceptVersion(scope, basename(path), text);
  } catch (error) {
    removeIfExists(path);
    throw error;
  }
  return path;
}

/** Accepts what the user made of a file through mo. That never accepts someone else's earlier change along with it. */
export function acceptOwnChange(scope: Scope, before: LibraryEntry, text: string): void {
  if (before.source !== "project" || !before.trusted || before.changed) return;
  for (const version of [before.text, text]) acceptVersion(scope, basename(before.path), version);
}

/** Gives a file new text at the user's request, in its own encoding. @throws {UserError} if it is no longer `entry`. */
export function changeWorkflow(scope: Scope, entry: LibraryEntry, text: string): void {
  const path = realPath(entry.path);
  const info = statIfExists(path);
  const current = info && decodeExact(Deno.readFileSync(path));
  if (!info || current?.text !== entry.text) {
    throw new UserError(`Cannot change "${entry.path}": it has changed since mo read it`, {
      remedy: "Try again.",
      known: ["changedMeanwhile", entry.path],
    });
  }
  acceptOwnChange(scope, entry, text);
  replaceFile(path, encodeExact({ ...current, text }), info.mode ? { mode: info.mode & 0o777 } : {});
}

/** Takes a project's or user's file out of the library. Gives the path of the copy kept in mo's home, if any. */
export function removeWorkflow(scope: Scope, { path, source }: { path: string; source: Source }): string | undefined {
  let copy: string | undefined;
  // Removing a link loses nothing.
  if (Deno.lstatSync(path).isFile) {
    makePrivateFolder(join(scope.home, "removed"));
    copy = join(scope.home, "removed", `${isoNow().replace(/[:.]/g, "-")}-${basename(path)}`);
    Deno.copyFileSync(path, copy);
  }
  if (source === "project") revokeTrust(scope, [basename(path)]);
  Deno.removeSync(path);
  return copy;
}
