// Notes of transcripts that a hook could not finish, for a later hook to pick up. They need no lock.
import { listFolder, makePrivateFolder, readTextIfExists, removeIfExists, replaceFile } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { asObject, asString, parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";

export interface Unfinished {
  transcript: string;
  projectId: string;
}

function notePath(home: string, transcript: string): string {
  return join(home, "backlog", `${shortHash(transcript)}.json`);
}

export function addToBacklog(home: string, { transcript, projectId }: Unfinished): void {
  makePrivateFolder(home);
  replaceFile(notePath(home, transcript), JSON.stringify({ transcript, projectId }), { disposable: true });
}

export function removeFromBacklog(home: string, transcript: string): void {
  removeIfExists(notePath(home, transcript));
}

export function readBacklog(home: string): Unfinished[] {
  return listFolder(join(home, "backlog")).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }) => asObject(parseJson(readTextIfExists(join(home, "backlog", name)) ?? "")))
    .map((note) => ({ transcript: asString(note.transcript), projectId: asString(note.projectId) }))
    .filter(({ transcript, projectId }) => transcript && projectId);
}
