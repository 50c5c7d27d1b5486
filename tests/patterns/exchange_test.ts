import assert from "node:assert/strict";
import { writeLog } from "../../lib/system/log.ts";
import { parseYaml } from "../../lib/text/yaml.ts";
import {
  commitAndPush,
  committing,
  Conversation,
  everythingIn,
  patterns,
  standing,
  uiFix,
} from "../support/conversation.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

const exported = async (box) => (await box.mo(["memory", "export"])).stdout;
const importing = (box, text, ...flags) => box.mo(["memory", "import", box.write("in.yaml", text), ...flags]);
const merge = async (box, text, ...flags) => JSON.parse((await importing(box, text, "--json", ...flags)).stdout);

Deno.test("two machines that swap exports end with the same file, and count nothing twice", async () => {
  using a = new Sandbox();
  using b = new Sandbox();
  const shared = committing(a, 2);
  new Conversation(b, { day: "2026-01-01" }).turn("repair a", uiFix("a")).raw(a.read(shared.path));
  committing(a, 1, { day: "2026-03-03" });
  committing(b, 2, { day: "2026-03-04" });
  for (const box of [a, b]) await box.mo(["scan", "--project", "."]);
  await b.mo(["propose", "--pattern-id", "1", "--no"]);
  const [fromA, fromB] = [await exported(a), await exported(b)];
  assert.ok(!fromA.includes(a.root));
  assert.deepEqual(await merge(a, fromB), { patterns: 2, added: 3, decisions: 1 });
  await merge(b, fromA);
  assert.deepEqual(await standing(a), ["ready 5", "declined 0"]);
  assert.equal(await exported(a), await exported(b));
  assert.deepEqual(await merge(a, await exported(b)), { patterns: 2, added: 0, decisions: 0 });
});

Deno.test("an older export undoes no decision, restore or forgetting", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  for (const file of "abc") talk.turn(`repair ${file}`, uiFix(file));
  await box.mo(["scan"]);
  const undecided = await exported(box);
  await box.mo(["propose", "--pattern-id", "1", "--no"]);
  const declined = await exported(box);
  await box.mo(["memory", "forget", "--pattern-id", "2", "--yes"]);
  await merge(box, undecided);
  assert.deepEqual(await standing(box), ["declined 0"]);
  await box.mo(["patterns", "restore", "1"]);
  await merge(box, declined);
  assert.deepEqual(await standing(box), ["ready 3"]);

  using other = new Sandbox();
  await merge(other, undecided);
  await merge(other, await exported(box), "--yes");
  assert.deepEqual(await standing(other), ["ready 3"]);
});

Deno.test("a file with git's conflict markers imports both sides", async () => {
  using box = new Sandbox();
  const turn = (id) => `      - {id: ${id}, timestamp: 2026-01-01, signature: A → B, declared: true}\n`;
  await merge(
    box,
    `mo_memory: 1\npatterns:\n  - turns:\n${turn("a")}<<<<<<< HEAD\n${turn("b")}=======\n${turn("c")}>>>>>>> theirs\n`,
  );
  assert.deepEqual(await standing(box), ["ready 3"]);
});

