// `opt_outs.json`: when each entry of `ignored_projects` and `ignore_words` was in force. `config.json` says only
// what holds now, and may be edited by hand, so this history follows it by the times at which that file changed.
import { type Config, configPath } from "../system/config.ts";
import { damageAt, DamageError, jsonFaultOffset, REPAIR_COMMAND } from "../system/damage.ts";
import { refuseNewer } from "../system/errors.ts";
import { makePrivateFolder, readTextIfExists, realPath, replaceFile, statIfExists } from "../system/files.ts";
import { inodeOf } from "../system/git/checkout.ts";
import { userHome } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import { isAbsolute, join } from "../system/path.ts";
import { EARLIEST, isPeriod, type Period } from "../system/pauses.ts";
import { surroundings } from "../system/surroundings.ts";

const VERSION = 1;
const SETTINGS = ["ignored_projects", "ignore_words"] as const;

export interface OptOut extends Period {
  setting: typeof SETTINGS[number];
  entry: string;
  /** For a folder, what finds it again under another name. */
  inode?: string | undefined;
  /** The id of the project that was in the folder, if `mo config` added it. */
  project?: string | undefined;
}

export interface OptOutHistory {
  optOuts: OptOut[];
  /** Set while `config.json` cannot be read. What it turns out to say was meant from this time on. */
  unsureSince?: string | undefined;
}

export function optOutsPath(home: string): string {
  return join(home, "opt_outs.json");
}

/** The folder that an entry of `ignored_projects` names, unless it is a name or an origin. */
export function folderOf({ setting, entry }: Pick<OptOut, "setting" | "entry">): string | undefined {
  const folder = /^~(?:[\\/]|$)/.test(entry) ? join(userHome(), entry.slice(1)) : entry;
  return setting === "ignored_projects" && isAbsolute(folder) ? join(folder) : undefined;
}

/** A folder that cannot be looked at, as on a drive that is not mounted, is known by its path alone. */
export function lookAt(folder: string): { path: string; inode: string } {
  try {
    return { path: realPath(folder), inode: inodeOf(folder) };
  } catch {
    return { path: folder, inode: "" };
  }
}

function isOptOut(value: unknown): value is OptOut {
  const { setting, entry } = asObject(value);
  return isPeriod(value) && SETTINGS.some((name) => name === setting) && typeof entry === "string";
}

/** Undefined if there is none yet. @throws {DamageError} */
export function readHistory(home: string): OptOutHistory | undefined {
  const text = readTextIfExists(optOutsPath(home), { strict: true });
  if (text === undefined) return undefined;
  const { version, optOuts, unsureSince } = asObject(parseJson(text));
  if (version === VERSION && Array.isArray(optOuts) && optOuts.every(isOptOut)) {
    return { optOuts, unsureSince: typeof unsureSince === "string" ? unsureSince : undefined };
  }
  const offset = version === undefined ? jsonFaultOffset(text) : 0;
  throw new DamageError(damageAt(optOutsPath(home), text, offset, REPAIR_COMMAND));
}

/**
 * The whole entries of a damaged file. Any other that the settings have then counts as always in force.
 * @throws {UserError} if a newer mo wrote it.
 */
export function salvageHistory(home: string, text: string): OptOutHistory {
  refuseNewer(optOutsPath(home), asObject(parseJson(text)).version, VERSION);
  const objects = text.match(/\{(?:[^{}"]|"(?:[^"\\\n]|\\.)*")*\}/g) ?? [];
  return { optOuts: objects.map(parseJson).filter(isOptOut), unsureSince: EARLIEST };
}

export function writeHistory(home: string, history: OptOutHistory): void {
  makePrivateFolder(home);
  replaceFile(optOutsPath(home), `${JSON.stringify({ version: VERSION, ...history }, null, 2)}\n`, { mode: 0o600 });
}

/** The earliest and the latest time at which the last change to `config.json` can have been made. */
function lastChange(home: string): { earliest: string; latest: string } {
  const info = statIfExists(configPath(home));
  const written = Math.min(Number(info?.mtime ?? Infinity), surroundings.now());
  // An older copy that was put back keeps its own time of writing.
  const placed = Math.min(Number(info?.ctime ?? 0), surroundings.now());
  return { earliest: new Date(written).toISOString(), latest: new Date(Math.max(written, placed)).toISOString() };
}

/**
 * The history brought up to date with the settings, which are undefined if they cannot be read. It is the same
 * object if nothing has changed. An entry that is older than the history has been in force for all that is known.
 */
export function followConfig(
  home: string,
  stored: OptOutHistory | undefined,
  config: Config | undefined,
): OptOutHistory {
  const { optOuts, unsureSince } = stored ?? { optOuts: [], unsureSince: EARLIEST };
  if (!config) return stored?.unsureSince ? stored : { optOuts, unsureSince: unsureSince ?? lastChange(home).earliest };
  const isLifted = ({ setting, entry, to }: OptOut): boolean => !to && !config[setting].includes(entry);
  const added = SETTINGS.flatMap((setting) => [...new Set(config[setting])].map((entry) => ({ setting, entry })))
    .filter(({ setting, entry }) => !optOuts.some((it) => !it.to && it.setting === setting && it.entry === entry));
  if (stored && !unsureSince && added.length === 0 && !optOuts.some(isLifted)) return stored;
  const { earliest, latest } = lastChange(home);
  const begun = added.map((optOut) => {
    const folder = folderOf(optOut);
    return { ...optOut, from: unsureSince ?? earliest, inode: folder && lookAt(folder).inode || undefined };
  });
  return { optOuts: [...optOuts.map((it) => isLifted(it) ? { ...it, to: latest } : it), ...begun] };
}
