import { importMemory, readImport } from "../patterns/exchange/import.ts";
import { exists, makePrivateFolder, replaceFile } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";
import type { Project } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { applyChanges, type Change } from "./changes.ts";
import { backupFolder } from "./home_files.ts";
import type { InstallPlan, Plan } from "./plan.ts";
import { removeProgramPaths, writeProgram } from "./program/files.ts";
import { type InstallRecord, writeRecord } from "./record.ts";

/** Copies the user's files as they are, and says where to. */
function backUp(home: string, changes: Change[]): string[] {
  const folder = join(backupFolder(home), isoNow().replace(/[:.]/g, "-"));
  const saved = changes.filter(({ needsBackup, before }) => needsBackup && before);
  for (const [i, { path, before = "" }] of saved.entries()) {
    makePrivateFolder(folder);
    const copy = join(folder, basename(path));
    replaceFile(exists(copy) ? `${copy}.${i}` : copy, before, { mode: 0o600 });
  }
  return saved.length > 0 ? [`Your files as they were: ${folder}`] : [];
}

function removeIfEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      if (Deno.lstatSync(folder).isDirectory) Deno.removeSync(folder);
    } catch {
      // It has gone already, or holds something.
    }
  }
}

function removeOwn(paths: string[]): string[] {
  return removeProgramPaths(paths).map((path) => `${path} is in use. Delete it once it no longer is.`);
}

/** The record while an install is under way. It covers both states, so that one that is cut off can still be undone. */
function interimRecord({ before, after }: InstallPlan): InstallRecord {
  const earlier = before?.files ?? [];
  const stale = earlier.filter(({ path }) => !after.files.some((file) => file.path === path));
  const files = after.files.map((file) => {
    const rules = earlier.find(({ path }) => path === file.path)?.rules;
    return rules ? { ...file, rules: [...new Set([...rules, ...file.rules ?? []])] } : file;
  });
  return { ...after, files: [...stale, ...files], imported: before?.imported ?? [] };
}

/** Carries out an install, with the original's memory filed under `project`, and gives what the user should know. */
export async function applyInstall(plan: InstallPlan, project: Project): Promise<string[]> {
  const { home, before, after } = plan;
  Deno.mkdirSync(dirname(home), { recursive: true });
  makePrivateFolder(home);
  const notes = backUp(home, plan.changes);
  const interim = interimRecord(plan);
  writeRecord(home, interim);
  try {
    writeProgram(home, plan.program);
    applyChanges(plan.changes);
  } catch (error) {
    writeRecord(home, { ...interim, files: before?.files ?? [] });
    removeIfEmpty(after.folders);
    throw error;
  }
  for (const { path, text } of plan.memories) {
    const { patterns, added, decisions } = await importMemory({ home, project }, readImport(text, path));
    if (patterns + added === 0) continue;
    notes.push(
      `Imported the original's memory (routines: ${patterns}, new requests: ${added}, new decisions: ${decisions}). ` +
        `It knows no projects, so it is filed under ${project.root}. ` +
        `For another project, run there: mo memory import "${path}"`,
    );
  }
  writeRecord(home, after);
  return [...notes, ...removeOwn(plan.removals)];
}

/** Carries out an uninstall, deleting `data` as well, and gives what the user should know. */
export function applyUninstall({ home, changes, removals, before, after }: Plan, data: string[] = []): string[] {
  const notes = after ? backUp(home, changes) : [];
  applyChanges(changes);
  const folders = before?.folders ?? [];
  notes.push(...removeOwn([...removals, ...data]));
  // With no record, the only folders known to be ours are those named after what was in them.
  const skills = changes.filter(({ path }) => basename(path) === "SKILL.md").map(({ path }) => dirname(path));
  removeIfEmpty([...folders, ...before ? [] : skills, ...basename(home) === ".mo" ? [join(home, "bin"), home] : []]);
  if (after) writeRecord(home, { ...after, folders: folders.filter(exists) });
  return notes;
}
