// What a project's own task or script does, going by its name, and which tasks a runner was given.
import { isChecking } from "../action_kinds.ts";
import { isVerb, nameParts } from "../verbs.ts";
import { byName, operands, SCRIPT_FILE, TASK_RUNNERS, usualAction } from "./programs.ts";

const TASK_WORDS = byName([
  ["test", "test tests spec specs e2e coverage cov unittest nextest tarpaulin surefire failsafe"],
  ["lint", "lint clippy vet analyze analyse credo spotbugs cs"],
  ["format", "fmt format formatting spotless"],
  ["typecheck", "typecheck types typing"],
  ["check", "check checks verify validate ci qa quality precommit preflight"],
  ["build", "build compile bundle package assemble"],
  ["release", "release publish"],
  ["deploy", "deploy"],
]);

/** Subcommands that mean the same in every package manager. A project's `sync` or `up` task means something else. */
const PACKAGE_WORDS = byName([
  ["install", "install i ci add sync restore get require"],
  ["upgrade", "update upgrade up"],
  ["test", "t"],
]);

/** Subcommands that mean something of their own in one tool. */
const SPECIAL = byName([
  ["typecheck", "cargo check,cross check,deno check,astro check"],
  ["build", "mvn install,mvnw install,mvnd install,dotnet publish,dotnet pack,cargo b"],
  ["test", "cargo llvm-cov,dotnet vstest"],
  ["release", "gem push"],
], ",");

/** What a runner does, by custom, when it is given no task. */
const DEFAULT_TASK = byName([["build", "make gmake nmake mingw32-make"], ["install", "yarn bundle"], ["test", "rake"]]);

/** Flags that take a value in some runners only. */
const VALUED = byName([
  [/^(?:-x|--(?:exclude-task|tests|console|max-workers))$/, "gradle gradlew"],
  [/^(?:-[PsTD]|-rf|--(?:projects|settings))$/, "mvn mvnw mvnd"],
  [/^-w$/, "npm"],
  [/^(?:-e|--environment)$/, "pixi hatch"],
  [/^-[dtE]$/, "task just composer mise"],
]);

