import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { PROFILES, senderOf } from "../../lib/hosts/profiles.ts";
import { Sandbox } from "../support/sandbox.ts";

const envOf = (variables = {}) => new Map(Object.entries(variables));
const PROMPT = { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "fix the bug in login" };

Deno.test("a hook says and stores nothing for a host that only borrows Claude Code's settings", async () => {
  using box = new Sandbox();
  const hook = (more, ...args) =>
    box.mo(["hook", ...args], {
      stdin: JSON.stringify({ ...PROMPT, ...more }),
      env: { CLAUDE_CODE_SESSION_ID: "outer" },
    });
  const cursor = { conversation_id: "s", cursor_version: "3.1", workspace_roots: [box.project] };
  const copilot = { timestamp: "2026-03-01T09:30:00.000Z" };
  for (const call of [[cursor], [copilot], [copilot, "--host", "claude"], [{}, "--host", "other"]]) {
    const { code, stdout, stderr } = await hook(...call);
    assert.deepEqual([code, stdout, stderr, existsSync(box.moHome)], [0, "", "", false]);
  }
  assert.match((await hook({})).stdout, /bug-fix-workflow/);
});

Deno.test("our hosts are still known when their payloads gain a key that others have", () => {
  const payload = { ...PROMPT, timestamp: 1 };
  assert.equal(senderOf(payload, envOf({ CLAUDE_CODE_SESSION_ID: "s" })).name, "claude");
  assert.equal(senderOf({ ...payload, turn_id: "t" }, envOf()).name, "codex");
});

Deno.test("notices are known to show only in a terminal", () => {
  using box = new Sandbox();
  const inClaude = (app) => PROFILES.claude.abilities.showsNotices({}, envOf({ CLAUDE_CODE_ENTRYPOINT: app }));
  assert.deepEqual([undefined, "cli", "claude-desktop", "claude-vscode"].map(inClaude), [true, true, false, false]);
  const daemon = envOf({ CODEX_INTERNAL_ORIGINATOR_OVERRIDE: "Codex Desktop" });
  const inCodex = (originator) => {
    box.write("rollout.jsonl", JSON.stringify({ type: "session_meta", payload: { originator } }));
    return PROFILES.codex.abilities.showsNotices({ transcript_path: box.path("rollout.jsonl") }, daemon);
  };
  assert.deepEqual(["codex-tui", "Codex Desktop", "codex_vscode", undefined].map(inCodex), [true, false, false, false]);
  assert.equal(PROFILES.codex.abilities.showsNotices({ transcript_path: null }, envOf()), true);
});
