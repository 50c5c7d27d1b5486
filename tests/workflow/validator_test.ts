import assert from "node:assert/strict";
import * as fc from "fast-check";
import { formatProblem } from "../../lib/workflow/problem.ts";
import { STARTERS } from "../../lib/workflow/starters.ts";
import { fillTemplate } from "../../lib/workflow/template.ts";
import { validateWorkflow } from "../../lib/workflow/validator.ts";
import { decisionOf } from "../../lib/workflow/workflow.ts";
import { named, router, step, valid, yamlOf } from "./builders.ts";

const report = (text) => validateWorkflow(text, "w.yaml").problems.map(formatProblem);
const shell = (cmd) => ({ id: "a", kind: "tool", tool: "Bash", params: { cmd } });

Deno.test("defaults are filled in, and a key with no value counts as left out", () => {
  const { composition, ...top } = valid(
    yamlOf([step("a", null, { kind: "agent", agent_type: "self", on_failure: null })]),
  );
  assert.deepEqual(top, {
    ...{ version: 1, name: "sample", kind: "meta", description: "A sample", triggers: ["sample"], examples: [] },
    ...{ "neg-keywords": [], meta_priority: 0, loose: false, always: false, final_text_mode: "auto", max_loops: 3 },
    triggers_only: false,
    ...{ rules: [], context: [], strict: false, stepped: false },
  });
  assert.deepEqual(composition.steps, [
    step("a", [], {
      kind: "agent",
      agent_type: "self",
      description: "",
      model: "sonnet",
      commands: [],
      rules: [],
      optional: false,
    }),
  ]);
});

Deno.test("yes, true and numbers are choices as they are spelt, while loose: yes is a boolean", () => {
  const choices = ["yes", "no", "true", "1", "3.10", "3.1"];
  const workflow = valid(`name: a\ndescription: b\ntriggers: [404]\nloose: yes\ncomposition:\n  steps:
    - id: ask
      kind: input
      prompt: Which?
      schema: {why: {type: string}, pick: {type: enum, choices: [${choices}]}}
      route: [${choices.map((when) => `{when: ${when}, to: end}`)}]
    - {id: end, kind: generate, prompt: Done}`);
  assert.deepEqual(decisionOf(workflow.composition.steps[0]), { field: "pick", choices });
  assert.deepEqual(workflow.composition.steps[0].route.map(({ when }) => when), choices);
  assert.deepEqual([workflow.loose, workflow.triggers], [true, ["404"]]);
});

Deno.test("faults of shape and of the graph come together, each with its place and a suggestion", () => {
  const text = `name: a\ndescription: b\ntriggers: ship\ncomposition:\n  steps:
    - id: build
      kind: agnet
    - id: test
      kind: generate
      depends_on: [biuld]
      on_fail: build\n`;
  const expected = [
    'w.yaml:3:11: error: "triggers" must be a list, not "ship". Write it as [ship].',
    'w.yaml:7:13: error: "kind" must be one of agent, generate, classify, input, tool, not "agnet". Did you mean "agent"?',
    'w.yaml:8:7: error: Step "test" needs "prompt". Add "prompt".',
    'w.yaml:10:20: error: Step "test" depends on "biuld", which does not exist. Did you mean "build"?',
    'w.yaml:11:7: warning: The key "on_fail" means nothing here. Did you mean "on_failure"?',
  ];
  assert.deepEqual(report(text), expected);
  assert.deepEqual(report(`\ufeff${text.replaceAll("\n", "\r\n")}`), expected);
});

const twice = [{ when: "x", to: "b" }, { when: "x", to: "b" }];
const guarded = step("a", [], { on_failure: "f" });

