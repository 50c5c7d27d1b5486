import assert from "node:assert/strict";
import { join } from "node:path";
import { standing } from "../support/conversation.ts";
import { git, makeRepository } from "../support/git.ts";
import { MO } from "../support/sandbox.ts";
import { agentStep, shellStep } from "../run/scripted.ts";
import { yamlOf } from "../workflow/builders.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell, write } from "./support/script.ts";

const HANDLERS = {
  claude: [".claude/settings.json", { command: MO[0], args: [...MO.slice(1), "hook", "--host", "claude"] }],
  codex: [".codex/hooks.json", { command: `${MO.map((word) => `'${word}'`).join(" ")} hook --host codex` }],
};

function addHooks(box, name) {
  const [file, handler] = HANDLERS[name];
  const group = [{ hooks: [{ type: "command", timeout: 60, ...handler }] }];
  const permissions = name === "claude" && { permissions: { allow: ["Bash", "Write"] } };
  box.write(join(box.home, file), JSON.stringify({ hooks: { UserPromptSubmit: group, Stop: group }, ...permissions }));
}

for (const name of Object.keys(HANDLERS)) {
  Deno.test(`${name}: following a workflow takes no more requests, and the first holds its rules and the diff`, async () => {
    using box = hostSandbox();
    addHooks(box, name);
    await makeRepository(box, box.project);
    box.write("Makefile", "lint:\n\t@echo linted\ntest:\n\t@echo passed\n");
    box.write("说明.md", "旧的\n");
    await git(box, box.project, "add", "-A");
    await git(box, box.project, "commit", "-m", "Start");
    // In Chinese, this is near the most that Codex takes and a third of what Claude Code does.
    box.write("说明.md", `${"这是新的一行说明。\n".repeat(230)}最后一行\n`);
    const steps = [
      shellStep("lint", "make lint"),
      shellStep("test", "make test", ["lint"]),
      agentStep("sum", ["test"]),
    ];
    const keys = { triggers: ["check my work"], rules: ["Never say 完美."], context: ["git-status", "git-diff"] };
    box.write(join(box.moHome, "workflows", "sample.yaml"), yamlOf(steps, keys));
    const run = ({ text }) => shell(/Run in one call: `(.+?)`/.exec(text)?.[1] ?? "make lint test");
    await using host = await startHost(name, box, { "check my work": [run, "Checked."] });
    await host.approveHooks();

    await host.ask("check my work --no");
    const without = host.requests.splice(0);
    const { systemMessages } = await host.ask("check my work");
    assert.deepEqual([without.length, host.requests.length], [2, 2]);
    assert.deepEqual(systemMessages, ["mo: this matches the workflow sample"]);
    assert.doesNotMatch(without[0].text, /<mo |完美|最后一行/);
    assert.match(host.requests[0].text, /- Never say 完美\.[^]*make lint && make test[^]*-旧的[^]*\+最后一行\n<\/mo>/);
    assert.doesNotMatch(host.requests[0].text, /step start|truncated…/);
    assert.match(host.requests[1].lastToolResult, /linted\s+passed/);
  });

  Deno.test(`${name}: three requests become a workflow that a fourth is offered, and idle turns cost nothing`, async () => {
    using box = hostSandbox();
    addHooks(box, name);
    box.write("Makefile", "test:\n\t@echo passed\n");
    const note = (request) => write(`notes/${request.prompt.match(/for (\w+)/)[1]}.md`, "A note.\n");
    await using host = await startHost(name, box, {
      "changelog": [shell("cat Makefile"), note, shell("make test"), "Added."],
    });
    await host.approveHooks();

    const idle = await host.ask("what is two and two");
    assert.deepEqual([idle.systemMessages, host.requests.length], [[], 1]);
    assert.doesNotMatch(host.requests[0].text, /<mo |\bmo: /);

    const { session: resume } = idle;
    const said = [];
    for (
      const prompt of [
        "add a changelog entry for login",
        "please add the changelog entry for search",
        "add a changelog note for billing",
      ]
    ) {
      said.push((await host.ask(prompt, { resume })).systemMessages.join("\n"));
    }
    assert.deepEqual(said.slice(0, 2), ["", ""]);
    assert.match(said[2], /done this 3 times: add-changelog \(routine 1\)\s+Read → Edit → test/);
    assert.equal(host.requests.length, 1 + 3 * 4);

    assert.match(
      (await host.ask("mo yes", { resume })).systemMessages.join(),
      /saved the workflow add-changelog/,
    );
    assert.equal(host.requests.length, 1 + 3 * 4);
    assert.equal((await box.mo(["validate", ".mo/workflows/add-changelog.yaml"])).code, 0);

    await host.ask("add a changelog entry for export");
    assert.match(host.requests[1 + 3 * 4].text, /<mo workflow="add-changelog" source="own">[^]*`make test`/);
    assert.equal((await box.json(["scan", "--json"])).recorded, 0);
    assert.deepEqual(await standing(box), ["crystallized 3"]);
  });

  Deno.test(`${name}: the judge answers through the real client, and leaves no turn behind`, async () => {
    using box = hostSandbox();
    await using host = await startHost(name, box, () => '{"routine": 1}');
    for (const signature of ["Read → Edit", "Grep → Edit"]) {
      await box.mo(["record", "--signature", signature, "--family", "fix", "--judge"]);
    }
    assert.equal(host.requests.length, 1);
    assert.equal((await box.json(["scan", "--json"])).turns, 0);
    assert.deepEqual(await standing(box), ["growing 2"]);
  });
}
