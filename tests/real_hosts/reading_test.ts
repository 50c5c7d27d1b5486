import assert from "node:assert/strict";
import { join } from "node:path";
import { findTranscripts } from "../../lib/hosts/transcript_files.ts";
import { patterns } from "../support/conversation.ts";
import { withAppServer } from "./support/app_server.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell, write } from "./support/script.ts";

const SCRIPT = { "set up": [shell("no-such-tool --init"), shell("mkdir -p out"), write("notes.txt", "x"), "Done."] };

async function turnsIn(box, folder) {
  const { files } = findTranscripts([join(box.home, folder)]);
  return (await Promise.all(files.map(({ path }) => box.json(["turns", path, "--json"])))).flat();
}

const endings = ({ uses }) => uses.map(({ outcome, error }) => [outcome, error?.replace(/^.*?no-such-tool: /, "")]);

Deno.test("Claude Code: a missing program and a refused command are told apart", async () => {
  using box = hostSandbox();
  await using claude = await startHost("claude", box, {
    "set up": [shell("no-such-tool"), shell("npm publish"), "No."],
  });
  await claude.ask("set up", { args: ["--permission-mode", "default", "--allowedTools", "Bash(no-such-tool)"] });
  const [turn] = await turnsIn(box, ".claude/projects");
  assert.deepEqual(turn.uses.map(({ outcome }) => outcome), ["failed", "denied"]);
  assert.match(turn.uses[0].error, /no-such-tool/);
});

Deno.test("Codex: a rollout reads the same once migrated, and a rewound turn counts in neither version", async () => {
  using box = hostSandbox();
  await using old = await startHost("codex-old", box, SCRIPT);
  const { session } = await old.ask("set up the first", { args: ["-s", "workspace-write", "-m", "gpt-5.5"] });
  await old.ask("set up the wrong one", { resume: session });
  await withAppServer(box, old.program, {}, async ({ call }) => {
    await call("thread/resume", { threadId: session });
    await call("thread/rollback", { threadId: session, numTurns: 1 });
  });
  const before = await turnsIn(box, ".codex/sessions");
  assert.deepEqual(before.map(({ prompt }) => prompt), ["set up the first"]);
  assert.deepEqual(before[0].uses.map(({ outcome }) => outcome), ["failed", "ok", "ok"]);

  await using current = await startHost("codex", box, SCRIPT);
  assert.equal((await box.run([current.program, "migrate-rollouts", "--apply"])).code, 0);
  await current.ask("set up the second", { resume: session, args: ["-s", "workspace-write"] });
  const after = await turnsIn(box, ".codex/sessions");
  assert.deepEqual(after.map(({ prompt }) => prompt), ["set up the first", "set up the second"]);
  assert.deepEqual(endings(after[0]), endings(before[0]));
  assert.deepEqual(endings(after[1])[0], ["failed", "command not found"]);

  await withAppServer(box, current.program, {}, async ({ call }) => {
    await call("thread/resume", { threadId: session });
    const { data: [latest] } = await call("thread/turns/list", { threadId: session });
    await call("thread/revert", { threadId: session, beforeTurnId: latest.id });
  });
  await current.ask("set up the third", { resume: session, args: ["-s", "workspace-write"] });
  await box.mo(["scan"]);
  const counted = (await patterns(box)).flatMap(({ invocations }) => invocations.map(({ prompt }) => prompt));
  assert.deepEqual(counted.sort(), ["set up the first", "set up the third"]);
  assert.deepEqual((await turnsIn(box, ".codex/sessions")).map(({ prompt }) => prompt).sort(), counted);
});
