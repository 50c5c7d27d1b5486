// Every change is worked out here, for all hosts, before anything is written.
import { exists } from "../system/files.ts";
import { dirname } from "../system/path.ts";
import { VERSION } from "../system/version.ts";
import type { HostName } from "../turns/turn.ts";
import { type Change, targetOf } from "./changes.ts";
import { homeLeftovers } from "./home_files.ts";
import { HostFiles } from "./host_files.ts";
import { inherit, type MemoryFile, originalBrain, originalSkill } from "./original.ts";
import { layoutOf, type Program, type ProgramFile } from "./program.ts";
import { isInPlace, unusedProgramPaths } from "./program_files.ts";
import { type InstallRecord, type Managed, readRecord, type Site } from "./record.ts";
import { distinctSites, hookedSites, instructionPaths, settingsPath, siteOf, wantedFiles } from "./sites.ts";

export interface Plan {
  home: string;
  /** The hosts' folders that are installed in, or uninstalled from. */
  sites: Site[];
  /** The program's files that are missing or differ. */
  program: ProgramFile[];
  changes: Change[];
  /** mo's own files and folders that go. */
  removals: string[];
  memories: MemoryFile[];
  notes: string[];
  /** The record as it is, and as it will be: none once mo is gone from every host. */
  before: InstallRecord | undefined;
  after: InstallRecord | undefined;
}

export type InstallPlan = Plan & { after: InstallRecord };

function isSame(a: Managed, b: Managed): boolean {
  return a.kind === b.kind && targetOf(a.path) === targetOf(b.path);
}

function missingFolders(path: string): string[] {
  return exists(path) || dirname(path) === path ? [] : [...missingFolders(dirname(path)), path];
}

/** Undoes `going`, apart from any file that one of `staying` shares through a link. */
function takeAll(files: HostFiles, going: Managed[], staying: Managed[]): void {
  // In reverse, so that our skill has gone by the time the original's comes back.
  for (const file of going.toReversed()) if (!staying.some((other) => isSame(file, other))) files.take(file);
}

/**
 * Installs `program` for the hosts named. Wherever mo already is, it is brought up to date too, since all share the
 * one program. @throws {UserError} if any file cannot be read or parsed.
 */
export function planInstall(home: string, hosts: HostName[], program: Program): InstallPlan {
  const before = readRecord(home);
  const earlier = before?.files ?? [];
  const sites = distinctSites([...earlier.filter(({ folder }) => exists(folder)), ...hosts.map(siteOf)]);
  const files = new HostFiles(layoutOf(home, program.kind));
  const managed: Managed[] = [];
  for (const site of sites) {
    const aside = earlier.filter(({ kind, folder }) => kind === "aside" && folder === site.folder);
    const found = [...originalSkill(site), ...originalBrain(site, earlier)]
      .filter((file) => !aside.some((other) => isSame(file, other)));
    for (const wanted of [...aside.map((file) => ({ ...file, text: "" })), ...found, ...wantedFiles(site)]) {
      const done = files.put(wanted, [...managed, ...earlier].find((other) => isSame(wanted, other)));
      if (done) managed.push(done);
    }
  }
  takeAll(files, earlier, managed);
  const { memories, imported } = inherit(home, sites, files, before?.imported ?? []);
  const changes = files.changes.list();
  const made = [...program.files, ...changes].flatMap(({ path }) => missingFolders(dirname(path)));
  const folders = [...new Set([...before?.folders ?? [], ...made])];
  return {
    home,
    sites,
    program: program.files.filter((file) => !isInPlace(file)),
    changes,
    removals: unusedProgramPaths(home, program),
    memories,
    notes: files.notes,
    before,
    after: { mo: VERSION, program: program.kind, files: managed, folders, imported },
  };
}

/** Where mo's entries would be in a folder of which there is no record. */
function likelyFiles(site: Site): Managed[] {
  const blocks = instructionPaths(site).slice(1).map((path) => ({ ...site, kind: "block" as const, path }));
  return [...wantedFiles(site), ...blocks];
}

/** Takes mo out of the hosts named, and removes the program if no other is left. */
export function planUninstall(home: string, hosts: HostName[]): Plan {
  const before = readRecord(home);
  const earlier = before?.files ?? [];
  const staying = earlier.filter(({ host }) => !hosts.includes(host));
  const going = earlier.filter(({ host }) => hosts.includes(host));
  const strays = hookedSites().filter((site) => !earlier.some(({ path }) => path === settingsPath(site)));
  const unrecorded = before ? strays.filter(({ host }) => hosts.includes(host)) : hosts.map(siteOf);
  const files = new HostFiles(layoutOf(home, before?.program ?? "bundle"));
  takeAll(files, [...going, ...unrecorded.flatMap(likelyFiles)], staying);
  const isLast = [...staying, ...strays].every(({ host }) => hosts.includes(host));
  return {
    home,
    sites: distinctSites([...going, ...unrecorded]),
    program: [],
    changes: files.changes.list(),
    removals: isLast ? [...unusedProgramPaths(home), ...homeLeftovers(home, before)] : [],
    memories: [],
    notes: files.notes,
    before,
    after: before && !isLast ? { ...before, files: staying } : undefined,
  };
}
