import assert from "node:assert/strict";
import { join } from "node:path";
import { requestsIn } from "../../lib/hosts/requests.ts";
import { Transcript } from "../../lib/hosts/transcript.ts";
import { observe } from "../../lib/checks/observer.ts";
import { agent, bash, Conversation, edit, read } from "../support/conversation.ts";
import { git, hasGit, makeRepository } from "../support/git.ts";
import { Sandbox } from "../support/sandbox.ts";
import { addWorkflow, chain, COMMIT, commit, failing, offeredTurn, self, SHIP, tool } from "./support.ts";

/** The last turn's states in the order of the steps, or "no run". */
async function statesOf(box, talk) {
  const request = (await Array.fromAsync(requestsIn(new Transcript(talk.path)))).at(-1);
  const { run } = await observe(request, {
    home: box.moHome,
    root: box.project,
    transcript: talk.path,
    deadline: Infinity,
  });
  return run?.steps.map(({ state }) => state).join(" ") ?? "no run";
}

async function states(uses, { steps = SHIP, before = (_talk, _box) => {}, ...turn } = {}) {
  using box = new Sandbox();
  addWorkflow(box, steps);
  const talk = new Conversation(box);
  before(talk, box);
  return await statesOf(box, offeredTurn(talk, uses, turn));
}

const firstState = async (uses, options = {}) => (await states(uses, options)).split(" ")[0];
const ALONE = (step) => ({ steps: chain(step, COMMIT) });

Deno.test("a step goes by its action, in any part of a line, and by its last attempt", async () => {
  const failure = failing("npm test", "FAIL a.test.ts");
  for (
    const [uses, expected] of [
      [[bash("cd web && pnpm vitest run a.test.ts && git commit -am x && git push")], "succeeded succeeded succeeded"],
      [[failure, edit("a.ts"), bash("npx jest"), commit], "succeeded succeeded skipped"],
      [[bash("npm test"), failure], "failed unverified skipped"],
      [[edit("a.ts"), commit], "missed succeeded skipped"],
      [[bash('git commit -m "npm test passes"')], "missed succeeded skipped"],
      [[commit, bash("npm test")], "missed succeeded skipped"],
      [[read("a.ts"), edit("a.ts"), bash("git status")], "no run"],
    ]
  ) assert.equal(await states(uses), expected, JSON.stringify(uses));
});

Deno.test("a hidden status proves neither a pass nor a miss", async () => {
  assert.equal(await states([bash("npm test 2>&1 | tail -5"), commit]), "unverified succeeded skipped");
  assert.equal(await states([bash("git commit -m x | tail -1")]), "unverified unverified skipped");
  assert.equal(await states([bash("npm test || true; git commit -m x")]), "unverified succeeded skipped");
});

Deno.test("a line that failed is laid to the part that did", async () => {
  const line = "npm test && git commit -am x && git push";
  assert.equal(await states([failing(line, "FAIL a.test.ts")]), "failed unverified skipped");
  assert.equal(await states([failing(line, "! [rejected] main -> main")]), "unverified unverified failed");
  assert.equal(await states([failing("git add -A && git commit", "gpg failed")]), "unverified failed skipped");
});

Deno.test("nothing is missed without a delivery here that depends on it", async () => {
  assert.equal(await firstState([bash("cd ../other && git commit -am x")]), "unverified");
  {
    using box = new Sandbox();
    addWorkflow(box);
    const talk = offeredTurn(new Conversation(box), []);
    talk.cwd = "/elsewhere/other";
    for (const use of [bash("ls"), commit]) talk.calls(use);
    assert.equal(await statesOf(box, talk), "unverified succeeded skipped");
  }
  assert.equal(await firstState([bash("git commit --dry-run"), bash("git push --dry-run")]), "no");
  assert.equal(await firstState([commit], { steps: [tool("test", "npm test"), COMMIT] }), "unverified");
  assert.equal(await firstState([bash("git push")]), "missed");
  assert.equal(
    await firstState([bash("cargo publish")], { steps: chain(SHIP[0], self("out", ["npm publish"])) }),
    "missed",
  );
});

