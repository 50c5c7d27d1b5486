import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { PROFILES } from "../../lib/hosts/profiles.ts";
import { assetsFor } from "../../lib/install/assets.ts";
import { download, install, installed, installHostFiles, snapshot } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";

const isWindows = Deno.build.os === "windows";
const [SETTINGS, MEMORY, SKILL] = ["settings.json", "CLAUDE.md", "skills/meta-orchestrator/SKILL.md"]
  .map((name) => `../.claude/${name}`);
const [HOOKS, AGENTS] = ["../.codex/hooks.json", "../.codex/AGENTS.md"];
const OTHER = { hooks: [{ type: "command", command: "other-tool stop-reminder" }] };
const BEGIN = "<!-- >>> meta-orchestrator (managed block, do not edit) >>>";
const END = "<!-- <<< meta-orchestrator <<<";

async function uninstall(box, args = []) {
  const result = await box.mo(["uninstall", ...args]);
  assert.equal(result.code, 0, result.stderr);
  return result;
}

/** On Windows, a program that has uninstalled itself is deleted from the temporary folder a moment later. */
async function untilRemoved(box) {
  const isThere = () => [...Deno.readDirSync(box.env.TEMP)].some(({ name }) => name.startsWith("mo-removed-"));
  // The last look comes a pause after it has gone, by when its remover has ended too.
  for (let tries = 0, wasThere = isWindows; tries < 100 && wasThere; tries++) {
    wasThere = isThere();
    await new Promise((done) => setTimeout(done, 300));
  }
  assert.ok(!isThere());
}

/** Installs, runs `inspect`, installs again to no effect, and uninstalls back to the same bytes. */
async function roundTrip(box, inspect = () => {}) {
  const before = snapshot(box.home);
  await install(box);
  await inspect();
  const once = snapshot(box.home);
  assert.match((await install(box)).stdout, /Nothing was changed/);
  assert.deepEqual(snapshot(box.home), once);
  await uninstall(box);
  assert.deepEqual(snapshot(box.home), before);
}

/** The same with the hosts' files alone. */
async function hostFilesRoundTrip(box, inspect) {
  const before = snapshot(box.home);
  await installHostFiles(box);
  await inspect();
  const once = snapshot(box.home);
  assert.deepEqual([(await installHostFiles(box)).actions, snapshot(box.home)], [[], once]);
  await uninstall(box);
  assert.deepEqual(snapshot(box.home), before);
}

