import { notePrompt } from "../lib/checks/notes.ts";
import type { Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { areRulesOff } from "../lib/rules/rule.ts";
import { requestPath } from "../lib/run/conversation/marks.ts";
import type { Config } from "../lib/system/config.ts";
import { exists } from "../lib/system/files.ts";
import { languageOf } from "../lib/text/language.ts";
import { exemptsConversation, exemptsTurn, typedCommand } from "../lib/turns/directives.ts";
import { afterCommand, cleanPrompt, isDirected, isMachineWritten } from "../lib/turns/prompt_text.ts";
import { type LibraryIndex, loadIndex } from "../lib/workflow/index/load.ts";
import { matchPrompt, offerable } from "../lib/workflow/matching/matcher.ts";
import { needsSubTasks } from "../lib/workflow/matching/tier.ts";
import { brief, exemptionNote, mayAskForRules } from "./briefing.ts";
import { isMuted, mute } from "./conversation_notes.ts";
import { damageNews } from "./damage.ts";
import { type HookEvent, type HookReply, lines } from "./event.ts";
import { alwaysAvailable, libraryNotices, offer, SUB_TASK_ADVICE } from "./offer.ts";
import { deliverAtPrompt, fitted, roomBeside } from "./relay.ts";
import { noteOnWishes } from "./repeats.ts";
import { ruleNotices } from "./rule_notices.ts";
import { reminderFor } from "./unfinished.ts";

/** Every phrase that asks for a brain run holds one of these. */
const MAY_ASK_FOR_BRAIN = /brain|fable|ｂｒａｉｎ|ｆａｂｌｅ|大[脑腦]|主[从從]?\s?agent/i;

/** Why this prompt is none of mo's business, if it is not. The rules hold all the same. */
function reasonToStayOut(event: HookEvent, prompt: string): string | undefined {
  if (prompt === "" || isMachineWritten(prompt)) return "no person wrote this prompt";
  if (isMuted(event)) return "the user exempted this conversation";
  return exemptsTurn(prompt) ? "the user exempted this turn" : undefined;
}

/** A turn that was cut off had no Stop to drop its request, which must not become the task of a later run. */
async function replaceLeftRequest(event: HookEvent, prompt: string): Promise<void> {
  if (!exists(requestPath(event.scope.home, event.sessionId)) || isMachineWritten(prompt)) return;
  (await import("./run_preparation.ts")).keepRequest(event, prompt);
}

/** Answers what is addressed to mo, and otherwise offers the workflow that a prompt asks for. */
async function answer(
  event: HookEvent,
  prompt: string,
  config: Config,
  whyOut: string | undefined,
  loadLibrary: () => Promise<LibraryIndex>,
): Promise<HookReply> {
  const typed = typedCommand(prompt);
  if (typed) return (await import("./typed.ts")).answerTyped(event, typed);
  await replaceLeftRequest(event, prompt);
  const directed = isDirected(prompt);
  const reason = whyOut ?? (directed && !afterCommand(prompt) && "a command or skill directs this turn");
  if (reason) {
    event.debug(reason);
    return { isAside: true };
  }

  const language = languageOf(prompt);
  const brain = !directed && MAY_ASK_FOR_BRAIN.test(prompt) &&
    (await import("./brain.ts")).offerBrain(event, prompt, language);
  if (brain) return brain;
  const { entries, notices } = await loadLibrary();
  const { best } = matchPrompt(prompt, offerable(entries, config));
  event.debug(best ? `matched ${best.entry.name}: ${best.reason}` : `none of ${entries.length} workflows matched`);
  if (directed && !best) return { isAside: true };
  const reminder = await reminderFor(event);
  const isAnswer = best && reminder?.waiting.includes(best.entry.name);
  const available = alwaysAvailable(event, entries.filter(({ always }) => always));
  const request = { task: prompt, language, chosen: false, beside: lines(reminder?.context, available) };
  const offered = best && !isAnswer ? await offer(event, best.entry, request) : {};
  const advice = !best && config.tier_advice && needsSubTasks(prompt) && SUB_TASK_ADVICE;
  return {
    notice: lines(offered.notice, ...libraryNotices(event, notices, language)),
    context: lines(reminder?.context, offered.context, advice, available),
  };
}

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  const prompt = cleanPrompt(event.prompt);
  if (exemptsConversation(prompt) && !isMachineWritten(prompt)) mute(event);
  const whyOut = reasonToStayOut(event, prompt);
  let library: Promise<LibraryIndex> | undefined;
  const loadLibrary = (): Promise<LibraryIndex> => library ??= loadIndex(event.scope, event.deadline);
  const reply = await answer(event, prompt, policy.config, whyOut, loadLibrary);
  if (!reply.answered && !isMachineWritten(event.prompt)) notePrompt(event.scope.home, event.sessionId);
  const book = reply.answered ? undefined : await loadRules(event.scope);
  const news = book && !reply.isAside && !areRulesOff() ? await ruleNotices(event, prompt, book, policy.config) : [];
  const notice = lines(!reply.isAside && await damageNews(event, policy), reply.notice, ...news);
  const delivered = fitted(event, await deliverAtPrompt(event, { ...reply, notice }, policy));
  if (!book) return delivered;
  const known = { rules: book.rules, library: (await loadLibrary()).entries };
  // An offer stays whole, and what does not fit beside it follows with the next prompt.
  const context = lines(brief(event, policy, known, roomBeside(event, delivered.context)), delivered.context);
  const note = !whyOut && mayAskForRules(event, policy) &&
    noteOnWishes(event, policy, { prompt, rules: book.rules, room: roomBeside(event, context) });
  return { ...delivered, context: lines(context, note, exemptsTurn(prompt) && exemptionNote(event, known.library)) };
}