Deno.test("only a fixed command, a check or a reviewer can be missed", async () => {
  const reviewer = { id: "review", kind: "agent", agent_type: "code-reviewer", prompt: "Review" };
  for (
    const [step, expected] of [
      [tool("notes", "npx changeset"), "missed"],
      [self("lint", ["ruff check <files>"]), "missed"],
      [reviewer, "missed"],
      [{ ...reviewer, optional: true }, "skipped"],
      [{ ...reviewer, agent_type: "Explore" }, "unverified"],
      [self("branch", ["git checkout -b <name>"]), "unverified"],
      [self("work", []), "unverified"],
      [tool("look", "git diff --stat"), "unverified"],
      [{ id: "open", kind: "tool", tool: "READ", params: { file_path: "a.md" } }, "unverified"],
      [{ id: "patch", kind: "tool", tool: "apply_patch", params: {} }, "unverified"],
      [{ id: "skill", kind: "tool", tool: "skill", params: { skill: "notes" } }, "missed"],
      [tool("stage", "git add -A"), "unverified"],
      [tool("inline", "node -e 'go()'"), "unverified"],
    ]
  ) assert.equal(await firstState([bash("git commit -am x")], ALONE(step)), expected, step.id);
  const task = { description: "Review the diff" };
  assert.equal(await firstState([agent("general-purpose", task), commit], ALONE(reviewer)), "succeeded");
  assert.equal(
    await firstState([{ name: "Skill", input: { skill: "review" } }, commit], ALONE(reviewer)),
    "unverified",
  );
});

Deno.test("a fixed command needs all its parts, and a task that may include a check leaves it open", async () => {
  const both = ALONE(tool("checks", "npm run lint && npm test"));
  assert.equal(await firstState([bash("npm run lint"), commit], both), "missed");
  assert.equal(await firstState([bash("npm test"), bash("eslint ."), commit], both), "succeeded");
  assert.equal(await firstState([bash("make check"), commit]), "unverified");
  assert.equal(await firstState([bash("./scripts/gate.sh"), commit]), "unverified");
});

Deno.test("two steps with one action each go by their own command", async () => {
  const steps = chain(tool("unit", "npm test"), tool("e2e", "npm run e2e"));
  assert.equal(await states([failing("npm test", "FAIL a"), bash("npm run e2e")], { steps }), "failed succeeded");
});

Deno.test("an MCP tool does a command's step, and its own under any server's name", async () => {
  const call = (name) => ({ name, input: {} });
  const steps = chain({ id: "scan", kind: "tool", tool: "mcp__sonar__scan_code", params: {} }, COMMIT);
  assert.equal(await states([call("mcp__git__git_commit")], { steps }), "missed succeeded");
  assert.equal(await states([call("mcp__quality__scan_code"), commit], { steps }), "succeeded succeeded");
});

Deno.test("a check from earlier in the conversation counts until something is edited", async () => {
  const after = (...uses) => ({ before: (talk) => talk.turn("fix the parser", uses).turn("why so", [read("a.ts")]) });
  const [change, check] = [edit("a.ts"), bash("npm test")];
  assert.equal(await firstState([commit], after(change, check)), "succeeded");
  assert.equal(await firstState([commit], after(check, change)), "missed");
  assert.equal(await firstState([change, commit], after(check)), "missed");
  assert.equal(await firstState([commit, change], after(check)), "succeeded");
  assert.equal(await firstState([commit], after(check, edit("/elsewhere/notes/memory.md"))), "succeeded");
  assert.equal(await firstState([read("a.ts")], after(check)), "no");
  const byHand = (talk) => talk.turn("fix the parser", [change]).user("<bash-input>npm test</bash-input>");
  assert.equal(await firstState([commit], { before: byHand }), "unverified");
  const longAgo = (talk) => talk.turn("fix the parser", [change, check]).turn("why so", [], "x".repeat(3e6));
  assert.equal(await firstState([commit], { before: longAgo }), "succeeded");
});

