import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { answersPath, recordAnswer } from "../../lib/projects/answers.ts";
import { storable } from "../../lib/turns/storable.ts";
import { withMemory } from "../../lib/memory/mod.ts";
import { bash, committing, Conversation, edit, everythingIn, standing, uiFix } from "../support/conversation.ts";
import { scopeIn, written } from "../stats/support.ts";
import { snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("pitfall: secrets, tool output and file content reach no file of ours, draft or screen", async () => {
  using box = new Sandbox();
  const [token, password] = [["ghp", "a1B2".repeat(9)].join("_"), "hunter2hunter2"];
  const talk = new Conversation(box);
  for (let i = 0; i < 3; i++) {
    talk.turn(`publish the docs, the password is ${password}`, [
      bash(`curl -H "Authorization: Bearer ${token}" https://user:${password}@example.com/${i}`),
      edit("docs/a.md"),
      bash("cat > a.txt <<EOF\nFILE-CONTENT\nEOF"),
      bash(`API_TOKEN=${token} npm test`),
    ], `<!-- meta-orchestrator: intent="use ${token}" -->`);
  }
  const shown = [(await talk.stop()).notice];
  await box.mo(["record", "--signature", "A", "--family", "x", "--intent", `密码是 ${password}`]);
  for (const args of [["turns", talk.path, "--json"], ["propose", "--pattern-id", "1"], ["memory", "export"]]) {
    shown.push((await box.mo(args)).stdout);
  }
  assert.match((await talk.type("mo yes")).notice, /saved/);
  const all = [...shown, everythingIn(box.moHome), everythingIn(box.path(".mo"))].join("\n");
  assert.match(all, /publish the docs, the password is \[redacted\]/);
  for (const secret of [token, token.toLowerCase().slice(4), password, "FILE-CONTENT", "TOOL-OUTPUT"]) {
    assert.ok(!all.includes(secret), secret);
  }
});

Deno.test("a password that is all of an answer or a prompt is not stored, and other answers are", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  talk.turn("migrate the shop database", [bash("npm run migrate")], "It was refused. What is the database password?");
  await talk.stop();
  talk.turn("swordfish", [bash("npm run migrate")], "Which schema should I use?");
  await talk.stop();
  talk.turn("archive", [bash("npm run migrate")], "Send me the login to go on.");
  talk.turn("Meadow1987", [bash("npm run seed")]);
  await talk.stop();
  assert.match(everythingIn(box.moHome), /"archive"/);
  assert.doesNotMatch(everythingIn(box.moHome), /swordfish|meadow1987/i);
});

Deno.test("control characters from a transcript never reach the terminal", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (let i = 0; i < 3; i++) {
    talk.turn("push \x1b]0;title\x07it\x1b[2J\x9b1m\r now", [
      { name: "mcp__a\x1b[31m__send", input: {} },
      bash("git push \x1b[5m"),
    ]);
  }
  const outputs = [JSON.stringify((await talk.stop()).output), (await talk.type("mo show")).notice];
  for (const args of [["turns", talk.path], ["patterns"], ["patterns", "--json"], ["propose", "--pattern-id", "1"]]) {
    outputs.push((await box.mo(args)).stdout);
  }
  assert.match(outputs[3], /push it/);
  // deno-lint-ignore no-control-regex
  assert.doesNotMatch(outputs.join(""), /[\x00-\x09\x0b-\x1f\x7f-\x9f]|\\u001b/);
});

Deno.test("mo's home and the store are private to the user", { ignore: Deno.build.os === "windows" }, async () => {
  using box = new Sandbox();
  await committing(box, 1).stop();
  await box.mo(["memory", "repair"]);
  const mode = (name) => Deno.statSync(join(box.moHome, name)).mode & 0o777;
  assert.deepEqual([".", "memory.kv", "memory.log", "memory.backup"].map(mode), [0o700, 0o600, 0o600, 0o600]);
});

const FORGETTINGS = {
  "a pattern": [["--pattern-id", "2"], ["ready 3"]],
  "a date range": [["--since", "2026-04-01", "--until", "2026-04-01"], ["ready 3"]],
  "a project": [["--all"], []],
};

for (const [what, [flags, left]] of Object.entries(FORGETTINGS)) {
  Deno.test(`forgetting ${what} removes it from every file, and no rescan or repair brings it back`, async () => {
    using box = new Sandbox();
    committing(box, 3);
    committing(box, 1, { cwd: box.home });
    const talk = new Conversation(box, { day: "2026-04-01" });
    for (const file of "abc") talk.turn(`repair the zeppelin ${file}`, uiFix(`zeppelin-${file}.ts`));
    await box.mo(["scan"]);
    await box.mo(["memory", "repair"]);
    box.write(join(box.moHome, "memory.kv.damaged-1"), "zeppelin");
    assert.match((await box.mo(["memory", "forget", ...flags])).stderr, /would erase \d requests.*--yes/);
    assert.match(everythingIn(box.moHome), /zeppelin/);

    assert.equal((await box.mo(["memory", "forget", ...flags, "--yes"])).code, 0);
    assert.doesNotMatch(everythingIn(box.moHome), /zeppelin/);
    await new Conversation(box).raw(box.read(talk.path)).stop();
    await box.mo(["memory", "repair"]);
    await box.mo(["scan"]);
    assert.deepEqual([await standing(box), await standing(box, "--project", box.home)], [left, ["growing 1"]]);
    assert.doesNotMatch(everythingIn(box.moHome), /zeppelin/);
  });
}

