// A call that has not run yet, as a hook's payload gives it, is read by the code that reads a transcript.
import assert from "node:assert/strict";
import { READERS } from "../../lib/hosts/readers.ts";
import { Transcript } from "../../lib/hosts/transcript.ts";
import { bash, Conversation } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const read = (host, tool, input, ranIn = "/app") =>
  READERS[host].transcripts.readCall(tool, input, { cwd: "/app", ranIn });
const brief = ({ operations }) =>
  operations.map(({ action, words, folder }) => [action, words.map(({ value }) => value).join(" "), folder]);

const LINE = "rm a.ts; rm -rf b; cd web && npm test | tail -3 && sh -c 'git push -uf origin HEAD:main'";
const OPERATIONS = [
  ["Delete", "rm a.ts", ""],
  ["Delete", "rm -rf b", ""],
  ["", "cd web", ""],
  ["test", "npm test", "web"],
  ["Read", "tail -3", "web"],
  ["git push", "git push -uf origin HEAD:main", "web"],
];

for (const host of Object.keys(READERS)) {
  Deno.test(`${host}: each simple command of a pending call has its action, words and folder`, () => {
    const call = read(host, "Bash", { command: LINE });
    assert.deepEqual([brief(call), call.outcome], [OPERATIONS, undefined]);
    const folders = ["/app/api", "/app/.worktrees/x", "/srv"].map((ranIn) =>
      read(host, "Bash", { command: "git push" }, ranIn).operations[0].folder
    );
    assert.deepEqual(folders, ["api", ".worktrees/x", "/srv"]);
    assert.deepEqual(read(host, "mcp__docs__lookup", {}).operations, [{ action: "docs.lookup" }]);
  });
}

Deno.test("a pending edit names every file, and a pending subagent its type", () => {
  const command = "*** Begin Patch\n*** Update File: a.ts\n+x\n*** Delete File: gen/b.ts\n*** End Patch\n";
  const files = (call) => call.operations.map(({ action, file }) => `${action} ${file}`);
  assert.deepEqual(files(read("codex", "apply_patch", { command })), ["Edit a.ts", "Delete gen/b.ts"]);
  assert.deepEqual(files(read("claude", "Write", { file_path: "/app/a.ts" })), ["Edit /app/a.ts"]);
  assert.equal(read("codex", "collaborationspawn_agent", { agent_type: "explorer" }).operations[0].action, "Explore");
});

Deno.test("the same call in a transcript has the same commands, and its outcome", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box, { cwd: "/app" }).turn("ship it", [bash(LINE)]);
  const [{ turn: { calls: [call] } }] = await Array.fromAsync(new Transcript(talk.path).turns());
  assert.deepEqual([brief(call), call.outcome], [OPERATIONS, "unknown"]);
});
