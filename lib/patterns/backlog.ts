// Notes of transcripts that a hook could not finish, for a later hook to pick up. They need no lock.
import { listFolder, makePrivateFolder, readJsonObject, removeIfExists, replaceFile } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { asString } from "../system/json.ts";
import { join } from "../system/path.ts";

export interface BacklogEntry {
  transcript: string;
  projectId: string;
  /** The project's folder, to tell whether the user has come to ignore it since. */
  root: string;
}

function notePath(home: string, transcript: string): string {
  return join(home, "backlog", `${shortHash(transcript)}.json`);
}

export function addToBacklog(home: string, note: BacklogEntry): void {
  makePrivateFolder(home);
  replaceFile(notePath(home, note.transcript), JSON.stringify(note), { disposable: true });
}

export function removeFromBacklog(home: string, transcript: string): void {
  removeIfExists(notePath(home, transcript));
}

export function readBacklog(home: string): BacklogEntry[] {
  return listFolder(join(home, "backlog")).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }) => readJsonObject(join(home, "backlog", name)))
    .map((note) => ({
      transcript: asString(note.transcript),
      projectId: asString(note.projectId),
      root: asString(note.root),
    }))
    .filter(({ transcript, projectId }) => transcript && projectId);
}
