import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { Sandbox } from "../../support/sandbox.ts";

const SHIP = `name: ship
description: Ship it
triggers: [ship]
meta_priority: 3
composition:
  steps:
    - { id: a, kind: generate, prompt: Write the notes. }
`;

async function match(box, ...args) {
  const { code, stdout, stderr } = await box.mo(["match", ...args]);
  return { code, stderr, answer: JSON.parse(stdout) };
}

Deno.test("match finds the bug starter in both languages and writes nothing", async () => {
  using box = new Sandbox();
  for (const text of ["fix bug", "修个 bug"]) {
    const { code, answer } = await match(box, "--text", text);
    assert.deepEqual([code, answer.matched, answer.score, answer.tier], [0, "bug-fix-workflow", 10, "T1"]);
  }
  assert.equal(existsSync(box.moHome), false);
  assert.deepEqual(readdirSync(box.project), []);
});

Deno.test("--workflows-dir replaces the library, and a broken file in it is named", async () => {
  using box = new Sandbox();
  const path = box.write("flows/ship.yaml", SHIP);
  box.write("flows/bad.yaml", "name: [");
  const { answer, stderr } = await match(box, "--text", "ship it", "--workflows-dir", "flows");
  assert.deepEqual(answer, {
    ...{ matched: "ship", matched_path: path, score: 10, meta_priority: 3, tier: "T1" },
    candidates: [{ name: "ship", score: 10, meta_priority: 3, path, source: "user", reason: 'trigger "ship"' }],
  });
  assert.match(stderr, /bad\.yaml/);
  const none = await match(box, "--text", "fix bug", "--workflows-dir", "flows");
  assert.deepEqual([none.code, none.answer], [1, { matched: null, tier: "T1", candidates: [] }]);
});

Deno.test("a missing folder is an error in the JSON, and a missing --text a usage error", async () => {
  using box = new Sandbox();
  const { code, answer } = await match(box, "--text", "fix bug", "--workflows-dir", "nowhere");
  assert.deepEqual([code, answer.matched, answer.tier], [1, null, "T1"]);
  assert.match(answer.error, /nowhere/);
  assert.equal((await box.mo(["match"])).code, 2);
});

Deno.test("--explain says why a workflow did not match", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/ship.yaml", SHIP);
  const { answer } = await match(box, "--text", "ship it, but don't fix the bug", "--explain");
  const row = (name) => answer.explanation.find((row) => row.name === name);
  assert.equal(answer.matched, null);
  assert.match(row("bug-fix-workflow").reason, /is turned down/);
  assert.match(row("ship").verdict, /not trusted/);
});
