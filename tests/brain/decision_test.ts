import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_DECISION_LENGTH, parseDecision } from "../../lib/brain/decision/decision.ts";
import { MAX_TASKS } from "../../lib/brain/decision/tasks.ts";
import { ask, done, go, task } from "./scripted.ts";

const parse = (text, context = {}) => parseDecision(text, { round: 3, mayAsk: true, ...context });
const outline = (text) => {
  const decision = parse(text);
  return decision.fault ??
    decision.tasks.map(({ id, title, model, after }) => [id, title, model, ...after].join(" ")).join("; ");
};

const FORMS = {
  "plain labels": "Status: CONTINUE\n## Task T1: a\nx\n## Task T2: b\nModel: haiku\nAfter: T1\ny",
  "bold labels":
    "**Status:** `CONTINUE`\n## **Task T1: a**\nx\n## Task T2: b\n- **Model**: Haiku 5.5 (cheap)\n- **After:** T1\ny",
  "bold lines for headings": "**Status: CONTINUE**\n**Task T1: a**\nx\n**Task T2:** b\nModel: haiku\nAfter: T1.\ny",
  "Chinese and full-width forms":
    "状态：继续\n## 分析\n好\n## 任务 Ｔ１：a\n依赖：无\nx\n## 任务2：b\n模型：haiku\n依赖：T1（先做）\ny",
  "Traditional Chinese": "狀態：CONTINUE\n## 任務 T1：a\nx\n## 任務 T2：b\n模型：haiku\n依賴：T1\ny",
  "a fence around the whole":
    "```markdown\nStatus: CONTINUE\n## Task T1: a\n```sh\nls\n```\n## Task T2: b\nModel: haiku\nAfter: T1\ny\n```",
  "a fence after a greeting":
    "Here it is:\n````\nStatus: CONTINUE\n## Task T1: a\nx\n## Task T2: b\nModel: haiku\nAfter: T1\n````\nBye",
  "CRLF and a byte-order mark":
    "\ufeffStatus: CONTINUE\r\n## Task T1: a\r\nx\r\n## Task T2: b\r\nModel: haiku\r\nAfter: T1\r\ny\r\n",
  "a status under its heading":
    "# Round 3\n## Status\n\ncontinue\n## Tasks\n### T1 - a\nx\n### R03-T2: b\nModel: claude-haiku-5-5\nAfter: R03-T1\ny",
  "settings after the goal":
    "Status: CONTINUE\n## Task T1: a\nx\nModel: the user table\n## Task T2: b\nGoal: y\nAfter: T1\nModel: haiku",
  "last round's tasks in the analysis":
    "Status: CONTINUE\n## Analysis\n### Task T1: passed\nStatus: DONE\n## Task T1: a\nx\n## Task T2: b\nModel: haiku\nAfter: 1\ny",
};

for (const [form, text] of Object.entries(FORMS)) {
  Deno.test(`a decision may use ${form}`, () => assert.equal(outline(text), "T1 a opus; T2 b haiku T1"));
}

Deno.test("a task keeps its code blocks and its own headings, verbatim", () => {
  const text =
    "## Task T1: a  \r\n~~~\n## Task T2: no\nStatus: DONE\nModel: haiku\n~~~\n## Acceptance\n### Analysis\n## Summary\nAfter: it loads";
  const { tasks } = parse(go(text));
  assert.deepEqual(tasks.map(({ text, model }) => [text, model]), [[text, "opus"]]);
});

Deno.test("a question, a summary and rulings are read whole", () => {
  assert.equal(
    parse(ask("Which?\n### Analysis\n- a\n\n## Options\nb")).message,
    "Which?\n### Analysis\n- a\n\n## Options\nb",
  );
  assert.equal(parse(done("Good.\n### Task T1: passed")).message, "Good.\n### Task T1: passed");
  assert.equal(parse("状态：完成\n**总结：** 用 `x`。").message, "用 `x`。");
  assert.equal(
    parse(`Status: CONTINUE\n## 分析\n略\n### 大脑裁定（原拟问用户）\n- 用 A\n${task("T1", "a")}`).rulings,
    "- 用 A",
  );
});

