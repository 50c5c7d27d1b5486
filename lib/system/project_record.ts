// `projects.jsonl`: where each project has been seen. It is only ever appended to, so its writers need no lock.
import { type Damage, damageAt } from "./damage.ts";
import { describeError } from "./errors.ts";
import { isMissing, makePrivateFolder, readTextIfExists } from "./files.ts";
import type { Checkout } from "./git/checkout.ts";
import { asObject, parseJson } from "./json.ts";
import { join } from "./path.ts";

const VERSION = 1;

/** A checkout as it was when mo first saw it, or saw that it had changed. */
export interface Sighting extends Checkout {
  id: string;
  at: string;
  /** Its origin is another project's, and both had something stored by then. */
  apart?: boolean | undefined;
  /** The origin that the project gave up here. */
  left?: string | undefined;
  /** The project that this checkout belonged to until now. */
  from?: string | undefined;
}

function projectRecordPath(home: string): string {
  return join(home, "projects.jsonl");
}

function isSighting(value: unknown): value is Sighting {
  const { version, id, at, root, inode, git = "", origin = "" } = asObject(value);
  return version === VERSION && [id, at, root, inode, git, origin].every((field) => typeof field === "string");
}

/** The lines that can be read, oldest first, and the first one that cannot. */
export function readProjectRecord(home: string): { sightings: Sighting[]; damage: Damage | undefined } {
  const path = projectRecordPath(home);
  const sightings: Sighting[] = [];
  let damage: Damage | undefined;
  try {
    const text = readTextIfExists(path) ?? "";
    for (const { 0: line, index } of text.matchAll(/\S[^\n]*/g)) {
      const value = parseJson(line);
      if (isSighting(value)) sightings.push(value);
      else damage ??= damageAt(path, text, index);
    }
  } catch (error) {
    damage = { path, line: 1, text: describeError(error) };
  }
  return { sightings, damage };
}

/** A home that cannot be written to is no failure: nothing else can be stored there either. */
export function appendSighting(home: string, sighting: Sighting): void {
  const path = projectRecordPath(home);
  try {
    makePrivateFolder(home);
    const separator = /[^\n]$/.test(readTextIfExists(path)?.slice(-1) ?? "") ? "\n" : "";
    const line = `${separator}${JSON.stringify({ version: VERSION, ...sighting })}\n`;
    Deno.writeTextFileSync(path, line, { append: true, mode: 0o600 });
  } catch {
    return;
  }
}

/** How the text copies of memory, and the trust list, spell a project that has something in them. */
const STORED_ID = /(?:\bp\/|"project":")([\da-f]{16})(?:\/(?:pattern|seen)\/|","(?:file|name|commandsOf)")/g;

/**
 * The projects that have memory or trust. It reads those files as text, since neither the prompt hook nor a model's
 * command may open the store, and is needed only when a checkout is new or has changed its origin.
 */
export function storedProjectIds(home: string): Set<string> {
  const ids = new Set<string>();
  const bytes = new Uint8Array(1024 * 1024);
  for (const name of ["memory.backup", "memory.log", "trust.jsonl"]) {
    let file: Deno.FsFile | undefined;
    try {
      file = Deno.openSync(join(home, name));
      for (let text = "", count; (count = file.readSync(bytes)) !== null;) {
        text = text.slice(-64) + new TextDecoder().decode(bytes.subarray(0, count));
        for (const [, id = ""] of text.matchAll(STORED_ID)) ids.add(id);
      }
    } catch (error) {
      if (!isMissing(error)) throw error;
    } finally {
      file?.close();
    }
  }
  return ids;
}
