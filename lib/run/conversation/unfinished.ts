// Notes on unfinished runs, which spare the hooks from reading a journal.
import { exists, listFolder, readJsonObject, removeIfExists, replaceFile } from "../../system/files.ts";
import { asArray, asString } from "../../system/json.ts";
import { dirname, join } from "../../system/path.ts";
import { asLanguage, type Language } from "../../text/language.ts";
import { unfinishedFolder } from "./marks.ts";

export interface Unfinished {
  run: string;
  workflow: string;
  /** The steps that are still to come, those in hand first. */
  left: string[];
  /** Whether it waits for the user. */
  waiting: boolean;
  language: Language;
  /** Whether the user has been told, and the model reminded, since the run last moved. */
  told: boolean;
  reminded: boolean;
}

const VERSION = 1;

export function notePath(runFolder: string, run: string, session: string): string {
  return join(unfinishedFolder(join(runFolder, "..", "..", ".."), session), `${run}.json`);
}

export function writeNote(path: string, note: Unfinished): void {
  replaceFile(path, JSON.stringify({ version: VERSION, ...note }), { disposable: true });
}

/** Removes the note, and with the last one its folder, so that the hooks are back to a single look. */
export function removeNote(path: string): void {
  removeIfExists(path);
  try {
    Deno.removeSync(dirname(path));
  } catch {
    // The conversation has another unfinished run, or never had a note.
  }
}

/** The notes in an `unfinishedFolder`, by path. Those of runs that have been deleted are removed. */
export function readNotes(folder: string): [string, Unfinished][] {
  return listFolder(folder).filter(({ name }) => name.endsWith(".json")).flatMap(({ name }) => {
    const [path, run] = [join(folder, name), name.slice(0, -".json".length)];
    if (!exists(join(folder, "..", "..", run))) removeNote(path);
    const note = readJsonObject(path);
    if (note.version !== VERSION) return [];
    return [[path, {
      run,
      workflow: asString(note.workflow),
      left: asArray(note.left).map(asString),
      waiting: note.waiting === true,
      language: asLanguage(note.language),
      told: note.told === true,
      reminded: note.reminded === true,
    }]];
  });
}
