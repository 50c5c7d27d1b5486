import { HOSTS } from "../hosts/hosts.ts";
import { skillFiles } from "../run/skill.ts";
import { UserError } from "../system/errors.ts";
import { exists, readTextIfExists, replaceFile } from "../system/files.ts";
import { basename, join } from "../system/path.ts";
import type { Project } from "../system/project.ts";
import type { HostName } from "../turns/turn.ts";
import type { LibraryEntry } from "../workflow/library.ts";
import { nameFault } from "../workflow/name.ts";

export interface SkillExport {
  name: string;
  hosts: HostName[];
  /** For every project, instead of this one. */
  global: boolean;
  force: boolean;
}

export interface ExportedSkill {
  host: HostName;
  folder: string;
  /** Other folders in which the host finds a skill of this name. */
  rivals: string[];
}

/** Where a host looks for skills. Each list starts with the usual place. */
function skillRoots(host: HostName, { root, isHome }: Project): { own: string[]; user: string[] } {
  const { userSkills, projectSkills } = HOSTS[host].folders;
  return { own: isHome ? [] : projectSkills.map((name) => join(root, name)), user: userSkills() };
}

/** Writes a workflow as a skill for each host. @throws {UserError} before it writes anything. */
export function exportSkill(
  entry: LibraryEntry,
  project: Project,
  { name, hosts, global, force }: SkillExport,
): ExportedSkill[] {
  if (!entry.trusted || entry.changed) {
    const cause = entry.changed ? "it has changed since you accepted it" : "it is not trusted";
    throw new UserError(`Cannot export "${entry.name}": ${cause}`, {
      remedy: `Read it with \`mo show ${entry.name}\`, then run \`mo trust ${basename(entry.path)}\`.`,
    });
  }
  const fault = nameFault(name);
  if (fault) throw new UserError(`Cannot name a skill "${name}": ${fault}`, { remedy: "Give another --name." });
  const skills = hosts.map((host) => {
    const { own, user } = skillRoots(host, project);
    const [folder = "", ...others] = (global ? [...user, ...own] : [...own, ...user]).map((root) =>
      join(root, "skills", name)
    );
    return { host, folder, rivals: others.filter((other) => exists(join(other, "SKILL.md"))) };
  });
  const files = [...skillFiles(entry.workflow, name)];
  const writes = skills.flatMap(({ folder }) => files.map(([file, text]) => ({ path: join(folder, file), text })))
    .filter(({ path, text }) => readTextIfExists(path) !== text);
  const taken = !force && writes.find(({ path }) => exists(path));
  if (taken) {
    throw new UserError(`Cannot export "${entry.name}": "${taken.path}" exists and differs`, {
      remedy: "Add --force to replace it, or give another --name.",
    });
  }
  for (const { path, text } of writes) replaceFile(path, text);
  return skills;
}
