// What the judge goes by: a conversation's operations in order, and what it may ask about the project.
import { shellOperations } from "../turns/shell/actions.ts";
import { folderAfter } from "../turns/shell/folders.ts";
import { programName } from "../turns/shell/programs.ts";
import type { Operation, ToolCall } from "../turns/tool_call.ts";
import type { Turn } from "../turns/turn.ts";

/** An operation with what surrounds it. */
export interface Act extends Operation {
  call: ToolCall;
  /** The folder from which its own `folder` and `file` are given. */
  cwd: string;
  /** The file that logs it, and the request that it was made for. */
  transcript: string;
  turn: Turn | undefined;
}

export interface Timeline {
  acts: Act[];
  /** False if there is more before them that has not been read. */
  isWhole: boolean;
  workspace: Workspace;
}

/** All paths are absolute, unless a variable hides their start. What cannot be told is undefined. */
export interface Workspace {
  /** The project's worktree that a path is in, and the path from there. Undefined outside the project. */
  placeOf(path: string): { root: string; path: string } | undefined;
  /** The branch that is checked out in a folder when that call is made. */
  branchAt(folder: string, call: ToolCall): string | undefined;
  gitAlias(name: string, folder: string): string | undefined;
  /** What the git hook of that name runs. */
  gitHook(name: string, folder: string): Operation[];
  /** The text of a small file. */
  textOf(path: string): string | undefined;
}

/** The timeline as it stood when that turn ended. */
export function untilEndOf(turn: Turn, timeline: Timeline): Timeline {
  return { ...timeline, acts: timeline.acts.slice(0, timeline.acts.findLastIndex((act) => act.turn === turn) + 1) };
}

/** The words of the program itself, without its launchers. */
export function ownWords({ layers }: Operation): string[] {
  return layers?.at(-1) ?? [];
}

/** The word after the first flag that fits. */
export function valueOf(flag: RegExp, words: string[]): string | undefined {
  return words.find((_, at) => flag.test(words[at - 1] ?? ""));
}

export function pathFrom(folder: string, path: string): string {
  return folderAfter("", folder, path);
}

/** A git command's subcommand, what follows that, and the options before it that say which repository it is for. */
export function gitCommand(operation: Operation): { verb: string; args: string[]; folders: string[] } | undefined {
  const [program = "", ...words] = ownWords(operation);
  if (programName(program) !== "git") return undefined;
  const folders: string[] = [];
  let gitFolder = operation.words?.find(({ value }) => value.startsWith("GIT_DIR="))?.value.slice("GIT_DIR=".length);
  while (words[0]?.startsWith("-")) {
    const [flag = "", joined] = words.shift()?.split(/=(.*)/s) ?? [];
    const value = joined ?? (/^(?:-[cC]|--git-dir|--work-tree|--namespace)$/.test(flag) ? words.shift() : "") ?? "";
    if (flag === "-C") folders.push(value);
    else if (flag === "--git-dir") gitFolder = value;
  }
  if (gitFolder) folders.push(gitFolder.replace(/(?:^|[\\/])\.git[\\/]?$/, "") || ".");
  return { verb: words[0] ?? "", args: words.slice(1), folders };
}

/** Where it takes effect, which for git may be another folder than the shell's. */
export function folderOf(act: Act): string {
  const repository = act.arguments?.repo_path;
  const git = gitCommand(act);
  // Which commands an exported repository is for cannot be told.
  if (git && /\bexport GIT_DIR=/.test(act.call.commandLine ?? "")) return "$GIT_DIR";
  const moves = git?.folders ?? (typeof repository === "string" ? [repository] : []);
  const byEnv = act.layers?.find(([word, flag]) => word === "env" && flag === "-C")?.[2];
  return [act.folder ?? "", byEnv ?? "", ...moves].filter(Boolean).reduce(pathFrom, pathFrom("", act.cwd));
}

/** False if it was refused, or was to follow a part of its line that failed. */
export function hasRun(act: Act): boolean {
  const { outcome, operations, commandLine } = act.call;
  if (outcome === "denied" || (outcome === "failed" && commandLine === undefined)) return false;
  const failure = operations.find(({ result }) => result === "failed");
  return (act.batch ?? 0) <= (failure?.batch ?? Infinity);
}

/** The operations of a call, with what each alias of git's stands for in its place. */
export function actsOf(call: ToolCall, setting: Omit<Act, keyof Operation | "call">, workspace: Workspace): Act[] {
  return call.operations.flatMap((operation) => {
    const act = { ...operation, ...setting, call };
    const git = gitCommand(act);
    const alias = git && workspace.gitAlias(git.verb, folderOf(act));
    if (!alias) return act;
    const typed = act.words?.slice(act.words.length - git.args.length).map(({ raw }) => raw) ?? [];
    const line = [alias.startsWith("!") ? alias.slice(1) : `git ${alias}`, ...typed].join(" ");
    const meant = shellOperations(line, "sh");
    return [act, ...meant.map(({ command: _, ...one }) => ({ ...act, ...one, folder: folderOf(act) }))];
  });
}
