import assert from "node:assert/strict";
import { committing, standing } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a command's main value needs no flag, and the flag still works", async () => {
  using box = new Sandbox();
  committing(box, 3);
  await box.mo(["scan"]);
  const twins = [
    [["propose", "1"], ["propose", "--pattern-id", "1"]],
    [["propose", "#1", "--json"], ["propose", "--pattern-id", "1", "--json"]],
    [["learn", "1", "--dry-run"], ["learn", "--pattern-id", "1", "--dry-run"]],
    [["match", "review my code"], ["match", "--text", "review my code"]],
    [["match", "review", "my", "code", "--explain"], ["match", "--explain", "--text", "review my code"]],
    [["routines", "--all"], ["patterns", "--all"]],
    [["export", "code-review", "--force"], ["export", "code-review", "--to", "skill", "--force"]],
  ];
  for (const [short, long] of twins) {
    const result = await box.mo(short);
    assert.equal(result.code, 0, `${short}: ${result.stderr}`);
    assert.deepEqual(result, await box.mo(long), `${short}`);
  }
  assert.equal((await box.json(["propose", "1", "--no"])).declined, true);
  await box.mo(["routines", "restore", "1"]);
  assert.match((await box.json(["propose", "1", "--yes"])).workflow_path, /commit-push/);
  assert.match((await box.mo(["routines", "--all"])).stdout, /^1 +saved /m);
});

Deno.test("a value that is missing, wrong or given twice is a usage error with a remedy", async () => {
  using box = new Sandbox();
  const errors = {
    "propose": /mo routines/,
    "propose commit-push": /mo routines/,
    "propose 1 --pattern-id 2": /name one routine/,
    "learn 1 --pattern-id 2": /name one routine/,
    "match": /mo match "/,
    "match this --text that": /give one request/,
  };
  for (const [line, remedy] of Object.entries(errors)) {
    const { code, stderr } = await box.mo(line.split(" "));
    assert.equal(code, 2, line);
    assert.match(stderr, remedy, line);
  }
});

Deno.test("what only a conversation can answer names its equivalent, and changes nothing", async () => {
  using box = new Sandbox();
  committing(box, 3);
  await box.mo(["scan"]);
  const equivalents = {
    "yes": "`mo review`",
    "no": "`mo review`",
    "show": "`mo review`",
    "yes 1": "`mo propose 1 --yes`",
    "no #1": "`mo propose 1 --no`",
    "show 1": "`mo propose 1`",
    "yes r4k2x9 r5k2x9": "`mo rules accept r4k2x9 r5k2x9`",
    "no r4k2x9": "`mo rules decline r4k2x9`",
    "show r4k2x9": "`mo rules --proposed`",
    "yes please": "`mo review`",
    "use code-review": "`mo run code-review`",
    "use": "`mo run NAME TASK`",
    "remember": '`mo remember "YOUR RULE"`',
    "remember: 用中文回答": "`mo remember ",
  };
  for (const [line, equivalent] of Object.entries(equivalents)) {
    const { code, stderr } = await box.mo(line.split(" "));
    // A name that is no workflow's has always made `mo show` exit 1.
    assert.equal(code, /^show ./.test(line) ? 1 : 2, line);
    assert.ok(stderr.includes(equivalent), `${line}: ${stderr}`);
  }
  assert.deepEqual([await standing(box), await box.json(["rules", "--json"])], [["ready 3"], []]);
});

Deno.test("the other forms of a conversation work as they do there", async () => {
  using box = new Sandbox();
  const { id } = await box.json(["remember", "Never push to main.", "--json"]);
  assert.deepEqual(await box.mo(["rules", "list"]), await box.mo(["rules"]));
  await box.mo(["rules", "remove", id]);
  await box.mo(["rule", "code-review:", "Point", "out", "missing", "tests."]);
  await box.mo(["rule", "code-review：先看安全问题。"]);
  assert.match(box.read(".mo/workflows/code-review.yaml"), /- Point out missing tests\.\n +- 先看安全问题。/);
  await box.mo(["rule", "Note: keep lines short."]);
  assert.deepEqual((await box.json(["rules", "--json"])).map(({ rule }) => rule), ["Note: keep lines short."]);
});
