// A conversation has one open question, which a bare `mo yes` or `mo no` answers. It is always the last that was shown.
import type { RuleProposal } from "../lib/drafts/rules/proposals.ts";
import { proposalLines, proposalsText } from "../lib/drafts/rules/wording.ts";
import { NO_PATTERN, type Pattern, type ProjectMemory } from "../lib/memory/mod.ts";
import { sizeOf } from "../lib/system/files.ts";
import { shortHash } from "../lib/system/hash.ts";
import { canonicalJson } from "../lib/system/json.ts";
import type { Language } from "../lib/text/language.ts";
import type { HookEvent } from "./event.ts";
import { NOTICES } from "./wording.ts";

/** A pattern's number, the ids of some rules, or whether to pay for `mo learn`. */
export type Question = number | string[] | "learn";

function draftKey(pattern: Pattern | undefined): string {
  return pattern?.learned ? shortHash(canonicalJson(pattern.learned)) : "";
}

/** Whether this pattern is the open question, with the draft that it has now. */
export async function wasShown(memory: ProjectMemory, event: HookEvent, pattern: Pattern): Promise<boolean> {
  return await openQuestion(memory, event) === pattern.id &&
    ((await memory.shown(event.sessionId))?.draft ?? "") === draftKey(pattern);
}

/** With no ids, it leaves no question open. `announced` marks the one announcement that a conversation gets. */
export async function ask(
  memory: ProjectMemory,
  { sessionId, transcript }: HookEvent,
  question: Question,
  { attended = true, announced = false } = {},
): Promise<void> {
  const before = await memory.shown(sessionId);
  memory.setShown(sessionId, {
    ...typeof question === "number"
      ? { pattern: question, draft: draftKey(await memory.pattern(question)) }
      : { pattern: before?.pattern ?? NO_PATTERN, ...question === "learn" ? { learn: true } : { rules: question } },
    ...((announced || before?.announced) && { announced: true }),
    ...(!attended && { unattended: true }),
    size: sizeOf(transcript),
  });
}

/** `since` is a place in the transcript before which no question counts. */
export async function openQuestion(memory: ProjectMemory, event: HookEvent, since = -1): Promise<Question | undefined> {
  const shown = await memory.shown(event.sessionId);
  // What a script was told, the person who takes the conversation up has not seen.
  if (!shown || (shown.unattended && event.isKnownAttended()) || (shown.size ?? 0) <= since) return undefined;
  if (shown.learn) return "learn";
  if (!shown.rules) return shown.pattern;
  const records = await memory.ruleRecords();
  const open = shown.rules.filter((id) => (records.get(id)?.status ?? "proposed") === "proposed");
  return open.length > 0 ? open : undefined;
}

export function ruleQuestion(proposals: RuleProposal[], language: Language): string {
  const [say, [first, second]] = [NOTICES(language), proposals];
  if (!first || second) return say.keepRules(proposalsText(proposals, language), first?.id ?? "");
  return say.keepRule(proposalLines(first, language).join("\n  "));
}
