// The paths by which a hook tells, at the cost of a look or two, that a conversation has anything to do with a run.
import { shortHash } from "../../system/hash.ts";
import { join } from "../../system/path.ts";

export function requestPath(home: string, session: string): string {
  return join(home, "requests", `${shortHash(session)}.json`);
}

/** Holds a note for each of a conversation's unfinished runs. It is in the project, where a sandbox lets mo write. */
export function unfinishedFolder(root: string, session: string): string {
  return join(root, ".mo", "runs", "unfinished", shortHash(session));
}
