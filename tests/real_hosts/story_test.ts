import assert from "node:assert/strict";
import { join } from "node:path";
import { standing } from "../support/conversation.ts";
import { MO } from "../support/sandbox.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell, write } from "./support/script.ts";

const HANDLERS = {
  claude: [".claude/settings.json", { command: MO[0], args: [...MO.slice(1), "hook", "--host", "claude"] }],
  codex: [".codex/hooks.json", { command: `${MO.map((word) => `'${word}'`).join(" ")} hook --host codex` }],
};

for (const [name, [file, handler]] of Object.entries(HANDLERS)) {
  Deno.test(`${name}: three requests become a workflow that a fourth is offered, and idle turns cost nothing`, async () => {
    using box = hostSandbox();
    const group = [{ hooks: [{ type: "command", timeout: 10, ...handler }] }];
    const permissions = name === "claude" && { permissions: { allow: ["Bash", "Write"] } };
    box.write(
      join(box.home, file),
      JSON.stringify({ hooks: { UserPromptSubmit: group, Stop: group }, ...permissions }),
    );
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
    assert.match(said[2], /done this 3 times: add-changelog-entry \(pattern 1\)\s+Read → Edit → test/);
    assert.equal(host.requests.length, 1 + 3 * 4);

    assert.match(
      (await host.ask("mo yes", { resume })).systemMessages.join(),
      /saved the workflow add-changelog-entry/,
    );
    assert.equal(host.requests.length, 1 + 3 * 4);
    assert.equal((await box.mo(["validate", ".mo/workflows/add-changelog-entry.yaml"])).code, 0);

    await host.ask("add a changelog entry for export");
    assert.match(host.requests[1 + 3 * 4].text, /<mo workflow="add-changelog-entry" source="own">/);
    assert.equal((await box.json(["scan", "--json"])).recorded, 0);
    assert.deepEqual(await standing(box), ["crystallized 4"]);
  });
}

for (const name of Object.keys(HANDLERS)) {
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
