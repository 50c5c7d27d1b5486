import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bash, committing, Conversation, edit } from "./support/conversation.ts";
import { fakeHost } from "./support/fake_host.ts";
import { git, hasGit, makeRepository } from "./support/git.ts";
import { followPage, followText } from "./support/page.ts";
import { Sandbox } from "./support/sandbox.ts";

// The examples are written for sh, and use git.
const test = (name, body) => Deno.test(name, { ignore: !hasGit }, body);

const commit = (message) => bash(`git commit -am "${message}"`);
const ship = (message) => [bash("npm test"), commit(message), bash("git push")];
const refuses = (...calls) => ({ refused }) => assert.deepEqual(refused, calls);
const matched = async (box, text) => (await box.json(["match", "--text", text])).matched;

/** What the model is given when a conversation starts in this folder. */
const givenIn = async (box, cwd = box.project) => (await new Conversation(box, { cwd }).start()).context;

test("the guide to rules works as written", async () => {
  using box = new Sandbox();
  await makeRepository(box, box.project);
  const elsewhere = await makeRepository(box, join(box.home, "elsewhere"));
  const holdsElsewhere = (holds) => async () => assert.equal(/in English/.test(await givenIn(box, elsewhere)), holds);
  const [untested, push] = [commit("Raise the limit"), bash("git push origin main")];

  await followPage("docs/guide/rules.md", box, {
    "Take moment.js out again. From now on, ask me before you add a dependency.": {
      calls: [bash("npm uninstall moment")],
      reply: "It is out.\n\nmo remember: Ask before adding a dependency.",
    },
    "mo yes": { after: async () => assert.match(await givenIn(box), /Ask before adding a dependency/) },
    "mo rules move r94p5x --global": { before: holdsElsewhere(false), after: holdsElsewhere(true) },
    "mo rules remove r94p5x": { after: holdsElsewhere(false) },
    "mo rules restore r94p5x": { after: holdsElsewhere(true) },
    "Raise the free shipping limit to 60 and commit": {
      calls: [edit(box.path("shipping.js")), untested, bash("npm test"), commit("Raise the limit")],
      after: refuses(untested),
    },
    "Push the fix": { calls: [push], reply: "Your rule forbids that. Shall I push anyway?", after: refuses(push) },
    "Yes, push to main this once": { calls: [push], after: refuses() },
    "mo rules enforce r089sj --off": {
      before: async () => assert.equal((await new Conversation(box).user("Push").attempt(push)).decision, "deny"),
      async after() {
        assert.equal((await new Conversation(box).user("Push").attempt(push)).decision, undefined);
        assert.match(await givenIn(box), /Never push to main/);
      },
    },
  });
});

test("the guide to workflows works as written", async () => {
  using box = new Sandbox();
  await makeRepository(box, box.project);
  const host = fakeHost(box, "claude");
  const script = (choice, result) =>
    host.script = {
      "Explain why the fix failed": "The crash is in a vendor's code.",
      "Bug or question? Checkout crashes": `Choice: ${choice}`,
      "Fix this: Checkout crashes": `Result: ${result}`,
      "Draft a reply: Checkout crashes": "Thank you for writing.",
    };
  async function run(choice, result, ...flags) {
    script(choice, result);
    const { status, steps, output } = await box.json(["run", "ticket", "Checkout crashes", "--json", ...flags]);
    const ran = Object.keys(steps).filter((id) => /succeeded|failed/.test(steps[id])).join(" ");
    return status === "waiting" ? [status, ran] : [status, ran, output];
  }
  const matches = (name) => async () => assert.equal(await matched(box, "handle this ticket"), name);
  const untested = commit("Fix the typo");

  await followPage("docs/guide/workflows.md", box, {
    "Commit this and push it": { calls: ship("Add the basket") },
    "commit and push": { calls: ship("Round the prices") },
    "Please commit the changes, then push": { calls: ship("Show the date") },
    "Looks good, let's get it committed and pushed": {
      calls: [edit(box.path("cards.js")), commit("Accept gift cards"), bash("git push")],
      after({ context, printed, refused }) {
        assert.match(context, /<mo workflow="commit-push"[^]*npm test/);
        assert.match(printed, /without.*npm test/);
        assert.deepEqual(refused, []);
      },
    },
    ".mo/workflows/commit-push.yaml": {
      async after() {
        const talk = new Conversation(box);
        assert.match((await talk.ask("commit and push")).context, /<mo workflow="commit-push"/);
        talk.calls(edit(box.path("a.js")));
        assert.equal((await talk.attempt(untested)).decision, undefined, "strict is off until the edit is confirmed");
      },
    },
    "mo trust commit-push": { answers: [[/Trust .*commit-push/, "y"]] },
    "Fix the typo, then commit and push": {
      calls: [edit(box.path("basket.js")), untested, ...ship("Fix the typo")],
      after({ context, refused }) {
        assert.match(context, /Keep the commit subject short/);
        assert.deepEqual(refused, [untested]);
      },
    },
    ".mo/workflows/ticket.yaml": { after: matches(null) },
    'mo run ticket "Checkout crashes" --answer confirm=yes': {
      before: () => script("bug", "OK"),
      async after() {
        assert.deepEqual(await run("question", "OK"), ["succeeded", "sort reply", "Thank you for writing."]);
        assert.deepEqual(await run("bug", "OK"), ["waiting", "sort"]);
        assert.deepEqual(
          await run("bug", "OK", "--answer", "confirm=no"),
          ["succeeded", "sort confirm reply", "Thank you for writing."],
        );
        assert.deepEqual(
          await run("bug", "FAILED", "--answer", "confirm=yes"),
          ["failed", "sort confirm fix explain", "The crash is in a vendor's code."],
        );
      },
    },
    "mo disable ticket": { after: matches(null) },
    "mo enable ticket": { after: matches("ticket") },
    "mo remove ticket": { after: () => assert.ok(!existsSync(box.path(".mo/workflows/ticket.yaml"))) },
  });
});

