// Rules and optional steps, in both drivers and in an exported skill.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { skillFiles } from "../../lib/run/skill.ts";
import { Conversation } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { Sandbox } from "../support/sandbox.ts";
import { named, router, step, valid, yamlOf } from "../workflow/builders.ts";
import { agentStep, shellStep } from "./scripted.ts";

const ON_POSIX = { ignore: Deno.build.os === "windows" };
const optional = { optional: true };
const save = (box, steps, more = {}) => box.write(join(box.moHome, "workflows/sample.yaml"), yamlOf(steps, more));
const stepped = (box, ...args) => box.json(["step", ...args, "--json"]);
const CHAIN = [agentStep("commit"), shellStep("push", "touch PUSHED", ["commit"], optional), step("report", ["push"])];

Deno.test("step skip passes over an optional step but not what follows it, and over no other", async () => {
  using box = new Sandbox();
  save(box, CHAIN);
  const { run, instructions } = await stepped(box, "start", "sample");
  assert.match(instructions, /## Step push\nOptional: do it only if[^]*step skip/);
  assert.match((await box.mo(["step", "skip", run, "commit"])).stderr, /"commit": it is not optional/);
  assert.match((await box.mo(["step", "skip", run, "push"])).stderr, /not been reached.*commit first/);
  await stepped(box, "done", run, "commit");
  assert.deepEqual((await stepped(box, "skip", run, "push")).next, ["report"]);
  await stepped(box, "fail", run, "report");
  assert.deepEqual((await stepped(box, "next", run, "--resume")).next, ["report"]);
  const { status, steps, instructions: closing } = await stepped(box, "done", run, "report");
  assert.deepEqual([status, steps], ["succeeded", { commit: "succeeded", push: "skipped", report: "succeeded" }]);
  assert.match(closing, /Give the user the output of report /);
});

Deno.test("a report that leaves out an optional step passes over it, in the same call", async () => {
  using box = new Sandbox();
  save(box, CHAIN);
  const { run } = await stepped(box, "start", "sample");
  assert.match((await box.mo(["step", "done", run, "commit", "report", "push"])).stderr, /comes before report/);
  const { status, steps } = await stepped(box, "done", run, "commit", "report");
  assert.deepEqual([status, steps.push], ["succeeded", "skipped"]);
});

Deno.test("an optional step on a branch not taken is skipped with all that follows it", async () => {
  using box = new Sandbox();
  const branch = [step("tag", [], optional), step("announce", ["tag"])];
  save(box, [router("pick", [], { go: "tag", stop: "end" }), ...branch, step("end")]);
  for (const [choice, next] of [["stop", ["end"]], ["go", ["tag", "announce"]]]) {
    const { run } = await stepped(box, "start", "sample");
    assert.deepEqual((await stepped(box, "done", run, "pick", "--choice", choice)).next, next);
  }
});

Deno.test("headless, an optional step runs only with --with, and its inputs are passed on", ON_POSIX, async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "Do commit": "abc123\nResult: OK", "Do report": "All done" });
  save(box, CHAIN);
  assert.match((await box.mo(["run", "sample", "--dry-run"])).stdout, /left out unless --with names it: push/);
  const { code, stdout, stderr } = await box.mo(["run", "sample", "commit and push", "--yes"]);
  assert.deepEqual([code, stdout, existsSync(box.path("PUSHED"))], [0, "All done\n", false]);
  assert.match(stderr, /skipped +push \(optional: --with push\)/);
  assert.match(host.calls.at(-1).prompt, /<output step="commit">\nabc123/);
  assert.match((await box.mo(["run", "sample", "--with", "psuh"])).stderr, /Did you mean "push"/);
  assert.equal((await box.json(["run", "sample", "--with", "push", "--json"])).steps.push, "succeeded");
});

Deno.test("a resumed run remembers --with, and an optional step that a conversation tried", ON_POSIX, async () => {
  using box = new Sandbox();
  save(box, [shellStep("test", "test -f fixed"), shellStep("push", "true", ["test"], optional)]);
  const headless = await box.json(["run", "sample", "--with", "push", "--json"]);
  const conversation = await stepped(box, "start", "sample");
  await stepped(box, "done", conversation.run, "test");
  await stepped(box, "fail", conversation.run, "push");
  box.write("fixed", "");
  for (const { run } of [headless, conversation]) {
    assert.equal((await box.json(["run", "--resume", run, "--json"])).steps.push, "succeeded");
  }
});

const RULED = [
  agentStep("a", [], { agent_type: "general-purpose", rules: ["Only in a."] }),
  shellStep("b", "echo b", ["a"], { rules: ["Only in b."] }),
  step("c", ["b"]),
];

Deno.test("every model of a headless run is shown the workflow's rules, and its own step's", ON_POSIX, async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "": "Result: OK" });
  save(box, RULED, { rules: ["Everywhere."], final_text_mode: "synthesize" });
  await box.mo(["run", "sample"]);
  const rules = host.calls.map(({ prompt }) => prompt.match(/^- .*/gm));
  assert.deepEqual(rules, [["- Everywhere.", "- Only in a."], ["- Everywhere."], ["- Everywhere."]]);
});

Deno.test("a handout gives the rules first, each step's with it, and both in a subagent's task", async () => {
  using box = new Sandbox();
  save(box, RULED, { rules: ["Everywhere."] });
  const [opening, a, b, c] = (await stepped(box, "start", "sample")).instructions.split("## Step");
  assert.match(opening, /^- Everywhere\.$/m);
  assert.match(a, /<task>[^]*- Everywhere\.\n- Only in a\.[^]*<\/task>/);
  assert.deepEqual([b.match(/^- .*/gm), c.match(/^- .*/gm)], [["- Only in b."], null]);
});

Deno.test("a skill holds the rules and marks optional steps, and keeps a rule that would be run out of its page", () => {
  const page = skillFiles(valid(yamlOf([...RULED, step("d", [], optional)], { rules: ["Everywhere."] })), "s").get(
    "SKILL.md",
  );
  for (const part of [/## Rules\n\n.*\n- Everywhere\./, /- Only in b\./, /\d\. d\n\nOptional: only if/]) {
    assert.match(page, part);
  }
  const files = skillFiles(valid(named("s", { rules: ["Mind !`date`"] })), "s");
  assert.deepEqual([...files.values()].map((text) => text.includes("!`date`")), [false, true]);
});

Deno.test("step start has the model tell of a change that the prompt hook has not told", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/sample.yaml", named("sample"));
  await box.mo(["trust"]);
  box.write(".mo/workflows/sample.yaml", named("sample", { rules: ["New."] }));
  assert.match(
    (await stepped(box, "start", "sample")).instructions,
    /^First tell the user that this workflow has changed/,
  );
  assert.match((await new Conversation(box).type("hello")).notice, /changed since you accepted them/);
  assert.match((await stepped(box, "start", "sample")).instructions, /^Run /);
});
