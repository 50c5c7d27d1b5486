import assert from "node:assert/strict";
import { answersPath, recordAnswer } from "../../lib/projects/answers.ts";
import { applyFix } from "../../lib/stats/health/finding.ts";
import { healthOf } from "../../lib/stats/health/health.ts";
import { loadHistory } from "../../lib/stats/history.ts";
import { decodeExact, encodeExact } from "../../lib/text/exact_text.ts";
import { findWorkflow } from "../../lib/workflow/library.ts";
import { bash, commitAndPush, committing, Conversation, edit, read } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { acceptOn, offered, scopeIn, written } from "./support.ts";

const findings = async (box) => healthOf(scopeIn(box), await loadHistory(scopeIn(box))).workflows;
const kinds = async (box) => (await findings(box)).map(({ kind, entry }) => `${kind} ${entry.name}`);
const stepsOf = (box, name) => findWorkflow(scopeIn(box), name).workflow.composition.steps;
const matched = async (box, text) => (await box.mo(["match", "--text", text])).code === 0;
const tomorrow = () => new Date(Date.now() + 86_400_000).toISOString();

async function fixFirst(box) {
  const [finding] = await findings(box);
  applyFix(scopeIn(box), finding.fixes()[0]);
}

async function ignore(box, name, prompts, options = {}) {
  const talk = new Conversation(box, options);
  for (const prompt of prompts) offered(talk, prompt, name, options);
  await box.mo(["scan"]);
}

async function fail(box, name, times) {
  for (let i = 0; i < times; i++) await box.mo(["run", name, "--yes"]);
}

const STRAYS = ["blog", "pricing", "about", "careers", "help"].map((page) => `publish the ${page} page to wordpress`);

Deno.test("an ignored workflow is narrowed so that it keeps the prompts it was taken for", async () => {
  using box = new Sandbox();
  const path = written(box, "release", ["publish", "cut a release"]);
  const original = box.read(path);
  await ignore(box, "release", ["publish the package"], { start: true });
  await ignore(box, "release", STRAYS.slice(0, 3), { day: "2026-03-03" });
  assert.deepEqual(await kinds(box), []);
  await ignore(box, "release", STRAYS.slice(3), { day: "2026-03-04" });
  assert.deepEqual(await kinds(box), ["ignored release"]);
  await fixFirst(box);
  assert.match(box.read(path), /neg-keywords:\n {2}- (page|wordpress)\n/);
  assert.equal(box.read(path).replace(/neg-keywords:\n.*\n/, ""), original);
  assert.deepEqual([await matched(box, "publish the package"), await matched(box, STRAYS[0])], [true, false]);
  assert.deepEqual(await kinds(box), []);
});

Deno.test("a built-in workflow can only be disabled", async () => {
  using box = new Sandbox();
  await ignore(box, "bug-fix-workflow", [..."abcde"].map((x) => `fix the bug in parser ${x}`), { own: false });
  const [{ fixes }] = (await box.json(["review", "--json"])).findings;
  assert.deepEqual(fixes.map(({ action }) => action), ["disable"]);
  await fixFirst(box);
  assert.deepEqual([await kinds(box), await matched(box, "fix the bug in parser a")], [[], false]);
});

Deno.test("a workflow is unused only after a month in which the project was worked on", async () => {
  using box = new Sandbox();
  const old = new Date("2026-01-01");
  for (const name of ["idle", "used"]) Deno.utimeSync(written(box, name, [`${name} thing`]), old, old);
  written(box, "fresh", ["fresh thing"]);
  await box.mo(["run", "used", "--yes"]);
  assert.deepEqual(await kinds(box), []);
  committing(box, 20);
  await box.mo(["scan"]);
  assert.deepEqual(await kinds(box), ["unused idle"]);
  await ignore(box, "idle", Array(5).fill("idle thing"), { day: "2026-04-01" });
  assert.deepEqual(await kinds(box), ["ignored idle"]);
  recordAnswer(scopeIn(box), (await findings(box))[0].key, "declined");
  assert.deepEqual(await kinds(box), []);
});

