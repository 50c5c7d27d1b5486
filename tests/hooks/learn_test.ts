import assert from "node:assert/strict";
import { isLearning } from "../../lib/drafts/model/background.ts";
import { transact } from "../../lib/memory/mod.ts";
import { amendAutoLearn } from "../../lib/patterns/auto_learn.ts";
import { HIDDEN_NOTICES, inForce } from "../rules/support.ts";
import { commitAndPush, committing, Conversation, edit, everythingIn, standing } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { eventually } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";

const RULE = "Never sign the commits.";

/** A routine in three conversations, and a model that finds it, with a rule if there is to be one. */
async function history(box, { hasRule = false, ...reply } = {}) {
  for (const day of [1, 2, 3]) {
    new Conversation(box, { day: `2026-03-0${day}` }).turn("commit and push, never sign", commitAndPush(`Day ${day}`));
  }
  await box.mo(["scan"]);
  const turns = (await box.json(["learn", "--dry-run", "--json"])).turns.map(({ id }) => id);
  const steps = [{ id: "push", do: "Push.", commands: ["git push"] }];
  const text = JSON.stringify({
    routines: [{ name: "ship", description: "Use when work is done", turns, triggers: ["commit and push"], steps }],
    rules: hasRule ? [{ rule: RULE, evidence: turns.map((turn) => ({ turn, quote: "never sign" })) }] : [],
  });
  return fakeHost(box, "claude", { "": { text, ...reply } });
}

async function finished(box, host, calls) {
  await host.called(calls);
  await eventually(() => !isLearning(box.moHome));
}

/** Ends a conversation with that many turns, each a task of its own. */
async function work(box, count = 1) {
  const talk = new Conversation(box, { day: "2026-04-01" });
  for (let i = 0; i < count; i++) talk.turn(`task ${crypto.randomUUID()}`, [edit(`${crypto.randomUUID()}.ts`)]);
  return await talk.stop();
}

const aDayLater = (box) =>
  transact(
    box.moHome,
    (transaction) => amendAutoLearn(transaction, () => ({ lastCallAt: "2020-01-01T00:00:00.000Z" })),
  );

/** Lets auto_learn call on two days running, and gives what the user was told after each. */
async function twoAutomaticCalls(box, host) {
  await box.mo(["config", "set", "auto_learn", "true"]);
  const notices = [];
  for (const calls of [1, 2]) {
    await work(box, 30);
    await finished(box, host, calls);
    notices.push((await work(box)).notice);
    await aDayLater(box);
  }
  return notices;
}

Deno.test("mo learn says its size, calls only after a yes, and a later Stop says what it found", async () => {
  using box = new Sandbox();
  const host = await history(box, { waitFor: box.path("go") });
  const talk = new Conversation(box);
  const asked = await talk.type("mo learn");
  assert.ok(asked.answered);
  assert.match(asked.notice, /summary of 3 requests \(\d+ KB, about [\d,]+ tokens\) to Claude Code/);
  assert.match((await talk.type("mo no")).notice, /Nothing was sent/);
  assert.match((await talk.type("mo yes")).notice, /Nothing was changed/);
  await talk.type("mo learn");
  assert.equal(host.calls.length, 0);

  assert.match((await talk.type("mo yes")).notice, /in the background/);
  await host.called();
  assert.match((await talk.type("mo learn")).notice, /still running/);
  box.write("go", "");
  await finished(box, host, 1);
  const { notice } = await talk.turn("make it blue", [edit("a.css")]).stop();
  assert.match(notice, /1 {2}ship: Use when work is done[^]*mo config set auto_learn true/);
  assert.match((await talk.type("mo yes")).notice, /saved the workflow ship/);
  assert.equal((await talk.turn("make it red", [edit("b.css")]).stop()).notice, "");
  assert.deepEqual([host.calls.length, (await box.json(["config", "--json"])).settings.auto_learn], [1, false]);
  assert.doesNotMatch((await box.mo(["learn", "--yes"])).stdout, /auto_learn/);
});

Deno.test("where notices are hidden, the result goes with the next prompt, and only then is a yes its answer", async () => {
  using box = new Sandbox();
  const host = await history(box, { hasRule: true });
  const talk = new Conversation(box);
  for (const prompt of ["mo learn", "mo yes"]) await talk.type(prompt, HIDDEN_NOTICES);
  await finished(box, host, 1);
  assert.equal((await talk.turn("make it blue", [edit("a.css")]).stop({}, HIDDEN_NOTICES)).output, undefined);
  assert.match(
    (await talk.type("thanks", HIDDEN_NOTICES)).context,
    /<mo-notice>[^]*ship: Use when[^]*Never sign the commits/,
  );
  await talk.type("mo yes", HIDDEN_NOTICES);
  assert.deepEqual([await inForce(box), (await standing(box))[0]], [[RULE], "ready 3"]);
});

