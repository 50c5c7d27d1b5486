import type { Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { brief } from "./briefing.ts";
import type { HookEvent, HookReply } from "./event.ts";

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  // A worker is handed the rules with its task.
  if (event.isWorker && event.source !== "compact") return {};
  return { context: brief(event, policy, (await loadRules(event.scope)).rules) };
}
