// Where each host keeps what.
import { CLAUDE_SETTINGS } from "../hosts/claude/settings.ts";
import { CODEX_SETTINGS } from "../hosts/codex/settings.ts";
import { findHandlers, type HostSettings } from "../hosts/hook_settings.ts";
import { JsonFile } from "../hosts/json_file.ts";
import { readTextIfExists } from "../system/files.ts";
import { claudeHome, codexHome, userHome } from "../system/home.ts";
import { join } from "../system/path.ts";
import type { HostName } from "../turns/turn.ts";
import { ASSETS, BLOCK } from "./assets.ts";
import { withoutBlock } from "./block.ts";
import { Changes } from "./changes.ts";
import type { Managed, Site } from "./record.ts";

export const HOSTS: Record<HostName, HostSettings> = { claude: CLAUDE_SETTINGS, codex: CODEX_SETTINGS };

/** A file that an install wants, with the text for it if it is a block or an asset. */
export type Wanted = Managed & { text: string };

/** The folder that the host would use now. */
export function siteOf(host: HostName): Site {
  return { host, folder: host === "claude" ? claudeHome() : codexHome() };
}

export function distinctSites(sites: Site[]): Site[] {
  return [...new Map(sites.map(({ host, folder }) => [`${host} ${folder}`, { host, folder }])).values()];
}

export function settingsPath({ host, folder }: Site): string {
  return join(folder, HOSTS[host].fileName);
}

/** @throws {UserError} if the settings cannot be parsed. */
export function readSettings(path: string): JsonFile {
  return new JsonFile(path, new Changes().read(path)?.text ?? "");
}

/** The hosts whose present settings have a hook of mo's, whether or not there is a record of it. */
export function hookedSites(): Site[] {
  return [siteOf("claude"), siteOf("codex")].filter((site) => {
    try {
      return findHandlers(readSettings(settingsPath(site)), "Stop", HOSTS[site.host].isOurs).length > 0;
    } catch {
      return false;
    }
  });
}

/** Every file in which a block of ours could be, the one in force first. */
export function instructionPaths({ host, folder }: Site): string[] {
  if (host === "claude") return [join(folder, "CLAUDE.md")];
  const [usual, override] = [join(folder, "AGENTS.md"), join(folder, "AGENTS.override.md")];
  // Codex passes over an empty override. With our block in it, it would hide the user's AGENTS.md.
  return withoutBlock(readTextIfExists(override) ?? "").trim() ? [override, usual] : [usual, override];
}

export function wantedFiles(site: Site): Wanted[] {
  const assetFolder = site.host === "claude" ? site.folder : join(userHome(), ".agents");
  return [
    { ...site, kind: "settings", path: settingsPath(site), text: "" },
    { ...site, kind: "block", path: instructionPaths(site)[0] ?? "", text: BLOCK },
    ...ASSETS.filter(({ hosts }) => hosts.includes(site.host))
      .map(({ path, text }) => ({ ...site, kind: "asset" as const, path: join(assetFolder, path), text })),
  ];
}
