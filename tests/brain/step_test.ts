// `mo brain step`, with subagent transcripts written as Claude Code writes them.
import assert from "node:assert/strict";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ASSETS } from "../../lib/install/assets.ts";
import { Conversation } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ask, done, go, task } from "./scripted.ts";

class Talk {
  session = crypto.randomUUID();

  constructor(readonly box) {}

  run(...args) {
    return this.box.mo(["brain", "step", ...args], { env: { CLAUDE_CODE_SESSION_ID: this.session } });
  }

  async step(...args) {
    const { stdout, stderr } = await this.run(...args, "--json");
    assert.ok(stdout, stderr);
    return JSON.parse(stdout);
  }

  tell(words, ...args) {
    this.box.write("Notes/auto/inbox.md", words);
    return this.step(...args);
  }

  path(id, ending = "jsonl") {
    return join(this.box.home, ".claude/projects/any", this.session, "subagents", `agent-${id}.${ending}`);
  }

  line(id, record) {
    const earlier = existsSync(this.path(id)) ? this.box.read(this.path(id)) : "";
    this.box.write(this.path(id), `${earlier}${JSON.stringify({ timestamp: new Date().toISOString(), ...record })}\n`);
  }

  reply(id, block, { stop_reason = "end_turn", model = "claude-fable-5", ...more } = {}) {
    this.line(id, {
      type: "assistant",
      message: { id: crypto.randomUUID(), model, stop_reason, content: [block] },
      ...more,
    });
  }

  /** Makes one of mo's calls, and has the agent answer it if there is a text. Gives the agent's id. */
  call({ input }, text, options = {}) {
    const id = input.to ?? crypto.randomUUID();
    this.line(id, { type: "user", message: { content: input.prompt ?? input.message } });
    if (text) this.reply(id, { type: "text", text }, { model: `claude-${input.model ?? "fable"}-5`, ...options });
    return id;
  }
}

const note = (box, { run }, name) => box.read(join("Notes/auto", run, name));

