// Giving a rule a check, and taking it away.
import assert from "node:assert/strict";
import { join } from "node:path";
import { attended, remember, userFile } from "../rules/support.ts";
import { bash, Conversation, edit } from "../support/conversation.ts";
import { fakeHost } from "../support/fake_host.ts";
import { install } from "../support/installed.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { addWorkflow, commit, enforce, SHIP } from "./support.ts";

const TESTED = "{before: git commit, needs: test}";
const checksOf = async (box) => (await box.json(["rules", "--json"])).map(({ check }) => check);

Deno.test("a check is explained in words, and a shared one says how it reaches the team", async () => {
  using box = new Sandbox();
  const id = await remember(box, "Take care.");
  const meanings = {
    "{never: git push, with: [--force, -f], branch: main}":
      'It stops "git push" with "--force" or "-f" on the branch "main".',
    "{before: git commit, needs: [test, lint]}": 'It stops "git commit", unless "test" and "lint" ran first.',
    '{after: Edit, path: "src/**", needs: lint}': 'After "Edit" in "src/**", the model is sent back once',
  };
  for (const [check, meaning] of Object.entries(meanings)) {
    const { stdout } = await box.mo(["rules", "enforce", id, "--yes", "--check", check]);
    assert.ok(stdout.includes(meaning) && !stdout.includes("teammate"), stdout);
  }
  for (const args of [["move", id, "--shared"], ["enforce", id, "--off"]]) {
    assert.match((await box.mo(["rules", ...args])).stdout, /Commit \.mo\/rules\.yaml.*`mo trust`/);
  }
});

Deno.test("enforce first shows the past calls that it would have stopped, and saves only on a yes", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("fix the parser", [edit("a.ts"), bash("npm test"), commit])
    .turn("fix the lexer", [edit("b.ts"), bash("git commit -am Lexer")]).turn("--no fix the rest", [
      edit("c.ts"),
      commit,
    ]);
  await box.mo(["scan"]);
  const id = await remember(box, "Test before you commit.");
  const { check, stops } = await box.json(["rules", "enforce", id, "--check", TESTED, "--dry-run", "--json"]);
  assert.deepEqual([check, stops.map(({ transcript, call }) => [transcript, call])], [{
    before: "git commit",
    needs: "test",
  }, [[talk.path, "git commit -am Lexer"]]]);
  assert.match(box.read(talk.path).split("\n")[stops[0].line - 1], /Lexer/);
  const unasked = await box.mo(["rules", "enforce", id, "--check", TESTED]);
  assert.match(
    unasked.stdout,
    /In 1 past conversation, it would have stopped 1 call:\n {2}2026-03-02 {2}git commit -am Lexer/,
  );
  assert.deepEqual([unasked.code, await checksOf(box)], [3, [null]]);
  assert.equal((await box.mo(["rules", "enforce", id, "--yes", "--check", "before: git commit, needs: test"])).code, 0);
  assert.match(
    (await box.mo(["rules"])).stdout,
    /Test before you commit\.\n +check: \{before: git commit, needs: test\}/,
  );
  assert.equal((await talk.attempt(commit)).decision, "deny");
  assert.match((await talk.type(`mo rules enforce ${id} --off`)).notice, /no longer has a check/);
  assert.deepEqual([(await talk.attempt(commit)).output, await checksOf(box)], [undefined, [null]]);
});

Deno.test("the back-test goes by the branch of the time, by whole turns, and by memory once a transcript is gone", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box).turn("ship the parser", [
    edit("a.ts"),
    bash("git push"),
    bash("git switch -c fix"),
    bash("git push -q"),
  ])
    .turn("ship the lexer", [bash("git push origin main")]);
  box.write(talk.path, box.read(talk.path).replace('"cwd"', '"gitBranch":"main","cwd"'));
  await box.mo(["scan"]);
  const id = await remember(box, "The rule.");
  const stops = async (check) =>
    (await box.json(["rules", "enforce", id, "--check", check, "--dry-run", "--json"])).stops.map(({ call }) => call);
  assert.deepEqual(await stops("{never: git push, branch: main}"), ["git push", "git push origin main"]);
  assert.deepEqual(await stops("{after: Edit, needs: lint}"), ["Edit a.ts"]);
  Deno.removeSync(talk.path);
  assert.deepEqual(await stops("{never: git push, branch: main}"), ["git push origin main"]);
  assert.match(
    (await box.mo(["rules", "enforce", id, "--check", TESTED, "--dry-run"])).stdout,
    /1 conversation could not be tried/,
  );
});

