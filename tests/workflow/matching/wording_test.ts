import assert from "node:assert/strict";
import * as fc from "fast-check";
import { entry, matched } from "./entry.ts";

const LIBRARY = [
  entry("commit", ["commit", "push"]),
  entry("pr", ["create pr"]),
  entry("ci", ["fix ci", "ci failing"]),
  entry("review", ["review"]),
  entry("bug", ["修 bug"]),
  entry("column", ["add column"]),
  entry("smoke", ["冒烟测试"]),
  entry("news", ["what changed"]),
];

function assertAll(name, prompts) {
  for (const prompt of prompts) assert.equal(matched(prompt, LIBRARY), name, prompt);
}

Deno.test("pitfall: a trigger inside a quotation or pasted log does not match", () => {
  assertAll("ci", ["fix ci"]);
  assertAll(undefined, ['he wrote "fix ci"', "> fix ci", "see:\n```\nfix ci\n```", "12:00:01 fix ci", "「修 bug」"]);
});

Deno.test("pitfall: preview does not match the trigger review", () => {
  assertAll(undefined, ["preview", "preview the page"]);
  assertAll("review", ["review the page"]);
});

Deno.test("pitfall: 修个bug matches the trigger 修 bug", () => {
  assertAll("bug", ["修个bug", "幫我修個ＢＵＧ", "这个bug修一下"]);
});

Deno.test("inflection, order, typos and the other language still match", () => {
  assertAll("pr", ["try creating PRs", "a pull request needs to be created", "craete a PR", "创建一个 PR"]);
  assertAll("commit", ["comit this", "提交一下", "ＰＵＳＨ"]);
  assertAll("smoke", ["跑一遍冒煙測試吧", "做冒烟测试"]);
  assertAll(undefined, ["comment this", "posh"]);
});

Deno.test("a polite question, or one about a fault, is a request", () => {
  assertAll("commit", ["can you push it?", "would you mind committing", "能帮我提交吗？"]);
  assertAll("ci", ["why is CI failing?", "CI 为什么失败了", "since the merge, CI keeps failing"]);
});

Deno.test("work that is only asked about does not match", () => {
  assertAll(undefined, [
    "how do I create a PR?",
    "did you push?",
    "can you explain how to commit",
    "怎么提交",
    "提交了吗",
  ]);
});

Deno.test("work that is turned down does not match, but the rest of the prompt does", () => {
  assertAll(undefined, [
    "don't commit or push",
    "no need to create a PR",
    "skip the review",
    "先别提交",
    "提交就不用了",
  ]);
  assertAll("commit", ["don't review, just commit", "skip the review and push", "don't forget to push", "别忘了提交"]);
});

Deno.test("work that is done or put off does not match", () => {
  assertAll(undefined, [
    "I already pushed",
    "I'll commit it myself",
    "remind me to push",
    "CI is no longer failing",
    "已经提交了",
    "明天再提交",
  ]);
  assertAll("review", ["review what I wrote yesterday"]);
});

Deno.test("a trigger that only names a thing does not match", () => {
  assertAll(undefined, [
    "revert the last commit",
    "add push notifications",
    "create a PR template",
    "add padding to the left column",
    "add a flag that hides columns",
    "cherry-pick the ci fix onto main",
    "users love the review",
    "write a script to push the files",
    "add a note to create a PR",
    "review notes are in the wiki",
    "edit scripts/push.sh",
    "/review",
    "sort these: review, commit, push",
    "提交按钮没反应",
    "给推送服务加个重试",
  ]);
});

Deno.test("a trigger that lives in its small words needs them", () => {
  assertAll("news", ["so what changed?"]);
  assertAll(undefined, ["change the colour"]);
});

Deno.test("a trigger in the middle of a long prompt does not match", () => {
  const detail = "The header is blue. ".repeat(6);
  assertAll(undefined, [`${detail}Commit. ${detail}`]);
  assertAll("commit", [`Commit. ${detail}`, `${detail}Commit.`]);
});

Deno.test("a long request is not matched on its last clause alone", () => {
  assertAll(undefined, [
    "Build a cropper for avatars with zoom and rotation, store the crop on the profile, and create a PR",
    `The header is blue.\n${
      "It is tall.\n".repeat(4)
    }Replace the banner, logo, footer and sidebar.\nNothing else.\nCreate a PR.`,
    "实现头像裁剪功能，支持缩放和旋转，把结果保存到个人资料，然后创建 PR",
  ]);
  assertAll("pr", ["fix the typo and create a PR"]);
});

Deno.test("the act must be the one that is asked for", () => {
  const library = [
    entry("open", ["make a pr to fix"], { examples: ["make a pr to fix the cache", "ok make a pr to fix it"] }),
    entry("repair", ["fix parser"], { description: "Fix the parser and its grammar" }),
  ];
  const prompts = ["make a PR to fix the lexer", "now fix that PR", "fix the PR", "review the parser grammar"];
  assert.deepEqual(prompts.map((prompt) => matched(prompt, library)), ["open", undefined, undefined, undefined]);
});

Deno.test("a complaint or remark that names a trigger does not match", () =>
  assertAll(undefined, [
    "why did you create a PR? I never asked",
    "you keep forgetting to push and it is annoying",
    "the bot creates a PR every Monday",
    "stop trying to push every time",
    "we can't push on Fridays",
    "tell Sam to create a PR",
    "你怎么又提交了",
  ]));

Deno.test("a link or a pasted log beside a plain request does not spoil it", () => {
  const log = "Run npm test\nFAIL src/a.test.ts\n  expected 1\n".repeat(9);
  assertAll("ci", [
    "fix this https://example.com/acme/shop/actions/runs/12/job/3",
    "https://example.com/build?id=1 fix ci",
    `fix ci\n${log}`,
    `${log}fix ci`,
  ]);
  const library = [entry("flaky", [], { examples: ["stabilise the flaky job", "stabilise that flaky job"] })];
  assert.equal(matched("stabilise the flaky job https://ci.example.com/a/b/report.html", library), "flaky");
});

Deno.test("news and an order are told apart, and a question matches a trigger or example that is one", () => {
  const library = [
    entry("tidy", ["merged"]),
    entry("advice", ["what is the best way to fix these issues"]),
    entry("triage", [], { examples: ["why is the nightly job failing", "which nightly jobs are still queued?"] }),
  ];
  const expected = {
    "merged": "tidy",
    "merge the PR": undefined,
    "what is the best way to fix these issues?": "advice",
    "why is the nightly job failing?": "triage",
    "which nightly jobs are still queued?": "triage",
  };
  for (const [prompt, name] of Object.entries(expected)) assert.equal(matched(prompt, library), name, prompt);
  assert.equal(matched("merged", [entry("merge", ["merge"])]), undefined);
});

Deno.test("a file or a condition may come before the instruction", () =>
  assertAll("commit", ["@NOTES.md commit this", "src/app.ts commit it", "does it pass now? if so commit and push"]));

Deno.test("a later instruction may refer to what was told of before", () =>
  assertAll("bug", ["there is a bug in the cart. Fix it please"]));

Deno.test("a vague prompt matches nothing", () => {
  assertAll(undefined, ["", "ok", "go on", "fix it", "make it better", "看一下", "改一下"]);
});

Deno.test("any text can be a prompt, a trigger or an example", () => {
  const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(" push ", "(", "修", "don't ", "\n")))
    .map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, text, (prompt, wording) => {
      const odd = entry("odd", [wording], { examples: [wording], description: wording });
      assert.ok([undefined, "odd"].includes(matched(prompt, [odd])));
    }),
    { seed: 1 },
  );
});
