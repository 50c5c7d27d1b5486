// Which files in mo's home an uninstall removes, and which are the user's data.
import { isStoreFile } from "../memory/mod.ts";
import { isSetting } from "../system/config.ts";
import { listFolder, readTextIfExists, statIfExists } from "../system/files.ts";
import { isObject, parseJson } from "../system/json.ts";
import { basename, join } from "../system/path.ts";
import { SCHEMA_FILE } from "../workflow/render.ts";
import type { InstallRecord } from "./record.ts";

export function backupFolder(home: string): string {
  return join(home, "install-backups");
}

const LEFTOVERS =
  /^(?:install\.json|install-backups|mo\.log(?:\.1)?|upkeep\.stamp|(?:workflows|rules|holds|learn)\.lock)$/;
const CACHES = /^(?:briefed|cache|holds|muted|notices|offered)$/;
const HASHED = /^[\da-f]{16}(?:\.json)?$/;
const WORKFLOW_TEXT = /^composition\s*:/m;

/** Whether a file with a common name has what mo would have put in it. */
type FileTest = (name: string, text: () => string) => boolean;

const named = (pattern: RegExp): FileTest => (name) => pattern.test(name);
const isWorkflow: FileTest = (name, text) =>
  name === SCHEMA_FILE || (/\.ya?ml$/i.test(name) && WORKFLOW_TEXT.test(text()));

const isRules: FileTest = (name, text) =>
  (name === "rules.yaml" && text().includes("rules.schema.json")) ||
  (name === "rules.schema.json" && text().includes('"mo rules"'));

function isSettings(text: string): boolean {
  const stored = parseJson(text);
  return isObject(stored) && Object.keys(stored).every(isSetting);
}

/** How mo's files are told from others, by the folder of its home that they are in. */
const SURELY_DATA = new Map<string, FileTest>([
  [
    "",
    (name, text) =>
      isStoreFile(name) || /^(?:(?:pauses|opt_outs)\.json|(?:trust|projects)\.jsonl)(?:\.damaged-\d+)?$/.test(name) ||
      (name === "owner.key" && /^[\da-f]{64}$/.test(text())) || (name === "config.json" && isSettings(text())) ||
      isRules(name, text) || (name === "stops.txt" && /^\n[\da-f]{16} stopped/.test(text())),
  ],
  ["rules", (name, text) => /^[\da-f]{16}\.yaml$/.test(name) || isRules(name, text)],
  ["workflows", isWorkflow],
  ["removed", named(/^\d{4}(?:-\d\d){2}T(?:\d\d-){3}\d{3}Z-.*\.ya?ml$/i)],
  ["accepted", named(/^[\da-f]{64}\.yaml$/)],
  ["reports", named(/-[\da-f]{8}\.html$/)],
  [
    "cache",
    named(
      /^(?:index(?:-[\da-f]{16})?\.json|noticed-1\.txt|damage\.txt|(?:rules|clauses)-[\da-f]{16}.*|rows-1-.*|refined)$/,
    ),
  ],
  ...["health", "backlog", "briefed", "holds", "muted", "notices", "offered", "requests", "run-folders"].map((
    folder,
  ): [string, FileTest] => [folder, named(HASHED)]),
]);

/** `MO_HOME` may name a folder that holds other things too. There, only unmistakable names are taken for ours. */
export function isOursAlone(home: string, record: InstallRecord | undefined): boolean {
  return basename(home) === ".mo" || (record?.folders.includes(home) ?? false);
}

function pathsIn(home: string, wanted: (name: string) => boolean): string[] {
  return listFolder(home).map(({ name }) => name).filter(wanted).sort().map((name) => join(home, name));
}

/** mo's files in one folder of a shared home; or the folder itself, if it holds nothing else. */
function surelyOurs(home: string, folder: string): string[] {
  const [path, isOurs] = [join(home, folder), SURELY_DATA.get(folder)];
  const textOf = (name: string): string =>
    statIfExists(join(path, name))?.isFile && readTextIfExists(join(path, name)) || "";
  const own = pathsIn(path, (name) => isOurs?.(name, () => textOf(name)) ?? false);
  const isWhole = folder !== "" && statIfExists(path)?.isDirectory && own.length === listFolder(path).length;
  return isWhole ? [path] : own;
}

/** What has no use once the program is gone. */
export function homeLeftovers(home: string, record: InstallRecord | undefined): string[] {
  const isAlone = isOursAlone(home, record);
  if (!isAlone && !record) return [];
  return pathsIn(home, (name) => LEFTOVERS.test(name) || (isAlone && CACHES.test(name)));
}

/** Rules, workflows, memory and settings: what only a purge removes. */
export function homeData(home: string, record: InstallRecord | undefined): string[] {
  if (!isOursAlone(home, record)) return [...SURELY_DATA.keys()].flatMap((folder) => surelyOurs(home, folder));
  return pathsIn(home, (name) => name !== "bin" && !LEFTOVERS.test(name) && !CACHES.test(name));
}
