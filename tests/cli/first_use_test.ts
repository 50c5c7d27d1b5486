import assert from "node:assert/strict";
import { join } from "node:path";
import { hasStore } from "../../lib/memory/mod.ts";
import { commitAndPush, committing, Conversation, everythingIn, standing } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { download, install } from "../support/installed.ts";
import { fromSource, MO, ROOT, Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

const needsTerminal = { ignore: !HAS_TMUX };
const READ = /Read your past conversations now[^]*Yes/;
const LEARN = /Have a model find[^]*Yes/;
const RULE = "Never make a pull request a draft.";

/** A routine and a standing order in this project, a routine in a second, and nothing of note in a third. */
function history(box) {
  const [other, quiet] = ["other", "quiet"].map((name) => join(box.home, name));
  for (const folder of [other, quiet]) Deno.mkdirSync(folder);
  committing(box, 3);
  new Conversation(box, { day: "2026-03-05" }).turn("never make draft PRs");
  committing(box, 3, { cwd: other, day: "2026-03-09" });
  new Conversation(box, { cwd: quiet, day: "2026-03-12" }).turn("commit it", commitAndPush("Once"));
  return { other };
}

/** A model that finds the rule, in the request that it is sent. */
function modelFindingRule(box) {
  const turn = "{{\\[(\\w+)\\][^\\n]*\\nasked: never make}}";
  const text =
    `{"routines": [], "rules": [{"rule": "${RULE}", "evidence": [{"turn": "${turn}", "quote": "never make draft PRs"}]}]}`;
  return fakeHost(box, "claude", { "": text });
}

slowTest("install and review lead from past conversations to a saved rule and workflow", needsTerminal, async () => {
  using box = new Sandbox();
  history(box);
  const host = modelFindingRule(box);
  {
    await using terminal = await inTerminal(box, ["install"], {}, download(box));
    await terminal.when(READ, "Enter");
    await terminal.when(/Next, in a project of yours: ~\/\.mo\/bin\/mo review\nexit 0/);
    const screen = await terminal.screen();
    assert.match(screen, /~\/project +1 rule, 1 routine\n +~\/other +1 routine\n/);
    assert.doesNotMatch(screen, /quiet/);
  }
  await using terminal = await inTerminal(box, ["review"], {}, [join(box.moHome, "bin", "mo")]);
  await terminal.when(LEARN);
  assert.match(await terminal.screen(), /4 requests \(\d+ KB, about [\d,]+ tokens\) to Claude Code/);
  assert.equal(host.calls.length, 0);
  await terminal.when(LEARN, "y");
  await terminal.when(
    /◼ Never make a pull request a draft\.\n +You said on 2026-03-05: "never make draft PRs"/,
    "Enter",
  );
  await terminal.when(/Saved 1 rule[^]*What about commit-push[^]*for later/, "Enter");
  await terminal.when(/1 workflow saved[^]*`mo rules` lists them[^]*exit 0/);
  assert.equal(host.calls.length, 1);
  const next = new Conversation(box, { day: "2026-04-01" });
  assert.ok((await next.start()).context.includes(RULE));
  assert.match((await next.type("commit and push")).notice, /commit-push/);
});

slowTest("after a no, install reads nothing, and review reads only its own project", needsTerminal, async () => {
  using box = new Sandbox();
  const { other } = history(box);
  {
    await using terminal = await inTerminal(box, ["install"], {}, download(box));
    await terminal.when(READ, "n");
    await terminal.when(/exit 0/);
  }
  assert.ok(!hasStore(box.moHome));
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(/Read 4 requests[^]*neither claude nor codex[^]*never make draft PRs[^]*ticked/, "C-c");
  await terminal.when(/exit 0/);
  assert.ok(!everythingIn(box.moHome).includes(other));
  assert.deepEqual([await standing(box), await standing(box, "--project", other)], [["ready 3"], []]);
  await box.mo(["scan"]);
  assert.deepEqual(await standing(box, "--project", other), ["ready 3"]);
});

slowTest("an install from the source reads a history that is large enough for a thread", needsTerminal, async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  for (let n = 0; n < 34; n++) talk.line({ type: "progress", data: "x".repeat(1 << 20) });
  await using terminal = await inTerminal(box, [], {}, fromSource(join(ROOT, "install.ts")));
  await terminal.when(READ, "Enter");
  await terminal.when(/Read 3 requests[^]*1 routine[^]*exit 0/);
});