Deno.test("a subagent's own transcript counts, and one that is not there may hold anything", async () => {
  async function withHelper(uses) {
    using box = new Sandbox();
    addWorkflow(box);
    const talk = offeredTurn(new Conversation(box), [
      agent("general-purpose"),
      read("a"),
      read("b"),
      read("c"),
      commit,
    ]);
    const helper = new Conversation(box, { day: "2026-03-02T00:00:02Z" }).turn("do it", uses);
    const lines = box.read(helper.path).replaceAll('{"uuid"', '{"isSidechain":true,"uuid"');
    box.write(join(talk.path.replace(/\.jsonl$/, ""), "subagents", "agent-a.jsonl"), lines);
    return await statesOf(box, talk);
  }
  assert.equal(await withHelper([bash("npm test")]), "succeeded succeeded skipped");
  assert.equal(await withHelper([edit("a.ts")]), "missed succeeded skipped");
  assert.equal(await firstState([agent("general-purpose"), commit]), "unverified");
});

Deno.test("only a plain order in this turn waives a step", async () => {
  for (
    const prompt of [
      "ship it, skip the tests",
      "ship it without running tests",
      "don't run jest, ship it",
      "ship it. You can skip the lint and the tests",
      "skip the test step this time, and ship it",
      "ship it, no tests",
      "no need for the checks, ship it",
      "ship it with --no-verify",
      "提交，不用跑测试",
      "跳过测试，直接提交",
      "測試不用跑了，提交吧",
    ]
  ) assert.equal(await firstState([commit], { prompt }), "unverified", prompt);
  for (
    const prompt of [
      "ship it, skip the lint",
      "ship it but don't push",
      "run the tests and ship it",
      "别忘了测试，然后提交",
      "don't skip the tests, ship it",
      "ship it, and never use --no-verify",
      "the tests are failing, fix them and ship it",
      "never commit without running the tests. ship it",
      "ship it with no test failures",
      "don't break the tests; ship it",
      "skip the flaky test and ship it",
      "why did you skip the tests? ship it",
      "you didn't run the tests. ship it",
      "stop skipping the tests and ship it",
      "skip the lint and run the tests, then ship it",
      "do not commit failing tests",
      "不要跳过测试，提交",
      "没跑测试不要提交",
      "测试没通过，修好再提交",
    ]
  ) {
    assert.equal(await firstState([commit], { prompt }), "missed", prompt);
  }
  assert.equal(await firstState([commit], { before: (talk) => talk.turn("do not run tests today") }), "missed");
});

Deno.test("a check that a git hook ran is not missed", async () => {
  const printing = (output) => [{ ...commit, output }];
  assert.equal(await firstState(printing("> app@1.0.0 test\n> jest\n[main 1a2b3c4] Change")), "unverified");
  assert.equal(await firstState(printing("pytest.......Passed\n[main 1a2b3c4] Change")), "unverified");
  assert.equal(await firstState(printing("✔ eslint --fix\n[main 1a2b3c4] Make the test pass")), "missed");

  const hooked = (files, config = "") => ({
    before(_, box) {
      box.write(".git/config", config);
      for (const [path, text] of Object.entries(files)) {
        Deno.writeTextFileSync(box.write(path, ""), text, { mode: 0o755 });
      }
    },
  });
  const plain = hooked({ ".git/hooks/pre-commit": "#!/bin/sh\nnpm test --silent\n" });
  assert.equal(await firstState([commit], plain), "unverified");
  assert.equal(await firstState([bash("git commit --no-verify -m x")], plain), "missed");
  assert.equal(
    await firstState([commit], hooked({ ".git/hooks/pre-commit": "# no test\ntest -f a && eslint .\n" })),
    "missed",
  );
  const atPush = hooked({ ".git/hooks/pre-push": "npm test\n" });
  assert.equal(await firstState([commit], atPush), "missed");
  assert.equal(await firstState([commit, bash("git push")], atPush), "unverified");
  const husky = (task) =>
    hooked({
      ".husky/_/pre-commit": '. "$(dirname "$0")/h"\n',
      ".husky/pre-commit": "npx lint-staged\n",
      "package.json": JSON.stringify({ scripts: { test: "jest" }, "lint-staged": { "*.ts": task } }),
    }, "[core]\nhooksPath = .husky/_\n");
  assert.equal(await firstState([commit], husky("vitest related")), "unverified");
  assert.equal(await firstState([commit], husky("prettier --write")), "missed");
});

