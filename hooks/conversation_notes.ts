// What the hooks remember about one conversation, in small files, since the prompt hook opens no store.
import { exists, makePrivateFolder, readTextIfExists, removeIfExists } from "../lib/system/files.ts";
import { shortHash } from "../lib/system/hash.ts";
import { asArray, asObject, asString, parseJson } from "../lib/system/json.ts";
import { writeNote } from "../lib/system/notes.ts";
import { dirname, join } from "../lib/system/path.ts";
import type { HookEvent } from "./event.ts";

const MAX_HELD = 10;

function notePath({ scope, sessionId }: HookEvent, kind: "offered" | "notices"): string {
  return join(scope.home, kind, shortHash(`${scope.project.id} ${sessionId}`));
}

function mutedPath({ scope, sessionId }: HookEvent): string {
  return join(scope.home, "muted", shortHash(sessionId));
}

/** Remembers "don't run orchestrator" for good, in whichever project the conversation is resumed. */
export function mute(event: HookEvent): void {
  if (!event.sessionId) return;
  makePrivateFolder(dirname(mutedPath(event)));
  Deno.writeTextFileSync(mutedPath(event), "");
  writeHeld(event, { notices: [] });
}

export function isMuted(event: HookEvent): boolean {
  return exists(mutedPath(event));
}

/** Notes the workflow last offered or saved, which is the one that a typed `mo rule` means. */
export function noteWorkflow(event: HookEvent, name: string | undefined): void {
  if (!event.sessionId) return;
  try {
    if (name) writeNote(notePath(event, "offered"), name);
    else removeIfExists(notePath(event, "offered"));
  } catch {
    // The offer stands without it, and `mo rule` asks for a name.
  }
}

export function lastWorkflow(event: HookEvent): string | undefined {
  return readTextIfExists(notePath(event, "offered")) || undefined;
}

/** What a conversation has yet to be told, in an app where only the model can tell it. */
export interface Held {
  notices: string[];
  /**
   * The pattern to announce. Only its number is kept, since it may be decided on or forgotten meanwhile. It is 0 for
   * news that is of no one pattern.
   */
  pattern?: number | undefined;
}

export function readHeld(event: HookEvent): Held | undefined {
  const text = readTextIfExists(notePath(event, "notices"));
  if (text === undefined) return undefined;
  const { notices, pattern } = asObject(parseJson(text));
  return { notices: asArray(notices).map(asString), pattern: typeof pattern === "number" ? pattern : undefined };
}

export function writeHeld(event: HookEvent, { notices, pattern }: Held): void {
  const path = notePath(event, "notices");
  if (notices.length === 0 && pattern === undefined) removeIfExists(path);
  else writeNote(path, JSON.stringify({ notices: [...new Set(notices)].slice(-MAX_HELD), pattern }));
}

/** Adds to what is held. */
export function hold(event: HookEvent, { notices = [], pattern }: Partial<Held>): void {
  const held = readHeld(event);
  writeHeld(event, { notices: [...held?.notices ?? [], ...notices], pattern: pattern ?? held?.pattern });
}
