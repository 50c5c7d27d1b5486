// The prompt hook never opens the store or the transcript, so it remembers "don't run orchestrator" in an empty file.
import { exists, makePrivateFolder } from "../lib/system/files.ts";
import { shortHash } from "../lib/system/hash.ts";
import { dirname, join } from "../lib/system/path.ts";
import type { HookEvent } from "./event.ts";

function markPath({ scope, sessionId }: HookEvent): string {
  return join(scope.home, "muted", shortHash(sessionId));
}

export function mute(event: HookEvent): void {
  if (!event.sessionId) return;
  makePrivateFolder(dirname(markPath(event)));
  Deno.writeTextFileSync(markPath(event), "");
}

export function isMuted(event: HookEvent): boolean {
  return exists(markPath(event));
}
