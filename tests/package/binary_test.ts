// `deno compile` downloads its runtime from Deno's own site. These two ways of compiling do without that.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { writeBundle } from "../../scripts/bundle.ts";
import { Conversation, edit } from "../support/conversation.ts";
import { hookWords, install, releasedHome, snapshot } from "../support/installed.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { bareSandbox, fromConda, isLinux, micromamba, must } from "./support.ts";

if (!isLinux) console.warn("Skipping the tests of compiled binaries: they are for Linux on x64.");

Deno.test("the release build embeds the whole program and writes its checksum", { ignore: !isLinux }, async () => {
  using box = new Sandbox();
  const words = [Deno.execPath(), "task", "compile", "--out", box.project, "linux-x64"];
  await must(box, words, { cwd: ROOT, env: { DENORT_BIN: Deno.execPath() } });
  const binary = readFileSync(box.path("mo-linux-x64"));
  for (const piece of ["Working with mo", "bug-fix-workflow", "memory.kv", "# Arabic"]) {
    assert.ok(binary.includes(piece), piece);
  }
  assert.ok(binary.includes('"code_cache_key":null'), "it would load compiled code from the temporary folder");
  assert.equal(box.read("SHA256SUMS"), `${createHash("sha256").update(binary).digest("hex")}  mo-linux-x64\n`);
});

// Deno 1.41 can be its own runtime. Such a binary is for testing only.
Deno.test("a stand-alone binary works in an empty environment", { ignore: !micromamba }, async (t) => {
  using build = new Sandbox();
  const deno = await fromConda(build, "deno", "deno=1.41.0");
  await writeBundle(build.project);
  const mo = join(build.root, "mo-test");
  const flags = ["--no-check", "-A", "--unstable-kv", "--unstable-fs", "--output", mo];
  // This runtime cannot embed the languages' text files, as the release's does, so they stay where it was built.
  const code = readdirSync(build.project).filter((name) => name.endsWith(".js"));
  const parts = code.flatMap((name) => name === "mo.js" ? [] : ["--include", name]);
  const env = { DENORT_BIN: deno, DENO_DIR: join(build.root, "cache") };
  await must(build, [deno, "compile", ...flags, ...parts, "mo.js"], { env });
  for (const name of code) Deno.removeSync(build.path(name));

  using box = bareSandbox();
  const before = snapshot(box.home);
  const own = join(box.moHome, "bin", "mo");
  await t.step("demo", async () => assert.match(await must(box, [mo, "demo"]), /saved the workflow/));

  await t.step("install, in place of a bundle, and every hook of both hosts", async () => {
    await install(box, ["--target=both"], { env: { DENO_DIR: env.DENO_DIR } });
    const { checks } = JSON.parse(await must(box, [mo, "install", "--json"]));
    assert.deepEqual(checks.map(({ status }) => status), Array(10).fill("ok"));
    assert.deepEqual(readdirSync(join(box.moHome, "bin")), ["mo"]);
    assert.doesNotMatch(box.read("../.claude/settings.json") + box.read("../.codex/hooks.json"), /mo-runtime/);
    assert.match(await must(box, [own, "install"]), /Nothing was changed/);
    await must(box, [own, "doctor"]);
  });

  await t.step("a compressed transcript, which this runtime cannot read, is named and passed over", async () => {
    const file = box.write("../rollout.jsonl.zst", zstdCompressSync("{}\n"));
    const { stdout, stderr } = await box.run([own, "scan", file]);
    assert.match(stdout + stderr, /rollout\.jsonl\.zst.*zstd -d/);
    assert.doesNotMatch(stderr, /\n\s+at /);
    Deno.removeSync(file);
  });

  await t.step("a transcript long enough for a second thread", async () => {
    const talk = new Conversation(box);
    const output = { stdout: "x".repeat(1_000_000) };
    for (let i = 0; i < 40; i++) talk.turn(`fix parser error ${i}`, [{ ...edit("parser.ts"), result: output }]);
    const { turns, skipped_lines } = JSON.parse(await must(box, [own, "scan", talk.path, "--json"]));
    assert.deepEqual([turns, skipped_lines], [40, 0]);
    Deno.removeSync(join(box.home, ".claude", "projects"), { recursive: true });
  });

  await t.step("in place of the first release's runtime, whose hook command goes on working", async () => {
    using old = bareSandbox();
    releasedHome(old);
    const former = hookWords(old);
    await must(old, [mo, "install"]);
    assert.match(await must(old, [mo, "install"]), /Nothing was changed/);
    const stdin = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: "fix the bug" });
    assert.match(await must(old, former, { stdin }), /bug-fix-workflow/);
    assert.ok(!existsSync(join(old.moHome, "bin", "mo-app")));
  });

  await t.step("uninstall", async () => {
    await must(box, [own, "uninstall", "--purge", "--yes"]);
    assert.deepEqual(snapshot(box.home), before);
  });
});

Deno.test("the GitHub workflows pass actionlint", { ignore: !micromamba }, async () => {
  using box = new Sandbox();
  const folder = join(ROOT, ".github", "workflows");
  await must(box, [await fromConda(box, "actionlint", "actionlint"), ...readdirSync(folder)], { cwd: folder });
});
