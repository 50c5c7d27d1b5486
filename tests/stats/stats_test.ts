import assert from "node:assert/strict";
import { agent, bash, commitAndPush, committing, Conversation } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { acceptOn, offered, written } from "./support.ts";

const status = bash("git status");
const failing = { ...bash("git push"), error: true };
const named = async (box, name) => (await box.json(["stats", name, "--json"])).workflows[0];

// In a test's conversation a message is 100 tokens, and each line comes a second after the last. A call is two lines,
// and the closing reply one. So n calls, one to a message, take 2n + 1 seconds and 100(n + 1) tokens.
async function shipped(box) {
  new Conversation(box, { day: "2026-03-02" })
    // 3 calls, 400 tokens, 7 s, no failure.
    .turn("commit and push", commitAndPush("a"))
    // 5 calls, 600 tokens, 11 s, 2 failures.
    .turn("please commit this and push it", [...commitAndPush("b"), failing, failing])
    // 4 calls, 500 tokens, 9 s, 1 failure.
    .turn("commit the changes, then push", [...commitAndPush("c"), failing])
    // 6 calls, of which 3 share a message that repeats its usage on each line: 500 tokens, 13 s, no failure.
    .turn("commit and push", [[status, status, status], ...commitAndPush("d")]);
  await acceptOn(box, "2026-03-10", "ship");

  // The offer adds a second, and starting the run a call.
  const talk = new Conversation(box, { day: "2026-03-20" });
  const action = bash("git commit -am x && git push");
  // 2 calls, 300 tokens, 6 s.
  offered(talk, "commit and push", "ship", { start: true, steps: [action] });
  // 3 calls, 400 tokens, 8 s. With its subagent's one message: 4 calls, 1,400 tokens.
  const delegating = new Conversation(box, { day: "2026-03-21" });
  offered(delegating, "commit and push", "ship", { start: true, steps: [agent("Explore"), action] });
  const message = { id: "m", usage: { input_tokens: 900, output_tokens: 100 } };
  const lines = [{ type: "text", text: "Looking." }, { type: "tool_use", name: "Read" }].map((block) =>
    JSON.stringify({
      type: "assistant",
      timestamp: "2026-03-21T00:00:05.500Z",
      message: { ...message, content: [block] },
    })
  );
  box.write(delegating.path.replace(".jsonl", "/subagents/agent-a.jsonl"), `${lines.join("\n")}\n`);
  // An offer that was not taken belongs to neither side.
  offered(talk, "commit and push", "ship", { steps: commitAndPush("e") });
  await box.mo(["scan"]);
  // 6 calls, 700 tokens, 14 s, 1 failure. It is read by the next scan.
  offered(talk, "commit and push", "ship", { start: true, steps: [status, status, action, failing, bash("git push")] });
}

Deno.test("stats gives the medians worked out for a fixture, and a loss as plainly as a gain", async () => {
  using box = new Sandbox();
  await shipped(box);
  const early = await named(box, "ship");
  assert.deepEqual([early.comparison, early.change, early.after.n], ["too_few", null, 2]);
  const screen = (await box.mo(["stats"])).stdout;
  assert.match(screen, /Too few requests to compare: 4 before and 2 after/);
  assert.doesNotMatch(screen, /%/);

  await box.mo(["scan"]);
  await box.mo(["record", "--signature", "Bash", "--family", "ship", "--matched", "ship"]);
  const ship = await named(box, "ship");
  // Before: calls 3 4 5 6, tokens 400 500 500 600, model calls 4 5 5 6, seconds 7 9 11 13, failures 0 0 1 2.
  assert.deepEqual(ship.before, {
    n: 4,
    n_tokens: 4,
    unmeasured: 0,
    tool_calls: 4.5,
    tokens: 500,
    model_calls: 5,
    duration_ms: 10_000,
    failures: 0.5,
  });
  // After: calls 2 4 6, tokens 300 700 1400, model calls 3 5 7, seconds 6 8 14, failures 0 0 1.
  assert.deepEqual(ship.after, {
    n: 3,
    n_tokens: 3,
    unmeasured: 1,
    tool_calls: 4,
    tokens: 700,
    model_calls: 5,
    duration_ms: 8000,
    failures: 0,
  });
  assert.deepEqual(ship.change, { tool_calls: -0.1111, tokens: 0.4, model_calls: 0, duration_ms: -0.2, failures: -1 });
  const { offers, offers_taken, starts, completions, unknown, bypassed, origin } = ship;
  assert.deepEqual([offers, offers_taken, starts, completions, unknown, bypassed, origin], [
    4,
    3,
    4,
    0,
    4,
    1,
    "learned",
  ]);
  const { stdout } = await box.mo(["stats"]);
  assert.match(stdout, /before \(n=4\) +after \(n=3\)\n +Tool calls +4\.5 +4 +11% less\n +Tokens +500 +700 +40% more/);
  assert.match(stdout, /1 request recorded without figures, 1 later request done without the workflow/);
  assert.match(stdout, /the tasks, the model and the code may differ too/);
});

