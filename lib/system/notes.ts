// Small files in mo's home, one for each conversation, for what a hook must know without opening the store.
import { exists, listFolder, makePrivateFolder, removeIfExists, replaceFile, statIfExists } from "./files.ts";
import { dirname, join } from "./path.ts";
import { surroundings } from "./surroundings.ts";

/** Claude Code keeps a conversation as long. */
const KEPT_MS = 30 * 86_400_000;

/** A conversation's first note in a folder also clears away those that nobody came back for, unless told not to. */
export function writeNote(path: string, text: string, { tidies = true } = {}): void {
  const folder = dirname(path);
  makePrivateFolder(folder);
  for (const other of !tidies || exists(path) ? [] : listFolder(folder).map(({ name }) => join(folder, name))) {
    if (surroundings.now() - Number(statIfExists(other)?.mtime) > KEPT_MS) removeIfExists(other);
  }
  replaceFile(path, text, { mode: 0o600, disposable: true });
}
