// Both hosts list hooks as `hooks.EVENT[].hooks[]`. Only the handlers differ.
import type { Finding } from "../system/finding.ts";
import { asArray, asObject, asString, canonicalJson, type JsonObject } from "../system/json.ts";
import type { Project } from "../system/project.ts";
import { firstWord } from "../system/shell_line.ts";
import type { Encoding } from "../text/exact_text.ts";
import type { JsonFile, JsonPath } from "./json_file.ts";

/** A hook ends itself well before this. */
export const HOOK_TIMEOUT_SECONDS = 10;

/** How mo is installed in one host, and how that is checked. */
export interface HostSettings {
  /** The file that lists the hooks, in the host's folder. */
  fileName: string;
  /** The oldest version that runs mo's hooks. */
  oldestVersion: string;
  /** The user's standing instructions, in the host's folder. It reads only the first that has any text. */
  instructionFiles: string[];
  /** Where skills and agent definitions go, given the host's folder. */
  assetFolder(folder: string): string;
  /** Whether it can read its settings in this encoding. */
  reads(encoding: Encoding): boolean;
  /** If a hook runs only once the user has approved its command and its position: how they do that. */
  approval?: string;
  /** Where it has `approval`: the events whose hooks of ours await that. */
  unapproved?(folder: string, project: Project): Promise<string[]>;
  /** If its model needs leave to run mo. */
  rules?: AllowRules;
  /** Matches its tools that run a command, write a file or call an MCP server. */
  toolMatcher: string;
  /** The handler that runs these words. */
  handler(words: string[]): JsonObject;
  /** Whether a handler starts some copy of mo. */
  isOurs(handler: JsonObject): boolean;
  /** The words with which the host would start a handler here. */
  wordsOf(handler: JsonObject): string[];
  /** @throws {UserError} if the host would ignore the whole file. */
  check?(file: JsonFile): void;
  /** Whether the host will start the hooks that are in this folder's settings. */
  diagnose(folder: string, project: Project, read: (path: string) => JsonFile): Promise<Finding[]>;
}

export interface AllowRules {
  /** Their list in the settings. */
  path: string[];
  /** Those for a model that starts mo as `command`. */
  current(command: string): string[];
  /** What earlier versions added besides. */
  former: string[];
}

interface Found {
  handler: JsonObject;
  path: JsonPath;
  /** What to remove to be rid of it: its whole group, if it is alone there. */
  extent: JsonPath;
}

export function findHandlers(file: JsonFile, event: string, wanted: (handler: JsonObject) => boolean): Found[] {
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

/** The program that a handler starts, whether it is given apart from its arguments or in one line with them. */
export function programOf({ command, args }: JsonObject): string {
  return args ? asString(command) : firstWord(asString(command));
}

/** What taking handlers out did to the user's later ones, in a host that approves a hook by its position. */
export type Displacement = "kept in place" | "moved";

/** Removes matching handlers past the first `spare`, from the last on, since each removal shifts those after it. */
function removeHandlers(
  file: JsonFile,
  host: HostSettings,
  event: string,
  wanted: (handler: JsonObject) => boolean,
  spare = 0,
): Displacement[] {
  const displacements: Displacement[] = [];
  for (let found; (found = findHandlers(file, event, wanted).slice(spare).at(-1));) {
    const { path, extent } = found;
    const all = findHandlers(file, event, () => true);
    const later = host.approval ? all.slice(all.findIndex((other) => `${other.path}` === `${path}`) + 1) : [];
    if (extent !== path && later.length > 0) {
      file.replace(extent, { hooks: [] });
      displacements.push("kept in place");
      continue;
    }
    if (later[0]?.path[2] === path[2]) displacements.push("moved");
    file.remove(extent);
  }
  return displacements;
}

/** Leaves one handler of ours on each event. One that is there keeps its place, and what the user has set on it. */
export function putHooks(
  file: JsonFile,
  host: HostSettings,
  events: { name: string; isForTools?: true }[],
  words: string[],
): Displacement[] {
  host.check?.(file);
  const handler = host.handler(words);
  const isReplaced = (other: JsonObject): boolean => host.isOurs(other) || isOriginalHandler(other);
  return events.flatMap(({ name: event, isForTools }) => {
    const displacements = removeHandlers(file, host, event, isReplaced, 1);
    const [found] = findHandlers(file, event, isReplaced);
    if (!found) file.append(["hooks", event], { ...(isForTools && { matcher: host.toolMatcher }), hooks: [handler] });
    else {
      const { type: _type, command: _command, commandWindows: _windows, args: _args, ...chosen } = found.handler;
      const updated = { ...handler, ...host.isOurs(found.handler) && chosen };
      const isCurrent = canonicalJson({ timeout: handler.timeout, ...found.handler }) === canonicalJson(updated);
      if (!isCurrent) file.replace(found.path, updated);
    }
    return displacements;
  });
}

export function takeHooks(file: JsonFile, host: HostSettings, events: string[]): Displacement[] {
  return events.flatMap((event) => removeHandlers(file, host, event, host.isOurs));
}

/** Adds the rules that are missing, and gives those. */
export function putRules(file: JsonFile, { rules: list }: HostSettings, rules: string[]): string[] {
  if (!list) return [];
  const missing = rules.filter((rule) => !asArray(file.get(list.path)).includes(rule));
  for (const rule of missing) file.append(list.path, rule);
  return missing;
}

export function takeRules(file: JsonFile, { rules: list }: HostSettings, rules: string[]): void {
  if (!list) return;
  for (const rule of rules) {
    const at = asArray(file.get(list.path)).lastIndexOf(rule);
    if (at >= 0) file.remove([...list.path, at]);
  }
}
