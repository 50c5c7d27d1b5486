// A rule is in the model's request exactly once, however the conversation came to be.
import assert from "node:assert/strict";
import { join } from "node:path";
import { git, makeRepository } from "../support/git.ts";
import { withAppServer } from "./support/app_server.ts";
import { hostSandbox, startHost } from "./support/host.ts";

const [RULE, LATER_RULE] = ["Never push to the orchard branch.", "提交信息一律用中文。"];

/** What the user typed stays in the history, and is not mo's doing. */
const times = (request, text = RULE) =>
  request.messages.filter(({ text }) => !text.startsWith("mo remember")).map(({ text }) => text).join().split(text)
    .length - 1;

const APPS = {
  claude: { CLAUDE_CODE_ENTRYPOINT: "claude-desktop" },
  codex: { CODEX_INTERNAL_ORIGINATOR_OVERRIDE: "Codex Desktop" },
};

const spawn = (more = {}) => ({
  calls: [{
    tool: "spawn_agent",
    namespace: "collaboration",
    input: { task_name: "look", message: "count the pears", ...more },
  }],
});
const wait = { calls: [{ tool: "wait_agent", namespace: "collaboration", input: {} }] };
const delegate = (subagent_type) => ({
  calls: [{
    tool: "Agent",
    input: { subagent_type, description: "Count", prompt: "count the pears", run_in_background: false },
  }],
});

async function installed(name, box, script = {}) {
  const host = await startHost(name, box, script);
  assert.equal((await box.mo(["install", `--target=${name}`])).code, 0);
  await host.approveHooks();
  return host;
}

/** Gives the requests that a prompt led to, and its outcome. */
async function asking(host, prompt, options = {}) {
  host.requests.splice(0);
  const outcome = await host.ask(prompt, options);
  return { ...outcome, requests: host.requests.splice(0) };
}

