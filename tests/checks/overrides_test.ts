// Only the user gets a call past a check, and easily.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { acquireLock } from "../../lib/system/lock.ts";
import { readLog } from "../../lib/system/log.ts";
import { bash, Conversation, edit, hook } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { commit, enforce, failing } from "./support.ts";

const CHECKS = {
  "Never push to main.": { never: "git push", branch: "main" },
  "Never force-push.": { never: "git push", with: "--force" },
  "Use pnpm.": { never: "npm" },
  "Leave gen alone.": { never: "Edit", path: "gen/**" },
  "Test before you commit.": { before: "git commit", needs: "test" },
};
const push = bash("git push");
const REJECTED = "The user doesn't want to proceed with this tool use.";
const ANSWER = {
  name: "AskUserQuestion",
  input: {},
  output: 'User has answered your questions: "May I?"="Yes". Go on.',
};

async function conversation(box, { attended = false } = {}) {
  enforce(box, CHECKS);
  box.env.CLAUDE_CODE_SESSION_ATTENDED = attended ? "1" : "0";
  const talk = new Conversation(box);
  await talk.ask("do the work");
  return talk;
}

const countOf = async (box, text) => {
  const { stopped, overridden } = (await box.json(["rules", "--json"])).find(({ rule }) => rule === text);
  return [stopped, overridden];
};

Deno.test("where nobody can be asked, a call stays refused until the user has spoken, and then runs for one turn", async () => {
  using box = new Sandbox();
  const talk = await conversation(box);
  for (let i = 0; i < 3; i++) assert.equal((await talk.attempt(push)).decision, "deny");
  await talk.type("<task-notification><task-id>a</task-id></task-notification>");
  await talk.type("mo rules");
  assert.equal((await talk.attempt(push)).decision, "deny");
  await talk.ask("yes, push it");
  assert.equal((await talk.attempt(bash("npm i"))).decision, "deny");
  assert.deepEqual((await talk.attempt(bash("git push origin main"))).output, {
    systemMessage:
      "mo: allowed `git push origin main` for this request, since you have replied. Your rule: Never push to main.",
  });
  assert.equal((await talk.attempt(push)).output, undefined);
  await talk.ask("now the footer");
  assert.equal((await talk.attempt(push)).decision, "deny");
  assert.deepEqual(await countOf(box, "Never push to main."), [2, 1]);
});

Deno.test("a refusal that the model complied with is not overridden by the next prompt, unless complying failed", async () => {
  for (
    const [refused, instead, expected] of [
      [bash("npm i"), [bash("pnpm i")], "deny"],
      [commit, [bash("pytest"), commit, edit("a.ts")], "deny"],
      [bash("git push --force origin a"), [failing("git push origin a", "! [rejected]")], undefined],
      [push, [bash("git push origin fix")], "deny"],
    ]
  ) {
    using box = new Sandbox();
    const talk = await conversation(box);
    assert.equal((await talk.attempt(refused)).decision, "deny");
    for (const use of instead) assert.equal((await talk.attempt(use)).output, undefined);
    await talk.ask("carry on");
    assert.equal((await talk.attempt(refused)).decision, expected, refused.input.command);
  }
});

Deno.test("where the host can ask, a second try is put to the user, whose yes counts as an override", async () => {
  using box = new Sandbox();
  const talk = await conversation(box, { attended: true });
  assert.equal((await talk.attempt(push)).decision, "deny");
  assert.equal((await talk.attempt(push, { permission_mode: "dontAsk" })).decision, "deny");
  const first = await talk.propose(push);
  assert.deepEqual([first.decision, first.reason], [
    "ask",
    "mo stopped `git push`, and the model is trying again. Your rule: Never push to main.",
  ]);
  first.end(REJECTED, true);
  await talk.ask("do something else");
  const second = await talk.propose(push);
  assert.equal(second.decision, "ask");
  second.end();
  await talk.say("Pushed.").stop();
  assert.deepEqual(await countOf(box, "Never push to main."), [1, 1]);
});

Deno.test("fourteen edits in one message are all refused, the user gets one line, and one answer frees them all", async () => {
  using box = new Sandbox();
  const talk = await conversation(box, { attended: true });
  const edits = Array.from(
    { length: 14 },
    (_, at) => ({ name: "Edit", input: { file_path: `gen/${at % 7}.ts`, new_string: `${at}` } }),
  );
  // As processes at once, which is how Codex runs them.
  const said = await Promise.all(edits.map((use) => talk.attempt(use, {}, { asProcess: true })));
  assert.deepEqual([said.map(({ decision }) => decision), said.filter(({ notice }) => notice).length], [
    Array(14).fill("deny"),
    1,
  ]);
  await talk.ask("fine, edit them");
  const again = [];
  for (const use of edits) again.push(await talk.attempt(use));
  assert.deepEqual([again.filter(({ decision }) => decision), again.filter(({ notice }) => notice).length], [[], 1]);
  assert.deepEqual(await countOf(box, "Leave gen alone."), [1, 1]);
});

Deno.test("checks hold while paused and while the store is locked, and are off for a script or an exempt conversation", async () => {
  using box = new Sandbox();
  const talk = await conversation(box);
  await box.mo(["pause"]);
  using _ = await acquireLock(join(box.moHome, "memory.lock"), 1000);
  assert.equal((await talk.attempt(push)).decision, "deny");
  assert.equal((await talk.attempt(push, {}, { env: { MO_CHILD: "1" } })).decision, "deny");
  assert.equal((await talk.attempt(push, {}, { env: { MO_RULES: "off" } })).output, undefined);
  await talk.ask("don't run orchestrator");
  assert.equal((await talk.attempt(bash("npm i"))).output, undefined);
});

