// Where each host keeps what.
import { hookedEvents } from "../../hooks/events.ts";
import { findHandlers, programOf } from "../hosts/hook_settings.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { JsonFile } from "../hosts/json_file.ts";
import { readTextIfExists } from "../system/files.ts";
import type { JsonObject } from "../system/json.ts";
import { dirname, isAbsolute, join } from "../system/path.ts";
import { HOST_NAMES, type HostName } from "../turns/turn.ts";
import { assetsFor, BLOCK } from "./assets.ts";
import { withoutBlock } from "./block.ts";
import { Changes, targetOf } from "./changes.ts";
import type { HostFolder, ManagedFile } from "./record.ts";

/** A file that an install wants, with the text for it if it is a block or an asset. */
export type WantedFile = ManagedFile & { text: string };

/** The folder that the host would use now. */
export function currentFolder(host: HostName): HostFolder {
  return { host, folder: HOSTS[host].folders.home() };
}

export function distinctFolders(hostFolders: HostFolder[]): HostFolder[] {
  return [...new Map(hostFolders.map(({ host, folder }) => [`${host} ${folder}`, { host, folder }])).values()];
}

export function settingsPath({ host, folder }: HostFolder): string {
  return join(folder, HOSTS[host].settings.fileName);
}

/** @throws {UserError} if the settings cannot be parsed. */
export function readSettings(path: string): JsonFile {
  return new JsonFile(path, new Changes().read(path)?.text ?? "");
}

/** The handlers in a host's settings that start some copy of mo. */
export function handlersIn(settings: JsonFile, host: HostName): JsonObject[] {
  return hookedEvents().flatMap((event) => findHandlers(settings, event, HOSTS[host].settings.isOurs))
    .map(({ handler }) => handler);
}

/** Whether a handler starts a copy of mo outside `home`, as when a container shares the host's folder. */
export function isInstalledElsewhere(handler: JsonObject, home: string): boolean {
  const program = programOf(handler);
  if (!isAbsolute(program)) return false;
  try {
    return targetOf(dirname(program)) !== targetOf(join(home, "bin"));
  } catch {
    // It lies in a folder that this user may not enter.
    return true;
  }
}

/** The hosts whose present settings have a hook of mo's, whether or not there is a record of it. */
export function hookedFolders(): HostFolder[] {
  return HOST_NAMES.map(currentFolder).filter((hostFolder) => {
    try {
      return handlersIn(readSettings(settingsPath(hostFolder)), hostFolder.host).length > 0;
    } catch {
      return false;
    }
  });
}

/** Every file in which a block of ours could be, the one in force first. */
export function instructionPaths({ host, folder }: HostFolder): string[] {
  const paths = HOSTS[host].settings.instructionFiles.map((name) => join(folder, name));
  // A host passes over an empty override. With our block in it, it would hide the user's usual file.
  const inForce = paths.find((path, i) => i === paths.length - 1 || withoutBlock(readTextIfExists(path) ?? "").trim());
  return paths.toSorted((a, b) => Number(b === inForce) - Number(a === inForce));
}

export function wantedFiles(hostFolder: HostFolder): WantedFile[] {
  const host = HOSTS[hostFolder.host];
  const assetFolder = host.settings.assetFolder(hostFolder.folder);
  return [
    { ...hostFolder, kind: "settings", path: settingsPath(hostFolder), text: "" },
    { ...hostFolder, kind: "block", path: instructionPaths(hostFolder)[0] ?? "", text: BLOCK },
    ...assetsFor(host)
      .map(({ path, text }) => ({ ...hostFolder, kind: "asset" as const, path: join(assetFolder, path), text })),
  ];
}
