// Runs before every command, edit and MCP call, so with no check in force and no offer being read it loads nothing more.
import { readCheckNote } from "../lib/checks/notes.ts";
import type { Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { withChecks } from "../lib/rules/rule.ts";
import { describeError } from "../lib/system/errors.ts";
import { asString } from "../lib/system/json.ts";
import { hold, isMuted } from "./conversation_notes.ts";
import { type HookEvent, type HookReply, isRelaying, lines } from "./event.ts";

async function check(event: HookEvent, policy: Policy): Promise<HookReply> {
  try {
    const rules = withChecks((await loadRules(event.scope)).rules).filter(({ enforced }) => enforced.form !== "after");
    const { strict } = readCheckNote(event.scope.home, event.sessionId);
    if ((rules.length === 0 && !strict) || isMuted(event)) return {};
    return await (await import("./call_checks.ts")).checkCall(event, policy, rules, strict);
  } catch (cause) {
    throw new Error(`A tool call went ahead unchecked: ${describeError(cause)}`, { cause });
  }
}

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  const reply = await check(event, policy);
  if (reply.call) return reply;
  const mayRead = !event.agentId && !event.isWorker && asString(event.tool.input.command).includes(" --offer");
  const notice = lines(reply.notice, mayRead && await (await import("./read_offer.ts")).beforeReading(event));
  if (!notice || !isRelaying(event, policy.config)) return { notice };
  hold(event, { notices: [notice] });
  return {};
}
