import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { deniedFailure } from "../../lib/hosts/launch/failures.ts";
import { isSilentFallback } from "../../lib/hosts/launch/models.ts";
import { launcherFor } from "../../lib/hosts/launcher.ts";
import { CHILD_TAG } from "../../lib/turns/tags.ts";
import { eventually, isRunning } from "../support/processes.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { httpError, read, shell, write } from "./support/script.ts";

const ALL = ["claude", "codex", "codex-old"];
const CURRENT = ["claude", "codex"];

/** Declares a test for each client. Its body gets the sandbox, the host and a way to launch it. */
function test(clients, title, script, body) {
  for (const client of clients) {
    Deno.test(`${client}: ${title}`, async () => {
      using box = hostSandbox();
      await using host = await startHost(client, box, script);
      const launch = (prompt, request = {}) =>
        launcherFor(host.name, { codex_models: { haiku: "gpt-5.5" } }, box.env)
          .launch({ prompt, cwd: box.project, access: "edit", timeoutMs: 120_000, ...request });
      await body({ box, host, launch, client, isClaude: client === "claude" });
    });
  }
}

test(
  ALL,
  "each tool call is told as it starts",
  { "Work": [shell(`echo "it's" && ls`), write("src/a.txt", "a\n"), "Done."] },
  async ({ launch, isClaude }) => {
    const calls = [];
    await launch("Work", { onToolCall: (call) => calls.push(call) });
    const [run, edit] = isClaude ? ["Bash", "Write"] : ["Shell", "Edit"];
    assert.deepEqual(calls, [`${run} echo "it's" && ls`, `${edit} src/a.txt`]);
  },
);

async function addHook(box, host, event, command) {
  const file = join(box.home, `.${host.name}`, host.name === "claude" ? "settings.json" : "hooks.json");
  box.write(file, JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } }));
  await host.approveHooks();
}

/** Configures an MCP server that only notes that it was started. */
function addMcpServer(box, isClaude) {
  const started = join(box.root, "mcp-started");
  const config = join(box.home, ".codex", "config.toml");
  const mcpServers = { "my-docs": { command: "touch", args: [started] } };
  if (isClaude) box.write(join(box.home, ".claude.json"), JSON.stringify({ mcpServers }));
  else box.write(config, `${box.read(config)}\n[mcp_servers.my-docs]\ncommand = "touch"\nargs = ["${started}"]\n`);
  return started;
}

const ANSWER = "  完成。\n\n`done`\n";

test(ALL, "a worker edits the project, and a resume reports only its own usage", {
  "first": [write("a.txt", "a\n"), ANSWER],
}, async ({ box, host, launch, isClaude }) => {
  let early;
  const role = 'You are "careful".\n小心。';
  const first = await launch("first task", { model: "haiku", role, onSession: (id) => early = id });
  assert.deepEqual([first.failure, first.text, first.session, first.denials], [undefined, ANSWER, early, []]);
  assert.equal(box.read("a.txt"), "a\n");
  assert.equal(host.requests[0].prompt, `${CHILD_TAG}\nfirst task`);
  assert.ok(host.requests[0].text.includes(role));

  const second = await launch("second task", { model: "haiku", role, resume: first.session });
  assert.equal(second.session, first.session);
  assert.match(host.requests[2].text, /first task/);
  assert.deepEqual([first.usage.input, second.usage.input, second.usage.output], [200, 100, 20]);
  assert.equal(second.costUsd, isClaude ? first.costUsd / 2 : undefined);
  const model = isClaude ? "claude-haiku-5-5" : "gpt-5.5";
  assert.deepEqual(host.requests.map(({ model }) => model), [model, model, model]);
  assert.deepEqual([second.models.resolved, second.models.answered], [model, isClaude ? [model] : "not verified"]);
  assert.ok(!isSilentFallback(second.models));
});

