import { asArray, asString } from "../../system/json.ts";
import { HOOK_TIMEOUT_SECONDS, type HostSettings } from "../hook_settings.ts";
import type { JsonFile } from "../json_file.ts";

export const CLAUDE_SETTINGS: HostSettings = {
  title: "Claude Code",
  fileName: "settings.json",
  // Older ones drop a hook's `args`.
  oldestVersion: "2.1.139",
  handler: ([command, ...args]) => ({ type: "command", command, args, timeout: HOOK_TIMEOUT_SECONDS }),
  isOurs: ({ command, args }) =>
    /(?:^|[\\/])mo(?:-runtime)?(?:\.exe)?$/i.test(asString(command)) && asArray(args).includes("hook"),
  wordsOf: ({ command, args }) => [command, ...asArray(args)].map(asString),
};

/** What a model may run unasked. None of these executes a step, accepts a workflow or changes a setting. */
const MODEL_COMMANDS = ["step", "brain step", "match", "show", "list", "validate"];

/** Where a model writes the outputs that it hands to those commands. */
const RUN_FOLDERS = [".mo/runs", "Notes/auto"];

const ALLOW = ["permissions", "allow"];

/** The allow rules for a model that starts mo as `command`. */
export function allowRules(command: string): string[] {
  // The call operator is PowerShell's alone.
  const shells = { Bash: command.replace(/^& /, ""), PowerShell: command };
  return [
    ...Object.entries(shells).flatMap(([tool, start]) => MODEL_COMMANDS.map((name) => `${tool}(${start} ${name} *)`)),
    ...RUN_FOLDERS.map((folder) => `Edit(//**/${folder}/**)`),
  ];
}

/** Adds the rules that are missing, and gives those. */
export function putRules(file: JsonFile, rules: string[]): string[] {
  const present = asArray(file.get(ALLOW));
  const missing = rules.filter((rule) => !present.includes(rule));
  for (const rule of missing) file.append(ALLOW, rule);
  return missing;
}

export function takeRules(file: JsonFile, rules: string[]): void {
  for (const rule of rules) {
    const at = asArray(file.get(ALLOW)).lastIndexOf(rule);
    if (at >= 0) file.remove([...ALLOW, at]);
  }
}
