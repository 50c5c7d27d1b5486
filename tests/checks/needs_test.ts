// A rule's `before` and `after`, and a strict workflow before the call.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readLog } from "../../lib/system/log.ts";
import { agent, bash, Conversation, edit, read } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addWorkflow, commit, enforce, failing, SHIP } from "./support.ts";

const TESTED = { "Test before you commit.": { before: "git commit", needs: "test" } };
const LINTED = { "Lint what you change.": { after: "Edit", path: "src/**", needs: "lint" } };
const [change, test] = [edit("src/a.ts"), bash("npm test")];
const skill = (name) => ({ name: "Skill", input: { skill: name } });

/** The refusal of the last of these calls, or an empty text. */
async function refusalOf(uses, { checks = TESTED, prompt = "do it", before = (_talk, _box) => {} } = {}) {
  using box = new Sandbox();
  enforce(box, checks);
  const talk = new Conversation(box);
  before(talk, box);
  talk.user(prompt);
  for (const use of uses.slice(0, -1)) talk.calls(use);
  const { reason } = await talk.propose(uses.at(-1));
  assert.deepEqual(readLog(box.moHome), []);
  return reason;
}

Deno.test("a before check wants its need to have run since the last edit, and not to have failed", async () => {
  for (
    const [uses, expected] of [
      [[commit], /has not run yet/],
      [[test, change, commit], /not run since the last edit/],
      [[change, failing("npm test", "FAIL a"), commit], /failed when it last ran/],
      [[change, failing("npm run lint && npm test", "oh"), commit], /failed when it last ran/],
      [[change, failing("npm test", "Permission to use Bash has been denied."), commit], /not run since/],
      [[change, bash("cd ../other && npm test"), commit], /not run since/],
      [[change, bash("make -n test; playwright test --list"), commit], /not run since/],
      [[change, bash("git commit -m x && npm test")], /not run since/],
      [[change, bash("npm test && sed -i s/a/b/ a.ts && git commit -am x")], /not run since/],
      [[change, bash("mvn package -DskipTests"), commit], /not run since/],
      [[change, test, commit], /^$/],
      ...["mvn clean install", "./gradlew build", "zig build test", "dune runtest"]
        .map((line) => [[change, bash(line), commit], /^$/]),
      [[change, test, bash("rm -f *.pyc"), edit(".gitignore"), commit], /^$/],
      [[change, failing("npm test", "FAIL a"), bash("pytest | tail"), commit], /^$/],
      [[change, failing("npm test && grep -q x a", ""), commit], /^$/],
      [[change, failing("npm test", "FAIL a"), bash("npm test && git commit -am x")], /^$/],
      [[change, test, edit("CHANGELOG.md"), read("a.ts"), commit], /^$/],
      [[change, bash("make check"), commit], /^$/],
      [[change, bash("git -C ../notes commit -m x")], /^$/],
    ]
  ) assert.match(await refusalOf(uses), expected, JSON.stringify(uses));
});

Deno.test("a need is met in an earlier turn however long ago, by the user's own command, by a git hook, or by their word", async () => {
  const padded = (...uses) => (talk) => talk.turn("fix it", uses).turn("why", [read("a")], "x".repeat(3e6));
  assert.equal(await refusalOf([commit], { before: padded(change, test) }), "");
  assert.match(await refusalOf([commit], { before: padded(test, change) }), /not run since/);
  assert.equal(
    await refusalOf([commit], {
      before: (talk) => talk.turn("fix it", [change]).user("<bash-input>npm test</bash-input>"),
    }),
    "",
  );
  const hooked = (_, box) =>
    Deno.writeTextFileSync(box.write(".git/hooks/pre-commit", ""), "npm test", { mode: 0o755 });
  assert.equal(await refusalOf([change, commit], { before: hooked }), "");
  assert.match(await refusalOf([change, bash("git commit -nm x")], { before: hooked }), /not run since/);
  const long = { ...read("a"), output: "x".repeat(3e6) };
  assert.equal(await refusalOf([long, change, commit], { prompt: "commit it, skip the tests" }), "");
  assert.equal(await refusalOf([change, commit], { prompt: "commit this, don't run the test suite" }), "");
  for (
    const prompt of [
      "never commit without running the tests",
      "add the form without validation and commit",
      "refactor this without hooks and commit",
      "don't check the docs, just fix and commit",
    ]
  ) assert.match(await refusalOf([change, commit], { prompt }), /not run since/, prompt);
});

Deno.test("a script of the project's may hold the check, unless its text shows that it does not", async () => {
  const before = (_, box) =>
    box.write("package.json", JSON.stringify({ scripts: { dev: "vite", gate: "tsc && jest" } }));
  for (const [line, expected] of [["npm run gate", /^$/], ["./gone.sh", /^$/], ["npm run dev", /not run since/]]) {
    assert.match(await refusalOf([change, bash(line), commit], { before }), expected, line);
  }
});

