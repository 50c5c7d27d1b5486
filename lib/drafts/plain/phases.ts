// Which parts a routine has, and in what order.
import { median, recurring } from "../../patterns/majority.ts";
import { words } from "../../text/words.ts";
import {
  changesSomething,
  deliveryOf,
  isAgent,
  isChecking,
  isLooking,
  isQuerying,
  isSkill,
} from "../../turns/action_kinds.ts";
import { isProhibition } from "../../turns/directives.ts";
import type { Invocation } from "../../turns/evidence.ts";
import { parseSignature } from "../../turns/signature.ts";
import { actionsOf, didAnything, operationsOf, type PlacedOperation } from "../../turns/tool_call.ts";
import { actOf, readRequest } from "../../workflow/matching/request.ts";
import { isSameAct } from "../../workflow/matching/word_kinds.ts";

/** The key of the phase that takes in the main model's own reading and editing. */
export const WORK = "Edit";

/** A part of a routine. */
export interface Phase {
  /** The action that it is about. */
  key: string;
  /** The turns that had it, each with its operations. */
  turns: { turn: Invocation; operations: PlacedOperation[] }[];
  /** Set for a change that was made only when asked for, such as a push after a commit. */
  isOptional: boolean;
}

const MAX_PHASES = 10;
const MAX_COPIES = 3;
/** The share of the turns that makes a phase usual. A change that nobody asked for needs more to be a habit. */
export const USUAL = 0.6;
const HABIT = 0.75;

/** How a model gets by, as opposed to what a routine is. */
const PLUMBING = /^(?:Run|Delete|kill|git (?:add|stash.*|reset|restore|worktree list|config)|\S+ (?:auth .*|whoami))$/;

const USES_FETCH = /^git (?:rebase|merge|branch|checkout|worktree|cherry-pick)/;

const DECLARED_ACTIONS: [RegExp, string][] = [
  [/^(?:read|grep|glob|search|web\w*)$/i, "Read"],
  [/^(?:edit|write|multiedit)$/i, "Edit"],
  [/^explore$/i, "Explore"],
  [/^(?:agent|generate|task)$/i, "Agent"],
  [/^(?:bash|powershell|shell|tool)$/i, "Run"],
];

/** The operations of a turn that could be steps; for one that was only declared, those that its signature names. */
function stepOperations(turn: Invocation): PlacedOperation[] {
  const declared = (): PlacedOperation[] =>
    parseSignature(turn.signature).flatMap((names, batch) =>
      names.map((name) => ({ action: DECLARED_ACTIONS.find(([pattern]) => pattern.test(name))?.[1] ?? name, batch }))
    );
  return (didAnything(turn) ? operationsOf(turn) : declared()).filter(({ action }) =>
    !isLooking(action) && !PLUMBING.test(action)
  );
}

/** Where a phase stands in one turn. A check or a script is repeated until it works, so its last run counts. */
function placeOf(key: string, operations: PlacedOperation[]): number | undefined {
  const own = operations.filter(({ action }) => action === key);
  if (!isChecking(key) && !key.startsWith("run ")) return own[0]?.batch;
  const commit = operations.find(({ action }) => action === "git commit")?.batch ?? Infinity;
  return (own.findLast(({ batch }) => batch < commit) ?? own.at(-1))?.batch;
}

/** For each turn with both phases: -1 if `a` came first, 1 if `b` did, 0 if they ran together. */
function orders(a: string, b: string, turns: PlacedOperation[][]): number[] {
  return turns.map((operations) => Math.sign((placeOf(a, operations) ?? NaN) - (placeOf(b, operations) ?? NaN)))
    .filter((order) => !isNaN(order));
}

/** Asking a tool or a service for something that the request needs. */
export function isLookUp(key: string): boolean {
  return isQuerying(key) && key !== "git fetch";
}

function isCommandThatChanges(key: string): boolean {
  return key !== WORK && !isSkill(key) && changesSomething(key);
}

