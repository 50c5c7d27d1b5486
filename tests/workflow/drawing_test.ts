import assert from "node:assert/strict";
import { drawWorkflow, toMermaid } from "../../lib/workflow/drawing.ts";
import { router, step, valid, yamlOf } from "./builders.ts";

const WORKFLOW = valid(yamlOf([
  step("读取"),
  {
    id: "lint",
    kind: "tool",
    tool: "shell",
    params: { cmd: "make lint" },
    description: "Harmless",
    on_failure: "sorry",
  },
  router("ask", ["读取", "lint"], { 'say "ok"': "end", fine: "end", again: "lint" }),
  step("end", ["lint"]),
  step("sorry"),
]));

Deno.test("a drawing shows parallel steps, routes, loops, fallbacks and commands in aligned columns", () => {
  assert.deepEqual(drawWorkflow(WORKFLOW).split("\n"), [
    "●    读取   generate  Do 读取",
    "│",
    "│ ●  lint   shell     $ make lint",
    "│ │",
    "●─╯  ask    classify  Do ask",
    '│      say "ok", fine → end',
    "│      again ↺ back to lint (up to 3×)",
    "●    end    generate  Do end",
    "",
    "✗    sorry  generate  Do sorry",
    "       if lint fails",
  ]);
});

Deno.test("a graph too wide for lines names each step's dependencies instead", () => {
  const ids = [..."abcdefghijkl"];
  assert.match(
    drawWorkflow(valid(yamlOf([...ids.map((id) => step(id)), step("z", ids)]))),
    /Do z\n +after a, b, .*, l$/,
  );
});

Deno.test("Mermaid gets numbered nodes and escaped labels", () => {
  const lines = toMermaid(WORKFLOW).split("\n  ");
  assert.deepEqual(lines.filter((line) => line.includes("->")), [
    's2 -.->|"fails"| s5',
    "s1 --> s3",
    "s2 --> s3",
    's3 -->|"say #34;ok#34;, fine"| s4',
    's3 -.->|"again ↺"| s2',
  ]);
  assert.ok(lines.includes('s4["end<br>generate"]'));
});

Deno.test("a drawing marks optional steps and gives every rule whole", () => {
  const long = `Push to the branch${" that the ticket names,".repeat(20)} never to main`;
  const steps = [step("commit"), step("push", ["commit"], { optional: true, rules: [long] })];
  const workflow = valid(yamlOf(steps, { rules: ["No emoji."] }));
  assert.deepEqual(drawWorkflow(workflow).split("\n"), [
    "rule: No emoji.",
    "",
    "●  commit  generate  Do commit",
    "│",
    "●  push    generate  Do push",
    "     only if asked",
    `     rule: ${long}`,
  ]);
  assert.match(toMermaid(workflow), /push<br>generate<br>only if asked/);
});
