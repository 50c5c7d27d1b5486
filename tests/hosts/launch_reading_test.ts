import assert from "node:assert/strict";
import { denialOf } from "../../lib/hosts/claude/launch/denials.ts";
import { ClaudeEvents } from "../../lib/hosts/claude/launch/events.ts";
import { denialsIn, refusalLines } from "../../lib/hosts/codex/launch/denials.ts";
import { CodexEvents, failureFromMessage } from "../../lib/hosts/codex/launch/events.ts";
import { isSilentFallback } from "../../lib/hosts/launch/models.ts";
import { editedFolder, folderRule } from "../../lib/hosts/launch/rules.ts";

const posixOnly = { ignore: Deno.build.os === "windows" };

Deno.test("a fallback is another model or version, not another spelling", () => {
  for (
    const [requested, resolved, answered, expected] of [
      ["fable", "claude-fable-5-2", ["claude-fable-5-2"], false],
      ["fable", "claude-fable-5-2", ["claude-fable-5-2", "claude-fable-5-1"], true],
      ["fable", "claude-opus-5-6", ["claude-opus-5-6"], true],
      ["opus", "claude-opus-5-6[1m]", ["claude-opus-5-6-20261101"], false],
      ["opus", "us.anthropic.claude-opus-5-6-v1:0", ["claude-opus-5-6"], false],
      ["opus", undefined, ["claude-opus-5-6"], false],
      ["opus", "my-gateway-model", ["my-gateway-model"], false],
      ["claude-opus-5-6", undefined, ["claude-opus-5"], true],
      ["fable", "glm-5.2[1m]", ["glm-5.2"], false],
      ["opus", "z-ai/GLM-5.2:free[1M]", ["glm-5.2-20260401"], false],
      ["fable", "glm-5.2[1m]", ["glm-5.2-air"], true],
      ["fable", "glm-5.2[1m]", ["glm-5.1"], true],
      [undefined, "gpt-a", ["gpt-b"], true],
      ["gpt-a", "gpt-a", "not verified", false],
    ]
  ) assert.equal(isSilentFallback({ requested, resolved, answered }), expected, `${requested} ${answered}`);
});

Deno.test("a denied command suggests a rule for each part that needs one", () => {
  const rules = (command, refusal = {}) => denialOf({ tool_name: "Bash", tool_input: { command } }, refusal).allow;
  assert.deepEqual(rules("npm run test:unit -- -u 2>&1"), ["Bash(npm run test:unit *)"]);
  assert.deepEqual(rules('git commit -m "a; b" && pytest tests/a.py'), ["Bash(git commit *)", "Bash(pytest *)"]);
  assert.deepEqual(rules("ls && git push", { message: "This part requires approval: git push" }), ["Bash(git push *)"]);
  assert.deepEqual(rules("git push", { decision_reason_type: "rule" }), []);
});

Deno.test("a client that gives only a session's total cost has a resumed call's share worked out", () => {
  const events = new ClaudeEvents({ resume: "earlier" });
  const modelUsage = { opus: { inputTokens: 400, outputTokens: 80, costUSD: 4 } };
  events.onEvent({ type: "result", modelUsage, usage: { input_tokens: 100, output_tokens: 20 } });
  assert.deepEqual([events.facts().usage, events.facts().costUsd], [{ input: 100, cachedInput: 0, output: 20 }, 1]);
});

Deno.test("a tool call is told on one line, with paths from the project and no secret", () => {
  const calls = [];
  const job = { cwd: "/app", onToolCall: (call) => calls.push(call) };
  const claude = (name, input) =>
    new ClaudeEvents(job).onEvent({ type: "assistant", message: { content: [{ type: "tool_use", name, input }] } });
  const codex = (item) => new CodexEvents(job).onEvent({ type: "item.started", item });
  claude("Edit", { file_path: "/app/src/a.js", new_string: "b" });
  claude("Grep", { pattern: "TODO", path: "/app/src" });
  claude("Bash", { command: `gh auth\n\x1b[2J ghp_${"a1B2".repeat(9)}` });
  claude("mcp__docs__lookup", { q: "add" });
  codex({ type: "command_execution", command: `/bin/bash -lc "sed -n '1,4p' a.js && ls"` });
  codex({ type: "file_change", changes: [{ path: "/app/a.js" }, { path: "/etc/b" }] });
  codex({ type: "mcp_tool_call", server: "docs", tool: "lookup" });
  codex({ type: "todo_list" });
  assert.deepEqual(calls, [
    ...["Edit src/a.js", "Grep TODO", "Bash gh auth [redacted]", "docs.lookup"],
    ...["Shell sed -n '1,4p' a.js && ls", "Edit a.js, /etc/b", "docs.lookup"],
  ]);
});

Deno.test("Codex's prose is read for the cause of a failure", () => {
  for (
    const [message, cause] of Object.entries({
      "We’re currently experiencing high demand, which may cause temporary errors.": "overloaded",
      "Missing environment variable: `OPENAI_API_KEY`.": "not-logged-in",
      "Reconnecting... waiting for network (Connection failed: error sending request)": "unreachable",
      '{"error":{"message":"No such model in the catalog in use"}}': "rejected",
    })
  ) assert.equal(failureFromMessage(message).cause, cause, message);
});

Deno.test("Codex's refusals are told from output that only mentions one", posixOnly, () => {
  const allow = (output) =>
    denialsIn(refusalLines(output), { access: "edit", cwd: "/p" }).flatMap(({ allow }) => allow);
  assert.deepEqual(allow("fatal: Unable to create '/p/.git/refs/x.lock': Read-only file system"), [
    "Edit(//p/.git/**)",
  ]);
  assert.deepEqual(allow('{"output":"/bin/bash: line 1: ../out/x: Read-only file system\\n"}'), ["Edit(//out/**)"]);
  assert.deepEqual(allow("Error: EROFS: read-only file system, open '/cache/x'"), ["Edit(//cache/**)"]);
  assert.deepEqual(allow("curl: (6) Could not resolve host: example.com"), ["WebFetch"]);
  assert.deepEqual(allow("error: could not lock config file .git/config: Read-only file system"), [
    "Edit(//p/.git/**)",
  ]);
  assert.deepEqual(allow("kill: (12): Operation not permitted"), []);
  const source = '  throw new Error("x: Read-only file system");\nsrc/a.ts:3:// Could not resolve host';
  assert.deepEqual(refusalLines(source), []);
});

Deno.test("an Edit rule opens a folder only if it names the whole of it", posixOnly, () => {
  const folders = (...rules) => rules.map((rule) => editedFolder(rule, "/w/p", "/home/u"));
  assert.deepEqual(
    folders(folderRule("Edit", "/a b/c"), "Edit(~/notes/**)", "Write(../x/**)", "Edit(/.git/**)"),
    ["/a b/c", "/home/u/notes", "/w/x", "/w/p/.git"],
  );
  assert.deepEqual(folders("Edit(~/.zshrc)", "Edit(~/*.md)", "Read(//etc/**)").filter(Boolean), []);
});
