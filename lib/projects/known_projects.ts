// Which project a folder belongs to. A project's id never changes: the record of checkouts leads back to it.
import { projectsInStore } from "../memory/stored_projects.ts";
import type { Damage } from "../system/damage.ts";
import { exists, listFolder, realPath } from "../system/files.ts";
import { type Checkout, findCheckout, inodeOf, mainFolderOf } from "../system/git/checkout.ts";
import { formatOneOrigin } from "../system/git/origin.ts";
import { shortHash } from "../system/hash.ts";
import { moHome, userHome } from "../system/home.ts";
import { basename, isWindows, join } from "../system/path.ts";
import type { Project, RecordedCheckout, Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { readProjectRecord, recordCheckout } from "./project_record.ts";
import { projectsWithTrust } from "./trust.ts";

type Membership = Pick<RecordedCheckout, "id" | "apart" | "left" | "from">;

/** In mo's home: a file of private rules for each project, named by its id. */
export const PROJECT_RULES_FOLDER = "rules";

const idOf = (identity: string): string => shortHash(isWindows ? identity.toLowerCase() : identity);
const identityOf = ({ origin, git, root }: Checkout): string => origin ?? git ?? root;

export function nameOf(checkout: Checkout): string {
  const identity = identityOf(checkout);
  return basename(identity.replace(/[\\/]\.git$/, "")) || identity;
}

/** The projects that one home knows, as read once. */
export class KnownProjects {
  readonly checkouts: RecordedCheckout[] = [];
  readonly damage: Damage | undefined;
  readonly #home: string;
  /** The project that a new clone of each origin joins. */
  readonly #owners = new Map<string, string>();
  #stored: Set<string> | undefined;

  constructor(home: string) {
    const { checkouts, damage } = readProjectRecord(home);
    this.#home = home;
    this.damage = damage;
    for (const entry of checkouts) this.#add(entry);
  }

  /** The project of a checkout. This writes nothing, and gives the same id before and after `remember`. */
  identify(checkout: Checkout): Project {
    if (!checkout.inode) return this.describe(this.#idOfGone(checkout), checkout);
    const before = this.#lastRecorded(checkout);
    // An origin that was removed may be on its way to being replaced, so the last one stands.
    const now = { ...checkout, origin: checkout.origin ?? before?.origin };
    const membership = this.#membership(now, before);
    const here = this.checkouts.findLast(({ root, inode }) => root === now.root && inode === now.inode);
    const isKnown = [here, before].every((it) =>
      it?.id === membership.id && it.origin === now.origin && it.git === now.git && it.reflog === now.reflog
    );
    const news = isKnown ? undefined : { ...membership, at: isoNow(), ...now };
    return { ...this.describe(membership.id, checkout), news };
  }

  describe(id: string, checkout: Checkout): Project {
    const { root } = checkout;
    const isHome = root === realPath(userHome());
    return { id, identity: identityOf(checkout), name: nameOf(checkout), root, isHome, damage: this.damage };
  }

  remember(project: Project): void {
    if (project.news) this.#add(project.news);
    rememberProject({ home: this.#home, project });
  }

  /** Whether it has memory, trust or rules. This is needed only when a checkout is new or has changed its origin. */
  hasStored(id: string): boolean {
    this.#stored ??= new Set([
      ...projectsInStore(this.#home),
      ...projectsWithTrust(this.#home),
      ...listFolder(join(this.#home, PROJECT_RULES_FOLDER)).map(({ name }) => name.replace(/\.yaml$/, "")),
    ]);
    return this.#stored.has(id);
  }

  #add(entry: RecordedCheckout): void {
    const { id, origin, apart, left } = entry;
    this.checkouts.push(entry);
    if (left && this.#owners.get(left) === id) this.#owners.delete(left);
    if (origin && !apart) this.#owners.set(origin, id);
  }

  /** This very git folder, wherever it was then; or the plain folder that it has grown in. */
  #lastRecorded(checkout: Checkout): RecordedCheckout | undefined {
    const { git, root, inode, reflog, cloned } = checkout;
    const same = this.checkouts.findLast((it) => it.inode === inode);
    // A plain folder passes its project on to one repository. Whatever comes after that in its place is another.
    const isPlain = ({ id }: RecordedCheckout): boolean => !this.checkouts.some((it) => it.git && it.id === id);
    if (!git) return same ?? this.#stillInPlace((it) => it.root === root && isPlain(it));
    const copied = (it: RecordedCheckout): boolean => it.reflog === reflog && (it.git === git || !exists(it.git ?? ""));
    const known = same ?? (reflog ? this.#stillInPlace(copied) : undefined);
    if (known || cloned) return known;
    const folder = mainFolderOf(checkout);
    const current = inodeOf(folder);
    // Some file systems give a folder a new time of birth when it gains an entry.
    const isReborn = (it: RecordedCheckout): boolean =>
      it.root === folder && it.inode.split("-")[0] === current.split("-")[0];
    return this.checkouts.findLast((it) => (it.inode === current || isReborn(it)) && isPlain(it));
  }

  /** The last entry that fits, among those of folders that have not been seen anywhere else since. */
  #stillInPlace(fits: (entry: RecordedCheckout) => boolean): RecordedCheckout | undefined {
    const latest = new Map(this.checkouts.map((it) => [it.inode, it]));
    return this.checkouts.findLast((it) => latest.get(it.inode) === it && fits(it));
  }

  /** Which project the checkout is in now, given the one that it was in before and the one that has its origin. */
  #membership(checkout: Checkout, before: RecordedCheckout | undefined): Membership {
    const { origin } = checkout;
    if (before && (!origin || (origin === before.origin && before.apart))) {
      return { id: before.id, apart: before.apart };
    }
    const owner = origin && this.#ownerOf(origin);
    const own = before?.id ?? this.#unrecordedId(checkout);
    if (own === undefined && owner) return { id: owner };
    if (own === undefined) {
      return { id: this.#unusedId(checkout), from: origin && this.checkouts.findLast((it) => it.left === origin)?.id };
    }
    const staysWithOrigin = before && origin === before.origin;
    if (owner === own && staysWithOrigin) return { id: own };
    if (staysWithOrigin) return { id: owner || this.#unusedId(checkout), from: own };
    const left = before?.apart ? undefined : before?.origin;
    if (!owner || owner === own) return { id: own, left };
    if (!this.hasStored(own)) return { id: owner, from: own };
    return { id: own, left, apart: this.hasStored(owner) || undefined };
  }

  #ownerOf(origin: string): string | undefined {
    return this.#owners.get(origin) ?? [idOf(origin)].find((id) => !this.#isTaken(id) && this.hasStored(id));
  }

  /** The id under which something was stored before there was a record: the hash of what the checkout is, or was. */
  #unrecordedId(checkout: Checkout): string | undefined {
    const { git, root, origin, cloned } = checkout;
    const earlier = git && !cloned ? [git, mainFolderOf(checkout)] : [];
    const written = git && formatOneOrigin(git);
    const isShared = (id: string): boolean =>
      origin !== undefined && this.checkouts.findLast((it) => it.id === id)?.origin === origin;
    return [written || git || root, ...earlier].map(idOf)
      .find((id) => (!this.#isTaken(id) || (written && id === idOf(written) && isShared(id))) && this.hasStored(id));
  }

  #idOfGone({ origin, git, root }: Checkout): string {
    const seen = this.checkouts.findLast((it) => origin ? it.origin === origin : it.root === root);
    return (origin && this.#owners.get(origin)) || seen?.id || idOf(origin ?? git ?? root);
  }

  #unusedId(checkout: Checkout): string {
    let id = idOf(identityOf(checkout));
    while (this.#isTaken(id)) id = shortHash(id);
    return id;
  }

  #isTaken(id: string): boolean {
    return this.checkouts.some((it) => it.id === id);
  }
}

/** The project that a folder belongs to, read from git's files and mo's record. It writes nothing. */
export function findProject(folder: string, home: string = moHome()): Project {
  return new KnownProjects(home).identify(findCheckout(folder));
}

/** Notes where a project is now, so that it is found again after a change. Not for commands that a model runs. */
export function rememberProject({ home, project: { news, damage } }: Scope): void {
  if (news && !damage) recordCheckout(home, news);
}