Deno.test("forgetting reaches reports and kept prompts, then a period's runs, then all runs and answers", async () => {
  using box = new Sandbox();
  const forget = (...flags) => box.mo(["memory", "forget", ...flags]);
  const talk = new Conversation(box);
  for (const file of "abc") talk.turn(`repair the zeppelin ${file}`, uiFix(`${file}.ts`));
  await talk.stop();
  await talk.type("fix the bug in the zeppelin");
  await box.mo(["report"]);
  for (const folder of ["reports", "requests"]) assert.match(everythingIn(join(box.moHome, folder)), /zeppelin/);
  written(box, "greet", ["greet"]);
  const run = () => box.mo(["run", "greet", "the airship", "--yes"]);
  await run();
  recordAnswer(scopeIn(box), "unused greet", "declined");
  box.write("Notes/auto/one/00-goal.md", "A goal.");
  const left = async () => [(await box.json(["runs", "--json"])).length, existsSync(answersPath(scopeIn(box)))];

  await forget("--pattern-id", "1", "--yes");
  assert.doesNotMatch(everythingIn(box.moHome), /zeppelin/);
  await forget("--until", "2020-01-01", "--yes");
  assert.deepEqual(await left(), [1, true]);
  assert.match(
    (await forget("--since", "2020-01-01", "--yes")).stdout,
    /0 requests of project and 1 run .*\n.*Notes\/auto/,
  );
  assert.deepEqual(await left(), [0, true]);

  await run();
  assert.match(
    (await forget("--all")).stderr,
    /1 run for good, along with your answers to suggested workflow fixes.*reports.*Notes\/auto/,
  );
  assert.deepEqual(await left(), [1, true]);
  await forget("--all", "--yes");
  assert.deepEqual(await left(), [0, false]);
  assert.doesNotMatch(everythingIn(box.path(".mo")), /airship/);
  assert.equal(box.read("Notes/auto/one/00-goal.md"), "A goal.");
});

Deno.test("in a home shared with other things, forgetting and purging take all of mo's files and no others", async () => {
  using box = new Sandbox();
  const home = join(box.home, "shared");
  const theirs = ["reports/q3.html", "workflows/ci.yml", "cache/other", "requests/a.json", "notes.txt"];
  for (const name of theirs) box.write(join(home, name), "theirs");
  const before = snapshot(home);
  box.env.MO_HOME = home;
  const talk = committing(box, 3);
  await talk.stop();
  await talk.type("fix the bug");
  await talk.type("don't run orchestrator");
  recordAnswer({ ...scopeIn(box), home }, "unused a", "declined");
  const uses = [
    "new a --global",
    "new b --global",
    "remove b",
    "disable a",
    "config set threshold 4",
    "pause",
    "report",
  ];
  for (const line of [...uses, "memory forget --until 2020-01-01 --yes", "report", "uninstall --purge --yes"]) {
    assert.equal((await box.mo(line.split(" "))).code, 0, line);
  }
  assert.deepEqual(snapshot(home), before);
});

Deno.test("a secret that is cut short where a long prompt is clipped is still left out", () => {
  for (let length = 900; length < 1000; length++) {
    const stored = storable(
      `TOKEN=${"aB3".repeat(400).slice(0, length)} see https://li:opensesame@example.com/ and more`,
      600,
    );
    assert.doesNotMatch(stored, /li:o|aB3/);
  }
});

Deno.test("forgetting reaches the turn before, a model's draft, and runs for the prompt in another clone", async () => {
  using box = new Sandbox();
  const clone = join(box.home, "clone");
  for (const root of [box.project, clone]) {
    box.write(join(root, ".git", "config"), '[remote "origin"]\n\turl = https://example.com/shop.git\n');
  }
  const talk = committing(box, 3).turn("repair the zeppelin", uiFix("a.ts"));
  await talk.stop();
  await withMemory(scopeIn(box), async (memory) => {
    const [{ id }] = await memory.invocations(2);
    const rules = [{ text: "zeppelin", basis: "remark", times: 1, quotes: [{ turn: id, date: "", text: "zeppelin" }] }];
    const learned = { name: "a", description: "", turns: [], triggers: [], steps: [], rules };
    memory.setPattern({ ...await memory.pattern(1), learned });
  });
  written(box, "greet", ["greet"]);
  for (const task of ["repair the zeppelin", "say hello"]) {
    await box.mo(["run", "greet", task, "--yes"], { cwd: clone });
  }
  assert.match(everythingIn(clone), /zeppelin/);

  const forgotten = await box.json(["memory", "forget", "--pattern-id", "2", "--yes", "--json"]);
  assert.deepEqual(forgotten, { forgotten: 1, runs: 1 });
  await talk.turn("thanks").stop();
  await new Conversation(box).raw(box.read(talk.path)).stop();
  assert.doesNotMatch(everythingIn(box.moHome) + everythingIn(clone), /zeppelin/);
  assert.match(everythingIn(clone), /say hello/);
});

Deno.test("no date in the future stops recording, be it typed, imported or stored by a wrong clock", async () => {
  using box = new Sandbox();
  const record = () => box.json(["record", "--signature", "A → B", "--family", "a"]);
  await box.mo(["memory", "forget", "--since", "2026-01-01", "--until", "2062-01-01", "--yes"]);
  assert.equal((await box.mo(["memory", "forget", "--since", "2062-01-01", "--yes"])).code, 2);
  const soon = new Date(Date.now() + 3_000_000).toISOString();
  const file = box.write("in.yaml", `mo_memory: 2\nforgotten_periods: [{ from: 2020-01-01, to: "${soon}" }]\n`);
  assert.equal((await box.mo(["memory", "import", file, "--yes"])).code, 0);
  assert.equal((await record()).count, 1);

  const period = { from: new Date().toISOString(), to: "2062-01-01T00:00:00.000Z" };
  await withMemory(scopeIn(box), async (memory) => (await memory.head()).forgotten.push(period));
  await record();
  assert.equal((await record()).count, 2);
});
