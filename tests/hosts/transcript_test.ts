import assert from "node:assert/strict";
import { zstdCompressSync } from "node:zlib";
import { MAX_LINE_BYTES } from "../../lib/hosts/records.ts";
import { requestsIn } from "../../lib/hosts/requests.ts";
import { SubagentUsage } from "../../lib/hosts/subagent_usage.ts";
import { Transcript } from "../../lib/hosts/transcript.ts";
import { signatureOf } from "../../lib/turns/signature.ts";
import { CHILD_TAG, offerTag } from "../../lib/turns/tags.ts";
import { agent, bash, Conversation, edit, read } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const fixture = (name) => `${ROOT}/tests/fixtures/${name}.jsonl`;
const turnsOf = async (path) => (await Array.fromAsync(new Transcript(path).turns())).map(({ turn }) => turn);
const brief = ({ prompt, calls }) => `${prompt}: ${signatureOf(calls)}`;
const briefs = async (path) => (await turnsOf(path)).map(brief);
const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

Deno.test("Claude Code: calls of one message are parallel, and its tokens count once", async () => {
  const turns = await turnsOf(fixture("claude/multi-turn-parallel"));
  assert.deepEqual(turns.map(brief), [
    "Fix the bug in add(): Read|Read|Search → Edit → test",
    "再写一条变更记录: Edit",
    "thanks: agent",
  ]);
  assert.deepEqual([turns[0].tokens, turns[0].toolCalls], [4 * 120, 5]);
});

Deno.test("Claude Code: skills, steering, Esc, !commands, notifications and compaction fall in the right turns", async () => {
  const turns = await turnsOf(fixture("claude/interactive-skill-queue-interrupt-compact"));
  assert.deepEqual(
    turns.map((
      { prompt, automated, interrupted, remarks, reply },
    ) => [prompt, automated ?? interrupted ?? remarks[0]?.text ?? reply]),
    [
      ["/greet Ada", true],
      ["Use the greeting skill", "Hello, Bob."],
      ["Run the slow job", "also check the README"],
      ["Run the very slow job", true],
      ["Start it in the background", "The background job ended."],
      ["Create a file", turns[5].reply],
      ["Carry on", "Nothing is left to do."],
    ],
  );
  assert.equal(turns[3].reply, "", "the answer to a !command belongs to no turn");
});

Deno.test("Claude Code: a subagent's hand-back continues its turn, and its own file has none", async () => {
  assert.deepEqual(await briefs(fixture("claude/auto-mode-handback")), ["Investigate add(): Explore"]);
  assert.deepEqual(await briefs(fixture("claude/background-subagent/subagents/agent-a33d8cf02951671c8")), []);
});

Deno.test("a subagent's usage is added from its own file, on both hosts", async () => {
  const path = fixture("claude/background-subagent");
  assert.deepEqual(new SubagentUsage(path).during((await turnsOf(path))[0]).toolCalls, 1);

  using box = new Sandbox();
  const parent = box.write("day/parent.jsonl", Deno.readFileSync(fixture("codex/subagent-parent")));
  const [turn] = await turnsOf(parent);
  box.write(`day/rollout-${turn.subagents[0]}.jsonl`, Deno.readFileSync(fixture("codex/subagent-child-forked")));
  assert.deepEqual(new SubagentUsage(parent).during({ ...turn, timestamp: "2000" }), {
    tokens: 240,
    toolCalls: 1,
    modelCalls: 2,
  });
});

Deno.test("background work belongs to the request that started it, even after a later one", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).user("investigate");
  const [id] = talk.calls({ ...agent("Explore"), result: { isAsync: true } });
  talk.say("Started.").turn("meanwhile, list the files", [bash("ls")]);
  talk.user(`<task-notification>\n<tool-use-id>${id}</tool-use-id>\n</task-notification>`).calls(edit("a.ts"));
  assert.deepEqual(await briefs(talk.path), ["investigate: Explore → Edit", "meanwhile, list the files: Search"]);
});