Deno.test("a model writes the check from the sentence alone, after a yes, and may find that there is none", async () => {
  using box = new Sandbox();
  const host = fakeHost(box, "claude", {
    "rule:\nUse pnpm.": 'Here: {"check": {"never": "npm"}, "reason": "x"}',
    "rule:\nBe brief.": '{"check": null, "reason": "It is about style."}',
    "rule:\nBe fast.": '{"check": {"never": "be slow"}}',
  });
  const [pnpm, brief, fast] = [
    await remember(box, "Use pnpm."),
    await remember(box, "Be brief."),
    await remember(box, "Be fast."),
  ];
  assert.deepEqual([(await box.mo(["rules", "enforce", pnpm])).code, host.calls], [3, []]);
  assert.equal((await box.mo(["rules", "enforce", pnpm, "--yes"])).code, 0);
  for (
    const [id, said] of [[brief, /No check can enforce this rule\. It is about style\./], [
      fast,
      /not sound.*names no action or program/,
    ]]
  ) {
    const { code, stderr } = await box.mo(["rules", "enforce", id, "--yes"]);
    assert.deepEqual([code, said.test(stderr)], [1, true], stderr);
  }
  await box.mo(["rules", "enforce", pnpm, "--dry-run"]);
  assert.deepEqual([await checksOf(box), host.calls.length], [[{ never: "npm" }, null, null], 3]);
});

