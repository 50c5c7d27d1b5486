import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { HOST_NAMES } from "../lib/turns/turn.ts";
import { ROOT } from "./support/sandbox.ts";

const LAYERS =
  "system text turns hosts memory projects rules workflow checks patterns drafts run brain stats install cli"
    .split(" ");

// valibot is not listed: a schema lives beside the data that it describes, in any folder.
const PACKAGE_FOLDERS = {
  "@clack/core": "cli",
  "@clack/prompts": "cli",
  "@commander-js/extra-typings": "cli",
  "@valibot/to-json-schema": "text",
  "diff": "text",
  "jsonc-parser": "hosts",
  "smol-toml": "hosts",
  "yaml": "text",
};

const read = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);

const sourcesIn = (folder) =>
  readdirSync(`${ROOT}/${folder}`, { recursive: true })
    .filter((name) => name.endsWith(".ts")).map((name) => `${folder}/${name.replaceAll("\\", "/")}`);

const sources = sourcesIn("lib");

/** All that a file imports, be it for its types alone or only when needed. */
function importsOf(file) {
  const found = read(file).matchAll(/^(?:import|export)\b[^;"]*?\bfrom "([^"]+)"|\bimport\("([^"]+)"\)/gm);
  return [...found].map(([, eager, lazy]) => eager ?? lazy)
    .map((name) => ({ target: name.startsWith(".") ? posix.join(posix.dirname(file), name) : name }));
}

function assertNoCycle(file, checked, trail = []) {
  assert.ok(!trail.includes(file), `import cycle: ${[...trail, file].join(" > ")}`);
  if (checked.has(file) || !file.endsWith(".ts")) return;
  checked.add(file);
  for (const { target } of importsOf(file)) assertNoCycle(target, checked, [...trail, file]);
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

Deno.test("other folders reach lib/memory only through its two entries, and know none of its files", () => {
  for (const file of [...sources, ...sourcesIn("hooks")].filter((file) => !file.startsWith("lib/memory/"))) {
    for (const { target } of importsOf(file)) {
      assert.doesNotMatch(target, /^lib\/memory\/(?!(?:mod|stored_projects)\.ts)/, file);
    }
    assert.doesNotMatch(read(file), /\bmemory\\?\.(?:\(\?:)?(?:kv|log|backup|lock)\b|MemoryFiles/, file);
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
  const checked = new Set();
  for (const file of [...sources, ...sourcesIn("hooks")]) assertNoCycle(file, checked);
});

Deno.test("only lib/memory sees KV, and only lib/cli prints or exits", () => {
  for (const file of sources) {
    if (!file.startsWith("lib/memory/")) assert.doesNotMatch(read(file), /Deno\.(openKv|Kv)\b/, file);
    if (!file.startsWith("lib/cli/")) assert.doesNotMatch(read(file), /\bconsole\.\w+\(|Deno\.exit\(/, file);
  }
});

const NAME = `(?:${HOST_NAMES.join("|")})`;
const MAY_KNOW = new RegExp(`^lib/hosts/(?:${NAME}/|hosts\\.ts|profiles\\.ts|readers\\.ts)`);

const isHost = (node) => /^host(?:Name)?$/.test((node.property ?? node).name);
const isConstant = (node) =>
  node.type === "Literal" || /^[A-Z_]+$/.test((node.object?.object ?? node.object ?? node).name);

/** The pieces of code that single a host out. Sentences, paths and comments that mention one do not. */
function hostTests(source) {
  const create = (context) => {
    const report = (node) => context.report({ node, message: source.slice(...node.range) });
    const ifNamed = (node, text) => HOST_NAMES.includes(text) && report(node);
    return {
      Identifier: (node) => ifNamed(node, node.name),
      TemplateLiteral: (node) => node.expressions.length === 0 && ifNamed(node, node.quasis[0].raw),
      Literal(node) {
        if (!node.regex) return ifNamed(node, node.value);
        if (new RegExp(`(?:^|[|(:^])${NAME}(?:$|[|)$])`).test(node.regex.pattern)) report(node);
      },
      ImportDeclaration: (node) => new RegExp(`/${NAME}/.*\\.ts$`).test(node.source.value) && report(node),
      SwitchStatement: (node) => isHost(node.discriminant) && report(node.discriminant),
      BinaryExpression(node) {
        const sides = [node.left, node.right];
        if (/^[!=]==?$/.test(node.operator) && sides.some(isHost) && sides.some(isConstant)) report(node);
      },
      MemberExpression: (node) =>
        isHost(node.object) && /^(?:startsWith|endsWith|includes|match)$/.test(node.property.name) && report(node),
    };
  };
  return Deno.lint.runPlugin({ name: "hosts", rules: { named: { create } } }, "source.ts", source).map(({ message }) =>
    message
  );
}

Deno.test("every way of singling a host out is caught, and mentioning one is not", () => {
  for (
    const code of [
      'if (host === "codex") run();',
      "if ('claude' !== event.host) run();",
      "switch (name) { case `codex`: run(); }",
      "switch (turn.host) { default: run(); }",
      '["claude"].includes(host);',
      "const titles = { claude: 1, codex: 2 };",
      'const titles = new Map([["codex", 2]]);',
      "HOSTS.codex.launch();",
      "const { codex } = HOSTS;",
      "/^(?:codex)$/.test(name);",
      'host.startsWith("co");',
      "if (host === DEFAULT_HOST) run();",
      "if (site.host !== HOST_NAMES[1]) run();",
      'import { CODEX } from "../hosts/codex/host.ts";',
    ]
  ) assert.notDeepEqual(hostTests(code), [], code);
  const harmless = '// host === "codex"\nsay("mo run --host codex", ".claude/plans", HOSTS[host], a.host === b.host);';
  assert.deepEqual(hostTests(harmless), []);
});

Deno.test("no code singles a host out, but in that host's folder and the table of hosts", () => {
  const files = [...sources, ...sourcesIn("hooks")].filter((file) => !MAY_KNOW.test(file));
  const found = ["main.ts", "install.ts", ...files].flatMap((file) => {
    const source = read(file).replace(/^export const HOST_NAMES = .*/m, "");
    return hostTests(source).map((code) => `${file}: ${code}`);
  });
  assert.deepEqual(found, []);
});

Deno.test("the environment, folder, clock and streams come from the surroundings that a command is given", () => {
  // These set up the runtime itself, or time real processes.
  const exempt = /^lib\/(?:system\/(?:surroundings|runtime_variables|process_tree)|memory\/database)\.ts$/;
  for (const file of [...sources, ...sourcesIn("hooks")].filter((file) => !exempt.test(file))) {
    assert.doesNotMatch(
      read(file),
      /Deno\.(?:env|cwd|std(?:in|out|err)|args|mainModule)\b|Date\.now|new Date\(\)/,
      file,
    );
  }
});
