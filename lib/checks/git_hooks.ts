// The checks that git's own hooks run with a commit or a push, which the transcript shows as no action.
import { statIfExists } from "../system/files.ts";
import { readConfigText, type Variable } from "../system/git/config.ts";
import { userHome } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import { basename, dirname, isWindows, join, resolve } from "../system/path.ts";
import { isChecking } from "../turns/action_kinds.ts";
import { shellOperations } from "../turns/shell/actions.ts";
import { taskKind } from "../turns/shell/tasks.ts";
import type { Operation } from "../turns/tool_call.ts";
import { type Act, folderOf, type Workspace } from "./act.ts";
import { hasFlag } from "./command_text.ts";

const HOOKS = new Map([["git commit", "pre-commit"], ["git push", "pre-push"]]);
const TURNED_OFF = /\b(?:HUSKY|LEFTHOOK|HK)=0|hooksPath=/;
const SOURCED = /^\s*(?:\.|source) +(.*)/gm;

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

export function checksNamedIn(text: string): string[] {
  const words = new Set(text.match(/(?<![\w./-])[a-z][\w:-]*(?![\w/-])/gi));
  return [...words].flatMap((word) => taskKind(word) ?? []).filter(isChecking);
}

function settingsOf(root: string, file: string): string {
  const text = readConfigText(join(root, file));
  if (file === "package.json") return JSON.stringify(asObject(parseJson(text))["lint-staged"]) ?? "";
  return text.replace(/^\s*(?:#|\/\/|-? *repo:).*/gm, "");
}

/** A worktree, with the git folder that it shares with the others and its settings. */
export interface Repository {
  root: string;
  git: string;
  config: Variable[];
}

/** The hook's file, with what it sources in place of the line that does so, and the commands that the settings add. */
function hookScript({ root, git, config }: Repository, name: string): string {
  const [, set] = config.findLast(([key]) => key === "core.hookspath") ?? [];
  const folder = set ? resolve(set.replace(/^~(?=\/)/, userHome), root) : join(git, "hooks");
  const isOn = isWindows || ((statIfExists(join(folder, name))?.mode ?? 0) & 0o111) !== 0;
  // Husky's stubs, in `_`, each call the script of their name one folder up.
  const own = basename(folder) === "_" ? dirname(folder) : folder;
  const script = (isOn ? readConfigText(join(own, name)) : "").replace(SOURCED, (_, written: string) => {
    if (/husky\.sh|nvm\.sh/.test(written)) return "";
    const path = written.replace(/\$\(dirname [^)]*\)|\$\{0%\/\*\}/, () => own).replace(
      /\$\(git rev-parse --show-toplevel\)/,
      () => root,
    );
    return readConfigText(resolve(path.replace(/["']/g, "").trim(), root)).replace(SOURCED, "./sourced.sh") ||
      "./sourced.sh";
  });
  const isForEvent = (key: string): boolean =>
    config.some(([other, value]) => other === key.replace(/command$/, "event") && value === name) ||
    key === `hook.${name}.command`;
  const added = config.filter(([key]) => /^hook\..+\.command$/.test(key) && isForEvent(key)).map(([, command]) =>
    command
  );
  return [script, ...added].join("\n").replace(/^\s*#.*/gm, "");
}

const asOperations = (actions: string[]): Operation[] => actions.map((action) => ({ action }));

/** What the hook of that name runs. `check` stands for a script or a manager's settings that may run anything. */
export function readGitHook(repository: Repository, name: string): Operation[] {
  const script = hookScript(repository, name);
  const [manager, files] = MANAGERS.find(([program]) => program.test(script)) ?? [];
  const settings = files?.map((file) => settingsOf(repository.root, file)).join("\n").trim();
  const own = shellOperations(script.split("\n").filter((line) => !manager?.test(line)).join("\n"), "sh");
  const mayRunAnything = settings === "" || own.some(({ action }) => action.startsWith("run "));
  return [...own, ...asOperations([...mayRunAnything ? ["check"] : [], ...checksNamedIn(settings ?? "")])];
}

/** What git's hooks run with a commit or a push, going by its output and by the hooks themselves. */
export function runByHooks(act: Act, workspace: Workspace): Operation[] {
  const hook = HOOKS.get(act.action);
  if (!hook) return [];
  const { logged, commandLine = "" } = act.call;
  const printed = logged?.output?.split("\n").filter((one) => FROM_RUNNER.test(one) && !FROM_GIT.test(one)) ?? [];
  const isOff = hasFlag(act, "--no-verify") || TURNED_OFF.test(commandLine);
  return [...asOperations(checksNamedIn(printed.join("\n"))), ...isOff ? [] : workspace.gitHook(hook, folderOf(act))];
}
