// Only a run's dispatcher writes its journal, so the user's words wait here until it looks.
import { listFolder, readJsonObject, removeIfExists, replaceFile } from "../system/files.ts";
import { asString } from "../system/json.ts";
import { join } from "../system/path.ts";
import { surroundings } from "../system/surroundings.ts";
import { INBOX_FOLDER } from "./file_names.ts";
import type { BrainRun, UserMessage } from "./run.ts";

export function postMessage(folder: string, { text, autonomous = false }: UserMessage): void {
  const name = `${surroundings.now()}-${crypto.randomUUID().slice(0, 8)}.json`;
  replaceFile(join(folder, INBOX_FOLDER, name), JSON.stringify({ version: 1, text, autonomous }));
}

/** Moves what was posted into the journal, oldest first and each once. */
export function collectInbox(run: BrainRun): void {
  if (run.state.finishedAt) return;
  const inbox = join(run.folder, INBOX_FOLDER);
  const posted = listFolder(inbox).filter(({ name, isFile }) => isFile && name.endsWith(".json"));
  for (const name of posted.map(({ name }) => name).sort()) {
    const { version, text, autonomous } = readJsonObject(join(inbox, name));
    if (version !== 1) continue;
    if (!run.state.messages.some(({ id }) => id === name)) {
      run.recordMessage({ text: asString(text), autonomous: autonomous === true }, name);
    }
    removeIfExists(join(inbox, name));
  }
}
