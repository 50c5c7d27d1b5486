import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { skillFiles } from "../../lib/run/skill.ts";
import { parseYaml } from "../../lib/text/yaml.ts";
import { STARTERS } from "../../lib/workflow/starters.ts";
import { Sandbox } from "../support/sandbox.ts";
import { named, router, step, valid, yamlOf } from "../workflow/builders.ts";

const exporting = (box, name, ...flags) => box.mo(["export", name, "--to", "skill", ...flags]);

Deno.test("every starter becomes one page with all its steps, and no need of mo", () => {
  for (const workflow of Object.values(STARTERS).map(valid)) {
    const files = skillFiles(workflow, workflow.name);
    const page = files.get("SKILL.md");
    assert.equal(files.size, 1, workflow.name);
    assert.equal(parseYaml(page.split("---\n")[1], "front").name, workflow.name);
    for (const { id } of workflow.composition.steps) assert.match(page, new RegExp(`^## \\d+\\. ${id}$`, "m"));
    assert.doesNotMatch(page, /\{\{|\bmo\b/);
  }
});

Deno.test("a skill tells of order, routes, loops and fallbacks", () => {
  const steps = [
    step("ship"),
    router("judge", ["draft"], { good: "ship", poor: "draft" }),
    step("draft", [], { on_failure: "rescue" }),
    step("rescue"),
  ];
  const page = skillFiles(valid(yamlOf(steps, { max_loops: 2 })), "sample").get("SKILL.md");
  assert.deepEqual(page.match(/(?<=^## \d\. ).*/gm), ["draft", "judge", "ship", "rescue"]);
  for (const line of [/"good", go to `ship`/, /"poor", go back to `draft`.*After 2/, /only if `draft` fails/]) {
    assert.match(page, line);
  }
});

Deno.test("export replaces nothing without --force, and then writes for no host", async () => {
  using box = new Sandbox();
  const own = box.write(".agents/skills/code-review/SKILL.md", "Mine.");
  assert.match((await exporting(box, "code-review")).stderr, /exists and differs.*--force/);
  assert.deepEqual([box.read(own), existsSync(box.path(".claude"))], ["Mine.", false]);
  assert.equal((await exporting(box, "code-review", "--force")).code, 0);
  assert.equal(box.read(own), box.read(".claude/skills/code-review/SKILL.md"));
  assert.match((await exporting(box, "code-review", "--global", "--target=codex")).stderr, /Codex also finds/);
  assert.equal(box.read("../.agents/skills/code-review/SKILL.md"), box.read(own));
});

Deno.test("an untrusted workflow, and a name that is a path, are refused", async () => {
  using box = new Sandbox();
  box.write(".mo/workflows/ferns.yaml", named("ferns"));
  assert.match((await exporting(box, "ferns", "--force")).stderr, /not trusted/);
  assert.match((await exporting(box, "code-review", "--name", "../x")).stderr, /Cannot name a skill/);
  assert.ok(!existsSync(box.path(".claude")));
});