Deno.test("a failure in the background is told with its cause, and a project with no turns is refused", async () => {
  using box = new Sandbox();
  fakeHost(box, "claude");
  const talk = new Conversation(box);
  assert.match((await talk.type("mo learn")).notice, /Nothing to learn from yet.*mo review/);
  const host = await history(box, { fail: "not-logged-in" });
  for (const prompt of ["mo learn", "mo yes"]) await talk.type(prompt);
  await finished(box, host, 1);
  assert.match((await talk.type("mo learn")).notice, /failed, and changed nothing: .*log/i);
  assert.match((await talk.type("mo learn")).notice, /This sends a summary/);
});

Deno.test("without auto_learn, no number of turns calls a model", async () => {
  using box = new Sandbox();
  await history(box);
  await work(box, 40);
  assert.deepEqual((await box.json(["stats", "--json"])).auto_learn.last_call_at, null);
});

Deno.test("auto_learn calls after 30 new turns, once a day over all projects, and announces the model's draft", async () => {
  using box = new Sandbox();
  const host = await history(box, { costUsd: 0.25 });
  const lastCall = async () => (await box.json(["stats", "--json"])).auto_learn.last_call_at;
  await box.mo(["config", "set", "auto_learn", "true"]);
  assert.deepEqual([(await work(box, 26)).notice, await lastCall()], ["", null]);
  await work(box);
  await finished(box, host, 1);
  assert.match((await work(box)).notice, /auto_learn has read[^]*ship: Use when work is done/);
  assert.match((await box.mo(["stats"])).stdout, /auto_learn is on\. .*1 call, 120 tokens, \$0\.25\./);

  const first = await lastCall();
  Deno.mkdirSync(box.path("../other"));
  await committing(box, 31, { cwd: box.path("../other") }).stop();
  assert.equal(await lastCall(), first);
  await aDayLater(box);
  await work(box);
  assert.match(await lastCall(), /^2020/);
  await committing(box, 1, { cwd: box.path("../other"), day: "2026-05-01" }).stop();
  await finished(box, host, 2);
});

Deno.test("auto_learn stops after two failures, says so, and starts again once mo learn has worked", async () => {
  using box = new Sandbox();
  const host = await history(box, { fail: "crashed" });
  const state = async () => (await box.json(["stats", "--json"])).auto_learn;
  const notices = await twoAutomaticCalls(box, host);
  assert.deepEqual(notices.map((notice) => [/failed/.test(notice), /has stopped/.test(notice)]), [[true, false], [
    true,
    true,
  ]]);
  await work(box);
  assert.deepEqual([(await state()).stopped, (await state()).last_call_at.slice(0, 4)], [true, "2020"]);
  host.script = { "": '{"routines": []}' };
  await box.mo(["learn", "--yes"]);
  assert.equal((await state()).stopped, false);
});

Deno.test("a yes pays only straight after the question, and not while a call is under way", async () => {
  using box = new Sandbox();
  const host = await history(box, { waitFor: box.path("go") });
  const [late, first, second] = [1, 2, 3].map(() => new Conversation(box));
  for (const talk of [late, first, second]) await talk.type("mo learn");
  assert.doesNotMatch((await late.turn("make it blue", [edit("a.css")]).type("mo yes")).notice, /background/);
  await first.type("mo yes");
  await host.called();
  assert.match((await second.type("mo yes")).notice, /still running/);
  box.write("go", "");
  await finished(box, host, 1);
});

Deno.test("what is forgotten while the model reads it does not come back with the answer", async () => {
  using box = new Sandbox();
  const host = await history(box, { hasRule: true, waitFor: box.path("go") });
  const talk = new Conversation(box);
  for (const prompt of ["mo learn", "mo yes"]) await talk.type(prompt);
  await host.called();
  await box.mo(["memory", "forget", "--all", "--yes"]);
  box.write("go", "");
  await finished(box, host, 1);
  assert.doesNotMatch(everythingIn(box.moHome), /never sign/i);
  assert.match((await talk.type("mo learn")).notice, /have since been erased/);
});

Deno.test("auto_learn does not tell again of what still waits for an answer", async () => {
  using box = new Sandbox();
  const host = await history(box, { hasRule: true });
  const notices = await twoAutomaticCalls(box, host);
  assert.deepEqual(notices.map(Boolean), [true, false]);
});
