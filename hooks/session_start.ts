import type { Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { loadIndex } from "../lib/workflow/index/load.ts";
import { brief } from "./briefing.ts";
import type { HookEvent, HookReply } from "./event.ts";

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  // A worker is handed the rules with its task.
  if (event.isWorker && event.source !== "compact") return {};
  const { rules } = await loadRules(event.scope);
  const library = event.isWorker || event.agentId ? undefined : (await loadIndex(event.scope, event.deadline)).entries;
  return { context: brief(event, policy, { rules, library }) };
}
