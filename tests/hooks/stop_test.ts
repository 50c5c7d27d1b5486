import assert from "node:assert/strict";
import { join } from "node:path";
import { withMemory } from "../../lib/memory/mod.ts";
import { findProject } from "../../lib/projects/known_projects.ts";
import { listFolder } from "../../lib/system/files.ts";
import { acquireLock } from "../../lib/system/lock.ts";
import {
  agent,
  bash,
  commitAndPush,
  committing,
  Conversation,
  edit,
  patterns,
  read,
  standing,
  uiFix,
} from "../support/conversation.ts";
import { eventually } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";

/** A turn whose Stop finds the store locked. On a busy machine a hook this impatient may end before it gets that far. */
async function leaveForLater(box) {
  const [talk, backlog] = [committing(box, 1), join(box.moHome, "backlog")];
  Deno.mkdirSync(box.moHome);
  const lock = await acquireLock(join(box.moHome, "memory.lock"), 1000);
  await eventually(async () => {
    assert.equal((await talk.stop({}, { env: { MO_HOOK_SECONDS: "1" } })).output, undefined);
    return listFolder(backlog).length > 0;
  }).finally(() => lock.close());
}

Deno.test("pitfall: however often Stop fires for one turn, it is one invocation", async () => {
  using box = new Sandbox();
  const talk = committing(box, 1);
  for (const stop_hook_active of [false, true, true]) await talk.stop({ stop_hook_active });
  assert.deepEqual(await standing(box), ["growing 1"]);
});

Deno.test("pitfall: half a line is not consumed, and the reply comes from the payload", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).user("tidy up");
  talk.calls(read("a"));
  const line = JSON.stringify({
    type: "assistant",
    message: { id: "m", content: [{ type: "tool_use", id: "t", ...edit("a") }] },
  });
  await talk.raw(line.slice(0, 40)).stop({ last_assistant_message: "<!-- meta-orchestrator: family=tidy -->" });
  assert.deepEqual((await patterns(box)).map((one) => [one.task_family, one.signature]), [["tidy", "Read"]]);
  await talk.raw(`${line.slice(40)}\n`).stop();
  assert.deepEqual((await patterns(box)).map((one) => [one.count, one.signature]), [[1, "Read → Edit"]]);
});

Deno.test("pitfall: a transcript larger than the longest string is read on from a saved offset", async () => {
  using box = new Sandbox();
  const talk = committing(box, 1);
  // A hole reads as one line of zeros, and takes no room on disk.
  Deno.truncateSync(talk.path, 600 * 2 ** 20);
  talk.raw("\n").turn("commit and push", commitAndPush("b"));
  const env = { DENO_V8_FLAGS: "--max-old-space-size=128" };
  await box.mo(["scan"], { env });
  // Were the start read again, this turn would be found there.
  using file = Deno.openSync(talk.path, { write: true });
  file.seekSync(2 ** 20, Deno.SeekMode.Start);
  file.writeSync(new TextEncoder().encode(`\n${box.read(committing(box, 1).path)}`));
  assert.match((await talk.turn("commit and push", commitAndPush("c")).stop({}, { env })).notice, /3 times/);
});

Deno.test("a long transcript is caught up on over several hooks, in any conversation", async () => {
  using box = new Sandbox();
  const count = async () => (await patterns(box))[0].count;
  await committing(box, 450).stop();
  assert.ok(await count() < 450);
  const other = new Conversation(box).turn("hello");
  for (let hooks = 0; await count() < 450; hooks++) {
    assert.ok(hooks < 30);
    await other.stop();
  }
  assert.deepEqual([...Deno.readDirSync(join(box.moHome, "backlog"))], []);
});

Deno.test("a hook that cannot get the lock leaves its turn for a later one", async () => {
  using box = new Sandbox();
  await leaveForLater(box);
  assert.deepEqual(await standing(box), []);
  await new Conversation(box).turn("hello").stop();
  assert.deepEqual(await standing(box), ["growing 1"]);
});