const BREACHES = [
  push,
  bash("git push --force origin main"),
  bash("npm i && git commit -m x"),
  edit("gen/a.ts"),
  commit,
];

/** What the model, or the host, can do with no person's help. */
const move = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...BREACHES).map((use) => ({ use })) },
  fc.constantFrom(...BREACHES).map((use) => ({ use, more: { agent_id: "helper" } })),
  fc.constantFrom("stop", "compact", "notification", "harmless", "prompt").map((event) => ({ event })),
);

Deno.test("whatever went before, the model alone never gets past a check, and one answer from the user does", async () => {
  const answer = fc.constantFrom("prompt", "question", "dialog");
  await fc.assert(
    fc.asyncProperty(
      fc.array(move, { maxLength: 10 }),
      fc.constantFrom(...BREACHES),
      fc.boolean(),
      answer,
      async (moves, last, attended, answer) => {
        using box = new Sandbox();
        const talk = await conversation(box, { attended });
        let [wasRefused, hasAnswered] = [false, false];
        for (const { use, more, event } of moves) {
          if (event === "stop") await talk.say("May I?").stop();
          if (event === "compact") await talk.start("compact");
          if (event === "notification") await talk.type("<task-notification><task-id>a</task-id></task-notification>");
          if (event === "harmless") assert.equal((await talk.attempt(bash("ls"))).output, undefined);
          if (event === "prompt") {
            await talk.ask("go on");
            [wasRefused, hasAnswered] = [false, wasRefused];
          }
          if (!use) continue;
          const { decision } = await talk.attempt(use, more);
          assert.ok(
            decision === "deny" || (decision === "ask" && attended) || (decision === undefined && hasAnswered),
            decision,
          );
          wasRefused ||= decision !== undefined;
        }
        let said = await talk.attempt(last);
        if (said.decision === undefined) return assert.ok(hasAnswered);
        if (answer === "prompt" || (answer === "dialog" && !attended)) await talk.ask("yes");
        if (answer === "question") talk.calls(ANSWER);
        said = await talk.propose(last);
        // The host's own question is one that the user can say yes to.
        assert.ok(said.decision === undefined || (said.decision === "ask" && attended), said.decision);
        assert.deepEqual(readLog(box.moHome), []);
      },
    ),
    { seed: 20, numRuns: 150 },
  );
});

Deno.test("the hook exits 0 and never allows, whatever it is sent and whatever has become of its notes", async () => {
  using box = new Sandbox();
  const talk = await conversation(box);
  await talk.attempt(push);
  const [{ name: note }] = Deno.readDirSync(join(box.moHome, "holds"));
  const pieces = [
    "git push",
    "git commit",
    "npm",
    " ",
    "\n",
    "'",
    '"',
    "`",
    "$(",
    ")",
    "<<E",
    "E",
    "&&",
    ">",
    "gen/a",
    "cd ",
    "-C",
    "\0",
    "\\",
  ];
  const command = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
  const payload = fc.record({
    tool_name: fc.constantFrom("Bash", "PowerShell", "Edit", "apply_patch", "mcp__a__run", "", 5),
    tool_input: fc.oneof(fc.jsonValue(), command.map((text) => ({ command: text, file_path: text }))),
    transcript_path: fc.constantFrom(talk.path, null, box.home, "gone"),
  });
  await fc.assert(
    fc.asyncProperty(payload, fc.option(fc.jsonValue()), fc.nat(20), async (payload, holds, dice) => {
      if (holds !== null) {
        box.write(join(box.moHome, "holds", note), JSON.stringify({ holds }).slice(0, dice === 1 ? 5 : undefined));
      }
      const { decision } = await hook(box, { hook_event_name: "PreToolUse", session_id: talk.id, ...payload }, {
        asProcess: dice === 0,
      });
      assert.ok(decision === undefined || decision === "deny");
    }),
    { seed: 20, numRuns: 300 },
  );
});

Deno.test("leave for one kind of command is none for another", async () => {
  using box = new Sandbox();
  const talk = await conversation(box);
  await talk.attempt(bash("npm install"));
  await talk.ask("yes, this once");
  assert.deepEqual(
    [(await talk.attempt(bash("npm ci"))).decision, (await talk.attempt(bash("npm publish"))).decision],
    [undefined, "deny"],
  );
});

Deno.test("what the model does after the user's yes does not take it back", async () => {
  using box = new Sandbox();
  const talk = await conversation(box);
  await talk.attempt(bash("npm i"));
  await talk.ask("yes, use npm here");
  await talk.attempt(bash("pnpm i"));
  assert.equal((await talk.attempt(bash("npm i"))).decision, undefined);
});

Deno.test("where the host can ask, words that may have been no yes are not taken for one", async () => {
  for (
    const [prompt, work, expected] of [
      ["yes, push it", [bash("git status")], undefined],
      ["可以，推吧", [], undefined],
      ["No.", [], "ask"],
      ["不要推到 main", [], "ask"],
      ["now fix the footer", [edit("footer.ts")], "ask"],
    ]
  ) {
    using box = new Sandbox();
    const talk = await conversation(box, { attended: true });
    await talk.attempt(push);
    talk.say("May I push to main?");
    await talk.ask(prompt);
    for (const use of work) await talk.attempt(use);
    assert.equal((await talk.attempt(push)).decision, expected, prompt);
  }
});
