// The other tests here trust the harness to show what a user would see. These hold it to that.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hostSandbox, startHost } from "./support/host.ts";
import { parallel, read, shell, write } from "./support/script.ts";

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}: a scripted model reads, writes and runs commands, and the conversation resumes`, async () => {
    using box = hostSandbox();
    box.write("next.txt", "run: echo 你好\n");
    await using host = await startHost(name, box, {
      "do it": [
        parallel(read("next.txt"), write("note.txt", "one\ntwo\n")),
        ({ lastToolResult }) => shell(/run: (.*)/.exec(lastToolResult)[1]),
        ({ lastToolResult }) => `It said ${lastToolResult.trim().split("\n").at(-1)}`,
      ],
    });
    const first = await host.ask("Please do it", name === "claude" ? { args: ["--allowedTools", "Write"] } : {});
    assert.equal(first.text, "It said 你好");
    assert.equal(box.read("note.txt"), "one\ntwo\n");
    assert.ok(
      host.requests[0].tools.includes(name === "claude" ? "Bash" : "exec_command"),
      `${host.requests[0].tools}`,
    );

    const second = await host.ask("Thanks", { resume: first.session, args: [] });
    assert.deepEqual([second.ok, second.text, second.session], [true, "OK.", first.session]);
    assert.deepEqual(host.requests.map(({ step }) => step), [0, 1, 2, 0]);
    assert.match(host.requests[3].text, /It said 你好/);
  });

  Deno.test(`${name}: a hook's message reaches the user and its context reaches the model`, async () => {
    using box = hostSandbox();
    await using host = await startHost(name, box);
    const hook = (event, output) => {
      const file = box.write(join(box.home, `${event}.json`), JSON.stringify(output));
      return { [event]: [{ hooks: [{ type: "command", command: `cat '${file}'` }] }] };
    };
    const hookSpecificOutput = { hookEventName: "UserPromptSubmit", additionalContext: "for the model" };
    const hooks = {
      ...hook("UserPromptSubmit", { systemMessage: "before\n第二行", hookSpecificOutput }),
      ...hook("Stop", { systemMessage: "after" }),
    };
    box.write(
      join(box.home, `.${name}`, name === "claude" ? "settings.json" : "hooks.json"),
      JSON.stringify({ hooks }),
    );
    if (name === "codex") assert.deepEqual((await host.ask("Not approved yet")).systemMessages, []);
    await host.approveHooks();

    const { systemMessages, session } = await host.ask("Hello");
    assert.deepEqual(systemMessages, ["before\n第二行", "after"]);
    assert.equal(host.requests.at(-1).prompt, "Hello");
    assert.match(host.requests.at(-1).text, /for the model/);

    const asked = host.requests.length;
    hook("UserPromptSubmit", { continue: false, stopReason: "Answered.", systemMessage: "the answer" });
    assert.deepEqual((await host.ask("Again", { resume: session })).systemMessages, ["the answer"]);
    assert.equal(host.requests.length, asked);
  });
}

Deno.test("codex: its sandbox lets the model write in the project and nowhere else in the home", async () => {
  using box = hostSandbox();
  await using host = await startHost("codex", box, { "touch": [shell("touch inside ../outside")] });
  await host.ask("touch both");
  assert.ok(existsSync(box.path("inside")), host.requests.at(-1).lastToolResult);
  assert.ok(!existsSync(join(box.home, "outside")));
});
