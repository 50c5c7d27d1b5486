// Picks what is worth keeping of a long turn's work.
import type { Call, Invocation, ToolUse } from "./evidence.ts";

/** A turn of up to this many calls or uses keeps them all. */
const SHORT_TURN = 12;
const MAX_CALLS = 50;
const CALLS_PER_ACTION = 5;
/** Different commands and edits that are kept from a turn's start, and as many from its end. */
const ROUTINE_USES = 40;
/** Uses that are kept after each failure, not counting those that only look. */
const TRIES = 3;

/** Each action's first and last call and a few different ones between: enough to draft from. */
function keyCalls(calls: Call[]): Call[] {
  if (calls.length <= SHORT_TURN) return calls;
  const last = new Map(calls.map(({ action }, i) => [action, i]));
  const pick = (perAction: number): Call[] => {
    const kept = new Map<string, string[]>();
    return calls.filter(({ action, command, file, agent }, i) => {
      const [details, detail] = [kept.get(action) ?? [], command ?? file ?? (agent ? `${i}` : "")];
      const isNew = details.length < perAction && !details.includes(detail);
      if (isNew) kept.set(action, [...details, detail]);
      return isNew || last.get(action) === i;
    });
  };
  const picked = pick(CALLS_PER_ACTION);
  return picked.length <= MAX_CALLS ? picked : pick(1).slice(0, MAX_CALLS);
}

function onlyLooks({ actions }: ToolUse): boolean {
  return actions.length > 0 && actions.every((action) => /^(?:Read|Search|Web)$/.test(action));
}

export function wentWrong({ outcome, error }: ToolUse): boolean {
  return Boolean(error) || (outcome !== "ok" && outcome !== "unknown");
}

/** The places of every failure, the few things tried after it, and the next try at the same action however late. */
function failuresAndTries(uses: ToolUse[]): number[] {
  const failedActions = new Set<string>();
  let [tries, followsFailure] = [0, false];
  return uses.flatMap((use, i) => {
    const isRetry = use.actions.filter((action) => failedActions.delete(action)).length > 0;
    const isTry = !onlyLooks(use) && tries-- > 0;
    const isKept = followsFailure || isRetry || isTry;
    followsFailure = wentWrong(use);
    if (!followsFailure) return isKept ? [i] : [];
    tries = TRIES;
    for (const action of use.actions) failedActions.add(action);
    return [i];
  });
}

/** The places of the first and the last run of each different use that does more than look. */
function differentUses(uses: ToolUse[]): number[] {
  const places = new Map<string, [first: number, last: number]>();
  uses.forEach((use, i) => {
    const key = use.command ?? `${use.actions} ${use.file}`;
    if (!onlyLooks(use)) places.set(key, [places.get(key)?.[0] ?? i, i]);
  });
  const all = [...places.values()];
  return [...all.slice(0, ROUTINE_USES), ...all.slice(-ROUTINE_USES)].flat();
}

type Evidence = Required<Pick<Invocation, "calls" | "uses" | "remarks">>;

/** The calls and uses to store, with the places of calls and remarks counted in the uses that remain. */
export function keyEvidence({ calls: allCalls, uses, remarks }: Evidence): Evidence {
  const calls = keyCalls(allCalls);
  if (uses.length <= SHORT_TURN) return { calls, uses, remarks };
  const wanted = new Set([
    ...failuresAndTries(uses),
    ...differentUses(uses),
    ...remarks.flatMap(({ after }) => [after - 1, after]),
    ...calls.flatMap(({ use, command }) => command ? use ?? [] : []),
  ]);
  const kept = [...uses.keys()].filter((i) => wanted.has(i));
  return {
    calls: calls.map(({ use = -1, ...call }) => kept.includes(use) ? { ...call, use: kept.indexOf(use) } : call),
    uses: uses.filter((_, i) => wanted.has(i)),
    remarks: remarks.map((remark) => ({ ...remark, after: kept.filter((i) => i < remark.after).length })),
  };
}