const ORIGINAL = `\ufeffnext_id: 20
patterns:
- {id: 9, signature: Grep→Edit, task_family: rename, count: 3, first_seen: '2026-02-01', intent: Rename a thing}
- {id: 15, signature: Bash, task_family: clean, count: 1, first_seen: '2026-02-03'}
archived_patterns:
- {id: 2, signature: Read -> Write, task_family: 写周报, count: 3, first_seen: 2026-01-01, outcome: crystallized,
   crystallized_at: '2026-01-05', workflow_path: 'C:\\mo\\workflows\\weekly.yaml', drained_invocations: 4}
- {id: 5, signature: Bash, task_family: clean, count: 0, outcome: declined, declined_count: 1, declined_at: '2026-01-09', drained_invocations: 3}
- {id: 7, signature: Glob, task_family: list, count: 0, outcome: declined, declined_count: 2, declined_at: '2026-01-20', drained_invocations: 6}
invocations:
- {id: 8, timestamp: '2026-02-01', signature: Grep → Edit, task_family: rename, matched_workflow: null, trivial: false}
- {id: 10, timestamp: '2026-02-02', signature: Read → Edit, task_family: rename, matched_workflow: null, trivial: false}
- {id: 11, timestamp: '2026-02-02', signature: Grep→Edit, task_family: other, matched_workflow: null, trivial: false}
- {id: 12, timestamp: '2026-02-02', signature: Grep→Edit, task_family: rename, matched_workflow: null, trivial: true}
- {id: 14, timestamp: '2026-02-03', signature: Bash, task_family: clean, matched_workflow: null, trivial: false}
`.replaceAll("\n", "\r\n");

Deno.test("the original tool's memory imports once, with its counts and decisions", async () => {
  using box = new Sandbox();
  await merge(box, ORIGINAL);
  assert.equal((await merge(box, ORIGINAL)).added, 0);
  assert.deepEqual(
    (await patterns(box)).map((
      one,
    ) => [one.task_family, one.status, one.count, one.workflow ?? one.declined_count ?? one.intent]),
    [
      ["写周报", "crystallized", 3, "weekly"],
      ["clean", "growing", 1, 1],
      ["list", "declined", 0, 2],
      ["rename", "ready", 3, "Rename a thing"],
    ],
  );
  assert.equal((await box.json(["record", "--signature", "Grep -> Edit", "--family", "x"])).count, 4);
});

Deno.test("a wrong file is refused with its place, and nothing is imported or overwritten", async () => {
  using box = new Sandbox();
  const cases = {
    "mo_memory: 3": /format, 3/,
    "name: a-workflow": /not a memory file/,
    "patterns: [": /in\.yaml" at line 1, column 12/,
    "mo_memory: 1\npatterns: [{turns: [{id: a, timestamp: 2026-01-01, signature: A}, {id: b, timestamp: soon}]}]":
      /patterns\[0\]\.turns\[1\]\.timestamp/,
  };
  for (const [text, message] of Object.entries(cases)) {
    const { code, stderr } = await box.mo(["memory", "import", box.write("in.yaml", text)]);
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
  assert.deepEqual(await patterns(box), []);
  assert.equal((await box.mo(["memory", "export", box.write("notes.txt", "mine")])).code, 1);
  assert.equal(box.read("notes.txt"), "mine");
});

Deno.test("a turn that was imported before its own Stop counts once", async () => {
  using box = new Sandbox();
  const talk = committing(box, 2);
  await talk.stop();
  talk.turn("commit and push", commitAndPush("c"));
  const env = { MO_HOME: box.path("other") };
  await box.mo(["scan"], { env });
  await merge(box, (await box.mo(["memory", "export"], { env })).stdout);
  await talk.stop();
  assert.deepEqual(await standing(box), ["ready 3"]);
});

Deno.test("a forgotten period that reaches into the future is refused", async () => {
  using box = new Sandbox();
  const file = box.write("in.yaml", "mo_memory: 1\nforgotten_periods: [{ from: 2020-01-01, to: 2999-01-01 }]\n");
  assert.match((await box.mo(["memory", "import", file])).stderr, /forgotten_periods\[0\].to is not in the past/);
});

Deno.test("forgetting that arrives by import reaches the log as well", async () => {
  using box = new Sandbox();
  await new Conversation(box).turn("repair the zeppelin", uiFix("a")).stop();
  writeLog(box.moHome, "hook", "zeppelin");
  await merge(box, "mo_memory: 1\nforgotten_periods: [{ from: 2026-03-01, to: 2026-03-03 }]\n", "--yes");
  assert.doesNotMatch(everythingIn(box.moHome), /zeppelin/);
});

/** The export of a machine that forgot everything, and then did one more thing. */
async function afterForgettingAll() {
  using box = new Sandbox();
  await box.mo(["memory", "forget", "--all", "--yes"]);
  await box.mo(["record", "--signature", "A → B", "--family", "later"]);
  return await exported(box);
}

Deno.test("an imported forgetting erases nothing without a yes, and says what it left", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  const file = await afterForgettingAll();
  const { code, stdout } = await importing(box, file);
  assert.equal(code, 0);
  assert.match(stdout, /1 new request.*\nThe file marks .* Add --yes to erase 3 requests of project/);
  await committing(box, 1).stop();
  assert.deepEqual(await standing(box), ["ready 4", "growing 1"]);
  assert.equal((await merge(box, file)).not_forgotten, 4);
  assert.match((await importing(box, file, "--yes")).stdout, /Erased 4 requests/);
  assert.deepEqual(await standing(box), ["growing 1"]);
  assert.doesNotMatch(everythingIn(box.moHome), /commit and push/);
});

