// Whose trust a workflow file needs when it is named by its path, from any folder and through any link.
import { findProject } from "../projects/known_projects.ts";
import { realPath } from "../system/files.ts";
import { basename, dirname, join, relativeInside, resolve } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { projectFolder, userFolder, yamlFilesIn } from "./folders.ts";

/** A project, and the name under which its trust list has a file. */
export interface Owner {
  scope: Scope;
  name: string;
}

function linkTarget(path: string): string | undefined {
  try {
    return resolve(Deno.readLinkSync(path), realPath(dirname(path)));
  } catch {
    return undefined;
  }
}

/** Every path that the file is reached by on the way from `path`, as spelt and with its folder's links followed. */
function spellingsOf(path: string): Set<string> {
  const paths = new Set([path]);
  for (const known of paths) {
    paths.add(join(realPath(dirname(known)), basename(known))).add(realPath(known)).add(linkTarget(known) ?? known);
  }
  return paths;
}

function foldersAbove(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

/** The file's name in a library that holds it, or that links to it. */
function nameIn(library: string, paths: Set<string>): string | undefined {
  const inside = [...paths].map((path) => relativeInside(library, path) ?? relativeInside(realPath(library), path));
  return inside.find(Boolean) ?? yamlFilesIn(library).find((name) => paths.has(realPath(join(library, name))));
}

/** The project whose library the file at an absolute path belongs to, if there is one. */
export function ownerOf(scope: Scope, path: string): Owner | undefined {
  const paths = spellingsOf(path);
  for (const root of new Set([...[...paths].flatMap(foldersAbove), scope.project.root])) {
    const library = join(root, ".mo", "workflows");
    const name = realPath(library) === realPath(userFolder(scope.home)) ? undefined : nameIn(library, paths);
    if (!name) continue;
    const owner = { ...scope, project: realPath(root) === scope.project.root ? scope.project : findProject(root) };
    if (!projectFolder(owner)) continue;
    // A library in a subfolder shares no trust with the files of the same names at the project's root.
    const subfolder = relativeInside(owner.project.root, realPath(root));
    return { scope: owner, name: subfolder ? `${subfolder}/.mo/workflows/${name}` : name };
  }
  return undefined;
}
