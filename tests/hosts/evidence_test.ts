// What is read from a transcript about outcomes, remarks and whose words a prompt is.
import assert from "node:assert/strict";
import { requestsIn } from "../../lib/hosts/requests.ts";
import { Transcript } from "../../lib/hosts/transcript.ts";
import { actionsOf } from "../../lib/turns/tool_call.ts";
import { agent, bash, Conversation, edit, read } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const requests = async (path) => (await Array.fromAsync(requestsIn(new Transcript(path)))).map(({ turn }) => turn);
const ending = ({ outcome, error }) => error ? `${outcome}: ${error}` : outcome;
const failing = (use, output) => ({ ...use, error: true, output });
const REJECTED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

Deno.test("Claude Code: each use has its outcome, and the person's words have their place", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).user("release it");
  talk.calls(failing(bash("pytest"), "Exit code 127\nbash: pytest: command not found"));
  talk.line({ type: "attachment", attachment: { type: "queued_command", prompt: "use uv" } });
  talk.calls(bash("uv run pytest"), { name: "TodoWrite", input: {} });
  talk.calls(failing(bash("git push"), `${REJECTED}never push to main`));
  talk.calls({
    name: "AskUserQuestion",
    input: {},
    output: 'User has answered your questions: "Which remote?"="fork". Go on.',
  });
  talk.calls(failing(edit("a"), "<tool_use_error>File has not been read yet.\nRead it.</tool_use_error>"));
  talk.calls(failing(bash("make docs"), "[Request interrupted by user for tool use]"));
  const [turn] = await requests(talk.path);
  assert.deepEqual(turn.calls.map(ending), [
    "failed: bash: pytest: command not found",
    "ok",
    "denied",
    "failed: File has not been read yet.",
    "interrupted",
  ]);
  assert.deepEqual(turn.remarks, [
    { kind: "steering", text: "use uv", after: 1 },
    { kind: "denial", text: "never push to main", after: 3 },
    { kind: "answer", text: "fork", question: "Which remote?", after: 3 },
  ]);
  assert.equal(turn.modelCalls, 6);
});

Deno.test("a turn waits for its agents and not for a server, and a background command ends as its report says", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).user("start");
  const report = (id, status) => `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>`;
  const state = async () => (await requests(talk.path)).map((turn) => [turn.awaitsAgents, ...turn.calls.map(ending)]);
  talk.calls({ ...bash("npm run dev"), result: { backgroundTaskId: "b1" } });
  assert.deepEqual(await state(), [[undefined, "unknown"]]);
  talk.calls({ ...agent("Explore"), result: { isAsync: true, agentId: "a1" } });
  assert.deepEqual(await state(), [[true, "unknown", "unknown"]]);
  talk.user(report("a1", "completed")).user(report("b1", "failed")).say("It crashed.");
  assert.deepEqual(await state(), [[undefined, "failed", "ok"]]);
});

Deno.test("a short answer joins the request that asked, in any language, and a new request does not", async () => {
  using box = new Sandbox();
  const joins = async (question, prompt, steps = [edit("b.ts")]) => {
    const talk = new Conversation(box).turn("tidy the parser", [read("p.ts"), edit("p.ts")], question);
    return (await requests(talk.turn(prompt, steps).path)).length === 1;
  };
  for (
    const [question, answer, steps] of [
      ["残りも直しますか？", "はい、お願いします"],
      ["¿Sigo con el resto?", "sí, adelante"],
      ["Продолжить?", "да, давай"],
      ["계속할까요?", "네, 진행해 주세요"],
      ["Devam edeyim mi?", "evet"],
      ["Shall I do the rest?", "yes, go on", []],
      ["Which store?\n1. Postgres\n2. SQLite", "use sqlite"],
      ["Want me to push?", "no, leave it", []],
      ["Want me to commit?", "yes", [bash("git commit -m x")]],
      ["Want me to commit?", "yes, commit it", [bash("git commit -m x")]],
      ["Which branch shall I push to, main or next?", "next", [bash("git push origin next")]],
    ]
  ) assert.ok(await joins(question, answer, steps), answer);
  for (
    const [question, request, steps] of [
      ["Anything else?", "commit and push", [bash("git commit -m x && git push")]],
      ["Anything else?", "push", [bash("git push")]],
      ["Want me to commit?", "commit", [bash("git commit -m x")]],
      ["Ready to push and open a PR?", "push, and open the PR", [bash("git push && gh pr create")]],
      ["Shall I open a PR?", "open a PR", [bash("gh pr create")]],
      ["要我提交吗？", "提交吧", [bash("git commit -m x")]],
      ["コミットしますか？", "コミットして", [bash("git commit -m x")]],
      ["Shall I do the rest?", "translate the menu labels"],
      ["Shall I do the rest?", "why is it slow?"],
      ["Shall I do the rest?", "/review"],
      ["It is at https://example.com/a?b=1 now.", "sqlite"],
    ]
  ) assert.ok(!await joins(question, request, steps), request);
});