test(ALL, "read access holds on a resume too, and starts no MCP server", {
  "look": [read("a.txt"), ({ lastToolResult }) => lastToolResult],
  "change": [write("b.txt", "b"), shell("touch c.txt"), "I could not."],
}, async ({ box, host, launch, isClaude }) => {
  const started = addMcpServer(box, isClaude);
  box.write("a.txt", "the content");
  box.write(join(box.home, ".codex", "rules", "own.rules"), 'prefix_rule(pattern=["touch"], decision="allow")');
  const { text, session } = await launch("look", { access: "read" });
  assert.match(text, /the content/);
  const { denials } = await launch("change", { access: "read", resume: session });
  assert.deepEqual(readdirSync(box.project), ["a.txt"]);
  if (isClaude) {
    for (const { tools } of host.requests) {
      assert.deepEqual(tools.filter((name) => name !== "DeferredToolPlaceholder").sort(), ["Glob", "Grep", "Read"]);
    }
  } else {
    assert.deepEqual(denials, ["b.txt", "c.txt"].map((name) => ({ tool: "Edit", target: box.path(name), allow: [] })));
  }
  assert.ok(!existsSync(started));
  await launch("a worker does get the server");
  await eventually(() => existsSync(started));
});

test(ALL, "a call without access has no shell, sees nothing of the project and can leave no history", {
  "judge": [write("a.txt", "a"), "same"],
}, async ({ box, host, launch, isClaude }) => {
  for (const name of ["CLAUDE.md", "AGENTS.md"]) box.write(name, "project secret");
  const { text, usage } = await launch("judge", { access: "none", ephemeral: true });
  assert.deepEqual([text, usage.input, existsSync(box.path("a.txt"))], ["same", 200, false]);
  assert.doesNotMatch(host.requests[0].text, /project secret/);
  assert.deepEqual(host.requests[0].tools.filter((name) => isClaude || /command|shell|search/.test(name)), []);
  const files = readdirSync(box.home, { recursive: true });
  assert.deepEqual(files.filter((name) => /(?:projects|sessions).*\.jsonl$/.test(name)), []);
});

test(ALL, "a worker can start no sub-agent", {}, async ({ host, launch, isClaude }) => {
  const spawn = isClaude
    ? { tool: "Agent", input: { description: "help", prompt: "help", run_in_background: false } }
    : { tool: "spawn_agent", namespace: "collaboration", input: { task_name: "helper", message: "help" } };
  host.script = { "delegate": [{ calls: [spawn] }, ({ lastToolResult }) => lastToolResult] };
  assert.match((await launch("delegate")).text, /No such tool|unsupported|limit reached/);
  assert.equal(host.requests.length, 2);
});

test(
  ALL,
  "a denial is reported beside the answer, and the rules it names lift it",
  {},
  async ({ box, host, launch, isClaude }) => {
    await box.run(["/usr/bin/git", "init"]);
    Deno.mkdirSync(join(box.home, "out"));
    host.script = { "work": [shell("git config mo.test yes"), write("../out/a.txt", "a\n"), "Done."] };
    const { ok, text, denials } = await launch("work");
    assert.deepEqual([ok, text], [true, "Done."]);
    const allow = denials.flatMap(({ allow }) => allow);
    assert.deepEqual(allow, [
      isClaude ? "Bash(git config *)" : `Edit(/${box.project}/.git/**)`,
      `Edit(/${box.home}/out/**)`,
    ]);
    assert.ok(deniedFailure(denials).message.endsWith(`add --allow '${allow[0]}' --allow '${allow[1]}'.`));

    assert.deepEqual((await launch("work", { allow })).denials, []);
    assert.match(box.read(".git/config"), /test = yes/);
    assert.equal(box.read("../out/a.txt"), "a\n");
  },
);

test(["codex"], "the WebFetch rule opens the network to commands", {}, async ({ host, launch }) => {
  host.script = { "fetch": [shell(`git ls-remote ${host.url}/repo`), ({ lastToolResult }) => lastToolResult] };
  assert.match((await launch("fetch")).text, /unable to access/);
  assert.match((await launch("fetch", { allow: ["WebFetch"] })).text, /not found/);
});

