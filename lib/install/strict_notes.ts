import { HOOKS } from "../../hooks/events.ts";
import { findHandlers } from "../hosts/hook_settings.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { findProject, KnownProjects } from "../projects/known_projects.ts";
import { exists } from "../system/files.ts";
import type { Scope } from "../system/project.ts";
import { loadLibrary } from "../workflow/library.ts";
import { hookedFolders, readSettings, settingsPath } from "./host_folders.ts";

/** What an upgrade that adds the tool hook means for the user's strict workflows, in whichever project, if they have any. */
export function strictNotes({ home, project }: Scope): string[] {
  const event = HOOKS.find(({ isForTools }) => isForTools)?.name ?? "";
  const gainsHook = hookedFolders().some((found) =>
    findHandlers(readSettings(settingsPath(found)), event, HOSTS[found.host].settings.isOurs).length === 0
  );
  const roots = gainsHook ? [project.root, ...new KnownProjects(home).checkouts.map(({ root }) => root)] : [];
  const names = [...new Set(roots)].filter(exists).flatMap((root) =>
    loadLibrary({ home, project: findProject(root, home) }).entries
  )
    .filter(({ workflow, trusted, enabled }) => workflow.strict && trusted && enabled).map(({ name }) => name);
  if (names.length === 0) return [];
  return [
    "A strict workflow now refuses a commit, push or release until the steps before it have run, and one answer from you " +
    `lets it through. Yours: ${
      [...new Set(names)].join(", ")
    }. To be told afterwards instead, take \`strict: true\` out.`,
  ];
}
