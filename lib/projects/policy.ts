// What may be recorded: pauses, ignored projects and ignore words, now and at any past time. In doubt, nothing may.
import { type Config, configPath, DEFAULT_CONFIG, readConfig } from "../system/config.ts";
import { type Damage, damageAt, DamageError, REPAIR_COMMAND } from "../system/damage.ts";
import { describeError } from "../system/errors.ts";
import { EncodingError, statIfExists } from "../system/files.ts";
import { findCheckout, mainFolderOf } from "../system/git/checkout.ts";
import { normaliseOrigin } from "../system/git/origin.ts";
import { dirname, isAbsolute, join, relativeInside } from "../system/path.ts";
import { isPaused, overlaps, pausesPath, type Period, readPauses } from "../system/pauses.ts";
import type { Project, RecordedCheckout } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { KnownProjects, nameOf } from "./known_projects.ts";
import { folderOf, followConfig, lookAt, type OptOut, optOutsPath, readHistory, writeHistory } from "./opt_outs.ts";
import { readProjectRecord } from "./project_record.ts";

/** The user's standing wishes about what is recorded. It is plain JSON. */
export interface Policy {
  home: string;
  config: Config;
  pauses: Period[];
  optOuts: OptOut[];
  /** Where projects have been seen, if any was ever ignored. */
  checkouts: RecordedCheckout[];
  /** When mo was first used here, if the system says. */
  firstUse?: string | undefined;
  /** Set if one of the files behind all this cannot be read. Nothing is recorded then. */
  damage?: Damage | undefined;
}

/** A project, of which the id is enough if the record knows it. */
export type Subject = Pick<Project, "id"> & Partial<Project>;

/** Notes the project in each ignored folder, so that it is known under any other, and gives its id to the `named`. */
function withProjects(home: string, optOuts: OptOut[], named: string[]): OptOut[] {
  const known = new KnownProjects(home);
  return optOuts.flatMap((optOut) => {
    const folder = optOut.to ? undefined : folderOf(optOut);
    const { path, inode } = folder ? lookAt(folder) : { path: "", inode: "" };
    if (!inode) return optOut;
    const project = known.identify(findCheckout(path));
    known.remember(project);
    const isBound = optOuts.some((it) => !it.to && it.entry === optOut.entry && it.project === project.id);
    if (!named.includes(optOut.entry) || project.root !== path || isBound) return optOut;
    const bound = { ...optOut, inode, project: project.id };
    return optOut.project ? [optOut, { ...bound, from: isoNow() }] : bound;
  });
}

function load(home: string, named?: string[]): Policy {
  let damage: Damage | undefined;
  const attempt = <T>(path: string, read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      const fault = error instanceof EncodingError
        ? { line: error.line, text: `it is not ${error.encoding}` }
        : { line: 1, text: describeError(error) };
      damage ??= error instanceof DamageError ? error.damage : { path, ...fault };
      return undefined;
    }
  };
  const stored = attempt(optOutsPath(home), () => readHistory(home));
  const isHistoryWhole = !damage;
  const config = attempt(configPath(home), () => {
    // An empty file gives the defaults, but it is also what a full disk leaves of one.
    const isEmptied = stored?.optOuts.some(({ to }) => !to) && statIfExists(configPath(home))?.size === 0;
    if (isEmptied) throw new DamageError(damageAt(configPath(home), "", 0, REPAIR_COMMAND));
    return readConfig(home);
  });
  const pauses = attempt(pausesPath(home), () => readPauses(home)) ?? [];
  let history = attempt(configPath(home), () => followConfig(home, stored, config)) ?? { optOuts: [] };
  if (named && isHistoryWhole && (history !== stored || named.length > 0)) {
    try {
      history = { ...history, optOuts: withProjects(home, history.optOuts, named) };
      writeHistory(home, history);
    } catch {
      // Nothing else can be stored in this home either, and the next reading comes to the same history.
    }
  }
  const { optOuts } = history;
  const record = optOuts.some(({ setting }) => setting === "ignored_projects") ? readProjectRecord(home) : undefined;
  const checkouts = record?.checkouts ?? [];
  const firstUse = attempt(home, () => statIfExists(home)?.birthtime?.toISOString());
  return {
    home,
    firstUse,
    config: config ?? DEFAULT_CONFIG,
    pauses,
    optOuts,
    checkouts,
    damage: damage ?? record?.damage,
  };
}