test("the guide to teams works as written, between two clones with a home each", async () => {
  using author = new Sandbox();
  using teammate = new Sandbox();
  const origin = join(author.root, "shop.git");
  await git(author, author.root, "clone", "--bare", await makeRepository(author, join(author.root, "seed")), origin);
  for (const box of [author, teammate]) {
    box.write(join(box.home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n");
    await git(box, box.home, "clone", origin, box.project);
  }
  await committing(author, 3).stop();
  await author.mo(["propose", "--pattern-id", "1", "--yes"]);
  await author.mo(["remember", "Answer in Chinese."]);
  const pull = () => git(teammate, teammate.project, "pull");
  const npm = bash("npm install");

  await followPage("docs/guide/teams.md", author, {
    "Add a price filter": {
      reader: teammate,
      before: pull,
      calls: [npm],
      async after({ context, refused }) {
        assert.doesNotMatch(context, /pnpm|commit-push/);
        assert.deepEqual(refused, []);
        assert.equal(await matched(teammate, "commit and push"), null);
      },
    },
    "mo trust": [{
      answers: [[/Trust .*commit-push/, "y"], [/Trust .*rules\.yaml/, "y"]],
      async after() {
        assert.equal(await matched(teammate, "commit and push"), "commit-push");
        assert.equal((await new Conversation(teammate).user("Install").attempt(npm)).decision, "deny");
      },
    }, {
      answers: [[/Trust .*commit-push/, "y"], [/Trust .*rules\.yaml/, "y"]],
      async after({ printed }) {
        assert.match(printed, /^\+.*Mention the ticket number[^]*^\+.*Never edit generated files/m);
        assert.match(await givenIn(teammate), /Never edit generated files/);
      },
    }],
    'mo remember "Never edit generated files." --shared': { reader: author },
    "commit and push": {
      reader: teammate,
      before: pull,
      async after({ context }) {
        assert.match(context, /Use pnpm[^]*Mention the ticket number/);
        assert.doesNotMatch(context, /Never edit generated files/);
        assert.match((await teammate.mo(["run", "commit-push"])).stderr, /--yes/);
      },
    },
    "mo export commit-push --to skill --target both": { reader: author },
  });

  for (const folder of [".claude", ".agents"]) {
    const skill = author.read(`${folder}/skills/commit-push/SKILL.md`);
    assert.match(skill, /Mention the ticket number/);
    assert.doesNotMatch(skill, /pnpm/);
  }
  assert.match(await givenIn(author), /Answer in Chinese/);
  assert.doesNotMatch(await git(teammate, teammate.project, "log", "-p"), /Answer in Chinese/);
});

test("a page fails if an example is wrong, or is not run", async () => {
  using box = new Sandbox();
  const block = (language, ...lines) => `${["```" + language, ...lines, "```"].join("\n")}\n`;
  const pages = [
    [block("json", "{}"), /Cannot run a block of "json"/],
    [block("", "mo rules"), /Cannot run a block of ""/],
    ["Type:\n\n    mo rules\n", /Cannot run an indented block/],
    ["```sh\nmo rules\n", /never closed/],
    [block("yaml", "name: a"), /names no file/],
    [block("yaml", "# a.yaml", "name: a"), /Nothing uses a.yaml/],
    [block("sh", "mo no-such-command"), /exited with 2/],
    [block("sh", "echo one", "echo two") + block("text", "two", "…", "one"), /The page shows:\none/],
    [block("sh", "echo one") + block("text", "> Hello", "one"), /The page shows:\none/],
  ];
  for (const [page, error] of pages) await assert.rejects(followText(page, box), error);
  await assert.rejects(followText("# Empty", box, { "mo yes": {} }), /no longer has: mo yes/);
});
