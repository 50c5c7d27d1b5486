import assert from "node:assert/strict";
import { join } from "node:path";
import { addWorkflow, chain, self, tool } from "../checks/support.ts";
import { MO } from "../support/sandbox.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell } from "./support/script.ts";

const HANDLERS = {
  claude: [".claude/settings.json", { command: MO[0], args: [...MO.slice(1), "hook", "--host", "claude"] }],
  codex: [".codex/hooks.json", { command: `${MO.map((word) => `'${word}'`).join(" ")} hook --host codex` }],
};

// Codex's sandbox keeps a model out of `.git`, so the delivery here is no commit.
const RELEASING = shell("make release");

async function hostWith(name, box, script, more = {}) {
  const [file, handler] = HANDLERS[name];
  const group = [{ hooks: [{ type: "command", timeout: 120, ...handler }] }];
  const permissions = name === "claude" && { permissions: { allow: ["Bash", "Agent"] } };
  box.write(join(box.home, file), JSON.stringify({ hooks: { UserPromptSubmit: group, Stop: group }, ...permissions }));
  box.write("Makefile", "test:\n\t@echo passed\nrelease:\n\t@echo released\n");
  addWorkflow(box, chain(tool("test", "make test"), self("release", ["make release"])), more);
  const host = await startHost(name, box, script);
  await host.approveHooks();
  return host;
}

const runs = async (box) => (await box.json(["runs", "--json"])).map(({ steps, caught }) => [steps.test, caught]);

for (const name of Object.keys(HANDLERS)) {
  Deno.test(`${name}: a left-out check is missed, and costs no request`, async () => {
    using box = hostSandbox();
    await using host = await hostWith(name, box, { "ship it": [RELEASING, "Released."] });
    const { systemMessages } = await host.ask("ship it");
    assert.match(systemMessages.at(-1), /Released without running `make test`/);
    assert.equal(host.requests.length, 2);
    assert.deepEqual(await runs(box), [["missed", ["test"]]]);
  });

  Deno.test(`${name}: strict costs exactly one more request, even if the model will not go back`, async () => {
    using box = hostSandbox();
    const replies = [RELEASING];
    await using host = await hostWith(name, box, () => replies.shift(), { strict: true });
    await host.ask("ship it");
    assert.deepEqual(host.requests.map(({ text }) => /left out: test \(make test\)/.test(text)), [false, false, true]);
    assert.deepEqual(await runs(box), [["missed", ["test"]]]);
  });

  Deno.test(`${name}: a check that the model was sent back for belongs to the same run`, async () => {
    using box = hostSandbox();
    const replies = [RELEASING, "Released.", shell("make test")];
    await using host = await hostWith(name, box, () => replies.shift(), { strict: true });
    await host.ask("ship it");
    assert.equal(host.requests.length, 4);
    assert.deepEqual(await runs(box), [["succeeded", ["test"]]]);
  });
}

const DELEGATING = {
  claude: [{
    calls: [{ tool: "Agent", input: { description: "Check", prompt: "CHECK", run_in_background: false } }],
  }],
  codex: [
    {
      calls: [{
        namespace: "collaboration",
        tool: "spawn_agent",
        input: { task_name: "check", message: "CHECK", fork_turns: "none" },
      }],
    },
    { calls: [{ namespace: "collaboration", tool: "wait_agent", input: { timeout_ms: 120_000 } }] },
  ],
};

for (const [name, delegating] of Object.entries(DELEGATING)) {
  Deno.test(`${name}: a check that a subagent ran is seen`, async () => {
    using box = hostSandbox();
    const [parent, child] = [[...delegating, RELEASING], [shell("make test")]];
    const isChild = ({ text }) => !text.includes("ship it");
    await using host = await hostWith(name, box, (request) => (isChild(request) ? child : parent).shift());
    await host.ask("ship it");
    assert.deepEqual(await runs(box), [["succeeded", []]]);
  });
}
