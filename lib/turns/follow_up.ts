// Tells a prompt that only carries on with the request before it from a new request.
import { words } from "../text/words.ts";
import { changesSomething, deliveryOf } from "./action_kinds.ts";
import { exemptsTurn, isAcknowledgement, isGoAhead } from "./directives.ts";
import { offerInForce } from "./tags.ts";
import { actionsOf, operationsOf } from "./tool_call.ts";
import type { Remark, Turn } from "./turn.ts";

/** After this long a pause, "go on" is no longer taken to mean the request before. */
const MAX_PAUSE_MS = 12 * 3600_000;
const MAX_ANSWER = 60;
/** A question counts if it is this near the end of a reply, which leaves room for a list of choices. */
const QUESTION_REACH = 400;

const QUESTION_MARK = /[?؟](?=[\s*_)"”]|$)|？|[か吗嗎呢]。/g;

/** The question that a reply ends on, with any choices after it. */
function closingQuestion(reply: string): string | undefined {
  const end = reply.slice(-QUESTION_REACH).replace(/```[^]*?```/g, "");
  const mark = [...end.matchAll(QUESTION_MARK)].at(-1);
  return mark && end.slice(end.slice(0, mark.index).search(/[^\n。！]*$/)).trim();
}

function isRetry(request: Turn, next: Turn): boolean {
  if (!request.interrupted) return false;
  const [before, after] = [new Set(words(request.prompt.slice(0, 300))), new Set(words(next.prompt.slice(0, 300)))];
  const shared = [...before].filter((word) => after.has(word)).length;
  return request.prompt === next.prompt || (shared > 0 && shared >= 0.6 * before.size);
}

/** Unspaced text comes as overlapping pairs of characters, two to a word. Hiragana is grammar and politeness. */
function weightOf(word: string): number {
  return /[\u3041-\u309f]/.test(word) ? 0.25 : /[\u30a0-\u9fff\uac00-\ud7af]/.test(word) ? 0.5 : 1;
}

const handsOn = (action: string): boolean => deliveryOf(action) !== undefined || / [pm]r create$/.test(action);

/**
 * Whether a prompt answers the question before it, in any language. An answer is short, asks nothing, and brings
 * few words that the model had not used. A prompt that names new work, which is then done, is a request. So is one
 * that orders a delivery, such as "commit", and says no yes: that is a routine whether or not the model offered it.
 */
function isAnswer(request: Turn, next: Turn, question: string): boolean {
  const { prompt } = next;
  if (prompt.length > MAX_ANSWER || prompt === "" || /[?？؟\n]/.test(prompt)) return false;
  if (isGoAhead(prompt)) return true;
  const asked = new Set(words(question));
  const said = words(prompt);
  const fresh = said.filter((word) => !asked.has(word));
  // Nearly every language says yes or no in one short word, and sets it off.
  const isLed = /^[\p{L}\p{M}]{1,5}[,，、،]/u.test(prompt) || isAcknowledgement(prompt.split(" ")[0] ?? "");
  const delivered = words(actionsOf(next).filter(handsOn).join(" "));
  const [opening = ""] = words(prompt.split(/[\s,，、،]/, 1)[0] ?? "");
  if ((isLed ? [opening] : said).some((word) => delivered.includes(word))) return false;
  const isUnfinished = !actionsOf(request).some(changesSomething);
  const news = fresh.reduce((sum, word) => sum + weightOf(word), 0);
  if (news > 1 + (isUnfinished ? 1 : 0) + (isLed ? 2 : 0)) return false;
  const done = operationsOf(next).slice(0, 50).map(({ action, file = "" }) => news > 1 ? `${action} ${file}` : action);
  const named = new Set(words(done.join(" ").replace(/[/._]/g, " ")));
  return !fresh.some((word) => named.has(word));
}

/** How `next` carries on with `request`, if that is all it does: as an answer, a go-ahead or a retry. */
export function followUp(request: Turn, next: Turn): Omit<Remark, "after"> | undefined {
  const isApart = next.muted || exemptsTurn(next.prompt) || next.cwd !== request.cwd ||
    Date.parse(next.timestamp) - Date.parse(request.endedAt) > MAX_PAUSE_MS;
  if (isApart) return undefined;
  const text = next.prompt;
  const question = next.automated ? undefined : closingQuestion(request.reply);
  if (question && isAnswer(request, next, question)) return { kind: "answer", text, question };
  return (isGoAhead(text) && next.toolCalls > 0) || isRetry(request, next) ? { kind: "follow_up", text } : undefined;
}

/** One turn holding the request and the work of both, with the prompt of `next` as a remark between them. It uses `next` up. */
export function joinTurns({ interrupted: _, ...request }: Turn, next: Turn, remark: Omit<Remark, "after">): Turn {
  const batches = (operationsOf(request).at(-1)?.batch ?? -1) + 1;
  for (const operation of operationsOf(next)) operation.batch += batches;
  const before = request.calls.length;
  const waited = Date.parse(next.timestamp) - Date.parse(request.endedAt);
  return {
    ...request,
    ...(next.offer &&
      { offer: offerInForce(request.offer, { ...next.offer, after: before + (next.offer.after ?? 0) }) }),
    ...(next.marker && { marker: next.marker }),
    ...(next.proposedRule && { proposedRule: true }),
    ...(next.started && { started: next.started }),
    ...(next.continued && { continued: true }),
    ...(next.interrupted && { interrupted: true }),
    ...(next.awaitsAgents && { awaitsAgents: true }),
    endedAt: next.endedAt,
    pausedMs: (request.pausedMs ?? 0) + (waited > 0 ? waited : 0),
    followUps: [...request.followUps, next.id],
    remarks: [
      ...request.remarks,
      { ...remark, after: before },
      ...next.remarks.map((later) => ({ ...later, after: later.after + before })),
    ],
    calls: [...request.calls, ...next.calls],
    toolCalls: request.toolCalls + next.toolCalls,
    modelCalls: request.modelCalls + next.modelCalls,
    tokens: request.tokens + next.tokens,
    subagents: [...request.subagents, ...next.subagents],
    reply: next.reply,
    isAnswered: next.isAnswered,
  };
}
