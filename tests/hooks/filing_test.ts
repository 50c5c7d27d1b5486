// Which project each turn of one conversation is filed under, and when its routine is announced.
import assert from "node:assert/strict";
import { join } from "node:path";
import { agent, bash, commitAndPush, committing, everythingIn, hook, standing } from "../support/conversation.ts";
import { hasGit, makeClone } from "../support/git.ts";
import { Sandbox } from "../support/sandbox.ts";

/** A Codex rollout begun in the first of these folders, with a turn in each. */
function rollout(box, origin, folders) {
  const meta = { id: "one", cwd: folders[0], git: { repository_url: origin } };
  const records = [
    ["session_meta", meta],
    ...folders.flatMap((cwd, i) => [
      ["event_msg", { type: "task_started", turn_id: `turn${i}` }],
      ["turn_context", { cwd, turn_id: `turn${i}` }],
      ["event_msg", { type: "user_message", message: `commit and push, number${i}` }],
      ["response_item", {
        type: "function_call",
        name: "exec_command",
        call_id: `call${i}`,
        arguments: JSON.stringify({ cmd: "git add -A && git commit -m x && git push" }),
      }],
      ["event_msg", { type: "agent_message", message: "Done." }],
    ]),
  ];
  const lines = records.map(([type, payload], i) =>
    `${JSON.stringify({ timestamp: new Date(Date.now() + i).toISOString(), type, payload })}\n`
  );
  return box.write(join(box.home, ".codex", "sessions", "rollout-one.jsonl"), lines.join(""));
}

for (const reader of ["scan", "the hook"]) {
  for (const isIgnored of [false, true]) {
    const title = `${reader} files a conversation resumed in another repository turn by turn`;
    Deno.test(title + (isIgnored ? ", and leaves out the ignored one" : ""), { ignore: !hasGit }, async () => {
      using box = new Sandbox();
      const first = await makeClone(box, join(box.home, "a", "app"), "https://example.com/a/app");
      const second = await makeClone(box, join(box.home, "b", "app"), "https://example.com/b/app");
      if (isIgnored) await box.mo(["config", "add", "ignored_projects", first]);
      const transcript_path = rollout(box, "https://example.com/a/app", [first, first, second]);
      if (reader !== "scan") {
        await hook(box, { hook_event_name: "Stop", transcript_path, cwd: second });
        assert.deepEqual(await standing(box, "--project", first), isIgnored ? [] : ["growing 2"]);
      }
      await box.mo(["scan"]);
      assert.deepEqual(await standing(box, "--project", first), isIgnored ? [] : ["growing 2"]);
      assert.deepEqual(await standing(box, "--project", second), ["growing 1"]);
      assert.equal(/number[01]/.test(everythingIn(box.moHome)), !isIgnored);
    });
  }
}

Deno.test("a server in the background does not hold back the announcement", async () => {
  using box = new Sandbox();
  const server = { ...bash("npm run dev"), result: { backgroundTaskId: "b1" } };
  const talk = committing(box, 3).turn("start the dev server", [server]);
  const { notice } = await talk.stop({ background_tasks: [{ id: "b1", type: "shell", status: "running" }] });
  assert.match(notice, /3 times/);
});

Deno.test("an announcement waits for this turn's agents, and not for an earlier turn's", async () => {
  using box = new Sandbox();
  const launch = { ...agent("Explore"), result: { status: "async_launched", isAsync: true, agentId: "a1" } };
  const running = { background_tasks: [{ id: "a1", type: "subagent", status: "running" }] };
  const talk = committing(box, 3).turn("survey the whole code base", [launch]);
  assert.equal((await talk.stop(running)).notice, "");
  assert.match((await talk.turn("commit and push", commitAndPush("More")).stop(running)).notice, /4 times/);
});
