import assert from "node:assert/strict";
import { applyFix } from "../../lib/stats/health/finding.ts";
import { healthOf } from "../../lib/stats/health/health.ts";
import { loadHistory } from "../../lib/stats/history.ts";
import { findWorkflow } from "../../lib/workflow/library.ts";
import { addWorkflow, COMMIT, commit, offeredTurn, self, SHIP, workflowText } from "../checks/support.ts";
import { bash, commitAndPush, committing, Conversation, edit } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { acceptOn, scopeIn } from "./support.ts";

const findings = async (box) => healthOf(scopeIn(box), await loadHistory(scopeIn(box))).workflows;
const check = bash("npm test");

Deno.test("a workflow's rule counts only where the offer held it, and the total is the sum of the rules' own figures", async () => {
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
    rules_not_typed: 5,
    steps_caught: 1,
    steps_made_up: 0,
    model_calls: 12,
    offer_bytes: 5 * 40 + 4 * text.length,
  });
  assert.equal(ship.incomplete, 1);
  assert.deepEqual([ship.offers, ship.offers_taken, ship.starts, ship.completions, ship.failed], [5, 4, 4, 3, 1]);
  const { stdout } = await box.mo(["stats"]);
  assert.match(stdout, /English\."\n +Came with it in 3 requests\. Retyped in 1\. Before, you typed it in 2 of 3\.\n/);
  assert.match(stdout, /published commit\."\n +Came with it in 3 requests\. Not retyped\.\n/);
  assert.equal(stdout.match(/retype/gi).length, 2);
  assert.match(stdout, new RegExp(`Workflows added ${totals.offer_bytes} bytes over 5 requests`));
});

Deno.test("a turn that left out a check is no saving", async (test) => {
  const [lint, work] = [bash("npm run lint"), commitAndPush("x")];
  const ways = {
    "the workflow has the check": () => {},
    "only the routine had it": (box, path) => box.write(path, workflowText([COMMIT])),
  };
  for (const [name, edited] of Object.entries(ways)) {
    await test.step(name, async () => {
      using box = new Sandbox();
      const earlier = new Conversation(box);
      for (let i = 0; i < 3; i++) earlier.turn("commit and push", [lint, check, ...work]);
      edited(box, await acceptOn(box, "2026-03-10", "ship"));
      const talk = new Conversation(box, { day: "2026-03-20" });
      const after = async (uses) => {
        for (let i = 0; i < 3; i++) offeredTurn(talk, uses);
        await talk.stop();
        const [{ starts, incomplete, after, change }] = (await box.json(["stats", "--json"])).workflows;
        return [starts, incomplete, after.n, change?.tool_calls];
      };
      assert.deepEqual(await after(work), [3, 3, 0, undefined]);
      const page = box.read((await box.json(["report", "--json"])).path);
      for (const shown of [(await box.mo(["stats"])).stdout, page]) {
        assert.match(shown, /Not counted: 3 requests without one of your usual steps/);
        assert.doesNotMatch(shown, /% less/);
      }
      assert.deepEqual(await after([lint, check, ...work.slice(1)]), [6, 3, 3, -0.2]);
    });
  }
});

Deno.test("a step that keeps being left out is named, and the fix makes the workflow strict", async () => {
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