Deno.test("with no terminal, install asks nothing and reads nothing", async () => {
  using box = new Sandbox();
  history(box);
  assert.match((await install(box)).stdout, /`mo scan` reads your past conversations/);
  assert.ok(!hasStore(box.moHome));
});

slowTest("a no to the model holds until 30 more requests, and Ctrl-C is no answer", needsTerminal, async () => {
  using box = new Sandbox();
  committing(box, 3);
  const host = fakeHost(box, "claude");
  const review = async (shown, key) => {
    await using terminal = await inTerminal(box, ["review"]);
    await terminal.when(shown, key);
    await terminal.when(/What about|exit 0/);
    return await terminal.screen();
  };
  assert.doesNotMatch(await review(LEARN, "C-c"), /What about/);
  assert.match(await review(LEARN, "Enter"), /Nothing was sent/);
  committing(box, 29, { day: "2026-04-01" });
  assert.doesNotMatch(await review(/What about/, "C-c"), LEARN);
  committing(box, 1, { day: "2026-05-01" });
  await review(LEARN, "C-c");
  assert.equal(host.calls.length, 0);
});

slowTest("review shows that the model is at work, and goes on without it after Ctrl-C", needsTerminal, async () => {
  using box = new Sandbox();
  committing(box, 3);
  const host = fakeHost(box, "claude", { "": { hang: true } });
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(LEARN, "y");
  await host.called();
  await terminal.when(/A model is reading your history.* \d+\.\ds/, "C-c");
  await terminal.when(/Cannot learn[^]*What about commit-push/);
  assert.doesNotMatch(await terminal.screen(), /is reading/);
});

slowTest("while mo is paused, neither install nor review reads or offers to send", needsTerminal, async () => {
  using box = new Sandbox();
  committing(box, 3);
  await box.mo(["scan"]);
  committing(box, 2, { day: "2026-04-01" });
  fakeHost(box, "claude");
  await box.mo(["pause"]);
  {
    await using terminal = await inTerminal(box, ["install"], {}, download(box));
    await terminal.when(/exit 0/);
  }
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(/Recording is off[^]*What about commit-push/);
  assert.deepEqual(await standing(box), ["ready 3"]);
});

slowTest("with no history, review says where to look, and speaks of no model", needsTerminal, async () => {
  using box = new Sandbox();
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(/Nothing to review[^]*mo scan --from[^]*exit 0/);
  assert.doesNotMatch(await terminal.screen(), /mo learn/);
});

slowTest("Enter saves no rule of the checklist before it has been on the screen", needsTerminal, async () => {
  using box = new Sandbox();
  const rules = ["lockfile", "licence", "schema", "manual", "roadmap", "glossary", "sitemap", "manifest"]
    .map((thing) => `Never edit the ${thing}.`);
  for (const [at, rule] of rules.entries()) new Conversation(box, { day: `2026-03-1${at}` }).turn(rule);
  await box.mo(["scan"]);
  const { turns } = await box.json(["learn", "--dry-run", "--json"]);
  const found = rules.map((rule, at) => ({ rule, evidence: [{ turn: turns[at].id, quote: rule }] }));
  box.write("answer.json", JSON.stringify({ routines: [], rules: found }));
  await box.mo(["learn", "--answer", "answer.json"]);
  await using terminal = await inTerminal(box, ["review"], {}, MO, [80, 16]);
  await terminal.when(/Enter shows more/);
  const unseen = new Set(rules);
  while (!/exit 0/.test(await terminal.visible())) {
    const screen = await terminal.visible();
    for (const rule of rules) if (screen.includes(rule)) unseen.delete(rule);
    await terminal.when(/ticked/, "Enter");
    const active = /> ◼ (.*)/.exec(screen)[1];
    await terminal.when(new RegExp(`> ◼ (?!${active})[^]*ticked|exit 0`));
  }
  assert.deepEqual([unseen.size, (await box.json(["rules", "--json"])).length], [0, rules.length]);
});
