// Which files in mo's home an uninstall removes, and which are the user's data.
import { listFolder } from "../system/files.ts";
import { basename, join } from "../system/path.ts";
import type { InstallRecord } from "./record.ts";

export function backupFolder(home: string): string {
  return join(home, "install-backups");
}

const LEFTOVERS = /^(?:install\.json|install-backups|mo\.log(?:\.1)?|upkeep\.stamp)$/;
const CACHES = /^(?:cache|muted)$/;
const SURELY_DATA = /^(?:memory\.(?:kv|log|backup|lock).*|pauses\.json)$/;

/** `MO_HOME` may name a folder that holds other things too. There, only unmistakable names are taken for ours. */
function isOursAlone(home: string, record: InstallRecord | undefined): boolean {
  return basename(home) === ".mo" || (record?.folders.includes(home) ?? false);
}

function pathsIn(home: string, wanted: (name: string) => boolean): string[] {
  return listFolder(home).map(({ name }) => name).filter(wanted).sort().map((name) => join(home, name));
}

/** What has no use once the program is gone. */
export function homeLeftovers(home: string, record: InstallRecord | undefined): string[] {
  return pathsIn(home, (name) => LEFTOVERS.test(name) || (isOursAlone(home, record) && CACHES.test(name)));
}

/** Workflows, memory and settings: what only a purge removes. */
export function homeData(home: string, record: InstallRecord | undefined): string[] {
  if (!isOursAlone(home, record)) return pathsIn(home, (name) => SURELY_DATA.test(name));
  return pathsIn(home, (name) => name !== "bin" && !LEFTOVERS.test(name) && !CACHES.test(name));
}
