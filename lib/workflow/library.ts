import { versionOf } from "../projects/accepted.ts";
import { readTrust, type Trust } from "../projects/trust.ts";
import { UserError } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import { basename, join, resolve } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { closestName, suggest } from "../text/spelling.ts";
import { builtInPath, projectFolder, type Source, userFolder, withoutEnding, workflowFilesIn } from "./folders.ts";
import { type IndexNotice, unnoticed } from "./index/notices.ts";
import { rank } from "./precedence.ts";
import { fileError, type Problem, summariseErrors } from "./problem.ts";
import { type CheckedFile, checkText, readWorkflowFile } from "./read_file.ts";
import { STARTERS } from "./starters.ts";
import { NEEDS_NO_TRUST, type Standing, standingOf } from "./versions.ts";
import type { Workflow } from "./workflow.ts";

export interface LibraryEntry extends Standing {
  name: string;
  source: Source;
  /** Absolute, or `built-in:FILE`. */
  path: string;
  text: string;
  workflow: Workflow;
  enabled: boolean;
}

export interface BrokenFile {
  source: Source;
  path: string;
  problems: Problem[];
}

export interface Library {
  /** The workflow in force under each name, then the untrusted files, which hide nothing. */
  entries: LibraryEntry[];
  /** Those hidden by a workflow of the same name from a nearer source. */
  shadowed: LibraryEntry[];
  broken: BrokenFile[];
}

export type SourcedFile = CheckedFile & { source: Source };

function readFolder(folder: string | undefined, source: Source): SourcedFile[] {
  return workflowFilesIn(folder).map((name) => ({ ...readWorkflowFile(join(folder ?? "", name)), source }));
}

/** Every file of the library, validated, nearest source first. */
export function readLibraryFiles(scope: Scope): SourcedFile[] {
  const starters = Object.entries(STARTERS).map(([name, text]) => checkText(text, builtInPath(name)));
  return [
    ...readFolder(projectFolder(scope), "project"),
    ...readFolder(userFolder(scope.home), "user"),
    ...starters.map((file) => ({ ...file, source: "built-in" as const })),
  ];
}

/** The problem of a file whose workflow's name is taken in its folder. */
export function clashProblem(path: string, message: string): Problem {
  return fileError(path, message, "Rename one of the two workflows, or remove one.");
}

function noDecisions(): Trust {
  return { files: new Map(), disabled: new Set() };
}

function entryOf({ source, path, text }: SourcedFile, workflow: Workflow, trust: Trust): LibraryEntry {
  const standing = source === "project"
    ? standingOf(trust.files.get(basename(path)), { text, workflow })
    : NEEDS_NO_TRUST;
  return {
    name: workflow.name,
    source,
    path,
    text,
    workflow,
    ...standing,
    enabled: !trust.disabled.has(workflow.name),
  };
}

/** One file of the library as it is now, if it is valid. Its standing is that of the very text that was read. */
export function readEntry(
  scope: Scope,
  { path, source }: { path: string; source: Source },
): Omit<LibraryEntry, "enabled"> | undefined {
  const starter = Object.entries(STARTERS).find(([name]) => builtInPath(name) === path)?.[1];
  const file = starter === undefined ? readWorkflowFile(path) : checkText(starter, path);
  if (!file.workflow) return undefined;
  return entryOf({ ...file, source }, file.workflow, source === "project" ? readTrust(scope) : noDecisions());
}

function assemble(files: SourcedFile[], trust: Trust): Library {
  const valid: LibraryEntry[] = [];
  const broken: BrokenFile[] = [];
  for (const file of files) {
    if (file.workflow) valid.push(entryOf(file, file.workflow, trust));
    else broken.push({ source: file.source, path: file.path, problems: file.problems });
  }
  const { winners, shadowed, clashes } = rank(valid.filter(({ trusted }) => trusted));
  for (const { loser: { source, path }, message } of clashes) {
    broken.push({ source, path, problems: [clashProblem(path, message)] });
  }
  return { entries: [...winners, ...valid.filter(({ trusted }) => !trusted)], shadowed, broken };
}

/** The project's, the user's and the built-in workflows, in that order of precedence. It writes nothing. */
export function loadLibrary(scope: Scope): Library {
  return assemble(readLibraryFiles(scope), readTrust(scope));
}

/** The absolute path of a folder that `--workflows-dir` names. */
export function existingFolder(dir: string): string {
  if (statIfExists(dir)?.isDirectory) return resolve(dir);
  throw new UserError(`Cannot read workflows from "${dir}": no such folder`, {
    remedy: "Give --workflows-dir a folder that exists.",
  });
}

/** One folder as the whole library, counted as the user's own. @throws {UserError} if there is no such folder. */
export function loadFolder(dir: string): Library {
  return assemble(readFolder(existingFolder(dir), "user"), noDecisions());
}

function isFileOf(name: string, { path, source }: LibraryEntry | BrokenFile): boolean {
  const file = source === "built-in" ? builtInPath(name) : name;
  return [path, basename(path), withoutEnding(basename(path))].includes(file) || [name, resolve(name)].includes(path);
}

/**
 * The file that a workflow's name, a file's name or a path stands for, from the nearest source that has one, even if
 * it is broken or untrusted. That is the one to change or read; `findWorkflow` gives the one to use.
 * @throws {UserError} with a spelling suggestion.
 */
export function lookUp({ entries, shadowed, broken }: Library, name: string): LibraryEntry | BrokenFile {
  for (const source of ["project", "user", "built-in"]) {
    const files = [...entries, ...shadowed, ...broken].filter((file) => file.source === source);
    const found = files.find((file) => "name" in file && file.name === name) ??
      files.find((file) => isFileOf(name, file));
    if (found) return found;
  }
  const names = entries.map((entry) => entry.name);
  const meant = closestName(name, names);
  throw new UserError(`Cannot find the workflow "${name}"`, {
    remedy: suggest(name, names, "`mo list` shows them all."),
    known: ["noWorkflow", name, meant],
  });
}

/** The entry itself. @throws {UserError} for a broken file. */
export function usable(found: LibraryEntry | BrokenFile): LibraryEntry {
  if ("workflow" in found) return found;
  throw new UserError(`Cannot use "${found.path}": ${summariseErrors(found.problems)}`, {
    remedy: "`mo validate` lists every problem.",
    known: ["invalidWorkflow", found.path, summariseErrors(found.problems)],
  });
}

/**
 * The workflow in force under a name, else the one that a file's name or path stands for. Check `trusted` before use.
 * @throws {UserError} if there is none, or it is broken.
 */
export function findWorkflow(scope: Scope, name: string): LibraryEntry {
  const library = loadLibrary(scope);
  return library.entries.find((entry) => entry.name === name) ?? usable(lookUp(library, name));
}

/** The notice of a change to this file, unless there is none or the user has had it. */
export function untoldChange(
  scope: Scope,
  { path, text, changed }: Pick<LibraryEntry, "path" | "text" | "changed">,
): IndexNotice[] {
  return unnoticed(scope, changed ? [{ kind: "changed", path, detail: versionOf(text) }] : []);
}
