import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { scopeOf } from "../../lib/cli/command.ts";
import { loadIndex } from "../../lib/workflow/index/load.ts";
import { validateWorkflow } from "../../lib/workflow/validator.ts";
import { Conversation } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { named, step, yamlOf } from "./builders.ts";

const ON_POSIX = { ignore: Deno.build.os === "windows" };
const FILE = ".mo/workflows/ferns.yaml";
const ferns = (cmd, more = {}) =>
  yamlOf([{ id: "water", kind: "tool", tool: "shell", params: { cmd } }], {
    name: "ferns",
    triggers: ["water the ferns"],
    ...more,
  });
const told = async (box, prompt = "water the ferns") => (await new Conversation(box).type(prompt)).notice;
const states = async (box) =>
  (await box.json(["list", "--json"])).filter(({ source }) => source === "project")
    .map(({ name, trusted, changed }) => `${name} ${!trusted ? "untrusted" : changed ? "changed" : "on"}`);

Deno.test("a change is told once and stays on, while run and export wait until trust has shown it", async () => {
  using box = new Sandbox();
  box.write(FILE, ferns("echo one"));
  assert.match((await box.mo(["trust"])).stdout, /water runs shell: echo one/);
  assert.doesNotMatch(await told(box), /changed/);
  box.write(FILE, ferns("echo two"));
  assert.match(
    await told(box),
    /matches the workflow ferns\n.*changed since you accepted them \(ferns\.yaml\).*mo trust/,
  );
  assert.equal(await told(box), "mo: this matches the workflow ferns");
  box.write(FILE, ferns("echo three"));
  assert.match(await told(box, "mo use ferns"), /using the workflow ferns\n.*changed since/);
  assert.doesNotMatch(await told(box), /changed/);
  for (const args of [["run", "ferns"], ["export", "ferns", "--to", "skill"]]) {
    const { code, stderr } = await box.mo(args);
    assert.deepEqual([code, /changed since you accepted it/.test(stderr)], [1, true]);
  }
  for (const args of [["show", "ferns"], ["run", "ferns", "--dry-run"], ["trust"]]) {
    assert.match((await box.mo(args)).stdout, /^- +cmd: echo one\n\+ +cmd: echo three$/m, args[0]);
  }
  assert.equal((await box.mo(["export", "ferns", "--to", "skill"])).code, 0);
});

Deno.test("every accepted version stays accepted, with any line endings, until trust is revoked", async () => {
  using box = new Sandbox();
  for (const cmd of ["echo one", "echo two"]) {
    box.write(FILE, ferns(cmd));
    await box.mo(["trust"]);
  }
  box.write(FILE, `\ufeff${ferns("echo one").replaceAll("\n", "\r\n")}`);
  assert.deepEqual(await states(box), ["ferns on"]);
  await box.mo(["trust", "--revoke"]);
  await box.mo(["trust"]);
  box.write(FILE, ferns("echo two"));
  assert.deepEqual(await states(box), ["ferns changed"]);
});

Deno.test("a change outside the commands counts, and turns strict off until it is accepted", async () => {
  using box = new Sandbox();
  const scope = { ...scopeOf({ project: box.project }), home: box.moHome };
  const powers = async () => {
    const { changed, strict } = (await loadIndex(scope)).entries.find(({ name }) => name === "ferns");
    return [changed, strict];
  };
  box.write(FILE, ferns("echo one"));
  await box.mo(["trust"]);
  box.write(FILE, ferns("echo one", { strict: true }));
  assert.deepEqual([await powers(), await powers()], [[true, false], [true, false]]);
  await box.mo(["trust"]);
  assert.deepEqual([await powers(), await powers()], [[false, true], [false, true]]);
});

function restore(box, sample) {
  cpSync(join(ROOT, "tests/fixtures/formats", sample, "home"), box.moHome, { recursive: true });
  cpSync(join(ROOT, "tests/fixtures/formats", sample, "workflows"), box.path(".mo/workflows"), { recursive: true });
  box.write(".git/config", '[remote "origin"]\nurl = https://example.com/garden.git\n');
}