const ERRORS = {
  "an empty file": ["# nothing\n", /is empty/],
  "a list": ["- a\n", /must be a mapping/],
  "a newer version": [named("a", { version: 2, triggers: 7 }), /format version 2.*Update mo/],
  "a name that is a path": [named("../a"), /cannot be a name/],
  "no triggers": [named("a", { triggers: [] }), /at least one item/],
  "a repeated id": [yamlOf([step("a"), step("A")]), /"A" is a duplicate/],
  "a cycle": [yamlOf([step("a", ["c"]), step("b", ["a"]), step("c", ["b"]), step("d", ["c"])]), /a → c → b → a/],
  "a step that waits for itself": [yamlOf([step("a", ["a"])]), /cycle: a → a/],
  "a ring of fallbacks": [yamlOf([guarded, step("f", [], { on_failure: "a" })]), /fallbacks form a cycle/],
  "a missing fallback": [yamlOf([guarded]), /falls back on "f", which does not exist/],
  "a dependency on a fallback": [yamlOf([guarded, step("f"), step("b", ["f"])]), /depends on "f", which is a fallback/],
  "a route to a fallback": [yamlOf([guarded, step("f"), router("r", [], { x: "f" })]), /routes to "f", which is a/],
  "a fallback that routes": [yamlOf([guarded, router("f", [], { x: "a" })]), /cannot route/],
  "a route to nowhere": [yamlOf([router("r", [], { x: "b" })]), /routes to "b", which does not/],
  "a choice without a route": [
    yamlOf([{ ...router("r", [], { x: "b" }), output_choices: ["x", "y"] }, step("b")]),
    /choice "y" of step "r" has no route/,
  ],
  "two routes for a choice": [yamlOf([{ ...router("r", [], { x: "b" }), route: twice }, step("b")]), /two routes/],
  "an input without choices": [yamlOf([step("a", [], { kind: "input", route: [twice[0]] }), step("b")]), /no choices/],
  "a command tool without a command": [yamlOf([shell(undefined)]), /params\.cmd/],
  "params as a list": [yamlOf([{ ...shell(""), tool: "Read", params: ["a"] }]), /"params" must be a mapping/],
  "a placeholder in a command": [yamlOf([shell("echo {{input}}")]), /MO_INPUT/],
  "a timeout of zero": [yamlOf([step("a", [], { timeout: 0 })]), /"timeout" must be a whole number from 1/],
  "the output of a step not waited for": [
    yamlOf([step("a"), step("b", [], { prompt: "{{ steps.a.output }}" })]),
    /without waiting for it/,
  ],
};

for (const [what, [text, message]] of Object.entries(ERRORS)) {
  Deno.test(`the validator refuses ${what}, with one error`, () => {
    assert.equal(validateWorkflow(text, "w.yaml").workflow, undefined);
    assert.equal(report(text).length, 1, report(text).join("\n"));
    assert.match(report(text)[0], message);
  });
}

Deno.test("steps that no choice leads to are a warning, and the workflow stays usable", () => {
  const text = yamlOf([
    { ...router("r", [], { x: "a", y: "b" }), output_choices: ["x"] },
    step("a"),
    step("b"),
    step("c", ["b"]),
  ]);
  const { workflow, problems } = validateWorkflow(text, "w.yaml");
  assert.equal(workflow.name, "sample");
  assert.deepEqual(problems.map(({ message }) => message), [
    '"y" is not a choice of step "r"',
    'Step "b" is unreachable',
    'Step "c" is unreachable',
  ]);
});

Deno.test("a prompt may use a looping router's answer and quote another language's braces", () => {
  const plan = step("plan", [], { prompt: "{{steps.ask.output}} ${{ github.sha }}" });
  valid(
    yamlOf([plan, router("ask", ["plan"], { again: "plan", ok: "end" }), step("end"), shell("docker ps -f {{.ID}}")]),
  );
});

Deno.test("code that names no real step stays text, with a warning, and code that names one is filled in", () => {
  const values = { input: "it", outputOf: (id) => `<${id}>`, steps: new Set(["a", "b"]) };
  const problems = (prompt) => report(yamlOf([step("a"), step("b", ["a"], { prompt })])).join("\n");
  for (const form of ["Write `§` there.", "``a ` §``", "`a\n§`", "```yaml\nprompt: §\n```", "~~~\n§\n~~~"]) {
    const [example, real] = ["ID", "a"].map((id) => form.replace("§", `{{steps.${id}.output}}`));
    assert.match(problems(example), /^[^\n]*warning[^\n]*steps\.ID\.output}} names no step, so it stays as text/);
    assert.deepEqual([fillTemplate(example, values), problems(real)], [example, ""]);
    assert.equal(fillTemplate(real, values), form.replace("§", "<a>"));
  }
  assert.match(problems("Run `ls` on {{steps.ID.output}} and `wc`."), /"ID", which does not exist/);
});

