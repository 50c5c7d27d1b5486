// Only a run's dispatcher writes its journal, so the user's words wait here until it looks.
import { listFolder, readTextIfExists, removeIfExists, replaceFile } from "../system/files.ts";
import { asObject, asString, parseJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import { surroundings } from "../system/surroundings.ts";
import { INBOX_FOLDER } from "./file_names.ts";
import { asksForAutonomy } from "./phrases.ts";
import type { BrainRun } from "./run.ts";
import { isAutonomous } from "./state.ts";

export interface UserMessage {
  text: string;
  /** Turns autonomous mode on, as a "don't ask me" in the text also does. */
  autonomous?: boolean | undefined;
}

export function postMessage(folder: string, { text, autonomous = false }: UserMessage): void {
  const name = `${surroundings.now()}-${crypto.randomUUID().slice(0, 8)}.json`;
  replaceFile(join(folder, INBOX_FOLDER, name), JSON.stringify({ version: 1, text, autonomous }));
}

/** Records the user's words, unless they change nothing. */
export function recordMessage(
  run: BrainRun,
  { text, autonomous }: UserMessage,
  id: string = crypto.randomUUID(),
): void {
  const switches = !isAutonomous(run.state) && (autonomous === true || asksForAutonomy(text));
  if (text.trim() || switches) run.record({ type: "said", id, text, autonomous: switches });
}

/** Moves what was posted into the journal, oldest first and each once. */
export function collectInbox(run: BrainRun): void {
  if (run.state.finishedAt) return;
  const inbox = join(run.folder, INBOX_FOLDER);
  const names = listFolder(inbox).filter(({ name, isFile }) => isFile && name.endsWith(".json")).map(({ name }) =>
    name
  );
  for (const name of names.sort()) {
    const { version, text, autonomous } = asObject(parseJson(readTextIfExists(join(inbox, name)) ?? ""));
    if (version !== 1) continue;
    if (!run.state.messages.some(({ id }) => id === name)) {
      recordMessage(run, { text: asString(text), autonomous: autonomous === true }, name);
    }
    removeIfExists(join(inbox, name));
  }
}
