// What memory keeps of a turn, through the hooks and scan.
import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { bash, commitAndPush, Conversation, edit, everythingIn, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

async function stored(box) {
  const { patterns = [], uncounted = [] } = parseYaml((await box.mo(["memory", "export"])).stdout, "export");
  return [...patterns.flatMap(({ turns }) => turns), ...uncounted].sort((a, b) => a.timestamp < b.timestamp ? -1 : 1);
}

Deno.test("a failed line is stored whole and redacted, and none of its commands is blamed", async () => {
  using box = new Sandbox();
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  for (const file of [".git/HEAD", "api/a.ts"]) box.write(file, "");
  const prompt = `Rule one: keep it small.\n${"and so on\n".repeat(5000)}Last rule: sign with ${token}`;
  const line = { ...bash("npm test && git commit -m x"), error: true, output: `Exit code 1\nError: bad key ${token}` };
  await new Conversation(box, { cwd: box.path("api") }).turn(prompt, [line]).stop();
  const [turn] = await stored(box);
  assert.deepEqual(turn.uses.map((use) => JSON.parse(use)), [{
    actions: ["test", "git commit"],
    command: "npm test && git commit -m x",
    outcome: "failed",
    error: "Error: bad key [redacted]",
  }]);
  assert.doesNotMatch(turn.calls.join(), /failed|passed/);
  assert.match(turn.prompt, /^Rule one[^]{7000,8000}Last rule: sign with \[redacted\]$/);
  assert.deepEqual([turn.host, turn.folder, turn.effort.modelCalls], ["claude", "api", 2]);
  assert.ok(!everythingIn(box.moHome).includes(token));
});

Deno.test("what was said just after a turn is kept with it, unless it was exempt, by hooks as by scan", async () => {
  for (const isLive of [true, false]) {
    using box = new Sandbox();
    const talk = new Conversation(box);
    for (
      const turn of [
        ["commit and push", commitAndPush("a")],
        ["that message was too long"],
        ["--no my salary is private"],
        ["rename the menu", [edit("menu.ts")]],
      ]
    ) {
      talk.turn(...turn);
      if (isLive) await talk.stop();
    }
    if (!isLive) await box.mo(["scan"]);
    const [first, second] = await stored(box);
    assert.deepEqual(first.afterwards, ["that message was too long", "rename the menu"]);
    assert.equal(second.previous, first.id);
  }
});

Deno.test("a standing order with no work is kept for drafts, and one inside a paste is no order", async () => {
  using box = new Sandbox();
  await new Conversation(box).turn("from now on use pnpm")
    .turn('<pasted_content id="1">From now on, always run it.</pasted_content id="1"> file this', [edit("a")]).stop();
  assert.deepEqual((await stored(box)).map(({ trivial, remembered }) => [trivial, remembered]), [
    [true, undefined],
    [undefined, undefined],
  ]);
});

Deno.test("a request that was rewound and reworded twice counts once, by hooks as by scan", async () => {
  for (const [isLive, parentUuid] of [[true, "start"], [false, "start"], [true, null]]) {
    using box = new Sandbox();
    const talk = new Conversation(box);
    for (const prompt of ["commit and push", "commit and push it", "commit and push this"]) {
      talk.user(prompt, { parentUuid });
      for (const step of commitAndPush("a")) talk.calls(step);
      talk.say("Done.").turn("thanks").turn("rename a", [edit("a")]);
      talk.line({ type: "system", parentUuid: "reply" });
      if (isLive) await talk.stop();
    }
    await box.mo(["scan"]);
    assert.deepEqual(await standing(box), ["growing 1", "growing 1"]);
  }
});

Deno.test("a program's prompts are automated: tagged ones, and a template that is sent headless often", async () => {
  using box = new Sandbox();
  const tagged = "<night-watch>fix the bug in the login page</night-watch>";
  const send = (prompt, steps, more) => {
    const talk = new Conversation(box).user(prompt, more);
    for (const step of steps) talk.calls(step);
    return talk.say("Done.");
  };
  for (let i = 0; i < 25; i++) {
    send(`Carry out the ticket below. ${"Mind the details. ".repeat(12)} ${i}`, [edit(`${i}.ts`)], {
      entrypoint: "sdk-cli",
    });
  }
  for (let i = 0; i < 3; i++) send(tagged, [bash("make deploy")]);
  for (let i = 0; i < 3; i++) send("commit and push", commitAndPush("a"), { entrypoint: "sdk-cli" });
  await box.mo(["scan"]);
  assert.deepEqual((await standing(box)).sort(), ["automated 25", "automated 3", "ready 3"]);
  assert.equal((await new Conversation(box).type(tagged)).output, undefined);
});

Deno.test("mo answers what is typed after an app's preamble, and a paste alone is offered nothing", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  assert.ok((await talk.type("# Files mentioned by the user:\n\n## a.ts: /a.ts\n\n## My request:\nmo show")).answered);
  assert.notEqual((await talk.type("fix bug")).context, "");
  assert.equal((await talk.type('<pasted_content id="1">fix bug</pasted_content id="1">')).context, "");
});
