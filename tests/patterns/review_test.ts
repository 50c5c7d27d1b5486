import assert from "node:assert/strict";
import { commitAndPush, committing, Conversation, standing, uiFix } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";

async function twoReady(box) {
  committing(box, 4);
  const talk = new Conversation(box, { day: "2026-04-01" });
  for (const file of "abc") talk.turn(`repair ${file}`, uiFix(file));
  await box.mo(["scan"]);
}

const down = (times) => [...Array(times).fill("Down"), "Enter"];
const asking = (name) => new RegExp(`◆ +What about ${name}[^]*Quit`);

slowTest(
  "review shows the evidence, and a person can rename, edit, accept and decline",
  { ignore: !HAS_TMUX },
  async () => {
    using box = new Sandbox();
    await twoReady(box);
    await using terminal = await inTerminal(box, ["review"], {
      EDITOR: "sed -i s/^description:.*/description:\\ Edited/",
    });
    await terminal.when(asking("commit-push"), ...down(1));
    assert.match(await terminal.screen(), /1 of 2[^]*please commit this and push it[^]*● +commit[^]*triggers:/);
    await terminal.when(/New name/, "no good", "Enter");
    await terminal.when(/Cannot use that name/, ...Array(7).fill("BSpace"), "ship", "Enter");
    await terminal.when(asking("ship"), ...down(2));
    await terminal.when(/description: Edited[^]*◆ +What about ship[^]*Quit/, "Enter");
    await terminal.when(/2 of 2[^]*◆ +What about[^]*Quit/, ...down(3));
    await terminal.when(/1 accepted, 1 declined[^]*exit 0/);
    assert.match(box.read(".mo/workflows/ship.yaml"), /name: ship\ndescription: Edited/);
    assert.deepEqual(await standing(box), ["crystallized 4", "declined 0"]);
  },
);

slowTest("leaving for later, a broken edit and Ctrl-C decide nothing", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await twoReady(box);
  await using terminal = await inTerminal(box, ["review"], { EDITOR: "sed -i /^name:/d" });
  await terminal.when(asking("commit-push"), ...down(2));
  await terminal.when(/not a valid workflow[^]*Edit it again/, "Enter");
  await terminal.when(/Your edit is kept[^]*◆ +What about[^]*Quit/, ...down(4));
  await terminal.when(/2 of 2[^]*◆ +What about[^]*Quit/, "C-c");
  await terminal.when(/0 accepted, 0 declined[^]*exit 0/);
  assert.deepEqual(await standing(box), ["ready 4", "ready 3"]);
});

Deno.test("without a terminal, review lists what waits and exits 3", async () => {
  using box = new Sandbox();
  assert.match((await box.mo(["review"])).stdout, /No pattern is ready.*mo scan/);
  await twoReady(box);
  const { code, stdout } = await box.mo(["review"]);
  assert.equal(code, 3);
  assert.match(stdout, /commit-push +4 turns[^]*mo propose/);
});

slowTest("a person can untick a rule and a step before accepting", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (const n of "abc") {
    talk.turn("commit and push. Write the message in English. Sign off each commit.", commitAndPush(n));
  }
  await box.mo(["scan"]);
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(asking("commit-push"), ...down(5));
  await terminal.when(/Space ticks[^]*Step: push/, "Space", "Down", "Down", "Down", "Space", "Enter");
  await terminal.when(/Space ticks[^]*◆ +What about[^]*Quit/, "Enter");
  await terminal.when(/1 accepted[^]*exit 0/);
  const saved = box.read(".mo/workflows/commit-push.yaml");
  assert.deepEqual(
    [/in English/, /- Sign off each commit\./, /id: commit/, /id: push/].map((part) => part.test(saved)),
    [false, true, true, false],
  );
});
