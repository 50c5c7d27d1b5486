import type { Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { brief } from "./briefing.ts";
import type { HookEvent, HookReply } from "./event.ts";

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  const { rules } = await loadRules(event.scope);
  if (rules.length === 0) return {};
  const agentId = event.agentId || crypto.randomUUID();
  // One host names the parent's transcript, which says nothing of what the subagent holds.
  const transcript = event.transcript.includes(agentId) ? event.transcript : "";
  return { context: brief({ ...event, agentId, transcript }, policy, { rules }) };
}
