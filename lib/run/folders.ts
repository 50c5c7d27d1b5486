// Where runs are kept. The hooks load this.
import { makePrivateFolder, readTextIfExists } from "../system/files.ts";
import { dirname, join, relativeInside } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { candidateRoots } from "./writable_root.ts";

export const RUNS = ".mo/runs";

const RUN_ID = /^\d{8}-\d{6}-[\da-f]{4}$/;

/** The UTC time, so that ids sort by age, and four random digits. */
export function newRunId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${crypto.randomUUID().slice(0, 4)}`;
}

export function isRunId(text: string): boolean {
  return RUN_ID.test(text);
}

function subfolderList({ home, project }: Scope): string {
  return join(home, "run-folders", project.id);
}

function notedSubfolders(scope: Scope): string[] {
  return (readTextIfExists(subfolderList(scope)) ?? "").split("\n").filter(Boolean);
}

/** Notes a subfolder in which a sandboxed model may keep runs, so that they are found from anywhere in the project. */
export function noteSubfolder(scope: Scope, cwd: string): void {
  const below = relativeInside(scope.project.root, candidateRoots(scope.project.root, cwd).at(-1) ?? cwd);
  if (!below || notedSubfolders(scope).includes(below)) return;
  makePrivateFolder(dirname(subfolderList(scope)));
  Deno.writeTextFileSync(subfolderList(scope), `${below}\n`, { append: true });
}

/** Every folder that may hold runs of this worktree. */
export function runsFolders(scope: Scope, cwd: string = scope.project.root): string[] {
  const { root } = scope.project;
  const places = [cwd, ...notedSubfolders(scope).map((below) => join(root, below))];
  return [...new Set(places.flatMap((place) => candidateRoots(root, place)))].map((place) => join(place, RUNS));
}