test(CURRENT, "the user's agent is used if there is one, and else the role", {}, async ({ box, host, launch }) => {
  assert.equal((await launch("review", { agent: "reviewer" })).failure.cause, "unknown-agent");
  assert.ok((await launch("review", { agent: "reviewer", role: "Our role text." })).ok);
  box.write(join(box.home, ".claude/agents/reviewer.md"), "---\nname: reviewer\ndescription: d\n---\nTheir own text.");
  box.write(
    join(box.home, ".codex/agents/r.toml"),
    'name = "reviewer"\ndeveloper_instructions = """\nTheir own text."""',
  );
  assert.ok((await launch("review", { agent: "reviewer", role: "Our role text." })).ok);
  const personas = host.requests.map(({ text }) => text.match(/Our role text|Their own text/g));
  assert.deepEqual(personas, [["Our role text"], ["Their own text"]]);
});

test(CURRENT, "the user's hooks run, can tell mo's child, and can block it", {}, async ({ box, host, launch }) => {
  await addHook(box, host, "UserPromptSubmit", 'echo "$MO_CHILD" > seen; test ! -e block || { echo no >&2; exit 2; }');
  const { ok, session } = await launch("hello");
  assert.deepEqual([ok, box.read("seen")], [true, "1\n"]);
  box.write("block", "");
  for (const resume of [undefined, session]) {
    const { failure, text } = await launch("hello", { resume });
    assert.deepEqual([failure?.cause, text], ["blocked-by-hook", ""]);
  }
  assert.equal(host.requests.length, 1);
});

test(["claude"], "no rule is suggested for a call that a hook refused", {
  "push": [shell("git push"), "Refused."],
}, async ({ box, host, launch }) => {
  await addHook(box, host, "PreToolUse", "echo no >&2; exit 2");
  assert.deepEqual((await launch("push")).denials, [{ tool: "Bash", target: "git push", allow: [] }]);
});

test(CURRENT, "a switch to another model is noticed", {}, async ({ host, launch, isClaude }) => {
  host.script = ({ model }) =>
    !isClaude ? { text: "x", model: "gpt-other" } : model.endsWith("5-2") ? httpError(400) : "x";
  const { ok, models } = await launch("think", { model: "fable" });
  assert.deepEqual([ok, models.answered], [true, [isClaude ? "claude-fable-5-1" : "gpt-other"]]);
  assert.ok(isSilentFallback(models));
});

test(CURRENT, "a lost login is given up on early", () => httpError(401), async ({ host, launch, isClaude }) => {
  const { failure } = await launch("hello");
  assert.equal(failure.cause, "not-logged-in");
  assert.match(failure.message, /Run `(?:claude auth|codex) login`/);
  assert.ok(host.requests.length <= (isClaude ? 4 : 6));
});

test(CURRENT, "having no credentials is not being logged in", {}, async ({ box, launch }) => {
  delete box.env.ANTHROPIC_API_KEY;
  delete box.env.SCRIPTED_MODEL_KEY;
  assert.equal((await launch("hello")).failure.cause, "not-logged-in");
});

test(CURRENT, "a short rate limit is waited out and a long one is not", {}, async ({ host, launch }) => {
  host.script = () => host.requests.length === 1 ? httpError(429, { headers: { "retry-after": "1" } }) : "recovered";
  assert.equal((await launch("hello")).text, "recovered");
  host.script = () => httpError(429, { headers: { "retry-after": "50" } });
  assert.equal((await launch("hello", { patienceMs: 200 })).failure.cause, "rate-limit");
  assert.equal(host.requests.length, 3);
});

