import assert from "node:assert/strict";
import { join } from "node:path";
import { Transcript } from "../../lib/hosts/transcript.ts";
import { briefingFor, ruleLine, UNBRIEFED } from "../../lib/rules/briefing.ts";
import { lineKey } from "../../lib/turns/briefing.ts";
import { addWorkflow, enforce } from "../checks/support.ts";
import { bash, Conversation, everythingIn } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

const [DRAFTS, CHINESE] = ["Never make draft PRs.", "提交信息一律用中文。"];

/** A conversation whose transcript opens with what the start hook said, as Claude Code's does. */
async function opened(box, day, options = {}) {
  const talk = new Conversation(box, { day });
  const { context } = await talk.start("startup", options);
  talk.line({ type: "attachment", attachment: { type: "hook_additional_context", content: [context] } });
  return Object.assign(talk, { context });
}

async function asked(talk, prompt) {
  const { context } = await talk.ask(prompt);
  await talk.say("Done.").stop();
  return context;
}

const figures = async (box) =>
  (await box.json(["stats", "--json"])).rules.map(({ reached, retyped }) => [reached, retyped.map((one) => one.quote)]);

Deno.test("a proposed rule leads with its quote and date, and keeps them once it is in force", async () => {
  using box = new Sandbox();
  new Conversation(box).turn("Open a PR. From now on, never make draft PRs.");
  await box.mo(["scan"]);
  assert.match(
    (await box.mo(["stats"])).stdout,
    /^Rules\n +No rule is in force yet\.\n +1 rule is proposed\. `mo review`.*\n.*draft PRs.*\n +You said it on 2026-03-02/,
  );
  const [{ id }] = (await box.json(["stats", "--json"])).proposed_rules;
  await box.mo(["rules", "accept", id]);
  const { stdout } = await box.mo(["stats"]);
  assert.match(
    stdout,
    /^Rules\n.*draft PRs.*\n +You said it on 2026-03-02.*\n +Has not reached a recorded conversation/,
  );
  assert.doesNotMatch(stdout, /proposed|retyped/i);
  const [{ evidence }] = (await box.json(["stats", "--json"])).rules;
  assert.deepEqual(evidence, (await box.json(["rules", "--json"]))[0].evidence);
});

Deno.test("a rule has reached the conversations whose transcripts hold it, whatever their dates", async () => {
  using box = new Sandbox();
  addWorkflow(box);
  await box.mo(["remember", DRAFTS]);
  const first = await opened(box, "2026-03-02");
  for (const prompt of ["explain the cache", "explain the queue"]) await asked(first, prompt);
  const second = await opened(box, "2026-03-03");
  await asked(second, "explain the store");
  await box.mo(["remember", CHINESE]);
  const later = await asked(second, "explain the lock");
  // One had no hooks, one had the rules switched off, and in one nothing was asked.
  new Conversation(box, { day: "2026-03-04" }).turn(DRAFTS);
  (await opened(box, "2026-03-05", { env: { MO_RULES: "off" } })).turn(DRAFTS);
  await opened(box, "2026-03-06");
  await box.mo(["scan"]);

  assert.deepEqual(await figures(box), [[2, []], [1, []]]);
  const bytes = new TextEncoder().encode(first.context + second.context + later).length;
  assert.deepEqual((await box.json(["stats", "--json"])).briefings, { conversations: 2, bytes });
  assert.match(
    (await box.mo(["stats"])).stdout,
    /draft PRs.*\n +Reached 2 conversations\. Not retyped in these words since\./,
  );
});

Deno.test("a rule is retyped only where the model had it, once a turn, and not by its opposite or a question", async () => {
  using box = new Sandbox();
  const talk = await opened(box, "2026-03-02");
  await asked(talk, "never make draft PRs");
  await box.mo(["remember", DRAFTS]);
  await talk.ask("make draft PRs");
  talk.calls(bash("gh pr create --draft"));
  await talk.say("Done.").stop();
  await asked(talk, "Explain the cache. I told you, never make draft PRs! Never make draft PRs.");
  await asked(talk, "why does the rule say never make draft PRs?");
  assert.deepEqual(await figures(box), [[1, ["I told you, never make draft PRs!"]]]);
  assert.match((await box.mo(["stats"])).stdout, /Retyped once since\.\n +Again on 2026-03-02: "I told you, never/);
});

Deno.test("that no rule has reached a conversation is said once", async () => {
  using box = new Sandbox();
  for (const rule of [DRAFTS, CHINESE]) await box.mo(["remember", rule]);
  assert.equal((await box.mo(["stats"])).stdout.match(/reached a recorded conversation/g).length, 1);
});

Deno.test("a rule's stops are those of its check", async () => {
  using box = new Sandbox();
  enforce(box, { "Never push to main.": { never: "git push", branch: "main" } });
  const talk = await opened(box, "2026-03-02");
  await talk.ask("publish the work");
  assert.equal((await talk.attempt(bash("git push"))).decision, "deny");
  await talk.say("Stopped.").stop();
  const [{ stopped, overridden }] = (await box.json(["stats", "--json"])).rules;
  assert.deepEqual([stopped, overridden], [1, 0]);
  assert.match((await box.mo(["stats"])).stdout, /in every project\)\n.* Stopped the model once in all projects\./);
});

Deno.test("forgetting erases where a rule went, and a pause records none of it", async () => {
  using box = new Sandbox();
  await box.mo(["remember", DRAFTS]);
  await asked(await opened(box, "2026-03-02"), "explain the cache");
  const key = lineKey(ruleLine({ text: DRAFTS }));
  assert.ok(everythingIn(box.moHome).includes(key));
  await box.mo(["memory", "forget", "--all", "--yes"]);
  await box.mo(["pause"]);
  await asked(await opened(box, new Date().toISOString()), DRAFTS);
  await box.mo(["scan"]);
  assert.deepEqual(await figures(box), [[0, []]]);
  assert.ok(!everythingIn(box.moHome).includes(key));
});

Deno.test("a briefing in a Codex rollout counts once, though its turn is read again", async () => {
  using box = new Sandbox();
  const library = { workflows: [{ name: "ship", description: "Commit", samples: [] }], command: "mo show NAME" };
  const { text } = briefingFor([{ id: "r1", text: DRAFTS, scope: "project" }], UNBRIEFED, { library });
  const message = (role, text) => ["response_item", { type: "message", role, content: [{ type: "input_text", text }] }];
  const lines = [
    ["session_meta", { id: "one", cwd: box.project }],
    ["event_msg", { type: "task_started", turn_id: "t1" }],
    message("developer", text),
    message("user", "explain the cache"),
    ["event_msg", { type: "user_message", message: "explain the cache" }],
    message("assistant", "Done."),
  ].map(([type, payload]) => `${JSON.stringify({ timestamp: "2026-03-02T00:00:00Z", type, payload })}\n`);
  const path = box.write(join(box.home, "rollout.jsonl"), lines.join(""));
  const [first] = await Array.fromAsync(new Transcript(path).turns());
  const [again] = await Array.fromAsync(new Transcript(path, { from: first.start }).turns());
  const expected = { rules: [lineKey(ruleLine({ text: DRAFTS }))], size: text.length };
  assert.deepEqual([first.turn.briefings, again.turn.briefings], [expected, expected]);
});
