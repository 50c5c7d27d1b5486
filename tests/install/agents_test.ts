import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { ASSETS } from "../../lib/install/assets.ts";
import { parseYaml } from "../../lib/text/yaml.ts";
import { ROOT } from "../support/sandbox.ts";

/** Each chain of three files in which one names the next, by its path from there or from the top. */
function chains(texts) {
  const referencesOf = (file) => {
    const named = (texts[file].match(/[\w./-]+\.md\b/g) ?? [])
      .flatMap((name) => [posix.join(posix.dirname(file), name), name.replace(/^.*\bagents\//, "")]);
    return [...new Set(named)].filter((other) => other !== file && other in texts);
  };
  return Object.keys(texts)
    .flatMap((a) => referencesOf(a).flatMap((b) => referencesOf(b).map((c) => `${a} > ${b} > ${c}`)));
}

Deno.test("references among the files for models are one level deep", () => {
  const nested = { "x/SKILL.md": "See [a](a.md).", "x/a.md": "Read @agents/b.md first.", "b.md": "" };
  assert.deepEqual(chains(nested), ["x/SKILL.md > x/a.md > b.md"]);

  const files = readdirSync(`${ROOT}/agents`, { recursive: true }).filter((name) => name.endsWith(".md"));
  const read = (name) => [name.replaceAll("\\", "/"), Deno.readTextFileSync(`${ROOT}/agents/${name}`)];
  assert.ok(files.length > 0);
  assert.deepEqual(chains(Object.fromEntries(files.map(read))), []);
});

Deno.test("each installed skill and agent has the name that its path gives it, and a description", () => {
  for (const { path, text } of ASSETS.filter(({ path }) => /SKILL\.md$|^agents\//.test(path))) {
    const { name, description } = parseYaml(/^---\n([^]*?)\n---\n/.exec(text)[1].replaceAll("{{mo}}", "mo"), path);
    assert.equal(name, path.split("/")[1].replace(/\.md$/, ""));
    assert.ok(description.length > 0 && description.length <= 1024, path);
  }
});
