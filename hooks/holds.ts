// Keeps a conversation's holds: what has been refused, and what the user has let through since.
import { hasRun } from "../lib/checks/act.ts";
import { addToCount } from "../lib/checks/counts.ts";
import { editedFiles } from "../lib/checks/edits.ts";
import { type HistorySource, readHistory } from "../lib/checks/history.ts";
import { type CheckNote, readCheckNote, workflowKey, writeCheckNote } from "../lib/checks/notes.ts";
import {
  type Aftermath,
  type Hold,
  holdAfter,
  LIFTED,
  refusedAt,
  type Ruling,
  rulingOn,
} from "../lib/checks/overrides.ts";
import { awaitLog, type PendingCall } from "../lib/checks/pending.ts";
import { hasNegation } from "../lib/checks/waivers.ts";
import type { CheckedRule } from "../lib/rules/rule.ts";
import { sizeOf } from "../lib/system/files.ts";
import { shortHash } from "../lib/system/hash.ts";
import { whileLocked } from "../lib/system/lock.ts";
import { wentWrong } from "../lib/turns/tool_call.ts";
import type { Fault } from "./check_text.ts";
import type { HookEvent } from "./event.ts";

const LOCK_WAIT_MS = 1500;

/** The hooks of parallel calls run at once, and each has to see what the others have noted. */
export function changeNote<T>({ scope: { home }, sessionId }: HookEvent, change: (note: CheckNote) => T): Promise<T> {
  return whileLocked(home, "holds.lock", () => {
    const note = readCheckNote(home, sessionId);
    const result = change(note);
    writeCheckNote(home, sessionId, note);
    return result;
  }, LOCK_WAIT_MS);
}

/** One answer covers all the files of a rule, and all the deliveries of a workflow, but only one kind of command. */
function keyOf({ rule, workflow = "", breach: { file, act } }: Fault): string {
  return rule ? `${rule.id} ${file ? "" : shortHash(act.action)}` : workflowKey(workflow);
}

const deedOf = ({ breach: { file, act } }: Fault): string => shortHash(file ?? act.action);

async function aftermathOf(hold: Hold, source: HistorySource, fault?: Fault): Promise<Aftermath | undefined> {
  const offset = refusedAt(hold, fault && deedOf(fault));
  if (offset === undefined) return undefined;
  const { acts = [], requests = [] } = await readHistory(source, offset) ?? {};
  const ended = acts.filter(({ call }) => call.logged?.hasResult);
  const asked = ended.filter(({ call }) => hold.asked.includes(call.logged?.id ?? ""));
  const isApproved = asked.some(({ call: { outcome } }) => outcome !== "denied" && outcome !== "interrupted");
  const turn = requests.at(-1)?.turn;
  const remark = turn?.remarks.at(-1);
  const sinceWords = turn?.id || remark ? turn?.calls.slice(remark?.after) ?? [] : [];
  const done = ended.filter((act) => act.transcript === source.transcript && hasRun(act));
  const before = done.filter(({ call }) => !sinceWords.includes(call));
  // To edit another file is no other way to edit this one.
  const action = fault && !fault.breach.file && fault.breach.act.action;
  return {
    hasAnswer: requests.some(({ turn }) => turn.remarks.some(({ kind }) => kind === "answer")),
    reply: isApproved ? "yes" : asked.length > 0 ? "no" : undefined,
    hasComplied: !!action && before.some((act) => act.action === action && !wentWrong(act.call)),
    isUnclear: hasNegation(remark?.text ?? turn?.prompt ?? "") ||
      done.slice(before.length).some((act) => editedFiles(act).length > 0),
  };
}

export interface Decision {
  ruling: Ruling;
  /** The faults that hold the call back. */
  held: Fault[];
  /** Those that have stopped the model for the first time in this turn, or have just been overridden. */
  news: Fault[];
}

/** Rules on a call that has these faults, and notes and counts that. */
export async function decide(
  event: HookEvent,
  pending: PendingCall,
  source: HistorySource,
  faults: Fault[],
): Promise<Decision> {
  const known = readCheckNote(event.scope.home, event.sessionId).holds;
  if (faults.some((fault) => known[keyOf(fault)]?.isLifted === false)) await awaitLog(pending, source);
  const call = shortHash(pending.call.commandLine ?? JSON.stringify(event.tool.input));
  const offset = sizeOf(source.transcript);
  const attempts = await Promise.all(faults.map(async (fault) => {
    const [key, hold] = [keyOf(fault), known[keyOf(fault)]];
    return {
      fault,
      key,
      deed: deedOf(fault),
      call,
      id: pending.id,
      offset,
      aftermath: hold && await aftermathOf(hold, source, fault),
    };
  }));
  const canAsk = event.canAsk() && !event.isWorker;
  return changeNote(event, ({ holds }) => {
    const cases = attempts.map((one) => ({ ...one, own: rulingOn(one, holds[one.key], one.aftermath, canAsk) }));
    const ruling = (["refuse", "ask", "lift"] as const).find((one) => cases.some(({ own }) => own === one)) ?? "pass";
    const decision: Decision = { ruling, held: [], news: [] };
    for (const attempt of cases) {
      const { own, key, fault, aftermath } = attempt;
      // What the user has allowed is not used up by a call that another rule refuses.
      if (own === "pass" || (own === "lift" && ruling === "refuse")) continue;
      if (own !== "lift") decision.held.push(fault);
      if (own === "lift" || (own === "refuse" && !holds[key]?.calls.length)) {
        decision.news.push(fault);
        if (fault.rule) addToCount(event.scope, fault.rule, own === "lift" ? "overridden" : "stopped");
      }
      holds[key] = holdAfter(ruling === "refuse" ? ruling : own, attempt, holds[key], aftermath);
    }
    return decision;
  });
}

/** Notes and counts an override for each call that the user let through when the host asked. */
export async function noteApprovals(event: HookEvent, source: HistorySource, rules: CheckedRule[]): Promise<void> {
  for (const [key, hold] of Object.entries(readCheckNote(event.scope.home, event.sessionId).holds)) {
    if (hold.asked.length === 0 || (await aftermathOf(hold, source))?.reply !== "yes") continue;
    await changeNote(event, ({ holds }) => void (holds[key] = LIFTED));
    for (const rule of rules) if (key.startsWith(`${rule.id} `)) addToCount(event.scope, rule, "overridden");
  }
}