test(CURRENT, "the service's other refusals each have their cause", {}, async ({ box, host, launch, isClaude }) => {
  box.env.CLAUDE_CODE_MAX_RETRIES = "1";
  for (
    const [reply, cause] of [
      [httpError(429, isClaude ? {} : { type: "usage_limit_reached" }), "rate-limit"],
      [isClaude ? httpError(529) : httpError(503, { type: "server_is_overloaded" }), "overloaded"],
      [httpError(400), "rejected"],
      [{ text: "" }, "empty-answer"],
    ]
  ) {
    host.script = () => reply;
    const { failure } = await launch("hello");
    assert.equal(failure?.cause, cause, failure?.message);
  }
});

test(CURRENT, "a service that is not there is not waited for", {}, async ({ box, host, launch, isClaude }) => {
  box.env.CLAUDE_CODE_MAX_RETRIES = "1";
  const config = join(box.home, ".codex", "config.toml");
  if (!isClaude) {
    box.write(config, box.read(config).replace("wire_api", "request_max_retries = 0\nstream_max_retries = 1\n$&"));
  }
  await host.close();
  const { failure } = await launch("hello");
  assert.equal(failure.cause, "unreachable", failure.message);
});

test(ALL, "a conversation that the host does not have is an unknown session", {}, async ({ launch }) => {
  assert.equal((await launch("hello", { resume: crypto.randomUUID() })).failure.cause, "unknown-session");
});

test(
  ["codex"],
  "a conversation that is still running is not resumed",
  () => ({ hang: true }),
  async ({ host, launch }) => {
    const stop = new AbortController();
    let resume;
    const running = launch("hello", { signal: stop.signal, onSession: (id) => resume = id });
    await eventually(() => host.requests.length === 1);
    const { failure } = await launch("again", { resume });
    stop.abort();
    await running;
    assert.equal(failure.cause, "session-busy", failure.message);
  },
);

test(["claude"], "the cost cap ends a call that would go on", () => shell("true"), async ({ launch }) => {
  const { failure, costUsd } = await launch("loop", { maxCostUsd: 0.002 });
  assert.equal(failure.cause, "budget");
  assert.ok(costUsd >= 0.002 && costUsd < 0.004, `${costUsd}`);
});

test(["claude"], "the user's limit of turns is told apart", () => shell("true"), async ({ box, launch }) => {
  box.env.CLAUDE_CODE_MAX_TURNS = "2";
  assert.equal((await launch("loop", { maxCostUsd: 0.02 })).failure.cause, "max-turns");
});

test(CURRENT, "an abort ends the running command, counts what was spent and leaves the session resumable", {
  "slow": [shell("sh slow.sh")],
}, async ({ box, host, launch }) => {
  // Codex runs commands in a namespace with process ids of its own, so the command is watched through a lock.
  box.write("slow.sh", "trap '' INT TERM HUP; flock lock sh -c 'touch started; sleep 600'");
  const stop = new AbortController();
  const running = launch("slow job", { signal: stop.signal, allow: ["Bash(sh *)"] });
  await eventually(() => existsSync(box.path("started")));
  stop.abort();
  const { failure, session, usage } = await running;
  assert.deepEqual([failure.cause, usage.input], ["cancelled", 100]);
  assert.equal((await box.run(["/usr/bin/flock", "--nonblock", "lock", "true"])).code, 0);
  assert.ok((await launch("go on", { resume: session })).ok);
  assert.match(host.requests.at(-1).text, /slow job/);
});

test(
  CURRENT,
  "a host that someone else interrupts is cancelled, even if it exits 0",
  {},
  async ({ box, host, launch }) => {
    await addHook(box, host, "UserPromptSubmit", 'echo "$PPID" > host.pid');
    for (const signal of ["SIGINT", "SIGTERM"]) {
      let pid;
      host.script = () => (Deno.kill(pid = Number(box.read("host.pid")), signal), { hang: true });
      const { failure } = await launch("hello");
      assert.equal(failure.cause, "cancelled", failure.message);
      assert.ok(!isRunning(pid));
    }
  },
);

test(CURRENT, "a model that never answers meets the deadline", () => ({ hang: true }), async ({ launch }) => {
  assert.equal((await launch("hello", { timeoutMs: 1500 })).failure.cause, "timeout");
});
