// Checks in the real clients, as mo installs them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readLog } from "../../lib/system/log.ts";
import { addWorkflow, chain, enforce, self, tool } from "../checks/support.ts";
import { agentStep } from "../run/scripted.ts";
import { install } from "../support/installed.ts";
import { eventually } from "../support/processes.ts";
import { HAS_TMUX } from "../support/terminal.ts";
import { yamlOf } from "../workflow/builders.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { parallel, shell, write } from "./support/script.ts";

const NEVER = {
  "Never cut a release.": { never: "make release" },
  "Leave gen alone.": { never: "Edit", path: "gen/**" },
};
const BEFORE = { "Test before a release.": { before: "make release", needs: "test" } };
const AFTER = { "Test what you change.": { after: "Edit", needs: "test" } };

// Codex's sandbox keeps a model out of `.git`, so the delivery here is no commit.
const [RELEASING, TESTING] = [shell("make release"), shell("make test")];

/** The model gives these replies in order, whoever asks. */
async function installed(name, box, checks, replies) {
  box.write("Makefile", "test:\n\t@test ! -f broken\nrelease:\n\t@touch released\n");
  enforce(box, checks);
  if (name === "claude") {
    box.write(join(box.home, ".claude/settings.json"), '{"permissions":{"allow":["Bash","Write","Agent"]}}');
  }
  const host = await startHost(name, box, typeof replies === "function" ? replies : () => replies.shift());
  await install(box, [`--target=${name}`]);
  await host.approveHooks();
  return host;
}

const isReleased = (box) => existsSync(box.path("released"));

/** Both run in this order within one message of the model's. */
const inOneMessage = (name, ...lines) =>
  name === "claude" ? parallel(...lines.map(shell)) : {
    calls: [{
      tool: "exec",
      input: lines.map((cmd) => `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`).join("\n"),
    }],
  };

/** `claude -p` tells its hooks that nobody is there. This has them told what a terminal would. */
function asIfAttended(box) {
  const path = join(box.home, ".claude/settings.json");
  const settings = JSON.parse(box.read(path));
  for (const handler of Object.values(settings.hooks).flat().flatMap(({ hooks }) => hooks)) {
    Object.assign(handler, {
      command: "/usr/bin/env",
      args: ["CLAUDE_CODE_SESSION_ATTENDED=1", handler.command, ...handler.args],
    });
  }
  box.write(path, JSON.stringify(settings));
}