/** The words by which a request would ask for an action, such as "pr" for `gh pr create`. */
export function termsFor(key: string): string[] {
  return words(key.replace(/(?<=^run .*)\.\w+$/, "").replace(/^\S+[ .]|\bcreate\b/g, ""));
}

/** To ask for one of these is to ask for those before it. */
export const SHIPPING = ["git commit", "git push", "gh pr create"];

function names(text: string, key: string): boolean {
  const asked = words(text.slice(0, 400));
  const keys = SHIPPING.includes(key) ? SHIPPING.slice(SHIPPING.indexOf(key)) : [key];
  return keys.some((one) => asked.includes(termsFor(one).at(-1) ?? ""));
}

/** Whether every trigger asks for this action. "Organize the PRs" names one, and does not. */
export function isThePoint(key: string, triggers: string[]): boolean {
  const asks = (text: string, act = ""): boolean =>
    names(text, key) && (!SHIPPING.includes(key) || names(act, "git commit") || isSameAct("creat", act));
  return triggers.length > 0 && triggers.every((text) => asks(text, actOf(text)));
}

/** Whether the person asked for this action, in the request or along the way. */
function asksFor({ prompt, remarks = [] }: Invocation, key: string): boolean {
  return [prompt, ...remarks.map(({ text, question = "" }) => `${text} ${question}`)].some((text) => names(text, key));
}

/** Whether a rule such as "do not push without asking" holds an action back. It holds back the pull request too. */
export function holdsBack({ text }: { text: string }, key: string): boolean {
  const keys = SHIPPING.includes(key) ? SHIPPING.slice(0, SHIPPING.indexOf(key) + 1) : [key];
  return isCommandThatChanges(key) && isProhibition(text) &&
    keys.some((one) => words(text)[0] === termsFor(one).at(-1));
}

/** How many agents of this kind a turn usually started at once. */
function copiesOf({ key, turns }: Phase): number {
  // General agents that ran together each had a task of their own, which is not known.
  if (!isAgent(key) || key === "Agent") return 1;
  const together = turns.map(({ operations }) =>
    operations.filter(({ batch }) => batch === operations[0]?.batch).length
  );
  return Math.min(MAX_COPIES, Math.floor(median(together)));
}

/** Whether a request was met with commands alone, and names none of them. They are then what it means. */
function namesNothingDone(trigger: string, turns: Invocation[]): boolean {
  const actions = [...new Set(turns.flatMap(actionsOf))];
  return isSaidAs("request", trigger) && !actions.some((action) => action === WORK || names(trigger, action));
}

/** The phase of a change: a step if it is the point or a habit, an optional one if it was asked for at times. */
function changePhase(phase: Phase, all: Invocation[], triggers: string[]): Phase | undefined {
  const { key, turns } = phase;
  // What is done to a change cannot be expected of a turn that made none.
  const edits = (turn: Invocation): boolean => actionsOf(turn).includes(WORK);
  const due = SHIPPING.includes(key) && all.filter(edits).length >= USUAL * all.length ? all.filter(edits) : all;
  const unasked = due.filter((turn) => !asksFor(turn, key));
  const doneUnasked = turns.filter(({ turn }) => unasked.includes(turn)).length;
  // Nothing is merged, released or deployed out of habit, and nothing is handed on for a mere question or report.
  const isOrder = triggers.length === 0 || triggers.some(actOf);
  const mayBeHabit = !/^(?:merge|release|deploy)$/.test(deliveryOf(key) ?? "") && (isOrder || !SHIPPING.includes(key));
  const isHabit = mayBeHabit && doneUnasked >= HABIT * unasked.length;
  // Requests that all came to this are all for it, though only some, or none, may call it by its name.
  const isMeant = isThePoint(key, triggers) ||
    (turns.length === all.length && triggers.some((text) => isThePoint(key, [text]) || namesNothingDone(text, all)));
  if (
    (isMeant || isHabit || (isOrder && unasked.length === 0)) && turns.length >= USUAL * all.length
  ) return phase;
  const isAskedAtTimes = turns.filter(({ turn }) => asksFor(turn, key)).length >= Math.max(2, 0.15 * all.length);
  return isAskedAtTimes || turns.length >= HABIT * all.length ? { ...phase, isOptional: true } : undefined;
}

