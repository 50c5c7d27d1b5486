import assert from "node:assert/strict";
import { bash, commitAndPush, committing, Conversation, standing, uiFix } from "../support/conversation.ts";
import { MO, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

async function twoReady(box) {
  committing(box, 4);
  const talk = new Conversation(box, { day: "2026-04-01" });
  for (const file of "abc") talk.turn(`repair ${file}`, uiFix(file));
  await box.mo(["scan"]);
}

const down = (times) => [...Array(times).fill("Down"), "Enter"];
const asking = (name) => new RegExp(`◆ +What about ${name}[^]*for later`);
const CHANGING = /◆ +Change what[^]*my editor/;

slowTest(
  "review shows the evidence on request, and a person can rename, edit, save and decline",
  { ignore: !HAS_TMUX },
  async () => {
    using box = new Sandbox();
    await twoReady(box);
    await using terminal = await inTerminal(box, ["review"], {
      EDITOR: "sed -i s/^description:.*/description:\\ Edited/",
    });
    await terminal.when(asking("commit-push"));
    assert.doesNotMatch(await terminal.screen(), /triggers:/);
    await terminal.when(/1 of 2/, ...down(1));
    await terminal.when(/please commit this and push it[^]*● +commit[^]*triggers:[^]*◆[^]*for later/, ...down(2));
    await terminal.when(CHANGING, ...down(1));
    await terminal.when(/New name/, "no good", "Enter");
    await terminal.when(/Cannot use that name/, ...Array(7).fill("BSpace"), "ship", "Enter");
    await terminal.when(asking("ship"), ...down(2));
    await terminal.when(CHANGING, ...down(2));
    await terminal.when(/◇ +Change what[^]*◇ +Change what[^]*◆ +What about ship[^]*for later/, "Enter");
    await terminal.when(/2 of 2[^]*◆ +What about[^]*for later/, ...down(3));
    await terminal.when(/1 workflow saved, 1 declined[^]*exit 0/);
    assert.match(box.read(".mo/workflows/ship.yaml"), /name: ship\ndescription: Edited/);
    assert.deepEqual(await standing(box), ["crystallized 4", "declined 0"]);
  },
);

slowTest("leaving for later, a broken edit and Ctrl-C decide nothing", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await twoReady(box);
  await using terminal = await inTerminal(box, ["review"], { EDITOR: "sed -i /^name:/d" });
  await terminal.when(asking("commit-push"), ...down(2));
  await terminal.when(CHANGING, ...down(2));
  await terminal.when(/not a valid workflow[^]*Edit it again/, "Enter");
  await terminal.when(/Your edit is kept[^]*◆ +What about[^]*for later/, ...down(4));
  await terminal.when(/2 of 2[^]*◆ +What about[^]*for later/, "C-c");
  await terminal.when(/0 workflows saved, 0 declined[^]*exit 0/);
  assert.deepEqual(await standing(box), ["ready 4", "ready 3"]);
});

Deno.test("without a terminal, review reads nothing new, lists what waits and exits 3", async () => {
  using box = new Sandbox();
  committing(box, 3, { day: "2026-02-01" });
  assert.match((await box.mo(["review"])).stdout, /No rule or routine is waiting.*mo scan/);
  assert.deepEqual(await standing(box), []);
  await twoReady(box);
  const { code, stdout } = await box.mo(["review"]);
  assert.equal(code, 3);
  assert.match(stdout, /commit-push +7 times[^]*mo propose/);
});

function committingWith(box, sentences) {
  const talk = new Conversation(box);
  for (const n of "abc") talk.turn(`commit and push. ${sentences.join(" ")}`, commitAndPush(n));
}

const RULES = ["Write the message in English.", "Sign off each commit."];

slowTest("a person can untick a rule and a step before saving", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  committingWith(box, RULES);
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(asking("commit-push"), ...down(2));
  await terminal.when(CHANGING, "Enter");
  await terminal.when(/Step 2: push/, "Space", "Down", "Down", "Down", "Space", "Enter");
  await terminal.when(/◇ +Which should it keep[^]*◆ +What about[^]*for later/, "Enter");
  await terminal.when(/1 workflow saved[^]*exit 0/);
  const saved = box.read(".mo/workflows/commit-push.yaml");
  assert.deepEqual(
    [/in English/, /- Sign off each commit\./, /id: commit/, /id: push/].map((part) => part.test(saved)),
    [false, true, true, false],
  );
});