Deno.test("prompts that no person wrote, or that no model answered, are not turns", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box)
    .user("<command-name>/model</command-name>").user("<local-command-stdout>Set</local-command-stdout>")
    .user("<task-notification>done</task-notification>").say("Noted.")
    .user("Stop hook feedback: go on", { isMeta: true }).say("Going on.")
    .user("mo yes").user("never answered")
    .line({ type: "assistant", isApiErrorMessage: true, message: { model: "<synthetic>", content: "Overloaded" } })
    .user([{ type: "image" }]).say("A cat.");
  assert.deepEqual(await briefs(talk.path), [": agent"]);
  assert.deepEqual(
    await briefs(new Conversation(box).turn(`${CHILD_TAG}\nwork`, [edit("a")]).turn("more", [edit("b")]).path),
    [],
  );
});

Deno.test("text beside a tool result steers the turn and starts none", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).user("look").say("Looking.").user([{ type: "tool_result" }, {
    type: "text",
    text: "in src",
  }]);
  assert.deepEqual((await turnsOf(talk.say("Found.").path)).map(({ remarks }) => remarks.map(({ text }) => text)), [[
    "in src",
  ]]);
});

Deno.test("an offer and the start of a run are read from the transcript", async () => {
  using box = new Sandbox();
  const offer = { workflow: "ship", own: true };
  const text = `${offerTag(offer)}\n规则\n</mo>`;
  const talk = new Conversation(box).user("ship it")
    .line({ type: "attachment", attachment: { type: "hook_additional_context", content: [`${text}\nAnother hook.`] } });
  talk.calls(bash("'/home/a b/.mo/bin/mo' step start ship"));
  talk.calls(edit(`${box.project}/.mo/runs/1/out.md`));
  const [turn] = await turnsOf(talk.path);
  assert.deepEqual([turn.offer, turn.started, turn.calls], [{ ...offer, text, size: text.length + 4 }, "ship", []]);
});

Deno.test("a go-ahead and a retry after an interruption are joined to their request", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("tidy the parser", [read("p.ts")], "Shall I?").turn("yes, go on", [
    edit("p.ts"),
  ])
    .turn("deploy the site", [bash("make build")]).user("[Request interrupted by user]")
    .turn("deploy the site to staging", [bash("make deploy")]).turn("thanks");
  const requests = await Array.fromAsync(requestsIn(new Transcript(talk.path)));
  assert.deepEqual(requests.map(({ turn }) => brief(turn)), [
    "tidy the parser: Read → Edit",
    "deploy the site: build → deploy",
    "thanks: agent",
  ]);
});

Deno.test("damaged, oversized and half-written lines are skipped and counted; unknown ones are passed over", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).raw("\ufeff").user("first\u2028line").raw('not json\n[1]\n\n{"a":1}{"b":2}\r\n')
    .line({ type: "from-the-future" }).raw(`"${"x".repeat(MAX_LINE_BYTES)}"\n`).say("Read.").raw(
      '{"type":"user","mess',
    );
  const transcript = new Transcript(talk.path);
  assert.deepEqual((await Array.fromAsync(transcript.turns())).map(({ turn }) => turn.prompt), ["first\u2028line"]);
  assert.equal(transcript.skippedLines, 5);
});

Deno.test("Codex: current and legacy rollouts, direct and code mode, give the same turns", async () => {
  const [direct, scripted] = await briefs(fixture("codex/legacy-0.144"));
  assert.equal(scripted, "fix the add bug: Read|Search|Search → test → Edit → test");
  assert.equal((await briefs(fixture("codex/code-mode-two-turns")))[0], scripted);
  assert.equal(direct, "repair add directly: Read|Search → test → Edit → Edit → docs.lookup → test");
  assert.deepEqual(await briefs(fixture("codex/direct-tools-parallel")), [direct]);
});

Deno.test("Codex: failures and tokens are the same in both formats", async () => {
  const effort = ({ calls, tokens }) => [calls.filter(({ outcome }) => outcome === "failed").length, tokens];
  assert.deepEqual(effort((await turnsOf(fixture("codex/legacy-0.144")))[1]), [1, 600]);
  assert.deepEqual(effort((await turnsOf(fixture("codex/code-mode-two-turns")))[0]), [1, 600]);
});