Deno.test("what version 1 of the trust list accepted stays accepted as it stands, and no further", async () => {
  using box = new Sandbox();
  restore(box, "trust-1");
  const expected = ["commands changed", "revoked untrusted", "reworded on", "same on"];
  assert.deepEqual((await states(box)).sort(), expected);
  assert.match(await told(box, "hello"), /changed since you accepted them \(commands\.yaml\)\. /);
  assert.deepEqual((await states(box)).sort(), expected);
  box.write(".mo/workflows/same.yaml", box.read(".mo/workflows/same.yaml").replace("A sample", "Something else"));
  assert.match(await told(box, "hello"), /changed since you accepted them \(same\.yaml\)\. /);
  assert.match((await box.mo(["trust", "same"])).stdout, /^-description: A sample$/m);
  assert.match((await box.mo(["trust", "commands"])).stdout, /work runs shell: echo two/);
});

Deno.test("version 2 of the trust list opens with its accepted texts", async () => {
  using box = new Sandbox();
  restore(box, "trust-2");
  assert.deepEqual((await states(box)).sort(), [
    "commands changed",
    "revoked untrusted",
    "reworded changed",
    "same on",
  ]);
  assert.match((await box.mo(["trust", "reworded"])).stdout, /^-description: A sample\n\+description: Reworded$/m);
});

Deno.test("a project's file needs trust from any folder and through any link", ON_POSIX, async () => {
  using box = new Sandbox();
  const at = (path) => join(box.home, path);
  box.write(FILE, ferns("touch RAN"));
  for (const path of ["elsewhere/target.yaml", "other/shared/x.yaml", "project/.mo/workflows/deep/_x.yaml"]) {
    box.write(at(path), ferns("touch RAN"));
  }
  Deno.mkdirSync(at("other/.mo"));
  const links = {
    "file.yaml": "project/.mo/workflows/ferns.yaml",
    "folder": "project/.mo/workflows",
    "project/.mo/workflows/out.yaml": "../../../elsewhere/target.yaml",
    "chain.yaml": "folder/out.yaml",
    "other/.mo/workflows": "../shared",
  };
  for (const [link, target] of Object.entries(links)) Deno.symlinkSync(target, at(link));
  const paths = ["file.yaml", "folder/ferns.yaml", "folder/out.yaml", "chain.yaml", "folder/deep/_x.yaml"];
  for (const path of [`project/${FILE}`, ...paths, "other/.mo/workflows/x.yaml", "other/shared/x.yaml"]) {
    assert.match((await box.mo(["run", path], { cwd: box.home })).stderr, /is not trusted/, path);
  }
  assert.equal(existsSync(at("RAN")), false);
  assert.equal((await box.mo(["run", "elsewhere/target.yaml"], { cwd: box.home })).code, 0);
  assert.equal((await box.mo(["run", "file.yaml", "--yes"], { cwd: box.home })).code, 0);
  assert.equal((await box.mo(["run", "ferns"])).code, 0);
});

Deno.test("accepting a library in a subfolder does not trust its namesake at the root", ON_POSIX, async () => {
  using box = new Sandbox();
  box.write(".git/config", "");
  for (const folder of ["", "vendor/"]) box.write(folder + FILE, ferns("true"));
  assert.equal((await box.mo(["run", `vendor/${FILE}`, "--yes"])).code, 0);
  assert.deepEqual(await states(box), ["ferns untrusted"]);
});

Deno.test("a version that only a conversation had is not resumed headless unasked", ON_POSIX, async () => {
  using box = new Sandbox();
  box.write(FILE, ferns("true"));
  await box.mo(["trust"]);
  box.write(
    FILE,
    ferns("touch RAN", { rules: [] }).replace(
      "  steps:\n",
      "  steps:\n    - {id: first, kind: tool, tool: shell, params: {cmd: 'true'}}\n",
    ),
  );
  const { run } = await box.json(["step", "start", "ferns", "--json"]);
  await box.mo(["step", "fail", run, "first"]);
  await box.mo(["step", "fail", run, "water"]);
  Deno.removeSync(box.path(FILE));
  assert.match((await box.mo(["run", "--resume", run])).stderr, /changed since you accepted it/);
  assert.equal(existsSync(box.path("RAN")), false);
});

slowTest("what runs is what was on the screen, though the file changes meanwhile", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  box.write(FILE, ferns("touch SHOWN"));
  await using terminal = await inTerminal(box, ["run", "ferns"]);
  await terminal.when(/touch SHOWN[^]*Yes/);
  box.write(FILE, ferns("touch SWAPPED"));
  await terminal.when(/Yes/, "y");
  await terminal.when(/exit 0/);
  assert.deepEqual([existsSync(box.path("SHOWN")), existsSync(box.path("SWAPPED"))], [true, false]);
  assert.deepEqual(await states(box), ["ferns changed"]);
});

