import type { JsonObject } from "../lib/system/json.ts";
import { rememberProject } from "../lib/system/project.ts";
import { printable } from "../lib/text/printable.ts";
import type { HookEvent, HookReply } from "./event.ts";

/** Codex cuts context at about 10,000 bytes, and Claude Code at 10,000 characters. */
const MAX_CONTEXT_BYTES = 9500;

async function stop(event: HookEvent): Promise<HookReply> {
  const [{ onStop }, { unfinishedNotice }] = await Promise.all([import("./stop.ts"), import("./unfinished.ts")]);
  const { notice } = await onStop(event);
  return { notice: [await unfinishedNotice(event), notice].filter(Boolean).join("\n") };
}

/** Loads and runs only the hook that the event is for. */
export async function dispatch(event: HookEvent): Promise<HookReply> {
  rememberProject(event.scope);
  if (event.name === "UserPromptSubmit") return (await import("./prompt.ts")).onPrompt(event);
  if (event.name === "Stop") return stop(event);
  event.debug(`nothing to do for the event "${event.name}"`);
  return {};
}

function withinLimit(context: string): string {
  const { read } = new TextEncoder().encodeInto(context, new Uint8Array(MAX_CONTEXT_BYTES));
  return context.slice(0, read);
}

/** A reply in the form that both hosts accept. Codex discards the whole of it over one unknown field. */
export function outputOf({ notice, context, answered }: HookReply): JsonObject | undefined {
  if (!notice && !context) return undefined;
  return {
    ...(answered && { continue: false, stopReason: "mo answered this." }),
    ...(notice && { systemMessage: printable(notice) }),
    ...(context &&
      { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: withinLimit(context) } }),
  };
}
