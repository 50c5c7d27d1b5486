import assert from "node:assert/strict";
import { join } from "node:path";
import { bash, commitAndPush, Conversation, edit, patterns, standing, uiFix } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const kvOf = (box) => Deno.readFileSync(join(box.moHome, "memory.kv"));

/** A conversation whose next Stop can do without the database. */
async function underWay(box) {
  const talk = new Conversation(box);
  for (const prompt of ["commit and push", "tidy the notes", "sort the imports"]) {
    await talk.turn(prompt, prompt.startsWith("commit") ? commitAndPush("a") : [edit(prompt)]).stop();
  }
  return talk;
}

Deno.test("a usual Stop writes only to the log, and survives the loss of the database", async () => {
  using box = new Sandbox();
  const talk = await underWay(box);
  const before = kvOf(box);
  await talk.turn("commit and push", commitAndPush("b")).stop();
  assert.deepEqual(kvOf(box), before);
  box.write(join(box.moHome, "memory.kv"), "gone");
  assert.match((await talk.turn("commit and push", commitAndPush("c")).stop()).notice, /3 times/);
  assert.deepEqual(await standing(box), ["ready 3", "growing 1", "growing 1"]);
});

Deno.test("a Stop sees what other commands and projects have written since the last one", async () => {
  using box = new Sandbox();
  const talk = await underWay(box);
  await box.mo(["propose", "--pattern-id", "1", "--no"]);
  await box.mo(["record", "--signature", "A", "--family", "a"]);
  await new Conversation(box, { cwd: box.home }).turn("push", [bash("git push")]).stop();
  await talk.turn("commit and push", commitAndPush("b")).stop();
  await talk.turn("water the ferns", [edit("ferns")]).stop();
  assert.deepEqual((await patterns(box)).map((one) => [one.id, one.count, one.declined_count]), [
    [1, 1, 1],
    ...[2, 3, 4, 5].map((id) => [id, 1, undefined]),
  ]);
});

Deno.test("a damaged copy of the rows is passed over", async () => {
  using box = new Sandbox();
  const talk = await underWay(box);
  const [{ name }] = [...Deno.readDirSync(join(box.moHome, "cache"))].filter(({ name }) => name.startsWith("rows-"));
  const path = join(box.moHome, "cache", name);
  for (const spoil of [(text) => text.slice(0, 200), (text) => text.replaceAll("\t{", "\t?")]) {
    box.write(path, spoil(box.read(path)));
    await talk.turn("commit and push", commitAndPush("b")).stop();
  }
  assert.equal((await standing(box))[0], "ready 3");
});

Deno.test("hooks turn by turn, a scan and a scan on two threads all learn the same", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  const turns = [["commit and push", commitAndPush("a")], ["repair it", uiFix("a")], ["hello", []], ["deploy", [
    bash("make deploy"),
  ]]];
  for (let n = 0; n < 24; n++) {
    await talk.turn(...n % 5 < 4 ? turns[n % 5] : [`edit part${n}`, [edit(`${n}.ts`)]]).stop();
  }
  const learnt = async (env) => (await box.mo(["memory", "export"], { env })).stdout;
  const byHook = await learnt({});
  assert.equal(byHook.match(/^ {6}- id: /gm).length, 19);
  for (const home of ["small", "large"]) {
    const env = { MO_HOME: join(box.root, home) };
    assert.equal((await box.json(["scan", "--json"], { env })).recorded, 19);
    assert.equal(await learnt(env), byHook);
    for (let n = 0; n < 40; n++) talk.line({ type: "api-request-blob", text: "x".repeat(2 ** 20) });
  }
});
