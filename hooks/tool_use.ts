// Runs before every command, edit and MCP call, so with no check in force it loads nothing more.
import { readCheckNote } from "../lib/checks/notes.ts";
import type { Policy } from "../lib/projects/policy.ts";
import { loadRules } from "../lib/rules/load.ts";
import { withChecks } from "../lib/rules/rule.ts";
import { describeError } from "../lib/system/errors.ts";
import { isMuted } from "./conversation_notes.ts";
import type { HookEvent, HookReply } from "./event.ts";

export async function respond(event: HookEvent, policy: Policy): Promise<HookReply> {
  try {
    const rules = withChecks((await loadRules(event.scope)).rules).filter(({ enforced }) => enforced.form !== "after");
    const { strict } = readCheckNote(event.scope.home, event.sessionId);
    if ((rules.length === 0 && !strict) || isMuted(event)) return {};
    return await (await import("./call_checks.ts")).checkCall(event, policy, rules, strict);
  } catch (cause) {
    throw new Error(`A tool call went ahead unchecked: ${describeError(cause)}`, { cause });
  }
}
