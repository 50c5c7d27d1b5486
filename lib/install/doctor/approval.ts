import { HOOKS, lackOf } from "../../../hooks/events.ts";
import { findHandlers } from "../../hosts/hook_settings.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import type { Scope } from "../../system/project.ts";
import { hookedFolders, readSettings, settingsPath } from "../host_folders.ts";

/** A sentence for each host in which mo is installed, if it lacks hooks that rules need, or has yet to approve them. */
export async function hooksLacking({ project }: Scope): Promise<string[]> {
  const sentences: string[] = [];
  for (const hostFolder of hookedFolders()) {
    const { name: host, title, settings } = HOSTS[hostFolder.host];
    const file = readSettings(settingsPath(hostFolder));
    const missing = HOOKS.filter(({ name }) => findHandlers(file, name, settings.isOurs).length === 0);
    const events = missing.length > 0 ? [] : await settings.unapproved?.(hostFolder.folder, project) ?? [];
    const waiting = HOOKS.filter(({ name }) => events.includes(name));
    if (missing.length > 0) {
      sentences.push(
        `The hooks in ${title} are out of date, so rules may not reach it. Run \`mo install --target=${host}\`.`,
      );
    } else if (waiting.length > 0) {
      const lack = waiting.every(({ lack }) => lack) ? lackOf(waiting) : "it gets no rules";
      sentences.push(`${title} has yet to approve some of mo's hooks: ${settings.approval}. Until then ${lack}.`);
    }
  }
  return sentences;
}
