import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { agent, bash, commitAndPush, Conversation, edit, patterns, read, uiFix } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { draft, draftIn, failing, scanned } from "./support.ts";

const change = (file) => [read(file), edit(file), bash("npm test")];
const thrice = (make) => ["alpha", "beta", "gamma"].map(make);
const openPr = (flags = "") => [
  bash('git commit -m "Work"'),
  bash("git push -u origin topic"),
  bash(`gh pr create${flags} --title "A title" --body "Some text"`),
];

Deno.test("a draft has the shared phases in order, with parallel calls still parallel, and no filler", async () => {
  const { steps, shown } = await draft(thrice((name) => [`add the ${name} endpoint to the api`, (root) => [
    [agent("Explore", { model: "haiku" }), agent("Explore", { model: "haiku" })],
    read(`${root}/src/routes.ts`),
    edit(`${root}/src/${name}.ts`),
    ...name === "beta" ? [bash("docker ps")] : [],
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
      ["work", "self", "explore,explore_2"],
      ["lint", "shell", "work"],
      ["test", "self", "work"],
      ["review", "security-reviewer", "lint,test"],
    ],
  );
  assert.deepEqual(
    [steps.explore.model, steps.work.prompt, steps.lint.params.cmd, steps.test.commands],
    ["haiku", "{{input}}", "npm run lint", ["npm test -- <path>"]],
  );
  assert.doesNotMatch(shown.yaml, /TODO|mo-test-/);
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

Deno.test("a form keeps its launcher, subcommands and usual values, and blanks only what varied", async () => {
  const { steps } = await draft(["4417", "52", "908"].map((id, at) => [`ship the fix for ticket ${id}`, [
    bash(`rtk git checkout -b fix-${id}`),
    edit("app.py"),
    bash(`uv run python -m pytest tests/test_${"abc"[at]}.py --maxfail 2`),
    bash("corepack pnpm run lint:strict"),
    bash(`rtk git commit -s -m "Fix ${id}"`),
    bash(`gh api repos/team2go/shop/issues/${id}/comments`),
  ]]));
  assert.deepEqual(
    [steps.branch.commands, steps.test.commands, steps.lint.params.cmd, steps.commit.commands],
    [
      ["rtk git checkout -b <branch>"],
      ["uv run python -m pytest <path> --maxfail 2"],
      "corepack pnpm run lint:strict",
      ["rtk git commit -s -m <message>"],
    ],
  );
});

Deno.test("a change that only some requests asked for is optional, and the one in the trigger never is", async () => {
  const commit = (n) => [`commit ${n}`, [bash("git status"), bash(`git commit -m ${n}`)]];
  const push = (n) => [`commit ${n} and push`, [bash("git diff"), bash(`git commit -m ${n}`), bash("git push")]];
  const { steps, context } = await draft([commit(1), commit(2), commit(3), push(4), push(5)]);
  assert.deepEqual([steps.commit.optional, steps.push.optional, context], [undefined, true, ["git-status"]]);
});

Deno.test("a merge that nobody asked for is optional, however often it followed", async () => {
  const { steps } = await draft(Array(3).fill(["open a PR", [...openPr(), bash("gh pr merge 7 --squash")]]));
  assert.deepEqual([steps.open_pr.optional, steps.merge_pr.optional], [undefined, true]);
});

Deno.test("sentences that recur become rules in the person's words, but no request, report or remark does", async () => {
  const template =
    "Keep one commit for each finding (e.g. one per bug). Do not touch CHANGELOG.md. I've attached the log.";
  const { rules, shown } = await draft(
    thrice((
      name,
    ) => [`Fix the audit findings in ${name} 1.2. ${template} Mind the ${name} ${name}-cache first.`, change(name)]),
  );
  assert.deepEqual(rules, ["Keep one commit for each finding (e.g. one per bug).", "Do not touch CHANGELOG.md."]);
  assert.deepEqual([shown.rules[1].times, shown.rules[1].quotes[0].date], [3, "2026-03-12"]);
});

Deno.test("a clause that a Chinese request never goes without is a rule, and Traditional stays Traditional", async () => {
  const { rules, steps, name } = await draft(thrice((n) => ["提交並推送，提交訊息一律用英文寫", commitAndPush(n)]));
  assert.deepEqual([name, rules, steps.commit.prompt], ["commit-push", ["提交訊息一律用英文寫"], "提交改動。"]);
});

Deno.test("a standing order said once, just after, is kept, and the command that it forbids is not", async () => {
  using box = new Sandbox();
  await scanned(box, [
    ["make a pr", openPr(" --draft")],
    (talk) => talk.turn("make a pr", openPr(" --draft")).turn("never make draft prs!!!", []),
    (talk) => talk.turn("make a pr", openPr()).turn("it always crashes on Fridays", []).turn("don't merge it yet", []),
  ]);
  const { rules, steps } = await draftIn(box);
  assert.deepEqual([rules, steps.open_pr.commands], [["never make draft prs"], [
    "gh pr create --title <title> --body <text>",
  ]]);
  const { stdout } = await box.mo(["propose", "--pattern-id", "1"]);
  assert.match(
    stdout,
    /never make draft prs \(a standing order, said once\)\n +You said on 2026-03-11: "never make draft prs!!!"/,
  );
});

Deno.test("a pasted log gives no rule, and a draft holds no absolute path or secret", async () => {
  const { rules, shown } = await draft(thrice((name) => [
    `Update the price list from /home/kim/exports/${name}.csv\n\`\`\`\nAlways delete the cache folder first\n\`\`\`\n` +
    "Put the old list in C:\\Users\\kim\\archive afterwards.",
    [edit("prices.json"), bash(`/home/kim/venv/bin/pytest tests`), bash("npm run validate")],
  ]));
  assert.deepEqual(rules, ["Put the old list in …/archive afterwards."]);
  assert.doesNotMatch(shown.yaml, /kim/);
});

Deno.test("a command that fails for want of set-up is never a step, and no rule of the workflow", async () => {
  const { rules, steps } = await draft(thrice((name) => [`add a ${name} migration`, [
    edit(`${name}.sql`),
    failing("python -m pytest", "Exit code 127\nbash: line 1: python: command not found"),
    bash("python3 -m pytest"),
  ]]));
  assert.equal(rules, undefined);
  assert.equal(steps.test.params.cmd, "python3 -m pytest");
});

Deno.test("a group with nothing to say is not proposed, and patterns tells why", async () => {
  using box = new Sandbox();
  await scanned(box, thrice((name) => [`reword the ${name} tooltip`, [read("tips.md"), edit("tips.md")]]));
  const [{ status, count, reason }] = await patterns(box);
  assert.deepEqual([status, count], ["growing", 3]);
  assert.match(reason, /nothing that a model does not already know/);
  assert.equal((await box.mo(["check"])).code, 1);
  assert.match((await box.mo(["patterns"])).stdout, /Routine 1 is not proposed/);
});

Deno.test("proposals are ranked by what they would spare, not by their size", async () => {
  using box = new Sandbox();
  const ruled = (name) => [`translate the menu into ${name}. Keep product names in English.`, change("menu.ts")];
  await scanned(box, [...[1, 2, 3, 4, 5].map((n) => ["commit and push", commitAndPush(n)]), ...thrice(ruled)]);
  assert.deepEqual((await box.json(["check"])).map(({ task_family }) => task_family), [
    "translate-menu",
    "commit-push",
  ]);
});

Deno.test("back-testing keeps a trigger from firing on the project's other work", async () => {
  using box = new Sandbox();
  const commit = (prompt) => [prompt, [bash("git commit -m x")]];
  const others = ["label", "title", "draft"]
    .map((
      word,
    ) => [`commit this for the ${word} PR`, [bash(`gh pr create`), bash("gh pr view"), bash("gh pr checks")]]);
  await scanned(box, [commit("commit"), commit("commit this"), commit("please commit"), ...others]);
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
  await scanned(
    box,
    ["French", "German", "Polish"].map((name) => [`translate the menu into ${name}`, change("menu.ts")]),
  );
  await box.mo(["propose", "--pattern-id", "1", "--yes"]);
  assert.equal((await box.json(["match", "--text", "translate the menu into Dutch"])).matched, "translate-menu");
  assert.equal((await box.json(["match", "--text", "make the change and run the tests"])).matched, null);
});

Deno.test("pitfall: a draft is compared with the library before it is proposed", async () => {
  const { shown } = await draft(thrice((name) => [`fix the bug in ${name}`, change(name)]));
  assert.deepEqual(shown.overlaps, ["bug-fix-workflow"]);
});

Deno.test("a Chinese routine gets an English name, and a trigger that is no fragment", async () => {
  const { name, triggers } = await draft(
    ["登录", "订单", "支付"].map((part) => [`更新${part}的文档`, change("docs/a.md")]),
  );
  assert.deepEqual([name, triggers], ["update-docs", ["更新 文档"]]);
});

Deno.test("a build that also publishes or leaves the project is no tool step", async () => {
  for (
    const [command, kind] of [["npm run build-and-push", "agent"], ["sudo make build", "agent"], [
      "cargo build --release",
      "tool",
    ]]
  ) {
    const { composition: { steps } } = await draft(Array(3).fill(["rebuild the image", [edit("a"), bash(command)]]));
    assert.equal(steps.at(-1).kind, kind, command);
  }
});

Deno.test("a check runs in the folder where it was learned", async () => {
  const { steps } = await draft(
    Array(3).fill((talk) => {
      talk.user("tidy the web styles");
      talk.cwd = talk.box.path("web");
      talk.calls(bash("cd web && sed -i s/a/b/ a.css"));
      talk.calls(bash("npm test"));
    }),
  );
  assert.deepEqual([steps.test.folder, steps.test.params.cmd], ["web", "npm test"]);
});

Deno.test("a push that needs permission is optional, and a report about a PR does not open one", async () => {
  using box = new Sandbox();
  const fixing = (name) => [`fix the ${name} export`, [...change(name), ...openPr()]];
  await scanned(box, [
    ...thrice(fixing),
    (talk) => talk.turn("tidy up", [edit("a")]).turn("do not push without my permission", []),
    ...["make a pr", "make a pr to fix", "ok make a pr"].map((prompt) => [prompt, openPr(" --base next")]),
  ]);
  const ids = Object.fromEntries((await patterns(box)).map(({ task_family, pattern_id }) => [task_family, pattern_id]));
  assert.equal((await draftIn(box, ids["fix-export"])).rules, undefined);
  const [{ id, rule }] = await box.json(["rules", "--proposed", "--json"]);
  assert.equal(rule, "do not push without my permission");
  await box.mo(["rules", "accept", id]);
  const [fix, pr] = [await draftIn(box, ids["fix-export"]), await draftIn(box, ids["make-a-pr"])];
  assert.deepEqual([fix.rules, fix.steps.push.optional, fix.steps.open_pr.optional], [
    undefined,
    true,
    true,
  ]);
  assert.deepEqual([pr.rules, pr.steps.push.optional], [undefined, undefined]);
  await box.mo(["propose", "--pattern-id", `${ids["make-a-pr"]}`, "--yes"]);
  const { matched } = await box.json([
    "match",
    "--text",
    "why is [shop#12](https://example.com/a/shop/pull/12) failing",
  ]);
  assert.equal(matched, null);
});

Deno.test("a rule may be short, and may be about a step", async () => {
  const { rules } = await draft(
    thrice((n) => ["commit this, don't push. Sign each commit.", [bash(`git commit -s -m ${n}`)]]),
  );
  assert.deepEqual(rules, ["don't push.", "Sign each commit."]);
});

Deno.test("a template's trigger is its opening, and an objection that keeps following a routine is its rule", async () => {
  const { triggers, rules } = await draft(
    [11, 12, 13].map((n) => (talk) =>
      talk.turn(`Fix issue #${n}.\n- Write a failing test first.`, change(`${n}.ts`)).turn("no snapshots", [])
    ),
  );
  assert.deepEqual([triggers, rules], [["fix issue"], ["Write a failing test first.", "no snapshots"]]);
});

const lockfile = [
  bash("npm install"),
  bash("git add package-lock.json"),
  bash('git commit -m "Lockfile"'),
  bash("git push"),
];

Deno.test("three requests that name one thing and run the same commands are announced, whatever their verbs", async () => {
  for (
    const prompts of [
      ["bump the lockfile and push it", "refresh the lockfile, then push", "lockfile update and push please"],
      ["regenerate the lockfile and push", "lockfile is stale, redo it and push", "sync the lockfile, push after"],
    ]
  ) {
    using box = new Sandbox();
    const notices = [];
    for (const [i, prompt] of prompts.entries()) {
      notices.push((await new Conversation(box, { day: `2026-03-0${i + 1}` }).turn(prompt, lockfile).stop()).notice);
    }
    assert.deepEqual(notices.slice(0, 2), ["", ""]);
    assert.match(notices[2], /you have done this 3 times: \w+-lockfile /);
    const { triggers, steps } = await draftIn(box);
    assert.ok(triggers.every((trigger) => trigger.includes("lockfile")), `${triggers}`);
    assert.deepEqual(Object.keys(steps), ["install", "commit", "push"]);
  }
});

Deno.test("UI bugs that share only their steps get a general name, and the briefing shows what they were", async () => {
  using box = new Sandbox();
  const bugs = [
    "The save button overlaps the footer",
    "dropdown won't close on Escape",
    "Header logo is misaligned in Safari",
  ];
  await scanned(box, bugs.map((prompt, i) => [prompt, uiFix(`src/${i}.tsx`)]));
  const { name, triggers, description } = await draftIn(box);
  assert.deepEqual([name, triggers], ["explore-edit-review", ["explore edit review workflow"]]);
  assert.doesNotMatch(description, /logo|dropdown|button/i);
  await box.mo(["propose", "--pattern-id", "1", "--yes"]);
  const line = (await new Conversation(box).start()).context.split("\n").find((line) => line.startsWith(`- ${name}: `));
  assert.ok(bugs.every((bug) => line.includes(bug)), line);
});

Deno.test("what was tacked on to some of a routine's requests does not bring it up alone", async () => {
  using box = new Sandbox();
  const prompts = [
    "make a pr",
    "make a pr, reply to discussion",
    "ok make a pr, reply to discussion",
    "make a pr to fix, reply to discussion",
  ];
  await scanned(box, prompts.map((prompt) => [prompt, [bash("git status"), ...openPr()]]));
  await box.mo(["propose", "--pattern-id", "1", "--yes"]);
  const matched = async (text) => (await box.json(["match", "--text", text])).matched;
  assert.deepEqual([await matched("reply to discussion"), await matched("make a pr and reply to it")], [
    null,
    "make-a-pr",
  ]);
});

const UNALIKE = [
  [bash("docker compose restart"), bash("npm test")],
  [edit("a.yml"), bash("terraform apply"), bash("npm test")],
  [bash("npm install"), bash('git commit -m "Pin"'), bash("git push"), bash("npm test")],
];

Deno.test("one request that was met in different ways waits for mo learn, as the user hears once", async () => {
  using box = new Sandbox();
  const notices = [];
  for (const steps of [...UNALIKE, UNALIKE[0]]) {
    notices.push((await new Conversation(box).turn("repair the staging server", steps).stop()).notice);
  }
  assert.deepEqual(notices.map(Boolean), [false, false, true, false]);
  assert.match(notices[2], /one kind of request keeps coming back.*"mo learn"/);
  const [{ status, reason }] = await patterns(box);
  assert.deepEqual([status, reason], [
    "growing",
    "its steps differed from one time to the next, so it waits for `mo learn`",
  ]);

  await scanned(box, [...UNALIKE, ...UNALIKE].map((steps) => ["tame the nightly importer", steps]));
  assert.match((await new Conversation(box).turn("hello", [edit("b.ts")]).stop()).notice, /2 kinds of request/);
});

Deno.test("three tasks about one thing, each only edited and tested, are no routine", async () => {
  using box = new Sandbox();
  await scanned(
    box,
    ["restyle the invoice", "translate the invoice", "paginate the invoice"].map((
      prompt,
    ) => [prompt, change("invoice.ts")]),
  );
  assert.deepEqual((await patterns(box)).filter(({ status }) => status === "ready"), []);
});

Deno.test("a routine that was announced stays ready when its turns drift apart", async () => {
  using box = new Sandbox();
  const talk = new Conversation(box);
  for (let i = 0; i < 3; i++) talk.turn("repair the staging server", UNALIKE[0]);
  assert.match((await talk.stop()).notice, /you have done this 3 times/);
  await scanned(box, [1, 2, 1, 2].map((n) => ["repair the staging server", UNALIKE[n]]));
  assert.deepEqual((await patterns(box)).map(({ status, count }) => [status, count]), [["ready", 7]]);
});

Deno.test("a script comes after the build that it last followed, and a fetch that nothing uses is no step", async () => {
  const run = bash("./demo.sh");
  const { steps } = await draft(
    thrice((name) => ["refresh the demo", [run, edit(name), bash("npm run build"), run, bash("git fetch origin")]]),
  );
  assert.deepEqual(Object.keys(steps), ["work", "build", "demo_sh"]);
});

Deno.test("the routine for a piece of news ends where the next work begins", async () => {
  const next = (
    name,
  ) => [bash("git checkout main"), bash("git pull"), bash(`git checkout -b ${name}`), ...change(name)];
  const { steps, shown } = await draft(thrice((name) => ["merged", next(name)]));
  assert.deepEqual([Object.keys(steps), shown.status], [["switch", "pull"], "ready"]);
});

Deno.test("no part of a vanished worktree's path is taken for a folder", async () => {
  for (const worktree of [".trees/lisbon", ".claude/worktrees/feat/login"]) {
    const { steps } = await draft(
      Array(3).fill((talk) => {
        talk.box.write(".git/HEAD", "ref: refs/heads/main\n");
        talk.cwd = talk.box.path(worktree);
        talk.turn("tidy the styles", change("a.css"));
      }),
    );
    assert.deepEqual([steps.test.folder, steps.test.params.cmd], [undefined, "npm test"], worktree);
  }
});

Deno.test("a short routine is narrow though some of its turns went one step further", async () => {
  const commit = [bash("git status"), bash('git commit -m "Work"')];
  const further = [[], [bash("git push")], [bash("npm test")], [bash("git tag v1")], []];
  assert.equal((await draft(further.map((more) => ["commit this", [...commit, ...more]]))).shown.status, "ready");
});

Deno.test("questions that name one thing are no routine, whatever was done about them", async () => {
  using box = new Sandbox();
  const prompts = [
    "why are there no snapshot tests here?",
    "can't this have snapshot tests?",
    "where are the snapshot tests?",
  ];
  await scanned(box, prompts.map((prompt) => [prompt, [...change("a.ts"), bash('git commit -m "Tests"')]]));
  assert.deepEqual((await patterns(box)).filter(({ status }) => status === "ready"), []);
});

Deno.test("requests that share only a way of working, such as by agents, are no routine", async () => {
  using box = new Sandbox();
  const prompts = [
    "fix the gaps using agent teams",
    "review the backend using agent teams",
    "port the docs using agent teams",
  ];
  await scanned(
    box,
    prompts.map((prompt) => [prompt, [agent("general-purpose", { description: prompt }), bash("npm test")]]),
  );
  assert.deepEqual((await patterns(box)).filter(({ status }) => status === "ready"), []);
});

Deno.test("what every request came to is a step, whatever each called it, under a name that says what is done", async () => {
  const deploying = [bash("npm run build"), bash("./scripts/deploy.sh staging")];
  const resetting = [bash("npx prisma migrate reset"), bash("npm run seed")];
  for (
    const [prompts, uses, name] of [
      [["deploy to staging", "push this to staging", "get it onto staging"], deploying, "deploy-staging"],
      [["部署到测试环境", "发到测试环境", "上一下测试环境"], deploying, "deploy-test-environment"],
      [["重置数据库", "重建一下数据库", "把数据库清空重来"], resetting, "reset-database"],
      [["run the migrations", "apply the migration please", "migrate the db"], resetting, "run-migrations"],
    ]
  ) {
    const made = await draft(prompts.map((prompt) => [prompt, uses]));
    assert.deepEqual([made.name, made.shown.status], [name, "ready"]);
    assert.deepEqual(made.composition.steps.map(({ optional }) => optional), [undefined, undefined], name);
    assert.ok(!made.triggers.includes("测试环境"));
  }
});

Deno.test("a release keeps its version bump, and a deploy does not freeze where most of them went", async () => {
  const releasing = ["npm test", "npm version minor", "npm publish"].map(bash);
  const release = await draft(
    ["cut a release", "release 1.2", "time for a new release"].map((prompt) => [prompt, releasing]),
  );
  assert.deepEqual(Object.keys(release.steps), ["test", "npm_version", "release"]);
  const { steps } = await draft(
    ["staging", "staging", "production"].map((to) => [`deploy to ${to}`, [bash(`./deploy.sh ${to}`)]]),
  );
  assert.deepEqual(steps.deploy.commands, ["./deploy.sh <value>"]);
});

Deno.test("a noun that UI bugs happen to share is no name, and what a skill does is no step beside it", async () => {
  const bugs = ["the login page flickers", "logo is off on the home page", "settings page scrolls sideways"];
  assert.equal((await draft(bugs.map((prompt) => [prompt, uiFix("a.tsx")]))).name, "explore-edit-review");
  const skill = (skill) => ({ name: "Skill", input: { skill } });
  const { name, steps } = await draft(
    thrice((
      file,
    ) => ["finish up", [bash("npm install"), skill("tidy"), ...change(file), skill("audit"), skill("ship")]]),
  );
  assert.deepEqual([name, Object.keys(steps)], ["tidy-audit-ship", ["install", "tidy", "audit", "ship"]]);
});

Deno.test("a git command that worked in only some of the turns is not given as the usual one", async () => {
  const merges = ["main", "origin/parent-a", "main", "origin/parent-b"].map((
    ref,
  ) => [bash("git status"), bash(`git merge ${ref}`)]);
  assert.equal((await draft(merges.map((uses) => ["fix the merge conflicts", uses]))).steps.merge.commands, undefined);
});
