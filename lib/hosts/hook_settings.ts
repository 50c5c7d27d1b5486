// Both hosts list hooks as `hooks.EVENT[].hooks[]`. Only the handlers differ.
import { asArray, asObject, asString, type JsonObject } from "../system/json.ts";
import type { JsonFile, JsonPath } from "./json_file.ts";

export const HOOK_EVENTS = ["UserPromptSubmit", "Stop"] as const;

export type HookEventName = typeof HOOK_EVENTS[number];

/** A hook ends itself well before this. */
export const HOOK_TIMEOUT_SECONDS = 10;

/** How one host's settings are read and edited. */
export interface HostSettings {
  title: string;
  /** The file that lists the hooks, in the host's folder. */
  fileName: string;
  /** The oldest version that runs mo's hooks. */
  oldestVersion: string;
  /** The handler that runs these words. */
  handler(words: string[]): JsonObject;
  /** Whether a handler starts some copy of mo. */
  isOurs(handler: JsonObject): boolean;
  /** The words with which the host would start a handler here. */
  wordsOf(handler: JsonObject): string[];
  /** @throws {UserError} if the host would ignore the whole file. */
  check?(file: JsonFile): void;
}

interface Found {
  handler: JsonObject;
  path: JsonPath;
  /** What to remove to be rid of it: its whole group, if it is alone there. */
  extent: JsonPath;
}

export function findHandlers(file: JsonFile, event: HookEventName, wanted: (handler: JsonObject) => boolean): Found[] {
  return asArray(file.get(["hooks", event])).flatMap((group, g) =>
    asArray(asObject(group).hooks).map(asObject).map((handler, h, all) => {
      const path = ["hooks", event, g, "hooks", h];
      return { handler, path, extent: all.length === 1 ? path.slice(0, 3) : path };
    })
  ).filter(({ handler }) => wanted(handler));
}

/** The Stop hook of the original Meta-Orchestrator. */
export function isOriginalHandler({ command }: JsonObject): boolean {
  return /meta-orchestrator.*stop-reminder|claude-code-stop-reminder/i.test(asString(command));
}

/** Removes matching handlers past the first `spare`, looking afresh each time since each removal shifts the rest. */
function removeHandlers(file: JsonFile, event: HookEventName, wanted: (h: JsonObject) => boolean, spare = 0): void {
  for (let found; (found = findHandlers(file, event, wanted).slice(spare).at(-1));) file.remove(found.extent);
}

/** Leaves one handler of ours on each event. One that is there keeps its place, on which Codex's approval depends. */
export function putHooks(file: JsonFile, host: HostSettings, words: string[]): void {
  host.check?.(file);
  const handler = host.handler(words);
  const isReplaced = (other: JsonObject): boolean => host.isOurs(other) || isOriginalHandler(other);
  for (const event of HOOK_EVENTS) {
    removeHandlers(file, event, isReplaced, 1);
    const [found] = findHandlers(file, event, isReplaced);
    // A timeout that the user has changed is theirs.
    const isCurrent = Object.keys(handler)
      .every((key) => key === "timeout" || JSON.stringify(found?.handler[key]) === JSON.stringify(handler[key]));
    if (!found) file.append(["hooks", event], { hooks: [handler] });
    else if (!isCurrent) file.replace(found.path, handler);
  }
}

export function takeHooks(file: JsonFile, host: HostSettings): void {
  for (const event of HOOK_EVENTS) removeHandlers(file, event, host.isOurs);
}
