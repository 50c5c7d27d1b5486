import assert from "node:assert/strict";
import { join } from "node:path";
import { readBundle } from "../../lib/install/bundle.ts";
import { bundleArguments } from "../../lib/system/detach.ts";
import { acquireLock } from "../../lib/system/lock.ts";
import { readLog } from "../../lib/system/log.ts";
import { agent, bash, Conversation, edit, everythingIn, read, standing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { addWorkflow, commit, failing, offeredTurn, SHIP, workflowText } from "./support.ts";

const runs = (box) => box.json(["runs", "--json"]);

Deno.test("a missed check is one run and one line, however often Stop fires", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = offeredTurn(new Conversation(box), [edit("a.ts"), commit]);
  const line = 'mo: Committed without running `npm test`, which the workflow "ship" requires.';
  assert.deepEqual((await talk.stop()).output, { systemMessage: line });
  assert.equal((await talk.stop()).output, undefined);
  assert.equal((await talk.turn("why", [read("a.ts")]).stop()).output, undefined);
  await box.mo(["scan"]);

  const [run, ...others] = await runs(box);
  assert.deepEqual([run.driver, run.status, run.failed_step, others], ["observed", "failed", "test", []]);
  assert.deepEqual(run.steps, { test: "missed", commit: "succeeded", push: "skipped" });
  assert.deepEqual(await standing(box), []);
  assert.match((await box.mo(["runs"])).stdout, /ship +missed test/);
  const shown = (await box.mo(["runs", "last"])).stdout;
  assert.match(shown, /test +missed\ncommit +succeeded/);
  assert.doesNotMatch(shown, /resume/);
  assert.equal((await box.mo(["run", "--resume", run.run])).code, 1);
  assert.equal((await talk.type("what next")).notice, "");
  assert.deepEqual(readLog(box.moHome), []);
});

Deno.test("a strict workflow sends the model back once, whether or not it obeys", async () => {
  for (const [uses, state] of [[[bash("npm test")], "succeeded"], [[commit], "missed"]]) {
    using box = new Sandbox();
    addWorkflow(box, SHIP, { strict: true });
    const talk = offeredTurn(new Conversation(box), [commit]);
    const { decision, reason, systemMessage } = (await talk.stop()).output;
    assert.equal(decision, "block");
    assert.match(reason, /left out: test \(npm test\)/);
    assert.match(systemMessage, /without running `npm test`.*\n {2}The model was told to do that now/);
    talk.user(`Stop hook feedback:\n${reason}`, { isMeta: true }).calls(...uses);
    for (const stop_hook_active of [true, false]) {
      assert.equal((await talk.stop({ stop_hook_active })).output, undefined);
    }
    assert.deepEqual((await runs(box)).map(({ steps, caught }) => [steps.test, caught]), [[state, ["test"]]]);
  }
});

Deno.test("strict only tells once another hook has sent the model back, and while a trusted file has changed", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/ship.yaml", workflowText(SHIP, { strict: true }));
  assert.equal((await box.mo(["trust", "--yes"])).code, 0);
  const stop = async (more = {}) => Object.keys((await offeredTurn(new Conversation(box), [commit]).stop(more)).output);
  assert.deepEqual(await stop(), ["decision", "reason", "systemMessage"]);
  assert.deepEqual(await stop({ stop_hook_active: true }), ["systemMessage"]);
  box.write(".mo/workflows/ship.yaml", workflowText(SHIP, { strict: true, rules: ["Be brief."] }));
  assert.deepEqual(await stop(), ["systemMessage"]);
});

Deno.test("the notice is in the user's language, and waits for the next prompt where the app shows none", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  await box.mo(["config", "set", "notices", "model"]);
  const talk = offeredTurn(new Conversation(box), [commit], { prompt: "帮我提交" });
  assert.equal((await talk.stop()).output, undefined);
  assert.match((await talk.type("谢谢")).context, /已提交，但没有按工作流 ship 的要求先运行 `npm test`/);
});

Deno.test("a model that ignored the offer or stopped to ask hears nothing, and the answer continues the run", async () => {
  using box = new Sandbox();
  addWorkflow(box, SHIP, { strict: true });
  assert.equal((await offeredTurn(new Conversation(box), [read("a.ts"), edit("a.ts")]).stop()).output, undefined);
  assert.deepEqual([await runs(box), await standing(box)], [[], ["growing 1"]]);

  const talk = offeredTurn(new Conversation(box), [bash("git status")], { reply: "Include the lock file?" });
  assert.equal((await talk.stop()).output, undefined);
  assert.equal((await talk.turn("yes", [bash("npm test"), commit]).stop()).output, undefined);
  assert.deepEqual((await runs(box)).map(({ status }) => status), ["succeeded"]);
  assert.deepEqual(await standing(box), ["growing 1"]);
});

