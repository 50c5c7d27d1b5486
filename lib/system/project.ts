// What a project is. `lib/projects` tells which one a folder belongs to.
import type { Damage } from "./damage.ts";
import type { Checkout } from "./git/checkout.ts";

/** A checkout as it was when mo first saw it, or saw that it had changed. */
export interface RecordedCheckout extends Checkout {
  id: string;
  at: string;
  /** Its origin is another project's, and both had something stored by then. */
  apart?: boolean | undefined;
  /** The origin that the project gave up here. */
  left?: string | undefined;
  /** The project that this checkout belonged to until now. */
  from?: string | undefined;
}

/** What clones, worktrees and subfolders of one repository have in common, and where this one keeps its files. */
export interface Project {
  /** The key under which memory and trust file the project. */
  id: string;
  /** The normalised `origin` URL, else the common git folder, else the folder itself. */
  identity: string;
  name: string;
  /** The current worktree's root. */
  root: string;
  /** The home folder has no library of its own: its `.mo` is the user's. */
  isHome: boolean;
  /** What the record does not know yet about this checkout. */
  news?: RecordedCheckout | undefined;
  /** Set if the record is damaged, so that `id` may be wrong. */
  damage?: Damage | undefined;
}

/** Where a command or hook acts: mo's home and one project. */
export interface Scope {
  home: string;
  project: Project;
}
