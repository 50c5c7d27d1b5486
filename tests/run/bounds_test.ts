// What a run, and a model that steps one, can reach.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { eventually, isRunning } from "../support/processes.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { step, yamlOf } from "../workflow/builders.ts";
import { shellStep } from "./scripted.ts";

const POSIX = { ignore: Deno.build.os === "windows" };
const MODEL = { env: { CLAUDE_CODE_SESSION_ID: "one" } };
const save = (box, steps) => box.write(join(box.moHome, "workflows", "sample.yaml"), yamlOf(steps));

Deno.test("a model's flags reach no other project unasked, while a person's do", POSIX, async () => {
  using box = new Sandbox();
  const other = join(box.root, "other");
  box.write(join(other, "flows", "a.yaml"), yamlOf([step("a")]));
  box.write("app/a.yaml", yamlOf([step("a")]));
  symlinkSync(join(other, "flows"), box.path("link"));
  save(box, [step("a")]);
  for (
    const words of [
      ["step", "start", "sample", "--project", other],
      ["step", "start", "sample", "--project=link"],
      ["step", "next", "--project", "link/.."],
      ["brain", "step", "start", "--project", other],
      ["show", "sample", "--project", ".."],
      ["list", "--workflows-dir", other],
      ["match", "--text", "a", "--workflows-dir", "link"],
      ["validate", "app/a.yaml", "link/../flows/a.yaml"],
    ]
  ) {
    const { code, stderr } = await box.mo(words, MODEL);
    assert.equal(code, 1, words.join(" "));
    assert.match(stderr, new RegExp(`is outside this project.* --approved ${words[0]} `));
  }
  assert.deepEqual(readdirSync(other), ["flows"]);
  const start = ["step", "start", "sample", "--project", other];
  assert.equal((await box.mo([...start, "--approved"], MODEL)).code, 2);
  for (
    const [words, options] of [
      [["validate", "app/a.yaml", join(box.moHome, "workflows", "sample.yaml")], MODEL],
      [["step", "start", "sample", "--project", box.project], MODEL],
      [["--approved", ...start], MODEL],
      [start, {}],
    ]
  ) assert.equal((await box.mo(words, options)).code, 0, words.join(" "));
});

slowTest("a terminal that has inherited a host's variables is still a person's", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await using terminal = await inTerminal(box, ["list", "--project", ".."], { CLAUDECODE: "1" });
  await terminal.when(/exit \d/);
  assert.match(await terminal.screen(), /code-review.*exit 0/s);
});

Deno.test("from a subfolder, a model hands its answer in below that folder, and nothing stays there", async () => {
  using box = new Sandbox();
  for (const path of [".git/HEAD", "app/file"]) box.write(path, "");
  save(box, [step("a")]);
  const options = { ...MODEL, cwd: box.path("app") };
  const { run, instructions } = await box.json(["step", "start", "sample", "--json"], options);
  const answer = box.path(`app/.mo/runs/answers/${run}/STEP.md`);
  assert.ok(instructions.includes(answer), instructions);
  box.write(answer.replace("STEP", "a"), "the answer");
  assert.match(
    (await box.mo(["step", "done", run, "a", "--file", "file"], options)).stderr,
    /outside the run's folder/,
  );
  await box.mo(["step", "done", run, "a"], options);
  assert.deepEqual([box.read(`.mo/runs/${run}/outputs/a.txt`), readdirSync(box.path("app"))], ["the answer", ["file"]]);
});

Deno.test("a tool step runs in its folder, by either driver", async () => {
  using box = new Sandbox();
  box.write("packages/api/file", "");
  save(box, [{ ...shellStep("a", "echo here > ran"), folder: "packages/api" }]);
  const { instructions } = await box.json(["step", "start", "sample", "--json"], MODEL);
  assert.ok(instructions.includes(`in ${box.path("packages/api")}.`), instructions);
  assert.equal((await box.mo(["run", "sample"])).code, 0);
  assert.deepEqual([existsSync(box.path("packages/api/ran")), existsSync(box.path("ran"))], [true, false]);
});

