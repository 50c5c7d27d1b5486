import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { encodeExact } from "../../lib/text/exact_text.ts";
import { findWorkflow } from "../../lib/workflow/library.ts";
import { changeRules } from "../../lib/workflow/rules.ts";
import { STARTERS } from "../../lib/workflow/starters.ts";
import { committing, Conversation } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { named, scopeIn } from "./builders.ts";

const HEAD = "# Mine.\nname: ship\ndescription: 'As   typed'\ntriggers: [ship it] # what I say\n";
const STEPS = "composition:\n  steps:\n  - id: work # all of it\n    kind: generate\n    prompt: Go\n";
const own = (box, content, name = "ship") => box.write(join(box.moHome, "workflows", `${name}.yaml`), content);
const rulesOf = async (box, name) => (await box.json(["show", name, "--json"])).workflow.rules;

Deno.test("a rule is added and every other byte stays, however the file is laid out and encoded", async () => {
  using box = new Sandbox();
  const layouts = [
    [HEAD + STEPS, `${HEAD}rules:\n  - No emoji.\n${STEPS}`],
    [`${HEAD}rules:\n- Be brief. # always\n\n${STEPS}`, `${HEAD}rules:\n- Be brief. # always\n- No emoji.\n\n${STEPS}`],
    [`${HEAD}rules: [Be brief] # few\n${STEPS}`, `${HEAD}rules: [Be brief, No emoji.] # few\n${STEPS}`],
    [`${HEAD}rules: []\n${STEPS}`, `${HEAD}rules: [No emoji.]\n${STEPS}`],
    [`${HEAD}rules: # none yet\n${STEPS}`, `${HEAD}rules: # none yet\n  - No emoji.\n${STEPS}`],
    [`---\n${HEAD}${STEPS}rules:\n  - Be brief.\n`, `---\n${HEAD}${STEPS}rules:\n  - Be brief.\n  - No emoji.\n`],
  ];
  const forms = [
    (text) => text,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => text.replaceAll("\n", "\r"),
    (text) => text.replace("ship\n", "ship\r\n"),
    (text) => text.trimEnd(),
  ];
  for (const [before, after] of layouts) {
    for (const form of forms) {
      for (const encoding of ["utf-8", "utf-8 with mark", "utf-16le"]) {
        const path = own(box, encodeExact({ text: form(before), encoding }));
        await changeRules(scopeIn(box), "ship", { text: "No emoji." });
        const read = (bytes) => new TextDecoder("latin1").decode(bytes);
        assert.equal(read(Deno.readFileSync(path)), read(encodeExact({ text: form(after), encoding })));
      }
    }
  }
});

Deno.test("any sentence comes back as it was said, for the workflow or one step, in each starter", async () => {
  using box = new Sandbox();
  const sentences = [
    "Note: use #123, [x] and 'y'",
    "- no",
    "yes",
    "提交信息用中文，不要加表情。",
    "*never* {{input}} $1 \\d",
  ];
  for (const name of Object.keys(STARTERS).map((file) => file.replace(".yaml", ""))) {
    const step = findWorkflow(scopeIn(box), name).workflow.composition.steps.at(-1).id;
    for (const text of sentences) await changeRules(scopeIn(box), name, { text, step });
    for (const text of sentences) await changeRules(scopeIn(box), name, { text });
    const { workflow, source, trusted, changed } = findWorkflow(scopeIn(box), name);
    assert.deepEqual([source, trusted, changed], ["project", true, false]);
    for (const { rules } of [workflow, workflow.composition.steps.at(-1)]) assert.deepEqual(rules.slice(-5), sentences);
  }
});

