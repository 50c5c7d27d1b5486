import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { cursorKey, cursorsIn, ProjectMemory, transact } from "../../lib/memory/mod.ts";
import { shortHash } from "../../lib/system/hash.ts";
import { parseYaml } from "../../lib/text/yaml.ts";
import { bash, committing, Conversation, everythingIn, patterns, standing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const SAMPLES = join(ROOT, "tests", "fixtures", "formats");

/** An export's data, without the keys that say where and by what it was written. */
function contentOf(text) {
  const { mo_memory: _format, project: _project, ...content } = parseYaml(text, "export");
  return content;
}

const exported = async (box) => contentOf((await box.mo(["memory", "export"])).stdout);

function homeFrom(box, sample, without = []) {
  cpSync(join(SAMPLES, sample), box.moHome, {
    recursive: true,
    filter: (path) => !without.some((name) => path.endsWith(name)),
  });
  box.write(".git/config", '[remote "origin"]\n\turl = https://example.com/shop.git\n');
}

for (const format of [1, 2]) {
  const sample = join(SAMPLES, `home-${format}.export.yaml`);
  for (const without of [[], ["memory.kv"], ["memory.log", "memory.backup"]]) {
    Deno.test(`format ${format} opens whole, with ${without.join(" and ") || "nothing"} missing`, async () => {
      using box = new Sandbox();
      homeFrom(box, `home-${format}`, without);
      assert.deepEqual(await exported(box), contentOf(Deno.readTextFileSync(sample)));
      assert.deepEqual(await standing(box), ["crystallized 3", "declined 0", "growing 1"]);
      assert.equal((await box.json(["match", "--text", "commit and push"])).matched, "commit-push");
      await committing(box, 1, { day: "2026-06-01" }).stop();
      assert.equal((await box.json(["record", "--signature", "Read → Edit", "--family", "fix"])).count, 2);
      assert.deepEqual(await standing(box), ["crystallized 4", "declined 0", "growing 2"]);
    });
  }

  Deno.test(`export format ${format} imports whole`, async () => {
    using box = new Sandbox();
    await box.mo(["memory", "import", sample, "--yes"]);
    assert.deepEqual(await exported(box), contentOf(Deno.readTextFileSync(sample)));
  });
}

// In this sample the last four turns reached only the log, and the first three hold a secret that was missed then.
const SECRET = /zq8Xv2LmP0aK7rTy4WnB/i;

Deno.test("an upgrade keeps the turns that only the log had, and leaves no file with a secret that is now known", async () => {
  using box = new Sandbox();
  homeFrom(box, "home-1-hooks");
  box.write(join(box.moHome, "memory.log.damaged-1"), box.read(join(box.moHome, "memory.log")));
  assert.match(everythingIn(box.moHome), SECRET);
  const talk = new Conversation(box, { day: "2026-06-01" });
  await talk.turn("publish the docs", [bash("npm run docs"), bash("git push")]).stop();
  assert.doesNotMatch(everythingIn(box.moHome), SECRET);
  assert.ok(!existsSync(join(box.moHome, "cache", "rows-1-07d28cc61ee4b35c")));
  assert.deepEqual(await standing(box), ["growing 1", "ready 4"]);
  assert.deepEqual((await box.json(["memory", "repair", "--json"])).mended, []);
});

Deno.test("turns are redacted again when only the redactor is newer, and when they are imported", async () => {
  using box = new Sandbox();
  const turn = { id: "a", timestamp: "2026-03-02T00:00:00.000Z", prompt: "deploy", signature: "deploy", calls: [] };
  const uses = [{ actions: [], command: "API_KEY_PROD=zq8Xv2LmP0aK7rTy4WnB deploy", outcome: "ok" }];
  const rows = `!state\t{"format":2,"redaction":0,"change":1}\n` +
    `p/07d28cc61ee4b35c/turn/000000000/${turn.timestamp}/a\t${JSON.stringify({ ...turn, uses })}\n`;
  box.write(join(box.moHome, "memory.log"), `mo-memory 2 0\n${rows}=1 ${shortHash(`1${rows}`)}\n`);
  box.write(".git/config", '[remote "origin"]\n\turl = https://example.com/shop.git\n');
  const file = box.write("in.yaml", JSON.stringify({ mo_memory: 2, uncounted: [{ ...turn, id: "b", uses }] }));
  await box.mo(["memory", "import", file]);
  assert.equal((await box.mo(["memory", "export"])).stdout.match(/API_KEY_PROD=\[redacted\] deploy/g).length, 2);
  assert.doesNotMatch(everythingIn(box.moHome), SECRET);
});

Deno.test("a scan enriches an older reader's turns, which keep their ids, patterns and decisions", async () => {
  using box = new Sandbox();
  homeFrom(box, "home-1-hooks");
  const before = await exported(box);
  const text = Deno.readTextFileSync(join(SAMPLES, "home-1-hooks.jsonl"));
  new Conversation(box).raw(text.replaceAll('"/home/user/shop"', JSON.stringify(box.project)));
  assert.equal((await box.json(["scan", "--json"])).recorded, 0);
  const after = await exported(box);
  const outline = ({ patterns }) => patterns.map((one) => [one.decisions, one.turns.map((t) => [t.id, t.drained])]);
  assert.deepEqual(outline(after), outline(before));
  assert.ok(after.patterns.flatMap(({ turns }) => turns).every(({ uses, host }) => uses && host === "claude"));
  assert.deepEqual((await patterns(box)).map(({ id, count }) => [id, count]), [[1, 0], [2, 4]]);
});

Deno.test("a transcript that an older reader scanned is read again, and its turns stay in their project", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3, { cwd: box.home });
  await box.mo(["scan", "--project", "."]);
  await transact(box.moHome, async (transaction) => {
    const cursor = await cursorsIn(transaction).get(cursorKey(talk.path));
    cursorsIn(transaction).set(cursorKey(talk.path), { ...cursor, reader: 1 });
    const memory = new ProjectMemory(transaction, cursor.project);
    for (const { reader: _, ...turn } of await memory.invocations(1)) {
      await memory.putInvocation(1, { ...turn, calls: turn.calls.map(({ operations }) => ({ operations })) });
    }
  });
  const scan = async () => Object.values(await box.json(["scan", "--json"])).slice(1, 3);
  assert.deepEqual([await scan(), await scan()], [[3, 0], [0, 0]]);
  assert.ok((await exported(box)).patterns[0].turns.every(({ uses }) => uses.length === 3));
  assert.deepEqual([await standing(box), await standing(box, "--project", box.home)], [["ready 3"], []]);
});
