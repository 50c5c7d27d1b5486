// Homes that earlier releases made, upgraded to this version.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "../../lib/hosts/hosts.ts";
import { readRecord } from "../../lib/install/record.ts";
import { readPolicy } from "../../lib/projects/policy.ts";
import { readLog } from "../../lib/system/log.ts";
import { done } from "../brain/scripted.ts";
import { committing, everythingIn, hook, standing } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { hookWords, install, installed, installHostFiles, releasedHome } from "../support/installed.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const posixOnly = { ignore: Deno.build.os === "windows" };
const [SETTINGS, HOOKS] = ["../.claude/settings.json", "../.codex/hooks.json"];

Deno.test("the install record of each release opens whole", posixOnly, () => {
  for (const release of [1, 2]) {
    const home = join(ROOT, `tests/fixtures/formats/installed-${release}/dot-mo`);
    const { version, ...stored } = JSON.parse(Deno.readTextFileSync(join(home, "install.json")));
    assert.deepEqual([version, readRecord(home)], [1, stored]);
  }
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

Deno.test("a home of the second release upgrades and works", posixOnly, async (t) => {
  using box = new Sandbox();
  releasedHome(box, 2);
  const formerStop = hookWords(box, "Stop");
  const report = join(box.moHome, "reports", "shop-73b4824c.html");
  box.write(join(box.moHome, "mo.log"), "{}\n");
  const stored = ["crystallized 3", "ready 3", "growing 1"];

  await t.step(
    "install and its dry run say what the upgrade will delete, and only add to the hooks",
    async () => {
      const hooksIn = (path) => JSON.parse(box.read(path)).hooks;
      const before = [SETTINGS, HOOKS].map(hooksIn);
      for (const args of [["--dry-run"], []]) {
        const { stdout } = await install(box, args);
        assert.match(stdout.replace(/\s+/g, " "), /It then deletes what may quote one, in .*: mo\.log, reports\./);
        assert.doesNotMatch(stdout, /once more|left alone|records nothing/);
        if (args.length === 0) {
          assert.match(
            stdout,
            /new hooks \(SessionStart, SubagentStart, PreToolUse\)[^]*nothing is checked[^]*only the main conversation/,
          );
        }
      }
      const after = before.map((hooks, at) => ({
        ...hooks,
        SessionStart: hooks.Stop.slice(-1),
        SubagentStart: hooks.Stop.slice(-1),
        PreToolUse: [{ matcher: Object.values(HOSTS)[at].settings.toolMatcher, ...hooks.Stop.at(-1) }],
      }));
      assert.deepEqual([[SETTINGS, HOOKS].map(hooksIn), existsSync(report)], [after, true]);
    },
  );

  await t.step("memory is whole, less a secret that the release missed, and a scan adds nothing", async () => {
    assert.match(box.read(join(box.moHome, "memory.log")), /elderflower/);
    assert.deepEqual([await standing(box), existsSync(report)], [stored, false]);
    assert.equal((await box.json(["scan", "--json"])).recorded, 0);
    assert.deepEqual(await standing(box), stored);
    await box.mo(["report", "--no-open"]);
    assert.doesNotMatch((await install(box, ["--dry-run"])).stdout, /deletes/);
    for (const name of ["memory.kv", "memory.log", "memory.backup"]) {
      assert.doesNotMatch(box.read(join(box.moHome, name)).replaceAll("\0", ""), /elderflower/);
    }
    assert.doesNotMatch(everythingIn(join(box.moHome, "reports")), /elderflower/);
  });

  await t.step("settings, pauses, opt-outs, trust and what was disabled hold", async () => {
    const { config, pauses, optOuts, damage } = readPolicy(box.moHome);
    assert.deepEqual([config.judge_daily_cap, pauses.map(({ to }) => Boolean(to)), damage], [4, [true], undefined]);
    assert.deepEqual(optOuts.map(({ entry, to }) => [entry, Boolean(to)]), [["payroll", true], ["merger", false]]);
    const offered = async (prompt) => (await hook(box, { hook_event_name: "UserPromptSubmit", prompt })).context;
    assert.match(await offered("ship the release"), /<mo workflow="ship"/);
    assert.match(await offered("commit and push"), /<mo workflow="commit-push"/);
    assert.doesNotMatch(await offered("code review"), /<mo workflow=/);
  });

  await t.step("the former Stop command adds to a pattern, and the ready one can be saved", async () => {
    const { path, id } = committing(box, 1, { day: "2027-01-05" });
    await box.run(formerStop, {
      stdin: JSON.stringify({ hook_event_name: "Stop", session_id: id, transcript_path: path }),
    });
    const { notice } = await hook(box, { hook_event_name: "UserPromptSubmit", session_id: id, prompt: "mo yes 2" });
    assert.match(notice, /saved the workflow update-changelog/);
    assert.deepEqual((await standing(box)).sort(), ["crystallized 3", "crystallized 4", "growing 1"]);
  });

  await t.step("its export, its failed run and its brain run are taken up", async () => {
    using other = new Sandbox();
    await other.mo(["memory", "import", join(box.home, "export.yaml")]);
    assert.deepEqual(await standing(other), stored);
    box.write("NOTES.md", "All is well\n");
    const { status } = await box.json([
      "run",
      "--resume",
      readdirSync(box.path(".mo/runs")).sort().at(-1),
      "--yes",
      "--json",
    ]);
    assert.deepEqual([status, box.read("prepared.txt")], ["succeeded", "prepared\n"]);
    fakeHost(box, "claude", { "": done("It is Postgres.") });
    const { stdout } = await box.mo(["brain", "resume", "--answer", "Postgres", "--yes"]);
    assert.match(stdout, /R01-T1 list the tables[^]*It is Postgres/);
    assert.deepEqual(readLog(box.moHome), []);
  });
});

Deno.test("the rules that reached the whole disk go even if the record is lost", posixOnly, async () => {
  using box = new Sandbox();
  releasedHome(box);
  Deno.removeSync(join(box.moHome, "install.json"));
  await installHostFiles(box, ["claude"]);
  assert.doesNotMatch(box.read(SETTINGS), /Edit\(\/\//);
});