Deno.test("a value put into a template is never read as one", () => {
  const values = { input: "$& {{steps.a.output}}", outputOf: (id) => `<${id}>`, steps: new Set(["a"]) };
  assert.equal(fillTemplate("{{input}} {{steps.a.output}} {{x}}", values), "$& {{steps.a.output}} <a> {{x}}");
});

Deno.test("a damaged file gives a workflow or an error with a place, and never throws", () => {
  const noise = fc.constantFrom(
    "",
    "[",
    "{",
    ": ",
    "- ",
    "\n",
    "*a",
    "&a ",
    "~",
    '"',
    "? ",
    "!!set ",
    "%",
    "__proto__",
  );
  const cut = fc.tuple(fc.nat(1500), fc.nat(40), noise);
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(STARTERS)), fc.array(cut, { maxLength: 3 }), (start, cuts) => {
      const text = cuts.reduce((text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length), start);
      const { workflow, problems } = validateWorkflow(text, "w.yaml");
      assert.equal(workflow === undefined, problems.some(({ severity }) => severity === "error"));
      assert.ok(problems.every(({ line, column, suggestion }) => line >= 1 && column >= 1 && suggestion));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("rules are sentences, context is a closed set, and only a step that a run can do without is optional", () => {
  const keys = { rules: ["Keep it short."], context: ["git-diff"], strict: true, stepped: true };
  const workflow = valid(yamlOf([step("a", [], { rules: ["不要改测试"], optional: "yes" })], keys));
  assert.deepEqual(workflow, { ...workflow, ...keys });
  assert.deepEqual([workflow.composition.steps[0].rules, workflow.composition.steps[0].optional], [
    ["不要改测试"],
    true,
  ]);
  const faults = [
    [named("a", { context: ["git-dif"] }), /must be git-status, git-diff or git-log.*Did you mean "git-diff"/],
    [named("a", { context: ["cat .env"] }), /must be git-status, git-diff or git-log/],
    [named("a", { rules: [{ Note: "never push" }] }), /Item 1 of "rules" must be text.*Put it in quotes/],
    [named("a", { strict: "very" }), /"strict" must be true or false/],
    [
      yamlOf([{ ...router("a", [], { go: "b" }), optional: true }, step("b")]),
      /chooses a route, so it cannot be optional/,
    ],
    [
      yamlOf([step("a", [], { on_failure: "b" }), step("b", [], { optional: true })]),
      /fallback "b" cannot be optional/,
    ],
  ];
  for (const [text, fault] of faults) assert.match(report(text).join("\n"), fault);
});

Deno.test("a file that used a later key for something else stays valid, with a warning or the obvious reading", () => {
  const shapes = [7, "some words", { a: 1 }, [{ a: 1 }, ["b"], ""], "../up"];
  const command = { id: "a", kind: "tool", tool: "shell", params: { cmd: "true" } };
  for (const value of shapes) {
    const files = [
      ...["rules", "context", "strict", "stepped"].map((key) => [key, named("a", { [key]: value })]),
      ...["rules", "optional", "folder"].map((key) => [key, yamlOf([{ ...command, [key]: value }])]),
    ];
    for (const [key, text] of files) {
      const { workflow, problems } = validateWorkflow(text, "a.yaml");
      const isRead = key === "rules" ? typeof value === "string" : key === "folder" && value === "some words";
      assert.ok(workflow, text);
      assert.equal(problems.some(({ message }) => message.endsWith("so it is ignored")), !isRead, text);
    }
  }
  const read = (text) => validateWorkflow(text, "a.yaml").workflow;
  const { rules, context } = read(named("a", { rules: "Be brief.", context: "git-log" }));
  assert.deepEqual([rules, context], [["Be brief."], ["git-log"]]);
  assert.deepEqual(read(named("a", { context: ["README.md", "git-diff"] })).context, ["git-diff"]);
  assert.equal(read(yamlOf([{ ...command, folder: "/etc" }])).composition.steps[0].folder, undefined);
  const steps = [{ ...router("a", [], { go: "b" }), optional: true }, step("b", [], { on_failure: "c" })];
  const mended = read(yamlOf([...steps, step("c", [], { optional: true })])).composition.steps;
  assert.deepEqual(mended.map(({ optional }) => optional), [false, false, false]);
});
