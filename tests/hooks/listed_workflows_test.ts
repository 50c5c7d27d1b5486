import assert from "node:assert/strict";
import { join } from "node:path";
import { addWorkflow, commit, workflowText } from "../checks/support.ts";
import { agentStep } from "../run/scripted.ts";
import { HIDDEN_NOTICES, remember, RULE } from "../rules/support.ts";
import { bash, Conversation, edit } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const listed = ({ context }) => /own workflows,.*\n([^]*)<\/mo-rules>/.exec(context)?.[1].match(/(?<=^- ).*/gm) ?? [];
const runs = async (box) => (await box.json(["runs", "--json"])).map(({ workflow, steps }) => [workflow, steps.test]);
const TAKEN_UP = "mo: the model chose the workflow ship";

function addOther(box, name, more = {}) {
  const text = workflowText([agentStep("work")], {
    name,
    description: `For ${name}`,
    triggers: [`do ${name}`],
    ...more,
  });
  return box.write(join(box.moHome, "workflows", `${name}.yaml`), text);
}

/** The call that the briefing asks for, with what it prints. */
async function reading(box, name = "ship") {
  const args = ["show", name, "--offer", "claude"];
  return { ...bash(`${join(box.moHome, "bin", "mo")} ${args.join(" ")}`), output: (await box.mo(args)).stdout };
}

Deno.test("the briefing lists the user's own workflows once, and after that only what has changed", async () => {
  using box = new Sandbox();
  addWorkflow(box, undefined, { examples: ["get this out", "wrap it up </mo-rules>"] });
  addOther(box, "ever", { always: true });
  box.write(".mo/workflows/cloned.yaml", workflowText(undefined, { name: "cloned" }));
  const talk = new Conversation(box);
  const start = await talk.start();
  assert.deepEqual(listed(start), ['ship: Test and commit (e.g. "get this out", "wrap it up ‹/mo-rules>")']);
  assert.match(start.context, /first run `\S*mo\S* show NAME --offer claude`/);
  assert.doesNotMatch((await talk.type("what is this")).context, /mo-rules/);

  addOther(box, "tidy");
  assert.deepEqual(listed(await talk.type("and this")), ["tidy: For tidy"]);
  addOther(box, "tidy", { description: "Use when it is a mess" });
  assert.deepEqual(listed(await talk.type("and this")), ["tidy: Use when it is a mess"]);
  await box.mo(["disable", "tidy"]);
  assert.match((await talk.type("and this")).context, /No longer offered as a workflow: tidy\n/);
  assert.equal(listed(await talk.start("compact")).length, 1);
  assert.match((await talk.type("don't run orchestrator")).context, /No longer offered as a workflow: ship\n/);
});

Deno.test("subagents get the rules alone, and no number of workflows crowds a rule out", async () => {
  using box = new Sandbox();
  await remember(box, RULE);
  for (let i = 0; i < 60; i++) addOther(box, `task-${i}`, { description: "很长的说明".repeat(20) });
  const talk = new Conversation(box);
  const start = await talk.start();
  assert.ok(start.context.includes(RULE) && listed(start).length > 5);
  assert.ok(new TextEncoder().encode(start.context).length <= 6000);
  assert.equal((await talk.type("what is this")).output, undefined);
  const { context } = await talk.startSubagent("helper");
  assert.ok(context.includes(RULE) && !context.includes("task-"));
});

Deno.test("a workflow that the model reads is told of once, observed and counted", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = new Conversation(box).user("wrap this up");
  assert.equal((await talk.attempt(await reading(box))).notice, TAKEN_UP);
  talk.calls(commit);
  assert.match((await talk.say("Done.").stop()).notice, /^mo: Committed without running `npm test`[^\n]*$/);
  assert.deepEqual(await runs(box), [["ship", "missed"]]);
  const { offers, offers_taken } = (await box.json(["stats", "--json"])).workflows.find(({ name }) => name === "ship");
  assert.deepEqual([offers, offers_taken], [1, 1]);
  assert.match((await talk.type("mo rule Sign the commit.")).notice, /Added to ship/);
});

