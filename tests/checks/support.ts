// A workflow in the user's library, and turns that were offered it.
import { join } from "node:path";
import { offerTag } from "../../lib/turns/tags.ts";
import { bash, type Conversation, type Use } from "../support/conversation.ts";
import type { Sandbox } from "../support/sandbox.ts";

export const tool = (id, cmd, more = {}) => ({ id, kind: "tool", tool: "shell", params: { cmd }, ...more });
export const self = (id, commands, more = {}) => ({
  id,
  kind: "agent",
  agent_type: "self",
  prompt: id,
  commands,
  ...more,
});

/** Each step waits for the one before. */
export const chain = (...steps) => steps.map((step, i) => i ? { depends_on: [steps[i - 1].id], ...step } : step);

export const COMMIT = self("commit", ["git status", "git add <files>", 'git commit -m "<message>"']);
export const SHIP = chain(tool("test", "npm test"), COMMIT, self("push", ["git push"], { optional: true }));

export const workflowText = (steps = SHIP, more = {}) =>
  JSON.stringify({
    name: "ship",
    description: "Test and commit",
    triggers: ["ship it"],
    composition: { steps },
    ...more,
  });

export function addWorkflow(box: Sandbox, steps = SHIP, more = {}) {
  box.write(join(box.moHome, "workflows", "ship.yaml"), workflowText(steps, more));
}

export const commit = bash('git add -A && git commit -m "Change"');
export const failing = (command: string, output: string): Use => ({ ...bash(command), error: true, output });

export function offeredTurn(talk: Conversation, uses: Use[], { prompt = "ship it", reply = "Done.", text = "" } = {}) {
  const content = [`${offerTag({ workflow: "ship", own: true })}\n${text}\n</mo>`];
  talk.user(prompt).line({ type: "attachment", attachment: { type: "hook_additional_context", content } });
  for (const use of uses) talk.calls(use);
  return talk.say(reply);
}

/** Puts rules in force for the user, from each sentence to its check, and has the project on that branch. */
export function enforce(box: Sandbox, checks, branch = "main") {
  const rules = Object.entries(checks).map(([rule, check]) => ({ rule, check }));
  box.write(join(box.moHome, "rules.yaml"), JSON.stringify({ rules }));
  box.write(".git/HEAD", `ref: refs/heads/${branch}\n`);
}
