import { rememberProject } from "../lib/projects/known_projects.ts";
import { updatePolicy } from "../lib/projects/policy.ts";
import type { JsonObject } from "../lib/system/json.ts";
import { isPaused } from "../lib/system/pauses.ts";
import { printable } from "../lib/text/printable.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { type HookDefinition, HOOKS } from "./events.ts";

/** A reply in the form that both hosts accept. */
function outputOf({ name, replies }: HookDefinition, reply: HookReply): JsonObject {
  const { context, answered, sendBack, call }: HookReply = Object.fromEntries(replies.map((key) => [key, reply[key]]));
  return {
    ...(answered && { continue: false, stopReason: "mo answered this." }),
    ...(sendBack && { decision: "block", reason: printable(sendBack) }),
    ...(reply.notice && { systemMessage: printable(reply.notice) }),
    ...((context || call) && {
      hookSpecificOutput: {
        hookEventName: name,
        ...(call && { permissionDecision: call.decision, permissionDecisionReason: printable(call.reason) }),
        ...(context && { additionalContext: context }),
      },
    }),
  };
}

/** Loads and runs only the hook that the event is for, and gives what to print, if anything. */
export async function dispatch(event: HookEvent): Promise<JsonObject | void> {
  const hook = HOOKS.find(({ name }) => name === event.name);
  if (!hook) return event.debug(`nothing to do for the event "${event.name}"`);
  if (event.isWorker && !hook.servesWorkers) return event.debug("this conversation was launched by mo");
  const policy = updatePolicy(event.scope.home);
  if (!isPaused(policy.pauses) && !event.isWorker) rememberProject(event.scope);
  const output = outputOf(hook, await (await hook.load()).respond(event, policy));
  if (Object.keys(output).length > 0) return output;
}