Deno.test("a repeat, a secret, nothing at all and a shared list leave the file alone", async () => {
  using box = new Sandbox();
  const text = `${HEAD}rules: &all [Never force-push.]\n${STEPS}    rules: *all\n`;
  const path = own(box, text);
  const cases = [
    [["never  force-push"], 0, /has that rule already/],
    [["Deploy with API_KEY=sk-ant-api03-Zq8Lm2Xw7Rt5Yv1Bn4Kc9Hd3"], 1, /seems to hold a secret/],
    [[" \u200b "], 2, /it is empty/],
    [["Be brief."], 1, /alias.*mo edit ship/],
    [["Be brief.", "--step", "wrok"], 1, /Did you mean "work"/],
  ];
  for (const [args, code, message] of cases) {
    const result = await box.mo(["rule", "ship", ...args]);
    assert.match(result.stdout + result.stderr, message);
    assert.deepEqual([result.code, box.read(path)], [code, text]);
  }
});

Deno.test("a rule accepts no change but its own", async () => {
  using box = new Sandbox();
  const path = box.write(".mo/workflows/ship.yaml", HEAD + STEPS);
  const standing = async (text) => {
    await box.mo(["rule", "ship", text]);
    const { trusted, changed } = await box.json(["show", "ship", "--json"]);
    return [trusted, changed];
  };
  assert.deepEqual(await standing("One."), [false, false]);
  await box.mo(["trust"]);
  assert.deepEqual(await standing("Two."), [true, false]);
  box.write(path, box.read(path).replace("prompt: Go", "prompt: Go elsewhere"));
  assert.deepEqual(await standing("Three."), [true, true]);
  assert.match((await box.mo(["trust"])).stdout, /^\+ +prompt: Go elsewhere$/m);
});

Deno.test("rules added at the same moment are all kept", async () => {
  using box = new Sandbox();
  const rules = ["One.", "Three.", "Two."];
  await Promise.all(rules.map((rule) => box.mo(["rule", "code-review", rule, "--global"], { asProcess: true })));
  assert.deepEqual((await rulesOf(box, "code-review")).slice(-3).sort(), rules);
  assert.equal(existsSync(box.path(".mo")), false);
});

Deno.test("a typed rule goes to the workflow last offered or saved in that conversation, with no model", async () => {
  using box = new Sandbox();
  own(box, named("ferns", { triggers: ["water the ferns"] }), "ferns");
  const talk = committing(box, 3);
  assert.match((await talk.type("mo rule Be brief.")).notice, /Saved the rule \w+ for this project: Be brief/);
  await talk.stop();
  const [, saved] = /saved the workflow (\S+)/.exec((await talk.type("mo yes")).notice);
  const { answered, context } = await talk.type("mo rule ferns are no topic for a commit message");
  assert.deepEqual([answered, context], [true, ""]);
  await talk.type("water the ferns");
  assert.match((await talk.type("mo rule：只用雨水")).notice, /已为 ferns.*添加规则：只用雨水/);
  assert.match(
    (await new Conversation(box).type("mo rule Be brief.")).notice,
    /already have that rule for this project/,
  );
  await new Conversation(box).type('mo rule ferns "Not at noon."');
  assert.deepEqual(await rulesOf(box, "ferns"), ["只用雨水", "Not at noon."]);
  assert.equal((await rulesOf(box, saved)).at(-1), "ferns are no topic for a commit message");
});

Deno.test("a rule for a broken copy of a starter names the fault, and makes no second copy", async () => {
  using box = new Sandbox();
  own(box, "name: [", "code-review");
  assert.match((await box.mo(["rule", "code-review", "Be brief."])).stderr, /code-review\.yaml": line 1.*mo validate/);
  assert.equal(existsSync(box.path(".mo")), false);
});

Deno.test("what a file has under rules is kept when it is no list", async () => {
  using box = new Sandbox();
  for (const [written, rules] of [["Be brief.", ["Be brief.", "No emoji."]], ["{tone: brief}", ["No emoji."]]]) {
    const path = own(box, `${HEAD}rules: ${written}\n${STEPS}`);
    await changeRules(scopeIn(box), "ship", { text: "No emoji." });
    assert.deepEqual(findWorkflow(scopeIn(box), "ship").workflow.rules, rules);
    assert.match(box.read(path), /brief/);
  }
});
