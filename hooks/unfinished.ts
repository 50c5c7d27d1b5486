// A conversation's unfinished runs. With none, this costs a look at one folder, and the wording is never loaded.
import { PROFILES } from "../lib/hosts/profiles.ts";
import { requestPath, unfinishedFolder } from "../lib/run/conversation/marks.ts";
import { exists, realPath, removeIfExists } from "../lib/system/files.ts";
import { dirname, relativeInside } from "../lib/system/path.ts";
import type { HookEvent } from "./event.ts";
import type { Reminder } from "./unfinished_text.ts";

function noteFolders({ scope: { project: { root } }, host, cwd, sessionId }: HookEvent): string[] {
  const places = [root];
  // A sandbox may have kept the run in the subfolder that it was started in.
  if (PROFILES[host].abilities.confinesCommands && cwd !== root) {
    for (let at = realPath(cwd); relativeInside(root, at); at = dirname(at)) places.push(at);
  }
  return sessionId ? places.map((place) => unfinishedFolder(place, sessionId)).filter(exists) : [];
}

/** What the model is told on the first prompt after it left a run unfinished. */
export async function reminderFor(event: HookEvent): Promise<Reminder | undefined> {
  const folders = noteFolders(event);
  return folders.length > 0 ? (await import("./unfinished_text.ts")).remind(event, folders) : undefined;
}

/** What the user is told when a turn ends with steps left. It also drops the prompt that was kept for `step start`. */
export async function unfinishedNotice(event: HookEvent): Promise<string | undefined> {
  if (event.hasBackgroundWork) return undefined;
  removeIfExists(requestPath(event.scope.home, event.sessionId));
  const folders = noteFolders(event);
  return folders.length > 0 ? (await import("./unfinished_text.ts")).tell(folders) : undefined;
}