Deno.test("a check that is malformed or makes no sense is refused with an example, and nothing is saved", async () => {
  using box = new Sandbox();
  for (
    const [check, fault] of Object.entries({
      "{nevr: npm}": /Did you mean "never"/,
      "{never: npm, before: git push}": /exactly one/,
      "{before: git commit}": /takes "needs"/,
      "{never: 5}": /takes a short text/,
      "{never: Edit, path: **/*.ts}": /not YAML/,
      "{never: git push, path: src}": /only with Edit/,
      "{never: 'git.*push'}": /no pattern/,
      "{never: git push to main}": /names no action or program/,
      "{never: git comit}": /it has "commit"/,
      "{never: git push main}": /goes under "branch"/,
      "{never: git push, branch: main, master}": /in brackets/,
      "{never: git push, branch: main|master}": /regular expression/,
      "{never: git push, with: --force|-f}": /regular expression/,
      "{never: git push, branch: origin/main}": /the branch alone/,
      "{before: git commit, needs: testing}": /but "test" is/,
      "{before: git commit, needs: unit tests}": /but "test" is/,
      "{before: git commit, needs: type-check}": /but "typecheck" is/,
      [`{never: Edit, path: '${box.path("gen")}'}`]: /project's root/,
      "{never: frobnicate}": /nor a program that is installed/,
      "{never: Read, path: .env}": /only commands, edits and MCP calls/,
      "{after: Edit, needs: the tests pass}": /names no action or program/,
    })
  ) {
    const { code, stderr } = await box.mo(["remember", "The rule.", "--check", check]);
    assert.deepEqual([code, fault.test(stderr), /\{(?:never|before|after): /.test(stderr)], [1, true, true], stderr);
  }
  assert.match(
    (await new Conversation(box).type("mo remember Use pnpm. --check {never: npm}")).notice,
    /in a terminal/,
  );
  assert.deepEqual(await checksOf(box), []);
  const { stdout, stderr } = await box.mo([
    "remember",
    "Keep the data.",
    "--check",
    "{never: zorp db reset}",
    "--json",
  ]);
  assert.deepEqual([JSON.parse(stdout).check, /Check its spelling/.test(stderr)], [{ never: "zorp db reset" }, true]);
});

Deno.test("in a file it is named once with its line, its sentence holds, and so do the other checks", async () => {
  using box = attended();
  box.write(
    userFile(box),
    "rules:\n  - rule: Never push.\n    check: { nevr: git push }\n  - rule: Use pnpm.\n    check: { never: npm }\n",
  );
  const talk = new Conversation(box);
  const { notice, context } = await talk.ask("hello");
  assert.match(notice, /line 3: This rule's sentence holds, but its check is off.*For example/);
  assert.deepEqual([/- Never push\./.test(context), (await talk.ask("again")).notice], [true, ""]);
  assert.deepEqual([(await talk.attempt(bash("git push"))).decision, (await talk.attempt(bash("npm i"))).decision], [
    undefined,
    "deny",
  ]);
});

Deno.test("a check is written into the file beside its comments, and goes where its rule goes", async () => {
  using box = new Sandbox();
  box.write(userFile(box), "rules:\n  # Why.\n  - Use pnpm. # Since May.\n  - Be brief.\n");
  const [{ id }] = await box.json(["rules", "--json"]);
  await box.mo(["remember", "Use pnpm.", "--check", "{never: yarn}"]);
  assert.equal(
    box.read(userFile(box)),
    "rules:\n  # Why.\n  - rule: Use pnpm. # Since May.\n    check:\n      never: yarn\n  - Be brief.\n",
  );
  await box.mo(["rules", "enforce", id, "--yes", "--check", "{never: [npm, yarn]}"]);
  for (const args of [["move", id, "--shared"], ["remove", id], ["restore", id]]) await box.mo(["rules", ...args]);
  assert.deepEqual(await checksOf(box), [null, { never: ["npm", "yarn"] }]);
});

Deno.test("a shared check stops nothing until it is trusted, and trust shows it", async () => {
  using box = new Sandbox();
  box.write(".mo/rules.yaml", "rules: [{ rule: Be brief., check: { never: npm } }]\n");
  const talk = new Conversation(box);
  assert.equal((await talk.attempt(bash("npm i"))).output, undefined);
  assert.match((await box.mo(["trust", "--yes"])).stdout, /check: \{never: npm\}/);
  assert.equal((await talk.attempt(bash("npm i"))).decision, "deny");
});

async function overriddenTwice(box) {
  enforce(box, { "Use pnpm.": { never: "npm" } });
  for (const answers of [true, true, false]) {
    assert.deepEqual((await box.json(["review", "--json"])).overridden_checks, []);
    const talk = new Conversation(box);
    await talk.attempt(bash("npm i"));
    if (answers) await talk.ask("go on").then(() => talk.attempt(bash("npm i")));
  }
}

Deno.test("review suggests dropping a check that is mostly overridden, and a changed check starts afresh", async () => {
  using box = new Sandbox();
  await overriddenTwice(box);
  assert.match((await box.mo(["rules"])).stdout, /stops: 3, overridden: 2/);
  assert.match(
    (await box.mo(["review"])).stdout,
    /You overrode 2 of 3 stops.*Use pnpm\.\n.*mo rules enforce \w+ --off/,
  );
  enforce(box, { "Use pnpm.": { never: "npm install" } });
  assert.deepEqual((await box.json(["review", "--json"])).overridden_checks, []);
});

slowTest("review drops such a check in a terminal, and keeps its rule", { ignore: !HAS_TMUX }, async () => {
  using box = new Sandbox();
  await overriddenTwice(box);
  await using terminal = await inTerminal(box, ["review"]);
  await terminal.when(/What about that check/, "Down", "Enter");
  await terminal.when(/no longer has a check/);
  assert.deepEqual(await checksOf(box), [null]);
});

Deno.test("learn suggests a check for a rule that was repeated as a correction", async () => {
  using box = new Sandbox();
  const said = ["I told you, never make draft PRs", "don't use npm here", "open it in the browser too"];
  for (const day of ["2026-03-02", "2026-03-03"]) {
    for (const prompt of said) new Conversation(box, { day }).turn(prompt, [bash("make")]);
  }
  await box.mo(["scan"]);
  const known = await remember(box, "Never make draft PRs.");
  const { turns } = await box.json(["learn", "--dry-run", "--json"]);
  const citing = (quote) =>
    turns.filter(({ transcript }) => box.read(transcript).includes(quote)).map(({ id }) => ({ turn: id, quote }));
  const rules = [{ rule: "Do not use npm.", evidence: citing(said[1]) }, {
    rule: "Open it in the browser.",
    evidence: citing(said[2]),
  }];
  const { stdout } = await box.mo([
    "learn",
    "--answer",
    box.write("answer.json", JSON.stringify({ routines: [], rules })),
  ]);
  assert.match(stdout, /Open it in the browser/);
  assert.deepEqual(stdout.match(/(?<=mo rules enforce )\w+/g), [/Rule (\w+): Do not use npm/.exec(stdout)[1], known]);
});

Deno.test("the upgrade that adds the tool hook tells those who have a strict workflow", async () => {
  using box = new Sandbox();
  await install(box);
  const notes = async () => (await box.json(["install", "--dry-run", "--json"])).notes.join();
  addWorkflow(box, SHIP, { strict: true });
  assert.doesNotMatch(await notes(), /strict/);
  const path = join(box.home, ".claude/settings.json");
  const settings = JSON.parse(box.read(path));
  delete settings.hooks.PreToolUse;
  box.write(path, JSON.stringify(settings));
  assert.match(await notes(), /A strict workflow now refuses.*Yours: ship\./);
  addWorkflow(box, SHIP);
  assert.doesNotMatch(await notes(), /strict/);
});
