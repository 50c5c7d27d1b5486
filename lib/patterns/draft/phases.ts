import type { Invocation } from "../../memory/records.ts";
import { words } from "../../text/words.ts";
import { changesSomething, isAgent, isChecking, isLooking, isQuerying } from "../../turns/action_kinds.ts";
import { parseSignature } from "../../turns/signature.ts";
import type { Call } from "../../turns/turn.ts";
import { median, recurring } from "../majority.ts";

/** The key of the phase that takes in all reading and searching. */
export const LOOK = "Read";

/** A part of a routine. */
export interface Phase {
  /** The action that it is about. */
  key: string;
  /** Its calls in each turn that had it. */
  callsByTurn: Call[][];
  /** Set for a change that some turns made and others did not, such as a push after a commit. */
  isOptional: boolean;
}

const MAX_PHASES = 8;
const MAX_COPIES = 3;

const SAME_PHASE = new Map([["git add", "git commit"], ["git merge", "git rebase"], ["git pull", "git fetch"]]);

/** How a model gets by, as opposed to what a routine is. */
const PLUMBING = /^(?:Run|kill|git stash.*|git worktree list|\S+ (?:auth .*|whoami))$/;

const DECLARED_ACTIONS: [RegExp, string][] = [
  [/^(?:read|grep|glob|search|web\w*)$/i, LOOK],
  [/^(?:edit|write|multiedit)$/i, "Edit"],
  [/^explore$/i, "Explore"],
  [/^(?:agent|generate|task)$/i, "Agent"],
  [/^(?:bash|powershell|shell|tool)$/i, "Run"],
];

/** The calls of a turn; for one that was only declared, those that its signature names. */
function callsOf({ calls, signature }: Invocation): Call[] {
  if (calls.length > 0) return calls;
  return parseSignature(signature).flatMap((names, batch) =>
    names.map((name) => ({ action: DECLARED_ACTIONS.find(([pattern]) => pattern.test(name))?.[1] ?? name, batch }))
  );
}

/** The key of the phase that a call belongs to. */
export function phaseKey({ action }: Call): string {
  if (isLooking(action)) return LOOK;
  return SAME_PHASE.get(action) ?? action;
}

/** Where a phase stands in one turn. A check is repeated until it passes, so its last run is the one that counts. */
function placeOf(key: string, calls: Call[]): number | undefined {
  const own = calls.filter((call) => phaseKey(call) === key);
  if (!isChecking(key)) return own[0]?.batch;
  const commit = calls.find(({ action }) => action === "git commit")?.batch ?? Infinity;
  return (own.findLast(({ batch }) => batch < commit) ?? own.at(-1))?.batch;
}

/** For each turn with both phases: -1 if `a` came first, 1 if `b` did, 0 if they ran together. */
function orders(a: string, b: string, turns: Call[][]): number[] {
  return turns.map((calls) => Math.sign((placeOf(a, calls) ?? NaN) - (placeOf(b, calls) ?? NaN))).filter((n) =>
    !isNaN(n)
  );
}

/** The phases that half the turns share. If that leaves only looking around, those that a third share. */
function sharedKeys(turns: Call[][]): string[] {
  const lists = turns.map((calls) => calls.map(phaseKey));
  const keys = recurring(lists, 0.5);
  const shared = keys.some((key) => key !== LOOK) ? keys : recurring(lists, 1 / 3);
  const kept = shared.length > 0 ? shared : [...new Set(lists.at(-1))];
  const worth = (key: string): number => changesSomething(key) || isAgent(key) ? 2 : isQuerying(key) ? 0 : 1;
  const telling = kept.filter((key) => !PLUMBING.test(key) || turns.flat().every(({ command }) => !command));
  return (telling.length > 0 ? telling : kept).sort((a, b) => worth(b) - worth(a)).slice(0, MAX_PHASES);
}

/** Commands that a minority of turns ran, each time because the prompt named them. */
function requestedKeys(invocations: Invocation[]): string[] {
  const lists = invocations.map(({ prompt, calls }) => {
    const asked = words(prompt.slice(0, 200));
    return calls.map(phaseKey).filter((key) =>
      isCommandThatChanges(key) && words(key).slice(1).some((term) => asked.includes(term))
    );
  });
  return recurring(lists, 0.15);
}

function isCommandThatChanges(key: string): boolean {
  return key.includes(" ") && changesSomething(key) && key !== "git fetch";
}

/** How many agents of this kind a turn usually started at once. */
function copiesOf(key: string, callsByTurn: Call[][]): number {
  if (!isAgent(key)) return 1;
  const together = callsByTurn.map((calls) => calls.filter(({ batch }) => batch === calls[0]?.batch).length);
  return Math.min(MAX_COPIES, Math.floor(median(together)));
}

/** The stages of a routine in their usual order. The phases of one stage usually ran in parallel. */
export function stagesOf(invocations: Invocation[]): Phase[][] {
  const turns = invocations.map(callsOf).filter((calls) => calls.length > 0);
  const keys = [...new Set([...sharedKeys(turns), ...requestedKeys(invocations)])].slice(0, MAX_PHASES);
  const lateness = (key: string): number =>
    keys.reduce((sum, other) => sum + Math.sign(orders(key, other, turns).reduce((a, b) => a + b, 0)), 0);
  const runTogether = (a: string, b: string): boolean => {
    const seen = orders(a, b, turns);
    return !changesSomething(a) && !changesSomething(b) && seen.filter((order) => order === 0).length * 2 > seen.length;
  };
  const ordered = keys.map((key) => ({ key, late: lateness(key) })).sort((a, b) => a.late - b.late).map(({ key }) =>
    key
  );
  // A last look at the result is the model's habit, and no step.
  if (ordered.length > 1 && ordered.at(-1) === LOOK) ordered.pop();
  const mainChange = recurring(turns.map((calls) => calls.map(phaseKey).filter(changesSomething)), 0.5)[0];
  const stages: Phase[][] = [];
  for (const key of ordered) {
    const callsByTurn = turns.map((calls) => calls.filter((call) => phaseKey(call) === key)).filter((own) =>
      own.length > 0
    );
    const isOptional = key !== mainChange && isCommandThatChanges(key) && callsByTurn.length < 0.8 * turns.length;
    const copies: Phase[] = Array(copiesOf(key, callsByTurn)).fill({ key, callsByTurn, isOptional });
    const last = stages.at(-1);
    if (last?.every((phase) => runTogether(phase.key, key))) last.push(...copies);
    else stages.push(copies);
  }
  return stages.length > 0 ? stages : [[{ key: "Run", callsByTurn: [], isOptional: false }]];
}