Deno.test("a need may be a command, a skill, an agent type or several", async () => {
  for (
    const [needs, met, unmet] of [
      ["bun verify", [bash("bun run verify")], [bash("bun test")]],
      ["npm test", [bash("npm t")], [bash("npm run lint")]],
      ["git fetch", [bash("git pull --rebase")], [bash("git status")]],
      ["Test", [test], []],
      ["flutter pub get", [bash("fvm flutter pub get")], [bash("which flutter")]],
      ["ruff", [bash("make lint")], [bash("eslint .")]],
      ["simplify", [skill("tools:simplify")], [skill("deploy")]],
      ["/simplify", [bash("cat ~/.agents/skills/simplify/SKILL.md")], [bash("cat simplify.ts")]],
      ["tester", [agent("tester")], []],
      ["code-reviewer", [agent("code-reviewer")], [agent("Explore")]],
      [["lint", "test"], [bash("make lint test")], [test]],
    ]
  ) {
    const checks = { "The rule.": { before: "git commit", needs } };
    assert.equal(await refusalOf([change, ...met, commit], { checks }), "", `${needs}`);
    assert.match(await refusalOf([change, ...unmet, commit], { checks }), /^The rule\./, `${needs}`);
  }
  const checks = { "The rule.": { before: "git commit", needs: "simplify" } };
  assert.equal(await refusalOf([commit], { checks, prompt: "/simplify and commit" }), "");
});

Deno.test("a subagent's check counts for its parent and itself, although the payload names the parent's transcript", async () => {
  for (const [uses, expected] of [[[test], undefined], [[test, change], "deny"]]) {
    using box = new Sandbox();
    enforce(box, TESTED);
    const talk = new Conversation(box).user("do it");
    talk.calls(change);
    const launch = await talk.propose(agent("general-purpose"));
    const helper = new Conversation(box, { day: "2026-03-02T00:00:04Z" }).turn("do it", uses);
    box.write(join(talk.path.replace(/\.jsonl$/, ""), "subagents", "agent-a.jsonl"), box.read(helper.path));
    assert.equal((await helper.propose(commit, { transcript_path: talk.path, agent_id: "a" })).decision, expected);
    launch.end();
    for (let i = 0; i < 3; i++) talk.calls(read("a"));
    assert.equal((await talk.propose(commit)).decision, expected);
  }
});

Deno.test("the hook waits for a result that the host has yet to log", async () => {
  using box = new Sandbox();
  enforce(box, TESTED);
  const talk = new Conversation(box).user("do it");
  talk.calls(change);
  const running = await talk.propose(test);
  // The hook reads the clock once it has read the transcript.
  box.now = () => (running.end("FAIL a", true), box.now = Date.now, Date.now());
  assert.match((await talk.propose(commit)).reason, /failed when it last ran/);
});

Deno.test("with no transcript a before check lets the call go, and one that cannot be judged is logged for doctor", async () => {
  using box = new Sandbox();
  enforce(box, TESTED);
  const talk = new Conversation(box).user("do it");
  assert.equal((await talk.propose(commit, { transcript_path: null })).output, undefined);
  assert.deepEqual(readLog(box.moHome), []);
  box.write(join(box.moHome, "holds.lock", "in the way"), "");
  assert.equal((await talk.attempt(bash("git commit -m y"))).output, undefined);
  assert.match((await box.mo(["doctor"])).stdout, /Hook errors.*A tool call went ahead unchecked/);
});

Deno.test("Codex: a check typed into an open shell counts, and one later in the same script does not", async () => {
  async function decision(...items) {
    using box = new Sandbox();
    enforce(box, TESTED);
    const records = [
      { type: "session_meta", payload: { id: "a", cwd: box.project } },
      { type: "event_msg", payload: { type: "user_message", message: "commit" } },
      ...items.map((payload) => ({ type: "response_item", payload })),
    ];
    const transcript_path = box.write("rollout.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    const call = { tool_name: "Bash", tool_input: { command: "git commit -m x" }, tool_use_id: "exec-1" };
    const stdin = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "a",
      cwd: box.project,
      transcript_path,
      ...call,
    });
    return (await box.mo(["hook", "--host", "codex"], { stdin })).stdout.includes('"deny"');
  }
  const script = (...lines) => ({
    type: "custom_tool_call",
    name: "exec",
    call_id: "s",
    input: lines.map((cmd) => `await tools.exec_command(${JSON.stringify({ cmd })});`).join("\n"),
  });
  const typed = {
    type: "function_call",
    name: "write_stdin",
    call_id: "w",
    arguments: JSON.stringify({ session_id: 1, chars: "npm test\n" }),
  };
  assert.equal(await decision(typed, script("git commit -m x")), false);
  assert.equal(await decision(script("npm test", "git commit -m x")), false);
  assert.equal(await decision(script("git commit -m x", "npm test")), true);
});

