// `projects.jsonl`: where each project has been seen. It is only ever appended to, so its writers need no lock.
import { type Damage, damageAt, REPAIR_COMMAND } from "../system/damage.ts";
import { describeError } from "../system/errors.ts";
import { makePrivateFolder, readTextIfExists } from "../system/files.ts";
import { asNumber, asObject, parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import type { RecordedCheckout } from "../system/project.ts";

const VERSION = 1;

export function projectRecordPath(home: string): string {
  return join(home, "projects.jsonl");
}

function isRecordedCheckout(value: unknown): value is RecordedCheckout {
  const { version, id, at, root, inode, git = "", origin = "" } = asObject(value);
  return version === VERSION && [id, at, root, inode, git, origin].every((field) => typeof field === "string");
}

/** Ends a line that a full disk or a crash cut short, when the next is added. It is ASCII's "cancel". */
const TORN = "\x18";

/** The lines that can be read, oldest first, and the first one that cannot. A torn one was never written. */
export function readProjectRecord(home: string): { checkouts: RecordedCheckout[]; damage: Damage | undefined } {
  const path = projectRecordPath(home);
  const checkouts: RecordedCheckout[] = [];
  let damage: Damage | undefined;
  try {
    const text = readTextIfExists(path) ?? "";
    for (const { 0: line, index } of text.matchAll(/\S[^\n]*/g)) {
      const value = parseJson(line);
      const isTorn = value === undefined && (line.includes(TORN) || index + line.length === text.length);
      if (isRecordedCheckout(value)) checkouts.push(value);
      else if (!isTorn) damage ??= damageAt(path, text, index, REPAIR_COMMAND);
    }
  } catch (error) {
    damage = { path, line: 1, text: describeError(error) };
  }
  return { checkouts, damage };
}

/** A home that cannot be written to is no failure: nothing else can be stored there either. */
export function recordCheckout(home: string, checkout: RecordedCheckout): void {
  const path = projectRecordPath(home);
  try {
    makePrivateFolder(home);
    const tail = readTextIfExists(path)?.split("\n").at(-1);
    const separator = !tail ? "" : parseJson(tail) === undefined ? `${TORN}\n` : "\n";
    const line = `${separator}${JSON.stringify({ version: VERSION, ...checkout })}\n`;
    Deno.writeTextFileSync(path, line, { append: true, mode: 0o600 });
  } catch {
    return;
  }
}

/** The record's text without the lines that cannot be read. Those of a newer mo stay. */
export function salvageProjectRecord(text: string): string {
  const isKept = (value: unknown): boolean => isRecordedCheckout(value) || asNumber(asObject(value).version) > VERSION;
  return text.split("\n").filter((line) => isKept(parseJson(line))).map((line) => `${line}\n`).join("");
}
