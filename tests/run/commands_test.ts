// Workflows of shell steps, which need no host.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { listRuns, runFoldersWhere } from "../../lib/run/listing.ts";
import { encodeExact } from "../../lib/text/exact_text.ts";
import { eventually, isRunning } from "../support/processes.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { scopeIn, yamlOf } from "../workflow/builders.ts";
import { shellStep } from "./scripted.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: Deno.build.os === "windows" });

const logged = (id, before = [], then = "true") => shellStep(id, `echo ${id} >> log; ${then}`, before);
const log = (box) => box.read("log").trim().split("\n").join(" ");
const save = (box, steps, path = "flow.yaml") => box.write(path, yamlOf(steps));
const resume = (box, ...flags) => box.json(["run", "--resume", "last", "--json", "--jobs=1", ...flags]);

test("pitfall: a join after a failed branch is blocked, which is not skipped", async () => {
  using box = new Sandbox();
  const file = save(box, [logged("bad", [], "echo oops >&2; exit 7"), logged("good"), logged("join", ["bad", "good"])]);
  const { code, stdout } = await box.mo(["run", file, "--json"]);
  const { steps, errors } = JSON.parse(stdout);
  assert.deepEqual([code, steps], [1, { bad: "failed", good: "succeeded", join: "blocked" }]);
  assert.equal(errors.bad, "The command exited with code 7: oops");
});

const NPM_MISSING_SCRIPT = `npm error Missing script: "missing"
npm error
npm error To see a list of scripts, run:
npm error   npm run
npm error A complete log of this run can be found in: /home/user/.npm/_logs/debug-0.log`;

test("a failed command is told by the line that names the cause, on either stream", async () => {
  using box = new Sandbox();
  const cases = [
    [{ stderr: NPM_MISSING_SCRIPT }, 'npm error Missing script: "missing"'],
    [
      {
        stderr:
          "Error: Cannot find module 'pad'\n    at run (a.js:1:1) {\n  code: 'MODULE_NOT_FOUND'\n}\n\nNode.js v20",
      },
      "Error: Cannot find module 'pad'",
    ],
    [
      { stdout: "F\nFAILED test_a.py::test_a - assert 2 == 3\n1 failed in 0.01s", stderr: "setup.cfg is deprecated" },
      "FAILED test_a.py::test_a - assert 2 == 3",
    ],
    [
      { stderr: "a.c:(.text+0xa): undefined reference to `f'\ncollect2: error: ld returned 1 exit status" },
      "a.c:(.text+0xa): undefined reference to `f'",
    ],
    [
      { stderr: "git: 'pussh' is not a git command.\n\nThe most similar command is\n\tpush" },
      "git: 'pussh' is not a git command.",
    ],
    [
      { stderr: "Check a.ts\nTS2304 [ERROR]: Cannot find name 'b'.\n\nerror: Type checking failed." },
      "TS2304 [ERROR]: Cannot find name 'b'.",
    ],
    [{ stdout: "one\ntwo\nthree\nfour\nToo few cases are covered\n" }, "Too few cases are covered"],
    [{ stderr: `fatal: bad token ghp_${"a1B2".repeat(9)}\nBye` }, "fatal: bad token [redacted]"],
  ];
  const steps = cases.map(([{ stdout = "", stderr = "" }], i) =>
    shellStep(`s${i}`, `cat '${box.write(`${i}.out`, stdout)}'; cat '${box.write(`${i}.err`, stderr)}' >&2; exit 1`)
  );
  const { errors } = await box.json(["run", save(box, steps), "--json"]);
  assert.deepEqual(Object.values(errors), cases.map(([, cause]) => `The command exited with code 1: ${cause}`));
});

test("pitfall: when one branch fails and another finishes, the run fails and can be resumed", async () => {
  using box = new Sandbox();
  const file = save(box, [
    logged("a", [], "test -f fixed"),
    logged("b"),
    logged("c", ["b"]),
    logged("d", ["a", "c"], "echo 好"),
  ]);
  assert.equal((await box.json(["run", file, "--json", "--jobs=1"])).status, "failed");
  box.write("fixed", "");
  const { status, output } = await resume(box);
  assert.deepEqual([status, output, log(box)], ["succeeded", "好", "a b c a d"]);
});