Deno.test("a shared trigger is an overlap, and a narrower one beside a broad one is not", async () => {
  using box = new Sandbox();
  written(box, "commit", ["commit"]);
  written(box, "ship", ["commit and push", "发布版本"]);
  assert.deepEqual(await kinds(box), []);
  const path = written(box, "tag", ["发布版本", "tag it"]);
  const original = box.read(path);
  assert.deepEqual(await kinds(box), ["overlapping tag"]);
  await fixFirst(box);
  assert.equal(box.read(path), original.replace("发布版本, ", ""));
  assert.deepEqual(await kinds(box), []);
});

Deno.test("a command that keeps failing is handed to the model, and old failures then stop counting", async () => {
  using box = new Sandbox();
  const path = written(box, "verify", ["verify it"], { cmd: "exit 3" });
  await fail(box, "verify", 2);
  assert.deepEqual(await kinds(box), []);
  await fail(box, "verify", 1);
  assert.match((await findings(box))[0].summary, /3 of its last 3 runs failed, 3 of them at the step "work"/);
  await fixFirst(box);
  const [{ kind, agent_type, commands }] = stepsOf(box, "verify");
  assert.deepEqual([kind, agent_type, commands], ["agent", "self", ["exit 3"]]);
  assert.match(box.read(path), /^# Mine\.[^]*'Kept {3}as typed'[^]*# The only step\.[^]*kind: agent # for now/);
  assert.deepEqual(await kinds(box), []);
});

Deno.test("a step that keeps running out of time is given more", async () => {
  using box = new Sandbox();
  written(box, "slow", ["go slowly"], { cmd: "sleep 60", more: "      timeout: 1\n" });
  await Promise.all([1, 2, 3].map(() => fail(box, "slow", 1)));
  await fixFirst(box);
  assert.equal(stepsOf(box, "slow")[0].timeout, 2);
});

async function routine(box, day, prompts, steps) {
  for (const prompt of prompts) new Conversation(box, { day }).turn(prompt, steps);
  await box.mo(["scan"]);
}

Deno.test("a routine that has gained a step and changed a command brings its workflow up to date", async () => {
  using box = new Sandbox();
  const prompts = Array(3).fill("test, commit and push");
  const [, commit, push] = commitAndPush("x");
  await routine(box, "2026-03-02", prompts, [bash("npm test"), commit, push]);
  const path = await acceptOn(box, "2026-03-10", "ship");
  box.write(path, box.read(path).replace("    - id: commit", "    # Never amend.\n    - id: commit"));
  await routine(box, "2026-03-12", prompts, [bash("npm test"), commit, push]);
  assert.deepEqual(await kinds(box), []);
  await routine(box, "2026-03-20", Array(10).fill(prompts[0]), [bash("pnpm test"), bash("pnpm lint"), commit, push]);
  assert.deepEqual(await kinds(box), ["drifted ship"]);
  await fixFirst(box);
  assert.deepEqual(stepsOf(box, "ship").map(({ id, depends_on, params }) => [id, depends_on, params?.cmd]), [
    ["test", [], "pnpm test"],
    ["lint", ["test"], "pnpm lint"],
    ["commit", ["lint"], undefined],
    ["push", ["commit"], undefined],
  ]);
  assert.match(box.read(path), /# Never amend\.\n {4}- id: commit/);
  // A yes to the diff accepts nothing else, such as the comment that was added by hand.
  assert.equal(findWorkflow(scopeIn(box), "ship").changed, true);
  assert.deepEqual(await kinds(box), []);
});

Deno.test("a step that the routine no longer has is taken out, and the chain closed", async () => {
  using box = new Sandbox();
  const [, commit, push] = commitAndPush("x");
  await routine(box, "2026-03-02", Array(3).fill("commit and push"), [commit, bash("npm run lint"), push]);
  await acceptOn(box, "2026-03-10", "ship");
  await routine(box, "2026-03-20", Array(5).fill("commit and push"), [commit, push]);
  await fixFirst(box);
  assert.deepEqual(stepsOf(box, "ship").map(({ id, depends_on }) => [id, depends_on]), [["commit", []], ["push", [
    "commit",
  ]]]);
});

Deno.test("a routine now asked for in other words gets them as a trigger", async () => {
  using box = new Sandbox();
  const steps = [read("CHANGELOG.md"), edit("CHANGELOG.md"), bash("npm run format")];
  await routine(box, "2026-03-02", Array(3).fill("update the changelog"), steps);
  await acceptOn(box, "2026-03-10", "changelog", "--no-examples");
  const prompts = ["for v2", "for the beta", "again"].map((end) => `draft changelog entries ${end}`);
  await routine(box, "2026-03-20", prompts, steps);
  assert.deepEqual(await kinds(box), ["missed changelog"]);
  await fixFirst(box);
  assert.ok(await matched(box, "draft changelog entries for v3"));
  assert.deepEqual(findWorkflow(scopeIn(box), "changelog").workflow.examples, []);
  assert.deepEqual(await kinds(box), []);
});

Deno.test("a declined finding returns only on new evidence, and after a second decline never", async () => {
  using box = new Sandbox();
  written(box, "release", ["publish"]);
  await ignore(box, "release", STRAYS);
  const [{ key }] = await findings(box);
  recordAnswer(scopeIn(box), key, "declined");
  assert.deepEqual(await kinds(box), []);
  await ignore(box, "release", STRAYS, { day: tomorrow() });
  assert.deepEqual(await kinds(box), ["ignored release"]);
  recordAnswer(scopeIn(box), key, "declined");
  assert.deepEqual(await kinds(box), []);
  assert.equal((await box.json(["review", "--all", "--json"])).findings.length, 1);
  box.write(answersPath(scopeIn(box)), '{"version": 2}');
  assert.match((await box.mo(["review"])).stderr, /a newer mo wrote it/);
});

function twins(box) {
  written(box, "alpha", ["deploy it", "roll out"]);
  return written(box, "beta", ["deploy it", "go live"]);
}

Deno.test("a fix keeps a file's encoding and line endings, and refuses a file that has changed", async () => {
  using box = new Sandbox();
  const path = twins(box);
  const text = box.read(path).replaceAll("\n", "\r\n");
  box.write(path, `${text}# Edited meanwhile.\r\n`);
  const [stale] = (await findings(box))[0].fixes();
  box.write(path, encodeExact({ text, encoding: "utf-16le" }));
  assert.throws(() => applyFix(scopeIn(box), stale), /has changed since/);
  await fixFirst(box);
  assert.deepEqual(decodeExact(Deno.readFileSync(path)), {
    text: text.replace("deploy it, ", ""),
    encoding: "utf-16le",
  });
});

Deno.test("without a terminal, findings and diffs are shown and nothing is changed", async () => {
  using box = new Sandbox();
  const path = twins(box);
  const original = box.read(path);
  const { code, stdout } = await box.mo(["review"]);
  assert.equal(code, 3);
  assert.match(stdout, /beta overlaps another[^]*-triggers: \[deploy it, go live\].*\n\+triggers: \[go live\]/);
  assert.match((await box.mo(["stats"])).stdout, /beta .*\n.*\n +It overlaps another[^]*mo review/);
  assert.match((await box.json(["stats", "--json"])).findings[0].fixes[0].diff, /\+triggers: \[go live\]/);
  assert.equal(box.read(path), original);
});

slowTest(
  "in a terminal, Enter changes nothing, a yes applies a fix and a no is kept",
  { ignore: !HAS_TMUX },
  async () => {
    using box = new Sandbox();
    const path = twins(box);
    const original = box.read(path);
    written(box, "release", ["publish"]);
    await ignore(box, "release", STRAYS);
    const asking = (name) => new RegExp(`◆ +What about ${name}[^]*Quit`);
    {
      await using terminal = await inTerminal(box, ["review"]);
      await terminal.when(asking("beta"), "Enter");
      await terminal.when(asking("release"), "Up", "Up", "Enter");
      await terminal.when(/0 fixed, 1 declined[^]*exit 0/);
    }
    assert.equal(box.read(path), original);
    await using terminal = await inTerminal(box, ["review"]);
    await terminal.when(asking("beta"), "Down", "Enter");
    await terminal.when(/Suggestion 1 of 1[^]*\+triggers: \[go live\][^]*1 fixed, 0 declined[^]*exit 0/);
    assert.equal(box.read(path), original.replace("deploy it, ", ""));
  },
);
