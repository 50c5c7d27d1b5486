// Every change is worked out here, for all hosts, before anything is written.
import { UserError } from "../system/errors.ts";
import { exists, listFolder } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";
import { VERSION } from "../system/version.ts";
import type { HostName } from "../turns/turn.ts";
import { type Change, targetOf } from "./changes.ts";
import { backupFolder, homeLeftovers, isOursAlone } from "./home_files.ts";
import { HostFiles } from "./host_files.ts";
import {
  currentFolder,
  distinctFolders,
  handlersIn,
  hookedFolders,
  instructionPaths,
  isInstalledElsewhere,
  readSettings,
  settingsPath,
  wantedFiles,
} from "./host_folders.ts";
import { inherit, type MemoryFile, originalBrain, originalSkill } from "./original.ts";
import { isInPlace, isOurProgram, unusedProgramPaths } from "./program/files.ts";
import { appFolder, layoutOf, type Program, type ProgramFile } from "./program/layout.ts";
import { type HostFolder, type InstallRecord, type ManagedFile, readRecord, recordPath } from "./record.ts";

export interface Plan {
  home: string;
  /** The hosts' folders that are installed in, or uninstalled from. */
  hostFolders: HostFolder[];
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

export interface InstallPlan extends Plan {
  after: InstallRecord;
  /** What is left for the user to do. */
  nextSteps: string[];
}

function isSame(a: ManagedFile, b: ManagedFile): boolean {
  return a.kind === b.kind && targetOf(a.path) === targetOf(b.path);
}

function missingFolders(path: string): string[] {
  return exists(path) || dirname(path) === path ? [] : [...missingFolders(dirname(path)), path];
}

/** What an install that was killed had half written, beside these files and in mo's own folders. */
function temporaryFiles(home: string, files: { path: string }[]): string[] {
  const backups = listFolder(backupFolder(home)).map(({ name }) => join(backupFolder(home), name));
  const inFolder = (folder: string, of?: string): string[] =>
    listFolder(folder).filter(({ name }) => {
      const [, original] = /^(.+)\.\d+\.tmp$/.exec(name) ?? [];
      return original && (of ?? original) === original;
    }).map(({ name }) => join(folder, name));
  const targets = new Set([recordPath(home), ...files.map(({ path }) => targetOf(path))]);
  return [
    ...[appFolder(home), ...backups].flatMap((folder) => inFolder(folder)),
    ...[...targets].flatMap((path) => inFolder(dirname(path), basename(path))),
  ];
}

/** In a home that holds other things too, such as `~/.local`: a file of someone else's under a name that mo needs. */
function foreignFile(home: string, record: InstallRecord | undefined): string | undefined {
  if (record || isOursAlone(home, record)) return undefined;
  const programs = (["binary", "bundle"] as const).map((kind) => layoutOf(home, kind).launcher);
  return programs.find((path) => exists(path) && !isOurProgram(path)) ?? [recordPath(home)].find(exists);
}

/** Undoes `going`, apart from any file that one of `staying` shares through a link. */
function takeAll(files: HostFiles, going: ManagedFile[], staying: ManagedFile[]): void {
  // In reverse, so that our skill has gone by the time the original's comes back.
  for (const file of going.toReversed()) if (!staying.some((other) => isSame(file, other))) files.take(file);
}

/**
 * Installs `program` for the hosts named. Wherever mo already is, it is brought up to date too, since all share the
 * one program. @throws {UserError} if any file cannot be read or parsed.
 */
export function planInstall(home: string, hosts: HostName[], program: Program): InstallPlan {
  const before = readRecord(home);
  const foreign = foreignFile(home, before);
  if (foreign) {
    throw new UserError(`Cannot install in "${home}": "${foreign}" is not mo's`, {
      remedy: "Move it away, or set MO_HOME to another folder. Nothing was changed.",
    });
  }
  const earlier = before?.files ?? [];
  const hostFolders = distinctFolders([...earlier.filter(({ folder }) => exists(folder)), ...hosts.map(currentFolder)]);
  const files = new HostFiles(home, layoutOf(home, program.kind));
  const managed: ManagedFile[] = [];
  for (const hostFolder of hostFolders) {
    const aside = earlier.filter(({ kind, folder }) => kind === "aside" && folder === hostFolder.folder);
    const found = [...originalSkill(hostFolder), ...originalBrain(hostFolder, earlier)]
      .filter((file) => !aside.some((other) => isSame(file, other)));
    for (const wanted of [...aside.map((file) => ({ ...file, text: "" })), ...found, ...wantedFiles(hostFolder)]) {
      const done = files.put(wanted, [...managed, ...earlier].find((other) => isSame(wanted, other)));
      if (done) managed.push(done);
    }
  }
  takeAll(files, earlier, managed);
  const { memories, imported } = inherit(home, hostFolders, files, before?.imported ?? []);
  const changes = files.changes.list();
  const made = [...program.files, ...changes].flatMap(({ path }) => missingFolders(dirname(path)));
  const folders = [...new Set([...before?.folders ?? [], ...made])];
  return {
    home,
    hostFolders,
    program: program.files.filter((file) => !isInPlace(file)),
    changes,
    removals: [...unusedProgramPaths(home, program), ...temporaryFiles(home, [...earlier, ...managed, ...changes])],
    memories,
    notes: files.notes,
    nextSteps: files.nextSteps,
    before,
    after: { mo: VERSION, program: program.kind, files: managed, folders, imported },
  };
}

/** Where mo's entries would be in a folder of which there is no record. */
function likelyFiles(hostFolder: HostFolder): ManagedFile[] {
  const blocks = instructionPaths(hostFolder).slice(1).map((path) => ({ ...hostFolder, kind: "block" as const, path }));
  return [...wantedFiles(hostFolder), ...blocks];
}

/** Takes mo out of the hosts named, and removes the program if no other is left. */
export function planUninstall(home: string, hosts: HostName[]): Plan {
  const before = readRecord(home);
  const earlier = before?.files ?? [];
  const staying = earlier.filter(({ host }) => !hosts.includes(host));
  const going = earlier.filter(({ host }) => hosts.includes(host));
  // With no record, hooks that start another copy are taken for those of a home that has been moved.
  const strays = hookedFolders().filter((found) =>
    !earlier.some(({ path }) => path === settingsPath(found)) &&
    !(before &&
      handlersIn(readSettings(settingsPath(found)), found.host).some((hook) => isInstalledElsewhere(hook, home)))
  );
  const unrecorded = before ? strays.filter(({ host }) => hosts.includes(host)) : hosts.map(currentFolder);
  const files = new HostFiles(home, layoutOf(home, before?.program ?? "bundle"));
  const takenOver = going.filter((file) => file.kind === "settings" && files.isTakenOver(file));
  const own = going.filter(({ folder }) => !takenOver.some((other) => other.folder === folder));
  const taken = [...own, ...unrecorded.flatMap(likelyFiles)];
  takeAll(files, taken, staying);
  const isLast = [...staying, ...strays].every(({ host }) => hosts.includes(host));
  const program = isLast && !foreignFile(home, before) ? unusedProgramPaths(home) : [];
  return {
    home,
    hostFolders: distinctFolders([...going, ...unrecorded]),
    program: [],
    changes: files.changes.list(),
    removals: [...temporaryFiles(home, taken), ...program, ...isLast ? homeLeftovers(home, before) : []],
    memories: [],
    notes: files.notes,
    before,
    after: before && !isLast ? { ...before, files: staying } : undefined,
  };
}
