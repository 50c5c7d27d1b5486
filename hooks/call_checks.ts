// Holds a call to the rules' checks and to a strict workflow's steps, before it runs.
import { actsOf } from "../lib/checks/act.ts";
import { judgeCall } from "../lib/checks/judge.ts";
import { type CallJudge, judgePending } from "../lib/checks/pending.ts";
import { PROFILES } from "../lib/hosts/profiles.ts";
import { READERS } from "../lib/hosts/readers.ts";
import { isRecording, type Policy } from "../lib/projects/policy.ts";
import type { CheckedRule } from "../lib/rules/rule.ts";
import { writeLog } from "../lib/system/log.ts";
import { deliveryOf } from "../lib/turns/action_kinds.ts";
import { exemption } from "../lib/turns/classifier.ts";
import { type Fault, noticesOf, refusalOf } from "./check_text.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { sourceOf } from "./history_source.ts";
import { decide, type Decision } from "./holds.ts";

function ruleJudge(rule: CheckedRule): CallJudge<Fault> {
  return (timeline, start) => {
    const breach = judgeCall(rule.enforced, timeline, start);
    return { found: typeof breach === "object" ? [{ rule, breach }] : [], isSettled: breach !== "unread" };
  };
}

async function workflowJudges(event: HookEvent, policy: Policy, workflow: string): Promise<CallJudge<Fault>[]> {
  if (!isRecording(event.scope.project, policy, event.cwd)) return [];
  const lacksOf = await (await import("../lib/checks/observer.ts")).strictJudge(event.scope, workflow, event.deadline);
  if (!lacksOf) return [];
  return [(timeline, start) => {
    const turn = timeline.acts[start]?.turn;
    if (!turn?.id) return { found: [], isSettled: timeline.isWhole };
    const all = exemption(turn, policy.config) ? [] : lacksOf(timeline, start);
    const lacks = all.filter(({ state }) => state !== "unread");
    return {
      found: lacks[0] ? [{ workflow, breach: { act: lacks[0].delivery, lacks } }] : [],
      isSettled: lacks.length === all.length,
    };
  }];
}

function replyTo(event: HookEvent, { ruling, held, news }: Decision): HookReply {
  if (ruling === "ask") return { call: { decision: "ask", reason: noticesOf(held, "asking") } };
  if (ruling === "refuse") {
    const reason = refusalOf(held);
    const context = PROFILES[event.host].abilities.scriptsCalls ? reason : "";
    return { call: { decision: "deny", reason }, context, notice: noticesOf(news, "stopped") };
  }
  return { notice: noticesOf(news, "overridden") };
}

/** `strict` names the strict workflow that the conversation was last offered. */
export async function checkCall(
  event: HookEvent,
  policy: Policy,
  rules: CheckedRule[],
  strict?: string,
): Promise<HookReply> {
  const [{ host, tool, cwd, transcript }, source] = [event, sourceOf(event)];
  const call = READERS[host].transcripts.readCall(tool.name, tool.input, { cwd, ranIn: cwd });
  const pending = { id: tool.id, call, acts: actsOf(call, { cwd, transcript, turn: undefined }, source.workspace) };
  const delivers = pending.acts.some(({ action }) => deliveryOf(action));
  const judges = [...rules.map(ruleJudge), ...strict && delivers ? await workflowJudges(event, policy, strict) : []];
  const { found, isInTime } = await judgePending(pending, source, (timeline, start) => {
    const results = judges.map((judge) => judge(timeline, start));
    return { found: results.flatMap(({ found }) => found), isSettled: results.every(({ isSettled }) => isSettled) };
  });
  if (found.length > 0) return replyTo(event, await decide(event, pending, source, found));
  if (!isInTime) {
    writeLog(
      event.scope.home,
      "hook",
      "A tool call went ahead unchecked: there was no time to read the conversation back",
    );
  }
  return {};
}
