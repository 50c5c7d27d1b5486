import type { Damage } from "../lib/system/damage.ts";
import { makePrivateFolder, readTextIfExists, statIfExists } from "../lib/system/files.ts";
import type { JsonObject } from "../lib/system/json.ts";
import { dirname, join } from "../lib/system/path.ts";
import { isPaused } from "../lib/system/pauses.ts";
import { type Policy, updatePolicy } from "../lib/system/policy.ts";
import { rememberProject } from "../lib/system/project.ts";
import { printable } from "../lib/text/printable.ts";
import { type HookEvent, type HookReply, isRelaying, lines } from "./event.ts";
import { deliverAtPrompt, deliverAtStop, fitted } from "./relay.ts";

/** Whether the user has yet to hear of this damage. From now on they have. */
function isNews({ scope, attended, name }: HookEvent, { path, line }: Damage): boolean {
  const mark = join(scope.home, "cache", "damage.txt");
  try {
    const state = `${path} ${line} ${Number(statIfExists(path)?.mtime)}`;
    if (readTextIfExists(mark) === state) return false;
    if (!attended) return name !== "Stop";
    makePrivateFolder(dirname(mark));
    Deno.writeTextFileSync(mark, state);
    return true;
  } catch {
    // Where that cannot be remembered, every prompt would say it.
    return false;
  }
}

async function damageNews(event: HookEvent, policy: Policy): Promise<string | undefined> {
  const damage = policy.damage ?? event.scope.project.damage;
  if (!damage || (event.name === "Stop" && isRelaying(event, policy.config))) return undefined;
  event.debug(`nothing is recorded: line ${damage.line} of ${damage.path} cannot be read`);
  return isNews(event, damage) ? (await import("./damage_notice.ts")).damageNotice(event, damage) : undefined;
}

async function stop(event: HookEvent, policy: Policy): Promise<HookReply> {
  const [{ onStop }, { unfinishedNotice }] = await Promise.all([import("./stop.ts"), import("./unfinished.ts")]);
  const reply = await onStop(event, policy);
  const notice = lines(await damageNews(event, policy), await unfinishedNotice(event), reply.notice);
  return { ...reply, notice: "", ...deliverAtStop(event, notice, policy.config) };
}

async function prompt(event: HookEvent, policy: Policy): Promise<HookReply> {
  const reply = await (await import("./prompt.ts")).onPrompt(event, policy.config);
  const notice = lines(!reply.isAside && await damageNews(event, policy), reply.notice);
  return fitted(event, await deliverAtPrompt(event, { ...reply, notice }, policy));
}

/** Loads and runs only the hook that the event is for, and sends its notices the way that the app allows. */
export async function dispatch(event: HookEvent): Promise<HookReply> {
  const respond = event.name === "UserPromptSubmit" ? prompt : event.name === "Stop" ? stop : undefined;
  if (!respond) {
    event.debug(`nothing to do for the event "${event.name}"`);
    return {};
  }
  const policy = updatePolicy(event.scope.home);
  if (!isPaused(policy.pauses)) rememberProject(event.scope);
  return await respond(event, policy);
}

/** A reply in the form that both hosts accept. Codex discards the whole of it over one unknown field. */
export function outputOf({ notice, context, answered, sendBack }: HookReply): JsonObject | undefined {
  if (!notice && !context && !sendBack) return undefined;
  return {
    ...(answered && { continue: false, stopReason: "mo answered this." }),
    ...(sendBack && { decision: "block", reason: printable(sendBack) }),
    ...(notice && { systemMessage: printable(notice) }),
    ...(context &&
      { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: context } }),
  };
}
