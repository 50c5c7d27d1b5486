// Workflows that come back by the briefing or mid-turn, in the real clients, as mo installs them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { addWorkflow, chain, self, tool } from "../checks/support.ts";
import { install } from "../support/installed.ts";
import { eventually } from "../support/processes.ts";
import { HAS_TMUX } from "../support/terminal.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell } from "./support/script.ts";

// Codex's sandbox keeps a model out of `.git`, so the delivery here is no commit.
const [RELEASING, TESTING] = [shell("make release"), shell("make test")];

const reading = ({ text }) => shell(/first run `(.+?)`/.exec(text)[1].replace("NAME", "ship"));
const runs = async (box) => (await box.json(["runs", "--json"])).map(({ steps }) => steps.test);

/** Only `make` is allowed by the user, so mo's own allow rules have to cover the reading. */
async function installed(
  name,
  box,
  script,
  more = {},
  steps = [tool("test", "make test"), self("release", ["make release"])],
) {
  box.write("Makefile", "test:\n\t@echo passed\nrelease:\n\t@touch released\n");
  addWorkflow(box, chain(...steps), more);
  if (name === "claude") {
    box.write(join(box.home, ".claude/settings.json"), '{"permissions":{"allow":["Bash(make:*)"]}}');
  }
  const host = await startHost(name, box, script);
  await install(box, [`--target=${name}`]);
  await host.approveHooks();
  return host;
}

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: a workflow that the model reads from the briefing is observed like an offered one`, async () => {
    using box = hostSandbox();
    await using host = await installed(name, box, { "get this out": [reading, RELEASING, "Released."] });
    const { systemMessages } = await host.ask("get this out");
    assert.doesNotMatch(host.requests[0].text, /<mo workflow=/);
    assert.match(host.requests[1].lastToolResult, /<mo workflow="ship" source="own">[^]*make test/);
    assert.equal(systemMessages.length, 2);
    assert.equal(systemMessages[0], "mo: the model chose the workflow ship");
    assert.match(systemMessages[1], /Released without running `make test`/);
    assert.deepEqual(await runs(box), ["missed"]);
    const { offers, offers_taken } = (await box.json(["stats", "--json"])).workflows.find(({ name }) =>
      name === "ship"
    );
    assert.deepEqual([offers, offers_taken], [1, 1]);
  });

  Deno.test(`${name}: a strict one is enforced once it has been read`, async () => {
    using box = hostSandbox();
    await using host = await installed(name, box, { "get this out": [reading, RELEASING, "Stopped."] }, {
      strict: true,
    });
    await host.ask("get this out");
    assert.match(host.requests[2].lastToolResult, /mo refused this call/);
    assert.equal(existsSync(box.path("released")), false);
  });

  Deno.test(`${name}: a stepped one that was read starts with the user's request`, async () => {
    using box = hostSandbox();
    const start = ({ text }) => shell(/do what it prints: (.*)/.exec(text)[1]);
    const script = { "get this out": [reading, TESTING, start] };
    await using host = await installed(name, box, script, { stepped: true }, [tool("test", "make test")]);
    const { session: resume } = await host.ask("what is this project");
    const { systemMessages } = await host.ask("get this out", { resume });
    assert.deepEqual(systemMessages, ["mo: the model chose the workflow ship"]);
    const [{ status, task }] = await box.json(["runs", "--json"]);
    assert.deepEqual([status, task], ["succeeded", "get this out"]);
  });
}

/** The model's first answer waits until `typeMeanwhile` has returned, and it then follows the workflow if it has it. */
function steered(typeMeanwhile) {
  const replies = [TESTING, RELEASING, "Released."];
  return async ({ text }) => {
    if (!text.includes("own workflows")) return "A title";
    if (text.includes('<mo workflow="ship"')) return replies.shift();
    await typeMeanwhile();
    return shell("make -n test");
  };
}

Deno.test("codex: a message typed mid-turn brings its workflow", async () => {
  using box = hostSandbox();
  const { promise: steer, resolve } = Promise.withResolvers();
  let typed;
  const script = steered(() => typed ??= new Promise((done) => resolve({ text: "ship it", done })));
  await using host = await installed("codex", box, script);
  const { systemMessages } = await host.ask("look around", { steer });
  assert.deepEqual(systemMessages, ["mo: this matches the workflow ship"]);
  assert.deepEqual(await runs(box), ["succeeded"]);
});

Deno.test({ name: "claude: a message typed mid-turn brings its workflow", ignore: !HAS_TMUX }, async () => {
  using box = hostSandbox();
  const [asked, typed] = [Promise.withResolvers(), Promise.withResolvers()];
  await using host = await installed("claude", box, steered(() => (asked.resolve(), typed.promise)));
  await using terminal = await host.inTerminal("look around");
  await asked.promise;
  await terminal.when(/look around/, "ship it");
  await terminal.when(/ship it/, "Enter");
  await terminal.when(/queued/i);
  typed.resolve();
  await terminal.when(/Released\./);
  await eventually(async () => (await runs(box))[0] === "succeeded");
  assert.match(await terminal.screen(), /this matches the workflow ship/);
});
