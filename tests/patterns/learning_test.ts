import assert from "node:assert/strict";
import { CAPACITY, LiveGroups } from "../../lib/patterns/grouping/live_groups.ts";
import { sampleOf } from "../../lib/patterns/grouping/sample.ts";
import { bash, commitAndPush, Conversation, edit, patterns, read } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Scans each turn as a conversation of its own, a day apart. */
async function learn(box, turns) {
  turns.forEach((turn, i) => new Conversation(box, { day: `2026-03-${10 + i}` }).turn(...turn));
  await box.mo(["scan"]);
  return (await patterns(box)).map(({ invocations }) =>
    invocations.map(({ prompt }) => turns.findIndex(([own]) => own === prompt))
  );
}

const change = (file) => [read(file), edit(file), bash("npm test")];

Deno.test("turns are one routine when both wording and actions agree, in either language", async () => {
  using box = new Sandbox();
  const groups = await learn(box, [
    ["commit and push", commitAndPush("a")],
    ["translate the menu labels", change("menu.ts")],
    ["提交并推送", commitAndPush("b")],
    ["round the invoice totals", change("invoice.ts")],
    ["explain what a commit and a push are", [read("a"), bash("ls"), bash("curl x")]],
  ]);
  assert.deepEqual(groups, [[0, 2], [1], [3], [4]]);
});

Deno.test("steps of one task in one conversation are no routine", async () => {
  using box = new Sandbox();
  new Conversation(box).turn("the importer skips empty rows", [edit("importer.ts")])
    .turn("also make the importer log a count", [read("importer.ts"), edit("importer.ts")])
    .turn("hmm, the importer needs a usage note", [edit("importer.ts"), bash("npm test")]);
  await box.mo(["scan"]);
  assert.equal((await box.mo(["check"])).code, 1);
});

Deno.test("two groups that prove to be one routine are merged, and the old id still leads there", async () => {
  using box = new Sandbox();
  const sync = [bash("git fetch"), bash("git rebase origin/main")];
  assert.deepEqual(await learn(box, [["rebase", sync], ["sync upstream", sync], ["sync upstream, rebase", sync]]), [[
    0,
    1,
    2,
  ]]);
  const ids = await Promise.all(
    ["1", "2"].map(async (id) => (await box.json(["propose", "--pattern-id", id, "--json"])).pattern_id),
  );
  assert.equal(ids[0], ids[1]);
});

Deno.test("a marker's pattern outranks everything else, unless it was written before mo was used here", async () => {
  using box = new Sandbox();
  const marked = ["translate the menu", change("menu.ts"), "<!-- meta-orchestrator: sig=Edit family=x pattern=1 -->"];
  assert.deepEqual(await learn(box, [["commit and push", commitAndPush("a")], marked]), [[0], [1]]);
  new Conversation(box, { day: new Date().toISOString() }).turn(
    "water the ferns",
    [edit("ferns")],
    "<!-- meta-orchestrator: pattern=1 -->",
  );
  await box.mo(["scan"]);
  assert.deepEqual((await patterns(box)).map(({ count }) => count), [2, 1]);
});

Deno.test("the live groups stay within their capacity and their rows, and keep routines over one-offs", () => {
  const live = new LiveGroups([]);
  const wordy = (n) => Array.from({ length: 30 }, (_, i) => `w${n}x${i}`);
  const sample = (n, minute) =>
    sampleOf({
      id: `${minute}`.padStart(16, "0"),
      transcript: "t",
      timestamp: new Date(1.8e12 + minute * 60_000).toISOString(),
      prompt: wordy(n).join(" "),
      calls: wordy(n).map((word) => ({ operations: [{ action: `${word} do`, file: word, batch: 0 }] })),
    });
  for (let id = 1; id <= CAPACITY + 50; id++) {
    for (let n = 0; n < (id <= 24 ? 9 : 1); n++) live.add(id, sample(id, id * 10 + n));
  }
  const groups = live.all();
  assert.equal(groups.length, CAPACITY);
  assert.deepEqual([1, 25, CAPACITY + 50].map((id) => new LiveGroups(groups).rank(sample(id, 0))[0]?.id), [
    1,
    undefined,
    CAPACITY + 50,
  ]);
});

Deno.test("a group merged into one that is no longer live leaves no words behind when its turn is removed", () => {
  const live = new LiveGroups([]);
  live.add(2, ["turn", "zeppelin", "Edit", "", 0, 0]);
  live.merge(2, 1);
  live.remove(1, "turn");
  assert.deepEqual(live.all(), []);
});
