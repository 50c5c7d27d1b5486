// What Stop does about checks: the rules' `after`, a workflow's steps that were left out, and what the host asked.
import { addToCount } from "../lib/checks/counts.ts";
import { type HistorySource, readBack } from "../lib/checks/history.ts";
import { judgeTurn } from "../lib/checks/judge.ts";
import { workflowKey } from "../lib/checks/notes.ts";
import type { Miss, MissedStep } from "../lib/checks/observer.ts";
import { type Policy, wasIgnored } from "../lib/projects/policy.ts";
import type { CheckedRule } from "../lib/rules/rule.ts";
import { leaveReport } from "../lib/rules/workers.ts";
import { exists } from "../lib/system/files.ts";
import { writeLog } from "../lib/system/log.ts";
import { exemption } from "../lib/turns/classifier.ts";
import { type Fault, noticesOf, sendBackOf } from "./check_text.ts";
import { type HookEvent, type HookReply, lines } from "./event.ts";
import { sourceOf } from "./history_source.ts";
import { changeNote, noteApprovals } from "./holds.ts";
import { NOTICES } from "./wording.ts";

/** The time for reading a turn that the store could not take, after the wait for the store has used up the hook's own. */
const LATE_READING_MS = 1500;

/** The last turn's breaches of these `after` checks. */
async function faultsOfTurn(event: HookEvent, source: HistorySource, rules: CheckedRule[]): Promise<Fault[]> {
  if (rules.length === 0 || event.hasBackgroundWork || !exists(source.transcript)) return [];
  const read = await readBack(source, (history) => {
    const turn = history.requests.at(-1)?.turn;
    if (!turn?.id && !history.isWhole) return { answer: [], isSettled: false };
    const answer = !turn || turn.awaitsAgents || turn.interrupted ? [] : rules.flatMap((rule): Fault[] => {
      const breach = judgeTurn(rule.enforced, history, turn);
      return typeof breach === "object" ? [{ rule, breach }] : [];
    });
    return { answer, isSettled: true };
  });
  if (!read?.isSettled) writeLog(event.scope.home, "hook", "A turn ended unchecked: there was no time to read it");
  return read?.answer ?? [];
}

/** Sends the model back once in a turn, and after that tells the user once. With nobody there, it only tells. */
export async function checkTurn(event: HookEvent, rules: CheckedRule[]): Promise<HookReply> {
  const source = sourceOf(event);
  await noteApprovals(event, source, rules);
  const faults = await faultsOfTurn(event, source, rules.filter(({ enforced }) => enforced.form === "after"));
  const turn = faults[0]?.breach.act.turn;
  if (!turn) return {};
  const maySendBack = event.attended && !event.isWorker && !turn.headless && !event.wasSentBack;
  const sent = `sent back ${turn.id} ${turn.followUps.length}`;
  const keyOf = ({ rule, breach }: Fault): string => `${rule?.id} ${breach.act.call.logged?.id}`;
  const reply = await changeNote(event, ({ told }): HookReply => {
    const news = faults.filter((fault) => !told.includes(keyOf(fault)));
    if (news.length === 0 || !maySendBack || told.includes(sent)) {
      told.push(...news.map(keyOf));
      return { notice: noticesOf(news, "unmet") };
    }
    told.push(sent);
    for (const { rule } of news) if (rule) addToCount(event.scope, rule, "stopped");
    return { sendBack: sendBackOf(news), notice: noticesOf(news, "sentBack") };
  });
  if (event.isWorker && reply.notice) leaveReport(event.scope.home, event.sessionId, reply.notice);
  return reply;
}

/** The steps that the last turn went without, from the transcript alone. */
export async function missWithoutStore(event: HookEvent, policy: Policy): Promise<Miss | undefined> {
  const { scope: { home, project }, transcript } = event;
  const deadline = performance.now() + LATE_READING_MS;
  const { answer: request } = await readBack({ ...sourceOf(event), deadline }, ({ requests }) => {
    const answer = requests.at(-1);
    return { answer, isSettled: Boolean(answer?.turn.id) };
  }) ?? {};
  if (!request?.turn.offer || exemption(request.turn, policy.config) || wasIgnored(project, policy, request.turn)) {
    return undefined;
  }
  const { observe } = await import("../lib/checks/observer.ts");
  return (await observe(request, { home, root: project.root, transcript, deadline }))?.miss;
}

/** Tells of a turn's miss once. What the user allowed under a strict workflow, they have been told of. */
export function missedReply(
  event: HookEvent,
  { turn, workflow, steps, delivery, kind, strict, language }: Miss,
): Promise<HookReply> {
  return changeNote(event, ({ told, holds }) => {
    if (told.includes(turn)) return {};
    told.push(turn);
    if (holds[workflowKey(workflow)]?.isLifted) return {};
    const say = NOTICES(language);
    const [failed, left] = [steps.filter(({ hasFailed }) => hasFailed), steps.filter(({ hasFailed }) => !hasFailed)];
    const forUser = ({ id, commands }: MissedStep): string => commands ? `\`${commands}\`` : say.step(id);
    const forModel = ({ id, commands }: MissedStep): string => commands ? `${id} (${commands})` : id;
    const sendsBack = left.length > 0 && strict && !event.wasSentBack;
    return {
      notice: lines(
        failed.length > 0 && say.overFailure(workflow, failed.map(forUser), kind),
        left.length > 0 && say.missed(workflow, left.map(forUser), kind),
        sendsBack && `  ${say.sentBack}`,
      ),
      ...(sendsBack && {
        sendBack: `mo: the workflow "${workflow}" has this before ${delivery}, and it was left out: ` +
          `${left.map(forModel).join(", ")}. Do it now and report the result. Do not undo or repeat ${delivery}.`,
      }),
    };
  });
}
