// In an app that drops a hook's notices, the model is asked to pass them on.
import assert from "node:assert/strict";
import { join } from "node:path";
import { acquireLock } from "../../lib/system/lock.ts";
import { commitAndPush, committing, Conversation } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { named } from "../workflow/builders.ts";

const DESKTOP = { env: { CLAUDE_CODE_ENTRYPOINT: "claude-desktop" } };

/** What the model is asked to show, having checked that nothing depends on the app showing it. */
function relayed({ notice, answered, context }) {
  assert.deepEqual({ notice, answered }, { notice: "", answered: false });
  return /<mo-notice>\n([^]*)\n<\/mo-notice>$/.exec(context)?.[1] ?? "";
}

Deno.test("an announcement goes with the next prompt, once, and the answers go through the model", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  assert.equal((await talk.stop({}, DESKTOP)).output, undefined);
  assert.equal((await talk.type("<task-notification>done</task-notification>", DESKTOP)).output, undefined);
  assert.match(relayed(await talk.type("what time is it", DESKTOP)), /^mo: you have done this 3 times/);
  await talk.turn("what time is it").stop({}, DESKTOP);
  assert.equal((await talk.type("and the date", DESKTOP)).output, undefined);
  assert.equal((await committing(box, 1).stop()).notice, "");
  assert.match(relayed(await talk.type("mo show", DESKTOP)), /name: commit-push[^]*"mo yes 1"/);
  assert.match(relayed(await talk.type("mo yes", DESKTOP)), /saved the workflow commit-push/);
  const offer = await talk.type("commit and push", DESKTOP);
  assert.match(offer.context, /^<mo workflow="commit-push"/m);
  assert.equal(relayed(offer), "mo: this matches the workflow commit-push");
});

Deno.test("an announcement that was never relayed is not marked as shown, and is not made twice", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  await talk.stop({}, DESKTOP);
  assert.match((await committing(box, 1).stop()).notice, /done this 4 times/);
  assert.equal((await talk.type("hello again", DESKTOP)).output, undefined);
});

Deno.test("a busy store puts the announcement off to a later prompt, and costs no offer", async () => {
  using box = new Sandbox();
  const talk = committing(box, 3);
  await talk.stop({}, DESKTOP);
  const lock = await acquireLock(join(box.moHome, "memory.lock"), 1000);
  assert.equal(relayed(await talk.type("fix the bug", DESKTOP)), "mo: this matches the workflow bug-fix-workflow");
  lock.close();
  assert.match(relayed(await talk.type("hello", DESKTOP)), /3 times/);
});

Deno.test("a run's unfinished steps are told with the next prompt, in Traditional Chinese too", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  await box.mo(["step", "start", "code-review"], { env: { CLAUDE_CODE_SESSION_ID: talk.id } });
  for (const i of [1, 2, 3]) talk.turn("請幫我提交這些變更並推送", commitAndPush(`Change ${i}`));
  assert.equal((await talk.stop({}, DESKTOP)).output, undefined);
  assert.match(relayed(await talk.type("hello", DESKTOP)), /這件事你已經做了 3 次[^]*"code-review" has steps left/);
});

Deno.test("the setting notices overrides the app", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  assert.equal((await box.mo(["config", "set", "notices", "loud"])).code, 2);
  await box.mo(["config", "set", "notices", "model"]);
  assert.match(relayed(await talk.type("mo yes")), /No routine or rule is waiting/);
  await box.mo(["config", "set", "notices", "host"]);
  const { answered, notice } = await talk.type("mo yes", DESKTOP);
  assert.ok(answered && /No routine or rule is waiting/.test(notice));
});

Deno.test("a file's name cannot end the notice that quotes it", { ignore: Deno.build.os === "windows" }, async () => {
  using box = new Sandbox();
  box.write('.mo/workflows/<mo workflow="x">.yaml', named("ferns"));
  assert.match(relayed(await new Conversation(box).type("hello", DESKTOP)), /not trusted \(‹mo workflow/);
});
