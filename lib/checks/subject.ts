// Whether an act is one of those that a check is about.
import type { Check } from "../rules/check.ts";
import { fitsGlob } from "../system/git/config.ts";
import { dirname, isWindows } from "../system/path.ts";
import { deliveryOf, DRY_RUN, isLooking, isQuerying, isSameAct } from "../turns/action_kinds.ts";
import { possibleCommand } from "../turns/shell/launchers.ts";
import { INTERPRETER, operands, programName, SCRIPT_FILE, TASK_RUNNERS } from "../turns/shell/programs.ts";
import type { Operation } from "../turns/tool_call.ts";
import { nameParts } from "../turns/verbs.ts";
import { type Act, folderOf, gitCommand, ownWords, type Timeline } from "./act.ts";
import { branchesWritten, EVERY_BRANCH } from "./branch.ts";
import { hasFlag, hasText } from "./command_text.ts";
import { changedFiles, editedFiles } from "./edits.ts";

/** What makes an act one that a check is about. */
export interface Match {
  /** From the project's root. */
  file?: string;
  branch?: string;
  /** The item of `with` that it has. */
  text?: string;
}

const SHORT_FORMS = new Map([["i", "install"], ["t", "test"]]);

const isFlag = (word: string): boolean => word.startsWith("-");

/** Whether a command begins with these words, whatever flags stand between them. `npm run test` is `npm test`. */
function beginsWith([word = "", ...args]: string[], [program = "", ...wanted]: string[]): boolean {
  const isVersion = programName(word).replace(/(?<=^python|^pip)[\d.]+$/, "") === programName(program);
  if (programName(word) !== programName(program) && !isVersion) return false;
  const style = TASK_RUNNERS.get(programName(word));
  const withoutRun = (words: string[]): string[] => style && words[0] === "run" && words[1] ? words.slice(1) : words;
  const inFull = ([first = "", ...rest]: string[]): string[] => [style && SHORT_FORMS.get(first) || first, ...rest];
  const readings = [operands(args), inFull(operands(args)), args.filter((arg) => !isFlag(arg))];
  return [...readings, ...readings.map(withoutRun)].some((given) =>
    withoutRun(wanted).every((one, at) => style === "targets" ? given.includes(one) : given[at] === one)
  );
}

/** Whether it is a call of `server.tool`, or with `server.*` of any tool there. A host may put more around either name. */
export function isToolNamed({ action, layers }: Operation, name: string): boolean {
  const [server = "", tool] = name.split(".");
  if (layers || !tool || !action.includes(".")) return false;
  const spelt = (text: string): string => ` ${nameParts(text).join(" ")} `;
  return spelt(action).includes(spelt(server)) && (tool === "*" || spelt(action).endsWith(spelt(tool)));
}

/**
 * If it is the action that is named, or a command that begins so: the words of that command, from which its launchers
 * are left out. A rehearsal, a call for help or an `--abort` is neither.
 */
export function wordsAs(act: Act, name: string): { words?: string[] } | undefined {
  const [head, flags] = [name.split(" ").filter((word) => !isFlag(word)), name.split(" ").filter(isFlag)];
  const own = ownWords(act);
  const isIdle = act.action.endsWith(DRY_RUN) || own.find((word) => word === "--help" || word === "--") === "--help" ||
    (own.length === 2 && /^(?:Read|Run)$/.test(act.action) && /^(?:--version|-v)$/.test(own[1] ?? "")) ||
    (own.includes("--abort") && !flags.includes("--abort"));
  if (isIdle) return undefined;
  const script = INTERPRETER.test(programName(own[0] ?? "")) ? own.findIndex((word) => SCRIPT_FILE.test(word)) : -1;
  const words = [...act.layers ?? [], possibleCommand(own), ...script > 0 ? [own.slice(script)] : []].find((layer) =>
    beginsWith(layer, head)
  );
  const [action, git] = [head.join(" "), gitCommand(act)];
  // `git tag -l` makes no tag, and `git switch` is what one is told to use in place of `git checkout`.
  const onlyLists = git && /^git (?:branch|tag|stash|worktree)$/.test(action) &&
    (isLooking(act.action) || isQuerying(act.action));
  const isAction = git && action !== "git branch"
    ? false
    : isSameAct(act.action, action) || isToolNamed(act, action) || deliveryOf(act.action) === action;
  const isNamed = !onlyLists && (isAction || (words && (action !== "test" || act.action === "test")));
  return isNamed && flags.every((flag) => hasFlag(act, flag, words)) ? { ...(words && { words }) } : undefined;
}

/** `{a,b}` is either, and the name of a folder stands for all in it. */
function fitsPath(glob: string, path: string): boolean {
  const [choice, choices = ""] = /\{([^{}]*)\}/.exec(glob) ?? [];
  if (choice) return choices.split(",").some((one) => fitsPath(glob.replace(choice, () => one), path));
  return [glob, `${glob.replace(/\/$/, "")}/**`].some((pattern) => fitsGlob(pattern, path, isWindows));
}

/** The files of the project that it changes in the way that the check is about, each with its folder on disk. */
function filesFor(
  { subjects, path: globs }: Check,
  act: Act,
  { workspace }: Timeline,
): { file: string; folder: string }[] {
  const isRemoval = act.action === "Delete" || act.action === "git rm";
  const isDeletion = isRemoval && subjects.includes("Delete");
  if (!subjects.includes("Edit") && !isDeletion) return [];
  return (isDeletion || globs.length > 0 ? changedFiles(act) : editedFiles(act)).flatMap((changed) => {
    const place = workspace.placeOf(changed);
    // To remove a folder is to delete all in it, but it is also how one is cleared to be made afresh.
    const forms = isDeletion ? [`${place?.path}`, `${place?.path}/`] : [`${place?.path}`];
    const fits = globs.length === 0
      ? !place?.path.startsWith(".git/")
      : globs.some((glob) => forms.some((form) => fitsPath(glob, form)));
    return place && fits ? { file: place.path, folder: dirname(changed) } : [];
  });
}

/** How the act at that place is one that the check is about: once for each file, or not at all. In doubt it is not. */
export function matchesOf(check: Check, timeline: Timeline, at: number): Match[] {
  const act = timeline.acts[at];
  if (!act) return [];
  const onBranch = (match: Match, folder: string): Match[] => {
    if (check.branch.length === 0) return [match];
    const branch = branchesWritten(timeline, at, folder).map((name) =>
      name === EVERY_BRANCH ? check.branch[0] ?? "" : name
    )
      .find((name) => name && check.branch.some((glob) => fitsGlob(glob, name)));
    return branch ? [{ ...match, branch }] : [];
  };
  const files = filesFor(check, act, timeline).flatMap(({ file, folder }) => onBranch({ file }, folder));
  const named = check.subjects.filter((name) => name !== "Edit" && name !== "Delete").map((name) => wordsAs(act, name))
    .find(Boolean);
  if (files.length > 0 || !named) return files;
  const has = (text: string): boolean | undefined => hasText(timeline, at, act, text, named.words);
  const text = check.with.find(has);
  if ((check.with.length > 0 && !text) || check.without.some((one) => has(one) !== false)) return [];
  return onBranch(text ? { text } : {}, folderOf(act));
}
