import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeLog } from "../../lib/system/log.ts";
import { bash, commitAndPush, committing, Conversation } from "../support/conversation.ts";
import { hookWords, install, snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";

const isWindows = Deno.build.os === "windows";

/** The exit code, and each finding that is not ok as one line, by check. No real client is on PATH. */
async function doctor(box) {
  const { code, stdout } = await box.mo(["doctor", "--json"], {
    env: { PATH: join(box.root, "tools") },
  });
  const { checks } = JSON.parse(stdout);
  const troubles = checks.filter(({ status }) => status !== "ok");
  for (const { remedy } of troubles) assert.ok(remedy);
  return {
    code,
    checks,
    ...Object.fromEntries(troubles.map((f) => [f.check, `${f.status}: ${f.detail} ${f.remedy}`])),
  };
}

Deno.test("doctor says that mo is not installed, and creates nothing", async () => {
  using box = new Sandbox();
  const before = snapshot(box.home);
  const { code, Program } = await doctor(box);
  assert.deepEqual([code, snapshot(box.home)], [1, before]);
  assert.match(Program, /^failed: .*mo install/);
});

Deno.test("doctor runs both hooks and records nothing", async () => {
  using box = new Sandbox();
  await install(box, []);
  const before = snapshot(box.home);
  const { code, checks, ...troubles } = await doctor(box);
  assert.deepEqual([code, Object.keys(troubles)], [0, ["Claude Code version"]]);
  assert.equal(checks.filter(({ detail }) => /sample (?:request|prompt)/.test(detail)).length, 2);
  assert.deepEqual(snapshot(box.home), before);
});

Deno.test("doctor fails a hook that does not start, or starts and does nothing", async () => {
  using box = new Sandbox();
  await install(box, []);
  const [executable] = hookWords(box);
  const app = join(box.moHome, "bin", "mo-app");
  if (existsSync(app)) {
    for (const entry of ["mo.js", "hook.js"]) box.write(join(app, entry), "");
    const idle = await doctor(box);
    assert.match(idle["Claude Code prompt hook"], /^failed: it offered no workflow/);
    assert.match(idle["Claude Code Stop hook"], /^failed: it recorded nothing/);
  }
  Deno.removeSync(executable);
  const gone = await doctor(box);
  assert.equal(gone.code, 1);
  assert.match(gone["Claude Code Stop hook"], /^failed: Cannot find the program/);
});

Deno.test("doctor names each trouble with its remedy", async () => {
  using box = new Sandbox();
  await install(box, []);
  await box.json(["record", "--signature", "Read → Edit", "--family", "tidy"]);
  box.write(join(box.moHome, "memory.kv"), "not a database ".repeat(100));
  box.write(".claude/settings.local.json", '{"disableAllHooks": true}');
  box.write(join(box.moHome, "workflows/odd.yaml"), "name: [");
  box.write("../.claude/CLAUDE.md", "");
  writeLog(box.moHome, "hook", "The disk is full");
  await box.mo(["pause"]);
  const found = await doctor(box);
  assert.equal(found.code, 1);
  assert.match(found["Claude Code hooks enabled"], /^failed: "disableAllHooks" is set in .*settings\.local\.json/);
  assert.match(found["Host files"], /^warning: .*CLAUDE\.md.*mo install/);
  assert.match(found.Memory, /^warning: it was damaged, and has been rebuilt/);
  assert.match(found.Library, /^failed: .*odd\.yaml.*mo validate/);
  assert.match(found.Recording, /paused/);
  assert.match(found["Hook errors"], /^warning: 2 in the last 7 days/);

  box.write("../.claude/settings.json", "{,}");
  assert.match((await doctor(box))["Claude Code settings"], /^failed: .*line 1, column 2/);
});

Deno.test("doctor fails a Claude Code too old for the hooks", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  await install(box, []);
  for (const [version, expected] of [["2.1.99", /^failed: 2\.1\.99 .* 2\.1\.139/], ["2.10.0", /^none$/]]) {
    Deno.chmodSync(box.write(join(box.root, "tools/claude"), `#!/bin/sh\necho "${version} (Claude Code)"\n`), 0o755);
    assert.match((await doctor(box))["Claude Code version"] ?? "none", expected);
  }
});

Deno.test("install and doctor warn of another mo on PATH, and never run it", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  const other = box.write(join(box.root, "tools/mo"), `#!/bin/sh\n: > "${box.path("ran")}"\n`);
  Deno.chmodSync(other, 0o755);
  const { stdout } = await install(box, [], { env: { PATH: join(box.root, "tools") } });
  assert.ok(stdout.includes(`another program called \`mo\` is on PATH, ${other}`), stdout);
  const found = await doctor(box);
  assert.match(found.PATH, /^warning: .*`mo uninstall` and the rest would start that one .*\.mo\/bin\/mo/);
  assert.deepEqual([found.code, existsSync(box.path("ran"))], [0, false]);

  const behind = await install(box, [], { env: { PATH: `${box.moHome}/bin:${box.root}/tools` } });
  assert.match(behind.stdout, /and this one hides it/);
  box.write(other, '#!/bin/sh\nexec "$HOME/.mo/bin/mo" "$@"\n');
  assert.equal((await doctor(box)).PATH, undefined, "a script that starts this mo is no other program");
});

Deno.test("doctor finds the turns that no hook could store, but none that is under way or opted out", async () => {
  using box = new Sandbox();
  await install(box, ["--target=claude"]);
  await box.mo(["config", "add", "ignore_words", "merger"]);
  const unrecorded = async () =>
    (await box.json(["doctor", "--json"])).checks.find(({ check }) => check === "Unrecorded turns")?.detail;
  const talk = committing(box, 1);
  assert.match(await unrecorded(), /^1 request /);
  await talk.stop();
  talk.user("look at the logs").say("I will look.").calls(bash("npm run logs"));
  new Conversation(box).turn("commit the merger plan", commitAndPush("Plan"));
  assert.equal(await unrecorded(), undefined);
  committing(box, 3, { day: "2026-03-04" });
  assert.match(await unrecorded(), /^3 requests of recent conversations went unrecorded/);
  await box.mo(["scan"]);
  assert.equal(await unrecorded(), undefined);
});
