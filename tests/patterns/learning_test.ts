import assert from "node:assert/strict";
import { commandForms, unvaryingCommand } from "../../lib/patterns/draft/command_form.ts";
import { CAPACITY, LiveGroups } from "../../lib/patterns/grouping/live_groups.ts";
import { sampleOf } from "../../lib/patterns/grouping/sample.ts";
import { parseYaml } from "../../lib/text/yaml.ts";
import { agent, bash, commitAndPush, Conversation, edit, patterns, read } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Scans each turn as a conversation of its own, a day apart. */
async function learn(box, turns) {
  turns.forEach((turn, i) => new Conversation(box, { day: `2026-03-${10 + i}` }).turn(...turn));
  await box.mo(["scan"]);
  return (await patterns(box)).map(({ invocations }) =>
    invocations.map(({ prompt }) => turns.findIndex(([own]) => own === prompt))
  );
}

async function draft(turns) {
  using box = new Sandbox();
  await learn(box, turns.map(([prompt, steps]) => [prompt, typeof steps === "function" ? steps(box.project) : steps]));
  const { yaml, overlaps } = await box.json(["propose", "--pattern-id", "1", "--json"]);
  const file = parseYaml(yaml, "draft");
  return { ...file, yaml, overlaps, steps: Object.fromEntries(file.composition.steps.map((step) => [step.id, step])) };
}

const change = (file) => [read(file), edit(file), bash("npm test")];

Deno.test("turns are one routine when both wording and actions agree, in either language", async () => {
  using box = new Sandbox();
  const groups = await learn(box, [
    ["commit and push", commitAndPush("a")],
    ["translate the menu labels", change("menu.ts")],
    ["提交并推送", commitAndPush("b")],
    ["round the invoice totals", change("invoice.ts")],
    ["explain what a commit and a push are", [read("a"), bash("ls"), bash("curl x")]],
  ]);
  assert.deepEqual(groups, [[0, 2], [1], [3], [4]]);
});

Deno.test("steps of one task in one conversation are no routine", async () => {
  using box = new Sandbox();
  new Conversation(box).turn("the importer skips empty rows", [edit("importer.ts")])
    .turn("also make the importer log a count", [read("importer.ts"), edit("importer.ts")])
    .turn("hmm, the importer needs a usage note", [edit("importer.ts"), bash("npm test")]);
  await box.mo(["scan"]);
  assert.equal((await box.mo(["check"])).code, 1);
});

Deno.test("two groups that prove to be one routine are merged, and the old id still leads there", async () => {
  using box = new Sandbox();
  const sync = [bash("git fetch"), bash("git rebase origin/main")];
  assert.deepEqual(await learn(box, [["rebase", sync], ["sync upstream", sync], ["sync upstream, rebase", sync]]), [[
    0,
    1,
    2,
  ]]);
  const ids = await Promise.all(
    ["1", "2"].map(async (id) => (await box.json(["propose", "--pattern-id", id, "--json"])).pattern_id),
  );
  assert.equal(ids[0], ids[1]);
});

Deno.test("a marker's pattern outranks everything else, unless it was written before mo was used here", async () => {
  using box = new Sandbox();
  const marked = ["translate the menu", change("menu.ts"), "<!-- meta-orchestrator: sig=Edit family=x pattern=1 -->"];
  assert.deepEqual(await learn(box, [["commit and push", commitAndPush("a")], marked]), [[0], [1]]);
  new Conversation(box, { day: new Date().toISOString() }).turn(...marked);
  await box.mo(["scan"]);
  assert.deepEqual((await patterns(box)).map(({ count }) => count), [2, 1]);
});

Deno.test("the live groups stay within their capacity and their rows, and keep routines over one-offs", () => {
  const live = new LiveGroups([]);
  const wordy = (n) => Array.from({ length: 30 }, (_, i) => `w${n}x${i}`);
  const sample = (n, minute) =>
    sampleOf({
      id: `${minute}`.padStart(16, "0"),
      transcript: "t",
      timestamp: new Date(1.8e12 + minute * 60_000).toISOString(),
      prompt: wordy(n).join(" "),
      calls: wordy(n).map((word) => ({ action: `${word} do`, file: word, batch: 0 })),
    });
  for (let id = 1; id <= CAPACITY + 50; id++) {
    for (let n = 0; n < (id <= 24 ? 9 : 1); n++) live.add(id, sample(id, id * 10 + n));
  }
  const groups = live.all();
  assert.equal(groups.length, CAPACITY);
  assert.deepEqual([1, 25, CAPACITY + 50].map((id) => new LiveGroups(groups).rank(sample(id, 0))[0]?.id), [
    1,
    undefined,
    CAPACITY + 50,
  ]);
});

Deno.test("a draft has the shared phases in order, with parallel calls still parallel", async () => {
  const { steps, yaml } = await draft(["a", "b", "c"].map((name) => [`add the ${name} endpoint to the api`, (root) => [
    [agent("Explore", { model: "haiku" }), agent("Explore", { model: "haiku" })],
    edit(`${root}/src/routes.ts`),
    edit(`${root}/src/${name}.ts`),
    ...name === "b" ? [bash("docker ps")] : [],
    [bash(`cd ${root} && npm run lint | tail`), bash(`npm test -- ${name}.test.ts`)],
    agent("security-reviewer"),
  ]]));
  assert.deepEqual(
    Object.values(steps).map((
      { id, agent_type, tool, depends_on = [] },
    ) => [id, agent_type ?? tool, depends_on.join()]),
    [
      ["explore", "Explore", ""],
      ["explore_2", "Explore", ""],
      ["edit", "self", "explore,explore_2"],
      ["lint", "shell", "edit"],
      ["test", "self", "edit"],
      ["review", "security-reviewer", "lint,test"],
    ],
  );
  assert.deepEqual([steps.explore.model, steps.lint.params.cmd, steps.test.commands], ["haiku", "npm run lint", [
    "npm test -- <path>",
  ]]);
  assert.match(steps.edit.prompt, /Usually involved: src\/routes\.ts\n/);
  assert.doesNotMatch(yaml, /TODO|mo-test-/);
});

