// Hands a conversation the rules and the list of workflows that it does not hold, whichever hook runs first.
import { PROFILES } from "../lib/hosts/profiles.ts";
import { isRecording, type Policy } from "../lib/projects/policy.ts";
import { briefedIn, readBriefed, sinceCompaction, writeBriefed } from "../lib/rules/briefed.ts";
import { briefingFor, type BriefingOptions, UNBRIEFED } from "../lib/rules/briefing.ts";
import { areRulesOff, type SavedRule } from "../lib/rules/rule.ts";
import { sizeOf } from "../lib/system/files.ts";
import { modelCommand } from "../lib/system/model_command.ts";
import type { IndexEntry } from "../lib/workflow/index/load.ts";
import { isMuted } from "./conversation_notes.ts";
import { type HookEvent, isRelaying } from "./event.ts";

/** Whether the model may be asked for the user's lasting wishes. A script would get the line in its output. */
export function mayAskForRules(event: HookEvent, policy: Policy): boolean {
  return policy.config.suggest_rules && !areRulesOff() && !event.agentId && !event.isWorker &&
    event.isKnownAttended() && isRecording(event.scope.project, policy, event.cwd) && !isMuted(event);
}

const NO_WORKFLOW = "mo: the user wants no workflow for this request, so read none.";

/** A workflow marked `always` is listed with every prompt instead, and an exempt conversation is offered none. */
function listOf(event: HookEvent, entries: IndexEntry[]): NonNullable<BriefingOptions["library"]> {
  const own = entries.filter(({ source, always }) => source !== "built-in" && !always);
  if (own.length === 0 || isMuted(event)) return { workflows: [], command: "" };
  return { workflows: own, command: `${modelCommand(event.scope.home)} show NAME --offer ${event.host}` };
}

/** For an exempt turn: what keeps the model from the workflows that the briefing lists, if it lists any. */
export function exemptionNote(event: HookEvent, entries: IndexEntry[]): string {
  return !areRulesOff() && listOf(event, entries).workflows.length > 0 ? NO_WORKFLOW : "";
}

/**
 * The text for the model, which is empty if it lacks nothing. It counts as delivered. `room` is in bytes. Subagents and
 * workers are given no `library`.
 */
export function brief(
  event: HookEvent,
  policy: Policy,
  { rules, library: entries }: { rules: SavedRule[]; library?: IndexEntry[] | undefined },
  room = Infinity,
): string {
  const { scope: { home }, sessionId, agentId, source, transcript } = event;
  const [host, conversation] = [PROFILES[event.host], agentId ? `${sessionId} ${agentId}` : sessionId];
  const isPrompt = event.name === "UserPromptSubmit";
  const isEmptied = source === "clear" || source === "compact";
  if (areRulesOff()) {
    if (isEmptied) writeBriefed(home, conversation, UNBRIEFED);
    return "";
  }
  const own = sessionId ? readBriefed(home, conversation) : undefined;
  const note = own ?? (event.inheritsHistory ? readBriefed(home, sessionId) : undefined);
  const request = (isEmptied || !note?.isAsked) && mayAskForRules(event, policy)
    ? { hidesNotices: isRelaying(event, policy.config) }
    : undefined;
  const library = entries && listOf(event, entries);
  if (isPrompt && !note && !request && rules.length === 0 && !library?.workflows.length) return "";

  const isUnhooked = isPrompt && (note ? note.isUnhooked === true : host.abilities.approvesHooks);
  // A host that is closed just after a compaction never tells of it.
  const mayBeStale = isUnhooked || source === "resume";
  const holds = note && !(mayBeStale && sinceCompaction(transcript, host, note.size).isCompacted);
  const had = isEmptied ? UNBRIEFED : holds ? note : briefedIn(transcript, host, rules, library?.workflows);
  const { text, briefed } = briefingFor(rules, had, { library, request, room });
  if (sessionId && (briefed !== note || !isPrompt || isUnhooked)) {
    writeBriefed(home, conversation, { ...briefed, size: sizeOf(transcript), isUnhooked });
  }
  return text;
}
