// The branch that an act writes to.
import { asString } from "../system/json.ts";
import { isSameAct } from "../turns/action_kinds.ts";
import { type Act, folderOf, gitCommand, ownWords, type Timeline, valueOf } from "./act.ts";

/** Stands for all branches, as with `git push --all`. */
export const EVERY_BRANCH = "*";

function operandsOf(args: string[], valued?: RegExp): string[] {
  return args.filter((arg, at) => !arg.startsWith("-") && !valued?.test(args[at - 1] ?? ""));
}

/** The branch that it checks out. Empty if that cannot be told, and undefined if it leaves the branch as it is. */
export function checkedOutBy(act: Act): string | undefined {
  const { verb, args = [] } = gitCommand(act) ?? {};
  if (verb === "checkout" || verb === "switch") {
    const [name = "", file] = operandsOf(args);
    const made = valueOf(/^(?:-[a-z]?[bBcC]|--create|--orphan)$/, args);
    if (!made && (args.includes("--") || file || /(?:^\.|\.[a-z]\w*|\/)$/i.test(name))) return undefined;
    return made ?? (args.includes("--detach") ? "" : name);
  }
  const isMoved = (verb === "branch" && args.some((arg) => /^-m$/i.test(arg))) ||
    (verb === "rebase" && operandsOf(args, /^--onto$/).length > 1);
  return isMoved || /^(?:git (?:init|clone|stash branch)|gh pr checkout|glab mr checkout|gt create)$/.test(act.action)
    ? ""
    : undefined;
}

function currentBranch({ acts, workspace }: Timeline, at: number, folder: string): string[] {
  const act = acts[at];
  if (!act || act.isRemote) return [];
  const rootOf = (path: string): string => workspace.placeOf(path)?.root ?? path;
  // The disk does not show yet what the line does first.
  for (let before = acts[--at]; before?.call === act.call; before = acts[--at]) {
    const branch = checkedOutBy(before);
    if (branch !== undefined && rootOf(folderOf(before)) === rootOf(folder)) return [branch];
  }
  return [workspace.branchAt(folder, act.call) ?? ""];
}

function refspecsOf(args: string[]): string[] {
  return operandsOf(args, /^(?:-o|--push-option|--repo|--receive-pack)$/).slice(1);
}

/** Whether it is a push that only removes branches, and so hands no work on. */
export function onlyRemoves(act: Act): boolean {
  const { verb, args = [] } = gitCommand(act) ?? {};
  const refspecs = refspecsOf(args);
  return verb === "push" &&
    (args.includes("--delete") || args.includes("-d") ||
      (refspecs.length > 0 && refspecs.every((one) => one.startsWith(":"))));
}

/** Those of the act at that place. A name is empty, or there is none, where it cannot be told. */
export function branchesWritten(timeline: Timeline, at: number, folder: string): string[] {
  const act = timeline.acts[at];
  if (!act) return [];
  const current = (): string[] => currentBranch(timeline, at, folder);
  const { base, base_branch, target_branch, branch } = act.arguments ?? {};
  if (isSameAct(act.action, "gh pr create")) {
    const words = ownWords(act).flatMap((word) => word.split(/(?<=^(?:--)?base)=/));
    const named = valueOf(/^(?:-B|(?:--)?base)$/, words);
    return [named ?? asString(base ?? base_branch ?? target_branch)];
  }
  if (act.arguments) return branch || !act.arguments.repo_path ? [asString(branch)] : current();
  if (act.action === "gh pr merge" || act.action === "gt create") return [];
  const { verb, args = [] } = gitCommand(act) ?? {};
  if (verb === "branch") return operandsOf(args).slice(0, act.action === "git branch" ? 1 : undefined);
  if (verb !== "push") return act.action.startsWith("jj ") ? [] : current();
  if (args.some((arg) => /^--(?:all|mirror|branches)$/.test(arg))) return [EVERY_BRANCH];
  const refspecs = refspecsOf(args);
  if (refspecs.length === 0) return args.includes("--tags") ? [] : current();
  return refspecs.map((refspec) => refspec.replace(/^.*:|^\+/, "").replace(/^refs\/heads\//, ""))
    .flatMap((name) =>
      /^(?:HEAD|@|\$\(git (?:branch --show-current|rev-parse --abbrev-ref HEAD)\))$/.test(name) ? current() : name
    );
}
