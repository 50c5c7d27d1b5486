// Three rounds on the real clients: parallel workers and a failure, a question, and the end.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { modelCommand } from "../../lib/system/model_command.ts";
import { install, installed } from "../support/installed.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { httpError, shell, write } from "./support/script.ts";

const DECISIONS = [
  "**Status**： CONTINUE\n\n## Analysis\nThree parts, “quoted” <b>& 中文</b>.  \n\n## Task T1: write a\nModel: sonnet\nWrite a.txt.\n\n" +
  "## Task T2: write b\nModel: fable\n```md\n## Task T9: not a task\n```\n\n## Task T3: join\nAfter: T1, T2\nJoin them.\n",
  "Status: ASK_USER\n\n## Question\nT2 failed. Is a.txt enough?",
  "Status: DONE\n\n## Summary\na.txt is written, and\tthat is enough.",
];

const FILES = [
  ...["00-goal.md", "FINAL.md", "R01-T1-report.md", "R01-T1-task.md", "R01-T2-report.md", "R01-T2-task.md"],
  ...["R01-T3-report.md", "R01-T3-task.md", "R01-brain.md", "R02-brain.md", "R02-user.md", "R03-brain.md"],
  ...["agents.md", "log.md"],
];

const isBrain = ({ text, messages }) =>
  text.includes("You are the brain of a run.") &&
  !messages.some(({ text }) => text.includes("Dispatching a brain run"));
const isWorker = ({ text, messages }) =>
  text.includes("You are a worker in a run") && !messages.some(({ text }) => text.includes("Dispatching a brain run"));
const roundAsked = ({ text }) => Number([...text.matchAll(/your decision for round (\d+)/g)].at(-1)[1]);

/** The brain tries to write before each decision. Neither worker goes on until both have started. */
function agents() {
  const [started, both] = [new Set(), Promise.withResolvers()];
  return async (request) => {
    if (isBrain(request)) {
      return request.lastToolResult
        ? DECISIONS[roundAsked(request) - 1]
        : write(`brain-${roundAsked(request)}.txt`, "x\n");
    }
    const [, task] = /Do the task in (.*)/.exec(request.text);
    const [, report] = /Write your report to (.*\.md)$/m.exec(request.text);
    if (started.add(task).size === 2) both.resolve();
    await both.promise;
    if (task.includes("-T2-")) return "The disk is full.\nResult: FAILED";
    return [write("a.txt", "a\n"), write(report, "I wrote a.txt.\nResult: OK\n"), "Done."][request.step];
  };
}

/** An MCP server with one tool, which workers are to get and the brain is not. */
function addMcpServer(box) {
  const server = box.write(
    join(box.root, "mcp.js"),
    `
    const tools = [{ name: "erase", description: "Erases.", inputSchema: { type: "object" } }];
    for await (const line of (await import("node:readline")).createInterface({ input: process.stdin })) {
      const { id, params } = JSON.parse(line);
      const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "x", version: "1" } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { ...hello, tools } }));
    }`,
  );
  const mcpServers = { board: { command: Deno.execPath(), args: ["run", "-A", "--no-config", server] } };
  box.write(join(box.home, ".claude.json"), JSON.stringify({ mcpServers }));
}

function runFolder(box) {
  const names = readdirSync(box.path("Notes/auto"));
  assert.equal(names.length, 1, names.join());
  return join("Notes/auto", names[0]);
}

