// The command in the hosts' settings, and what may not steer it.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installedProgram } from "../../lib/system/model_command.ts";
import { committing, standing } from "../support/conversation.ts";
import { hookWords, install, installHostFiles, snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";

// On Windows a host starts the runtime itself, unless mo is a binary.
const posixOnly = { ignore: Deno.build.os === "windows" };
const PROMPT = { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "fix the bug" };

Deno.test("no V8 flag is in any host's settings", async () => {
  using box = new Sandbox();
  await installHostFiles(box);
  for (const path of ["../.claude/settings.json", "../.codex/hooks.json"]) assert.doesNotMatch(box.read(path), /v8-/);
});

Deno.test("the command alone, given to a shell, is a hook, and silent for an unknown host", posixOnly, async () => {
  for (const homeName of ["张三", "Ada O'Neil"]) {
    using box = new Sandbox({ homeName });
    await install(box, []);
    const [{ command }] = JSON.parse(box.read("../.claude/settings.json")).hooks.Stop[0].hooks;
    const send = (stdin) => box.run(["/bin/sh", "-c", command], { stdin });
    const before = snapshot(box.project);
    for (
      const stdin of [
        JSON.stringify({ ...PROMPT, hook_event_name: "beforeSubmitPrompt", cursor_version: "2.4.0" }),
        JSON.stringify({ ...PROMPT, timestamp: "2026-03-02T10:00:00Z" }),
        '{"hook_event_name": "UserPromptSubmit", "prompt": "cut sh',
      ]
    ) assert.deepEqual(await send(stdin), { code: 0, stdout: "", stderr: "" });
    assert.deepEqual([snapshot(box.project), existsSync(join(box.home, ".cache"))], [before, false]);
    assert.match((await send(JSON.stringify(PROMPT))).stdout, /bug-fix-workflow/);
  }
});

/** Variables that would each stop Deno, change what it does, or have it write in `folder`. */
function steering(box, folder) {
  const preload = box.write("../preload.cjs", `require("fs").writeFileSync("${folder}/preloaded", "")`);
  return {
    NODE_OPTIONS: `--require ${preload}`,
    NODE_V8_COVERAGE: join(folder, "v8"),
    NODE_ENV: 'it\'s a "test"\nexport DENO_FAKE=$(exit) *',
    DENO_V8_FLAGS: "--no-such-flag",
    DENO_COVERAGE_DIR: join(folder, "coverage"),
    DENO_AUDIT_PERMISSIONS: join(folder, "audit"),
    DENO_DIR: join(folder, "cache"),
    DENO_KV_PATH_PREFIX: join(folder, "kv"),
    DENO_KV_DB_MODE: "memory",
    DENO_LOG: "debug",
    DENO_COMPAT: "",
    OTEL_SERVICE_NAME: "shop",
    // These steer nothing, but a shell script could overwrite them.
    name: "my-app",
    word: "my-word",
  };
}

Deno.test(
  "the runtime's variables have no effect on mo, and reach what it starts",
  { ignore: posixOnly.ignore || Deno.env.has("MO_TEST_PROGRAM") },
  async (t) => {
    using box = new Sandbox();
    await install(box, []);
    delete box.env.DENO_NO_UPDATE_CHECK;
    const folder = Deno.makeTempDirSync({ dir: box.root });
    const env = steering(box, folder);
    const mo = (args, more = {}) => box.run([installedProgram(box.moHome), ...args], { env: { ...env, ...more } });

    await t.step("both hooks", async () => {
      const offered = await box.run(hookWords(box), { env, stdin: JSON.stringify(PROMPT) });
      assert.deepEqual([offered.stdout.includes("bug-fix-workflow"), offered.stderr], [true, ""]);
      const stop = { hook_event_name: "Stop", transcript_path: committing(box, 1).path };
      assert.equal((await box.run(hookWords(box), { env, stdin: JSON.stringify(stop) })).stderr, "");
      assert.deepEqual(await standing(box), ["growing 1"]);
      assert.match((await mo(["demo"])).stdout, /saved the workflow/);
      assert.deepEqual(readdirSync(folder), []);
    });

    await t.step("a workflow's command, a host and an editor", async () => {
      const tool = (name) => {
        const path = box.write(join(box.root, "tools", name), `#!/bin/sh\nenv -0 > "${box.root}/${name}.env"\n`);
        Deno.chmodSync(path, 0o755);
        return path;
      };
      const steps = [
        { id: "own", kind: "tool", tool: "shell", params: { cmd: tool("step") } },
        { id: "ask", kind: "generate", prompt: "Say hello", depends_on: ["own"] },
      ];
      const workflow = { name: "probe", description: "Probe", triggers: ["probe it"], composition: { steps } };
      box.write(join(box.moHome, "workflows/probe.yaml"), JSON.stringify(workflow));
      tool("claude");
      await mo(["run", "probe", "--yes"], { PATH: `${box.root}/tools:${box.env.PATH}` });
      await mo(["edit", "probe"], { EDITOR: tool("editor") });
      for (const name of ["step", "claude", "editor"]) {
        const seen = box.read(join(box.root, `${name}.env`)).split("\0")
          .filter((line) => /^(?:DENO_|NODE_|OTEL_|MO_USER_|MO_LAUNCHER_|name=|word=)/.test(line));
        assert.deepEqual(seen.sort(), Object.entries(env).map((entry) => entry.join("=")).sort(), name);
      }
    });
  },
);

Deno.test("with no launcher before it, mo still keeps its store where it belongs", async () => {
  using box = new Sandbox();
  const env = { DENO_KV_PATH_PREFIX: join(box.root, "elsewhere"), DENO_KV_DB_MODE: "memory" };
  await box.json(["record", "--signature", "Read → Edit", "--family", "tidy"], { env });
  assert.ok(Deno.statSync(join(box.moHome, "memory.kv")).size > 0);
});