Deno.test("a step on another branch is skipped, and so is a fallback that nothing called for", async () => {
  const route = [{ when: "code", to: "test" }, { when: "docs", to: "spell" }];
  const router = { id: "kind", kind: "classify", prompt: "Which?", output_choices: ["code", "docs"], route };
  const steps = [
    router,
    tool("test", "npm test", { on_failure: "retry" }),
    tool("spell", "codespell"),
    tool("build", "npm run build", { depends_on: ["test"] }),
    { ...COMMIT, depends_on: ["build", "spell"] },
    tool("retry", "npm test -- --retry"),
  ];
  assert.equal(
    await states([bash("codespell"), commit], { steps }),
    "unverified skipped succeeded skipped succeeded skipped",
  );
  assert.equal(
    await states([bash("npm test"), commit], { steps }),
    "unverified succeeded skipped missed succeeded skipped",
  );
  assert.equal(await states([commit], { steps }), "unverified skipped skipped skipped succeeded skipped");
});

Deno.test("a stepped workflow's run is the engine's", async () => {
  assert.equal(await states([commit], { text: "Run: /home/a/.mo/bin/mo step start ship" }), "no run");
  assert.equal(await states([bash("mo step start ship"), commit]), "no run");
});

Deno.test("a diff that quotes a step command does not make the offer a stepped one", async () => {
  assert.equal(await states([commit], { text: "\n+Run mo step start ship" }), await states([commit]));
});

const LINT_PUSH = chain(tool("lint", "ruff check ."), tool("push", "git push"));
const [change, lint, push] = [edit("a.py"), bash("ruff check ."), bash("git push")];
const lintState = (uses, options = {}) => firstState([change, ...uses], { steps: LINT_PUSH, ...options });

Deno.test("a check counts only between the last edit and each delivery", async () => {
  for (
    const [uses, expected] of [
      [[lint, push], "succeeded"],
      [[lint, change, push], "missed"],
      [[lint, bash("sed -i s/a/b/ a.py && git push")], "missed"],
      [[push, lint], "missed"],
      [[lint, push, change, push], "missed"],
      [[lint, edit("CHANGELOG.md"), push], "succeeded"],
      [[lint, bash("git diff > change.patch; rm -rf build"), push], "succeeded"],
      [[lint, { ...change, error: true }, push], "succeeded"],
      [[lint, push, failing("ruff check .", "a.py:1:1: F401")], "succeeded"],
    ]
  ) assert.equal(await lintState(uses), expected, JSON.stringify(uses));
});

Deno.test("an edit outdates a review only where the workflow has none after it, and never a command that is no check", async () => {
  const reviewer = { id: "review", kind: "agent", agent_type: "Explore-reviewer", prompt: "Review" };
  const uses = [agent(reviewer.agent_type), change, commit];
  assert.equal(await firstState(uses, ALONE(reviewer)), "missed");
  assert.equal(await firstState(uses, { steps: chain(reviewer, self("fix", []), COMMIT) }), "succeeded");
  const bump = "npm version patch";
  assert.equal(await firstState([bash(bump), change, commit], ALONE(tool("bump", bump))), "succeeded");
});

Deno.test("a step is done in its own folder", async () => {
  for (
    const [api, web] of [
      [tool("api", "ruff check .", { folder: "api" }), tool("web", "ruff check .", { folder: "web" })],
      [tool("api", "cd api && ruff check ."), tool("web", "cd web && ruff check .")],
    ]
  ) {
    const steps = chain(api, web, tool("push", "git push"));
    for (
      const [line, expected] of [
        ["cd api && ruff check .", "succeeded missed"],
        ["ruff check api", "succeeded missed"],
        ["(cd api && ruff check .) && ruff check web/src", "succeeded succeeded"],
        ["ruff check .", "unverified unverified"],
      ]
    ) assert.equal(await states([change, bash(line), push], { steps }), `${expected} succeeded`, line);
  }
});

