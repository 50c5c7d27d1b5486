import assert from "node:assert/strict";
import { join } from "node:path";
import { bash, committing, Conversation, standing } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { eventually } from "../support/processes.ts";
import { Sandbox } from "../support/sandbox.ts";

const record = (box, signature, ...more) => box.mo(["record", "--signature", signature, "--family", "fix", ...more]);

Deno.test("record --judge lets a cheap model pick the pattern, unless an id is given", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "": 'Sure: {"routine": 1}' });
  await record(box, "Read → Edit", "--judge");
  await record(box, "Grep → Edit", "--judge");
  await record(box, "Glob → Edit", "--judge", "--pattern-id", "1");
  assert.deepEqual(await standing(box), ["ready 3"]);
  assert.deepEqual(host.calls.map(({ model }) => model), ["haiku"]);
  assert.notEqual(host.calls[0].cwd, box.project);
});

Deno.test("when the judge fails, the signature decides and a notice says why", async () => {
  using box = new Sandbox();
  await record(box, "Read → Edit");
  assert.match((await record(box, "Read → Edit", "--judge")).stderr, /neither claude nor codex/);
  const host = fakeHost(box, "claude");
  for (
    const [reply, cause] of [[{ fail: "not-logged-in" }, /log/i], ["maybe", /JSON/], ['{"routine": 8}', /no routine/]]
  ) {
    host.script = { "": reply };
    const { code, stdout, stderr } = await record(box, "Read → Edit", "--judge");
    assert.deepEqual([code, JSON.parse(stdout).pattern_id], [0, 1]);
    assert.match(stderr, cause);
  }
});

/** A turn that resembles the committing ones, but not enough to join them. */
const borderline = (box, n) =>
  new Conversation(box).turn(`also push the ${["anchor", "beacon", "candle"][n]}`, [
    bash(`tool${n} sync`),
    bash("git push"),
  ]);

Deno.test("pitfall: the background judge is off by default, takes no backlog from scan, and keeps to its cap", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "": '{"routine": 1}' });
  await committing(box, 1).stop();
  await borderline(box, 0).stop();
  box.write(join(box.moHome, "config.json"), JSON.stringify({ judge: true, judge_daily_cap: 1 }));
  await box.mo(["scan"]);
  await box.mo(["memory", "upkeep"]);
  assert.deepEqual([host.calls.length, await standing(box)], [0, ["growing 1", "growing 1"]]);

  await borderline(box, 1).stop();
  await eventually(async () => (await standing(box)).join() === "growing 2,growing 1");
  await borderline(box, 2).stop();
  await box.mo(["memory", "upkeep"]);
  assert.equal(host.calls.length, 1);
});
