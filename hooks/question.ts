// A conversation has one open question, which a bare `mo yes` or `mo no` answers. It is always the last that was shown.
import type { RuleProposal } from "../lib/drafts/rules/proposals.ts";
import { proposalLines, proposalsText } from "../lib/drafts/rules/wording.ts";
import { NO_PATTERN, type ProjectMemory } from "../lib/memory/mod.ts";
import type { Language } from "../lib/text/language.ts";
import type { HookEvent } from "./event.ts";
import { NOTICES } from "./wording.ts";

export async function askAboutPattern(memory: ProjectMemory, { sessionId }: HookEvent, pattern: number): Promise<void> {
  const { announced } = await memory.shown(sessionId) ?? {};
  memory.setShown(sessionId, { pattern, ...(announced && { announced }) });
}

/** With no ids, it leaves no question open. */
export async function askAboutRules(memory: ProjectMemory, { sessionId }: HookEvent, rules: string[]): Promise<void> {
  memory.setShown(sessionId, { pattern: NO_PATTERN, ...await memory.shown(sessionId), rules });
}

export async function openQuestion(memory: ProjectMemory, event: HookEvent): Promise<number | string[] | undefined> {
  const shown = await memory.shown(event.sessionId);
  if (shown?.rules) return shown.rules.length > 0 ? shown.rules : undefined;
  // What a script was told, the person who takes the conversation up has not seen.
  return shown?.unattended && event.isKnownAttended() ? undefined : shown?.pattern;
}

export function ruleQuestion(proposals: RuleProposal[], language: Language): string {
  const [say, [first, second]] = [NOTICES(language), proposals];
  if (!first || second) return say.keepRules(proposalsText(proposals, language), first?.id ?? "");
  return say.keepRule(proposalLines(first, language).join("\n  "));
}