slowTest("at a terminal an imported forgetting is counted and asked about", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  await using terminal = await inTerminal(box, ["memory", "import", box.write("in.yaml", await afterForgettingAll())]);
  await terminal.when(/Erase 3 requests/, "y");
  await terminal.when(/Erased 3 requests/);
  assert.deepEqual(await standing(box), ["growing 1"]);
});

Deno.test("an export names its project, and another project does not take on its forgetting unasked", async () => {
  using box = new Sandbox();
  box.write(".git/config", '[remote "origin"]\n\turl = https://me:secret@example.com/shop.git\n');
  assert.equal(parseYaml(await exported(box), "export").project, "example.com/shop");
  const { stdout, stderr } = await importing(box, await afterForgettingAll());
  assert.match(stderr, /memory of project, and this project is example\.com\/shop/);
  assert.match(stdout, /Nothing was erased here/);
  await committing(box, 3).stop();
  assert.deepEqual(await standing(box), ["growing 1", "ready 3"]);
});

Deno.test("one routine on both sides of a conflict becomes one pattern", async () => {
  const sides = [];
  for (const day of ["2026-03-02", "2026-03-09"]) {
    using box = new Sandbox();
    await committing(box, 2, { day }).stop();
    sides.push((await exported(box)).split("patterns:\n"));
  }
  using box = new Sandbox();
  await merge(box, `${sides[0][0]}patterns:\n<<<<<<< HEAD\n${sides[0][1]}=======\n${sides[1][1]}>>>>>>> theirs\n`);
  assert.deepEqual(await standing(box), ["ready 4"]);
});

Deno.test("an export does not replace turns that were never imported, unless told to", async () => {
  using box = new Sandbox();
  const file = box.write("out.yaml", "mo_memory: 1\nuncounted: [{ id: a, timestamp: 2026-01-01 }]\n");
  assert.match((await box.mo(["memory", "export", file])).stderr, /would erase 1 request in .*memory import.*--yes/s);
  await box.mo(["memory", "import", file]);
  assert.equal((await box.mo(["memory", "export", file])).code, 0);
  assert.match(box.read(file), /mo_memory: 2[^]*id: a/);
});

slowTest("a long import fits in a heap that its text, parsed whole, would not", async () => {
  using box = new Sandbox();
  const calls = `          - '{"action":"Read","batch":0}'\n`.repeat(20);
  const turn = (n) =>
    `      - id: t${n}\n        timestamp: 2026-01-01\n        prompt: tidy up\n        calls:\n${calls}`;
  const text = `mo_memory: 1\npatterns:\n  - turns:\n${Array.from({ length: 2200 }, (_, n) => turn(n)).join("")}`;
  const words = [...MO.slice(0, 2), "--v8-flags=--max-old-space-size=64", ...MO.slice(2)];
  const { stdout } = await box.run([...words, "memory", "import", box.write("in.yaml", text)]);
  assert.match(stdout, /2,?200 new requests/);
  assert.match((await standing(box)).join(), /^\w+ 2200$/);
});
