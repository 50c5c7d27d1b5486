import { KnownProjects } from "../projects/known_projects.ts";
import { exists, listFolder, realPath, statIfExists } from "../system/files.ts";
import { type Checkout, findCheckout } from "../system/git/checkout.ts";
import { normaliseOrigin } from "../system/git/origin.ts";
import { isWindows, join, relativeInside, resolve } from "../system/path.ts";
import type { Project, RecordedCheckout } from "../system/project.ts";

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
  if (!isForeign(here) && exists(here)) return relativeInside(findCheckout(here).root, realPath(here)) ?? "";
  // What is left of a path that is gone may be the name of its worktree, unless the project has such a folder.
  const [, rest = ""] = BELOW_WORKTREE.exec(cwd.replaceAll("\\", "/")) ?? [];
  return isForeign(here) || exists(join(standIn(here), rest)) ? rest : "";
}

/** What is at a folder that a transcript names, or stands in for it. */
interface Present {
  checkout: Checkout;
  /** When its git folder, or else the folder, was made. Empty if that is not known. */
  born: string;
}

function presentAt(cwd: string, hasOrigin: boolean): Present {
  if (isForeign(cwd)) return { checkout: { root: foreignFolder(standIn(cwd)), inode: "" }, born: "" };
  const checkout = findCheckout(hasOrigin || exists(cwd) ? cwd : standIn(cwd));
  return { checkout, born: statIfExists(checkout.git ?? checkout.root)?.birthtime?.toISOString() ?? "" };
}

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** Finds the project that a past turn belongs to, although its folder may have moved, gone or been used again. */
export class PastProjects {
  readonly #known: KnownProjects;
  readonly #only: string | undefined;
  readonly #present = new Map<string, Present>();
  readonly #places = new Map<string, { project: Project; earlier: RecordedCheckout[] }>();

  /** With `only`, the id of a project, no note is made of any other. */
  constructor(home: string, only?: string) {
    this.#only = only;
    this.#known = new KnownProjects(home);
  }

  of({ cwd, origin: url, timestamp }: Whereabouts & { cwd: string }): Project {
    const key = `${cwd} ${url}`;
    const { checkout, born } = cached(this.#present, key, () => presentAt(mounted(cwd) ?? cwd, Boolean(url)));
    const { project, earlier } = cached(this.#places, `${key} ${timestamp < born}`, () => {
      const origin = url && normaliseOrigin(url);
      // The folder says more than a URL that may since have changed, unless it was cloned only after the turn.
      const isAnother = !checkout.git || (checkout.cloned && timestamp < born && checkout.origin !== origin);
      const project = this.#known.identify(origin && isAnother ? { root: checkout.root, origin, inode: "" } : checkout);
      if (project.id === (this.#only ?? project.id)) this.#known.remember(project);
      return { project, earlier: isForeign(cwd) ? [] : this.#holders(realPath(cwd), checkout, origin) };
    });
    const then = earlier.findLast(({ at }) => at <= timestamp) ?? earlier[0];
    if (!then || then.id === project.id || (timestamp >= born && born > then.at)) return project;
    const hasJoined = earlier.some(({ id, from }) => id === project.id && from === then.id);
    if (hasJoined && !this.#known.hasStored(then.id)) return project;
    return this.#known.describe(then.id, this.#known.checkouts.findLast(({ id }) => id === then.id) ?? then);
  }

  /** The checkouts of the innermost root that has held the folder, unless a repository further in holds it now. */
  #holders(cwd: string, now: Checkout, origin: string | undefined): RecordedCheckout[] {
    const around = this.#known.checkouts.filter((it) =>
      (it.git ? relativeInside(it.root, cwd) !== undefined : it.root === cwd) &&
      (!origin || !it.origin || it.origin === origin)
    );
    const isThere = now.git && relativeInside(now.root, cwd) !== undefined;
    const depth = Math.max(isThere ? now.root.length : 0, ...around.map(({ root }) => root.length));
    return around.filter(({ root }) => root.length === depth);
  }
}