Deno.test("Codex: an interrupt is noted, and subagents, !commands and unanswered prompts are no turns", async () => {
  const turns = await turnsOf(fixture("codex/tui-interrupt-steer"));
  assert.deepEqual(turns.map((turn) => [brief(turn), turn.interrupted]), [["hello: agent", undefined], [
    "be slow: Read",
    true,
  ]]);
  assert.deepEqual(await briefs(fixture("codex/subagent-parent")), ["fork a subagent: Agent"]);
  assert.deepEqual(await briefs(fixture("codex/subagent-child-forked")), []);
});

Deno.test("Codex: the oldest rollouts have no envelope and older tool names", async () => {
  using box = new Sandbox();
  const user = (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const path = box.write(
    "old.jsonl",
    jsonl([
      { id: "1", timestamp: "2025-07-01T10:00:00Z", instructions: null },
      { record_type: "state" },
      user("<environment_context><cwd>/app</cwd></environment_context>"),
      user("run the tests"),
      { type: "function_call", name: "shell", call_id: "a", arguments: '{"command":["bash","-lc","npm test"]}' },
      { type: "function_call_output", call_id: "a", output: "ok" },
      { type: "local_shell_call", call_id: "b", action: { command: ["git", "commit", "-m", "a b"] } },
      user("run the tests"),
      { type: "function_call", name: "shell_command", call_id: "c", arguments: '{"command":"make test"}' },
    ]),
  );
  const turns = await turnsOf(path);
  assert.deepEqual(turns.map(brief), ["run the tests: test → git commit", "run the tests: test"]);
  assert.notEqual(turns[0].id, turns[1].id);
});

Deno.test("Codex: a compressed rollout reads like the plain one, and a damaged one does not throw", async () => {
  using box = new Sandbox();
  const plain = fixture("codex/code-mode-two-turns");
  const packed = zstdCompressSync(Deno.readFileSync(plain));
  assert.deepEqual(await turnsOf(box.write("a.jsonl.zst", packed)), await turnsOf(plain));
  const damaged = new Transcript(box.write("b.jsonl.zst", "not an archive"));
  assert.deepEqual([await Array.fromAsync(damaged.turns()), damaged.skippedLines], [[], 1]);
});

Deno.test("reading from a turn's bookmark gives that turn and the later ones again", async () => {
  for (
    const name of [
      "claude/interactive-skill-queue-interrupt-compact",
      "codex/legacy-0.144",
      "codex/code-mode-two-turns",
    ]
  ) {
    const all = await Array.fromAsync(new Transcript(fixture(name)).turns());
    for (const [at, { start }] of all.entries()) {
      const again = await Array.fromAsync(new Transcript(fixture(name), { from: start }).turns());
      // Codex names the branch only at the head of its file.
      const plain = (turns) =>
        JSON.stringify(turns.map(({ turn }) => turn), (key, value) => key === "branch" ? "" : value);
      assert.deepEqual(JSON.parse(plain(again)), JSON.parse(plain(all.slice(at))));
    }
  }
});

Deno.test("a Codex command keeps its working folder, in the legacy and the current format", async () => {
  using box = new Sandbox();
  const event = (payload) => ({ type: "event_msg", payload });
  const item = (item) => event({ type: "item_completed", item });
  const call = { type: "function_call", name: "exec_command", arguments: '{"cmd":"make","workdir":"C:/app/前端"}' };
  const formats = {
    legacy: [event({ type: "user_message", message: "build" }), { type: "response_item", payload: call }],
    paginated: [
      item({ type: "UserMessage", content: "build" }),
      item({ type: "CommandExecution", command: ["make"], cwd: encodeURI("file:///C:/app/前端") }),
    ],
  };
  for (const [history_mode, lines] of Object.entries(formats)) {
    const meta = { type: "session_meta", payload: { cwd: "C:\\app", history_mode } };
    const [turn] = await turnsOf(box.write("t.jsonl", [meta, ...lines].map((line) => JSON.stringify(line)).join("\n")));
    assert.equal(turn.calls[0].operations[0].command, "cd 前端 && make");
  }
});

Deno.test("turns have the ids that the first release stored them under", async () => {
  const ids = {
    "claude/multi-turn-parallel": "39a34e1abcacfa66",
    "codex/legacy-0.144": "dd6f7f02703df69f",
    "codex/code-mode-two-turns": "22efc2c315597b20",
  };
  for (const [name, id] of Object.entries(ids)) assert.equal((await turnsOf(fixture(name)))[0].id, id);
});
