import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fakeHost } from "../support/fake_host.ts";
import { Sandbox } from "../support/sandbox.ts";
import { router, step, yamlOf } from "../workflow/builders.ts";
import { agentStep } from "./scripted.ts";

const OK = "Done.\nResult: OK";

function runner(box, steps, more = {}) {
  const file = box.write("flow.yaml", yamlOf(steps, more));
  return (...args) => box.json(["run", file, "--json", ...args]);
}

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: independent steps run at once, and their outputs and cost are passed on`, async () => {
    using box = new Sandbox();
    // `a` can only end after `c`, which needs `b`.
    const host = fakeHost(box, name, {
      "Do a": { waitFor: box.path("c-ran"), text: "apples\nResult: OK" },
      "Do b": "bananas\n**Result:** OK",
      "Do c": { write: { "c-ran": "" }, text: OK },
      "Merge": "Fruit salad",
    });
    const merge = step("d", ["a", "b", "c"], { prompt: "Merge {{steps.a.output}} for {{input}}" });
    const run = await runner(box, [agentStep("a"), agentStep("b"), agentStep("c", ["b"]), merge])("the", "party");
    assert.deepEqual([run.status, run.output], ["succeeded", "Fruit salad"]);
    assert.match(host.calls.at(-1).prompt, /Merge apples for the party\n\n<output step="b">\nbananas\n<\/output>/);
    assert.deepEqual([run.tokens > 0, run.cost_usd], [true, name === "claude" ? 0.04 : null]);
  });

  Deno.test(`pitfall: on ${name}, --max-cost stops a run, and a higher one lets it go on`, async () => {
    using box = new Sandbox();
    const host = fakeHost(box, name, { "": OK });
    const steps = [agentStep("a"), agentStep("b", ["a"]), agentStep("c", ["b"])];
    const run = await runner(box, steps)("--max-cost", name === "claude" ? "0.01" : "0.0005");
    assert.deepEqual(run.steps, { a: "succeeded", b: "failed", c: "blocked" });
    assert.match(run.errors.b, name === "claude" ? /limit of \$0\.01/ : /limit of 50 tokens/);
    assert.equal((await box.json(["run", "--resume", run.run, "--json"])).status, "failed");
    assert.equal((await box.json(["run", "--resume", run.run, "--json", "--max-cost", "1"])).status, "succeeded");
    assert.equal(host.calls.length, 3);
  });

  for (const [fail, cause] of [["not-logged-in", /not logged in/], ["rate-limit", /rate or usage limit/]]) {
    Deno.test(`${name}: ${fail} fails the step with its cause`, async () => {
      using box = new Sandbox();
      fakeHost(box, name, { "": { fail } });
      assert.match((await runner(box, [agentStep("a")])()).errors.a, cause);
    });
  }

  Deno.test(`${name}: a denied permission fails its step and names the --allow that would help`, async () => {
    using box = new Sandbox();
    const deny = name === "claude" ? "npm publish" : join(box.root, "elsewhere", "file.txt");
    const host = fakeHost(box, name, { "": [{ deny, text: OK }, OK] });
    const run = await runner(box, [agentStep("a")])();
    const [, rule] = /--allow '(.+?)'/.exec(run.errors.a);
    assert.equal((await box.json(["run", "--resume", "last", "--json", "--allow", rule])).status, "succeeded");
    assert.match(host.calls[1].args.join(" "), name === "claude" ? /npm publish/ : /elsewhere/);
  });
}

Deno.test("calls that run at once share the cap, and one that uses up its share goes on with the rest", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "Do a": { costUsd: 0.6, text: OK }, "": OK });
  const run = await runner(box, [agentStep("a"), agentStep("b")], { final_text_mode: "raw" })("--max-cost", "1");
  assert.equal(run.status, "succeeded");
  const budgets = host.calls.map(({ args }) => Number(/--max-budget-usd=(\S+)/.exec(args.join(" "))[1]));
  assert.deepEqual(budgets.filter((_, i) => !host.calls[i].resumed), [0.5, 0.5]);
  assert.deepEqual(budgets.filter((_, i) => host.calls[i].resumed).map((left) => left <= 0.4), [true]);
});

Deno.test("a missing host fails the step and says what to install", async () => {
  using box = new Sandbox();
  box.env.PATH = box.project;
  assert.match((await runner(box, [step("a")])("--host", "codex")).errors.a, /Cannot start Codex.*Install it/);
});

Deno.test("pitfall: each worker's model is named, and one that only reads cannot edit", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "Do pick": "Choice: on", "": OK });
  const look = agentStep("look", [], { agent_type: "Explore", model: "haiku" });
  await runner(box, [router("pick", [], { on: "look" }), look, agentStep("fix", ["look"]), step("say", ["fix"])])();
  assert.deepEqual(host.calls.map(({ model, args }) => [model, args.includes("--permission-mode=acceptEdits")]), [
    ["sonnet", false],
    ["haiku", false],
    ["sonnet", true],
    ["sonnet", false],
  ]);
});

Deno.test("a reviewer is the user's own agent, else a general one with mo's role; another unknown type fails", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "": OK }, { agents: ["tdd-guide"] });
  const types = { own: "tdd-guide", ours: "code-reviewer", none: "poet" };
  const run = await runner(box, Object.entries(types).map(([id, agent_type]) => agentStep(id, [], { agent_type })))();
  assert.deepEqual(run.steps, { own: "succeeded", ours: "succeeded", none: "failed" });
  const flags = (id) => host.calls.findLast(({ prompt }) => prompt.includes(`Do ${id}`)).args.join(" ");
  assert.match(flags("own"), /--agent=tdd-guide/);
  assert.match(flags("ours"), /--append-system-prompt=You review code/);
  assert.match(run.errors.none, /no usable agent/);
});

Deno.test("an answer with no Result line or a wrong choice is asked for once more, and then fails", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "did not end with": ["Result: OK", "Still no line"], "": "Choice: maybe" });
  const steps = [agentStep("a"), agentStep("b", ["a"]), router("pick", ["a"], { yes: "c" }), step("c")];
  const run = await runner(box, steps)();
  assert.deepEqual(run.steps, { a: "succeeded", b: "failed", pick: "failed", c: "blocked" });
  assert.match(run.errors.pick, /none of the choices: yes, though it was asked for twice/);
  assert.deepEqual([host.calls.length, host.calls.filter(({ resumed }) => resumed).length], [6, 3]);
});

Deno.test("a fallback runs once, after the other branches, with every output and error", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", {
    "Do why": "Explained",
    "Do good": "pears\nResult: OK",
    "": "No key\nResult: BLOCKED",
  });
  const failing = ["a", "b"].map((id) => agentStep(id, [], { on_failure: "why" }));
  const run = await runner(box, [...failing, agentStep("good"), step("why")])();
  assert.deepEqual([run.status, run.output, host.calls.length], ["failed", "Explained", 4]);
  assert.match(
    host.calls[3].prompt,
    /<error step="a">\nThe agent reported BLOCKED: No key[^]*<error step="b">[^]*pears/,
  );
});

for (const [mode, output] of [["auto", "Summary"], ["raw", "from b"], ["synthesize", "Summary"]]) {
  Deno.test(`final_text_mode ${mode} with two final steps gives "${output}"`, async () => {
    using box = new Sandbox();
    fakeHost(box, "claude", { "the one answer": "Summary", "Do a": "from a", "Do b": "from b" });
    assert.equal((await runner(box, [step("a"), step("b")], { final_text_mode: mode })()).output, output);
  });
}

Deno.test("a step that overruns its timeout fails", async () => {
  using box = new Sandbox();
  fakeHost(box, "claude", { "": { hang: true } });
  assert.match((await runner(box, [agentStep("a", [], { timeout: 1 })])()).errors.a, /did not finish in time/);
});

Deno.test("a long output or task reaches a model as a file, and a value is never read as a template", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "Do a": "长".repeat(400_000), "Do b": "{{input}} $& `x`" });
  const last = step("c", ["a", "b"], { prompt: "Use {{steps.a.output}} and {{steps.b.output}}" });
  await runner(box, [step("a"), step("b"), last])("--task-file", box.write("task.txt", "x".repeat(1_000_000)));
  const { prompt } = host.calls.at(-1);
  assert.ok(prompt.length < 2000 && prompt.includes("and {{input}} $& `x`"), prompt.slice(0, 2000));
  assert.deepEqual([...prompt.matchAll(/Read it from (.+?)\]/g)].map(([, path]) => box.read(path).length), [
    400_000,
    1e6,
  ]);
});

Deno.test("api-migration waits for an answer, and asking for changes goes back with the feedback", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", { "Plan the migration": ["First plan", "Second plan"], "": OK });
  const first = await box.mo(["run", "api-migration", "v1 to v2"]);
  assert.equal(first.code, 3);
  assert.match(first.stdout, /First plan\n\nGo ahead with this plan/);
  assert.match(first.stderr, /--answer approve=VALUE {2}one of: approve, changes/);
  const resume = (...answers) =>
    box.json(["run", "--resume", "last", "--json", ...answers.flatMap((it) => ["--answer", it])]);
  const second = await resume("approve=changes", "approve.feedback=保留 v1");
  assert.deepEqual([second.status, second.steps.approve], ["waiting", "waiting"]);
  assert.match(host.calls.at(-1).prompt, /保留 v1[^]*First plan/);
  assert.equal((await resume("approve=approve")).status, "succeeded");
  assert.deepEqual([host.calls.length, host.calls[3].prompt.includes("Second plan")], [4, true]);
});

Deno.test("a wrong answer, an invalid workflow and a dry run start nothing and write nothing", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude");
  const schema = { go: { type: "enum", choices: ["on"] }, count: { type: "int" } };
  const ask = { id: "ask", kind: "input", prompt: "?", schema, route: [{ when: "on", to: "b" }] };
  const file = box.write("flow.yaml", yamlOf([step("a"), ask, step("b")]));
  const cases = [
    [[file, "--answer", "ask=off"], 2, /go must be one of: on/],
    [[file, "--answer", 'ask={"go":"on","count":1.5}'], 2, /count must be a whole number/],
    [[file, "--answer", "ask.count=2"], 2, /go is missing/],
    [[file, "--answer", "aks=on"], 2, /no such input step/],
    [[box.write("bad.yaml", yamlOf([step("a"), step("b", ["nowhere"])]))], 1, /nowhere/],
    [["bug-fix-workflw"], 1, /bug-fix-workflow/],
    [[file, "--dry-run"], 0, /would run on claude/],
  ];
  for (const [args, code, message] of cases) {
    const result = await box.mo(["run", ...args]);
    assert.match(result.stdout + result.stderr, message);
    assert.equal(result.code, code);
  }
  assert.deepEqual([host.calls, existsSync(box.path(".mo"))], [[], false]);
});
