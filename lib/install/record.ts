import { UserError } from "../system/errors.ts";
import { readTextIfExists, replaceFile } from "../system/files.ts";
import { INSTALL_RECORD } from "../system/home.ts";
import { asArray, asNumber, asObject, asString, parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import type { Vacancies } from "../hosts/json_file.ts";
import type { HostName } from "../turns/turn.ts";
import type { ProgramKind } from "./program.ts";

const FORMAT = 1;
const KINDS = ["settings", "block", "asset", "aside"] as const;

/** A host's own folder. Someone with two profiles has two. */
export interface Site {
  host: HostName;
  folder: string;
}

/** A file that the installer has had a hand in, with what it takes to undo that. */
export interface Managed extends Site {
  /** `aside` is the original's skill, renamed to make way for ours. */
  kind: typeof KINDS[number];
  path: string;
  /** If there was no such file, the one that was made, with links followed. */
  created?: string | undefined;
  vacancies?: Vacancies | undefined;
  /** The allow rules that were added. */
  rules?: string[] | undefined;
  /** Of an asset as it was written, which tells it from one that the user has written or changed. */
  hash?: string | undefined;
}

export interface InstallRecord {
  /** The version of mo that is installed. */
  mo: string;
  program: ProgramKind;
  files: Managed[];
  /** The folders that were made. */
  folders: string[];
  /** A hash of each file of the original's that has been imported, so that what the user then removes stays away. */
  imported: string[];
}

function recordPath(home: string): string {
  return join(home, INSTALL_RECORD);
}

const texts = (value: unknown): string[] => asArray(value).map(asString).filter(Boolean);

function parseManaged(value: unknown): Managed[] {
  const { host, folder, kind: named, path, created, vacancies, rules, hash } = asObject(value);
  const kind = KINDS.find((known) => known === named);
  if (!kind || (host !== "claude" && host !== "codex") || !asString(path)) return [];
  const spaces = Object.entries(asObject(vacancies)).map(([key, space]) => [key, asString(space).replace(/\S/g, "")]);
  return [{
    host,
    folder: asString(folder),
    kind,
    path: asString(path),
    created: asString(created) || undefined,
    vacancies: vacancies === undefined ? undefined : Object.fromEntries(spaces),
    rules: rules === undefined ? undefined : texts(rules),
    hash: asString(hash) || undefined,
  }];
}

/** Undefined if there is none or it is damaged. mo's entries can still be recognised without it. */
export function readRecord(home: string): InstallRecord | undefined {
  const stored = asObject(parseJson(readTextIfExists(recordPath(home)) ?? ""));
  if (asNumber(stored.version) > FORMAT) {
    throw new UserError(`Cannot use "${recordPath(home)}": a newer mo wrote it (${asString(stored.mo)})`, {
      remedy: "Use that version, or a later one.",
    });
  }
  if (stored.version !== FORMAT) return undefined;
  return {
    mo: asString(stored.mo),
    program: stored.program === "binary" ? "binary" : "bundle",
    files: asArray(stored.files).flatMap(parseManaged),
    folders: texts(stored.folders),
    imported: texts(stored.imported),
  };
}

export function writeRecord(home: string, record: InstallRecord): void {
  const text = `${JSON.stringify({ version: FORMAT, ...record }, null, 2)}\n`;
  if (text !== readTextIfExists(recordPath(home))) replaceFile(recordPath(home), text, { mode: 0o600 });
}