Deno.test("Claude Code: a model's cd does not move the conversation, and resuming elsewhere does", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (const cwd of ["D:\\work\\shop", "d:\\work\\shop\\api", "D:\\work\\shopping"]) {
    talk.cwd = cwd;
    talk.turn("check it", [bash("npm test")]);
  }
  assert.deepEqual((await requests(talk.path)).map(({ cwd, calls }) => [cwd, calls[0].folder]), [
    ["D:\\work\\shop", undefined],
    ["D:\\work\\shop", "api"],
    ["D:\\work\\shopping", undefined],
  ]);
});

const event = (payload) => ({ type: "event_msg", payload });
const response = (payload) => ({ type: "response_item", payload });
const said = (role, text) => response({ type: "message", role, content: [{ text }] });
const call = (name, input, output, call_id = crypto.randomUUID()) => [
  response(
    name === "exec"
      ? { type: "custom_tool_call", name, call_id, input }
      : { type: "function_call", name, call_id, arguments: JSON.stringify(input) },
  ),
  response({ type: "function_call_output", call_id, output }),
];
const task = (id, prompt, ...lines) => [
  event({ type: "task_started", turn_id: id }),
  said("user", prompt),
  event({ type: "user_message", message: prompt }),
  ...lines,
  said("assistant", "Done."),
  event({ type: "task_complete" }),
];
const meta = { type: "session_meta", payload: { cwd: "/app", git: { repository_url: "https://example.com/app" } } };
const rollout = (box, lines) => box.write("r.jsonl", lines.map((line) => `${JSON.stringify(line)}\n`).join(""));

Deno.test("Codex: outcomes come from exit codes, later polls, printed results and refusals", async () => {
  using box = new Sandbox();
  const printed = (exit_code, output) => JSON.stringify({ chunk_id: "1", exit_code, output });
  const script = (...commands) => commands.map((cmd) => `text(await tools.exec_command({cmd: "${cmd}"}));`).join("\n");
  const done = "Script completed\nWall time 1 seconds\nOutput:\n";
  const lines = task(
    "1",
    "check",
    ...call("exec_command", { cmd: "cargo test" }, "Process running with session ID 7\nOutput:\n"),
    ...call("write_stdin", { session_id: 7 }, "Process exited with code 101\nOutput:\nerror: no test target"),
    ...call("exec", script("make a", "make b"), done + printed(0, "fine") + printed(2, "x\nfatal: no b\n")),
    ...call("exec", script("make c"), "Script running with cell ID 3\nOutput:\n"),
    ...call("wait", { cell_id: "3" }, `${done}zsh:1: command not found: make`),
    ...call("exec", script("make lint"), `${done}SESSION_ID=8`),
    ...call("exec", "tools.write_stdin({session_id:8})", `${done}{"chunk_id":"2","exit_code":1}\nerror: unused`),
    ...call("shell", { command: ["git", "push"] }, "exec command rejected by user"),
    ...call("shell", { command: ["make", "d"] }, '{"output":"built","metadata":{"exit_code":0}}'),
    ...call(
      "request_user_input",
      { questions: [{ id: "a", question: "Tag it?" }] },
      '{"answers":{"a":{"answers":["No"]}}}',
    ),
    ...call("exec_command", { cmd: "make e" }, "Wall time: 2 seconds\naborted by user"),
  );
  const [turn] = await requests(rollout(box, [meta, ...lines]));
  assert.deepEqual(turn.calls.map(ending), [
    "failed: error: no test target",
    "ok",
    "failed: fatal: no b",
    "unknown: zsh:1: command not found: make",
    "failed: error: unused",
    "denied: exec command rejected by user",
    "ok",
    "interrupted",
  ]);
  assert.deepEqual(turn.remarks, [{ kind: "answer", text: "No", question: "Tag it?", after: 7 }]);
  assert.equal(turn.modelCalls, 12);
});

