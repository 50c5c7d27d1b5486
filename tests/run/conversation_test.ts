import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { modelCommand } from "../../lib/system/model_command.ts";
import { Sandbox } from "../support/sandbox.ts";
import { router, step, yamlOf } from "../workflow/builders.ts";
import { agentStep, shellStep } from "./scripted.ts";

/** One conversation: its hooks, and the commands of its model. */
function conversation(box, { host = "claude", session = "one", cwd = box.project } = {}) {
  const env = { [host === "claude" ? "CLAUDE_CODE_SESSION_ID" : "CODEX_SESSION_ID"]: session };
  const hook = async (payload) => {
    const stdin = JSON.stringify({ session_id: session, cwd, ...payload });
    const reply = JSON.parse((await box.mo(["hook", "--host", host], { stdin, cwd })).stdout || "{}");
    assert.equal(reply.decision, undefined);
    return { notice: reply.systemMessage, context: reply.hookSpecificOutput?.additionalContext };
  };
  return {
    prompt: (prompt) => hook({ hook_event_name: "UserPromptSubmit", prompt }),
    stop: (more = {}) => hook({ hook_event_name: "Stop", ...more }),
    step: (...args) => box.json(["step", ...args, "--json"], { env, cwd }),
    async refusal(...args) {
      const { code, stderr } = await box.mo(["step", ...args], { env, cwd });
      assert.equal(code, 1);
      return stderr;
    },
  };
}

const SILENT = { notice: undefined, context: undefined };
const save = (box, steps) => box.write(join(box.moHome, "workflows", "sample.yaml"), yamlOf(steps));
const chain = [agentStep("a"), shellStep("b", "echo ran > ran", ["a"]), step("c", ["b"])];

Deno.test("a plain chain is handed out whole, takes two calls, and executes nothing", async () => {
  using box = new Sandbox();
  save(box, chain);
  const talk = conversation(box);
  const { run, next, instructions } = await talk.step("start", "sample");
  assert.deepEqual(next, ["a", "b", "c"]);
  assert.ok(instructions.includes(`\n${modelCommand(box.moHome)} step done ${run} a b c\n`), instructions);
  assert.equal((await talk.step("done", run, "a", "b", "c")).status, "succeeded");
  assert.deepEqual([existsSync(box.path("ran")), await talk.stop()], [false, SILENT]);
});

Deno.test("pitfall: when the model skips a step, the engine refuses and the run stays unfinished", async () => {
  using box = new Sandbox();
  save(box, chain);
  const talk = conversation(box);
  const { run } = await talk.step("start", "sample");
  assert.match(
    await talk.refusal("done", run, "a", "c"),
    /"c": it has not been reached. Do and report b first.*step next/,
  );
  const { status, next } = await talk.step("done", run, "a");
  assert.deepEqual([status, next], ["running", ["b", "c"]]);
  assert.match(await talk.refusal("done", run, "a"), /already done/);
  assert.match(await talk.refusal("done", run, "b", "--choice", "x"), /takes no --choice/);
  assert.match((await talk.stop()).notice, /"sample" has steps left \(b, c\)/);
});

