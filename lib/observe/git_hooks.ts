// The checks that git's own hooks run with a commit or a push, which the transcript shows as no action.
import { statIfExists } from "../system/files.ts";
import { findCheckout } from "../system/git/checkout.ts";
import { readConfigText, readGitConfig } from "../system/git/config.ts";
import { userHome } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import { basename, dirname, isWindows, join, resolve } from "../system/path.ts";
import { isChecking } from "../turns/action_kinds.ts";
import { shellOperations } from "../turns/shell/actions.ts";
import { taskKind } from "../turns/shell/tasks.ts";
import type { ToolCall } from "../turns/tool_call.ts";

const HOOKS = new Map([["git commit", "pre-commit"], ["git push", "pre-push"]]);
const TURNED_OFF = /--no-verify|\bcommit +-[a-z]*n|\b(?:HUSKY|LEFTHOOK|HK)=0|hooksPath=/;

/** Programs that a hook hands over to, and the files in which they are told what to run. */
const MANAGERS: [name: RegExp, files: string[]][] = [
  [/\blefthook\b/, ["lefthook.yml", ".lefthook.yml", "lefthook.yaml", "lefthook.toml"]],
  [/\bpre_commit\b|\b(?:pre-commit|prek)"? (?:run|hook-impl)/, [".pre-commit-config.yaml", "prek.toml"]],
  [/\blint-staged\b/, ["package.json", ".lintstagedrc", ".lintstagedrc.json", "lint-staged.config.js"]],
  [/\bhk run\b/, ["hk.pkl"]],
  [/\bovercommit\b/, [".overcommit.yml"]],
];

/** What git prints by itself, where a message, a branch or a file may be named after a check. */
const FROM_GIT = /^\s*(?:\[\S+ .*[\da-f]{7}\]|[\da-f]{7}|(?:create|delete) mode|rename |remote:|To |\* |branch ')/;
/** How a runner announces a task, or its result. */
const FROM_RUNNER = /^\s*[>$] |[✓✔✅❯]|\b(?:pass(?:ed|ing)?|ok|success\w*|running|completed|checked|finished)\b/im;

function checksNamedIn(text: string): string[] {
  const words = new Set(text.match(/(?<![\w./-])[a-z][\w:-]*(?![\w/-])/gi));
  return [...words].flatMap((word) => taskKind(word) ?? []).filter(isChecking);
}

function settingsOf(root: string, file: string): string {
  const text = readConfigText(join(root, file));
  if (file === "package.json") return JSON.stringify(asObject(parseJson(text))["lint-staged"]) ?? "";
  return text.replace(/^\s*(?:#|\/\/|-? *repo:).*/gm, "");
}

function hookScript(root: string, name: string): string {
  const { git } = findCheckout(root);
  if (!git) return "";
  const [, set] = readGitConfig(git, git).findLast(([key]) => key === "core.hookspath") ?? [];
  const folder = set ? resolve(set.replace(/^~(?=\/)/, userHome), root) : join(git, "hooks");
  if (!isWindows && ((statIfExists(join(folder, name))?.mode ?? 0) & 0o111) === 0) return "";
  // Husky's stubs, in `_`, each call the script of their name one folder up.
  return readConfigText(join(basename(folder) === "_" ? dirname(folder) : folder, name));
}

/** `check` stands for a script or a manager's settings that may run anything. */
function checksInHook(root: string, name: string): string[] {
  const script = hookScript(root, name).replace(/^\s*(?:#|(?:\.|source) ).*/gm, "");
  const [manager, files] = MANAGERS.find(([program]) => program.test(script)) ?? [];
  const settings = files?.map((file) => settingsOf(root, file)).join("\n").trim();
  const own = script.split("\n").filter((line) => !manager?.test(line)).join("\n");
  return [
    ...shellOperations(own, "sh").map(({ action }) => action.startsWith("run ") ? "check" : action).filter(isChecking),
    ...settings === "" ? ["check"] : checksNamedIn(settings ?? ""),
  ];
}

/** The checks that a hook ran with this action of a call, going by its output and by the hooks of the worktree at `root`. */
export function checksRunWith(
  action: string,
  { commandLine: line = "", output = "" }: ToolCall,
  root: string,
): string[] {
  const hook = HOOKS.get(action);
  if (!hook) return [];
  const printed = output.split("\n").filter((one) => FROM_RUNNER.test(one) && !FROM_GIT.test(one));
  return [...checksNamedIn(printed.join("\n")), ...TURNED_OFF.test(line) ? [] : checksInHook(root, hook)];
}