test("pitfall: resumed twice, finished steps stay finished unless they or their inputs changed", async () => {
  using box = new Sandbox();
  const steps = (a) => [a, logged("b", ["a"]), logged("c"), logged("d", ["b", "c"], "test -f fixed")];
  const { run } = await box.json(["run", save(box, steps(logged("a"))), "--json", "--jobs=1"]);
  await resume(box);
  save(box, steps({ ...logged("a"), description: "Only reworded" }));
  await resume(box);
  assert.equal(log(box), "a c b d d d");
  save(box, steps(logged("a", [], "echo changed")));
  box.write("fixed", "");
  assert.equal((await resume(box)).status, "succeeded");
  await resume(box);
  assert.equal(log(box), "a c b d d d a b d");
  Deno.removeSync(box.path(`.mo/runs/${run}/outputs/c.txt`));
  await resume(box);
  assert.equal(log(box), "a c b d d d a b d c d");
});

for (const size of [42_000, 1_000_000]) {
  test(`pitfall: quotes, backticks, Chinese and ${size} characters in a value stay data`, async () => {
    using box = new Sandbox();
    const task = `"it's" \`touch pwned\` $(touch pwned); 你好 {{input}} \\n\n`.padEnd(size, "x");
    const file = save(box, [shellStep("a", 'printf %s "$MO_INPUT"'), shellStep("b", 'cat "$MO_OUTPUTS/a.txt"', ["a"])]);
    const { output } = await box.json(["run", file, "--json", "--task-file", "-"], { stdin: task });
    assert.ok(output === task && !existsSync(box.path("pwned")));
  });
}

test("--jobs limits the steps that run at once", async () => {
  using box = new Sandbox();
  const file = save(
    box,
    ["a", "b", "c"].map((id) => shellStep(id, `mkdir busy && sleep 0.1 && rmdir busy && echo ${id}`)),
  );
  assert.equal((await box.json(["run", file, "--json", "--jobs", "1"])).output, "## a\n\na\n\n## b\n\nb\n\n## c\n\nc");
});

for (const [signal, standing] of [["SIGINT", "cancelled"], ["SIGKILL", "interrupted"]]) {
  test(`${signal} ends every child, and the resume asks before it repeats the command`, async () => {
    using box = new Sandbox();
    const slow = logged("slow", ["a"], "test -f pid || { sleep 600 & echo $! > p; mv p pid; wait; }");
    const child = box.spawn([...MO, "run", save(box, [logged("a"), slow, logged("z", ["slow"])])]);
    await eventually(() => existsSync(box.path("pid")));
    assert.match((await box.mo(["run", "--resume", "last", "--yes"])).stderr, /another mo process is at work/);
    assert.match((await box.mo(["step", "next", "last", "--resume"])).stderr, /another mo process is at work/);
    assert.match((await box.mo(["runs"])).stdout, /running/);
    child.kill(signal);
    await child.output();
    await eventually(() => !isRunning(Number(box.read("pid"))));
    assert.match((await box.mo(["runs"])).stdout, new RegExp(standing));
    assert.match((await box.mo(["run", "--resume", "last"])).stderr, /slow was cut off.*--yes/);
    assert.deepEqual([(await resume(box, "--yes")).status, log(box)], ["succeeded", "a slow slow z"]);
  });
}

test("a task file is read as PowerShell or Notepad saved it", async () => {
  using box = new Sandbox();
  const file = save(box, [shellStep("a", 'printf "[%s]" "$MO_INPUT"')]);
  for (const encoding of ["utf-8", "utf-8 with mark", "utf-16le"]) {
    const task = box.write("task.txt", encodeExact({ text: "修复 login", encoding }));
    assert.equal((await box.json(["run", file, "--json", "--task-file", task])).output, "[修复 login]");
  }
  assert.match((await box.mo(["run", file, "--task-file", "absent"])).stderr, /Cannot read "absent".*--task-file/);
});

test("a project's workflow needs trust, and needs it again when it changes", async () => {
  using box = new Sandbox();
  const write = (...steps) => save(box, steps, ".mo/workflows/sample.yaml");
  const path = write(logged("a"));
  for (const name of ["sample", path]) assert.match((await box.mo(["run", name])).stderr, /not trusted.*--yes/);
  assert.equal((await box.mo(["run", "sample", "--yes"])).code, 0);
  assert.equal((await box.mo(["run", "sample"])).code, 0);
  write(logged("b"));
  assert.match((await box.mo(["run", "sample"])).stderr, /has changed since you accepted it/);
  assert.match((await box.mo(["run", "--resume", "last"])).stderr, /has changed since you accepted it/);
  await box.mo(["trust", "sample"]);
  write(logged("c"));
  assert.equal((await box.mo(["run", "sample"])).code, 1);
  await box.mo(["trust", "sample"]);
  await box.mo(["run", "sample"]);
  assert.equal(log(box), "a a c");
});

