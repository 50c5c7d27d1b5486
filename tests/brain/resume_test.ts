import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listBrainRuns } from "../../lib/brain/listing.ts";
import { ROOT } from "../support/sandbox.ts";
import { ask, done, FAILED, go, Stage, task } from "./scripted.ts";

const JOURNAL = ".dispatcher/journal.jsonl";
const agree = () => Promise.resolve();

Deno.test("a dispatcher that dies at any event is resumed with no report lost and no finished task repeated", async () => {
  const rounds = [
    go(task("T1", "a"), task("T2", "b"), task("T3", "c", "After: T1"), task("T4", "d", "After: T2")),
    ask("Which?"),
    go(task("T1", "e")),
    done(),
  ];
  using stage = new Stage(rounds, { "R01-T2": FAILED, "R01-T3": "Only a reply.\nResult: OK" });
  const moments = [];
  stage.onEvent = () =>
    cpSync(stage.run.folder, moments[moments.push(join(stage.root, `at-${moments.length}`)) - 1], { recursive: true });
  await stage.start();
  await stage.resume("That one");
  stage.onEvent = () => {};
  const records = () =>
    stage.files.filter((name) => /^R|FINAL|goal/.test(name)).map((name) => [name, stage.note(name)]);
  const [whole, { folder }] = [records(), stage.run];
  assert.ok(moments.length > 25);

  // It may die after an event's records, between the journal and the records, or in the middle of a line.
  for (const [i, moment] of moments.entries()) {
    const next = stage.read(join(moments[i + 1] ?? moment, JOURNAL));
    const hasNextReport = readdirSync(moments[i + 1] ?? moment).filter((name) => name.endsWith("-report.md"));
    for (const journal of [undefined, next, ...moments[i + 1] ? [next.slice(0, -9)] : []]) {
      rmSync(folder, { recursive: true });
      cpSync(moment, folder, { recursive: true });
      if (journal) {
        stage.write(join(folder, JOURNAL), journal);
        for (const name of hasNextReport) cpSync(join(moments[i + 1] ?? moment, name), join(folder, name));
      }
      const reported = stage.files.filter((name) => name.endsWith("-report.md"));
      stage.calls = [];
      await stage.resume();
      if (stage.status === "waiting") await stage.resume("That one");
      assert.deepEqual(records(), whole, `after event ${i}`);
      for (const { name } of stage.workerCalls) {
        assert.ok(!reported.includes(`${name}-report.md`), `${name} after event ${i}`);
      }
    }
  }
});

function storedRun(stage) {
  cpSync(join(ROOT, "tests/fixtures/formats/brain-v1"), stage.path("Notes/auto"), { recursive: true });
  return stage.path(join("Notes/auto", readdirSync(stage.path("Notes/auto"))[0]));
}

// Users have runs in this format. The fixture is never to be regenerated.
Deno.test("a run stored in format 1 is listed and resumed", async () => {
  using stage = new Stage([undefined, undefined, undefined, done()]);
  const folder = storedRun(stage);
  const [{ goal, status, rounds, workers, spend }] = listBrainRuns(stage.scope).runs;
  assert.deepEqual([goal, status, rounds, workers, spend.tokens], ["Fix the CSV export", "failed", 3, 4, 1080]);
  const before = readdirSync(folder).filter((name) => name.startsWith("R")).map((
    name,
  ) => [name, stage.read(join(folder, name))]);
  await stage.resume("", { folder, confirm: agree });
  assert.deepEqual([stage.status, ...stage.workerCalls.map(({ name }) => name)], ["succeeded", "R03-T2"]);
  for (const [name, text] of before) assert.equal(stage.note(name), text);
  assert.deepEqual(stage.roster.map((row) => row[3]), [
    "done",
    "replaced",
    "done",
    "failed/blocked",
    "replaced",
    "done",
    "failed/blocked",
    "done",
  ]);
});

Deno.test("somebody else's run is resumed only with consent, and without its permissions", async () => {
  using stage = new Stage([undefined, undefined, undefined, done()]);
  const folder = storedRun(stage);
  await assert.rejects(stage.resume("", { folder }), /You did not start/);
  await stage.resume("", { folder, confirm: agree });
  assert.deepEqual([stage.workerCalls[0].allow, stage.brainCalls[0].resume], [[], undefined]);
});

Deno.test("permissions that were edited into a journal make it somebody else's", async () => {
  using stage = new Stage([ask("Which?")]);
  await stage.start();
  stage.write(join(stage.run.folder, JOURNAL), stage.note(JOURNAL).replace('"allow":[]', '"allow":["Bash"]'));
  await assert.rejects(stage.resume("That"), /You did not start/);
});

Deno.test("a journal of a newer format, or with a path for a task's id, is refused and named in the listing", async () => {
  using stage = new Stage();
  const folder = storedRun(stage);
  const journal = stage.read(join(folder, JOURNAL));
  for (
    const [from, to, message] of [['"version":1', '"version":2', /a newer mo wrote it/], [
      '"id":"T1"',
      '"id":"../../x"',
      /is damaged/,
    ]]
  ) {
    stage.write(join(folder, JOURNAL), journal.replace(from, to));
    await assert.rejects(stage.resume("", { folder, confirm: agree }), message);
    assert.match(listBrainRuns(stage.scope).problems.join(), message);
  }
});

Deno.test("a folder that a model kept by hand is taken over, with its files and its numbering", async () => {
  using stage = new Stage([undefined, undefined, go(task("T1", "a")), done()]);
  const folder = stage.path("Notes/auto/20260105-0900-by-hand");
  for (const name of ["00-goal.md", "log.md", "agents.md", "R01-brain.md", "R02-brain.md"]) {
    stage.write(join(folder, name), `old ${name}`);
  }
  await assert.rejects(stage.resume("", { folder }), /mo did not start/);
  assert.equal(readdirSync(folder).length, 5);
  await stage.resume("", { folder, confirm: agree });
  assert.match(stage.brainCalls[0].prompt, /take over[^]*round 3/);
  assert.deepEqual(["00-goal.md", "log.earlier.md", "R04-brain.md"].map((name) => stage.note(name)), [
    "old 00-goal.md",
    "old log.md",
    done(),
  ]);
});