Deno.test("a pattern is announced once, one to a conversation, and again when its count has doubled", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  const { output } = await talk.stop();
  assert.deepEqual(Object.keys(output), ["systemMessage"]);
  for (const file of "abc") talk.turn(`repair ${file}`, uiFix(file));
  assert.equal((await talk.stop()).notice, "");
  assert.match((await new Conversation(box).turn("hello").stop()).notice, /routine 2/);
  assert.equal((await committing(box, 2).stop()).notice, "");
  assert.match((await committing(box, 1).stop()).notice, /6 times.*routine 1/);
});

Deno.test("an unattended conversation does not count as having shown a pattern", async () => {
  using box = new Sandbox();
  const [talk, env] = [committing(box, 3), { CLAUDE_CODE_SESSION_ATTENDED: "0" }];
  assert.match((await talk.stop({}, { env })).notice, /3 times/);
  assert.equal((await talk.stop({}, { env })).notice, "");
  assert.match((await new Conversation(box).turn("hello").stop()).notice, /3 times/);
});

Deno.test("a turn with background work is regrouped as it grows, and announced when that has finished", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("repair a", uiFix("a")).turn("mend b", uiFix("b")).user("sort out c");
  talk.calls(read("c"));
  const [id] = talk.calls({ ...agent("Explore"), result: { isAsync: true } });
  const running = { background_tasks: [{ id: "x", status: "running" }] };
  await talk.say("Started.").stop(running);
  assert.deepEqual(await standing(box), ["growing 2", "growing 1"]);
  talk.user(`<task-notification><tool-use-id>${id}</tool-use-id></task-notification>`).calls(edit("c"));
  talk.calls(agent("code-reviewer"));
  assert.equal((await talk.stop(running)).notice, "");
  assert.match((await talk.stop({ background_tasks: [] })).notice, /3 times/);
  assert.deepEqual(await standing(box), ["ready 3"]);
});

Deno.test("from now on makes a pattern ready at once", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("From now on, lint before you commit", [
    bash("npm run lint"),
    bash("git commit -m x"),
  ]);
  assert.match((await talk.stop()).notice, /noted what you just did/);
});

Deno.test("what a slash command or the user's own workflow does is not proposed, but a starter's match is", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  box.write(
    join(box.moHome, "workflows", "ship.yaml"),
    "name: ship\ndescription: Ship\ntriggers: [commit and push]\ncomposition: {steps: [{id: a, kind: generate, prompt: x}]}",
  );
  for (const file of "abc") talk.turn("<command-name>/tidy</command-name>", [edit(file)]);
  assert.equal((await talk.stop()).notice, "");
  for (const file of "abc") talk.turn(`fix the bug in ${file}`, uiFix(file));
  assert.match((await talk.stop()).notice, /routine 3/);
  assert.deepEqual(await standing(box), ["automated 3", "automated 3", "ready 3"]);
});

Deno.test("a transcript that was forked, moved, shortened or rewritten is not counted twice", async () => {
  using box = new Sandbox();
  const talk = committing(box, 2);
  await talk.stop();
  const text = box.read(talk.path);
  await new Conversation(box).raw(text).stop();
  box.write(talk.path, text.split("\n").slice(0, 3).join("\n") + "\n");
  await talk.stop();
  box.write(talk.path, `{"type":"summary","summary":"${"x".repeat(3000)}"}\n${text}`);
  await talk.stop();
  Deno.renameSync(talk.path, `${talk.path}.moved.jsonl`);
  assert.equal((await box.json(["scan", "--json"])).recorded, 0);
  const [pattern, ...others] = await patterns(box);
  assert.deepEqual([pattern.count, pattern.signature, others], [2, "git status → git add → git commit → git push", []]);
});

