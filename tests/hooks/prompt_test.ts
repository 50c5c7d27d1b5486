import assert from "node:assert/strict";
import { join } from "node:path";
import { bash, committing, Conversation, edit, standing, uiFix } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const workflow = (name, more = "") =>
  `name: ${name}\ndescription: Water the plants\ntriggers: [water the ferns]\n${more}\n` +
  "composition:\n  steps:\n    - {id: water, kind: generate, prompt: Water them}\n";

Deno.test("three Chinese requests with one distinctive sequence become a workflow that comes back", async () => {
  using box = new Sandbox();
  const talks = ["按钮点击没反应，帮我修", "下拉框选不中，修一下", "弹窗关不掉"]
    .map((prompt, i) => new Conversation(box, { day: `2026-03-0${i + 1}` }).turn(prompt, uiFix(`src/${i}.tsx`)));
  const notices = [];
  for (const talk of talks) notices.push((await talk.stop()).notice);
  assert.deepEqual(notices.slice(0, 2), ["", ""]);
  assert.match(notices[2], /做了 3 次：explore-edit-review（重复任务 1）\n {2}Read → Explore → Edit → Agent/);

  const shown = await talks[2].type("mo show");
  assert.ok(shown.answered);
  assert.match(shown.notice, /弹窗关不掉[^]*agent_type: Explore/);
  assert.match((await talks[2].type("mo yes")).notice, /已保存工作流 explore-edit-review/);
  assert.equal((await box.mo(["validate", ".mo/workflows/explore-edit-review.yaml"])).code, 0);

  const later = await new Conversation(box).type("按钮点击没反应");
  assert.equal(later.notice, "mo：匹配到工作流 explore-edit-review");
  assert.match(later.context, /^<mo workflow="explore-edit-review" source="own">[^]*Subagent "Explore"/m);
});

Deno.test("an ordinary prompt gets no output at all", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (
    const prompt of ["what time is it", `add a column ${"and so on ".repeat(40)}`, "/review fix bug", "fix bug --no"]
  ) {
    assert.equal((await talk.type(prompt)).output, undefined, prompt);
  }
});

Deno.test("pitfall: a task notification is neither matched nor counted", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (
    const prompt of [
      "<task-notification>fix bug</task-notification>",
      '<agent-message from="a">fix bug</agent-message>',
    ]
  ) {
    assert.equal((await talk.type(prompt)).output, undefined);
    await talk.turn(prompt, [bash("git push")]).stop();
  }
  assert.deepEqual(await standing(box), []);
});

Deno.test("only a large request of several parts gets a line for the model, unless tier_advice is off", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  const large = "refactor the billing module, move the invoices to a queue and update the docs";
  const { notice, context } = await talk.type(large);
  assert.equal(notice, "");
  assert.match(context, /^mo: this request has several parts\.[^\n]*$/);
  assert.doesNotMatch(context, /T2|DAG/);
  assert.equal((await talk.type("Refactor formatDuration so it is defined once")).output, undefined);
  await box.mo(["config", "set", "tier_advice", "false"]);
  assert.equal((await talk.type(large)).output, undefined);
});

Deno.test("with starters off none is offered or matched, and one can still be picked by hand", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  await box.mo(["config", "set", "starters", "false"]);
  assert.equal((await talk.type("fix bug")).output, undefined);
  assert.equal((await box.mo(["match", "--text", "fix bug"])).code, 1);
  assert.match((await talk.type("mo use bug-fix-workflow the title is wrong")).notice, /bug-fix-workflow/);
});

Deno.test("the hook reads a prompt in another language from that language's file", async () => {
  using box = new Sandbox();
  box.write(
    `${box.moHome}/workflows/revisar.yaml`,
    "name: revisar\ndescription: Revisa\ntriggers: [revisión de código, コードレビュー]\n" +
      "composition: {steps: [{id: a, kind: generate, prompt: x}]}",
  );
  const talk = new Conversation(box);
  for (const prompt of ["revision de codigo", "コードをレビューして"]) {
    assert.match((await talk.type(prompt)).notice, /revisar/);
  }
  assert.equal((await talk.type("no revises el código")).output, undefined);
});

Deno.test("don't run orchestrator silences both hooks for the rest of that conversation only", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("don't run orchestrator");
  await talk.type("don't run orchestrator");
  assert.equal((await talk.type("fix bug")).output, undefined);
  for (let i = 0; i < 3; i++) await talk.turn("push", [bash("git push")]).stop();
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box), []);
  assert.match((await new Conversation(box).type("fix bug")).notice, /bug-fix-workflow/);
});

Deno.test("an untrusted or broken workflow is named once, and an edit takes effect on the next prompt", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  box.write(".mo/workflows/ferns.yaml", workflow("ferns"));
  box.write(join(box.moHome, "workflows", "bad.yaml"), "name: [");
  const first = await talk.type("water the ferns");
  assert.match(first.notice, /bad\.yaml[^]*ferns\.yaml.*mo trust/);
  assert.equal(first.context, "");
  assert.equal((await talk.type("water the ferns")).output, undefined);
  assert.match((await talk.type("mo use ferns now")).notice, /not trusted/);
  await box.mo(["trust", "--yes"]);
  assert.match((await talk.type("water the ferns")).notice, /ferns/);
  box.write(".mo/workflows/ferns.yaml", workflow("ferns").replace("water the ferns", "prune the roses"));
  assert.match((await talk.type("prune the roses")).notice, /ferns/);
});

Deno.test("an always workflow is listed and not started", async () => {
  using box = new Sandbox();
  box.write(join(box.moHome, "workflows", "ferns.yaml"), workflow("ferns", "always: true"));
  const { notice, context } = await new Conversation(box).type("water the ferns");
  assert.equal(notice, "");
  assert.match(context, /^mo: workflows available.*ferns \(Water the plants\)/);
});

Deno.test("mo use picks a workflow by hand, and a wrong name costs no model call", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  const chosen = await talk.type("mo use bug-fix-workflow the title is wrong");
  assert.ok(!chosen.answered && chosen.context.includes("The user chose"));
  const wrong = await talk.type("mo use bug-fix-wrokflow x");
  assert.ok(wrong.answered);
  assert.match(wrong.notice, /Did you mean "bug-fix-workflow"/);
});

Deno.test("mo yes says what is wrong when there is nothing, or several things, to accept", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  assert.match((await talk.type("mo yes")).notice, /No routine or rule is waiting/);
  assert.match((await talk.type("mo yes 9")).notice, /Cannot find routine 9/);
  committing(box, 3);
  for (const file of "abc") talk.turn(`repair ${file}`, uiFix(file));
  await box.mo(["scan"]);
  assert.match((await talk.type("mo yes")).notice, /These are waiting[^]*commit-push/);
  await talk.type("mo show 2");
  assert.match((await talk.type("mo no")).notice, /declined routine 2/);
  assert.deepEqual(await standing(box), ["ready 3", "declined 0"]);
});

Deno.test("mo remember makes the turn before ready, however slight it was", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  assert.match((await talk.turn("hello --no").type("mo remember")).notice, /Nothing to remember/);
  await talk.turn("check the types", [bash("npx tsc")]).stop();
  assert.deepEqual(await standing(box), []);
  assert.match((await talk.type("mo remember")).notice, /noted what you just did/);
  assert.equal((await talk.user("mo remember").turn("fix the title", [edit("a")]).stop()).output, undefined);
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box), ["ready 1", "growing 1"]);
  assert.match((await talk.type("mo yes")).notice, /saved the workflow/);
});
