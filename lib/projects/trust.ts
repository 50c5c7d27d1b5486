// The trust list: which project files the user has accepted, and which workflows are switched off. It is only ever
// appended to, and the last line on a subject wins, so writers need no lock and cannot undo each other's work.
import { refuseNewer } from "../system/errors.ts";
import { makePrivateFolder, readTextIfExists, writeAll } from "../system/files.ts";
import { asObject, asString, type JsonObject, parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";

/** In version 1 a file was trusted by name alone. Its lines stay in the list, and each file is migrated when read. */
const TRUST_VERSION = 2;

/** The `project` of a line that holds in all of them. */
const EVERYWHERE = "*";

type Change =
  & { project: string }
  & ({ file: string; trusted: true; hash: string } | { file: string; trusted: false } | {
    name: string;
    enabled: boolean;
  });

/** What the user has accepted of one file. */
export interface Acceptance {
  /** The hash of each accepted version, oldest first. There is none until a file of version 1 is migrated. */
  versions: string[];
  /** In version 1, the hash of the commands that were last accepted. */
  commands?: string;
}

/** The user's decisions as they apply in one project. */
export interface Trust {
  /** The trusted files of the project's library, by name. */
  files: Map<string, Acceptance>;
  /** The names of the workflows that are switched off. */
  disabled: Set<string>;
}

export function trustPath(home: string): string {
  return join(home, "trust.jsonl");
}

function readChanges(home: string): JsonObject[] {
  return (readTextIfExists(trustPath(home)) ?? "").split("\n").filter(Boolean).map((line) => asObject(parseJson(line)));
}

/** The projects that the list has a line about. */
export function projectsWithTrust(home: string): string[] {
  return readChanges(home).map(({ project }) => asString(project));
}

/** A damaged line is passed over. @throws {UserError} if a newer mo has written to the list. */
export function readTrust({ home, project }: Scope): Trust {
  const trust: Trust = { files: new Map(), disabled: new Set() };
  const commands = new Map<string, string>();
  for (const change of readChanges(home)) {
    refuseNewer(trustPath(home), change.version, TRUST_VERSION);
    if (change.project === project.id && typeof change.file === "string") {
      const acceptance = trust.files.get(change.file) ?? { versions: [] };
      if (typeof change.hash === "string") acceptance.versions.push(change.hash);
      if (change.trusted === true) trust.files.set(change.file, acceptance);
      else trust.files.delete(change.file);
    } else if (change.project === project.id && typeof change.commandsOf === "string") {
      commands.set(change.commandsOf, String(change.hash));
    } else if ((change.project === project.id || change.project === EVERYWHERE) && typeof change.name === "string") {
      trust.disabled[change.enabled === false ? "add" : "delete"](change.name);
    }
  }
  for (const [file, hash] of commands) {
    const acceptance = trust.files.get(file);
    if (acceptance) acceptance.commands = hash;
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

/** Trusts a file of the project's library, in every clone, and adds a version to those accepted of it. */
export function recordVersion({ home, project }: Scope, file: string, hash: string): void {
  append(home, [{ project: project.id, file, trusted: true, hash }]);
}

/** Makes files inert again, and forgets which versions of them were accepted. */
export function revokeTrust(scope: Scope, fileNames: string[]): void {
  const { files } = readTrust(scope);
  const trusted = fileNames.filter((file) => files.has(file));
  append(scope.home, trusted.map((file) => ({ project: scope.project.id, file, trusted: false })));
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