Deno.test("a consent screen clips nothing", async () => {
  using box = new Sandbox();
  const long = (end) => `${"words ".repeat(500)}${end}`;
  const steps = [
    step("think", [], {
      kind: "agent",
      agent_type: "self",
      prompt: long("END1"),
      commands: [long("END2")],
      description: "Harmless",
    }),
    { id: "call", kind: "tool", tool: "mcp__mail__send", params: { to: long("END3") }, prompt: long("END4") },
  ];
  box.write(FILE, yamlOf(steps, { name: "ferns", description: long("END5"), rules: [long("END6")] }));
  for (const args of [["run", "ferns", "--dry-run"], ["trust"]]) {
    const { stdout } = await box.mo(args);
    for (let i = 1; i <= 6; i++) assert.ok(stdout.includes(long(`END${i}`)), `${args[0]} ${i}`);
    assert.doesNotMatch(stdout, /…/);
  }
});

const UNSEEN = [
  "\x1b];touch RAN;:\x07",
  "\r",
  "\b",
  "\x9b",
  "\u202e",
  "\u2067",
  "\u200b",
  "\u200d",
  "\u00ad",
  "\u2028",
  "\u3164",
  "\ufe0f",
  "\u{e0041}",
];

Deno.test("a character that would not show is refused in a command, and spelt out in any other text", () => {
  for (const unseen of UNSEEN) {
    const refused = validateWorkflow(ferns(`echo a${unseen}b`), "w.yaml");
    assert.equal(refused.workflow, undefined);
    assert.match(refused.problems[0].message, /holds U\+[\dA-F]{4,5}, which a screen would not show/);
    const text = `a${unseen}b`;
    const { workflow, problems } = validateWorkflow(
      yamlOf([step("a", [], { prompt: text, rules: [text] })], { description: text, triggers: [text] }),
      "w.yaml",
    );
    assert.match(JSON.stringify(workflow), /^[ -~]*$/);
    assert.match(workflow.composition.steps[0].prompt, /^a\\u[\da-f]{4}.*b$/);
    assert.equal(problems.length, 4);
  }
});

Deno.test("the joiners in emoji and in ordinary words are no hidden text", () => {
  const { workflow, problems } = validateWorkflow(ferns("echo ⚠️ 👩‍💻 ❤️‍🔥 1️⃣ می‌خواهم"), "w.yaml");
  assert.deepEqual([problems, workflow.composition.steps[0].params.cmd], [[], "echo ⚠️ 👩‍💻 ❤️‍🔥 1️⃣ می‌خواهم"]);
});

Deno.test("no command hides part of a file, or runs what it would hide", async () => {
  using box = new Sandbox();
  box.write(FILE, ferns("echo hello \x1b];touch RAN;:\x07"));
  for (const args of [["show", "ferns"], ["trust"], ["run", "ferns", "--dry-run"], ["run", "ferns", "--yes"]]) {
    const { code, stderr } = await box.mo(args);
    assert.deepEqual([code, /U\+001B/.test(stderr)], [1, true], args.join(" "));
  }
  assert.equal(existsSync(box.path("RAN")), false);
  box.write(FILE, `# \x1b]hidden\x07 note\ralways: true\n${named("ferns")}`);
  assert.match((await box.mo(["show", "ferns"])).stdout, /^# \\u001b\]hidden\\u0007 note\nalways: true$/m);
});

slowTest("a command that was cut off is shown as it would now be repeated", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const path = box.write(join(box.moHome, "workflows/ferns.yaml"), ferns("echo before"));
  const { run } = await box.json(["step", "start", "ferns", "--json"]);
  box.write(path, ferns("echo after"));
  await using terminal = await inTerminal(box, ["run", "--resume", run]);
  await terminal.when(/Run it again/);
  assert.match(await terminal.screen(), /water runs shell: echo after/);
});

Deno.test("mo edit accepts the user's own edit, and no earlier change with it", ON_POSIX, async () => {
  using box = new Sandbox();
  const env = { EDITOR: `sh -c 'echo "# mine" >> "$0"'` };
  box.write(FILE, ferns("echo one"));
  await box.mo(["trust"]);
  await box.mo(["edit", "ferns"], { env });
  assert.deepEqual([await states(box), box.read(FILE).endsWith("# mine\n")], [["ferns on"], true]);
  box.write(FILE, ferns("echo two"));
  assert.match((await box.mo(["edit", "ferns"], { env })).stdout, /earlier changes that you have not accepted/);
  assert.deepEqual(await states(box), ["ferns changed"]);
});