/** The policy as it stands. It writes nothing and never throws. */
export function readPolicy(home: string): Policy {
  return load(home);
}

/** The same, having stored any change to the opt-outs. `named` are entries that the user has just given. */
export function updatePolicy(home: string, named: string[] = []): Policy {
  return load(home, named);
}

/** Where a project has been seen, and so the projects that it came out of while an opt-out begun at `since` held. */
function placesOf({ id, news }: Subject, checkouts: RecordedCheckout[], since: string): RecordedCheckout[] {
  const ids = new Set([id]);
  return [...checkouts, ...news ? [news] : []].reverse().filter((it) => {
    if (ids.has(it.id) && it.from && it.at >= since) ids.add(it.from);
    return ids.has(it.id);
  });
}

function isInside(folder: string, path: string | undefined): boolean {
  return path !== undefined && relativeInside(folder, path) !== undefined;
}

function isBelowInode(inode: string, path: string): boolean {
  if (!isAbsolute(path) || path.length > 4096) return false;
  return lookAt(path).inode === inode || (dirname(path) !== path && isBelowInode(inode, dirname(path)));
}

function covers(optOut: OptOut, project: Subject, cwd: string | undefined, checkouts: RecordedCheckout[]): boolean {
  const { entry, inode, project: bound } = optOut;
  const places = placesOf(project, checkouts, optOut.from);
  const written = folderOf(optOut);
  if (written === undefined) {
    const origin = normaliseOrigin(entry).toLowerCase();
    return entry === project.name || origin === project.identity ||
      places.some((it) => entry === nameOf(it) || origin === it.origin);
  }
  const folder = lookAt(written).path;
  const isAt = ({ root }: RecordedCheckout): boolean => relativeInside(folder, root) === "";
  if (bound && (project.id === bound || places.some(({ id }) => id === bound))) return true;
  if (bound && places.some((it) => isAt(it) && it.cloned)) return false;
  const here = cwd ?? project.root;
  const paths = [here, project.root, project.identity, ...places.map(mainFolderOf)];
  if (places.some(isAt) || paths.some((path) => isInside(folder, path) || isInside(written, path))) return true;
  // Part of a repository is the same part in each of its worktrees and clones.
  const parts = places.flatMap(({ git, root }) => git && relativeInside(root, folder) || []);
  return parts.some((part) => places.some(({ root }) => isInside(join(root, part), here))) ||
    Boolean(inode && here && isBelowInode(inode, here));
}

/** The entries of `ignored_projects` that now cover this project, or the folder `cwd` of it. */
export function ignoringEntries(project: Subject, { optOuts, checkouts }: Policy, cwd?: string): OptOut[] {
  return optOuts.filter((it) => !it.to && it.setting === "ignored_projects" && covers(it, project, cwd, checkouts));
}

export function isIgnored(project: Subject, policy: Policy, cwd?: string): boolean {
  return ignoringEntries(project, policy, cwd).length > 0;
}

/** False while mo is paused, in an ignored project, and while it cannot tell. */
export function isRecording(project: Subject, policy: Policy, cwd?: string): boolean {
  return !policy.damage && !project.damage && !isPaused(policy.pauses) && !isIgnored(project, policy, cwd);
}

/** @throws {DamageError} if the policy, or which project this is, is in doubt. */
export function assertReadable(project: Subject, policy: Policy): void {
  const damage = policy.damage ?? project.damage;
  if (damage) throw new DamageError(damage);
}

/** When a turn was made. */
interface Span {
  timestamp: string;
  endedAt: string;
}

/** The opt-outs that hold for a turn: all that are in force, and those that were at any moment of it. */
function holdingFor({ timestamp, endedAt }: Span, { optOuts }: Policy, setting: OptOut["setting"]): OptOut[] {
  return optOuts.filter((it) => it.setting === setting && (!it.to || overlaps(timestamp, endedAt, [it])));
}

export function wasIgnored(project: Subject, policy: Policy, turn: Span & { cwd?: string | undefined }): boolean {
  return holdingFor(turn, policy, "ignored_projects").some((it) => covers(it, project, turn.cwd, policy.checkouts));
}

/** The settings, with the ignore words that hold for this turn. */
export function configFor(turn: Span, policy: Policy): Config {
  if (policy.optOuts.length === 0) return policy.config;
  return { ...policy.config, ignore_words: holdingFor(turn, policy, "ignore_words").map(({ entry }) => entry) };
}
