import assert from "node:assert/strict";
import { statusesOf } from "../../lib/run/engine/state.ts";
import { Sandbox } from "../support/sandbox.ts";
import { router, step, valid, yamlOf } from "../workflow/builders.ts";
import { createRun, driveHeadless, labelled } from "./scripted.ts";

async function ran(steps, decide) {
  using box = new Sandbox();
  const run = await createRun(box, labelled(valid(yamlOf(steps))));
  await driveHeadless(run, decide).finally(() => run.close());
  return run.state;
}

Deno.test("a step that a shortcut also leads to is skipped after a no on the long way", async () => {
  const risk = router("risk", [], { low: "deploy", high: "review" });
  const direct = [risk, router("review", [], { yes: "deploy", no: "stop" }), step("deploy"), step("stop")];
  const prepared = [
    risk,
    router("review", [], { yes: "pack", no: "stop" }),
    step("pack"),
    step("deploy", ["pack"]),
    step("stop"),
  ];
  for (const steps of [direct, prepared]) {
    for (const [review, deploy] of [["yes", "succeeded"], ["no", "skipped"]]) {
      assert.equal(statusesOf(await ran(steps, (id) => ({ risk: "high", review })[id] ?? true)).deploy, deploy);
    }
  }
});

Deno.test("a router fails past its max_loops", async () => {
  const starts = [];
  const steps = [
    step("draft"),
    { ...router("check", ["draft"], { again: "draft", ok: "end" }), max_loops: 2 },
    step("end"),
  ];
  const state = await ran(steps, (id) => (starts.push(id), id === "check" ? "again" : true));
  assert.deepEqual(statusesOf(state), { draft: "succeeded", check: "failed", end: "blocked" });
  assert.deepEqual([starts.length, /limit of 2/.test(state.steps.get("check").error)], [6, true]);
});
