import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { ROOT } from "./support/sandbox.ts";

const LAYERS = "system text turns hosts workflow observe memory patterns drafts run brain stats install cli".split(" ");

// valibot is not listed: a schema lives beside the data that it describes, in any folder.
const PACKAGE_FOLDERS = {
  "@clack/prompts": "cli",
  "@commander-js/extra-typings": "cli",
  "@valibot/to-json-schema": "workflow",
  "diff": "text",
  "jsonc-parser": "hosts",
  "smol-toml": "hosts",
  "yaml": "text",
};

const read = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);

const sources = readdirSync(`${ROOT}/lib`, { recursive: true })
  .filter((name) => name.endsWith(".ts")).map((name) => `lib/${name.replaceAll("\\", "/")}`);

function importsOf(file) {
  const found = read(file).matchAll(/^(?:import|export)( type)?\b[^;"]*?\bfrom "([^"]+)"|\bimport\("([^"]+)"\)/gm);
  return [...found].map(([, typeOnly, eager, lazy]) => {
    const name = eager ?? lazy;
    return { target: name.startsWith(".") ? posix.join(posix.dirname(file), name) : name, loaded: !lazy && !typeOnly };
  });
}

/** Everything that loading `file` loads at once. Fails on a cycle. */
function loadedBy(file, trail = [], seen = new Set()) {
  assert.ok(!trail.includes(file), `import cycle: ${[...trail, file].join(" > ")}`);
  if (seen.has(file)) return seen;
  seen.add(file);
  if (!file.endsWith(".ts")) return seen;
  for (const { target, loaded } of importsOf(file)) if (loaded) loadedBy(target, [...trail, file], seen);
  return seen;
}

Deno.test("a lib folder imports only from the folders above it", () => {
  for (const file of sources) {
    const layer = LAYERS.indexOf(file.split("/")[1]);
    assert.notEqual(layer, -1, `${file} is in no known folder`);
    for (const { target } of importsOf(file).filter(({ target }) => target.startsWith("lib/"))) {
      assert.ok(LAYERS.indexOf(target.split("/")[1]) <= layer, `${file} imports ${target}`);
    }
  }
});

Deno.test("each package is imported in one folder", () => {
  for (const file of sources) {
    for (const { target } of importsOf(file).filter(({ target }) => target in PACKAGE_FOLDERS)) {
      assert.equal(file.split("/")[1], PACKAGE_FOLDERS[target], `${file} imports ${target}`);
    }
  }
});

Deno.test("no module imports itself by way of others", () => {
  for (const file of sources) loadedBy(file);
});

Deno.test("only lib/memory sees KV, and only lib/cli prints or exits", () => {
  for (const file of sources) {
    if (!file.startsWith("lib/memory/")) assert.doesNotMatch(read(file), /Deno\.(openKv|Kv)\b/, file);
    if (!file.startsWith("lib/cli/")) assert.doesNotMatch(read(file), /\bconsole\.\w+\(|Deno\.exit\(/, file);
  }
});
