import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { transact } from "../../lib/memory/mod.ts";
import { queueCase, takeCase } from "../../lib/patterns/judge_queue.ts";
import { committing, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const config = (box, line) => box.mo(["config", ...line.split(" ")]);
const stored = (box) => JSON.parse(box.read(join(box.moHome, "config.json")));

Deno.test("a changed threshold applies at once to what is recorded, and says so", async () => {
  using box = new Sandbox();
  await committing(box, 2).stop();
  assert.match((await config(box, "set threshold 2")).stdout, /threshold is 2\.\n.*`mo check` at once/);
  assert.deepEqual(await standing(box), ["ready 2"]);
  assert.match((await config(box, "unset threshold")).stdout, /is 3, the default/);
  assert.deepEqual(await standing(box), ["growing 2"]);
});

Deno.test("a wrong name or value is refused with its remedy, and nothing is created", async () => {
  using box = new Sandbox();
  const refusals = {
    "set treshold 4": /Did you mean "threshold"/,
    "set threshold 0": /whole number/,
    "set judge maybe": /true or false/,
    "set codex_models.sonet x": /"codex_models.sonnet"/,
    "add threshold 4": /not a list/,
  };
  for (const [line, remedy] of Object.entries(refusals)) {
    const { code, stderr } = await config(box, line);
    assert.equal(code, 2, line);
    assert.match(stderr, remedy);
  }
  assert.match((await box.mo(["config"])).stdout, /calls today \(UTC\): 0 of 20/);
  assert.ok(!existsSync(box.moHome));
});

Deno.test("a file with wrong values can be listed and put right, and keeps its unknown keys", async () => {
  using box = new Sandbox();
  const path = box.write(join(box.moHome, "config.json"), '{"threshold":"x","judge":1,"later":[1],"juge":true}');
  assert.equal((await box.json(["config", "list", "--json"])).problems.length, 4);
  for (const line of ["unset threshold", "set judge off", "unset juge"]) {
    assert.equal((await config(box, line)).code, 0);
  }
  assert.deepEqual(stored(box), { judge: false, later: [1] });

  box.write(path, "{ broken");
  assert.equal((await config(box, "set judge on")).code, 1);
  assert.equal(box.read(path), "{ broken");
});

Deno.test("lists and models change an item at a time, and a folder is kept by its full path", async () => {
  using box = new Sandbox();
  const lines = ["add ignore_words a 机密 a 7", "remove ignore_words a", "add ignored_projects ."];
  const models = ["set codex_models.opus big", "set codex_models.haiku 5", "unset codex_models.opus"];
  for (const line of [...lines, ...models]) await config(box, line);
  const expected = { ignore_words: ["机密", "7"], ignored_projects: [box.project], codex_models: { haiku: "5" } };
  assert.deepEqual(stored(box), expected);
  assert.equal((await config(box, "get codex_models.haiku")).stdout, "5\n");
  assert.equal((await config(box, "remove ignore_words b")).code, 1);
  assert.deepEqual((await box.json(["config", "remove", "ignored_projects", ".", "--json"])).value, []);
});

Deno.test("the judge's calls of today are shown against its cap", async () => {
  using box = new Sandbox();
  await transact(
    box.moHome,
    (transaction) => queueCase(transaction, { projectId: "one", turnId: "a", candidates: [1], host: "claude" }, 5),
  );
  await transact(box.moHome, (transaction) => takeCase(transaction, 5));
  await config(box, "set judge_daily_cap 5");
  assert.match((await box.mo(["config"])).stdout, /calls today \(UTC\): 1 of 5/);
});
