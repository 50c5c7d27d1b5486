// `mo brain` as a person runs it, with a stand-in for the host.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fakeHost } from "../support/fake_host.ts";
import { eventually, isRunning } from "../support/processes.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { ask, done, folderOf, go, notes, REPORTS, script, task } from "./scripted.ts";

const posixOnly = { ignore: Deno.build.os === "windows" };

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: without a terminal a question leaves the run waiting, and say and resume finish it`, async () => {
    using box = new Sandbox();
    const host = fakeHost(box, name, script([go(task("T1", "a")), ask("Which database?"), done("It is Postgres.")]));
    const first = await box.mo(["brain", "run", "Move", "the", "data"]);
    assert.equal(first.code, 3, first.stderr);
    assert.match(first.stdout, /Which database\?\n\nRun \S+ is waiting for your answer: mo brain resume \S+ --answer/);
    assert.equal((await box.json(["brain", "status", "--json"])).status, "waiting");
    assert.doesNotMatch(first.stdout + notes(box), /running/);
    assert.match((await box.mo(["brain", "say", "Postgres"])).stdout, /Recorded/);
    assert.doesNotMatch(notes(box), /running/);
    const last = await box.mo(["brain", "resume"]);
    assert.equal(last.code, 0, last.stderr);
    const finding = name === "claude" ? "as requested" : "not verified";
    assert.match(
      last.stdout,
      new RegExp(
        `R01-T1 a +\\| opus +\\| done[^]*${finding}[^]*Rounds: 3.*\nRecords: .*-move-data\n\nIt is Postgres\\.`,
      ),
    );
    assert.equal(host.calls.length, 4, "the dispatcher makes no call of its own");
    const limit = name === "claude" ? ["--tools=Read,Glob,Grep", "--strict-mcp-config"] : ["--sandbox=read-only"];
    for (const i of [0, 2, 3]) assert.ok(limit.every((flag) => host.calls[i].args.includes(flag)));
    assert.match((await box.mo(["brain", "resume"])).stderr, /no unfinished brain run/);
  });
}

Deno.test("the whole roster is printed at every start and finish, with the analysis, rulings and no control character", async () => {
  using box = new Sandbox();
  const decision = go("## Rulings\nRed \x1b[2Jwins.", task("T1", "a\x1b]0;x\x07\u202e"), task("T2", "b", "After: T1"));
  fakeHost(box, "claude", script([decision, done("Fine\x1b[31m\x9b.")]));
  const { stdout, stderr } = await box.mo(["brain", "run", "Tidy \x1b[1m", "--autonomous"]);
  const tables = stderr.match(/^(?:\|.*\n)+/gm).map((table) => table.match(/running|done/g).join());
  assert.deepEqual(tables, ["running", "running,running", "running,done", "running,done,running", "running,done,done"]);
  assert.match(stderr, /Round 1\nThere is work to do\.\n\nRulings made for the user\nRed wins/);
  const shown = await Promise.all(
    [["status"], ["status", "--all"], ["audit"], ["save", "--dry-run"]].map((args) => box.mo(["brain", ...args])),
  );
  // deno-lint-ignore no-control-regex
  assert.doesNotMatch([stdout, stderr, ...shown.map(({ stdout }) => stdout)].join(), /[\x00-\x08\x0b-\x1f\x9b\u202e]/);
  assert.equal(box.read(join(folderOf(box), "R01-brain.md")), decision);
});

Deno.test("at the limit of rounds the user is told where the brain stands", async () => {
  using box = new Sandbox();
  fakeHost(box, "claude", script([go(task("T1", "a"))]));
  const { code, stdout } = await box.mo(["brain", "run", "Tidy", "--max-rounds", "1"]);
  assert.equal(code, 3);
  assert.match(stdout, /latest judgement:\n\nThere is work to do\.[^]*mo brain resume/);
});

Deno.test("a hung worker is ended at its time limit, and gets a failure report", async () => {
  using box = new Sandbox();
  const host = fakeHost(
    box,
    "claude",
    script([go(task("T1", "a")), done()], { "T1-task": [{ fail: "not-logged-in" }, { hang: true }] }),
  );
  assert.match((await box.mo(["brain", "run", "Tidy"])).stdout, /not logged in.*\nTo go on: mo brain resume/);
  await box.mo(["brain", "resume", "--timeout", "1"]);
  assert.match(box.read(join(folderOf(box), "R01-T1-report.md")), /did not finish in time/);
  assert.ok(host.calls.every(({ pid }) => !isRunning(pid)));
});

for (const signal of ["SIGKILL", "SIGINT"]) {
  Deno.test(
    `a second dispatcher is refused, and after ${signal} the first leaves a run that resumes`,
    posixOnly,
    async () => {
      using box = new Sandbox();
      const rounds = [go(task("T1", "a"), task("T2", "b", "After: T1")), done()];
      const host = fakeHost(box, "claude", script(rounds, { "T2-task": [{ hang: true }, REPORTS] }));
      const child = box.spawn([...MO, "brain", "run", "Tidy"]);
      await host.called(3);
      assert.match((await box.mo(["brain", "resume"])).stderr, /another dispatcher is at work/);
      assert.equal((await box.json(["brain", "status", "--json"])).status, "running");
      assert.equal((await box.json(["brain", "say", "--autonomous", "--json"])).dispatching, true);
      await eventually(() => existsSync(box.path(join(folderOf(box), "R01-user.md"))));
      child.kill(signal);
      await child.output();
      await eventually(() => !isRunning(host.calls[2].pid));
      assert.deepEqual((await box.json(["brain", "status", "--all", "--json"])).map(({ status }) => status), [
        "cancelled",
      ]);
      const { status, autonomous } = await box.json(["brain", "resume", "--json"]);
      assert.deepEqual([status, autonomous], ["succeeded", true]);
      assert.deepEqual(host.calls.map(({ prompt, resumed }) => /(T\d)-task/.exec(prompt)?.[1] ?? resumed), [
        false,
        "T1",
        "T2",
        "T2",
        true,
      ]);
    },
  );
}

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
  for (const [busy, piece, calls] of [["the brain thinks", "round 1.", 1], ["workers work", "Do the task in", 4]]) {
    Deno.test(`after ${signal} while ${busy}, nothing reads running`, posixOnly, async () => {
      using box = new Sandbox();
      const round = go(task("T1", "a"), task("T2", "b"), task("T3", "c"));
      const host = fakeHost(box, "claude", script([round], { [piece]: { hang: true } }));
      const child = box.spawn([...MO, "brain", "run", "Tidy"]);
      await host.called(calls);
      assert.equal(notes(box).match(/running/g).length, calls);
      child.kill(signal);
      const last = new TextDecoder().decode((await child.output()).stdout);
      if (signal !== "SIGKILL") {
        assert.equal(last.match(/failed\/blocked/g).length, calls);
        assert.doesNotMatch(last + notes(box), /running/);
      }
      const journal = () => box.read(join(folderOf(box), ".dispatcher/journal.jsonl"));
      const before = journal();
      const { status, agents } = await box.json(["brain", "status", "--json"]);
      assert.deepEqual([status, agents[0].state, agents.length], ["cancelled", "stopped", calls]);
      assert.doesNotMatch(JSON.stringify(agents) + (await box.mo(["brain", "status"])).stdout + notes(box), /running/);
      assert.equal(journal(), before);
      await eventually(() => host.calls.every(({ pid }) => !isRunning(pid)));
    });
  }
}

Deno.test("resume finds the latest run that is unfinished", async () => {
  using box = new Sandbox();
  fakeHost(box, "claude", script([[ask("Apples?"), ask("Pears?"), done()], done()]));
  for (const goal of ["Apples", "Pears", "Pears"]) await box.mo(["brain", "run", goal]);
  assert.equal((await box.json(["brain", "resume", "--json"])).question, "Pears?");
  assert.equal((await box.json(["brain", "resume", "apples", "--json"])).question, "Apples?");
  assert.equal(readdirSync(box.path("Notes/auto")).length, 3);
});

Deno.test("audit exits 1 on a silent fallback", async () => {
  using box = new Sandbox();
  fakeHost(box, "claude", { "": { text: done(), model: "claude-opus-5" } });
  await box.mo(["brain", "run", "Tidy"]);
  const { code, stdout } = await box.mo(["brain", "audit"]);
  assert.deepEqual([code, /fable.*claude-opus-5 \| SILENT FALLBACK/.test(stdout)], [1, true]);
});

Deno.test("a saved run holds the tasks that succeeded, validates, matches its goal and runs with no brain", async () => {
  using box = new Sandbox();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const rounds = [
    go(
      task("T1", "survey", "Model: haiku", `Read ${box.project}/deps.txt with ${secret}; keep ${"{{steps.x.output}}"}`),
      task("T2", "broken"),
      task("T3", "check", "After: T1"),
    ),
    go(task("T1", "upgrade", "Retry-of: R01-T2", "See R01-T1-report.md")),
    done(),
  ];
  const host = fakeHost(box, "claude", script(rounds, { "R01-T2-task": "Result: FAILED" }));
  await box.mo(["brain", "run", "Use claude-brain to upgrade the vendored dependencies. Don't ask me."]);
  await box.mo(["brain", "save", "--dry-run"]);
  assert.ok(!existsSync(box.path(".mo")));
  const { name, workflow_path, yaml } = await box.json(["brain", "save", "--json"]);
  assert.ok(![secret, box.project, "broken", "Retry-of", "ask me"].some((text) => yaml.includes(text)), yaml);
  assert.match((await box.mo(["validate", workflow_path])).stdout, /1\/1 workflows valid/);
  assert.match(
    (await box.mo(["match", "--text", "please upgrade the vendored dependencies"])).stdout,
    new RegExp(name),
  );
  assert.equal((await box.json(["brain", "save", "--json"])).name, `${name}-2`);

  const before = host.calls.length;
  host.script = { "Do survey": "SURVEYED\nResult: OK", "": "Result: OK" };
  assert.equal((await box.json(["run", name, "--json"])).status, "succeeded");
  const calls = host.calls.slice(before);
  assert.deepEqual(calls.map(({ model, prompt }) => `${model} ${/Do (\w+)\./.exec(prompt)[1]}`), [
    "haiku survey",
    "opus check",
    "opus upgrade",
  ]);
  assert.match(calls[2].prompt, /See\s+SURVEYED/);
});

Deno.test("mistakes are named, and leave no folder behind", async () => {
  using box = new Sandbox();
  box.env.PATH = box.root;
  const cases = [
    [["run", " "], 2, /without a goal/],
    [["run", "Tidy"], 1, /Cannot start Claude Code/],
    [["status"], 1, /no brain run/],
    [["say"], 2, /nothing to say/],
    [["audit", "../x"], 1, /none of that name/],
    [["save"], 1, /no finished brain run/],
    [["step", "start"], 1, /only in a Claude Code conversation/],
  ];
  for (const [args, code, message] of cases) {
    const result = await box.mo(["brain", ...args]);
    assert.deepEqual([result.code, message.test(result.stderr)], [code, true], result.stderr);
  }
  assert.deepEqual(readdirSync(box.project), []);
});

Deno.test("a Notes folder that links out of the project is refused", posixOnly, async () => {
  using box = new Sandbox();
  fakeHost(box, "claude");
  Deno.symlinkSync(box.home, box.path("Notes"));
  assert.match((await box.mo(["brain", "run", "Tidy"])).stderr, /leads out of the project/);
  assert.ok(!existsSync(join(box.home, "auto")));
});

Deno.test("before somebody else's run is resumed or saved, all that it would hand to a model is shown", async () => {
  using box = new Sandbox();
  using other = new Sandbox();
  const goal = `Tidy ${"up ".repeat(200)}GOAL-END`;
  const decision = `${go(task("T1", "a")).trimEnd()}\n${"and more ".repeat(200)}TASK\u200b-END`;
  fakeHost(box, "claude", script([decision, done()], { "T1-task": [{ fail: "not-logged-in" }, REPORTS] }));
  fakeHost(other, "claude", {});
  const shownBy = async (command) => {
    cpSync(box.path("Notes"), other.path("Notes"), { recursive: true });
    const { code, stderr } = await other.mo(["brain", command]);
    assert.match(stderr, /You did not start/);
    assert.equal(code, 1);
    return stderr;
  };
  await box.mo(["brain", "run", goal]);
  assert.match(await shownBy("resume"), /GOAL-END[^]*TASK\\u200b-END/);
  await box.mo(["brain", "resume"]);
  assert.match(await shownBy("save"), /TASK-END/);
});
