import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { bundleArguments } from "../../lib/system/detach.ts";
import { parseYaml } from "../../lib/text/yaml.ts";
import { download, executableIn, hookWords, install, installed } from "../support/installed.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";

const PROMPT = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "fix the bug" });
const ignore = Deno.env.has("MO_TEST_PROGRAM");

slowTest("an install from a clone works after the clone is deleted", { ignore }, async () => {
  using box = new Sandbox();
  const clone = join(box.root, "clone");
  for (const name of "deno.json deno.lock package.json main.ts install.ts hooks lib agents workflows".split(" ")) {
    cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  }
  const { code, stderr } = await box.run([Deno.execPath(), "task", "install"], { cwd: clone });
  assert.equal(code, 0, stderr);
  Deno.removeSync(clone, { recursive: true });
  assert.match((await box.run(hookWords(box), { stdin: PROMPT })).stdout, /bug-fix-workflow/);
  const demo = await installed(box, ["demo"]);
  assert.equal(demo.code, 0, demo.stderr);
});

Deno.test("no file in the project or above mo's home has a say in how a hook runs", async () => {
  using box = new Sandbox();
  await install(box, []);
  for (const folder of [box.project, box.home]) {
    for (const name of ["deno.json", "deno.lock", ".npmrc"]) box.write(join(folder, name), "{ broken");
    box.write(join(folder, "package.json"), '{"type": "commonjs", "dependencies": {"left-pad": "1"}}');
    box.write(join(folder, ".env"), "MO_CHILD=1\n");
  }
  const before = readdirSync(box.project);
  const { stdout, stderr } = await box.run(hookWords(box), { stdin: PROMPT });
  assert.deepEqual([stdout.includes("bug-fix-workflow"), stderr], [true, ""]);
  assert.deepEqual(readdirSync(box.project), before);
});

slowTest("a hook that is running during an upgrade still finds its parts", { ignore }, async () => {
  using box = new Sandbox();
  await install(box);
  const app = join(box.moHome, "bin", "mo-app");
  const [oldPart] = readdirSync(app).filter((name) => name.startsWith("index-"));
  const longAgo = new Date("2020-01-01");
  for (const path of [join(app, oldPart), box.write(join(app, "stop-0000000000.js"), "")]) {
    Deno.utimeSync(path, longAgo, longAgo);
  }
  const hooks = box.read("../.codex/hooks.json");

  const words = download(box);
  const folder = join(box.root, "download");
  Deno.renameSync(join(folder, oldPart), join(folder, "index-1111111111.js"));
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    box.write(path, box.read(path).replaceAll(oldPart, "index-1111111111.js"));
  }
  const oldEntry = box.read(join(app, "mo.js"));
  assert.equal((await box.run([...words, "install"])).code, 0);

  // A hook that had loaded the old entry goes on as this copy of it does.
  const running = [executableIn(box.moHome), ...bundleArguments(box.write(join(app, "running.js"), oldEntry)), "hook"];
  assert.match((await box.run(running, { stdin: PROMPT })).stdout, /bug-fix-workflow/);
  assert.ok(existsSync(join(app, "index-1111111111.js")));
  assert.ok(!existsSync(join(app, "stop-0000000000.js")), "a part long out of use is cleared away");
  assert.equal(box.read("../.codex/hooks.json"), hooks);
});

Deno.test("the executable is replaced while it runs", async () => {
  using box = new Sandbox();
  await install(box, []);
  const executable = executableIn(box.moHome);
  // Bytes after its end make it another version.
  Deno.writeFileSync(executable, new Uint8Array(8), { append: true });
  const { size } = Deno.statSync(executable);
  const waiting = box.spawn(hookWords(box), { stdin: "" });
  await install(box, []);
  assert.equal(Deno.statSync(executable).size, size - 8);
  await waiting.stdin.close();
  await waiting.output();
});

Deno.test("package.json has mo's version, and the runtime that the workflows use", () => {
  const read = (name) => Deno.readTextFileSync(join(ROOT, name));
  const { version, optionalDependencies } = JSON.parse(read("package.json"));
  assert.equal(version, JSON.parse(read("deno.json")).version);
  for (const name of readdirSync(join(ROOT, ".github/workflows"))) {
    const versions = read(`.github/workflows/${name}`).match(/(?<=deno-version: )\S+/g);
    assert.deepEqual([...new Set(versions)], [optionalDependencies.deno]);
  }
});

Deno.test("the workflows use no action that needs Node 20, which GitHub is retiring", () => {
  const firstOnNode24 = {
    "actions/checkout": 5,
    "actions/upload-artifact": 6,
    "actions/download-artifact": 7,
    "denoland/setup-deno": 2,
    "mamba-org/setup-micromamba": 3,
  };
  const folder = join(ROOT, ".github/workflows");
  const text = readdirSync(folder).map((name) => Deno.readTextFileSync(join(folder, name))).join("");
  const used = [...text.matchAll(/uses: (\S+)@v(\d+)/g)];
  assert.deepEqual(new Set(used.map(([, action]) => action)), new Set(Object.keys(firstOnNode24)));
  for (const [line, action, major] of used) assert.ok(Number(major) >= firstOnNode24[action], line);
});

Deno.test("the release can be started by hand, and then publishes nothing", () => {
  const { on, jobs } = parseYaml(Deno.readTextFileSync(join(ROOT, ".github/workflows/release.yml")), "release.yml");
  assert.ok("workflow_dispatch" in on);
  const conditions = Object.entries(jobs).map(([name, job]) => [name, job.if, job.permissions?.contents]);
  assert.deepEqual(conditions.filter(([, ...rest]) => rest.some(Boolean)), [
    ["publish", "github.event_name == 'push'", "write"],
  ]);
  for (const step of jobs.build.steps) assert.equal(Boolean(step.if), /GITHUB_REF_NAME/.test(step.run));
});
