// Where the library's files are. The hooks load this.
import { listFolder } from "../system/files.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";

export type Source = "project" | "user" | "built-in";

export function userFolder(home: string): string {
  return join(home, "workflows");
}

/** The project's own library. There is none where it would be the user's. */
export function projectFolder({ home, project }: Scope): string | undefined {
  const folder = join(project.root, ".mo", "workflows");
  return project.isHome || folder === userFolder(home) ? undefined : folder;
}

/** What stands for a path where a workflow is built in. */
export function builtInPath(fileName: string): string {
  return `built-in:${fileName}`;
}

const YAML_ENDING = /\.ya?ml$/i;

export function withoutEnding(fileName: string): string {
  return fileName.replace(YAML_ENDING, "");
}

/** Whether a YAML file is kept out of the library, as `_TEMPLATE.yaml` is. */
export function isSetAside(fileName: string): boolean {
  return fileName.startsWith("_");
}

/** The names of a folder's YAML files, sorted. Hidden ones are editors' and systems' litter. */
export function yamlFilesIn(folder: string): string[] {
  return listFolder(folder).filter(({ name, isDirectory }) => !isDirectory && name[0] !== "." && YAML_ENDING.test(name))
    .map(({ name }) => name).sort();
}

/** The names of the files that make up a library folder. */
export function workflowFilesIn(folder: string | undefined): string[] {
  return folder === undefined ? [] : yamlFilesIn(folder).filter((name) => !isSetAside(name));
}
