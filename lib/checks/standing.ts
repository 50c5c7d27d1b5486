// Whether something that is needed has run. A rule's `needs` and a workflow's steps are both judged here.
import { asObject, asString, parseJson } from "../system/json.ts";
import { deliveryOf, isAgent, isChecking, isLooking, isReviewer } from "../turns/action_kinds.ts";
import { shellOperations } from "../turns/shell/actions.ts";
import { isKnown } from "../turns/shell/launchers.ts";
import { programName, SCRIPT_FILE } from "../turns/shell/programs.ts";
import { mainOperations, type Operation } from "../turns/tool_call.ts";
import { type Act, folderOf, hasRun, ownWords, pathFrom, type Timeline, type Workspace } from "./act.ts";
import { outdatesChecks } from "./edits.ts";
import { checksNamedIn, runByHooks } from "./git_hooks.ts";

export interface Need {
  /** Its action, as far as it has one. */
  action: string;
  /** After a `maybe`, it is shown neither to be done nor to be left out. */
  isMetBy(act: Act): "yes" | "maybe" | "no";
  /** Whether an act is known to be there for something else. */
  isForOther?(act: Act): boolean;
}

export type Standing =
  /** `ran` is an attempt whose status is not known. */
  | { state: "passed" | "ran" | "failed"; attempt: Act }
  | { state: "doubt"; note: string }
  /** `stale`: not since the last edit. `unread`: not as far back as the conversation was read. */
  | { state: "missing" | "stale" | "unread" };

export interface Stretch {
  /** The places of the first act that counts, and of the one that the need is to come before. */
  from?: number;
  to: number;
  /** Whether an edit outdates what ran before it. */
  goesStale: boolean;
}

export const BY_HOOK = "a git hook may have run it";

/** A line that failed has not passed its last piece of work, whichever of its parts was to blame. */
function stateOf(attempt: Act): "passed" | "ran" | "failed" {
  const { outcome } = attempt.call;
  if (attempt.result) return attempt.result;
  const last = mainOperations(attempt.call).findLast(({ action }) => !isLooking(action));
  const isLast = !attempt.hidden && last !== undefined && attempt.batch === last.batch;
  return outcome === "failed" && isLast && mainOperations(attempt.call).at(-1) === last ? "failed" : "ran";
}

/** The text of the project's own task or script that it runs. Undefined if that is not to be had. */
function scriptOf(act: Act, workspace: Workspace): { text: string; isShell: boolean } | undefined {
  const textOf = (file: string): string | undefined => workspace.textOf(pathFrom(folderOf(act), file));
  const [name, words] = [act.action.slice("run ".length), ownWords(act)];
  const file = words.find((word) => SCRIPT_FILE.test(word) && word.toLowerCase().endsWith(name));
  const scripts = /^(?:npm|pnpm|yarn|bun)$/.test(words[0] ?? "") &&
    asObject(parseJson(textOf("package.json") ?? "")).scripts;
  const text = file ? textOf(file) : asString(asObject(scripts)[name]);
  return text ? { text, isShell: !file || /\.(?:ba|z)?sh$/.test(file) } : undefined;
}

/** Whether it may have run a check out of sight: as a task of the project's, on the way to other work, or as a command that it was handed. */
function mayHideCheck(act: Act, need: Need, workspace: Workspace): boolean {
  const mentions = (text: string): boolean => checksNamedIn(text).includes(need.action);
  if (act.action.startsWith("run ")) {
    const script = scriptOf(act, workspace);
    const inner = script?.isShell ? shellOperations(script.text, "sh") : [];
    return !script || mentions(script.text) || inner.some(({ action }) => /^(?:run |check$)/.test(action));
  }
  const [program, words] = [programName(ownWords(act)[0] ?? ""), ownWords(act).join(" ")];
  // Maven and Gradle run the tests on the way to a build.
  if (act.action === "build" && need.action === "test" && /^(?:mvn|gradle)/.test(program)) {
    return /\b(?:build|install|package)\b/.test(words) && !/skipTests|test\.skip|-x test/.test(words);
  }
  if (act.action === "Run" && words.startsWith("$")) return true;
  const isOpaque = act.action === "build" || /^(?:source|\.)$/.test(program) || !isKnown(program);
  if (isOpaque && !isLooking(act.action) && words.includes(need.action)) return true;
  const isKnownWork = !act.action || isLooking(act.action) || isChecking(act.action) || isAgent(act.action) ||
    /^(?:Edit|Delete|install|upgrade|kill|git|gh)\b/.test(act.action) || /^(?:git|gh|glab|jj)$/.test(program);
  const handed = [...ownWords(act).slice(1), ...Object.values(act.arguments ?? {}).map(asString)];
  const runs = (text: string): boolean => shellOperations(text, "sh").some(({ action }) => action === need.action);
  return !isKnownWork && (handed.some(runs) || (!act.layers && mentions(act.action.replaceAll(/[._]/g, " "))) ||
    (act.action === "Run" &&
      [...handed, act.input ?? ""].some((text) => /subprocess|child_process|system\(/.test(text) && mentions(text))));
}

/** Why the need may have been met by this act, although that was not seen. */
function doubtFrom(act: Act, need: Need, workspace: Workspace): string | undefined {
  const asAct = (operation: Operation): Act => ({
    ...operation,
    call: act.call,
    cwd: folderOf(act),
    transcript: act.transcript,
    turn: act.turn,
  });
  if (deliveryOf(act.action) && runByHooks(act, workspace).some((one) => need.isMetBy(asAct(one)) !== "no")) {
    return BY_HOOK;
  }
  const isHidden = act.unread
    ? act.action !== "Explore" && !isReviewer(act.action)
    : isChecking(need.action) && !need.isForOther?.(act) && mayHideCheck(act, need, workspace);
  return isHidden || need.isMetBy(act) === "maybe" ? `${act.action} may have done it` : undefined;
}

/** How a need stands at a place: by its last attempt, and in doubt if something since may have met it. */
export function standingOf(
  need: Need,
  { acts, isWhole, workspace }: Timeline,
  { from, to, goesStale }: Stretch,
): Standing {
  const judged = acts[to];
  const root = judged && workspace.placeOf(folderOf(judged))?.root;
  let note = judged && deliveryOf(judged.action) ? doubtFrom(judged, need, workspace) : undefined;
  for (let at = to - 1; at >= (from ?? 0); at--) {
    const act = acts[at];
    if (!act || !hasRun(act)) continue;
    const answer = need.isMetBy(act);
    const folder = answer === "yes" && isChecking(act.action) ? folderOf(act) : undefined;
    // A check of another project says nothing of this one.
    if (folder && !/[$%`]/.test(folder) && !workspace.placeOf(folder)) continue;
    if (answer === "yes") {
      const state = stateOf(act);
      return state === "failed" && note ? { state: "doubt", note } : { state, attempt: act };
    }
    if (goesStale && outdatesChecks(act, root, workspace)) return note ? { state: "doubt", note } : { state: "stale" };
    if (act.result !== "failed") note ??= doubtFrom(act, need, workspace);
  }
  return note ? { state: "doubt", note } : { state: isWhole || from !== undefined ? "missing" : "unread" };
}