const DELEGATING = {
  claude: [{ calls: [{ tool: "Agent", input: { description: "Do", prompt: "HELP", run_in_background: false } }] }],
  codex: [
    {
      calls: [{
        namespace: "collaboration",
        tool: "spawn_agent",
        input: { task_name: "help", message: "HELP", fork_turns: "none" },
      }],
    },
    { calls: [{ namespace: "collaboration", tool: "wait_agent", input: { timeout_ms: 120_000 } }] },
  ],
};

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: a forbidden call does not run, the model is told why, and one answer from the user lets it`, async () => {
    using box = hostSandbox();
    const replies = [RELEASING, RELEASING, write("gen/a.ts", "x"), "May I release?"];
    await using host = await installed(name, box, NEVER, replies);
    const { session: resume, systemMessages } = await host.ask("do the thing");
    assert.deepEqual([isReleased(box), existsSync(box.path("gen/a.ts"))], [false, false]);
    assert.deepEqual(
      host.requests.slice(1).map(({ lastToolResult }) =>
        /: (Never cut a release|Leave gen alone)\.\n/.exec(lastToolResult)?.[1]
      ),
      [
        "Never cut a release",
        "Never cut a release",
        "Leave gen alone",
      ],
    );
    assert.equal(systemMessages.filter((text) => text.startsWith("mo: stopped")).length, 2);
    replies.push(RELEASING);
    assert.match(
      (await host.ask("yes", { resume })).systemMessages.join(),
      /mo: allowed `make release` for this request/,
    );
    assert.deepEqual([isReleased(box), readLog(box.moHome)], [true, []]);
  });

  Deno.test(`${name}: a before check sees a test in the same message, and whether it passed`, async () => {
    using box = hostSandbox();
    const replies = [write("broken", "x"), inOneMessage(name, "make test", "make release")];
    await using host = await installed(name, box, BEFORE, replies);
    await host.ask("do the thing");
    assert.deepEqual([isReleased(box), /failed when it last ran/.test(host.requests.at(-1).text)], [false, true]);
    Deno.removeSync(box.path("broken"));
    replies.push(write("a.js", "x"), inOneMessage(name, "make test", "echo x > b.js", "make release"));
    await host.ask("do the thing");
    assert.deepEqual([isReleased(box), /not run since the last edit/.test(host.requests.at(-1).text)], [false, true]);
    replies.push(write("c.js", "x"), inOneMessage(name, "make test", "make release"));
    await host.ask("do the thing");
    assert.ok(isReleased(box));
  });

  Deno.test(`${name}: with nothing broken there is no extra request and no output`, async () => {
    using box = hostSandbox();
    const checks = { ...BEFORE, ...AFTER, "Use pnpm.": { never: "npm" } };
    await using host = await installed(name, box, checks, [write("a.js", "x"), TESTING, RELEASING, "Done."]);
    if (name === "claude") asIfAttended(box);
    const { systemMessages } = await host.ask("do the thing");
    assert.deepEqual([isReleased(box), host.requests.length, systemMessages, readLog(box.moHome)], [true, 4, [], []]);
    assert.doesNotMatch(host.requests.at(-1).text, /mo refused|mo holds/);
  });

  Deno.test(`${name}: an after check adds one request and never loops, and none where nobody attends`, async () => {
    using box = hostSandbox();
    const replies = [write("a.js", "x")];
    await using host = await installed(name, box, AFTER, replies);
    await host.ask("do the thing", { args: [] });
    assert.equal(host.requests.splice(0).length, 2);
    // Claude Code's transcript says by itself that `-p` sent the prompt.
    if (name === "claude") asIfAttended(box);
    replies.push(write("b.js", "x"));
    const { systemMessages } = await host.ask("do the thing", {
      env: name === "claude" ? { CLAUDE_CODE_ENTRYPOINT: "sdk-ts" } : {},
    });
    assert.deepEqual(host.requests.map(({ text }) => text.includes("mo holds you")), [false, false, true]);
    assert.match(systemMessages.join("\n"), /told the model to run `test`[^]*ended without `test`/);
  });

  Deno.test(`${name}: a subagent is held to the checks, and its parent's test counts for it`, async () => {
    for (const [first, expected] of [[write("a.js", "x"), false], [TESTING, true]]) {
      using box = hostSandbox();
      const [parent, child] = [[first, ...DELEGATING[name]], [RELEASING]];
      await using host = await installed(
        name,
        box,
        BEFORE,
        ({ text }) => (text.includes("do the thing") ? parent : child).shift(),
      );
      await host.ask("do the thing");
      assert.deepEqual([child.length, isReleased(box), readLog(box.moHome)], [0, expected, []]);
    }
  });

  Deno.test(`${name}: a strict workflow refuses its delivery until the step has run`, async () => {
    using box = hostSandbox();
    addWorkflow(box, chain(tool("test", "make test"), self("release", ["make release"])), { strict: true });
    await using host = await installed(name, box, {}, [RELEASING, TESTING, RELEASING]);
    await host.ask("ship it");
    assert.match(host.requests[1].lastToolResult, /The workflow "ship" requires `make test` before release/);
    assert.deepEqual([isReleased(box), host.requests.length], [true, 4]);
    assert.deepEqual((await box.json(["runs", "--json"])).map(({ status }) => status), ["succeeded"]);
  });

  Deno.test(`${name}: a worker of mo run is held to the checks, and is no turn`, async () => {
    using box = hostSandbox();
    const path = box.write(
      join(box.moHome, "workflows/job.yaml"),
      yamlOf([agentStep("work", [], { agent_type: "general-purpose" })], { name: "job" }),
    );
    await using host = await installed(name, box, { ...BEFORE, ...AFTER }, [
      write("a.js", "x"),
      RELEASING,
      "Result: OK",
    ]);
    const { output } = await box.json([
      "run",
      path,
      "go",
      "--host",
      name,
      "--yes",
      "--json",
      "--allow",
      "Bash(make *)",
    ]);
    assert.match(host.requests.at(-1).lastToolResult, /Test before a release/);
    assert.match(output, /mo: the turn ended without `test`/);
    assert.deepEqual([isReleased(box), host.requests.length], [false, 3]);
    assert.equal((await box.json(["scan", "--json"])).turns, 0);
    assert.deepEqual(await box.json(["patterns", "--all", "--json"]), []);
  });

  Deno.test(`${name}: a worker of mo brain is held to the checks, and is no turn`, async () => {
    using box = hostSandbox();
    const brain = ["Status: CONTINUE\n\n## Task T1: release\nRelease it.", "Status: DONE\n\n## Summary\nNot released."];
    const worker = [RELEASING, RELEASING, "A rule forbids it.\nResult: OK"];
    const script = ({ text }) => (text.includes("You are the brain of a run.") ? brain : worker).shift();
    await using host = await installed(name, box, NEVER, script);
    const { code, stderr } = await box.mo(["brain", "run", "go", "--host", name, "--allow", "Bash(make *)"]);
    assert.equal(code, 0, stderr);
    const refusals = host.requests.filter(({ lastToolResult }) => /mo refused/.test(lastToolResult ?? ""));
    assert.deepEqual([isReleased(box), refusals.length], [false, 2]);
    assert.equal((await box.json(["scan", "--json"])).turns, 0);
  });
}

Deno.test("codex: the rule reaches a model whose script swallows the refusal", async () => {
  using box = hostSandbox();
  const input = 'try { await tools.exec_command({ cmd: "make release" }); } catch {} text("fine");';
  await using host = await installed("codex", box, NEVER, [{ calls: [{ tool: "exec", input }] }]);
  await host.ask("do the thing");
  assert.deepEqual([
    isReleased(box),
    /mo refused/.test(host.requests[1].lastToolResult),
    /mo refused/.test(host.requests[1].text),
  ], [false, false, true]);
});

Deno.test("claude: in a terminal the user is asked when the model tries again, and their yes lets it run", {
  ignore: !HAS_TMUX,
}, async () => {
  using box = hostSandbox();
  const replies = [RELEASING, RELEASING];
  await using host = await installed(
    "claude",
    box,
    NEVER,
    ({ text }) => text.includes("Leave gen alone") ? replies.shift() : "A title",
  );
  await using terminal = await host.inTerminal("do the thing");
  await terminal.when(/requires confirmation[^]*Never cut a release/);
  assert.equal(isReleased(box), false);
  replies.push("Released.");
  await terminal.when(/Yes/, "Enter");
  await terminal.when(/Released\./);
  assert.ok(isReleased(box));
  await eventually(async () => (await box.json(["rules", "--json"]))[0].overridden === 1);
});
