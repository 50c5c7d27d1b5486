import assert from "node:assert/strict";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fromSource, Sandbox } from "../support/sandbox.ts";

Deno.test("the demo keeps a rule and catches a check, with no git, and leaves nothing behind", async () => {
  using box = new Sandbox();
  const { code, stdout, stderr } = await box.mo(["demo"], { env: { PATH: "" } });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  const [, said, returned, learned, offered, caught, stopped] = stdout.split(/^\d\. /m);
  assert.match(said, /keep this as a rule[^]*> mo yes\s+mo: Saved the rule/);
  assert.match(returned, /> The sales page[^]*<mo-rules>[^]*- Ask before adding a dependency\./);
  assert.match(learned, /done this 3 times[^]*saved the workflow commit-push/);
  assert.match(offered, /<mo workflow="commit-push"[^]*npm test[^]*<\/mo>/);
  assert.doesNotMatch(offered, /step (start|done)/);
  assert.match(caught, /mo: Committed without running `npm test`, which the workflow "commit-push" requires/);
  assert.match(stopped, /would have stopped 1 call[^]*mo: stopped `git commit[^]*no part of it ran/);
  assert.equal(stdout.match(/> .*dependency/g).length, 1);
  assert.deepEqual([box.home, box.project, box.env.TMPDIR].flatMap((path) => readdirSync(path)), ["project"]);
});

Deno.test("the demo is not swayed by the user's git hooks or by the app that it runs in", async () => {
  using box = new Sandbox();
  chmodSync(box.write(join(box.home, "hooks", "pre-commit"), "#!/bin/sh\nnpm test\n"), 0o755);
  box.write(join(box.home, ".gitconfig"), "[core]\nhooksPath = ~/hooks\n");
  const { code, stderr } = await box.mo(["demo"], { env: { CLAUDE_CODE_ENTRYPOINT: "claude-desktop", MO_CHILD: "1" } });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
});

Deno.test("the demo names the scene that did not happen, and passes on what the hooks said", async () => {
  using box = new Sandbox();
  // The demo starts the script that it was started from, so this one's hooks are broken.
  const script = box.write(
    "broken.ts",
    `if (Deno.args[0] === "hook") console.error("no store");
    else await import(Deno.env.get("MAIN"));`,
  );
  const env = { MAIN: new URL("../../main.ts", import.meta.url).href };
  const { code, stderr } = await box.run([...fromSource(script), "demo"], { env });
  assert.equal(code, 1);
  assert.match(stderr, /no store[^]*did not reach its end: no rule was proposed/);
  assert.deepEqual(readdirSync(box.env.TMPDIR), []);
});
