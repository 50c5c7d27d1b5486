// A home that mo 0.1.0 made, upgraded to this version.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readRecord } from "../../lib/install/record.ts";
import { readLog } from "../../lib/system/log.ts";
import { done } from "../brain/scripted.ts";
import { committing } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { hookWords, install, installed, releasedHome } from "../support/installed.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const posixOnly = { ignore: Deno.build.os === "windows" };
const [SETTINGS, HOOKS] = ["../.claude/settings.json", "../.codex/hooks.json"];

Deno.test("an install record of format 1 opens whole", posixOnly, () => {
  const home = join(ROOT, "tests/fixtures/formats/installed-1/dot-mo");
  const { version, ...stored } = JSON.parse(Deno.readTextFileSync(join(home, "install.json")));
  assert.deepEqual([version, readRecord(home)], [1, stored]);
});

Deno.test("a home of the first release upgrades and works", posixOnly, async (t) => {
  using box = new Sandbox();
  releasedHome(box);
  const json = async (...args) => JSON.parse((await installed(box, [...args, "--json"])).stdout);
  const codexHook = () => JSON.parse(box.read(HOOKS)).hooks.Stop[0].hooks[0].command;
  const formerCommands = [hookWords(box), ["/bin/sh", "-c", codexHook()]];
  box.write(SETTINGS, box.read(SETTINGS).replace('"timeout": 10', '"timeout": 25'));

  await t.step("both hosts get the plain command and the narrow rules, and Codex users are told", async () => {
    const { stdout } = await install(box, []);
    assert.match(stdout, /Codex needs your approval once more/);
    assert.doesNotMatch(stdout, /left alone|another install/);
    const mo = join(box.moHome, "bin", "mo");
    assert.deepEqual([hookWords(box), codexHook()], [[mo, "hook", "--host", "claude"], `${mo} hook --host codex`]);
    const { permissions, hooks } = JSON.parse(box.read(SETTINGS));
    const edits = permissions.allow.filter((rule) => rule.startsWith("Edit"));
    assert.deepEqual(edits, ["Edit(./.mo/runs/**)", "Edit(./Notes/auto/**)"]);
    assert.equal(hooks.UserPromptSubmit[0].hooks[0].timeout, 25);
    assert.doesNotMatch((await install(box, [])).stdout, /approv/);
  });

  await t.step("the trusted workflows are offered, by the former commands too", async () => {
    for (const words of [hookWords(box), ...formerCommands]) {
      const stdin = JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt: "ship the release" });
      const { systemMessage, hookSpecificOutput } = JSON.parse((await box.run(words, { stdin })).stdout);
      assert.match(hookSpecificOutput.additionalContext, /<mo workflow="ship"/);
      assert.doesNotMatch(systemMessage, /trust|changed/);
    }
    assert.equal((await json("match", "--text", "commit and push")).matched, "commit-push");
  });

  await t.step("memory and settings are there, and the former Stop command adds to them", async () => {
    const counts = async () => (await json("patterns", "--all")).map(({ status, count }) => `${status} ${count}`);
    assert.deepEqual(await counts(), ["crystallized 3", "growing 1"]);
    const { path, id } = committing(box, 1, { day: "2027-01-05" });
    const stdin = JSON.stringify({ hook_event_name: "Stop", session_id: id, transcript_path: path });
    await box.run(formerCommands[0], { stdin });
    assert.deepEqual(await counts(), ["crystallized 4", "growing 1"]);
    assert.match((await installed(box, ["config", "get", "threshold"])).stdout, /4/);
  });

  await t.step("the failed run goes on from its failed step", async () => {
    box.write("NOTES.md", "All is well\n");
    // A run's seal covers its folder, which has moved, so mo asks.
    const { status } = await json("run", "--resume", readdirSync(box.path(".mo/runs")).sort().at(-1), "--yes");
    assert.deepEqual([status, box.read("prepared.txt")], ["succeeded", "prepared\n"]);
  });

  await t.step("the brain run takes its answer and ends", async () => {
    fakeHost(box, "claude", { "": done("It is Postgres.") });
    const { code, stdout, stderr } = await installed(box, ["brain", "resume", "--answer", "Postgres", "--yes"]);
    assert.equal(code, 0, stderr);
    assert.match(stdout, /R01-T1 list the tables[^]*It is Postgres/);
  });

  await t.step("an uninstall gives back the files from before the first install", async () => {
    assert.deepEqual(readLog(box.moHome), []);
    assert.equal((await installed(box, ["uninstall"])).code, 0);
    assert.deepEqual([box.read(SETTINGS), box.read("../.claude/CLAUDE.md")], [
      '{\n  "model": "opus"\n}\n',
      "Be brief.\n",
    ]);
    for (const folder of [".codex", ".agents", ".claude/skills"]) {
      assert.ok(!existsSync(join(box.home, folder)), folder);
    }
  });
});

Deno.test("the rules that reached the whole disk go even if the record is lost", posixOnly, async () => {
  using box = new Sandbox();
  releasedHome(box);
  Deno.removeSync(join(box.moHome, "install.json"));
  await install(box, []);
  assert.doesNotMatch(box.read(SETTINGS), /Edit\(\/\//);
});
