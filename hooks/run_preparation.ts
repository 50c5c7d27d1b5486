import { PROFILES } from "../lib/hosts/profiles.ts";
import { leaveRequest } from "../lib/run/conversation/request.ts";
import { noteSubfolder } from "../lib/run/folders.ts";
import { ensureOwnerKey } from "../lib/run/ownership.ts";
import { describeError } from "../lib/system/errors.ts";
import { writeLog } from "../lib/system/log.ts";
import { redact } from "../lib/text/redact.ts";
import type { HookEvent } from "./event.ts";

/** The model has the whole prompt in any case, and redacting much more would hold up the turn. */
const MAX_TASK = 100_000;

/** Leaves in mo's home what `step start` needs, since it may run in a sandbox and is given no free text. */
export function prepareRun({ scope, host, cwd, sessionId: session }: HookEvent, task: string): void {
  const kept = task.length > MAX_TASK ? `${task.slice(0, MAX_TASK)}\n[the rest is in the conversation]` : task;
  try {
    ensureOwnerKey(scope.home);
    if (PROFILES[host].abilities.confinesCommands) noteSubfolder(scope, cwd);
    leaveRequest(scope.home, { session, host, root: scope.project.root, task: redact(kept) });
  } catch (error) {
    // The run can do without: its model has the request.
    writeLog(scope.home, "hook", redact(describeError(error)));
  }
}