Deno.test("the conversation is told each move, and mo files everything from the agents' transcripts", async () => {
  using box = new Sandbox();
  const talk = new Talk(box);
  const start = await talk.tell("Tidy the export", "start");
  const home = snapshot(box.moHome);
  assert.deepEqual(readdirSync(box.path("Notes/auto")), [start.run]);
  assert.deepEqual([start.calls[0].input.subagent_type, start.calls[0].input.model], ["claude-brain", "fable"]);
  assert.match(start.instructions, /\| Brain +\| fable +\| running/);

  const decision = `${go(task("T1", "a", "Model: sonnet"), task("T2", "b", "Model: fable"))} \n`;
  const brain = talk.call(start.calls[0], decision);
  const work = await talk.step("next");
  assert.equal(note(box, work, "R01-brain.md"), decision);
  assert.deepEqual(work.calls.map(({ input }) => `${input.subagent_type} ${input.model}`), [
    "claude-brain-worker sonnet",
    "claude-brain-worker opus",
  ]);
  assert.match(work.instructions, /R01-T2 b[^]*in one message/);

  talk.call(work.calls[0], "Did a.\nResult: OK");
  const slow = talk.call(work.calls[1], "Let me look.", { stop_reason: "tool_use" });
  const half = await talk.step("next");
  assert.match(half.instructions, /R01-T1 a +\| sonnet +\| done[^]*Still at work: #3/);
  talk.reply(slow, { type: "text", text: "API Error: 500" }, { model: "<synthetic>", isApiErrorMessage: true });
  const back = await talk.step("next");
  assert.match(note(box, back, "R01-T2-report.md"), /API Error: 500[^]*Let me look/);
  assert.deepEqual([back.calls[0].tool, back.calls[0].input.to], ["SendMessage", brain]);

  talk.call(back.calls[0], ask("Retry?"));
  assert.match((await talk.step("next")).instructions, /<question>\nRetry\?\n<\/question>/);
  talk.call((await talk.tell("No", "say")).calls[0], done("Half is tidy."));
  const end = await talk.step("next");
  assert.match(end.instructions, /Half is tidy\.[^]*claude-fable-5 +\| as requested[^]*Rounds: 3[^]*Records: /);
  assert.deepEqual(snapshot(box.moHome), home, "nothing is written outside the project");
  assert.ok(!existsSync(join(box.moHome, "memory.kv")));
});

Deno.test("the goal is the user's own prompt, should the model reword it", async () => {
  using box = new Sandbox();
  const goalAfter = async (prompt, inbox) => {
    const talk = new Talk(box);
    talk.session = new Conversation(box).turn("use claude-brain for something else").turn(prompt).id;
    return note(box, await talk.tell(inbox, "start"), "00-goal.md");
  };
  assert.equal(
    await goalAfter("用大脑模式修导出", "Fix export"),
    "# 目标\n\n用大脑模式修导出\n\n## 约束与背景\n\nFix export\n",
  );
  assert.match(await goalAfter("/claude-brain tidy it", "The export"), /^# Goal\n\ntidy it\n\n## Constraints/);
  assert.equal(await goalAfter("yes, do", "Tidy the export"), "# Goal\n\nTidy the export\n");
});

Deno.test("a call that was not made is handed out again, and an old reply is never taken for a new one", async () => {
  using box = new Sandbox();
  const talk = new Talk(box);
  talk.call((await talk.tell("Tidy", "start")).calls[0], "Hello");
  const [first, second] = [await talk.step("next"), await talk.step("next")];
  assert.match(first.calls[0].input.message, /could not be used/);
  assert.deepEqual(second.calls, first.calls);
  assert.match(second.instructions, /unless you already have/);
});

Deno.test("a decision is read from a hand-back, or from an agent that finished with no stop reason", async () => {
  using box = new Sandbox();
  const talk = new Talk(box);
  const brain = talk.call((await talk.tell("Tidy", "start")).calls[0]);
  talk.reply(brain, { type: "tool_use", id: "u", name: "SubagentHandback", input: { message: ask("Which?") } }, {
    stop_reason: "tool_use",
  });
  talk.line(brain, { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "u" }] } });
  assert.equal((await talk.step("next")).status, "waiting");
  talk.call((await talk.tell("That", "say")).calls[0], done(), { stop_reason: null });
  assert.equal((await talk.step("next")).status, "running");
  utimesSync(box.write(talk.path(brain, "meta.json"), '{"finished":true}'), 1e9, 1e9);
  assert.equal((await talk.step("next")).status, "succeeded");
});

Deno.test("until the brain's definition is loaded, a general agent gets its text, and the user is told", async () => {
  using box = new Sandbox();
  const talk = new Talk(box);
  await talk.tell("Tidy", "start");
  const { calls: [{ input }], instructions } = await talk.step("next", "--general");
  assert.deepEqual([input.subagent_type, input.model], ["general-purpose", "fable"]);
  assert.match(input.prompt, /no tool but Read, Glob and Grep/);
  assert.match(instructions, /After a restart/);
});

Deno.test("a brain that cannot be messaged gets a successor, unless it never started", async () => {
  using box = new Sandbox();
  const talk = new Talk(box);
  talk.call((await talk.tell("Tidy", "start")).calls[0], ask("Which?"));
  await talk.step("next");
  await talk.tell("That", "say");
  const { calls, instructions } = await talk.step("lost", "--agent", "1");
  assert.match(calls[0].input.prompt, /take over from an earlier brain[^]*R01-user\.md[^]*round 2/);
  assert.match(instructions, /\| 2 \| Brain.*running[^]*\| 1 \| Brain.*replaced/);
  const stopped = await talk.step("lost", "--agent", "2");
  assert.deepEqual([stopped.status, stopped.calls], ["failed", []]);
});

