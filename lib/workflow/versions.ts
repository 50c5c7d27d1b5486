// Which versions of a project's file the user has accepted. Each is kept, so that a later one can be compared with it.
import { createHash } from "node:crypto";
import { type Acceptance, readTrust, recordVersion } from "../projects/trust.ts";
import { makePrivateFolder, readTextIfExists, replaceFile } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { commandsOf, type Workflow } from "./workflow.ts";

/** How far the user stands behind a workflow. */
export interface Standing {
  /** False for a project's file that the user has never accepted. It must be neither offered nor run. */
  trusted: boolean;
  /** A trusted file in a version that they have not accepted. It stays on only where the host's permissions apply. */
  changed: boolean;
}

/** The standing of the user's own workflows and the starters. */
export const NEEDS_NO_TRUST: Standing = { trusted: true, changed: false };

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** A file's text as the YAML reader takes it, which is the same in a checkout with other line endings. */
export function plainLines(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

export function versionOf(text: string): string {
  return sha256(plainLines(text));
}

/** Version 1 of the trust list accepted every edit but one of the commands, so those are all that can be compared. */
function wasAcceptedByName({ commands: accepted }: Acceptance, workflow: Workflow): boolean {
  const commands = commandsOf(workflow).map(({ text }) => text);
  return accepted === undefined || commands.length === 0 || accepted === sha256(JSON.stringify(commands));
}

/** The standing of a project's file, given its entry in the trust list. */
export function standingOf(acceptance: Acceptance | undefined, file: { text: string; workflow: Workflow }): Standing {
  if (!acceptance) return { trusted: false, changed: false };
  const isAccepted = acceptance.versions.length > 0
    ? acceptance.versions.includes(versionOf(file.text))
    : wasAcceptedByName(acceptance, file.workflow);
  return { trusted: true, changed: !isAccepted };
}

function copyPath(home: string, version: string): string {
  return join(home, "accepted", `${version}.yaml`);
}

/**
 * Accepts exactly this text of a project's file, whatever the file holds by now. Called for a file that is in good
 * standing by version 1 of the trust list, it is the migration.
 */
export function acceptVersion(scope: Scope, fileName: string, text: string): void {
  const version = versionOf(text);
  if (readTrust(scope).files.get(fileName)?.versions.includes(version)) return;
  const copy = copyPath(scope.home, version);
  makePrivateFolder(dirname(copy));
  replaceFile(copy, plainLines(text), { mode: 0o600, disposable: true });
  recordVersion(scope, fileName, version);
}

/** The text that was last accepted of a file, if its copy is still whole. */
export function lastAccepted(scope: Scope, fileName: string): string | undefined {
  const version = readTrust(scope).files.get(fileName)?.versions.at(-1);
  const text = version && readTextIfExists(copyPath(scope.home, version));
  return text && versionOf(text) === version ? text : undefined;
}
