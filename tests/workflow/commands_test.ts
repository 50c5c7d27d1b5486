import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { named } from "./builders.ts";

const listed = async (box, name, cwd = box.project) =>
  (await box.json(["list", "--json"], { cwd })).find((entry) => entry.name === name);

/** An editor, as a quoted command with arguments, that replaces some text. */
function editor(box, from, to) {
  const code = "const [a, b, f] = Deno.args; Deno.writeTextFileSync(f, Deno.readTextFileSync(f).replace(a, b));";
  return `"${Deno.execPath()}" run -A "${box.write("my editor.js", code)}" "${from}" "${to}"`;
}

Deno.test("validate names each file and problem, and ends with the count", async () => {
  using box = new Sandbox();
  box.write("w/_TEMPLATE.yaml", named("good"));
  box.write("w/good.yml", named("good"));
  box.write("w/bad.yaml", named("bad", { loose: "often" }));
  const { code, stdout } = await box.mo(["validate", "--workflows-dir", "w"]);
  assert.equal(code, 1);
  assert.deepEqual(stdout.trimEnd().split("\n"), [
    "[PASS] w/_TEMPLATE.yaml",
    "[FAIL] w/bad.yaml",
    '  w/bad.yaml:5:8: error: "loose" must be true or false, not "often". Change it to true or false.',
    "[PASS] w/good.yml",
    "Result: 2/3 workflows valid",
  ]);
  assert.equal(
    (await box.mo(["validate", "w/bad.yaml", "--quiet"])).stdout,
    "[FAIL] w/bad.yaml\nResult: 0/1 workflows valid\n",
  );
  for (const dir of ["nowhere", "."]) assert.equal((await box.mo(["validate", "--workflows-dir", dir])).code, 1);
});

Deno.test("list, show and validate write nothing, and say that a file is untrusted", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/review.yaml", named("code-review"));
  const before = readdirSync(box.home, { recursive: true });
  assert.match((await box.mo(["list"])).stdout, /code-review +project +untrusted/);
  assert.match((await box.mo(["show", "code-review"])).stdout, /^Untrusted: .*mo trust review\.yaml[^]*Do work/);
  assert.match((await box.mo(["show", "code-review", "--mermaid"])).stdout, /^flowchart TD\n/);
  assert.match((await box.mo(["validate"])).stdout, /Result: 7\/7 workflows valid\n$/);
  assert.deepEqual(readdirSync(box.home, { recursive: true }), before);
});

Deno.test("trust holds through edits and in clones, but not for new files or other projects", async () => {
  using box = new Sandbox();
  for (const [folder, repo] of [["a", "x"], ["clone", "x"], ["other", "y"]]) {
    box.write(`${folder}/.git/config`, `[remote "origin"]\nurl = https://example.com/me/${repo}.git\n`);
    box.write(`${folder}/.mo/workflows/ship.yaml`, named("ship", { description: folder }));
  }
  assert.equal((await box.mo(["trust", "--project", "a"])).code, 0);
  box.write("a/.mo/workflows/later.yaml", named("later"));
  const trusted = async (name, folder) => (await listed(box, name, box.path(folder))).trusted;
  assert.deepEqual([await trusted("ship", "clone"), await trusted("ship", "other"), await trusted("later", "a")], [
    true,
    false,
    false,
  ]);
  await box.mo(["trust", "ship", "--revoke", "--project", "clone"]);
  assert.equal(await trusted("ship", "a"), false);
});

Deno.test("an empty .git folder above a project does not make a repository", async () => {
  using box = new Sandbox();
  Deno.mkdirSync(join(box.root, ".git"));
  assert.equal((await box.json(["new", "a", "--json"])).workflow_path, box.path(".mo/workflows/a.yaml"));
});

Deno.test("workflows made at the same moment are all trusted", async () => {
  using box = new Sandbox();
  const names = [..."abcdefgh"];
  await Promise.all(names.map((name) => box.mo(["new", name], { asProcess: true })));
  const own = (await box.json(["list", "--json"])).filter(({ source, trusted }) => source === "project" && trusted);
  assert.deepEqual(own.map(({ name }) => name), names);
});

Deno.test("new writes to the user's library with --global or in the home folder", async () => {
  using box = new Sandbox();
  const results = [
    await box.json(["new", "a", "--global", "--json"]),
    await box.json(["new", "b", "--json"], { cwd: box.home }),
  ];
  assert.deepEqual(
    results.map((r) => r.workflow_path),
    ["a", "b"].map((name) => join(box.moHome, "workflows", `${name}.yaml`)),
  );
});

Deno.test("a workflow disabled everywhere can be enabled in one project", async () => {
  using box = new Sandbox();
  await box.mo(["disable", "code-review", "--global"]);
  assert.equal((await listed(box, "code-review")).enabled, false);
  await box.mo(["enable", "code-review"]);
  assert.equal((await listed(box, "code-review")).enabled, true);
  assert.equal((await listed(box, "code-review", box.home)).enabled, false);
});

Deno.test("remove keeps a copy and withdraws trust, and refuses a starter", async () => {
  using box = new Sandbox();
  const text = box.read((await box.json(["new", "ship", "--json"])).workflow_path);
  const { removed, copy } = await box.json(["remove", "ship", "--json"]);
  assert.deepEqual([await listed(box, "ship"), box.read(copy)], [undefined, text]);
  box.write(removed, text);
  assert.equal((await listed(box, "ship")).trusted, false);
  assert.match((await box.mo(["remove", "code-review"])).stderr, /built in.*mo disable/);
});

Deno.test("edit copies a starter, reports a mistake, and opens the broken copy again", async () => {
  using box = new Sandbox();
  const edit = (env) => box.mo(["edit", "write-tests"], { env });
  const broken = await edit({ VISUAL: editor(box, "kind: agent", "kind: agnet"), EDITOR: "unused" });
  assert.deepEqual([broken.code, broken.stdout.includes('Did you mean "agent"?')], [1, true]);
  assert.equal((await edit({ EDITOR: editor(box, "agnet", "agent") })).code, 0);
  assert.equal((await listed(box, "write-tests")).source, "project");
  assert.match((await edit({ EDITOR: "no-such-editor" })).stderr, /^mo: Cannot start the editor.*Set VISUAL/);
});