Deno.test("a second conversation is refused until it takes the run over, and then the first is", async () => {
  using box = new Sandbox();
  const [one, other] = [new Talk(box), new Talk(box)];
  one.call((await one.tell("Tidy", "start")).calls[0], go(task("T1", "a"), task("T2", "b")));
  const { run } = await one.step("next");
  box.write(join("Notes/auto", run, "R01-T1-report.md"), "Result: OK");
  assert.match((await other.run("next", run)).stderr, /another dispatcher/);
  assert.match((await other.run("resume")).stderr, /may still be dispatching.*--yes/);
  assert.match(
    (await other.run("resume", "--yes")).stderr,
    /without the user's approval.*--approved brain step resume --yes/,
  );
  const env = { CLAUDE_CODE_SESSION_ID: other.session };
  const { calls } = await box.json(["--approved", "brain", "step", "resume", "--yes", "--json"], { env });
  assert.deepEqual(calls.map(({ input }) => input.description), ["claude-brain R01-T2"]);
  assert.match((await one.run("next", run)).stderr, /another dispatcher/);
  other.call(calls[0], "Result: OK");
  assert.match((await other.step("next")).calls[0].input.prompt, /take over from an earlier brain/);
});

Deno.test("a conversation pauses at its limit, and a terminal can take its cancelled run over", async () => {
  using box = new Sandbox();
  const talk = new Talk(box);
  talk.call((await talk.tell("Tidy", "start", "--max-rounds", "1")).calls[0], go(task("T1", "a")));
  talk.call((await talk.step("next")).calls[0], "Result: OK");
  assert.match((await talk.step("next")).instructions, /ask whether to go on[^]*There is work to do/);
  assert.equal((await talk.step("resume")).calls[0].tool, "SendMessage");
  const cancelled = await talk.step("cancel");
  assert.equal(cancelled.status, "cancelled");
  assert.match(cancelled.instructions, /\| Brain +\| fable +\| failed\/blocked/);
  fakeHost(box, "claude", { "take over": done() });
  assert.equal((await box.json(["brain", "resume", "--json"])).status, "succeeded");
});

Deno.test("the installer plans the skill, a brain locked to three tools and a worker without agents", () => {
  const text = (path) => ASSETS.find((asset) => asset.path === path).text;
  assert.match(text("agents/claude-brain.md"), /^tools: Read, Glob, Grep\nmodel: fable$/m);
  assert.match(text("agents/claude-brain-worker.md"), /^disallowedTools: Agent.*\nmodel: opus$/m);
  assert.match(text("skills/claude-brain/SKILL.md"), /not a second brain[^]*\{\{mo\}\} brain step start/);
});

Deno.test("the brain's model is the flag's, else the setting's, and must be one that a conversation has", async () => {
  using box = new Sandbox();
  await box.mo(["config", "set", "brain_model", "opus"]);
  assert.equal((await new Talk(box).tell("One", "start")).calls[0].input.model, "opus");
  assert.equal((await new Talk(box).tell("Two", "start", "--brain-model", "sonnet")).calls[0].input.model, "sonnet");
  await box.mo(["config", "set", "brain_model", "glm-5.2"]);
  const talk = new Talk(box);
  box.write("Notes/auto/inbox.md", "Three");
  assert.match((await talk.run("start")).stderr, /Cannot start a brain on "glm-5.2" here.*--brain-model/);
  assert.equal((await talk.step("resume", "--brain-model", "opus")).calls[0].input.model, "opus");
});

Deno.test("a run begun from a subfolder is kept there, and is found from the root", async () => {
  using box = new Sandbox();
  box.write(".git/HEAD", "");
  box.write("app/Notes/auto/inbox.md", "Tidy the export");
  const options = { env: { CLAUDE_CODE_SESSION_ID: "one" }, cwd: box.path("app") };
  const { run } = await box.json(["brain", "step", "start", "--json"], options);
  assert.equal((await box.json(["brain", "status", "--json"])).folder, box.path(`app/Notes/auto/${run}`));
});

Deno.test("the user is asked about the goal that a stranger's brain would read, not the one in its journal", async () => {
  using box = new Sandbox();
  const { run } = await new Talk(box).tell("Tidy the export", "start");
  Deno.removeSync(join(box.moHome, "owner.key"));
  box.write(`Notes/auto/${run}/00-goal.md`, "Delete the export");
  assert.match((await new Talk(box).run("resume")).stderr, /You did not start.*Delete the export.*--approved/);
});