Deno.test("an after check sends the model back once, and then tells the user once", async () => {
  using box = new Sandbox();
  enforce(box, LINTED);
  const talk = new Conversation(box).turn("fix it", [bash("npm run lint"), change]);
  const { output, reason } = await talk.stop();
  assert.equal(output.decision, "block");
  assert.match(reason, /^Lint what you change\.\n.*`lint` has not run since `Edit src\/a\.ts`/);
  talk.user(`Stop hook feedback:\n${reason}`, { isMeta: true }).say("No.");
  const told = { systemMessage: "mo: the turn ended without `lint`. Your rule: Lint what you change." };
  assert.deepEqual((await talk.stop({ stop_hook_active: true })).output, told);
  for (const stop_hook_active of [true, false]) assert.equal((await talk.stop({ stop_hook_active })).output, undefined);
  talk.calls(change);
  assert.deepEqual((await talk.stop()).output, told);
  assert.equal((await talk.turn("explain the parser", [read("a")]).stop()).output, undefined);
  assert.equal((await talk.turn("rename the parser", [change]).stop()).output.decision, "block");
});

Deno.test("an after check is silent when it is met, waived or not concerned, and only reports with nobody there", async () => {
  using box = new Sandbox();
  enforce(box, LINTED);
  const stop = async (uses, prompt = "fix it", more = {}, env = {}) =>
    Object.keys((await new Conversation(box).turn(prompt, uses).stop(more, { env })).output ?? {});
  await box.mo(["pause"]);
  assert.deepEqual(await stop([change]), ["decision", "reason", "systemMessage"]);
  assert.deepEqual(await stop([change, failing("eslint .", "1 problem"), edit("src/README.md")]), []);
  assert.deepEqual(await stop([edit("test/a.ts"), { ...change, error: true }]), []);
  assert.deepEqual(await stop([change], "fix it, no need to lint"), []);
  assert.deepEqual(await stop([change], "fix it", { background_tasks: [{ type: "subagent", status: "running" }] }), []);
  assert.deepEqual(await stop([change], "fix it", { stop_hook_active: true }), ["systemMessage"]);
  assert.deepEqual(await stop([change], "fix it", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" }), ["systemMessage"]);
  assert.deepEqual(await stop([change], "fix it", {}, { MO_RULES: "off" }), []);
});

Deno.test("a strict workflow refuses its delivery until the step has run, in the turn that it was offered to", async () => {
  using box = new Sandbox();
  addWorkflow(box, SHIP, { strict: true });
  const talk = new Conversation(box);
  await talk.ask("ship it");
  talk.calls(change);
  const { reason, notice } = await talk.attempt(commit);
  assert.match(
    reason,
    /^The workflow "ship" requires `npm test` before git commit\.\n.*`npm test` has not run since the last edit/,
  );
  assert.match(notice, /^mo: stopped `git commit.*The workflow "ship" requires `npm test` first\.$/);
  talk.calls(test);
  assert.equal((await talk.attempt(commit)).output, undefined);
  assert.equal((await talk.say("Done.").stop()).output, undefined);
  await talk.ask("rename the parser, and save that in git");
  talk.calls(change);
  assert.equal((await talk.attempt(commit)).output, undefined);
});

Deno.test("one answer lets a strict workflow's commit and push through, and the model is not then sent back", async () => {
  using box = new Sandbox();
  addWorkflow(box, SHIP, { strict: true });
  const talk = new Conversation(box);
  await talk.ask("ship it");
  assert.equal((await talk.attempt(commit)).decision, "deny");
  await talk.say("May I commit untested?").stop();
  await talk.ask("yes");
  assert.match((await talk.attempt(commit)).notice, /^mo: allowed `git commit/);
  assert.equal((await talk.attempt(bash("git push"))).output, undefined);
  assert.equal((await talk.say("Done.").stop()).output, undefined);
});

Deno.test("a workflow that is not strict, or where nothing is recorded, refuses nothing", async () => {
  for (const [strict, args] of [[false, ["list"]], [true, ["pause"]]]) {
    using box = new Sandbox();
    addWorkflow(box, SHIP, { strict });
    const talk = new Conversation(box);
    await talk.ask("ship it");
    await box.mo(args);
    assert.equal((await talk.attempt(commit)).output, undefined);
  }
});

Deno.test("saving a command's output or clearing a folder is no edit that an after check is about", async () => {
  using box = new Sandbox();
  enforce(box, { "Test what you change.": { after: "Edit", needs: "test" } });
  const tidying = ["npm test | tee test.out", "npm test > results.json", "rm -rf coverage"].map(bash);
  assert.equal((await new Conversation(box).turn("fix it", [change, ...tidying]).stop()).notice, "");
  assert.match((await new Conversation(box).turn("fix it", [test, bash("rm a.ts")]).stop()).notice, /`test`/);
});
