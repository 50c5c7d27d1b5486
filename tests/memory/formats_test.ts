import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { parseYaml } from "../../lib/text/yaml.ts";
import { committing, standing } from "../support/conversation.ts";
import { ROOT, Sandbox } from "../support/sandbox.ts";

const SAMPLES = join(ROOT, "tests", "fixtures", "formats");

/** An export's data, without the keys that say where and by what it was written. */
function contentOf(text) {
  const { mo_memory: _format, project: _project, ...content } = parseYaml(text, "export");
  return content;
}

const exported = async (box) => contentOf((await box.mo(["memory", "export"])).stdout);

function homeFrom(box, sample, without = []) {
  cpSync(join(SAMPLES, sample), box.moHome, {
    recursive: true,
    filter: (path) => !without.some((name) => path.endsWith(name)),
  });
  box.write(".git/config", '[remote "origin"]\n\turl = https://example.com/shop.git\n');
}

for (const format of [1]) {
  const sample = join(SAMPLES, `home-${format}.export.yaml`);
  for (const without of [[], ["memory.kv"], ["memory.log", "memory.backup"]]) {
    Deno.test(`format ${format} opens whole, with ${without.join(" and ") || "nothing"} missing`, async () => {
      using box = new Sandbox();
      homeFrom(box, `home-${format}`, without);
      assert.deepEqual(await exported(box), contentOf(Deno.readTextFileSync(sample)));
      assert.deepEqual(await standing(box), ["crystallized 3", "declined 0", "growing 1"]);
      assert.equal((await box.json(["match", "--text", "commit and push"])).matched, "commit-push");
      await committing(box, 1, { day: "2026-06-01" }).stop();
      assert.equal((await box.json(["record", "--signature", "Read → Edit", "--family", "fix"])).count, 2);
      assert.deepEqual(await standing(box), ["crystallized 4", "declined 0", "growing 2"]);
    });
  }

  Deno.test(`export format ${format} imports whole`, async () => {
    using box = new Sandbox();
    await box.mo(["memory", "import", sample, "--yes"]);
    assert.deepEqual(await exported(box), contentOf(Deno.readTextFileSync(sample)));
  });
}
