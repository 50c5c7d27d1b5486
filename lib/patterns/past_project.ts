import { exists, listFolder, realPath, statIfExists } from "../system/files.ts";
import { type Checkout, findCheckout } from "../system/git/checkout.ts";
import { isWindows, join, relativeInside, resolve } from "../system/path.ts";
import { KnownProjects, normaliseOrigin, type Project } from "../system/project.ts";
import type { Sighting } from "../system/project_record.ts";

/** Worktrees kept inside their repository, and those kept side by side under its name. */
const NESTED = /^(.+?)[\\/](?:\.worktrees|\.claude[\\/]worktrees)[\\/]/;
const SIDE_BY_SIDE = /^(.+[\\/](?:workspaces|worktrees)[\\/][^\\/]+)[\\/][^\\/]+/;
const BELOW_WORKTREE = /\/(?:\.worktrees|\.claude\/worktrees|(?:workspaces|worktrees)\/[^/]+)\/[^/]+\/?(.*)$/;

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;

/** Where and when a turn was typed, as its transcript says. */
export interface Whereabouts {
  cwd?: string | undefined;
  origin?: string | undefined;
  timestamp: string;
}

/** Whether a path was written on another kind of system, where it must not be taken as relative to this folder. */
export function isForeign(path: string): boolean {
  return WINDOWS_PATH.test(path) !== isWindows;
}

/** One spelling for each folder of another system. */
function foreignFolder(path: string): string {
  if (!WINDOWS_PATH.test(path)) return path;
  return path.replace(/^\\\\\?\\/, "").replaceAll("\\", "/").replace(/\/+$/, "").toLowerCase();
}

/** Under WSL, the drives of Windows are mounted here. */
function mounted(path: string): string | undefined {
  const [, drive, rest = ""] = !isWindows && /^([a-z]):(.*)$/i.exec(path) || [];
  const folder = drive && `/mnt/${drive.toLowerCase()}${rest.replaceAll("\\", "/")}`;
  return folder && exists(folder) ? folder : undefined;
}

/** A worktree that is gone is placed by where it was: with its repository, a sibling that remains, or their folder. */
function standIn(cwd: string): string {
  const repository = NESTED.exec(cwd)?.[1];
  const shelf = SIDE_BY_SIDE.exec(cwd)?.[1];
  if (repository || !shelf) return repository ?? cwd;
  const siblings = isForeign(shelf) ? [] : listFolder(shelf).map(({ name }) => join(shelf, name)).sort();
  return siblings.find((folder) => exists(join(folder, ".git"))) ?? shelf;
}

/** Whether a transcript's folder is `folder` or below it, on whichever system the two were written. */
export function isTypedIn(folder: string, cwd: string): boolean {
  if (!isForeign(cwd)) return relativeInside(resolve(folder), cwd) !== undefined;
  return `${foreignFolder(cwd)}/`.startsWith(`${foreignFolder(folder)}/`);
}

/** Where a transcript's folder lies within its worktree, with forward slashes. Empty for the root, or if unknown. */
export function folderWithin(cwd: string): string {
  const here = mounted(cwd) ?? cwd;
  const isGone = isForeign(here) || !exists(here);
  const inWorktree = isGone ? BELOW_WORKTREE.exec(cwd.replaceAll("\\", "/")) : null;
  if (inWorktree || isForeign(here)) return inWorktree?.[1] ?? "";
  return relativeInside(findCheckout(here).root, realPath(here)) ?? "";
}

/** What is known of a folder that a transcript names. */
interface Folder {
  /** The project that is there now, and since when its git folder has existed. */
  project: Project;
  born: string;
  /** The checkouts that have held the folder, oldest first. */
  earlier: Sighting[];
}

/** Finds the project that a past turn belongs to, although its folder may have moved, gone or been used again. */
export class PastProjects {
  readonly known: KnownProjects;
  readonly #folders = new Map<string, Folder>();

  constructor(home: string) {
    this.known = new KnownProjects(home);
  }

  of({ cwd, origin, timestamp }: Whereabouts & { cwd: string }): Project {
    const key = `${cwd} ${origin}`;
    const folder = this.#folders.get(key) ?? this.#look(mounted(cwd) ?? cwd, origin && normaliseOrigin(origin));
    this.#folders.set(key, folder);
    const { project, born, earlier } = folder;
    const then = earlier.findLast(({ at }) => at <= timestamp) ?? earlier[0];
    if (!then || then.id === project.id || (timestamp >= born && born > then.at)) return project;
    const hasJoined = earlier.some(({ id, from }) => id === project.id && from === then.id);
    if (hasJoined && !this.known.hasStored(then.id)) return project;
    const latest = this.known.sightings.findLast(({ id }) => id === then.id) ?? then;
    return this.known.describe(then.id, latest);
  }

  #look(cwd: string, origin: string | undefined): Folder {
    const checkout = this.#checkoutAt(cwd, origin);
    const project = this.known.identify(checkout);
    this.known.remember(project);
    const born = checkout.inode && statIfExists(checkout.git ?? checkout.root)?.birthtime?.toISOString() || "";
    return { project, born, earlier: isForeign(cwd) ? [] : this.#holders(realPath(cwd), checkout, origin) };
  }

  #checkoutAt(cwd: string, origin: string | undefined): Checkout {
    if (isForeign(cwd)) return { root: foreignFolder(standIn(cwd)), origin, inode: "" };
    const checkout = findCheckout(origin || exists(cwd) ? cwd : standIn(cwd));
    const isAnother = checkout.cloned && checkout.origin !== origin &&
      !this.known.sightings.some((it) => it.inode === checkout.inode && it.origin === origin);
    return origin && (!checkout.git || isAnother) ? { root: checkout.root, origin, inode: "" } : checkout;
  }

  /** The sightings of the innermost root that has held the folder, unless a repository further in holds it now. */
  #holders(cwd: string, now: Checkout, origin: string | undefined): Sighting[] {
    const around = this.known.sightings.filter((it) =>
      (it.git ? relativeInside(it.root, cwd) !== undefined : it.root === cwd) &&
      (!origin || !it.origin || it.origin === origin)
    );
    const isThere = now.git && relativeInside(now.root, cwd) !== undefined;
    const depth = Math.max(isThere ? now.root.length : 0, ...around.map(({ root }) => root.length));
    return around.filter(({ root }) => root.length === depth);
  }
}
