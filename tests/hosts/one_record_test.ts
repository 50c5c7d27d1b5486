// Only a host's own folder, and the table of hosts, may know which host is which.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { HOST_NAMES } from "../../lib/turns/turn.ts";
import { ROOT } from "../support/sandbox.ts";

const NAME = `(?:${HOST_NAMES.join("|")})`;
const MAY_KNOW = new RegExp(`^lib/hosts/(?:${NAME}/|hosts\\.ts|profiles\\.ts)`);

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
  const files = ["lib", "hooks"].flatMap((folder) =>
    readdirSync(`${ROOT}/${folder}`, { recursive: true }).map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
  ).filter((file) => file.endsWith(".ts") && !MAY_KNOW.test(file));
  const found = ["main.ts", "install.ts", ...files].flatMap((file) => {
    const source = Deno.readTextFileSync(`${ROOT}/${file}`).replace(/^export const HOST_NAMES = .*/m, "");
    return hostTests(source).map((code) => `${file}: ${code}`);
  });
  assert.deepEqual(found, []);
});