Deno.test("pitfall: uninstall reverses every change, down to the folders and the runtime's cache", async () => {
  using box = new Sandbox();
  const before = snapshot(box.home);
  const { stdout } = await install(box);
  assert.match(stdout, /approve mo's hooks[^]*PATH/);
  for (const path of [SETTINGS, MEMORY, SKILL, HOOKS, AGENTS, "../.agents/skills/meta-orchestrator/SKILL.md"]) {
    assert.doesNotMatch(box.read(path), /\{\{mo\}\}/);
  }
  assert.ok(box.read(MEMORY).split(/\s+/).length < 80);
  assert.equal((await installed(box, ["match", "--text", "fix the bug"])).code, 0);
  const { code, stderr } = await installed(box, ["install", "--uninstall"]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(snapshot(box.home), before);
  await untilRemoved(box);
});

Deno.test("pitfall: a trailing comma in any target's settings is refused before anything is written", async () => {
  using box = new Sandbox();
  box.write(HOOKS, '{\n  "hooks": {},\n}\n');
  const before = snapshot(box.home);
  const { code, stderr } = await box.run([...download(box), "install", "--target=both"]);
  assert.equal(code, 1);
  assert.match(stderr, /hooks\.json", line 2, column 14: JSON allows no comma/);
  assert.deepEqual(snapshot(box.home), before);
});

Deno.test("pitfall: another tool's hook is left alone, and the dry run's diff is the true one", async () => {
  using box = new Sandbox();
  const text = JSON.stringify(
    { hooks: { Stop: [OTHER] }, permissions: { allow: ["Edit(//**/Notes/auto/**)"] } },
    null,
    4,
  );
  for (const path of [SETTINGS, HOOKS]) box.write(path, path === HOOKS ? '{"hooks": {}}' : text);
  box.write(MEMORY, "");
  const before = snapshot(box.home);
  const { actions } = JSON.parse((await install(box, ["--target=both", "--dry-run", "--json"])).stdout);
  assert.match((await install(box, ["--dry-run"])).stdout, /^\+\s+"UserPromptSubmit": \[$/m);
  assert.deepEqual(snapshot(box.home), before);
  const promised = actions.filter(({ diff }) => diff)
    .map(({ path, diff }) => [path, applyPatch(existsSync(path) ? box.read(path) : "", diff)]);
  assert.equal(promised.length, 4 + Object.values(PROFILES).flatMap(assetsFor).length);
  await roundTrip(box, () => {
    for (const [path, content] of promised) assert.equal(box.read(path), content);
    assert.deepEqual(JSON.parse(box.read(SETTINGS)).hooks.Stop[0], OTHER);
    const backups = join(box.moHome, "install-backups");
    assert.equal(box.read(join(backups, [...Deno.readDirSync(backups)][0].name, "settings.json")), text);
  });
});

Deno.test(
  "pitfall: a link into dotfiles stays a link, and its target keeps its mode",
  { ignore: isWindows },
  async () => {
    using box = new Sandbox();
    Deno.chmodSync(box.write("../dotfiles/settings.json", "{}\n"), 0o660);
    Deno.chmodSync(box.write("../dotfiles/rules.md", "Be brief."), 0o600);
    for (const folder of [".claude", ".codex"]) Deno.mkdirSync(join(box.home, folder));
    const links = { [SETTINGS]: "settings.json", [MEMORY]: "rules.md", [AGENTS]: "rules.md", [HOOKS]: "not-yet.json" };
    for (const [path, name] of Object.entries(links)) Deno.symlinkSync(`../dotfiles/${name}`, box.path(path));
    await hostFilesRoundTrip(box, async () => {
      for (const path of Object.keys(links)) assert.ok(Deno.lstatSync(box.path(path)).isSymlink);
      assert.equal(Deno.statSync(box.path(SETTINGS)).mode & 0o777, 0o660);
      assert.match(box.read("../dotfiles/not-yet.json"), /--host codex/);
      await uninstall(box, ["--target=codex"]);
      assert.equal(box.read("../dotfiles/rules.md").split(BEGIN).length, 2, "Claude Code still needs the shared block");
      await installHostFiles(box);
    });
  },
);

Deno.test("pitfall: old and repeated blocks become one, with the user's text untouched", async () => {
  using box = new Sandbox();
  box.write(MEMORY, `# Mine\n\n${BEGIN}\n@SKILL.md\n${END}\nbetween\n\n${BEGIN} -->\nold\n${END} -->\nlast\n`);
  await installHostFiles(box, ["claude"]);
  assert.match(box.read(MEMORY), new RegExp(`^# Mine\n\n<!-- >>> [^\n]* -->\n[^@]*\n${END} -->\nbetween\nlast\n$`));
  assert.equal(box.read(MEMORY).split(BEGIN).length, 2);
  await uninstall(box);
  assert.equal(box.read(MEMORY), "# Mine\nbetween\nlast\n");
});

Deno.test("pitfall: a byte-order mark, CRLF, GBK and a Chinese path are all kept", async () => {
  using box = new Sandbox({ homeName: "张三" });
  box.write(SETTINGS, '\ufeff{\r\n\t"语言": "中文"\r\n}');
  box.write(MEMORY, new Uint8Array([0xd6, 0xd0, 0xce, 0xc4, 13, 10]));
  box.write(HOOKS, "\ufeff{}");
  const { stdout } = await install(box, ["--target=both", "--dry-run"]);
  assert.match(stdout, /Codex cannot read .*hooks\.json.*without a byte-order mark/);
  box.write(AGENTS, Buffer.from("\ufeff规则\r\n", "utf16le"));
  await hostFilesRoundTrip(box, () => {
    assert.match(box.read(SETTINGS), /^\ufeff\{\r\n\t"语言": "中文",\r\n\t"hooks"[^]*张三[^]*\r\n\}$/);
    for (const path of [SETTINGS, MEMORY]) assert.doesNotMatch(box.read(path), /[^\r]\n/);
  });
});

for (const [test, homeName] of [[Deno.test, "José O'Neil $x"], [slowTest, "Иван"], [slowTest, "张三"]]) {
  test(`pitfall: hooks start from a profile named ${homeName}`, async () => {
    using box = new Sandbox({ homeName });
    await roundTrip(box, async () => {
      const { checks } = JSON.parse((await install(box, ["--json"])).stdout);
      assert.deepEqual(checks.map(({ status }) => status !== "failed"), Array(10).fill(true));
    });
  });
}

Deno.test("what the user changes between install and uninstall stays", async () => {
  using box = new Sandbox();
  box.write(MEMORY, "Mine.\n");
  await installHostFiles(box, ["claude"]);
  const settings = JSON.parse(box.read(SETTINGS));
  settings.hooks.Stop[0].hooks[0].timeout = 20;
  settings.hooks.Stop.push(OTHER);
  settings.permissions.allow.push("Bash(ls)");
  box.write(SETTINGS, JSON.stringify({ ...settings, model: "opus" }));
  for (const path of [MEMORY, SKILL]) box.write(path, `${box.read(path)}More.\n`);
  const again = await installHostFiles(box, ["claude"]);
  assert.deepEqual(again.actions, []);
  assert.match(again.notes, /SKILL\.md is left alone, because you have changed it/);
  await uninstall(box);
  const left = { hooks: { Stop: [OTHER] }, permissions: { allow: ["Bash(ls)"] }, model: "opus" };
  assert.equal(box.read(SETTINGS), JSON.stringify(left));
  assert.equal(box.read(MEMORY), "Mine.\nMore.\n");
  assert.match(box.read(SKILL), /More\.\n$/);
});

Deno.test("a skill of the user's own with the same name is never touched", async () => {
  using box = new Sandbox();
  box.write(SKILL, "my own");
  await hostFilesRoundTrip(box, () => assert.equal(box.read(SKILL), "my own"));
});

Deno.test("the block follows whichever of Codex's instruction files is in force", async () => {
  using box = new Sandbox();
  const override = "../.codex/AGENTS.override.md";
  box.write(AGENTS, "usual\n");
  box.write(override, "\n");
  await installHostFiles(box, ["codex"]);
  assert.deepEqual([box.read(AGENTS).includes(BEGIN), box.read(override)], [true, "\n"]);
  box.write(override, "instead\n");
  await installHostFiles(box, ["codex"]);
  assert.deepEqual([box.read(AGENTS), box.read(override).includes(BEGIN)], ["usual\n", true]);
  assert.ok(!existsSync(join(box.home, ".claude")));
});

Deno.test("other folders are honoured, remembered, and not taken for mo's own", async () => {
  using box = new Sandbox();
  const home = join(box.home, "shared");
  for (const name of ["bin/tool", "cache/other", "notes.txt"]) box.write(join(home, name), "theirs");
  const before = snapshot(box.home);
  const env = { MO_HOME: home, CLAUDE_CONFIG_DIR: join(box.home, "a/b"), CODEX_HOME: join(box.home, "c") };
  await install(box, ["--target=both"], { env });
  assert.ok(existsSync(join(box.home, "a/b/settings.json")) && existsSync(join(box.home, "c/hooks.json")));
  assert.equal((await installed(box, ["uninstall", "--purge", "--yes"], { home })).code, 0);
  assert.deepEqual(snapshot(box.home), before);
  await untilRemoved(box);
});

Deno.test("mo's entries are removed even after its home was deleted", async () => {
  using box = new Sandbox();
  box.write(SETTINGS, '{ "model": "opus" }');
  await installHostFiles(box, ["claude"]);
  Deno.removeSync(box.moHome, { recursive: true });
  await uninstall(box);
  assert.equal(box.read(SETTINGS), '{ "model": "opus" }');
  assert.deepEqual([box.read(MEMORY), existsSync(box.path(SKILL))], ["", false]);
});

Deno.test("a host that a later record does not know is still uninstalled from", async () => {
  using box = new Sandbox();
  await installHostFiles(box);
  Deno.removeSync(box.moHome, { recursive: true });
  await install(box, []);
  await uninstall(box, ["--target=claude"]);
  assert.ok(existsSync(join(box.moHome, "bin")), "Codex still starts the program");
  await uninstall(box);
  assert.doesNotMatch(box.read(HOOKS) + box.read(SETTINGS), /mo/);
});

Deno.test("workflows and memory stay unless a purge is confirmed", async () => {
  using box = new Sandbox();
  await install(box, []);
  await box.json(["record", "--signature", "Read → Edit", "--family", "tidy"]);
  const workflow = box.write(join(box.moHome, "workflows/mine.yaml"), "name: mine");
  const unasked = await box.mo(["uninstall", "--purge"]);
  assert.equal(unasked.code, 3);
  assert.match(unasked.stderr, /memory\.kv[^]*workflows[^]*--yes/);
  assert.ok(existsSync(box.path(SETTINGS)));
  assert.match((await uninstall(box)).stdout, /workflows and memory stay/);
  assert.ok(existsSync(workflow) && !existsSync(join(box.moHome, "bin")));
  assert.equal((await box.json(["patterns", "--all", "--json"])).length, 1);
  await uninstall(box, ["--purge", "--yes"]);
  assert.ok(!existsSync(box.moHome));
});

Deno.test("a file that cannot be written undoes the changes to the others", async () => {
  using box = new Sandbox();
  box.write(SETTINGS, "{}");
  box.write("../.agents", "a file where a folder is needed");
  const { code, stderr } = await box.run([...download(box), "install", "--target=both"]);
  assert.equal(code, 1);
  assert.match(stderr, /Cannot write .*SKILL\.md/);
  assert.deepEqual([box.read(SETTINGS), existsSync(join(box.home, ".codex"))], ["{}", false]);
});

Deno.test("a record from a newer version is refused", async () => {
  using box = new Sandbox();
  box.write(join(box.moHome, "install.json"), '{"version": 2, "mo": "9.0.0"}');
  assert.match((await box.mo(["uninstall"])).stderr, /a newer mo wrote it \(9\.0\.0\)/);
});

Deno.test("a home that is shared keeps another program's bin/mo and install.json", { ignore: isWindows }, async () => {
  for (const name of ["bin/mo", "install.json"]) {
    using box = new Sandbox();
    const env = { MO_HOME: join(box.home, ".local") };
    const theirs = box.write(join(env.MO_HOME, name), '{"version": 7}');
    const before = snapshot(box.home);
    const { code, stderr } = await box.run([...download(box), "install"], { env });
    assert.deepEqual([code, stderr.includes(`"${theirs}" is not mo's`)], [1, true], stderr);
    assert.equal((await box.run([...download(box), "uninstall"], { env })).code, 0);
    assert.deepEqual(snapshot(box.home), before);
  }
});

Deno.test("when a container shares the settings, the second install warns and the first leaves it be", async () => {
  using box = new Sandbox();
  const container = { env: { MO_HOME: join(box.root, "container", ".mo") } };
  assert.doesNotMatch((await install(box, [])).stdout, /another install/);
  await install(box, ["--target=codex"], container);
  for (const flags of [["--dry-run"], []]) {
    const { stdout } = await install(box, flags, container);
    assert.match(stdout, /Warning: the hooks in .* started another install of mo, .*home.\.mo.bin.mo.*container/);
  }
  assert.match((await installed(box, ["doctor"])).stdout, /failed .* Stop hook: it starts another install of mo/);
  const before = snapshot(join(box.home, ".claude"));
  assert.match((await uninstall(box)).stdout, /is left as it is: its hooks start another install/);
  assert.deepEqual(snapshot(join(box.home, ".claude")), before);
  assert.match(box.read(HOOKS), /container/);
});

Deno.test("an install that is ended part way leaves no temporary file", { ignore: isWindows }, async () => {
  const temporaries = (box) => Object.keys(snapshot(box.home)).filter((name) => name.endsWith(".tmp"));
  using box = new Sandbox();
  const child = box.spawn([...download(box), "install"]);
  // The record is the first thing written, and the long copy of the runtime comes next.
  let hasEnded = false;
  const output = child.output().finally(() => hasEnded = true);
  while (!hasEnded && !existsSync(join(box.moHome, "install.json"))) await new Promise((done) => setTimeout(done, 1));
  if (!hasEnded) child.kill("SIGTERM");
  await output;
  assert.deepEqual(temporaries(box), []);
  assert.match(box.read(SETTINGS), /"Stop"/);

  // Nothing can clear up after SIGKILL but the next run.
  const theirs = ".claude/notes.md.41.tmp";
  const written = [SETTINGS, SKILL, "../.mo/install.json", "../.mo/bin/mo-runtime", "../.mo/bin/mo-app/mo.js"];
  box.write(`../${theirs}`, "");
  for (const next of [() => install(box, []), () => uninstall(box)]) {
    for (const path of written) box.write(`${path}.41.tmp`, "half");
    await next();
    assert.deepEqual(temporaries(box), [theirs]);
  }
});