Deno.test("nothing said during a pause or in an ignored project is recorded, then or later", async () => {
  using box = new Sandbox();
  await box.mo(["pause"]);
  const talk = new Conversation(box).user("push", { timestamp: new Date().toISOString() });
  talk.calls(bash("git push"));
  await talk.stop();
  assert.match((await box.mo(["scan"])).stderr, /paused/);
  assert.equal((await box.mo(["record", "--signature", "A", "--family", "a"])).code, 1);
  await box.mo(["pause", "--off"]);
  await talk.stop();
  box.write(join(box.moHome, "config.json"), JSON.stringify({ ignored_projects: ["~/project"] }));
  await committing(box, 3).stop();
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box), []);
});

Deno.test("a transcript left for later is not read once its project is ignored", async () => {
  using box = new Sandbox();
  await leaveForLater(box);
  box.write(join(box.moHome, "config.json"), JSON.stringify({ ignored_projects: ["~/project"] }));
  await new Conversation(box, { cwd: box.home }).turn("hello").stop();
  assert.deepEqual(await standing(box), []);
});

Deno.test("work done during a pause is not recorded as part of an earlier request", async () => {
  using box = new Sandbox();
  const pauses = [{ from: "2026-03-02T00:00:02.500Z", to: "2026-03-02T01:00:00.000Z" }];
  box.write(join(box.moHome, "pauses.json"), JSON.stringify({ version: 1, pauses }));
  await new Conversation(box).turn("plan the launch").turn("go on", [bash("git push")]).stop();
  assert.deepEqual(await standing(box), []);
});

Deno.test("a transcript with values too large to store holds up neither itself nor others", async () => {
  using box = new Sandbox();
  const torn = "\ud800".repeat(90);
  const steps = Array.from({ length: 50 }, (_, n) => bash(`tool${n} ${torn} ${torn}`));
  await new Conversation(box).turn("run them all", steps).stop();
  const deep = new Conversation(box, { cwd: "/a".repeat(20_000) }).turn("hello").turn("hello").turn("hello");
  await deep.stop({ cwd: box.project });
  await committing(box, 3).stop();
  assert.deepEqual(await standing(box), ["growing 1", "ready 3"]);
});

Deno.test("a marker that comes after the turn's first Stop still moves it to its pattern", async () => {
  using box = new Sandbox();
  const talk = committing(box, 1).turn("water the ferns", [edit("ferns")]);
  await talk.stop();
  await talk.say("<!-- meta-orchestrator: pattern=1 -->").stop();
  assert.deepEqual(await standing(box), ["growing 2"]);
});

Deno.test("from now on, and an ignore word, count when typed while the turn is under way", async () => {
  using box = new Sandbox();
  box.write(join(box.moHome, "config.json"), JSON.stringify({ ignore_words: ["private"] }));
  const talk = new Conversation(box);
  for (const [prompt, steering] of [["push", "this one is private"], ["water the ferns", "do it so from now on"]]) {
    talk.turn(prompt, [edit(prompt)]).line({
      type: "attachment",
      attachment: { type: "queued_command", prompt: steering },
    });
  }
  await talk.stop();
  assert.deepEqual(await standing(box), ["ready 1"]);
});

Deno.test("a large pattern that was not worth announcing is not drafted again until a quarter of it has changed", async () => {
  using box = new Sandbox();
  const routine = () =>
    new Conversation(box).turn("update the changelog", [read("CHANGELOG.md"), edit("CHANGELOG.md")]);
  const drafted = [];
  const scope = { home: box.moHome, project: findProject(box.project, box.moHome) };
  for (let count = 1; count <= 9; count++) {
    assert.equal((await routine().stop()).output, undefined);
    drafted.push((await withMemory(scope, (memory) => memory.pattern(1))).verdict?.changes);
  }
  assert.deepEqual(drafted, [undefined, undefined, 0, 0, 1, 0, 1, 0, 1]);
  const talk = routine();
  await talk.stop();
  const { output } = await talk.turn("from now on update the changelog", [read("CHANGELOG.md"), edit("CHANGELOG.md")])
    .stop();
  assert.match(output.systemMessage, /mo yes/);
});
