import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { committing } from "./support/conversation.ts";
import { ROOT, Sandbox } from "./support/sandbox.ts";

const read = (name) => Deno.readTextFileSync(join(ROOT, name));
const blocks = (name, language) =>
  [...read(name).matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(([, text]) => text);
const commands = (name) => blocks(name, "sh").join("").trim().split("\n").map((line) => line.replace(/ +#.*/, ""));

const DENO = `npx -y deno@${JSON.parse(read("package.json")).optionalDependencies.deno} `;
const TESTS = `${DENO}task test`;

Deno.test(
  "the README's commands work in its order, and print what it shows",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using box = new Sandbox();
    committing(box, 3);
    const outputs = new Map();
    for (const line of commands("README.md").filter((line) => line !== TESTS)) {
      const isTask = line.startsWith(DENO);
      const words = line.replace(DENO, "").match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
      const program = isTask ? [Deno.execPath(), ...words] : [join(box.moHome, "bin", "mo"), ...words.slice(1)];
      const { code, stdout, stderr } = await box.run(program, isTask ? { cwd: ROOT } : {});
      // There is no terminal here for `learn` and `review` to ask on, and perhaps no host for `learn` and `doctor` to find.
      const allowed = { "mo learn": [1, 3], "mo review": [3], "mo doctor": [0, 1] }[line] ?? [0];
      assert.ok(allowed.includes(code) && stdout + stderr, `${line} exited with ${code}: ${stdout}${stderr}`);
      outputs.set(line, stdout);
    }
    let rest = outputs.get(`${DENO}task demo`);
    for (const line of blocks("README.md", "text")[0].split("\n").map((line) => line.trim())) {
      if (line === "…") continue;
      assert.ok(rest.includes(line), line);
      rest = rest.slice(rest.indexOf(line) + line.length);
    }
    assert.match(box.read(".mo/workflows/code-review.yaml"), /Point out missing tests/);
    assert.match(outputs.get("mo review"), /commit-push/);
    assert.ok(!existsSync(join(box.moHome, "bin")));
  },
);

Deno.test("CI runs the README's test command, and the Chinese README has the same commands and output", () => {
  assert.ok(commands("README.md").includes(TESTS) && read(".ci/run").includes(`${TESTS}\n`));
  assert.deepEqual(commands("README.zh-CN.md"), commands("README.md"));
  assert.deepEqual(blocks("README.zh-CN.md", "text"), blocks("README.md", "text"));
});

Deno.test("every link in the manual leads to a page and heading, and both READMEs list every page", () => {
  const pages = readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`);
  for (const page of ["README.md", "README.zh-CN.md", ...pages]) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (!anchor) continue;
      const headings = read(target).match(/(?<=^#+ ).*/gm);
      const anchors = headings.map((text) => text.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
      assert.ok(anchors.includes(anchor), `${page}: ${link}`);
    }
  }
  for (const readme of ["README.md", "README.zh-CN.md"]) {
    for (const page of pages) assert.ok(read(readme).includes(`](${page})`), `${readme}: ${page}`);
  }
});
