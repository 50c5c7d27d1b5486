import * as v from "valibot";
import { UserError } from "../system/errors.ts";
import { readTextIfExists, replaceFile } from "../system/files.ts";
import { INSTALL_RECORD } from "../system/home.ts";
import { parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import { HOST_NAMES } from "../turns/turn.ts";

const FORMAT = 1;

/** A list of which one damaged item costs only itself. */
function soundItems<T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> {
  const keepSound = (items: unknown[]): T[] => items.flatMap((one) => v.is(item, one) ? [v.parse(item, one)] : []);
  return v.pipe(v.optional(v.fallback(v.array(v.unknown()), []), []), v.transform(keepSound));
}

const Text = v.pipe(v.string(), v.nonEmpty());

const ManagedFileSchema = v.object({
  host: v.picklist(HOST_NAMES),
  folder: Text,
  /** `aside` is the original's skill, renamed to make way for ours. */
  kind: v.picklist(["settings", "block", "asset", "aside"]),
  path: Text,
  /** If there was no such file, the one that was made, with links followed. */
  created: v.optional(Text),
  /** See `JsonFile`. */
  vacancies: v.optional(v.record(v.string(), v.pipe(v.string(), v.regex(/^\s*$/)))),
  /** The allow rules that were added. */
  rules: v.optional(v.array(Text)),
  /** Of an asset as it was written, which tells it from one that the user has written or changed. */
  hash: v.optional(Text),
});

const Header = v.object({ version: v.number(), mo: v.string() });

const RecordSchema = v.object({
  /** The version of mo that is installed. */
  mo: v.string(),
  program: v.fallback(v.picklist(["binary", "bundle"]), "bundle"),
  files: soundItems(ManagedFileSchema),
  /** The folders that were made. */
  folders: soundItems(Text),
  /** A hash of each file of the original's that has been imported, so that what the user then removes stays away. */
  imported: soundItems(Text),
});

export type InstallRecord = v.InferOutput<typeof RecordSchema>;

/** A file that the installer has had a hand in, with what it takes to undo that. */
export type ManagedFile = v.InferOutput<typeof ManagedFileSchema>;

/** A host's own folder. Someone with two profiles has two. */
export type HostFolder = Pick<ManagedFile, "host" | "folder">;

export function recordPath(home: string): string {
  return join(home, INSTALL_RECORD);
}

/** Undefined if there is none or it is damaged. mo's entries can still be recognised without it. */
export function readRecord(home: string): InstallRecord | undefined {
  const stored = parseJson(readTextIfExists(recordPath(home)) ?? "");
  if (!v.is(Header, stored)) return undefined;
  if (stored.version > FORMAT) {
    throw new UserError(`Cannot use "${recordPath(home)}": a newer mo wrote it (${stored.mo})`, {
      remedy: "Use that version, or a later one.",
    });
  }
  return stored.version === FORMAT ? v.parse(RecordSchema, stored) : undefined;
}

export function writeRecord(home: string, record: InstallRecord): void {
  const text = `${JSON.stringify({ version: FORMAT, ...record }, null, 2)}\n`;
  if (text !== readTextIfExists(recordPath(home))) replaceFile(recordPath(home), text, { mode: 0o600 });
}
