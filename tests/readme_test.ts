import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ruleId } from "../lib/rules/rule.ts";
import { bash, committing, Conversation } from "./support/conversation.ts";
import { fakeHost } from "./support/fake_host.ts";
import { followPage, followText } from "./support/page.ts";
import { ROOT, Sandbox } from "./support/sandbox.ts";
import { slowTest } from "./support/slow.ts";
import { HAS_TMUX } from "./support/terminal.ts";

const read = (name) => Deno.readTextFileSync(join(ROOT, name));
const blocks = (name, language) =>
  [...read(name).matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(([, text]) => text);
const commands = (name) => blocks(name, "sh").join("").trim().split("\n").map((line) => line.replace(/ +#.*/, ""));

const TASK = `npx -y deno@${JSON.parse(read("package.json")).optionalDependencies.deno} task`;
const task = (name) => [Deno.execPath(), "task", "--config", join(ROOT, "deno.json"), name];
const [STORY] = blocks("README.md", "text");
const RULE = "Never make a pull request a draft.";

/** A newcomer's history and model, and their way through the two commands. */
function newcomer(box) {
  Deno.renameSync(box.project, box.project = join(box.home, "shop"));
  committing(box, 3);
  new Conversation(box, { day: "2026-03-05" }).turn("never make draft PRs");
  const turn = "{{\\[(\\w+)\\][^\\n]*\\nasked: never make}}";
  fakeHost(box, "claude", {
    "Never push to main.": JSON.stringify({ check: { never: "git push" } }),
    "": `{"rules": [{"rule": "${RULE}", "evidence": [{"turn": "${turn}", "quote": "never make draft PRs"}]}]}`,
  });
  return {
    [`${TASK} install`]: { instead: task("install"), answers: [[/Read your past[^]*Yes/, "Enter"]] },
    "~/.mo/bin/mo review": {
      answers: [[/Have a model[^]*Yes/, "y"], [/1 of 1 ticked/, "Enter"], [/What about[^]*for later/, "Enter"]],
      async after() {
        const talk = new Conversation(box);
        assert.ok((await talk.start()).context.includes(RULE));
        assert.match((await talk.type("commit and push")).context, /<mo workflow="commit-push"/);
      },
    },
  };
}

slowTest("the README's commands work in its order, and print what it shows", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const id = ruleId("Never push to main.");
  const rulingOnPush = async () => (await new Conversation(box).user("Push").attempt(bash("git push"))).decision;
  // The story is the demo's, and the tests are what is running.
  const page = read("README.md").replace(STORY, "").replace(`${TASK} test\n`, "").replace(/(?<=rules \w+ )ID/g, id);
  await followText(page, box, {
    ...newcomer(box),
    [`mo rules move ${id} --shared`]: { after: () => assert.match(box.read(".mo/rules.yaml"), /Never push to main/) },
    [`mo rules enforce ${id}`]: {
      answers: [[/Send it[^]*Yes/, "y"], [/Enforce it[^]*Yes/, "y"]],
      after: async () => assert.equal(await rulingOnPush(), "deny"),
    },
    [`mo rules remove ${id}`]: { after: async () => assert.equal(await rulingOnPush(), undefined) },
    "mo uninstall": { after: () => assert.ok(!existsSync(join(box.moHome, "bin"))) },
    [`${TASK} demo`]: { instead: task("demo") },
  });
});

slowTest("the guide to first use works as written", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await followPage("docs/guide/first-use.md", box, {
    ...newcomer(box),
    "mo stats": { after: ({ printed }) => assert.match(printed, /^Rules\n +Never make a pull request a draft/) },
  });
});

Deno.test("the README's story is what the demo prints", async () => {
  using box = new Sandbox();
  let { stdout: rest } = await box.run(task("demo"));
  for (const line of STORY.split("\n").map((line) => line.trim()).filter((line) => line !== "…")) {
    assert.ok(rest.includes(line), line);
    rest = rest.slice(rest.indexOf(line) + line.length);
  }
});

Deno.test("CI runs the README's test command, and the Chinese README has the same commands, output and figures", () => {
  assert.ok(commands("README.md").includes(`${TASK} test`) && read(".ci/run").includes(`${TASK} test\n`));
  assert.deepEqual(commands("README.zh-CN.md"), commands("README.md"));
  assert.deepEqual(blocks("README.zh-CN.md", "text"), blocks("README.md", "text"));
  const figures = read("README.md").match(/\d+ of \d+/g);
  assert.deepEqual(read("README.zh-CN.md").match(/\d+ \/ \d+/g), figures.map((text) => text.replace("of", "/")));
  for (const figure of figures) assert.ok(read("docs/reference/figures.md").includes(figure), figure);
});

Deno.test("every link in the manual leads to a page and heading, and both READMEs list every page", () => {
  const pages = readdirSync(join(ROOT, "docs"), { recursive: true }).filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name.replaceAll("\\", "/")}`);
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
