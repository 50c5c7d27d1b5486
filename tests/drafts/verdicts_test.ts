import assert from "node:assert/strict";
import { Drafter } from "../../lib/drafts/drafter.ts";
import { readManifest } from "../../lib/memory/manifest.ts";
import { MemoryFiles } from "../../lib/memory/memory_files.ts";
import { asScan, withMemory } from "../../lib/memory/mod.ts";
import { findProject } from "../../lib/projects/known_projects.ts";
import { bash, Conversation, everythingIn, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { scanned } from "./support.ts";

const RULE = "From now on keep the quince entries sorted.";
const LISTS = [["status"], ["patterns", "--all"], ["stats"], ["report"], ["review"]];

const release = (
  version,
) => [`release version ${version}`, [bash("make changelog"), bash(`make release V=${version}`)]];
const scopeOf = (box) => ({ home: box.moHome, project: findProject(box.project, box.moHome) });

/** Notes each draft that is made, by whether the store was in use just then: its manifest is void meanwhile. */
function watchDrafts(box) {
  const { draft } = Drafter.prototype;
  const drafts = [];
  Drafter.prototype.draft = function (...args) {
    drafts.push(readManifest(new MemoryFiles(box.moHome)).holds ? "unlocked" : "locked");
    return draft.apply(this, args);
  };
  return { take: () => drafts.splice(0), [Symbol.dispose]: () => Drafter.prototype.draft = draft };
}

Deno.test("a scan drafts a ready pattern once, with the store unlocked, and no list drafts it again", async () => {
  using box = new Sandbox();
  using drafts = watchDrafts(box);
  await scanned(box, [1, 2, 3].map(release));
  assert.deepEqual(drafts.take(), ["unlocked"]);
  for (const list of LISTS) {
    const { stdout, stderr } = await box.mo(list);
    assert.deepEqual([list, stderr, stdout !== "", drafts.take()], [list, "", true, []]);
  }
  assert.deepEqual(await standing(box), ["ready 3"]);
});

Deno.test("Stop, mo show and mo yes draft with the store unlocked", async () => {
  using box = new Sandbox();
  using drafts = watchDrafts(box);
  await scanned(box, [1, 2].map(release));
  const talk = new Conversation(box).turn(...release(3));
  assert.match((await talk.stop()).output.systemMessage, /3 times/);
  await talk.type("mo show");
  assert.match((await talk.type("mo yes")).output.systemMessage, /saved the workflow/);
  assert.deepEqual(drafts.take(), ["unlocked", "unlocked", "unlocked"]);
});

Deno.test("a verdict that is missing or of another version is made by the first list, and kept", async () => {
  using box = new Sandbox();
  await scanned(box, [1, 2, 3].map(release));
  using drafts = watchDrafts(box);
  for (const outdate of [(pattern) => delete pattern.verdict, (pattern) => pattern.verdict.version = 0]) {
    await withMemory(scopeOf(box), async (memory) => {
      const pattern = await memory.pattern(1);
      outdate(pattern);
      memory.setPattern(pattern);
    });
    assert.deepEqual([await standing(box), drafts.take()], [["ready 3"], ["unlocked"]]);
    assert.deepEqual([await standing(box), drafts.take()], [["ready 3"], []]);
  }
});

Deno.test("a verdict does not keep the words of a turn that is forgotten", async () => {
  using box = new Sandbox();
  const ordered = (talk) => talk.turn(...release(4)).turn(RULE, []);
  await scanned(box, [...[1, 2, 3].map(release), ordered]);
  const rules = async () => (await withMemory(scopeOf(box), (memory) => memory.pattern(1))).verdict.rules;
  assert.deepEqual((await rules()).map(({ text }) => text), [RULE]);
  assert.equal((await box.mo(["memory", "forget", "--since", "2026-03-13", "--yes"])).code, 0);
  assert.deepEqual(await rules(), []);
  assert.doesNotMatch(everythingIn(box.moHome), /quince/);
});

Deno.test("while a scan is under way, Stop records its turn and leaves drafting for later", async () => {
  using box = new Sandbox();
  await scanned(box, [1, 2].map(release));
  using drafts = watchDrafts(box);
  const talk = new Conversation(box).turn(...release(3));
  assert.deepEqual([(await asScan(box.moHome, () => talk.stop())).notice, drafts.take()], ["", []]);
  assert.match((await talk.turn("thanks").stop()).notice, /3 times/);
});

const pushing = (prompt) => [prompt, [bash("git commit -am x"), bash("git push")]];

Deno.test("a large pattern with nothing to save is announced as soon as it gains a rule", async () => {
  using box = new Sandbox();
  await scanned(box, Array(20).fill(pushing("commit and push")));
  assert.deepEqual(await standing(box), ["growing 20"]);
  const talk = new Conversation(box, { day: "2026-05-01" });
  const { notice } = await talk.turn(...pushing("commit and push. Never mention zebra in the commit message.")).stop();
  assert.match(notice, /21 times[^]*Never mention zebra/);
});

Deno.test("an announcement shows a rule that came after the pattern's last verdict", async () => {
  using box = new Sandbox();
  await scanned(box, [...Array(12).keys()].map(release));
  const [prompt, calls] = release(12);
  const talk = new Conversation(box, { day: "2026-05-01" }).turn(`${prompt}. Never mention zebra in it.`, calls);
  assert.match((await talk.stop()).notice, /13 times[^]*Never mention zebra/);
});
