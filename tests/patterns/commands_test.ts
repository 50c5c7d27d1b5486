import assert from "node:assert/strict";
import { join } from "node:path";
import { committing, Conversation, patterns, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const record = (box, signature, ...more) =>
  box.json(["record", "--signature", signature, "--family", "ui-fix", ...more]);

async function recordThrice(box) {
  for (const signature of ["Read→Edit→agent", "Read -> Edit -> generate", "Read → Edit → Agent"]) {
    await record(box, signature);
  }
}

Deno.test("record groups by signature, or by the id given, and counts only ad hoc calls", async () => {
  using box = new Sandbox();
  const { recorded_at, ...first } = await record(box, "Read->Edit", "--matched", "null");
  assert.deepEqual(first, {
    recorded: true,
    signature: "Read → Edit",
    matched_workflow: null,
    trivial: false,
    pattern_id: 1,
    count: 1,
  });
  assert.ok(Date.parse(recorded_at) > 0);
  const place = async (...args) => (({ pattern_id, count }) => [pattern_id, count])(await record(box, ...args));
  assert.deepEqual(await place("Read → Read → Edit"), [2, 1]);
  assert.deepEqual(await place("Grep", "--pattern-id", "1"), [1, 2]);
  assert.deepEqual(await place("Read → Edit", "--pattern-id", "99"), [1, 3]);
  for (const args of [["Read → Edit", "--trivial"], ["Read → Edit", "--matched", "x"], ["agent"]]) {
    assert.deepEqual(await place(...args), [null, null]);
  }
  assert.deepEqual(await place("agent", "--pattern-id", "2"), [2, 2]);
});

Deno.test("check exits 0 with the ready patterns, else 1 with how far off they are", async () => {
  using box = new Sandbox();
  await recordThrice(box);
  const ready = await box.mo(["check"]);
  assert.equal(ready.code, 0);
  assert.deepEqual(JSON.parse(ready.stdout).map((one) => [one.pattern_id, one.count, one.task_family]), [[
    1,
    3,
    "ui-fix",
  ]]);
  const none = await box.mo(["check", "--threshold", "4"]);
  assert.deepEqual([none.code, JSON.parse(none.stdout)], [1, {
    triggered: false,
    threshold: 4,
    patterns_total: 1,
    highest_count: 3,
  }]);
});

Deno.test("a wrong id, flag or path gets one line and its exit code", async () => {
  using box = new Sandbox();
  const cases = [
    [1, "propose --pattern-id 7", /Cannot find routine 7.*mo routines --all/],
    [2, "propose --pattern-id x", /a routine's number/],
    [2, "propose --pattern-id 1 --yes --no", /cannot be used with/],
    [2, "record --family a", /--signature/],
    [1, "record --family a --signature →", /blank --signature/],
    [1, "check --threshold 0", /1 or more/],
    [2, "patterns --al", /Did you mean --all/],
    [2, "paterns", /Did you mean patterns/],
    [2, "scan --since 2026-02-30", /YYYY-MM-DD/],
    [1, "scan nowhere", /no such file or folder/],
    [2, "patterns --project nowhere", /no such folder/],
    [1, "turns nowhere", /no such file/],
  ];
  for (const [wanted, line, message] of cases) {
    const { code, stdout, stderr } = await box.mo(line.split(" "));
    assert.deepEqual([code, stdout, stderr.trim().split("\n").length], [wanted, "", 1], line);
    assert.match(stderr, message);
  }
});

Deno.test("a preview writes nothing, and accepting writes the YAML that it showed", async () => {
  using box = new Sandbox();
  committing(box, 3);
  await box.mo(["scan"]);
  const { stdout } = await box.mo(["propose", "--pattern-id", "1"]);
  assert.match(stdout, /please commit this and push it[^]*matched 3 of these 3 requests/);
  assert.deepEqual([...Deno.readDirSync(box.project)], []);
  const saved = await box.json(["propose", "--pattern-id", "1", "--yes"]);
  assert.deepEqual([saved.workflow_path, saved.pattern_id, saved.drained_invocations], [
    box.path(".mo/workflows/commit-push.yaml"),
    "1",
    3,
  ]);
  assert.ok(stdout.replace(/^ {2}/gm, "").includes(box.read(saved.workflow_path)));
  assert.match((await box.mo(["propose", "--pattern-id", "1", "--yes"])).stderr, /already the workflow "commit-push"/);
  await committing(box, 3).stop();
  assert.deepEqual(await standing(box), ["crystallized 6"]);
});

Deno.test("nothing is overwritten, and a refused draft leaves its pattern ready", async () => {
  using box = new Sandbox();
  await recordThrice(box);
  const mine = box.write(".mo/workflows/ui-fix.yaml", "mine");
  const refused = await box.mo(["propose", "--pattern-id", "1", "--yes", "--name", "ui-fix"]);
  assert.deepEqual([refused.code, await standing(box)], [1, ["ready 3"]]);
  assert.equal((await box.mo(["propose", "--pattern-id", "1", "--yes", "--name", "../up"])).code, 1);
  assert.match((await box.json(["propose", "--pattern-id", "1", "--yes"])).workflow_path, /ui-fix-2\.yaml$/);
  assert.equal(box.read(mine), "mine");
});

Deno.test("propose takes a name, triggers, --global and --no-examples", async () => {
  using box = new Sandbox();
  await committing(box, 3).stop();
  const flags = ["--name", "ship", "--trigger", "ship it", "--trigger", "发出去", "--global", "--no-examples"];
  const { workflow_path } = await box.json(["propose", "--pattern-id", "1", "--yes", ...flags]);
  assert.equal(workflow_path, join(box.moHome, "workflows", "ship.yaml"));
  assert.doesNotMatch(box.read(workflow_path), /examples|please commit/);
  assert.equal((await box.json(["match", "--text", "帮我发出去"])).matched, "ship");
});

Deno.test("a decline drains a pattern, a second silences it, and restore brings it back", async () => {
  using box = new Sandbox();
  const decline = async () =>
    (({ declined_count, archived }) => [declined_count, archived])(
      await box.json(["propose", "--pattern-id", "1", "--no"]),
    );
  await recordThrice(box);
  assert.deepEqual([await decline(), await standing(box)], [[1, false], ["declined 0"]]);
  assert.deepEqual(await box.json(["patterns", "--json"]), []);
  await recordThrice(box);
  assert.deepEqual(await standing(box), ["ready 3"]);
  assert.deepEqual(await decline(), [2, true]);
  await recordThrice(box);
  assert.equal((await box.mo(["check"])).code, 1);
  assert.deepEqual(await box.json(["patterns", "restore", "1", "--json"]), {
    pattern_id: 1,
    count: 9,
    status: "ready",
  });
});

Deno.test("scanning twice, or after the hook, changes nothing, and a decision survives it", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (const line of box.read(committing(box, 3).path).split(/(?<="Done\."\}\]\}\}\n)/)) await talk.raw(line).stop();
  await box.mo(["propose", "--pattern-id", "1", "--no"]);
  const before = await patterns(box);
  assert.deepEqual(await box.json(["scan", "--json"]), { files: 2, turns: 4, recorded: 0, skipped_lines: 0 });
  assert.deepEqual(await box.json(["scan", "--json"]), { files: 2, turns: 0, recorded: 0, skipped_lines: 0 });
  assert.deepEqual(await patterns(box), before);
  assert.equal(before[0].invocations.length, 3);
});