Deno.test("the prompt reaches the run with no free text in a command, redacted, and is not kept after the turn", async () => {
  using box = new Sandbox();
  const [talk, other] = [conversation(box), conversation(box, { session: "two" })];
  const { context } = await talk.prompt(`fix the bug where "a" isn't $(b), with token ghp_${"a1B2".repeat(9)}`);
  await other.prompt("fix the bug in the other conversation");
  assert.doesNotMatch(context, /isn't/);
  const { instructions } = await talk.step("start", "bug-fix-workflow");
  assert.ok(instructions.includes(`fix the bug where "a" isn't $(b), with token [redacted]`), instructions);
  await Promise.all([talk.stop(), other.stop()]);
  assert.deepEqual(readdirSync(join(box.moHome, "requests")), []);
});

Deno.test("after a turn with no Stop, a run starts on the current prompt, or on none if that is exempt", async () => {
  using box = new Sandbox();
  const talk = conversation(box);
  const taskOfNewRun = async () => box.read(`.mo/runs/${(await talk.step("start", "code-review")).run}/task.txt`);
  await talk.prompt("fix the bug in the export");
  await talk.prompt("<task-notification>done</task-notification>");
  assert.equal(await taskOfNewRun(), "fix the bug in the export");
  await talk.prompt("never mind, look over the parser");
  assert.equal(await taskOfNewRun(), "never mind, look over the parser");
  await talk.prompt("something private --no");
  assert.equal(await taskOfNewRun(), "");
});

Deno.test("one command starts a run and reports the stretch that its offer held", async () => {
  using box = new Sandbox();
  save(box, [agentStep("a"), router("pick", ["a"], { left: "l", right: "r" }), step("l"), step("r")]);
  const talk = conversation(box);
  assert.deepEqual((await talk.step("start", "sample", "--done", "a", "pick", "--choice", "right")).next, ["r"]);
  const { status, steps } = await talk.step("start", "sample", "--done", "a", "--failed", "pick");
  assert.deepEqual([status, steps], ["failed", { a: "succeeded", pick: "failed", l: "blocked", r: "blocked" }]);
  assert.match(await talk.refusal("start", "sample", "--done", "l"), /not been reached.*step next \d/);
});

Deno.test("an unfinished run is told to the user in their language, and recalled once, in its own conversation", async () => {
  using box = new Sandbox();
  const [talk, other] = [conversation(box), conversation(box, { session: "two" })];
  await talk.prompt("帮我修个 bug，登录会崩溃");
  const { run } = await talk.step("start", "bug-fix-workflow");
  assert.deepEqual(await talk.stop({ background_tasks: [{ status: "running" }] }), SILENT);
  const { notice, context } = await talk.stop();
  assert.deepEqual([/还有步骤没做完（triage, /.test(notice), context], [true, undefined]);
  assert.deepEqual([await other.prompt("hello"), await other.stop()], [SILENT, SILENT]);
  assert.ok((await talk.prompt("继续")).context.includes(`step next ${run}`));
  assert.deepEqual([await talk.stop(), await talk.prompt("hello")], [SILENT, SILENT]);
  await talk.step("done", run, "triage", "--choice", "P2");
  assert.equal((await talk.step("cancel")).status, "cancelled");
  assert.deepEqual(await talk.stop(), SILENT);
});

Deno.test("another conversation or driver must take a run over before it steps it", async () => {
  using box = new Sandbox();
  save(box, [shellStep("a", "exit 1"), shellStep("b", "echo b", ["a"])]);
  const [first, second] = [conversation(box), conversation(box, { host: "codex", session: "two" })];
  const { run } = await first.step("start", "sample");
  assert.match(await second.refusal("done", run, "a"), /another conversation.*--resume/);
  await second.step("next", run, "--resume");
  await second.step("done", run, "a");
  assert.deepEqual(await first.stop(), SILENT);
  assert.equal((await box.json(["run", "--resume", run, "--yes", "--json"])).status, "succeeded");
  assert.deepEqual(await second.stop(), SILENT);
  assert.match(await second.refusal("done", run, "b"), /belongs to `mo run`/);
});

for (const ending of ["abandoned", "cancelled"]) {
  Deno.test(`a command that was handed out in a run then ${ending} is not repeated unasked, by either driver`, async () => {
    using box = new Sandbox();
    save(box, chain);
    const first = conversation(box);
    const { run } = await first.step("start", "sample");
    if (ending === "cancelled") await first.step("cancel");
    assert.match((await box.mo(["run", "--resume", run])).stderr, /command of b was cut off.*--yes/);
    const second = conversation(box, { session: "two" });
    assert.match((await second.step("next", run, "--resume")).instructions, /command of b was cut off.*Ask the user/);
    await second.step("fail", run, "a");
    assert.doesNotMatch((await second.step("next", run, "--resume")).instructions, /cut off/);
  });
}

Deno.test("a bash step gets its variables in the syntax of bash on every system", async () => {
  using box = new Sandbox();
  save(box, [shellStep("a", 'echo "$MO_INPUT" > "$MO_OUTPUTS/said"', [], { tool: "bash" })]);
  const { instructions } = await conversation(box).step("start", "sample", "a task");
  assert.match(instructions, /<variables>\nexport MO_OUTPUTS=[^\\\n]+\nexport MO_INPUT="\$\(cat [^\\\n]+\)"\n</);
});

Deno.test("agents are named in the host's own terms, and those side by side go out together", async () => {
  using box = new Sandbox();
  box.write(join(box.moHome, "config.json"), '{"codex_models":{"haiku":"gpt-small"}}');
  save(box, [
    agentStep("a", [], { agent_type: "Explore", model: "haiku" }),
    agentStep("b", [], { agent_type: "tdd-guide" }),
  ]);
  const said = async (host) => (await conversation(box, { host }).step("start", "sample")).instructions;
  assert.match(
    await said("claude"),
    /in parallel[^]*"Explore" and model "haiku"[^]*"tdd-guide" and model "sonnet".*"general-purpose"[^]*test first/,
  );
  assert.match(
    await said("codex"),
    /spawn_agent with agent_type "explorer" and model "gpt-small"[^]*"tdd-guide", and wait.*"worker"/,
  );
});

Deno.test("a choice outside the list is refused once and then fails the step", async () => {
  using box = new Sandbox();
  save(box, [{ ...router("pick", [], { yes: "a" }), on_failure: "why" }, step("a"), step("why")]);
  const talk = conversation(box);
  const { run } = await talk.step("start", "sample");
  assert.match(await talk.refusal("done", run, "pick", "--choice", "perhaps"), /none of the choices: yes/);
  assert.deepEqual((await talk.step("done", run, "pick")).steps, { pick: "failed", a: "blocked", why: "running" });
  assert.match((await talk.step("done", run, "why")).instructions, /It has failed.*\n- pick: /);
});

Deno.test("a question waits for the user, whose typed answer goes back round the loop", async () => {
  using box = new Sandbox();
  const talk = conversation(box);
  const { run } = await talk.step("start", "api-migration");
  assert.equal((await talk.step("done", run, "inventory", "plan")).status, "waiting");
  assert.match((await talk.stop()).notice, /waiting for your answer/);
  assert.doesNotMatch((await talk.prompt("change it: migrate API v2 first")).context, /step start/);
  for (const _ of [1, 2]) {
    assert.match(await talk.refusal("done", run, "approve", "--choice", "hm"), /one of: approve, changes/);
  }
  const file = box.write(`.mo/runs/${run}/answers/approve.md`, '{"feedback":"v2 first"}');
  const { next, instructions } = await talk.step("done", run, "approve", "--choice", "changes");
  assert.deepEqual([next, instructions.includes("v2 first"), existsSync(file)], [["plan"], true, false]);
});

Deno.test("a handed-in file is passed on, its Result line counts, and it must be in the run's folder", async () => {
  using box = new Sandbox();
  const agent = (id, before) => agentStep(id, before, { agent_type: "general-purpose" });
  save(box, [agent("a", []), agent("b", ["a"]), step("c", ["b"])]);
  const talk = conversation(box);
  const { run } = await talk.step("start", "sample");
  assert.match(await talk.refusal("done", run, "a", "--file", box.write(".env", "KEY=1")), /outside the run's folder/);
  const file = box.write(`.mo/runs/${run}/notes.txt`, "found `it`\nResult: OK");
  assert.match((await talk.step("done", run, "a", "--file", file)).instructions, /<output step="a">\nfound `it`\n</);
  box.write(`.mo/runs/${run}/answers/b.md`, "Result: FAILED - no tests");
  assert.deepEqual((await talk.step("done", run, "b", "c")).steps, { a: "succeeded", b: "failed", c: "blocked" });
});

Deno.test("a model cannot start a project's workflow that the user has not trusted", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/sample.yaml", yamlOf(chain));
  assert.match(await conversation(box).refusal("start", "sample"), /has not trusted it/);
});

Deno.test("where the root cannot be written, a run is kept in the subfolder and still found", async () => {
  using box = new Sandbox();
  for (const path of [".git/HEAD", ".mo/runs", "app/file"]) box.write(path, "");
  const talk = conversation(box, { host: "codex", cwd: box.path("app") });
  await talk.prompt("fix the bug in login");
  const { run } = await talk.step("start", "bug-fix-workflow");
  assert.ok(existsSync(box.path(`app/.mo/runs/${run}`)));
  assert.match((await talk.stop()).notice, /steps left/);
  assert.equal((await box.json(["runs", "--json"]))[0].run, run);
});

Deno.test("outside a repository, a model that has moved into a subfolder keeps its run", async () => {
  using box = new Sandbox();
  box.write("app/file", "");
  const [talk, moved] = [conversation(box), conversation(box, { cwd: box.path("app") })];
  await talk.prompt("write tests for the parser");
  const { run, next } = await moved.step("start", "write-tests");
  assert.match((await talk.stop()).notice, /steps left/);
  assert.equal((await moved.step("done", run, ...next)).status, "succeeded");
});