Deno.test("a push is seen however it is made, and only one of this project's work counts", async () => {
  const aliased = (_, box) => box.write(".git/config", '[alias]\nup = push -u origin HEAD\nship = "!git push"\n');
  for (const line of ["git -C PROJECT/web push", "git up", "git ship", "jj git push", "gt submit", "out=$(git push)"]) {
    using box = new Sandbox();
    addWorkflow(box, LINT_PUSH);
    aliased(undefined, box);
    const talk = offeredTurn(new Conversation(box), [
      change,
      bash(line.replace("PROJECT", box.project.replaceAll("\\", "/"))),
    ]);
    assert.equal(await statesOf(box, talk), "missed succeeded", line);
  }
  for (
    const line of [
      "git push origin :spike",
      "git push --delete origin spike",
      "GIT_DIR=/srv/notes/.git git push",
      "git --git-dir=/srv/notes/.git push",
      "git -c k=v -C ../notes push",
      'cd "$NOTES" && git push',
      "export GIT_DIR=/srv/notes/.git; git push",
      "env -C ../notes git push",
      "ssh box git push",
    ]
  ) assert.equal(await lintState([bash(line)]), "unverified", line);
});

Deno.test("a check is seen in any tool that runs one, or else left open", async () => {
  for (
    const [use, expected] of [
      [{ name: "Monitor", input: { command: "ruff check ." } }, "unverified"],
      [{ name: "mcp__shell__run_command", input: { command: "ruff check ." } }, "unverified"],
      [{ name: "mcp__ide__send", input: { text: "ruff check ." } }, "unverified"],
      [{ name: "mcp__python__ruff_check", input: {} }, "unverified"],
      [bash("sh <<'S'\nruff check .\nS"), "succeeded"],
      [bash("echo 'ruff check .' | bash"), "succeeded"],
      [bash('echo "$(ruff check .)"'), "unverified"],
      [bash("echo `ruff check .`"), "unverified"],
      [bash('npx concurrently "mypy ." "ruff check ."'), "unverified"],
      [bash("find . -name '*.py' -exec ruff check {} +"), "unverified"],
      [bash("tmux send-keys 'ruff check .' Enter"), "unverified"],
      [bash("cat <<'S' > notes.txt\nruff check .\nS"), "missed"],
      [bash("echo 'ruff check .'; pip install ruff; grep ruff Makefile"), "missed"],
      [bash("source lint.sh"), "unverified"],
      [bash("$RUFF check ."), "unverified"],
      [bash("source .venv/bin/activate"), "missed"],
      [bash("make -n lint"), "missed"],
    ]
  ) assert.equal(await lintState([use, push]), expected, JSON.stringify(use));
});

Deno.test("a git hook counts wherever it is set, and with what it sources", { ignore: !hasGit }, async () => {
  const script = (box, path, text) => Deno.chmodSync(box.write(path, `#!/bin/sh\n${text}\n`), 0o755);
  const sourcing = (text) => (box) => {
    script(box, ".git/hooks/pre-push", '. "$(dirname "$0")/common.sh"');
    script(box, ".git/hooks/common.sh", text);
  };
  const configured = (event) => async (box) => {
    await git(box, box.project, "config", "hook.style.command", "ruff check .");
    await git(box, box.project, "config", "hook.style.event", event);
  };
  async function ofWorktree(box) {
    script(box, "own/pre-push", "ruff check .");
    await git(box, box.project, "config", "extensions.worktreeConfig", "true");
    await git(box, box.project, "config", "--worktree", "core.hooksPath", "own");
  }
  for (
    const [prepare, expected] of [
      [sourcing("ruff check ."), "unverified"],
      [sourcing("echo hello"), "missed"],
      [(box) => script(box, ".git/hooks/pre-push", 'source "$ELSEWHERE/all.sh"'), "unverified"],
      [configured("pre-push"), "unverified"],
      [configured("post-merge"), "missed"],
      [ofWorktree, "unverified"],
    ]
  ) {
    using box = new Sandbox();
    await makeRepository(box, box.project);
    await prepare(box);
    addWorkflow(box, LINT_PUSH);
    assert.equal(
      await statesOf(box, offeredTurn(new Conversation(box), [change, push])),
      `${expected} succeeded`,
      `${prepare}`,
    );
  }
});
