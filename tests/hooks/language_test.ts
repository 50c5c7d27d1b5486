import assert from "node:assert/strict";
import { join } from "node:path";
import { commitAndPush, Conversation, hook } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { named } from "../workflow/builders.ts";

Deno.test("a typed command is answered in the language of the user's last request", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/ferns.yaml", named("ferns"));
  const talk = new Conversation(box).turn("hello there").turn("你好，介绍一下自己", [], "long ".repeat(100_000));
  talk.user("mo yes");
  const answers = {
    "mo yes": /没有待确认的重复任务/,
    "mo show 9": /没有编号为 9 的重复任务/,
    "mo remember": /要把它存为规则/,
    "mo use ferns": /尚未信任/,
    "mo use code-reveiw": /是不是 code-review/,
    "mo use code-review": /使用工作流/,
    "mo use code-reveiw on this branch": /Did you mean/,
  };
  for (const [typed, answer] of Object.entries(answers)) assert.match((await talk.type(typed)).notice, answer);
  assert.match((await talk.turn("thanks, now in English").type("mo no")).notice, /^mo: Declined/);
});

Deno.test("a Traditional writer gets Traditional notices and errors, and a Japanese one English", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("請幫我介紹這個專案");
  assert.match((await talk.type("mo yes")).notice, /沒有待確認的重複任務/);
  assert.match((await talk.type("mo show 9")).notice, /本項目沒有編號為 9 的重複任務/);
  assert.match((await talk.turn("実装完了、動作確認").type("mo show 9")).notice, /Cannot find routine 9/);
});

Deno.test("the language is found in the end of a long Codex rollout", async () => {
  using box = new Sandbox();
  const [first, ...rest] = Deno.readTextFileSync(`${ROOT}/tests/fixtures/codex/code-mode-two-turns.jsonl`).split("\n");
  const bulk = `${JSON.stringify({ type: "world_state", payload: "x".repeat(1000) })}\n`.repeat(9000);
  const turns = rest.join("\n").replace(/("text": ?")[^"\\<]+"/g, '$1请帮我看看这个文件"');
  const payload = { hook_event_name: "UserPromptSubmit", prompt: "mo yes", session_id: "one" };
  const transcript_path = box.write("rollout.jsonl", `${first}\n${bulk}${turns}`);
  assert.match((await hook(box, { ...payload, transcript_path })).notice, /没有待确认的重复任务/);
});

Deno.test("a Chinese routine is announced, saved and refused a second time in Chinese", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (const i of [1, 2, 3]) talk.turn("提交代码并推送", commitAndPush(`Change ${i}`));
  assert.match((await talk.stop()).notice, /做了 3 次/);
  assert.match((await talk.type("mo yes")).notice, /已保存/);
  assert.match((await talk.type("mo yes")).notice, /重复任务 1 已经保存为工作流/);
});

Deno.test("a home that cannot be written keeps the offers, and gives no notice that would repeat for ever", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/ferns.yaml", named("ferns"));
  const [talk, env] = [new Conversation(box), { MO_HOME: join(box.write("file", ""), "home") }];
  assert.equal((await talk.type("fix the bug", { env })).notice, "mo: this matches the workflow bug-fix-workflow");
  assert.match((await talk.type("use claude-brain to port it", { env })).notice, /brain run/);
  assert.match((await talk.type("fix the bug")).notice, /not trusted/);
});
