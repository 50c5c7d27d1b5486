// The workflow last offered or saved in a conversation, which is the one that a typed `mo rule` means.
import { listFolder, makePrivateFolder, readTextIfExists, removeIfExists, statIfExists } from "../lib/system/files.ts";
import { shortHash } from "../lib/system/hash.ts";
import { dirname, join } from "../lib/system/path.ts";
import type { HookEvent } from "./event.ts";

/** Claude Code keeps a conversation as long. */
const KEPT_MS = 30 * 86_400_000;

function notePath({ scope, sessionId }: HookEvent): string {
  return join(scope.home, "offered", shortHash(`${scope.project.id} ${sessionId}`));
}

function removeOldNotes(folder: string): void {
  for (const path of listFolder(folder).map(({ name }) => join(folder, name))) {
    if (Date.now() - Number(statIfExists(path)?.mtime) > KEPT_MS) removeIfExists(path);
  }
}

export function noteWorkflow(event: HookEvent, name: string): void {
  if (!event.sessionId) return;
  const path = notePath(event);
  try {
    makePrivateFolder(dirname(path));
    if (!statIfExists(path)) removeOldNotes(dirname(path));
    Deno.writeTextFileSync(path, name, { mode: 0o600 });
  } catch {
    // The offer stands without it, and `mo rule` asks for a name.
  }
}

export function lastWorkflow(event: HookEvent): string | undefined {
  return readTextIfExists(notePath(event)) || undefined;
}
