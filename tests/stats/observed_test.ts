import assert from "node:assert/strict";
import { applyFix } from "../../lib/stats/health/finding.ts";
import { healthOf } from "../../lib/stats/health/health.ts";
import { loadHistory } from "../../lib/stats/history.ts";
import { findWorkflow } from "../../lib/workflow/library.ts";
import { addWorkflow, commit, offeredTurn, self, SHIP } from "../checks/support.ts";
import { bash, commitAndPush, committing, Conversation, edit } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { acceptOn, scopeIn } from "./support.ts";

const findings = async (box) => healthOf(scopeIn(box), await loadHistory(scopeIn(box))).workflows;
const check = bash("npm test");

Deno.test("a rule counts as not typed only where the offer held it, and in the total only if it was typed before", async () => {
  using box = new Sandbox();
  const [said, written] = ["Write the commit message in English.", "Never amend a published commit."];
  addWorkflow(box, SHIP, { rules: [said, written] });
  const talk = new Conversation(box).turn("ship it. Write commit messages in English", [check, commit])
    .turn("ship it", [check, commit]).turn("rename the English strings", [edit("a.ts")]);
  const text = `${said}\n${written}`;
  offeredTurn(talk, [check, commit], { prompt: "ship it, and write the commit message in English" });
  offeredTurn(talk, [check, commit], { text });
  offeredTurn(talk, [edit("a.ts"), commit], { text });
  await talk.stop();
  offeredTurn(talk, [check, commit], { text, prompt: "ship it. The commit message must be written in English" });
  offeredTurn(talk, [edit("b.ts")], { text });
  await talk.stop();

  const { totals, workflows: [ship] } = await box.json(["stats", "--json"]);
  assert.deepEqual(ship.rules, [
    { rule: said, offered: 3, not_typed: 2, turns_before: 3, typed_before: 2 },
    { rule: written, offered: 3, not_typed: 3, turns_before: 3, typed_before: 0 },
  ]);
  // Four turns followed it, with two tool calls and a reply each. An offer's tags take 40 bytes.
  assert.deepEqual(totals, {
    rules_not_typed: 2,
    steps_caught: 1,
    steps_made_up: 0,
    model_calls: 12,
    offer_bytes: 5 * 40 + 4 * text.length,
  });
  assert.deepEqual([ship.offers, ship.offers_taken, ship.starts, ship.completions, ship.failed], [5, 4, 4, 3, 1]);
  const { stdout } = await box.mo(["stats"]);
  assert.match(stdout, /^What to do next\n[^]*Rules you did not retype +2 [^]*mo's own text +about 118 +a cost/);
  assert.match(stdout, /not typed in 2 of the 3 turns that were given it; before, typed in 2 of 3/);
});

Deno.test("a step that keeps being left out leads the stats, and the fix makes the workflow strict", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = new Conversation(box);
  for (let i = 0; i < 3; i++) offeredTurn(talk, [edit("a.ts"), commit]);
  await talk.stop();
  const { next } = await box.json(["stats", "--json"]);
  const text = 'ship often fails. The step "test" was left out in 3 of its last 3 runs.';
  assert.deepEqual(next, [{ text, command: "mo review" }]);
  applyFix(scopeIn(box), (await findings(box))[0].fixes()[0]);
  assert.equal(findWorkflow(scopeIn(box), "ship").workflow.strict, true);
});

Deno.test("turns that followed a workflow still show that its routine has drifted", async () => {
  using box = new Sandbox();
  committing(box, 3);
  await acceptOn(box, "2026-03-10", "ship");
  const talk = new Conversation(box, { day: "2026-03-20" });
  for (let i = 0; i < 3; i++) offeredTurn(talk, [bash("npm run lint"), ...commitAndPush("x")]);
  await talk.stop();
  const [{ offers_taken, bypassed }] = (await box.json(["stats", "--json"])).workflows;
  assert.deepEqual([offers_taken, bypassed], [3, 0]);
  assert.deepEqual((await findings(box)).map(({ evidence }) => evidence), [["lint is in 3 of them, and in no step"]]);
});

Deno.test("a workflow whose steps leave no trace is not called ignored", async () => {
  for (const [steps, kinds] of [[[self("work", [])], []], [SHIP, ["ignored"]]]) {
    using box = new Sandbox();
    addWorkflow(box, steps);
    const talk = new Conversation(box);
    for (let i = 0; i < 5; i++) offeredTurn(talk, [edit("a.ts")]);
    await talk.stop();
    assert.deepEqual((await findings(box)).map(({ kind }) => kind), kinds);
  }
});