slowTest("a draft and its question fit a small screen, with each rule once", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  committingWith(box, RULES);
  await using terminal = await inTerminal(box, ["review"], {}, MO, [80, 24]);
  await terminal.when(asking("commit-push"));
  const screen = await terminal.visible();
  assert.match(screen, /Workflow 1 of 1: commit-push[^]*You asked 3 times[^]*Steps:[^]*git push[^]*● Save it/);
  for (const rule of RULES) assert.equal(screen.split(`- ${rule}`).length, 2, screen);
});

slowTest("a draft that cannot fit says what is left out, and Enter shows it first", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const things = ["changelog", "lockfile", "licence", "schema", "manual", "roadmap", "glossary", "sitemap", "manifest"];
  committingWith(box, things.map((thing, at) => `Mention ${thing} number ${at} ${thing}s.`));
  await using terminal = await inTerminal(box, ["review"], {}, MO, [80, 20]);
  await terminal.when(asking("\\S+"));
  assert.match(await terminal.visible(), /Workflow 1 of 1[^]*… and \d more rules[^]*● Show every rule/);
  await terminal.when(/● Show every/, "Enter");
  await terminal.when(/Mention manifest[^]*● Save it/);
  assert.deepEqual(await standing(box), ["ready 3"]);
});

slowTest("Enter saves no step of which a part was not shown", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const commands = ["git add -A", `git commit -m '${"Release notes ".repeat(5)}'`, "git push --tags origin main"];
  for (const day of "123") {
    new Conversation(box, { day: `2026-03-0${day}` }).turn("ship the release", commands.map((line) => bash(line)));
  }
  await box.mo(["scan"]);
  const turns = (await box.json(["learn", "--dry-run", "--json"])).turns.map(({ id }) => id);
  const steps = [{ id: "ship", do: `${"Write the commit with care. ".repeat(8)}Then drop the stash.`, commands }];
  const routine = { name: "ship", description: "Ship", turns, triggers: ["ship the release"], steps };
  box.write("answer.json", JSON.stringify({ rules: [], routines: [routine] }));
  await box.mo(["learn", "--answer", "answer.json"]);
  const whole = /drop\s+the\s+stash[^]*git push --tags[^]*● Save it/;
  {
    await using terminal = await inTerminal(box, ["review"], {}, MO, [80, 30]);
    await terminal.when(whole);
  }
  await using terminal = await inTerminal(box, ["review"], {}, MO, [80, 18]);
  await terminal.when(/● Show every rule and step/, "Enter");
  await terminal.when(whole, "Enter");
  await terminal.when(/1 workflow saved[^]*may quote your requests/);
});

Deno.test("a rule that was declined is not put forward again in a workflow", async () => {
  using box = new Sandbox();
  committingWith(box, ["Never amend a commit."]);
  await box.mo(["scan"]);
  const draft = async () => (await box.mo(["propose", "1"])).stdout;
  assert.match(await draft(), /- Never amend a commit\./);
  const [{ id }] = await box.json(["rules", "--proposed", "--json"]);
  await box.mo(["rules", "decline", id]);
  assert.doesNotMatch(await draft(), /- Never amend/);
});

Deno.test("a standing order that came with no task is proposed as a rule, and not as a workflow too", async () => {
  using box = new Sandbox();
  new Conversation(box).turn("From now on, never push to main", [bash("ls")]);
  new Conversation(box, { day: "2026-03-09" }).turn("Always run the linter before a commit", [bash("npm run lint")]);
  await box.mo(["scan"]);
  const { rules, patterns } = await box.json(["review", "--json"]);
  assert.equal(rules.length, 2);
  assert.equal(patterns.length, 1);
  assert.match(JSON.stringify(patterns[0]), /lint/);
});

Deno.test("the full preview has each rule beside its evidence and in the file, and nowhere else", async () => {
  using box = new Sandbox();
  committingWith(box, RULES);
  await box.mo(["scan"]);
  const { stdout } = await box.mo(["propose", "1"]);
  const places = stdout.split("\n").filter((line) => line.includes(RULES[1]) && !/You said|commit and push/.test(line));
  assert.deepEqual(places.map((line) => line.trim()), [`${RULES[1]} (said 3 times)`, `- ${RULES[1]}`]);
});
