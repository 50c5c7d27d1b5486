import assert from "node:assert/strict";
import { switchesCheckOff } from "../../lib/checks/waivers.ts";
import { isSameRule, overlaps, saysRule } from "../../lib/rules/sameness.ts";
import { ruleLinesIn } from "../../lib/turns/rule_lines.ts";

Deno.test("rules that point different ways differ, and each is shown beside the other", () => {
  for (
    const [one, other] of [
      ["Never squash commits.", "Always squash commits."],
      ["Use npm, not pnpm.", "Use pnpm, not npm."],
      ["Use npm instead of pnpm.", "Use pnpm instead of npm."],
      ["Prefer tabs over spaces in new source files.", "Prefer spaces over tabs in new source files."],
      ["Commits must never be squashed.", "Commits must always be squashed."],
      ["Avoid squashing commits.", "Squash commits."],
      ["Run the tests before you commit.", "Run the tests after you commit."],
      ["Never commit without tests.", "Never commit tests."],
      ["Write commit messages in German.", "Write commit messages in English."],
      ["Write messages in German.", "Write messages in English, not German."],
      ["Answer in Chinese.", "Answer in English."],
      ["Keep lines under 100 characters.", "Keep lines under 120 characters."],
      ["提交前不要跑测试", "提交前要跑测试"],
      ["用 npm，不用 pnpm", "用 pnpm，不用 npm"],
      ["Commits niemals squashen.", "Commits immer squashen."],
      ["Nunca hagas squash de los commits.", "Siempre haz squash de los commits."],
      ["コミットをスカッシュしないで", "コミットをスカッシュして"],
    ]
  ) {
    assert.deepEqual([one, isSameRule(one, other), saysRule(other, one), overlaps(one, other)], [
      one,
      false,
      false,
      true,
    ]);
  }
});

Deno.test("a rule that is a word wider or narrower, or differs in a small one, is another rule", () => {
  for (
    const [one, other] of [
      ["Never force-push to main.", "Never push to main."],
      ["Run the unit tests before you commit.", "Run the unit tests and lint before you commit."],
      ["Turn strict mode on in tests.", "Turn strict mode off in tests."],
      ["Use C++ for new code.", "Use C# for new code."],
      ["提交前先跑测试", "提交后先跑测试"],
    ]
  ) assert.ok(!isSameRule(one, other), one);
});

Deno.test("one order in slightly other words is the same rule", () => {
  for (
    const [one, other] of [
      ["Never squash commits.", "don't squash the commits"],
      ["Avoid squashing commits.", "Never squash commits."],
      ["Always run the tests before committing.", "please run tests before you commit"],
      ["Don't forget to update the changelog.", "Always update the changelog."],
      ["When you open a PR, never make it a draft.", "when opening a pull request, do not make it a draft"],
      ["提交信息用中文。", "提交信息用中文"],
      ["不要推送到 main", "別推送到 main"],
    ]
  ) assert.ok(isSameRule(one, other), one);
  assert.ok(saysRule("ship it, and never squash commits", "Never squash commits."));
  assert.ok(!overlaps("Never squash commits.", "Never use emoji."));
});

Deno.test("a rule that goes without a check is told from one that demands it", () => {
  const off = ["no verify", "Commit with --no-verify.", "Skip the lint.", "Don't run the tests.", "提交时不要跑测试"];
  const on = [
    "Never use --no-verify.",
    "Never commit without running the tests.",
    "Never commit failing tests.",
    "Run the lint.",
  ];
  assert.deepEqual([...off, ...on].filter(switchesCheckOff), off);
});

Deno.test("a reply's line is read through Markdown, but not from an example or the middle of a long reply", () => {
  const forms = [
    "mo remember: %",
    "`mo remember: %`",
    "**mo remember:** %",
    "**mo remember**: %",
    "- mo remember：%",
    "> *mo remember: %*",
    "1. mo remember: %",
    "> - mo remember: %",
    "`mo remember: %`.",
    'mo remember: % Type "mo yes" to keep it.',
  ];
  for (const form of forms) {
    assert.deepEqual(ruleLinesIn(`Done.\r\n\r\n${form.replace("%", "Use `pnpm`.")}\r\n`), ["Use `pnpm`."], form);
  }
  for (
    const reply of [
      "Type mo remember: X to save it.",
      "```\nmo remember: X\n```",
      "mo remember:",
      "mo remember: none",
      `mo remember: X${"\nmore".repeat(9)}`,
    ]
  ) {
    assert.deepEqual(ruleLinesIn(reply), [], reply);
  }
});