Deno.test("Codex: a refusal ends a script, so what came after it never ran", async () => {
  using box = new Sandbox();
  const script = (...commands) => commands.map((cmd) => `text(await tools.exec_command({cmd: "${cmd}"}));`).join("\n");
  const ended = async (source, output) => {
    const lines = task("1", "ship", ...call("exec", source, `Script failed\nWall time 1 seconds\nOutput:\n${output}`));
    const [turn] = await requests(rollout(box, [meta, ...lines]));
    return turn.calls.map(({ operations, outcome }) => `${operations[0].action} ${outcome}`).join(", ");
  };
  const [commit, blocked] = ["git commit -m x", "Script error:\nCommand blocked by PreToolUse hook: no"];
  const passed = `${JSON.stringify({ chunk_id: "1", exit_code: 0, output: "fine" })}\n`;
  assert.equal(await ended(script(commit, "git push"), blocked), "git commit denied");
  assert.equal(await ended(script("git status", commit, "git push"), blocked), "git status unknown, git commit denied");
  assert.equal(await ended(script("npm test", commit, "git push"), passed + blocked), "test ok, git commit denied");
  assert.equal(
    await ended(script(commit, "git push", "gh pr create"), `${blocked}. Command: git push`),
    "git commit unknown, git push denied",
  );
  const patch = 'await tools.apply_patch("*** Update File: a.ts\\n");';
  assert.equal(await ended(patch + script(commit), "Script error:\napply_patch verification failed"), "Edit failed");
});

Deno.test("Codex: looking at the clock or at its own context is no action", async () => {
  using box = new Sandbox();
  const lines = task(
    "1",
    "look it up",
    ...call("exec", "await tools.clock__curr_time({}); await tools.clock__sleep({}); await tools.view_image({});", ""),
    ...["curr_time", "get_context_remaining", "new_context"].flatMap((name) => call(name, {}, "")),
  );
  assert.deepEqual(actionsOf((await requests(rollout(box, [meta, ...lines])))[0]), ["Read"]);
});

Deno.test("Codex: a rollout without prompt events, without command items, or of both formats loses nothing", async () => {
  using box = new Sandbox();
  const linesOf = (name) =>
    Deno.readTextFileSync(`${ROOT}/tests/fixtures/codex/${name}.jsonl`).trim().split("\n").map((line) =>
      JSON.parse(line)
    );
  const briefs = async (lines) =>
    (await requests(rollout(box, lines))).map((
      { id, prompt, calls },
    ) => [id, prompt, calls.map(({ action }) => action)]);
  const [legacy, current] = [linesOf("legacy-0.144"), linesOf("direct-tools-parallel")];
  const [old, recent] = [await briefs(legacy), await briefs(current)];
  assert.deepEqual([old.length, recent.length], [2, 1]);
  assert.deepEqual(await briefs(legacy.filter(({ payload }) => payload.type !== "user_message")), old);
  assert.deepEqual(await briefs(current.filter(({ payload }) => payload.item?.type !== "CommandExecution")), recent);
  assert.deepEqual(await briefs([...legacy, ...current.slice(1)]), [...old, ...recent]);
  assert.deepEqual(await briefs([current[0], ...legacy.slice(1)]), old);
});

Deno.test("Codex: rolled-back turns are gone, and a turn resumed elsewhere has its own folder and no origin", async () => {
  using box = new Sandbox();
  const back = event({ type: "thread_rolled_back", num_turns: 1 });
  const moved = { type: "turn_context", payload: { cwd: "/other" } };
  const lines = [
    meta,
    ...task("1", "one"),
    ...task("2", "tow"),
    back,
    ...task("3", "twoo"),
    back,
    ...task("4", "two", moved),
  ];
  assert.deepEqual((await requests(rollout(box, lines))).map(({ prompt, cwd, origin }) => [prompt, cwd, origin]), [
    ["one", "/app", "https://example.com/app"],
    ["two", "/other", undefined],
  ]);
});

Deno.test("out of time, each reading gets further and no turn is lost, even with a 30 MB prompt", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("first", [edit("a")]).turn(`second ${"log line\n".repeat(3_000_000)}`, [
    edit("b"),
  ])
    .turn("third", [edit("c")]);
  const seen = new Set();
  for (let from = { offset: 0, line: 0, facts: {} }; from && seen.size < 3;) {
    const transcript = new Transcript(talk.path, { from, deadline: 0 });
    for await (const { turn } of transcript.turns()) seen.add(turn.prompt.split(" ", 1)[0]);
    assert.ok(!transcript.abandonedAt || transcript.abandonedAt.offset > from.offset);
    from = transcript.abandonedAt;
  }
  assert.deepEqual([...seen], ["first", "second", "third"]);
});
