import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("the commands that a model runs unasked quote nothing from a file that is no workflow", async () => {
  using box = new Sandbox();
  const texts = ["PASS=hunter2: x", '{"hunter2": 1}', "password: *hunter2", "password: |hunter2", "version: hunter2"];
  const files = texts.map((text, i) => box.write(`.mo/workflows/${i}.yaml`, text));
  for (const args of [["validate", ...files], ["validate", "--json"], ["list"], ["show", "3"]]) {
    const { stdout, stderr } = await box.mo(args);
    assert.match(stdout + stderr, /does not look like a workflow/);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
  }
});