Deno.test("Retry-of takes a task's full name, or its id", () => {
  const { tasks } = parse(go(task("T1", "a", "Retry-of: r2-t1"), task("T2", "b", "重试：T4")));
  assert.deepEqual(tasks.map(({ retryOf }) => retryOf), ["R02-T1", "T4"]);
});

const FAULTS = [
  ["I think we should go on.", /no line "Status/],
  ["Status: CONTINUE | DONE", /no line "Status/],
  ["Status: DONE\nStatus: CONTINUE", /two statuses/],
  [go(), /at least one/],
  ["Status: DONE\n## Summary\n", /Summary/],
  ["Status: ASK_USER", /Question/],
  [`${done()}\n${task("T1", "a")}`, /also gives a task/],
  [go(task("T1", "a"), task("T1", "b")), /Two tasks have the id T1/],
  [go(task("T1", "a", "After: T7")), /T7, which is not a task of this round/],
  [go(task("T1", "a", "After: R02-T1")), /R02-T1, which is not a task of this round/],
  [go(task("T1", "a", "After: the build")), /must list task ids/],
  [go(task("T1", "a", "After: T1")), /circle/],
  [go(task("T1", "a", "After: T2"), task("T2", "b", "After: T1"), task("T3", "c")), /circle, so T1, T2 can/],
  [go(task("T1", "a", "Model: gpt-5")), /not opus, sonnet or haiku/],
  [go(task("T1", "a"), task("../../x", "b")), /no usable task id/],
  [go(task("T1/../../x", "b")), /no usable task id/],
  [go(task("T1000", "b")), /no usable task id/],
  [go("## Task T1"), /T1 is empty/],
  [go(...Array.from({ length: MAX_TASKS + 1 }, (_, i) => task(`T${i + 1}`, "a"))), /a round takes 50/],
  [done("x".repeat(MAX_DECISION_LENGTH)), /longer than/],
];

Deno.test("a malformed decision has its fault named", () => {
  for (const [text, fault] of FAULTS) assert.match(parse(text).fault ?? "accepted", fault, text.slice(0, 100));
  assert.match(parse(ask("Which?"), { mayAsk: false }).fault, /autonomous/);
});

const PIECES = [
  ...[
    "Status: CONTINUE",
    "Status: DONE",
    "状态：ASK_USER",
    "## Status",
    "## Summary",
    "## Question",
    "## Rulings",
    "```",
    "~~~~",
  ],
  ...[
    "## Task T1: a",
    "## Task T2",
    "**任务3：",
    "## Task ",
    "After: T1",
    "After: ",
    "Model: ",
    "fable",
    "Retry-of: ",
    "../",
  ],
  ...["T2", "**", "#", "：", " ", "\r", "\0", "\x1b[2J", "\ud800", "İ"],
];

const soup = fc.array(
  fc.oneof({ arbitrary: fc.constantFrom(...PIECES), weight: 6 }, { arbitrary: fc.constant("\n"), weight: 6 }, {
    arbitrary: fc.string({ unit: "binary" }),
    weight: 1,
  }),
  { maxLength: 40, size: "max" },
)
  .map((pieces) => pieces.join(""));

Deno.test("any text gives a fault, or tasks that are verbatim, safely named and can all start", () => {
  let accepted = 0;
  fc.assert(
    fc.property(fc.constantFrom("", "Status: CONTINUE\n## Task T1: a\n"), soup, (start, rest) => {
      const { fault, tasks } = parse(start + rest);
      if (fault !== undefined) return assert.ok(fault.length > 0);
      accepted += tasks.length;
      for (const { id, text, after, model } of tasks) {
        assert.match(`${id} ${model}`, /^T\d{1,3} (?:opus|sonnet|haiku)$/);
        assert.ok((start + rest).includes(text));
        assert.ok(after.every((other) => other !== id && tasks.some(({ id }) => id === other)));
      }
    }),
    { seed: 6, numRuns: 3000 },
  );
  assert.ok(accepted > 500);
});

Deno.test("one piece repeated up to the limit of length still gives an answer", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES, "\n"), { minLength: 1, maxLength: 3 }), (pieces) => {
      const start = "Status: CONTINUE\n## Task T1: a\n";
      const result = parse(start.padEnd(MAX_DECISION_LENGTH, pieces.join("")));
      assert.ok(result.fault || result.tasks[0].id === "T1");
    }),
    { seed: 6, numRuns: 40 },
  );
});
