import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename, join } from "node:path";
import { acceptVersion } from "../../lib/projects/accepted.ts";
import { readTrust, trustPath } from "../../lib/projects/trust.ts";
import { exists } from "../../lib/system/files.ts";
import { findWorkflow, loadFolder, loadLibrary } from "../../lib/workflow/library.ts";
import { renderWorkflow } from "../../lib/workflow/render.ts";
import { saveWorkflow, workflowJsonSchema } from "../../lib/workflow/save.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";
import { named, scopeIn, step, valid } from "./builders.ts";

Deno.test("the project outranks the user, who outranks the starters, but an untrusted file hides nothing", () => {
  using box = new Sandbox();
  const sourceNow = () => findWorkflow(scopeIn(box), "code-review").source;
  box.write(".mo/workflows/theirs.yml", named("code-review"));
  assert.equal(sourceNow(), "built-in");
  box.write(join(box.moHome, "workflows/mine.yaml"), named("code-review"));
  assert.equal(sourceNow(), "user");
  assert.equal(findWorkflow(scopeIn(box), "theirs").trusted, false);
  acceptVersion(scopeIn(box), "theirs.yml", named("code-review"));
  assert.equal(sourceNow(), "project");
  assert.throws(() => findWorkflow(scopeIn(box), "code-reveiw"), { remedy: 'Did you mean "code-review"?' });
});

Deno.test("a folder's broken, clashing and set-aside files do not disturb the others", () => {
  using box = new Sandbox();
  box.write("w/_TEMPLATE.yaml", named("template"));
  box.write("w/._ship.yaml", "\0");
  box.write("w/a-copy.yaml", named("ship"));
  box.write("w/ship.yaml", named("ship"));
  box.write("w/utf16.YML", Buffer.from(`\ufeff${named("发布")}`, "utf16le"));
  box.write("w/gbk.yaml", Buffer.concat([Buffer.from("name: a\ndescription: "), Buffer.from([0xd0, 0xde])]));
  const { entries, broken } = loadFolder(box.path("w"));
  assert.deepEqual(entries.map(({ name, path }) => [name, basename(path)]), [["ship", "ship.yaml"], [
    "发布",
    "utf16.YML",
  ]]);
  assert.deepEqual(broken.map(({ path, problems: [{ line, message }] }) => [basename(path), line, message]), [
    ["gbk.yaml", 2, "The text is not UTF-8"],
    ["a-copy.yaml", 1, 'The name "ship" is taken by ship.yaml'],
  ]);
});

Deno.test("a saved draft is trusted, and refers to a schema that lies beside it", () => {
  using box = new Sandbox();
  const file = { name: "ship", description: "a: b", triggers: ["yes"], composition: { steps: [step("a")] } };
  const text = renderWorkflow(file, "From 3 turns\rname: x\nlast week");
  const path = saveWorkflow(scopeIn(box), { name: "ship", text });
  assert.deepEqual([valid(box.read(path)).triggers, findWorkflow(scopeIn(box), "ship").trusted], [["yes"], true]);
  const schema = JSON.parse(box.read(join(path, "..", /^# yaml-language-server: \$schema=(.*)/.exec(text)[1])));
  assert.deepEqual(schema.required, ["name", "description", "triggers", "composition"]);
});

Deno.test("saving refuses an invalid text and a name that is taken, and changes nothing", () => {
  using box = new Sandbox();
  const save = (name, text = named(name)) => saveWorkflow(scopeIn(box), { name, text });
  box.write(".mo/workflows/a.yml", "half written");
  box.write(".mo/workflows/other.yaml", named("b"));
  for (const name of ["a", "b"]) assert.throws(() => save(name), /already exists/);
  assert.throws(() => save("c", "name: c"), /needs "description"/);
  assert.throws(() => save("../c"), /Cannot name/);
  assert.equal([...Deno.readDirSync(box.path(".mo/workflows"))].length, 2);
  assert.equal(exists(box.moHome), false);
});

Deno.test("a torn line of the trust list loses no other, and a newer list is left alone", () => {
  using box = new Sandbox();
  const path = trustPath(box.moHome);
  acceptVersion(scopeIn(box), "a.yaml", named("code-review"));
  box.write(path, `${box.read(path)}{"version":1,"proj`);
  acceptVersion(scopeIn(box), "b.yaml", named("code-review"));
  assert.deepEqual([...readTrust(scopeIn(box)).files.keys()], ["a.yaml", "b.yaml"]);
  box.write(path, '{"version":3}\n');
  assert.throws(() => loadLibrary(scopeIn(box)), /a newer mo wrote it/);
  assert.throws(() => acceptVersion(scopeIn(box), "c.yaml", named("code-review")), /a newer mo wrote it/);
  assert.equal(box.read(path), '{"version":3}\n');
});

Deno.test("the published schema is the current one; `deno task schema` renews it", () => {
  assert.equal(Deno.readTextFileSync(join(ROOT, "schema/workflow.schema.json")), workflowJsonSchema());
});
