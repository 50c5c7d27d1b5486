// Picks what is worth keeping of a long turn's work.
import { actionsIn, mainOperations, type Operation, operationsOf, type ToolCall, wentWrong } from "./tool_call.ts";
import type { Turn } from "./turn.ts";

/** A turn of up to this many calls or operations keeps them all. */
const SHORT_TURN = 12;
const MAX_OPERATIONS = 50;
const PER_ACTION = 5;
/** Different commands and edits that are kept from a turn's start, and as many from its end. */
const ROUTINE_CALLS = 40;
/** Calls that are kept after each failure, not counting those that only look. */
const TRIES = 3;

/** Each action's first and last operation and a few different ones between: enough to draft from. */
function keyOperations(all: Operation[]): Operation[] {
  if (all.length <= SHORT_TURN) return all;
  const last = new Map(all.map(({ action }, i) => [action, i]));
  const pick = (perAction: number): Operation[] => {
    const kept = new Map<string, string[]>();
    return all.filter(({ action, command, file, agent }, i) => {
      const [details, detail] = [kept.get(action) ?? [], command ?? file ?? (agent ? `${i}` : "")];
      const isNew = details.length < perAction && !details.includes(detail);
      if (isNew) kept.set(action, [...details, detail]);
      return isNew || last.get(action) === i;
    });
  };
  const picked = pick(PER_ACTION);
  return picked.length <= MAX_OPERATIONS ? picked : pick(1).slice(0, MAX_OPERATIONS);
}

function onlyLooks({ operations }: ToolCall): boolean {
  return operations.length > 0 && operations.every(({ action }) => /^(?:Read|Search|Web)$/.test(action));
}

/** Every failure, the few things tried after it, and the next try at the same action however late. */
function failuresAndTries(calls: ToolCall[]): ToolCall[] {
  const failedActions = new Set<string>();
  let [tries, followsFailure] = [0, false];
  return calls.filter((call) => {
    const isRetry = actionsIn(call).filter((action) => failedActions.delete(action)).length > 0;
    const isTry = !onlyLooks(call) && tries-- > 0;
    const isKept = followsFailure || isRetry || isTry;
    followsFailure = wentWrong(call);
    if (!followsFailure) return isKept;
    tries = TRIES;
    for (const action of actionsIn(call)) failedActions.add(action);
    return true;
  });
}

/** The first and the last run of each different call that does more than look. */
function differentCalls(calls: ToolCall[]): ToolCall[] {
  const ends = new Map<string, [first: ToolCall, last: ToolCall]>();
  for (const call of calls.filter((call) => !onlyLooks(call))) {
    const key = call.commandLine ?? `${actionsIn(call)} ${call.operations[0]?.file}`;
    ends.set(key, [ends.get(key)?.[0] ?? call, call]);
  }
  const all = [...ends.values()];
  return [...all.slice(0, ROUTINE_CALLS), ...all.slice(-ROUTINE_CALLS)].flat();
}

/** The calls to store, with the places of remarks counted in those that keep their outcome. */
export function keyEvidence(turn: Pick<Turn, "calls" | "remarks">): Pick<Turn, "calls" | "remarks"> {
  const calls = turn.calls.map((call) => ({ ...call, operations: mainOperations(call) }));
  const sample = new Set(keyOperations(operationsOf(turn)));
  const whole = new Set(
    calls.length <= SHORT_TURN ? calls : [
      ...failuresAndTries(calls),
      ...differentCalls(calls),
      ...turn.remarks.flatMap(({ after }) => calls.slice(Math.max(0, after - 1), after + 1)),
      ...calls.filter(({ operations }) => operations.some((one) => one.command && sample.has(one))),
    ],
  );
  const named = ({ action, file }: Operation): Operation => ({ action, ...(file && { file }) });
  return {
    calls: calls.flatMap((call) =>
      whole.has(call)
        ? { ...call, operations: call.operations.map((one) => sample.has(one) ? one : named(one)) }
        : call.operations.filter((one) => sample.has(one)).map((one) => ({ operations: [one] }))
    ),
    remarks: turn.remarks.map((remark) => ({
      ...remark,
      after: calls.slice(0, remark.after).filter((call) => whole.has(call)).length,
    })),
  };
}
