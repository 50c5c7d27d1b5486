import assert from "node:assert/strict";
import { join } from "node:path";
import { readLog } from "../../lib/system/log.ts";
import { committing, hook, patterns } from "../support/conversation.ts";
import { MO, Sandbox } from "../support/sandbox.ts";

const FIX_BUG = { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "fix bug" };

Deno.test("pitfall: malformed stdin or an unknown flag still exits 0 in silence", async () => {
  using box = new Sandbox();
  const wrongTypes = JSON.stringify({ hook_event_name: "Stop", cwd: 5, transcript_path: [], background_tasks: 1 });
  const folder = JSON.stringify({ hook_event_name: "Stop", transcript_path: box.project });
  for (
    const stdin of [
      "",
      "{",
      "null",
      "[{}]",
      "{}",
      new Uint8Array([255, 0, 125]),
      wrongTypes,
      folder,
      '{"hook_event_name":"New"}',
    ]
  ) {
    assert.deepEqual(await box.run([...MO, "hook", "--bogus", "--host"], { stdin }), {
      code: 0,
      stdout: "",
      stderr: "",
    });
  }
});

Deno.test("pitfall: a hook answers though stdin is never closed, and gives up on one that stays incomplete", async () => {
  using box = new Sandbox();
  const outputs = await Promise.all(
    [[JSON.stringify(FIX_BUG), {}], ['{"hook', { MO_HOOK_SECONDS: "" }]].map(async ([text, env]) => {
      const child = box.spawn([...MO, "hook"], { stdin: "", env });
      const writer = child.stdin.getWriter();
      await writer.write(new TextEncoder().encode(text));
      const { code, stdout } = await child.output();
      await writer.close().catch(() => {});
      return [code, new TextDecoder().decode(stdout).includes("bug-fix-workflow")];
    }),
  );
  assert.deepEqual(outputs, [[0, true], [0, false]]);
});

Deno.test("pitfall: hooks ignore the children that mo launches", async () => {
  using box = new Sandbox();
  const env = { MO_CHILD: "1" };
  assert.equal((await hook(box, FIX_BUG, { env })).output, undefined);
  assert.equal((await committing(box, 3).stop({}, { env })).output, undefined);
  assert.deepEqual(await patterns(box), []);
});

Deno.test("a client that drops the hook's arguments still gets a hook", async () => {
  using box = new Sandbox();
  assert.deepEqual(await box.run(MO, { stdin: JSON.stringify({ ...FIX_BUG, prompt: "hello" }) }), {
    code: 0,
    stdout: "",
    stderr: "",
  });
  assert.match((await box.run(MO, { stdin: JSON.stringify(FIX_BUG) })).stdout, /bug-fix-workflow/);
});

Deno.test("a failure goes to the log, and MO_DEBUG explains on stderr", async () => {
  using box = new Sandbox();
  Deno.mkdirSync(join(box.moHome, "memory.lock"), { recursive: true });
  assert.equal((await committing(box, 1).stop()).output, undefined);
  assert.match(readLog(box.moHome)[0].message, /memory\.lock/);
  const { stderr } = await box.mo(["hook"], { stdin: JSON.stringify(FIX_BUG), env: { MO_DEBUG: "1" } });
  assert.match(stderr, /matched bug-fix-workflow/);
});

Deno.test("hooks work, or stay silent, where mo's home cannot be made", async () => {
  using box = new Sandbox();
  const env = { MO_HOME: join(box.write("file", ""), "home") };
  assert.match((await hook(box, FIX_BUG, { env })).notice, /bug-fix-workflow/);
  assert.equal((await committing(box, 3).stop({}, { env })).output, undefined);
});

Deno.test("a prompt of megabytes is matched by its ends, and a payload past the limit is dropped, in a small heap", async () => {
  using box = new Sandbox();
  const env = { DENO_V8_FLAGS: "--max-old-space-size=128" };
  const prompt = (size) => ({ ...FIX_BUG, prompt: `fix the bug\n${"{ } <a> `".repeat(size)}}` });
  assert.match((await hook(box, prompt(500_000), { env })).notice, /bug-fix-workflow/);
  assert.equal((await hook(box, prompt(3_000_000), { env })).output, undefined);
  assert.deepEqual(readLog(box.moHome), []);
});