export function isSaidAs(wanted: "request" | "report", text: string): boolean {
  return readRequest(text).parts.every(({ purpose }) => purpose === wanted);
}

/** Whether the triggers only tell of something, as "merged" does. */
export function areNews(triggers: string[]): boolean {
  return triggers.length > 0 && triggers.every((text) => words(text).length === 1 && isSaidAs("report", text));
}

/**
 * What is done between one skill and the next is the first one's work. News leaves open what work comes next, so its
 * routine ends where that begins.
 */
export function routineOperations(turn: Invocation, triggers: string[]): PlacedOperation[] {
  const done = stepOperations(turn);
  const skills = done.map(({ action }) => isSkill(action));
  const [first, last] = [skills.indexOf(true), skills.lastIndexOf(true)];
  const all = done.filter((_, at) => at < first || at > last || skills[at]);
  const next = areNews(triggers) ? all.findIndex(({ action }) => action === WORK || action === "git branch") : -1;
  return next < 0 ? all : all.slice(0, next);
}

function phasesOf(all: Invocation[], triggers: string[]): Phase[] {
  const turns = all.map((turn) => ({ turn, operations: routineOperations(turn, triggers) }));
  const lists = turns.map(({ operations }) => operations.map(({ action }) => action));
  // Without the step that does the request, the others would seem to be all there is to it.
  const usual = [...recurring(lists, USUAL), ...recurring(lists, 0.5).filter((key) => key === WORK)];
  // A check has no cause to run in a turn that changed nothing.
  const checks = usual.includes(WORK) ? recurring(lists.filter((list) => list.includes(WORK)), USUAL) : [];
  const worth = ({ key }: Phase): number => isChecking(key) ? 1 : 2;
  const phases = recurring(lists, 0).flatMap((key) => {
    const own = turns.map(({ turn, operations }) => ({
      turn,
      operations: operations.filter(({ action }) => action === key),
    }));
    const phase = { key, turns: own.filter(({ operations }) => operations.length > 0), isOptional: false };
    // A fetch that no step builds on was only a look at the remote.
    if (key === "git fetch" && !usual.some((other) => USES_FETCH.test(other))) return [];
    // A skill's own commands are no steps beside it.
    if (!isSkill(key) && usual.includes(`Skill(${key.replace(/^\S+ /, "")})`)) return [];
    if (isCommandThatChanges(key)) return changePhase(phase, all, triggers) ?? [];
    return usual.includes(key) || (isChecking(key) && checks.includes(key)) ? phase : [];
  });
  const steps = phases.filter(({ key }) => !isLookUp(key)).sort((a, b) => worth(b) - worth(a)).slice(0, MAX_PHASES);
  return [...steps, ...phases.filter(({ key }) => isLookUp(key))];
}

/** The stages of a routine in their usual order. The phases of one stage usually ran in parallel. */
export function stagesOf(invocations: Invocation[], triggers: string[] = []): Phase[][] {
  const turns = invocations.map((turn) => routineOperations(turn, triggers));
  const phases = phasesOf(invocations, triggers);
  const lateness = ({ key }: Phase): number =>
    phases.reduce((sum, other) => sum + Math.sign(orders(key, other.key, turns).reduce((a, b) => a + b, 0)), 0);
  const writes = (key: string): boolean => changesSomething(key) || key === "format";
  const runTogether = (a: string, b: string): boolean => {
    const seen = orders(a, b, turns);
    return !writes(a) && !writes(b) && seen.filter((order) => order === 0).length * 2 > seen.length;
  };
  const stages: Phase[][] = [];
  for (const { phase } of phases.map((phase) => ({ phase, late: lateness(phase) })).sort((a, b) => a.late - b.late)) {
    const copies: Phase[] = Array(copiesOf(phase)).fill(phase);
    const last = stages.at(-1);
    if (last?.every(({ key }) => runTogether(key, phase.key))) last.push(...copies);
    else stages.push(copies);
  }
  return stages;
}