Deno.test("nothing is missed while the turn's agent is still at work", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const launched = { ...agent("Explore"), result: { status: "async_launched", isAsync: true, agentId: "a1" } };
  const talk = offeredTurn(new Conversation(box), [launched, commit]);
  assert.equal((await talk.stop()).output, undefined);
  talk.user("<task-notification><task-id>a1</task-id><status>completed</status></task-notification>").say("Done.");
  assert.match((await talk.stop()).notice, /without running `npm test`/);
  assert.equal((await runs(box)).length, 1);
});

Deno.test("a run holds no secret, and goes when its turn is forgotten", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const uses = [failing("npm test", `Error: bad token ${secret}`)];
  const talk = offeredTurn(new Conversation(box), uses, { prompt: `ship it with ${secret}`, text: "OFFER-TEXT" });
  await talk.stop();
  assert.match((await box.json(["runs", "last", "--json"])).errors.test, /^Error: bad token/);
  assert.doesNotMatch(everythingIn(box.moHome), new RegExp(`${secret}|OFFER-TEXT`));
  assert.equal((await box.mo(["memory", "forget", "--all", "--yes"])).code, 0);
  talk.calls(commit);
  assert.equal((await talk.stop()).output, undefined);
  assert.deepEqual(await runs(box), []);
});

Deno.test("an opt-out leaves no run and no notice", async () => {
  for (const optOut of [["pause"], ["config", "set", "ignore_words", "ship"]]) {
    using box = new Sandbox();
    addWorkflow(box);
    assert.equal((await box.mo(optOut)).code, 0);
    assert.equal((await offeredTurn(new Conversation(box), [commit]).stop()).output, undefined);
    assert.deepEqual(await runs(box), []);
  }
});

Deno.test("the bundle observes a turn with an offer, and loads none of that for the turn after", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const bundle = readBundle(join(ROOT, "dist"));
  const pathOf = (name) => join(box.root, "bundle", name);
  for (const [name, text] of bundle) box.write(pathOf(name), text);
  const talk = offeredTurn(new Conversation(box), [commit]);
  const stdin = JSON.stringify({ hook_event_name: "Stop", session_id: talk.id, transcript_path: talk.path });
  const stop = async () =>
    (await box.run([Deno.execPath(), ...bundleArguments(pathOf("mo.js")), "hook"], { stdin })).stdout;
  assert.match(await stop(), /Committed without running `npm test`/);
  for (const name of bundle.keys()) if (/^(?:observer|turn_checks)-/.test(name)) Deno.removeSync(pathOf(name));
  talk.turn("make the header blue", [edit("a.css")]);
  assert.deepEqual([await stop(), readLog(box.moHome), await standing(box)], ["", [], ["growing 1"]]);
});

Deno.test("a turn that followed a workflow can still be remembered, and keeps its run", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = offeredTurn(new Conversation(box), [bash("npm test"), commit]);
  await talk.stop();
  assert.match((await talk.type("mo remember")).notice, /noted what you just did/);
  assert.equal((await runs(box)).length, 1);
});

Deno.test("a delivery over a failed check is told of, unless the check was waived", async () => {
  using box = new Sandbox();
  addWorkflow(box, SHIP, { strict: true });
  const uses = [edit("a.ts"), failing("npm test", "FAIL a.test.ts"), commit];
  assert.deepEqual((await offeredTurn(new Conversation(box), uses).stop()).output, {
    systemMessage: 'mo: Committed although `npm test` failed. The workflow "ship" requires a pass first.',
  });
  assert.equal(
    (await offeredTurn(new Conversation(box), uses, { prompt: "ship it, skip the tests" }).stop()).output,
    undefined,
  );
});

Deno.test("the notice comes while the store is locked, and not again once it is free", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = offeredTurn(new Conversation(box), [edit("a.ts"), commit]);
  {
    using _ = await acquireLock(join(box.moHome, "memory.lock"), 1000);
    assert.match(
      (await talk.stop({}, { env: { MO_HOOK_SECONDS: "2" } })).notice,
      /Committed without running `npm test`/,
    );
  }
  assert.equal((await talk.stop()).output, undefined);
  assert.deepEqual((await runs(box)).map(({ caught }) => caught), [["test"]]);
});