/** Drives one Codex thread through several steps, with no restart between them. */
function inOneThread(host, resume, work) {
  return withAppServer(host.box, host.program, {}, async ({ call, until, seen }) => {
    const { thread } = await call("thread/resume", { threadId: resume, cwd: host.box.project });
    const turn = async (method, params = {}) => {
      seen.splice(0);
      await call(method, { threadId: thread.id, ...params });
      await until(({ method }) => method === "turn/completed");
    };
    await work({
      compact: () => turn("thread/compact/start"),
      ask: (text) => turn("turn/start", { input: [{ type: "text", text }] }),
    });
  });
}

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: a rule is sent once: at first, after a resume, when added, after compaction, and with a skill`, async () => {
    using box = hostSandbox();
    const skill = "---\nname: ship-note\ndescription: Notes\n---\nWrite a shipping note.\n";
    box.write(join(box.home, name === "claude" ? ".claude" : ".agents", "skills/ship-note/SKILL.md"), skill);
    await using host = await startHost(name, box);
    const without = (await asking(host, "ship it")).requests.length;
    assert.equal((await box.mo(["install", `--target=${name}`])).code, 0);
    await host.approveHooks();
    await box.mo(["remember", RULE]);
    const counts = ({ requests }) => requests.map((request) => [times(request), times(request, LATER_RULE)]);

    const first = await asking(host, "ship it");
    assert.deepEqual([counts(first), without], [[[1, 0]], 1]);
    const resume = first.session;
    assert.deepEqual(counts(await asking(host, "yes go ahead", { resume })), [[1, 0]]);
    assert.deepEqual(counts(await asking(host, `mo remember ${LATER_RULE}`, { resume })), []);
    assert.deepEqual(counts(await asking(host, "and then", { resume })), [[1, 1]]);
    assert.deepEqual(counts(await asking(host, "once more", { resume })), [[1, 1]]);

    if (name === "claude") await host.ask("/compact", { resume });
    else await inOneThread(host, resume, ({ compact }) => compact());
    const compacted = await asking(host, "where were we", { resume });
    assert.deepEqual(counts(compacted), [[1, 1]]);
    assert.deepEqual(counts(await asking(host, "go on", { resume })), [[1, 1]]);

    const skilled = await asking(host, name === "claude" ? "/ship-note x" : "$ship-note x");
    assert.deepEqual(counts(skilled), [[1, 1]]);
    assert.match(skilled.requests[0].text, /Write a shipping note/);
    assert.deepEqual(counts(await asking(host, "ship it", { args: [], env: { MO_RULES: "off" } })), [[0, 0]]);
    const { rules } = await box.json(["stats", "--json"]);
    assert.deepEqual(rules.map(({ reached }) => reached), [2, 2]);
  });

  Deno.test(`${name}: a conversation whose first prompt is for mo gets its rules once`, async () => {
    using box = hostSandbox();
    await using host = await installed(name, box);
    await box.mo(["remember", RULE]);
    const { session: resume, systemMessages } = await host.ask("mo rules");
    assert.match(systemMessages.join(), /orchard/);
    assert.deepEqual((await asking(host, "ship it", { resume })).requests.map((request) => times(request)), [1]);
  });

  Deno.test(`${name}: a subagent has the rule once, whether or not its history is forked`, async () => {
    using box = hostSandbox();
    const kinds = name === "claude"
      ? { general: [delegate("general-purpose")], explorer: [delegate("Explore")], forked: [delegate("fork")] }
      : { forked: [spawn(), wait], fresh: [spawn({ fork_turns: "none" }), wait] };
    const isChild = (request) =>
      request.messages.some(({ role, text }) => role === "user" && /count the pears|NEW_TASK/.test(text));
    await using host = await installed(
      name,
      box,
      (request) => isChild(request) ? "Three." : kinds[request.prompt.split(" ").at(-1)]?.[request.step],
    );
    await box.mo(["remember", RULE]);
    for (const kind of Object.keys(kinds)) {
      const env = kind === "forked" ? { CLAUDE_CODE_FORK_SUBAGENT: "1" } : {};
      const { requests } = await asking(host, `send out one that is ${kind}`, { env });
      assert.ok(requests.some(isChild), `${kind}: ${requests.at(-1).lastToolResult}`);
      assert.deepEqual([kind, ...requests.map((request) => times(request))], [kind, ...requests.map(() => 1)]);
    }
  });

  Deno.test(`${name}: a script is not asked for the line, and a person is`, async () => {
    using box = hostSandbox();
    await using host = await installed(name, box);
    const asks = async (options) => times((await asking(host, "hello", options)).requests[0], "mo remember: SENTENCE");
    assert.deepEqual([await asks({ args: [] }), await asks({ env: APPS[name] })], [0, 1]);
  });

  Deno.test(`${name}: mo yes accepts only what its own conversation was shown, in an app that hides notices too`, async () => {
    using box = hostSandbox();
    await using host = await installed(name, box, {
      "orchard": `Understood.\n\nmo remember: ${RULE}`,
      "中文": `好的。\n\nmo remember: ${LATER_RULE}`,
    });
    const env = APPS[name];
    const [one, other] = [
      await host.ask("keep off the orchard branch"),
      await host.ask("以后提交信息都用中文", { env }),
    ];
    const bystander = await host.ask("hello", { env });
    const rules = async () => (await box.json(["rules", "--json"])).map(({ rule }) => rule);
    await host.ask("mo yes", { resume: bystander.session, env });
    assert.deepEqual(await rules(), []);
    await host.ask("mo yes", { resume: other.session, env });
    await host.ask("mo yes", { resume: other.session, env });
    assert.deepEqual(await rules(), [LATER_RULE]);
    await host.ask("mo yes", { resume: one.session });
    assert.deepEqual(await rules(), [LATER_RULE, RULE]);
  });

  Deno.test(`${name}: said and accepted here, a rule arrives in the other host in another worktree`, async () => {
    using box = hostSandbox();
    await makeRepository(box, box.project);
    await git(box, box.project, "commit", "--allow-empty", "-m", "Start");
    const worktree = join(box.home, "worktree");
    await git(box, box.project, "worktree", "add", worktree);
    await using host = await installed(name, box, { "orchard": `Understood.\n\nmo remember: ${RULE}` });
    await using other = await installed(name === "claude" ? "codex" : "claude", box);
    await host.approveHooks();
    const { session: resume, systemMessages } = await host.ask("from now on keep off the orchard branch");
    assert.match(systemMessages.join(), /keep this as a rule[^]*Never push to the orchard branch/);
    assert.match((await host.ask("mo yes", { resume })).systemMessages.join(), /Saved the rule/);
    assert.equal(host.requests.length, 1);
    const { requests } = await asking(other, "what is two and two", { cwd: worktree });
    assert.deepEqual(requests.map((request) => times(request)), [1]);
  });

  Deno.test(`${name}: a worker of mo run has the rule once, with the hooks installed`, async () => {
    using box = hostSandbox();
    await using host = await installed(name, box, () => "Done.\nResult: OK");
    await box.mo(["remember", RULE]);
    const steps = "composition:\n  steps:\n    - {id: work, kind: agent, agent_type: self, prompt: Pick pears.}\n";
    box.write(
      join(box.moHome, "workflows/pick.yaml"),
      `name: pick\ndescription: Pick\ntriggers: [pick pears]\n${steps}`,
    );
    assert.equal((await box.mo(["run", "pick", "--host", name, "--yes"])).code, 0);
    assert.deepEqual(host.requests.map((request) => times(request)), [1]);
  });
}

Deno.test("codex: a thread that is compacted while open has the rule once", async () => {
  using box = hostSandbox();
  await using host = await installed("codex", box);
  await box.mo(["remember", RULE]);
  const { session } = await host.ask("ship it");
  await inOneThread(host, session, async ({ compact, ask }) => {
    await ask("go on");
    await compact();
    await ask("where were we");
  });
  assert.equal(times(host.requests.at(-1)), 1);
});

Deno.test("codex: until the new hooks are approved the prompt hook hands the rules over, and mo says so", async () => {
  using box = hostSandbox();
  await using host = await startHost("codex", box);
  await box.mo(["install", "--target=codex"]);
  const path = join(box.home, ".codex/hooks.json");
  const { UserPromptSubmit, Stop } = JSON.parse(box.read(path)).hooks;
  box.write(path, JSON.stringify({ hooks: { UserPromptSubmit, Stop } }));
  await host.approveHooks();
  assert.match(
    (await box.mo(["install", "--target=codex"])).stdout,
    /new hooks \(SessionStart, SubagentStart, PreToolUse\)/,
  );
  await box.mo(["remember", RULE]);
  for (const command of ["rules", "doctor"]) {
    const { stdout, stderr } = await box.mo([command]);
    assert.match(stdout + stderr, /Codex has yet to approve[^]*only the main conversation gets your rules/);
  }
  const { session: resume } = await host.ask("ship it");
  assert.match(
    (await host.ask("mo rules", { resume })).systemMessages.join(),
    /subagents get no rules and checks stop nothing/,
  );
  await host.ask("go on", { resume });
  await inOneThread(host, resume, ({ compact }) => compact());
  await host.ask("where were we", { resume });
  assert.deepEqual(host.requests.map((request) => times(request)), [1, 1, 1, 1]);
  await host.approveHooks();
  assert.equal((await box.mo(["rules"])).stderr, "");
  assert.deepEqual((await asking(host, "and now", { resume })).requests.map((request) => times(request)), [1]);
});
