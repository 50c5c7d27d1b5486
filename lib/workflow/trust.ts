// The trust list: which project files the user has accepted, and which workflows are switched off. It is only ever
// appended to, and the last line on a subject wins, so writers need no lock and cannot undo each other's work.
import { UserError } from "../system/errors.ts";
import { makePrivateFolder, readTextIfExists, writeAll } from "../system/files.ts";
import { asNumber, asObject, parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";

const TRUST_VERSION = 1;

/** The `project` of a line that holds in all of them. */
const EVERYWHERE = "*";

type Change =
  & { project: string }
  & ({ file: string; trusted: boolean } | { commandsOf: string; hash: string } | { name: string; enabled: boolean });

/** The user's decisions as they apply in one project. */
export interface Trust {
  /** The names of the trusted files in the project's library. */
  files: Set<string>;
  /** The names of the workflows that are switched off. */
  disabled: Set<string>;
  /** By file name, the hash of the commands that were last accepted. */
  commands: Map<string, string>;
}

export function trustPath(home: string): string {
  return join(home, "trust.jsonl");
}

/** A damaged line is passed over. @throws {UserError} if a newer mo has written to the list. */
export function readTrust({ home, project }: Scope): Trust {
  const trust: Trust = { files: new Set(), disabled: new Set(), commands: new Map() };
  for (const line of readTextIfExists(trustPath(home))?.split("\n") ?? []) {
    if (!line) continue;
    const change = asObject(parseJson(line));
    if (asNumber(change.version) > TRUST_VERSION) {
      throw new UserError(`Cannot read "${trustPath(home)}": a newer mo wrote it`, { remedy: "Update mo." });
    }
    if (change.project === project.id && typeof change.file === "string") {
      trust.files[change.trusted === true ? "add" : "delete"](change.file);
    } else if (change.project === project.id && typeof change.commandsOf === "string") {
      trust.commands.set(change.commandsOf, String(change.hash));
    } else if ((change.project === project.id || change.project === EVERYWHERE) && typeof change.name === "string") {
      trust.disabled[change.enabled === false ? "add" : "delete"](change.name);
    }
  }
  return trust;
}

function append(home: string, changes: Change[]): void {
  if (changes.length === 0) return;
  makePrivateFolder(home);
  const separator = readTextIfExists(trustPath(home))?.endsWith("\n") === false ? "\n" : "";
  const lines = changes.map((change) => `${JSON.stringify({ version: TRUST_VERSION, ...change })}\n`);
  const file = Deno.openSync(trustPath(home), { append: true, create: true, mode: 0o600 });
  try {
    writeAll(file, separator + lines.join(""));
    file.syncDataSync();
  } finally {
    file.close();
  }
}

/** Trusts files of the project's library by name, or stops doing so. It holds in every clone, and through edits. */
export function setTrusted(scope: Scope, fileNames: string[], trusted: boolean): void {
  const { files } = readTrust(scope);
  const changed = fileNames.filter((file) => files.has(file) !== trusted);
  append(scope.home, changed.map((file) => ({ project: scope.project.id, file, trusted })));
}

export function setCommands(scope: Scope, fileName: string, hash: string): void {
  if (readTrust(scope).commands.get(fileName) === hash) return;
  append(scope.home, [{ project: scope.project.id, commandsOf: fileName, hash }]);
}

/** Switches the workflow of this name on or off, in this project or in all. The latest word holds. */
export function setEnabled(
  scope: Scope,
  name: string,
  { enabled, global }: { enabled: boolean; global: boolean },
): void {
  const isSo = readTrust(scope).disabled.has(name) !== enabled;
  if (global || !isSo) append(scope.home, [{ project: global ? EVERYWHERE : scope.project.id, name, enabled }]);
}