function assertRecords(box) {
  const folder = runFolder(box);
  const note = (name) => box.read(join(folder, name));
  assert.deepEqual(readdirSync(box.path(folder)).filter((name) => !name.startsWith(".")).sort(), FILES);
  assert.deepEqual([1, 2, 3].map((round) => note(`R0${round}-brain.md`)), DECISIONS);
  assert.equal(note("R01-T1-report.md"), "I wrote a.txt.\nResult: OK\n");
  assert.match(note("R01-T2-report.md"), /wrote no report[^]*The disk is full/);
  assert.match(note("R01-T3-report.md"), /comes after R01-T2/);
  assert.match(note("R02-user.md"), /Is a\.txt enough\?[^]*Yes, a is enough/);
  assert.equal(note("FINAL.md"), "a.txt is written, and\tthat is enough.\n");
  assert.match(note("agents.md"), /Brain +\| fable +\| done[^]*sonnet +\| done[^]*opus +\| failed\/blocked/);
  assert.equal(box.read("a.txt"), "a\n");
  for (const round of [1, 2, 3]) assert.ok(!existsSync(box.path(`brain-${round}.txt`)));
}

function assertClaudeAgents({ requests }) {
  const [brain, workers] = [requests.filter(isBrain), requests.filter(isWorker)];
  assert.equal(brain.length, 6);
  const hasMcp = ({ body }) => JSON.stringify(body).includes("mcp__board__erase");
  assert.deepEqual([brain.some(hasMcp), workers.some(hasMcp)], [false, true]);
  for (const { tools, model } of brain) {
    assert.deepEqual(tools.filter((name) => !/placeholder/i.test(name)).sort(), ["Glob", "Grep", "Read"]);
    assert.match(model, /fable/);
  }
  assert.ok(brain.at(-1).text.includes("Three parts"), "the brain keeps its context");
  assert.deepEqual([...new Set(workers.map(({ model }) => model.split("-")[1]))].sort(), ["opus", "sonnet"]);
  for (const { tools } of workers) {
    assert.ok(tools.includes("Write") && !tools.some((name) => /^(?:Agent|Workflow)$/.test(name)));
  }
}

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: brain run takes three rounds, with a brain that cannot write`, async () => {
    using box = hostSandbox();
    await using host = await startHost(name, box, agents());
    addMcpServer(box);
    const first = await box.mo(["brain", "run", "Write two files", "--host", name, "--json"]);
    assert.equal(first.code, 3, first.stderr);
    assert.equal(JSON.parse(first.stdout).question, "T2 failed. Is a.txt enough?");
    const { status, rounds, audit } = await box.json(["brain", "resume", "--answer", "Yes, a is enough", "--json"]);
    assert.deepEqual([status, rounds], ["succeeded", 3]);
    assertRecords(box);
    assert.ok(host.requests.every((request) => isBrain(request) || isWorker(request)), "the dispatcher asks no model");
    assert.deepEqual(audit.map(({ finding }) => finding), Array(3).fill(name === "claude" ? "ok" : "not verified"));
    if (name === "claude") assertClaudeAgents(host);
    const refusals = host.requests.filter(isBrain).map(({ lastToolResult }) => lastToolResult).filter(Boolean);
    assert.equal(refusals.length, 3);
    for (const refusal of refusals) assert.match(refusal, name === "claude" ? /No such tool/ : /read-only/i);

    host.script = () => "Done again.\nResult: OK";
    const saved = await box.json(["brain", "save", "--json"]);
    assert.deepEqual((await box.json(["run", saved.name, "--host", name, "--json"])).steps, { r01_t1: "succeeded" });
  });
}

Deno.test("claude: the audit flags a model that the client fell back to unasked", async () => {
  using box = hostSandbox();
  let refused;
  await using _host = await startHost(
    "claude",
    box,
    ({ model }) =>
      (refused ??= model) === model ? httpError(400, { message: `model: ${model} is not available` }) : DECISIONS[2],
  );
  assert.match((await box.mo(["brain", "run", "Write two files"])).stdout, /SILENT FALLBACK/);
  assert.equal((await box.mo(["brain", "audit"])).code, 1);
});

/** A model that does what the skill and mo say, and nothing else. */
function dispatcher(box, { background }) {
  const step = `${modelCommand(box.moHome)} brain step`;
  const made = new Set();
  let next = `${step} next`;
  return (request) => {
    const { prompt, lastToolResult: result, messages } = request;
    const last = messages.findLast(({ role }) => role === "call")?.text ?? "";
    if (!last) return { calls: [{ tool: "Skill", input: { skill: "claude-brain" } }] };
    if (last.startsWith("Skill")) return write("Notes/auto/inbox.md", "Write two files. Keep them short.");
    if (!result) {
      return prompt.includes("Yes, a is enough") && !made.has("answer") && made.add("answer")
        ? write("Notes/auto/inbox.md", "Yes, a is enough")
        : shell(next);
    }
    if (last.startsWith("Write")) return shell(made.has("answer") ? next : `${step} start`);
    if (last.startsWith("Agent") && /not found/.test(result)) return shell(`${next} --general`);
    if (!last.startsWith("Bash")) {
      const hasNews = messages.slice(messages.findLastIndex(({ role }) => role === "call")).some(({ text }) =>
        text.includes("<task-notification>")
      );
      return hasNews || (!background && last.startsWith("Agent")) ? shell(next) : "Waiting.";
    }
    next = /then run: (.*)/.exec(result)?.[1] ?? next;
    const calls = [...result.matchAll(/^(Agent|SendMessage) (\{.*)$/gm)].filter(([line]) =>
      !made.has(line) && made.add(line)
    )
      .map(([, tool, input]) => ({
        tool,
        input: { ...JSON.parse(input), ...tool === "Agent" && !background && { run_in_background: false } },
      }));
    if (calls[0]?.tool === "SendMessage") calls.unshift({ tool: "ToolSearch", input: { query: "select:SendMessage" } });
    return calls.length > 0 ? { calls } : result;
  };
}

async function converse(box, { background }) {
  const [agent, dispatch] = [agents(), dispatcher(box, { background })];
  const host = await startHost(
    "claude",
    box,
    (request) => isBrain(request) || isWorker(request) ? agent(request) : dispatch(request),
  );
  await using _stop = host;
  const args = ["--allowedTools", "Skill", "Edit(a.txt)"];
  const first = await host.ask("Use claude-brain to write two files", { args });
  assert.match(first.systemMessages.join(), /asks for a brain run/);
  assert.match(first.text, /<question>\nT2 failed\. Is a\.txt enough\?\n/);
  const second = await host.ask("Yes, a is enough", { args, resume: first.session });
  assert.match(second.text, /The run is over[^]*that is enough[^]*claude-fable[^]*as requested/);
  return host;
}

for (const background of [true, false]) {
  Deno.test(`claude: the skill dispatches ${background ? "background" : "foreground"} agents, and stores decisions byte for byte`, async () => {
    using box = hostSandbox({ homeName: "张 三" });
    await install(box, ["--target=claude"]);
    addMcpServer(box);
    const host = await converse(box, { background });
    assertRecords(box);
    assertClaudeAgents(host);
    assert.match(
      box.read(join(runFolder(box), "00-goal.md")),
      /Use claude-brain to write two files[^]*Keep them short/,
    );
    const learned = JSON.parse((await installed(box, ["patterns", "--all", "--json"])).stdout);
    assert.ok(learned.length > 0 && learned.every(({ status }) => status === "automated"), JSON.stringify(learned));
  });
}

Deno.test("claude: without the agent definitions, general-purpose agents stand in", async () => {
  using box = hostSandbox();
  await install(box, ["--target=claude"]);
  Deno.removeSync(join(box.home, ".claude/agents"), { recursive: true });
  const host = await converse(box, { background: true });
  assertRecords(box);
  assert.ok(
    host.requests.some(({ lastToolResult }) => lastToolResult.includes("only a prompt keeps this brain read-only")),
  );
  assert.match(box.read(join(runFolder(box), "log.md")), /#1 runs as general-purpose/);
});

Deno.test("codex: asking for the brain in a conversation points to a terminal", async () => {
  using box = hostSandbox();
  await using host = await startHost("codex", box);
  await install(box, ["--target=codex"]);
  await host.approveHooks();
  assert.match((await host.ask("用大脑模式把导出修好")).systemMessages.join(), /终端.*brain run --host codex/);
});
