import { noteStrictOffer } from "../lib/checks/notes.ts";
import { PROFILES } from "../lib/hosts/profiles.ts";
import { isRecording, readPolicy } from "../lib/projects/policy.ts";
import { requestPath } from "../lib/run/conversation/marks.ts";
import { leaveRequest } from "../lib/run/conversation/request.ts";
import { noteSubfolder } from "../lib/run/folders.ts";
import { ensureOwnerKey } from "../lib/run/ownership.ts";
import { ignoreWordIn } from "../lib/system/config.ts";
import { describeError } from "../lib/system/errors.ts";
import { removeIfExists } from "../lib/system/files.ts";
import { writeLog } from "../lib/system/log.ts";
import { redact } from "../lib/text/redact.ts";
import { exemptsConversation, exemptsTurn } from "../lib/turns/directives.ts";
import type { IndexEntry } from "../lib/workflow/index/entry.ts";
import { isMuted, noteWorkflow } from "./conversation_notes.ts";
import type { HookEvent } from "./event.ts";

/** The model has the whole prompt in any case, and redacting much more would hold up the turn. */
const MAX_TASK = 100_000;

/** Whether no opt-out covers this prompt. */
function mayKeep(event: HookEvent, task: string): boolean {
  const policy = readPolicy(event.scope.home);
  return isRecording(event.scope.project, policy, event.cwd) && !isMuted(event) && !exemptsTurn(task) &&
    !exemptsConversation(task) && ignoreWordIn([event.prompt], policy.config) === undefined;
}

/**
 * Leaves in mo's home what `step start` needs, since it may run in a sandbox and is given no free text.
 * False if the request was not kept.
 */
export function keepRequest(event: HookEvent, task: string): boolean {
  const { scope, host, cwd, sessionId: session } = event;
  const kept = task.length > MAX_TASK ? `${task.slice(0, MAX_TASK)}\n[the rest is in the conversation]` : task;
  try {
    ensureOwnerKey(scope.home);
    if (PROFILES[host].abilities.confinesCommands) noteSubfolder(scope, cwd);
    const keeps = mayKeep(event, task);
    if (keeps) leaveRequest(scope.home, { session, host, root: scope.project.root, task: redact(kept) });
    else removeIfExists(requestPath(scope.home, session));
    return keeps;
  } catch (error) {
    // The run can do without: its model has the request.
    writeLog(scope.home, "hook", redact(describeError(error)));
    return false;
  }
}

/** Keeps the request, and notes which workflow it brought up, unless an opt-out covers it. */
export function prepareRun(event: HookEvent, { name, strict }: IndexEntry, task: string): void {
  const isKept = keepRequest(event, task);
  noteWorkflow(event, isKept ? name : undefined);
  if (isKept && strict) noteStrictOffer(event.scope.home, event.sessionId, name);
}
