// The versions of a project's file that the user has accepted. Each is kept, so that a later one can be compared with it.
import { createHash } from "node:crypto";
import { makePrivateFolder, readTextIfExists, replaceFile } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { readTrust, recordVersion } from "./trust.ts";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** A file's text as the YAML reader takes it, which is the same in a checkout with other line endings. */
export function plainLines(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

export function versionOf(text: string): string {
  return sha256(plainLines(text));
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
  if (readTrust(scope).files.get(fileName)?.versions.at(-1) === version) return;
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
