// What the original Meta-Orchestrator left in a host's folder. All of it is read, and none deleted.
import { BRAIN_ROLE } from "../brain/roles.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { readImport } from "../patterns/exchange/import.ts";
import { describeError, UserError } from "../system/errors.ts";
import { exists, readTextIfExists } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { join } from "../system/path.ts";
import { userFolder, workflowFilesIn } from "../workflow/folders.ts";
import { summariseErrors } from "../workflow/problem.ts";
import { readWorkflowFile } from "../workflow/read_file.ts";
import { withoutBlock } from "./block.ts";
import { ASIDE, type HostFiles } from "./host_files.ts";
import { instructionPaths, type WantedFile } from "./host_folders.ts";
import type { HostFolder, ManagedFile } from "./record.ts";

export interface MemoryFile {
  path: string;
  text: string;
}

export interface OriginalData {
  memories: MemoryFile[];
  /** The hashes of all that has been imported, this time or before. */
  imported: string[];
}

const rootOf = ({ folder }: HostFolder): string => join(folder, "skills", "meta-orchestrator");

/** The original's skill, which has the name of ours and tells the model to call scripts and write markers. */
export function originalSkill(hostFolder: HostFolder): WantedFile[] {
  const path = join(rootOf(hostFolder), "SKILL.md");
  const isOriginal = /orchestrator\.py|<!-- meta-orchestrator:/.test(readTextIfExists(path) ?? "");
  return isOriginal && !exists(path + ASIDE) ? [{ ...hostFolder, kind: "aside", path, text: "" }] : [];
}

/**
 * The original claude-brain skill and its agent. They have the names of ours, and would run without mo's records.
 * They are known by the notes folder that they speak of. Ours speak of it too, so what mo put there is passed over.
 */
export function originalBrain(hostFolder: HostFolder, earlier: ManagedFile[]): WantedFile[] {
  const paths = [
    join(hostFolder.folder, "skills", "claude-brain", "SKILL.md"),
    join(hostFolder.folder, "agents", "claude-brain.md"),
  ];
  return paths.filter((path) => {
    const text = readTextIfExists(path)?.replaceAll("\r\n", "\n") ?? "";
    const isOurs = earlier.some((file) => file.path === path) || text === BRAIN_ROLE.definition ||
      text.includes("brain step start");
    return HOSTS[hostFolder.host].abilities.dispatchesBrain && text.includes("Notes/auto") && !isOurs &&
      !exists(path + ASIDE);
  }).map((path) => ({ ...hostFolder, kind: "aside", path, text: "" }));
}

function copyWorkflows(
  home: string,
  hostFolder: HostFolder,
  { changes, notes }: HostFiles,
  imported: Set<string>,
): void {
  const [folder, library] = [join(rootOf(hostFolder), "workflows"), userFolder(home)];
  const copied: string[] = [];
  for (const name of workflowFilesIn(folder)) {
    const { path, text, workflow, problems } = readWorkflowFile(join(folder, name));
    if (imported.has(shortHash(text))) continue;
    const present = changes.read(join(library, name))?.text;
    if (!workflow) notes.push(`${path} is not imported: ${summariseErrors(problems)}`);
    else if (present !== undefined && present !== text) {
      notes.push(`${path} is not imported: ${library} has another file of that name.`);
    } else {
      if (present === undefined) copied.push(workflow.name);
      changes.replace(join(library, name), changes.read(path));
      imported.add(shortHash(text));
    }
  }
  if (copied.length > 0) notes.push(`The original's workflows are copied to ${library}: ${copied.join(", ")}.`);
}

function readMemories(hostFolder: HostFolder, imported: Set<string>): MemoryFile[] {
  const paths = [join("scripts", "pattern-memory.yaml"), join(".claude", ".pattern-memory.yaml")];
  return paths.map((name) => join(rootOf(hostFolder), name)).flatMap((path) => {
    const text = readTextIfExists(path, { strict: true });
    if (text === undefined || imported.has(shortHash(text))) return [];
    try {
      readImport(text, path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(describeError(error), {
        remedy: "The .bak beside it may be sound; or move it away to install without it. Nothing was changed.",
      });
    }
    imported.add(shortHash(text));
    return [{ path, text }];
  });
}

/** Plans the copying of the original's workflows, and finds its memory. @throws {UserError} if that is malformed. */
export function inherit(home: string, hostFolders: HostFolder[], files: HostFiles, before: string[]): OriginalData {
  const imported = new Set(before);
  const memories = hostFolders.flatMap((hostFolder) => {
    copyWorkflows(home, hostFolder, files, imported);
    const [path = ""] = instructionPaths(hostFolder);
    if (/<!-- meta-orchestrator: sig=|orchestrator\.py/.test(withoutBlock(files.changes.read(path)?.text ?? ""))) {
      files.notes.push(`${path} has lines for the original outside the managed block. Remove them by hand.`);
    }
    return readMemories(hostFolder, imported);
  });
  return { memories, imported: [...imported] };
}