Deno.test("a tool step's folder must be there, and cannot lead out of the project", POSIX, async () => {
  using box = new Sandbox();
  symlinkSync(box.root, box.path("link"));
  const run = (folder) => {
    save(box, [{ ...shellStep("a", "echo here > ran"), folder }]);
    return box.mo(["run", join(box.moHome, "workflows", "sample.yaml")]);
  };
  for (const folder of ["..", "a/../../b", "a\\..\\..", "/tmp", "C:\\work", "~/work"]) {
    assert.match((await run(folder)).stderr, /folder inside the project.*so it is ignored/, folder);
    assert.equal(box.read("ran"), "here\n", folder);
    Deno.removeSync(box.path("ran"));
  }
  assert.match((await run("gone")).stderr, /There is no folder "gone"/);
  assert.match((await run("link")).stderr, /leads out of the project/);
  assert.match((await box.mo(["step", "start", "sample"], MODEL)).stdout, /Do nothing.*leads out of the project/);
  assert.ok(!existsSync(join(box.root, "ran")));
});

/** The first time, it kills mo and goes on as `lingering` says. The second time, it tells whether the first still runs. */
const killer = (lingering) =>
  `if [ -e first ]; then ps -o stat= -p "$(cat first)" | grep -v Z > overlap; exit 0; fi
  ${lingering}; kill -9 $PPID; while :; do sleep 1; done`;

Deno.test("a command that outlives a killed run is gone before a resume repeats it", POSIX, async () => {
  using box = new Sandbox();
  save(box, [shellStep("a", killer("exec >/dev/null 2>&1; trap '' TERM; echo $$ > first"))]);
  await box.run([...MO, "run", "sample"]);
  const { code, stderr } = await box.mo(["run", "--resume", "last", "--yes"]);
  assert.deepEqual([code, box.read("overlap")], [0, ""], stderr);
});

slowTest("a resume is refused while part of the killed run's command cannot be ended", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  // `timeout` moves to a process group of its own.
  const apart =
    "timeout 120 sh -c 'echo $$ > first; exec sleep 120' >/dev/null 2>&1 & until [ -s first ]; do sleep 0.1; done";
  save(box, [shellStep("a", killer(apart))]);
  await box.run([...MO, "run", "sample"]);
  const pid = Number(box.read("first"));
  const refused = await box.mo(["run", "--resume", "last", "--yes"]);
  Deno.kill(pid, "SIGKILL");
  assert.match(refused.stderr, new RegExp(`still running \\(process .*${pid}`));
  assert.ok(!existsSync(box.path("overlap")));
  await eventually(() => !isRunning(pid));
  assert.equal((await box.mo(["run", "--resume", "last", "--yes"])).code, 0);
});

Deno.test("a cloned run cannot have a project's file cut short through a link", POSIX, async () => {
  using box = new Sandbox();
  box.write("VERSION", "1.2.3\n");
  box.write(".mo/runs/20260301-093000-1a2b/task.txt", "");
  symlinkSync("../../../VERSION", box.path(".mo/runs/20260301-093000-1a2b/journal.jsonl"));
  assert.match((await box.mo(["step", "next", "last"], MODEL)).stderr, /leads out of the run's folder/);
  assert.equal(box.read("VERSION"), "1.2.3\n");
});

Deno.test("a cloned .gitignore cannot expose a run's task to git", async () => {
  using box = new Sandbox();
  box.write(".mo/runs/.gitignore", "!*\n");
  save(box, [shellStep("a", "echo done")]);
  const { run } = await box.json(["run", "sample", "private", "--json"]);
  assert.equal(box.read(`.mo/runs/${run}/.gitignore`), "*\n");
});

Deno.test("a run stays this user's when a later version gives its workflow more defaults", async () => {
  using box = new Sandbox();
  save(box, [shellStep("a", "exit 1")]);
  const { run } = JSON.parse((await box.mo(["run", "sample", "--json"])).stdout);
  const path = box.path(`.mo/runs/${run}/journal.jsonl`);
  const [header, started, ...rest] = box.read(path).trim().split("\n").map((line) => JSON.parse(line));
  const { source, workflow, allow } = started.setup;
  delete workflow.rules;
  const subject = `${box.path(`.mo/runs/${run}`)}\n${JSON.stringify([source, workflow, allow, null, ""])}`;
  started.seal = createHmac("sha256", box.read(join(box.moHome, "owner.key"))).update(subject).digest("hex");
  box.write(path, [header, started, ...rest].map((line) => `${JSON.stringify(line)}\n`).join(""));
  assert.match((await box.mo(["run", "--resume", run])).stderr, /exited with code 1/);
});