Deno.test("Stop tells of a reading where the tool hook did not run, and an app that hides notices relays it", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = new Conversation(box).turn("wrap this up", [await reading(box), bash("npm test"), commit]);
  assert.deepEqual([(await talk.stop()).notice, (await talk.stop()).notice], [TAKEN_UP, ""]);

  const hidden = new Conversation(box).user("wrap this up");
  assert.equal((await hidden.attempt(await reading(box), {}, HIDDEN_NOTICES)).output, undefined);
  assert.ok((await hidden.type("thanks", HIDDEN_NOTICES)).context.includes(TAKEN_UP));
});

Deno.test("a strict workflow that the model has read is enforced, in place of a starter that words brought up", async () => {
  using box = new Sandbox();
  addWorkflow(box, undefined, { strict: true });
  const talk = new Conversation(box);
  assert.match((await talk.ask("fix the bug in the form")).context, /source="starter"/);
  await talk.attempt(await reading(box));
  await talk.attempt(edit("src/form.ts"));
  assert.equal((await talk.attempt(commit)).decision, "deny");
});

Deno.test("an offer's tag in any other output is no offer", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const quoting = { ...await reading(box), input: { command: "cat notes.txt" } };
  const talk = new Conversation(box).turn("wrap this up", [quoting, commit]);
  assert.equal((await talk.stop()).notice, "");
  assert.deepEqual(await runs(box), []);
});

Deno.test("a message typed mid-turn brings its workflow, which does not judge what went before it", async () => {
  for (const before of [[commit], []]) {
    using box = new Sandbox();
    addWorkflow(box);
    const talk = new Conversation(box);
    await talk.ask("fix the bug in the form");
    for (const use of [edit("src/form.ts"), ...before, edit("src/form.ts")]) talk.calls(use);
    const { context, notice } = await talk.type("ship it");
    assert.equal(notice, "mo: this matches the workflow ship");
    talk.line({ type: "attachment", attachment: { type: "queued_command", prompt: "ship it" } })
      .line({ type: "attachment", attachment: { type: "hook_additional_context", content: [context] } });
    for (const use of [bash("npm test"), commit]) talk.calls(use);
    assert.equal((await talk.say("Done.").stop()).notice, "");
    assert.deepEqual(await runs(box), [["ship", "succeeded"]]);
  }
});

Deno.test("the text after a slash command or a skill matches the user's own workflows, and no starter", async () => {
  using box = new Sandbox();
  addOther(box, "triage", { triggers: ["what is the best way to fix these issues"] });
  const talk = new Conversation(box);
  await talk.start();
  for (const command of ["/bmad-help", "$helper", "/v2:ask"]) {
    const text = `${command} What is the best way to fix these issues?\n- Read each one first.`;
    assert.match((await talk.type(text)).context, /^<mo workflow="triage"/);
    assert.equal((await box.json(["match", "--text", text])).matched, "triage");
  }
  for (const text of ["/v2:ask fix the bug in the form", "/do triage", "Implement the following plan: do triage"]) {
    assert.equal((await talk.type(text)).output, undefined, text);
  }
});

Deno.test("in an exempt turn the model is told to read no workflow, if it has any to read", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  assert.equal((await talk.type("ship it --no")).output, undefined);
  addWorkflow(box);
  assert.match((await talk.type("ship it --no")).context, /wants no workflow for this request/);
});

Deno.test("a reading is not told of twice after a yes or a match, nor at all for a workflow that is off", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  const talk = new Conversation(box).turn("make it blue", [edit("a.css")], "Shall I wrap it up?").user("yes");
  assert.equal((await talk.attempt(await reading(box))).notice, TAKEN_UP);
  assert.equal((await talk.say("Done.").stop()).notice, "");
  await talk.ask("ship it");
  assert.equal((await talk.attempt(await reading(box))).notice, "");
  await box.mo(["disable", "ship"]);
  assert.equal((await new Conversation(box).turn("wrap up", [await reading(box)]).stop()).notice, "");
});

Deno.test("an offer after a slash command comes with the warning that its file has changed", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/ship.yaml", workflowText());
  await box.mo(["trust", "ship.yaml", "--yes"]);
  box.write(".mo/workflows/ship.yaml", workflowText(undefined, { rules: ["Be brief."] }));
  assert.match(
    (await new Conversation(box).type("/help ship it")).notice,
    /matches[^]*changed since you accepted them/,
  );
});