Deno.test("scan files turns under their own projects, or all under --project, and says what to do next", async () => {
  using box = new Sandbox();
  const other = join(box.home, "other");
  Deno.mkdirSync(other);
  const { path } = committing(box, 3, { cwd: other }).raw("{broken\n");
  const { stdout } = await box.mo(["scan"]);
  assert.match(stdout, /Read 3 requests in 1 file, and skipped 1 unreadable line[^]*other +1 routine[^]*mo review/);
  assert.deepEqual([await standing(box), await standing(box, "--project", other)], [[], ["ready 3"]]);
  await box.mo(["scan", path, "--project", "."]);
  assert.deepEqual((await patterns(box))[0].invocations.map(({ transcript, line }) => [transcript, line]), [[path, 1], [
    path,
    9,
  ], [path, 17]]);
});

Deno.test("scan --since leaves earlier turns for a later scan, and honours the hosts' own variables", async () => {
  using box = new Sandbox();
  committing(box, 1, { day: "2026-01-01" });
  committing(box, 2, { day: "2026-02-01" });
  const env = { CLAUDE_CONFIG_DIR: join(box.home, "elsewhere") };
  Deno.renameSync(join(box.home, ".claude"), env.CLAUDE_CONFIG_DIR);
  assert.equal((await box.json(["scan", "--json", "--since", "2026-01-15"], { env })).recorded, 2);
  assert.equal((await box.json(["scan", "--json"], { env })).recorded, 1);
});

Deno.test(
  "scan names what it cannot look at, and reads the rest",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    const loop = committing(box, 3).path.replace(/\.jsonl$/, "-loop.jsonl");
    Deno.symlinkSync(loop, loop);
    const { code, stdout, stderr } = await box.mo(["scan"]);
    assert.equal(code, 0);
    assert.match(stdout, /Read 3 requests/);
    assert.match(stderr, /skipped a file.*-loop\.jsonl/);
  },
);
