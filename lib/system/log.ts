import { makePrivateFolder, readTextIfExists, sizeOf } from "./files.ts";
import { asObject, asString, parseJson } from "./json.ts";
import { join } from "./path.ts";
import { isoNow } from "./surroundings.ts";

/** Something that went wrong where nobody could be told, as in a hook. */
export interface LogEntry {
  time: string;
  source: string;
  message: string;
}

/** At this size the log becomes `mo.log.1`, replacing the one before. */
const MAX_BYTES = 128 * 1024;

export function logPath(home: string): string {
  return join(home, "mo.log");
}

/** Adds an entry, whose message must already be redacted. Never throws: there is nowhere left to report to. */
export function writeLog(home: string, source: string, message: string): void {
  const path = logPath(home);
  const entry: LogEntry = { time: isoNow(), source, message: message.slice(0, 2000) };
  try {
    makePrivateFolder(home);
    if (sizeOf(path) > MAX_BYTES) Deno.renameSync(path, `${path}.1`);
    Deno.writeTextFileSync(path, `${JSON.stringify(entry)}\n`, { append: true, mode: 0o600 });
  } catch {
    return;
  }
}

/** The entries, oldest first. */
export function readLog(home: string): LogEntry[] {
  return [`${logPath(home)}.1`, logPath(home)].flatMap((path) => (readTextIfExists(path) ?? "").split("\n"))
    .map((line) => asObject(parseJson(line))).filter(({ time }) => time)
    .map(({ time, source, message }) => ({
      time: asString(time),
      source: asString(source),
      message: asString(message),
    }));
}