/** A task that is named after a release or a deployment and only prepares for one. */
const REHEARSAL = /^(?:notes?|check|dry|preview|test|verify|validate|status|plan|prepare|local|build|lint|diff)$/;
const SCRATCH = /^(?:(?:\/private)?\/(?:tmp|var\/folders|dev)\/|[$%]\{?(?:env:)?\w*(?:te?mp|scratch))|[\\/]Temp[\\/]/i;

/** Whether a file was made for the moment, so that its name will not come again. */
export function isScratch(path: string): boolean {
  return SCRATCH.test(path);
}

/** Whether a name may stand in an action: ids, dates, versions and keys may not. */
export function isLastingName(name: string): boolean {
  return /^(?:[a-z_]|7z)[\w.:+-]{0,39}$/i.test(name) && !/\d{3}|\d\.\d+\.\d|(?:\d[a-z]+){2}\d|[a-z\d]{25}/i.test(name);
}

function checkOfTool(name: string): string | undefined {
  const action = usualAction(name);
  return action && isChecking(action) ? action : undefined;
}

/** What a task's name says that it does: `test:ci` and `integrationTest` test, and `check-types` checks types. */
export function taskKind(name: string): string | undefined {
  const parts = nameParts(name.replace(SCRIPT_FILE, "").replace(/type[:_-]?check/i, "typecheck"));
  if (parts.length > 1 && /^(?:run|do|pre)$/.test(parts[0] ?? "")) parts.shift();
  const kinds = parts.map((part) => TASK_WORDS.get(part) ?? (part.length > 3 ? checkOfTool(part) : undefined));
  const [first] = kinds;
  if (first === "check") return kinds.find((kind) => kind && kind !== "check" && isChecking(kind)) ?? first;
  if (first === "release" || first === "deploy") return parts.some((part) => REHEARSAL.test(part)) ? undefined : first;
  if (first) return first;
  // After a verb the last word is its object, as in `generate-types` and `clean-test`.
  const isObject = /^(?:gen|generate|clean|update|add|new|create|setup|install|fix|sync)$/.test(parts[0] ?? "");
  const last = isObject ? undefined : kinds.at(-1);
  return checkOfTool(name.toLowerCase()) ?? (last && /^(?:test|lint|format|typecheck)$/.test(last) ? last : undefined);
}

/** The action of a task or a script file. */
export function taskAction(task: string): string {
  const name = task.slice(Math.max(task.lastIndexOf("/"), task.lastIndexOf("\\")) + 1).replace(/(?<=.)[@[].*$/s, "");
  if (isScratch(task) || !/^[a-z_][\w.:-]*$/i.test(name)) return "Run";
  if (/[._](?:test|spec)\.\w+$/.test(name)) return "test";
  if (name === "install") return name;
  return taskKind(name) ?? (isLastingName(name) ? `run ${name.toLowerCase()}` : "Run");
}

function targetActions(program: string, targets: string[], takesArguments: boolean): string[] {
  const actions = targets.filter((target) => target !== "clean" || targets.length === 1).map((target) =>
    // Gradle and Turborepo put a project's name before its task, and sbt takes a task with its arguments as one word.
    SPECIAL.get(`${program} ${target}`) ??
      taskAction(target.replace(program.startsWith("gradle") ? /^.*:/ : /^.*#| .*$/, ""))
  );
  return [...new Set(takesArguments && !actions.every(isChecking) ? actions.slice(0, 1) : actions)];
}

function subcommandAction(program: string, subcommand: string, next: string): string {
  const known = SPECIAL.get(`${program} ${subcommand}`) ?? PACKAGE_WORDS.get(subcommand);
  if (known) return known;
  if (/^(?:pip|mod|pub|package|tool|nuget)$/.test(subcommand) && (isVerb(next) || checkOfTool(next))) {
    if (next === "push") return "release";
    return PACKAGE_WORDS.get(next) ?? checkOfTool(next) ?? `${program} ${subcommand} ${next}`;
  }
  // Cargo's plugins run its own subcommands in another way, as `cargo miri test` does.
  if (program === "cargo" && !isVerb(subcommand) && /^(?:test|clippy|build)$/.test(next)) return taskAction(next);
  const action = taskAction(subcommand);
  const isScript = TASK_RUNNERS.get(program) === "scripts" &&
    !/^(?:remove|list|ls|why|outdated|info)$/.test(subcommand);
  return isScript ? action : action.replace(/^run /, `${program} `);
}

/** The actions of one of the `TASK_RUNNERS`: one for each task that it was given. */
export function runnerActions(program: string, allArgs: string[]): string[] {
  const style = TASK_RUNNERS.get(program);
  const args = allArgs.includes("--") ? allArgs.slice(0, allArgs.indexOf("--")) : allArgs;
  if (/^(?:bun|deno)$/.test(program) && /^(?:-[ep]|--eval|eval)$/.test(args[0] ?? "")) return ["Run"];
  if (program === "cargo" && args.includes("--no-run")) return ["build"];
  const words = operands(args.filter((arg) => arg !== "-n" || !program.endsWith("make")), VALUED.get(program));
  if (words[0] === "workspace" || words[0] === "workspaces") words.splice(0, words[1] === "run" ? 1 : 2);
  if (words[0] === "run-many" || words[0] === "affected" || (words[0] === "watch" && words[1])) words.shift();
  const [first, second = ""] = words;
  if (first === undefined) {
    const target = args.find((arg) => /^--targets?=/.test(arg))?.replace(/^.*=/, "");
    if (target) return targetActions(program, target.split(","), false);
    return [DEFAULT_TASK.get(program) ?? "Run"];
  }
  const isRun = /^(?:run|r|run-script|task)$/.test(first) || `${program} ${first}` === "cargo make";
  if (!isRun && (style === "scripts" || style === "run")) return [subcommandAction(program, first, second)];
  // These run the project's own program, so what follows is that program's input.
  if (isRun && /^(?:cargo|dotnet|swift|flutter) run$/.test(`${program} ${first}`)) return [`${program} run`];
  const tasks = words.slice(isRun ? 1 : 0).filter((word) => word !== ":::");
  if (tasks.length === 0) return ["Run"];
  if (style === "targets") return targetActions(program, tasks, false);
  return targetActions(program, /^(?:just|mise)$/.test(program) ? tasks : tasks.slice(0, 1), true);
}
