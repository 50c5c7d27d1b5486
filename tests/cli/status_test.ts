import assert from "node:assert/strict";
import { join } from "node:path";
import { written } from "../stats/support.ts";
import { committing } from "../support/conversation.ts";
import { install, snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";
import { named } from "../workflow/builders.ts";

async function next(box) {
  const { code, stdout, stderr } = await box.mo([]);
  assert.deepEqual([code, stderr], [0, ""]);
  return /^Next: (.*)\n(.*)|^Nothing needs you/m.exec(stdout)[0];
}

Deno.test("mo alone in an empty home says to install, and creates nothing", async () => {
  using box = new Sandbox();
  const before = snapshot(box.home);
  assert.match(await next(box), /mo install/);
  assert.deepEqual(snapshot(box.home), before);
});

Deno.test("mo alone names the one next thing as a project goes along", async () => {
  using box = new Sandbox();
  await install(box, []);
  assert.match(await next(box), /mo scan/);
  await box.mo(["pause"]);
  assert.match(await next(box), /mo pause --off/);
  await box.mo(["pause", "--off"]);
  const talk = committing(box, 3);
  await talk.stop();
  assert.match(await next(box), /mo review\n.*1 routine/);
  await talk.type("mo yes");
  assert.match(await next(box), /Nothing needs you/);
  for (const name of ["one", "two"]) written(box, name, ["water the ferns"]);
  assert.match(await next(box), /mo review\n.*1 suggestion/);
  box.write(".mo/workflows/theirs.yaml", named("theirs"));
  assert.match(await next(box), /mo trust/);
  box.write(".mo/workflows/bad.yaml", "name: [");
  assert.match(await next(box), /mo validate/);
  await box.mo(["step", "start", "code-review", "this"]);
  assert.match(await next(box), /mo runs \d.*\n.*code-review is unfinished/);
  box.write(join(box.moHome, "config.json"), '{"threshold": 0}');
  assert.match(await next(box), /mo doctor/);
  assert.match((await box.json(["status", "--json"])).problems.join(), /mo config unset threshold/);
});