Deno.test("a transcript without usage gives unknown tokens, not 0", async () => {
  using box = new Sandbox();
  const { path } = committing(box, 3);
  box.write(path, box.read(path).replace(/"usage":{.*?},/g, ""));
  await acceptOn(box, "2026-03-10", "ship");
  const talk = new Conversation(box, { day: "2026-03-20" });
  for (let i = 0; i < 3; i++) offered(talk, "commit and push", "ship", { start: true, steps: commitAndPush("x") });
  await box.mo(["scan"]);
  const { before, change } = await named(box, "ship");
  assert.deepEqual([before.n, before.n_tokens, before.tokens, change.tokens, change.tool_calls], [
    3,
    0,
    null,
    null,
    0.3333,
  ]);
  assert.match(
    (await box.mo(["stats"])).stdout,
    /Tokens +unknown +500\n[^]*tokens of 3 requests are not in the transcript/,
  );
});

Deno.test("starts and completions count headless runs, and a run in a conversation once", async () => {
  using box = new Sandbox();
  written(box, "tidy", ["tidy up"], { cmd: "git --version" });
  written(box, "broken", ["break it"], { cmd: "exit 1" });
  await box.mo(["run", "tidy", "--yes"]);
  await box.mo(["run", "broken", "--yes"]);
  const { run } = await box.json(["step", "start", "tidy", "now", "--json"]);
  await box.mo(["step", "done", run, "work"]);
  offered(new Conversation(box), "tidy up", "tidy", { start: true, steps: [bash("git --version")] });
  await box.mo(["scan"]);
  const { workflows } = await box.json(["stats", "--json"]);
  assert.deepEqual(
    workflows.map((one) => [one.name, one.starts, one.headless, one.completions, one.failed, one.after.n]),
    [["tidy", 2, 1, 2, 0, 1], ["broken", 1, 1, 0, 1, 0]],
  );
});

Deno.test("a starter and a workflow written by hand have no before", async () => {
  using box = new Sandbox();
  written(box, "tidy", ["tidy up"]);
  const talk = new Conversation(box);
  for (let i = 0; i < 3; i++) {
    offered(talk, "review my code", "code-review", { start: true, own: false, steps: [status] });
  }
  await box.mo(["scan"]);
  const { workflows } = await box.json(["stats", "--json"]);
  assert.deepEqual(workflows.map(({ name, origin, before, comparison }) => [name, origin, before, comparison]), [
    ["code-review", "starter", null, "no_before"],
    ["tidy", "written", null, "no_before"],
  ]);
  assert.match((await box.mo(["stats"])).stdout, /after \(n=3\)[^]*no before to compare with: it is built in/);
});

Deno.test("a workflow keeps its history when it is renamed in its file, or removed", async () => {
  using box = new Sandbox();
  committing(box, 3);
  const path = await acceptOn(box, "2026-03-10", "ship");
  offered(new Conversation(box, { day: "2026-03-20" }), "commit and push", "ship", { start: true });
  await box.mo(["scan"]);
  const brief = async () =>
    (await box.json(["stats", "--json"])).workflows.map((one) => [one.name, one.state, one.before.n, one.starts]);
  box.write(path, box.read(path).replace("name: ship", "name: send"));
  assert.deepEqual(await brief(), [["send", "active", 3, 1]]);
  Deno.removeSync(path);
  assert.deepEqual(await brief(), [["ship", "absent", 3, 1]]);
});

Deno.test("an empty memory gives a helpful screen, and a mistyped name a suggestion", async () => {
  using box = new Sandbox();
  const { code, stdout, stderr } = await box.mo(["stats"]);
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /^Rules\n +No rule is in force yet[^]*mo review[^]*No workflow has been/);
  const { workflows, findings } = await box.json(["stats", "--json"]);
  assert.deepEqual([workflows, findings], [[], []]);
  const mistyped = await box.mo(["stats", "code-reveiw"]);
  assert.equal(mistyped.code, 1);
  assert.match(mistyped.stderr, /code-review/);
});
