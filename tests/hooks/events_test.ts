import assert from "node:assert/strict";
import { join } from "node:path";
import { HOOKS } from "../../hooks/events.ts";
import { hook } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("one row in the table is all that a new event needs to be answered, installed, tried and removed", async () => {
  using box = new Sandbox();
  const respond = ({ sessionId }) => ({ notice: "hello", context: `for ${sessionId}`, sendBack: "not in this event" });
  HOOKS.push({
    name: "PreCompact",
    title: "compaction",
    file: "compaction.ts",
    load: () => ({ respond }),
    replies: ["context"],
    trial: { works: ({ context }) => context === "for trial", success: "greeted", failure: "it did not greet" },
  });
  try {
    assert.deepEqual((await hook(box, { hook_event_name: "PreCompact", session_id: "one" })).output, {
      systemMessage: "hello",
      hookSpecificOutput: { hookEventName: "PreCompact", additionalContext: "for one" },
    });
    const { checks } = await box.json(["install", "--json"]);
    const events = () => Object.keys(JSON.parse(box.read(join(box.home, ".claude/settings.json"))).hooks ?? {});
    assert.deepEqual(events(), [
      "UserPromptSubmit",
      "Stop",
      "SessionStart",
      "SubagentStart",
      "PreToolUse",
      "PreCompact",
    ]);
    // The installed bundle was built without the row.
    assert.match(checks.find(({ check }) => check === "Claude Code compaction hook").detail, /^it did not greet/);
    box.write(
      join(box.home, ".claude/settings.json"),
      box.read(join(box.home, ".claude/settings.json")).replace("{", '{"a":1,'),
    );
    await box.mo(["uninstall"]);
    assert.deepEqual(events(), []);
  } finally {
    HOOKS.pop();
  }
});
