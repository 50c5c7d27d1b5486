// The real clients, naming themselves as the desktop apps do. The apps' own windows cannot be run here.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { standing } from "../support/conversation.ts";
import { hostSandbox, startHost } from "./support/host.ts";
import { shell, write } from "./support/script.ts";

const APPS = {
  claude: { CLAUDE_CODE_ENTRYPOINT: "claude-desktop" },
  codex: { CODEX_INTERNAL_ORIGINATOR_OVERRIDE: "Codex Desktop" },
};

/** Repeats the last notice that reached the model after its last reply. */
function repeat({ messages }) {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return /<mo-notice>\n([^]*?)\n<\/mo-notice>/.exec(fresh.map(({ text }) => text).join("\n"))?.[1] ?? "No notice.";
}

async function start(name, box, script) {
  box.write(join(box.home, ".claude", "settings.json"), JSON.stringify({ permissions: { allow: ["Bash", "Write"] } }));
  const host = await startHost(name, box, script);
  assert.equal((await box.mo(["install", `--target=${name}`])).code, 0);
  await host.approveHooks();
  return host;
}

const entry = [shell("cat Makefile"), write("CHANGES.md", "A note.\n"), shell("make test"), "Added."];

for (const [name, env] of Object.entries(APPS)) {
  Deno.test(`${name}: in the desktop app the model is handed the announcement and the answers`, async () => {
    using box = hostSandbox();
    box.write("Makefile", "test:\n\t@echo passed\n");
    await using host = await start(name, box, { "add a changelog": entry, "two and two": repeat, "mo ": repeat });
    let resume;
    const ask = async (prompt) => {
      const { session, systemMessages, text } = await host.ask(prompt, { resume, env });
      assert.deepEqual(systemMessages, []);
      resume = session;
      return text;
    };
    for (const topic of ["login", "search", "billing"]) await ask(`add a changelog entry for ${topic}`);
    assert.match(await ask("what is two and two"), /^mo: you have done this 3 times/);
    assert.match(await ask("mo show"), /name: add-changelog-entry[^]*mo yes 1/);
    assert.match(await ask("mo yes"), /^mo: saved the workflow add-changelog-entry/);
    assert.ok(existsSync(box.path(".mo/workflows/add-changelog-entry.yaml")));
    assert.deepEqual(await standing(box), ["crystallized 3"]);
  });
}

Deno.test("claude: a command left in the background does not hold back the announcement", async () => {
  using box = hostSandbox();
  box.write("Makefile", "test:\n\t@echo passed\n");
  // It ends when the hook has run with it still going, and otherwise with the sandbox.
  const command = "while [ -f Makefile ] && [ ! -f stopped ]; do sleep 0.2; done";
  const serve = { calls: [{ tool: "Bash", input: { command, run_in_background: true } }] };
  await using host = await start("claude", box, { "billing": [serve, ...entry], "add a changelog": entry });
  const { session: resume } = await host.ask("add a changelog entry for login");
  await host.ask("add a changelog entry for search", { resume });
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "cat >> stopped" }] }] } });
  const { events } = await host.ask("add a changelog entry for billing", { resume, args: ["--settings", settings] });
  assert.equal(JSON.parse(box.read("stopped").split("\n")[0]).background_tasks[0].status, "running");
  const stops = events.filter(({ subtype, hook_event }) => subtype === "hook_response" && hook_event === "Stop");
  assert.match(stops.slice(0, 2).map(({ output }) => output).join(), /done this 3 times/);
});
