import assert from "node:assert/strict";
import { needsSubTasks, tierOf } from "../../../lib/workflow/matching/tier.ts";

Deno.test("a keyword gives the tier", () => {
  const prompts = {
    T0: ["where is the retry logic", "find the callers", "查一下端口"],
    T1: ["fix bug", "rename the flag", "修改按钮颜色"],
    T2: ["refactor the parser", "migrate to vitest", "rename it across all files", "split this module", "重構支付模組"],
    T3: ["design a cache", "we need a new architecture", "设计一个权限系统"],
  };
  for (const [tier, texts] of Object.entries(prompts)) {
    for (const text of texts) assert.deepEqual(tierOf(text), { tier, byKeyword: true }, text);
  }
});

Deno.test("a large keyword that is quoted, turned down or only named does not raise the tier", () => {
  for (
    const text of [
      "don't refactor, just fix it",
      'rename the "redesign" label',
      "fix a typo in the design doc",
      "run the migration",
      "split the string on commas",
      "explain the architecture",
      "不要重构，改一下就行",
      "按设计稿改一下间距",
    ]
  ) assert.match(tierOf(text).tier, /T[01]/, text);
});

Deno.test("only a large request of several parts needs sub-tasks", () => {
  const several = [
    "Refactor the session store, move the cookies to Redis and update the docs",
    "redesign the importer, then migrate the old jobs to it",
    "重构支付模块，迁移旧订单，并更新文档",
  ];
  const others = [
    "Refactor formatDuration so it is defined once",
    "refactor the parser and run the tests",
    "fix the typo, rename the flag and update the docs",
  ];
  assert.deepEqual([...several, ...others].filter(needsSubTasks), several);
});

Deno.test("without a keyword, length decides", () => {
  assert.deepEqual(tierOf("hello"), { tier: "T1", byKeyword: false });
  assert.deepEqual(tierOf("hello ".repeat(40)), { tier: "T2", byKeyword: false });
});