test("a run that came with the repository, or whose journal was edited, is resumed only with consent", async () => {
  using box = new Sandbox();
  using other = new Sandbox();
  const { run } = await box.json(["run", save(box, [logged("a", [], "false")]), "--json"]);
  cpSync(box.path(".mo"), other.path(".mo"), { recursive: true });
  const journal = `.mo/runs/${run}/journal.jsonl`;
  box.write(journal, box.read(journal).replace('"allow":[]', '"allow":["Bash"]'));
  for (const place of [box, other]) {
    assert.match((await place.mo(["run", "--resume", run])).stderr, /You did not start/);
    assert.match((await place.mo(["step", "next", run, "--resume"])).stderr, /did not start it/);
    await resume(place, "--yes");
  }
  assert.deepEqual([log(box), log(other)], ["a a", "a"]);
  assert.match(box.read(journal), /"type":"resumed".*"allow":\[\]/);
});

test("a run folder that links out of the project is refused", async () => {
  using box = new Sandbox();
  const [file, outside] = [save(box, [logged("a", [], "echo out; false")]), join(box.root, "outside")];
  const { run } = await box.json(["run", file, "--json"]);
  const output = box.path(`.mo/runs/${run}/outputs/a.txt`);
  Deno.removeSync(output);
  Deno.symlinkSync(box.write(join(box.root, "private.txt"), "private"), output);
  for (const args of [["runs", run], ["run", "--resume", run]]) assert.match((await box.mo(args)).stderr, /leads out/);
  Deno.renameSync(box.path(".mo/runs"), outside);
  Deno.symlinkSync(outside, box.path(".mo/runs"));
  assert.match((await box.mo(["run", file])).stderr, /leads out of the project/);
  assert.deepEqual([runFoldersWhere(scopeIn(box), () => true), existsSync(join(outside, run)), log(box)], [
    [],
    true,
    "a",
  ]);
});

test("pitfall: a token in a task is redacted in the journal and in `mo runs`, and escapes are never printed", async () => {
  using box = new Sandbox();
  const token = `ghp_${"a1B2".repeat(9)}`;
  const file = save(box, [shellStep("a", 'printf "\\033[31m%s" "$MO_INPUT" | tee got; exit 1')]);
  const ran = await box.mo(["run", file, `deploy with ${token}\x1b]0;title\x07`]);
  const [{ run }] = await box.json(["runs", "--json"]);
  const shown = await Promise.all([[], [run], [run, "--json"]].map((args) => box.mo(["runs", ...args])));
  for (const text of [ran.stderr, box.read(`.mo/runs/${run}/journal.jsonl`), ...shown.map(({ stdout }) => stdout)]) {
    assert.ok(text.includes("deploy with [redacted]") && !text.includes(token) && !text.includes("\x1b"), text);
  }
  assert.ok(box.read("got").includes(token));
  assert.equal(box.read(".mo/runs/.gitignore"), "*\n");
});

test("runs are listed newest first, a damaged one hides no other, and a period's can be removed", async () => {
  using box = new Sandbox();
  const ids = [];
  for (const cmd of ["true", "echo one", "exit 1"]) {
    ids.unshift((await box.json(["run", save(box, [shellStep("a", cmd)]), "--json"])).run);
  }
  box.write(`.mo/runs/${ids[2]}/journal.jsonl`, "junk\njunk\n");
  const { runs, unreadable } = listRuns(scopeIn(box));
  assert.deepEqual(runs.map(({ id, status, failedStep }) => [id, status, failedStep]), [
    [ids[0], "failed", "a"],
    [ids[1], "succeeded", undefined],
  ]);
  assert.match(unreadable[0].reason, /line 1 is damaged/);
  assert.deepEqual((await box.json(["runs", ids[1].slice(-4), "--json"])).outputs, { a: "one" });
  assert.deepEqual(runFoldersWhere(scopeIn(box), ({ startedAt }) => startedAt >= runs[0].startedAt), [runs[0].folder]);
  assert.equal((await box.json(["memory", "forget", "--all", "--yes", "--json"])).runs, 3);
  assert.deepEqual(await box.json(["runs", "--json"]), []);
});
