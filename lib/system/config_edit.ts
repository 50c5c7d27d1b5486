import { configPath } from "./config.ts";
import { makePrivateFolder, realPath, replaceFile, statIfExists } from "./files.ts";
import type { JsonObject } from "./json.ts";

/** Writes `config.json`, through a link if it is one, and with the permissions that it has. */
export function writeConfigFile(home: string, stored: JsonObject): void {
  makePrivateFolder(home);
  const path = realPath(configPath(home));
  replaceFile(path, `${JSON.stringify(stored, null, 2)}\n`, { mode: (statIfExists(path)?.mode ?? 0o600) & 0o777 });
}