Deno.test("what is hard to undo is never a tool step, and no message, branch, id or force is frozen", async () => {
  const steps = [
    bash('git commit -m "Update docs"'),
    bash("git push --force"),
    bash("git push -u origin docs-fix"),
    bash("gh pr merge 412 --squash"),
  ];
  const { composition, name } = await draft(Array(3).fill(["merge the PR", steps]));
  assert.equal(name, "merge-pr");
  assert.deepEqual(composition.steps.map(({ agent_type, commands }) => [agent_type, ...commands]), [
    ["self", "git commit -m <message>"],
    ["self", "git push -u origin <branch>"],
    ["self", "gh pr merge <number> --squash"],
  ]);
});

Deno.test("a change that only some requests asked for is conditional", async () => {
  const commit = (n) => [`commit ${n}`, [bash(`git commit -m ${n}`)]];
  const push = (n) => [`commit ${n} and push`, [bash(`git commit -m ${n}`), bash("git push")]];
  const { steps } = await draft([commit(1), commit(2), commit(3), push(4), push(5)]);
  assert.doesNotMatch(steps.commit.prompt, /only if/);
  assert.match(steps.push.prompt, /^Do this only if the request calls for it/);
});

Deno.test("back-testing keeps a trigger from firing on the project's other work", async () => {
  using box = new Sandbox();
  const commit = (prompt) => [prompt, [bash("git commit -m x")]];
  const others = ["label", "title", "draft"].map((
    word,
  ) => [`commit this for the ${word} PR`, [bash(`gh pr create`), bash("gh pr view"), bash("gh pr checks")]]);
  await learn(box, [commit("commit"), commit("commit this"), commit("please commit"), ...others]);
  const { workflow_path } = await box.json(["propose", "--pattern-id", "1", "--yes"]);
  const file = parseYaml(box.read(workflow_path), "draft");
  assert.deepEqual([file.triggers, file["neg-keywords"]], [["commit"], ["pr"]]);
  const matched = async (text) => (await box.json(["match", "--text", text])).matched;
  assert.deepEqual(
    await Promise.all(["can you commit that", "commit it for the PR", "rebase and commit", "do it"].map(matched)),
    ["commit", null, null, null],
  );
});

Deno.test("a learned workflow does not answer to one of its own steps", async () => {
  using box = new Sandbox();
  await learn(
    box,
    ["French", "German", "Polish"].map((name) => [`translate the menu into ${name}`, change("menu.ts")]),
  );
  await box.mo(["propose", "--pattern-id", "1", "--yes"]);
  assert.equal((await box.json(["match", "--text", "translate the menu into Dutch"])).matched, "translate-menu");
  assert.equal((await box.json(["match", "--text", "make the change and run the tests"])).matched, null);
});

Deno.test("pitfall: a draft is compared with the library before it is proposed", async () => {
  const { overlaps } = await draft(["a", "b", "c"].map((name) => [`fix the bug in ${name}`, change(name)]));
  assert.deepEqual(overlaps, ["bug-fix-workflow"]);
});

Deno.test("a Chinese routine gets an English name and Chinese steps", async () => {
  const { name, steps } = await draft(
    ["登录", "订单", "支付"].map((part) => [`更新${part}的文档`, [read("a"), edit("docs/a.md")]]),
  );
  assert.equal(name, "update-docs");
  assert.match(steps.edit.prompt, /完成修改[^]*请求：\{\{input\}\}/);
});

Deno.test("a build that also publishes or leaves the project is no tool step, and no Windows path is frozen", () => {
  const asTool = (command) => unvaryingCommand("build", [[command], [command], [command]]);
  for (const command of ["make build deploy", "npm run build:publish", "npm run build-and-push", "sudo make build"]) {
    assert.equal(asTool(command), undefined, command);
  }
  for (const command of ["npm install -g tsx", "make install"]) assert.equal(asTool(command), undefined, command);
  for (const command of ["cargo build --release", "npm install", ".\\gradlew build"]) {
    assert.equal(asTool(command), command);
  }
  const command = "C:\\Users\\li\\venv\\pytest.exe C:\\Users\\li\\app\\tests";
  assert.deepEqual(commandForms("test", [[command], [command]]), ["pytest.exe <path>"]);
});

Deno.test("a draft runs a command in the folder where an earlier call had left the shell", async () => {
  using box = new Sandbox();
  for (const day of ["2026-03-10", "2026-03-11", "2026-03-12"]) {
    const talk = new Conversation(box, { day }).user("tidy the web styles");
    talk.cwd = box.path("web");
    talk.calls(bash("cd web && sed -i s/a/b/ a.css"));
    talk.calls(bash("npm test"));
  }
  await box.mo(["scan"]);
  assert.match((await box.json(["propose", "--pattern-id", "1", "--json"])).yaml, /cmd: cd web(?: &&|;) npm test\n/);
});

Deno.test("a group merged into one that is no longer live leaves no words behind when its turn is removed", () => {
  const live = new LiveGroups([]);
  live.add(2, ["turn", "zeppelin", "Edit", "", 0, 0]);
  live.merge(2, 1);
  live.remove(1, "turn");
  assert.deepEqual(live.takeChanges(), [[0, []]]);
});
