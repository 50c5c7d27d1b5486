// Floors on a whole history, so that a change which ruins grouping or drafting fails here.
import assert from "node:assert/strict";
import { patterns } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { HISTORY, LATER } from "./history.ts";
import { draftIn, scanned } from "./support.ts";

const labels = new Map(HISTORY.flat().map(([prompt, , label]) => [prompt, label]));

Deno.test("the bookshop's history", async (test) => {
  using box = new Sandbox();
  await scanned(box, HISTORY.map((turns) => (talk) => turns.forEach(([prompt, steps]) => talk.turn(prompt, steps))));
  const repeated = (await patterns(box)).filter(({ count }) => count >= 3);
  const labelsOf = ({ invocations }) =>
    [...new Set(invocations.map(({ prompt }) => labels.get(prompt) ?? "one-off"))].join();
  const drafts = {};
  for (const pattern of repeated) drafts[labelsOf(pattern)] = await draftIn(box, pattern.pattern_id);

  await test.step("each routine is proposed once and whole, and nothing else has three turns", () => {
    assert.deepEqual(repeated.map((one) => [labelsOf(one), one.status, one.count]).sort(), [
      ["feedback", "ready", 3],
      ["fix", "ready", 3],
      ["pr", "ready", 4],
      ["release", "ready", 3],
      ["strings", "ready", 3],
    ]);
  });

  await test.step("the drafts hold the person's rules and the commands that work here", () => {
    const { pr, feedback, strings, release } = drafts;
    assert.deepEqual([pr.rules, pr.context, pr.steps.lint.params.cmd, pr.steps.open_pr.commands], [
      ["never open draft PRs"],
      ["git-status", "git-diff"],
      "just lint",
      ["gh pr create --base develop --title <title> --body <text>"],
    ]);
    assert.deepEqual(Object.keys(feedback.steps), ["work", "test", "lint", "commit", "push"]);
    assert.deepEqual([feedback.rules, feedback.steps.work.commands], [undefined, ["gh pr view <number> --comments"]]);
    assert.deepEqual(strings.rules, [
      "Keep book titles untranslated.",
      "Use the formal form of address.",
    ]);
    assert.deepEqual([release.steps.review.agent_type, release.composition.steps.at(-1).optional], [
      "code-reviewer",
      undefined,
    ]);
  });

  await test.step("later requests bring up the right workflow, or none", async () => {
    for (const [name, { shown }] of Object.entries(drafts)) {
      await box.mo(["propose", "--pattern-id", `${shown.pattern_id}`, "--yes", "--name", name]);
    }
    for (const [text, wanted] of LATER) {
      const { matched } = await box.json(["match", "--text", text, "--workflows-dir", ".mo/workflows"]);
      assert.equal(matched, wanted, text);
    }
  });
});
