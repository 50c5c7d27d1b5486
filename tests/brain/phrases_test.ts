import assert from "node:assert/strict";
import { join } from "node:path";
import { slugOf } from "../../lib/brain/folders.ts";
import { asksForAutonomy, brainRequestIn } from "../../lib/brain/phrases.ts";
import { agent, bash, Conversation, standing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const SKILL = Deno.readTextFileSync(join(ROOT, "agents/claude-brain/SKILL.md"));
const PHRASES = [.../^description: (.*)/m.exec(SKILL)[1].matchAll(/"([^"]+)"/g)].map(([, phrase]) => phrase);

Deno.test("the prompt hook recognises every trigger phrase that the skill lists", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  assert.equal(PHRASES.length, 13);
  for (const phrase of PHRASES) {
    const verb = phrase.startsWith("继续") ? "resume" : "start";
    assert.match(
      (await talk.type(`${phrase}：fix the login bug`)).context,
      new RegExp(`^mo: the user asks to ${verb} a brain run. Load the claude-brain skill[^\n]*$`),
      phrase,
    );
  }
  assert.equal((await talk.type("the brain of this robot is a fable")).output, undefined);
  assert.equal((await talk.type("use claude-brain --no")).output, undefined);
});

Deno.test("a phrase counts inside a request, however it is spaced or cased", () => {
  const prompts = [
    "帮我用大脑模式把导出修好",
    "請用大腦模式處理",
    "让fable当主Agent，把这个做完",
    "Can you use Claude-Brain for this?",
    "Migrate the API with a brain / worker loop.",
    "Don't touch the tests, and use claude-brain",
    "用brain模式修，别问我",
    "用大脑模式查一下为什么导出很慢",
    "Use claude-brain to explain how the cache works",
    "use claude-brain to finish what I started yesterday",
  ];
  for (const prompt of prompts) assert.equal(brainRequestIn(prompt), "start", prompt);
  assert.equal(brainRequestIn("Please resume the last brain run"), "resume");
});

Deno.test("a phrase that is quoted, negated, asked about or part of a path does not count", () => {
  const prompts = [
    'The README says "use claude-brain" here',
    "把“用大脑模式”这句话删掉",
    "Fix this:\n```\nuse claude-brain\n```",
    "> use claude-brain",
    "don't use claude-brain",
    "Fix it without claude-brain",
    "do not use the brain/worker loop for this",
    "no claude-brain this time",
    "不要用大脑模式",
    "这次不用大脑模式",
    "别让 Fable 当主 agent",
    "先不用 brain 跑",
    "What is claude-brain?",
    "brain 模式是什么",
    "用大脑模式有什么好处",
    "用大脑模式快吗",
    "claude-brain 怎么用？",
    "edit agents/claude-brain.md",
    "不要继续上次的 brain 任务",
  ];
  for (const prompt of prompts) assert.equal(brainRequestIn(prompt), undefined, prompt);
});

Deno.test("on Codex the hook points to a terminal", async () => {
  using box = new Sandbox();
  const stdin = JSON.stringify({
    hook_event_name: "UserPromptSubmit",
    session_id: "s",
    cwd: box.project,
    prompt: "use claude-brain",
  });
  const output = JSON.parse((await box.mo(["hook", "--host", "codex"], { stdin })).stdout);
  assert.match(output.systemMessage, /in a terminal: .*mo\S* brain run --host codex/);
  assert.doesNotMatch(output.hookSpecificOutput.additionalContext, /skill/);
});

Deno.test("autonomy is asked for only by words about all questions", () => {
  for (
    const text of [
      "别问我",
      "修好它，不要停下来问我。",
      "所有问题主 agent 自己定",
      "Don't stop to ask me.",
      "decide everything yourself",
    ]
  ) assert.ok(asksForAutonomy(text), text);
  for (
    const text of [
      "Don't ask me about formatting",
      "别问我为什么",
      'Rename the "don\'t ask me again" box',
      "Ask me first",
      "Do not decide everything yourself",
      "add a don't ask me again checkbox",
    ]
  ) assert.ok(!asksForAutonomy(text), text);
});

Deno.test("a folder's slug is a few safe English words, without secrets or the trigger", () => {
  assert.equal(slugOf("Use claude-brain to fix the login bug"), "fix-login-bug");
  assert.match(slugOf("用大脑模式修复登录测试"), /^fix-login-test/);
  assert.equal(slugOf(`rotate ghp_${"a1B2".repeat(9)}`), "rotate");
  assert.equal(slugOf("../../\0🙂"), "task");
});

Deno.test("a turn that dispatches a brain run is automated, and never proposed", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  const steps = [
    bash(`${box.moHome.replaceAll("\\", "/")}/bin/mo brain step start`),
    agent("claude-brain"),
    bash("mo brain step next"),
    agent("claude-brain-worker"),
    agent("Explore"),
  ];
  for (let i = 0; i < 3; i++) talk.turn("Fable 规划 Opus 执行，修复导出", steps, "# Done");
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box), ["automated 3"]);
});
