// Which calls a `never` refuses.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readLog } from "../../lib/system/log.ts";
import { bash, edit, hook } from "../support/conversation.ts";
import { git, hasGit, makeRepository } from "../support/git.ts";
import { Sandbox } from "../support/sandbox.ts";
import { enforce } from "./support.ts";

const powerShell = (command) => ({ name: "PowerShell", input: { command } });
const mcp = (name, input) => ({ name: `mcp__${name}`, input });

async function decide(box, use, more = {}, host = "claude") {
  const { name: tool_name, input: tool_input } = typeof use === "string" ? bash(use) : use;
  const payload = {
    hook_event_name: "PreToolUse",
    session_id: crypto.randomUUID(),
    tool_name,
    tool_input,
    cwd: box.project,
    ...more,
  };
  const { stdout } = await box.mo(["hook", "--host", host], { stdin: JSON.stringify(payload) });
  return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : "silent";
}

async function assertSplit(check, { refused = [], allowed = [], branch = "main", host = "claude", files = {} }) {
  using box = new Sandbox();
  enforce(box, { "The rule.": check }, branch);
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  const wrong = [];
  for (const use of [...refused, ...allowed]) {
    if (await decide(box, use, {}, host) !== (refused.includes(use) ? "deny" : "silent")) wrong.push(use);
  }
  assert.deepEqual([wrong, readLog(box.moHome)], [[], []], JSON.stringify(check));
}

Deno.test("a subject is found in any part of a line, in any tool that runs one, and not where it is only named", () =>
  assertSplit({ never: "npm" }, {
    refused: [
      "npm i",
      "cd web && CI=1 sudo /usr/bin/npm ci | tail",
      "for d in a b; do (cd $d; npm test); done",
      'echo "$(npm root)"',
      "bash -lc 'npm i'",
      "sh <<'S'\nnpm i\nS",
      "ls | xargs npm view",
      powerShell("Get-Date; & npm.cmd install"),
      { name: "Monitor", input: { command: "npm run dev" } },
      mcp("terminal__execute_command", { command: "npm i" }),
    ],
    allowed: [
      "pnpm i",
      "npx jest",
      "grep -r 'npm install' docs",
      "which npm; command -v npm; npm --version; npm -v",
      "cat > README.md <<'E'\nnpm install\nE",
      "git commit -m 'Drop npm; npm ci is gone'",
      "git commit -m \"$(cat <<'E'\nDrop it\n\nnpm ci && `npm test`\nE\n)\"",
      "echo npm i # then npm test",
      "pnpm add npm-run-all",
      powerShell("Set-Content a.md @'\nnpm i\n'@"),
      mcp("docs__lookup", { command: "npm i" }),
    ],
  }));

Deno.test("a subject may be a launcher, a command with no action, an action, a script or a list", async () => {
  await assertSplit({ never: ["sudo", "sleep"] }, {
    refused: ["sudo ls", "sudo sh -c 'ls'", "ls; sleep 5"],
    allowed: ["ls"],
  });
  await assertSplit({ never: "release" }, {
    refused: ["npm publish", "twine upload x"],
    allowed: ["npm publish --dry-run"],
  });
  await assertSplit({ never: "test" }, { refused: ["pytest", "npm test"], allowed: ["test -f a"] });
  await assertSplit({ never: "npm test" }, { refused: ["npm run test"], allowed: ["pytest", "npm run test:env"] });
  await assertSplit({ never: "./deploy.sh prod" }, {
    refused: ["bash bin/deploy.sh prod"],
    allowed: ["./deploy.sh dev", "cat deploy.sh"],
  });
  await assertSplit({ never: "rm -rf" }, { refused: ["rm -fr a", "rm -Rf a", "rm -r -f a"], allowed: ["rm -f a"] });
  await assertSplit({ never: "git checkout" }, {
    refused: ["git -C . checkout a"],
    allowed: ["git switch a", "git checkout --help"],
  });
  await assertSplit({ never: "cargo run" }, { refused: ["cargo run -- --help"], allowed: ["cargo run --help"] });
  await assertSplit({ never: ["prisma db push", "redis-cli", "rm"] }, {
    refused: ["pnpm prisma db push", "pnpm --filter api prisma db push", "docker exec cache redis-cli flushall"],
    allowed: ["pnpm add prisma", "pnpm rm prisma", "docker logs redis-cli"],
  });
  await assertSplit({ never: ["npm install", "git rebase", "sed -i", "git push -f"] }, {
    refused: ["npm i a", "git rebase main", "sed -i.bak s/a/b/ f", "git push --force"],
    allowed: ["git rebase --abort", "sed -n 1p f", "git push --follow-tags"],
  });
  await assertSplit({ never: "git stash" }, { refused: ["git stash -u"], allowed: ["git stash list"] });
  await assertSplit({ never: "python", without: "uv run" }, {
    refused: ["python a.py", "python3 a.py"],
    allowed: ["uv run python a.py"],
  });
  await assertSplit({ never: "mcp__linear__create_issue" }, {
    refused: [mcp("linear-server__create_issue", { title: "x" })],
    allowed: [mcp("github__create_issue", { title: "x" }), mcp("linear__list_issues", {})],
  });
});

Deno.test("a flag is a whole word of that one command, and may be bundled", async () => {
  await assertSplit({ never: "git push", with: ["--force", "-f"] }, {
    refused: ["git commit -m x && git push -uf", "git push origin main --FORCE", "git push origin +main", "git f"],
    allowed: ["git push --force-with-lease", "rm -f a && git push", "git push origin fix-f", "git push -f --dry-run"],
    files: { ".git/config": "[alias]\nf = push --force\n" },
  });
  await assertSplit({ never: "git commit", with: "--no-verify" }, {
    refused: ["git commit -nm x"],
    allowed: ["git commit -m 'Forbid --no-verify'", "git commit -m --no-verify"],
  });
  await assertSplit({ never: "git commit", without: "--signoff" }, {
    refused: ["git commit -m x"],
    allowed: ["git commit -sm x"],
  });
  await assertSplit({ never: "go test", with: "-race" }, {
    refused: ["go test -race"],
    allowed: ["go test -cover -parallel 2"],
  });
  await assertSplit({ never: "git add", with: ["-A", "."] }, { refused: ["git add ."], allowed: ["git add a.md"] });
  await assertSplit({ never: "git commit", with: "Claude" }, {
    refused: ["git commit -m 'By Claude'"],
    allowed: ["git commit -F claude.txt", "git -C .claude/worktrees/a commit -m x"],
  });
  await assertSplit({ never: "git branch", with: "-D" }, {
    refused: ["git branch -D a"],
    allowed: ["git branch -d a"],
  });
});

Deno.test("text is looked for in the command's message, wherever that comes from, and in doubt is taken to be right", async () => {
  const files = { "signed.txt": "x\n\nCo-Authored-By: A", "plain.txt": "x" };
  const signed = [
    'git commit -m x -m "co-authored-by: A"',
    "git commit -m \"$(cat <<'E'\nx\n\nCo-Authored-By: A\nE\n)\"",
    "git commit -F - <<'E'\nx\nCo-Authored-By: A\nE",
    "printf 'x\\nCo-Authored-By: A' | git commit -F -",
    "cat > plain.txt <<'E'\nCo-Authored-By: A\nE\ngit commit --file=plain.txt",
    "git commit -F signed.txt",
    powerShell("git commit -m @'\nx\nCo-Authored-By: A\n'@"),
    mcp("git__git_commit", { message: "x\nCo-Authored-By: A" }),
  ];
  const plain = [
    "git log | grep Co-Authored-By; git commit -m 'costs $5'",
    "git commit -F plain.txt",
    "git commit -m '待续……'",
  ];
  const unknown = ['git commit -m "$MESSAGE"', "git commit --amend --no-edit", "git commit -F missing.txt"];
  await assertSplit({ never: "git commit", with: "Co-Authored-By" }, {
    refused: signed,
    allowed: [...plain, ...unknown],
    files,
  });
  await assertSplit({ never: "git commit", without: "Co-Authored-By" }, {
    refused: plain,
    allowed: [...signed, ...unknown],
    files,
  });
});

Deno.test("an MCP call that does the same act counts, with its arguments for flags", async () => {
  const drafts = [
    "gh pr create -d",
    "gh api repos/a/b/pulls -F draft=true",
    mcp("github__create_pull_request", { title: "x", draft: true }),
    mcp("codex_apps__github_create_pull_request", { title: "x", isDraft: true }),
  ];
  const ready = [
    "gh pr create --draft=false --title 'No --draft'",
    mcp("github__create_pull_request", { title: "x", draft: false }),
  ];
  await assertSplit({ never: "gh pr create", with: "--draft" }, { refused: drafts, allowed: ready, host: "codex" });
  await assertSplit({ never: "gh pr create", without: "--draft" }, {
    refused: ready,
    allowed: [...drafts, "gh pr create $FLAGS"],
  });
  await assertSplit({ never: "gh pr create", branch: "release" }, {
    refused: ["gh pr create --base=release", mcp("github__create_pull_request", { base: "release" })],
    allowed: ["gh pr create --base main", "gh pr create"],
    branch: "release",
  });
});

Deno.test("the branch is the refspec's, else the one that will be checked out", async () => {
  const check = { never: "git push", branch: ["main", "release/*"] };
  await assertSplit(check, {
    refused: [
      "git push",
      "git push -u origin HEAD",
      "git checkout -- a.ts && git push",
      "git checkout a.ts && git push",
      "git push --all",
    ],
    allowed: [
      "git push origin main:spike",
      "git switch -c fix && git push",
      "glab mr checkout 3 && git push",
      "git push --tags",
      "git push origin $BRANCH",
    ],
  });
  await assertSplit(check, {
    branch: "fix",
    refused: [
      "git push origin main",
      "git push -f origin HEAD:refs/heads/main",
      "git push origin fix release/1.2",
      "git checkout main && git merge fix && git push",
      mcp("github__push_files", { branch: "main" }),
    ],
    allowed: [
      "git push",
      "git push origin maintenance",
      "git push -o main origin fix",
      "git checkout main; cd /srv/x; git push",
    ],
  });
});

Deno.test("each worktree has its own branch and its own root", { ignore: !hasGit }, async () => {
  using box = new Sandbox();
  await makeRepository(box, box.project);
  await git(box, box.project, "branch", "-M", "main");
  for (const [branch, folder] of [["a", "worktree"], ["b", "../beside"]]) {
    await git(box, box.project, "worktree", "add", "-b", branch, folder);
  }
  enforce(box, {
    "Never commit on main.": { never: "git commit", branch: "main" },
    "Leave gen alone.": { never: "Edit", path: "gen/**" },
  });
  const beside = join(box.home, "beside");
  for (
    const [use, expected, cwd = box.project] of [
      ["git commit -m x", "deny"],
      ["cd worktree && git commit -m x", "silent"],
      ["git -C ../beside commit -m x", "silent"],
      ["git worktree add new -b c && cd new && git commit -m x", "silent"],
      ["(cd worktree && ls); git commit -m x", "deny"],
      ["git commit -m x", "silent", beside],
      ["cd ../project && git commit -m x", "deny", beside],
      [edit(join(beside, "gen/a.ts")), "deny"],
      [edit(box.path("worktree/gen/a.ts")), "deny"],
    ]
  ) assert.equal(await decide(box, use, { cwd }), expected, JSON.stringify(use));
});

Deno.test("Edit is any tool that writes a file, and a shell write whose target is plain", async () => {
  const check = { never: "Edit", path: ["gen/**", "*.{lock,sum}"] };
  await assertSplit(check, {
    refused: [
      edit("gen/a.ts"),
      { name: "Write", input: { file_path: "src/../gen/new/b" } },
      mcp("filesystem__write_file", { path: "gen/a.ts" }),
      "cat >> gen/a.ts <<E\nx\nE",
      "sed -i.bak -e s/a/b/ gen/a.ts src/b.ts",
      "cd gen && echo x > Makefile",
      "node build.js > gen/a.ts",
      "echo x | tee -a src/a gen/a",
      "cp a.ts gen/",
      "mv gen/a.ts b.ts",
      "rm go.sum",
      "> gen/a.ts",
      powerShell("Set-Content -Value x -Path gen\\a.ts"),
    ],
    allowed: [
      edit("src/gen/a.ts"),
      edit("general.ts"),
      edit("/elsewhere/gen/a.ts"),
      mcp("filesystem__read_file", { path: "gen/a.ts" }),
      "cat gen/a.ts > copy.ts; sed -n 1p gen/a.ts",
      "cp gen/a.ts b.ts",
      "sed -i 's#gen/a.ts#b#' src/b.ts",
      "echo x > $OUT/a.ts",
      "cd src && touch gen/a.ts",
      "rm -rf gen && make generate",
      "rmdir gen/empty",
    ],
  });
  const patch = (...lines) => ({
    name: "apply_patch",
    input: { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
  });
  await assertSplit(check, {
    host: "codex",
    refused: [
      patch("*** Update File: a.ts", "+x", "*** Add File: gen/new.ts"),
      patch("*** Update File: a.ts", "*** Move to: gen/a.ts"),
    ],
    allowed: [patch("*** Add File: notes.md", "+*** Update File: gen/a.ts")],
  });
});

Deno.test("a refusal opens with the rule, names every broken one, and holds no secret", async () => {
  using box = new Sandbox();
  enforce(box, {
    "Never push to main.": { never: "git push", branch: "main" },
    "不要强制推送。": { never: "git push", with: "-f" },
  });
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const call = { tool_name: "Bash", tool_input: { command: `git push -f https://${secret}@example.com/a main` } };
  const { output, reason, notice } = await hook(box, { hook_event_name: "PreToolUse", session_id: "a", ...call });
  assert.match(
    reason,
    /^Never push to main\.\n.*Use another branch\.\n不要强制推送。\n.*Leave that out\.\n.*no part of it ran\. Do not work round.*ask the user/,
  );
  assert.match(notice, /^mo: stopped `git push .*Your rule: Never push to main\.\nmo：已拦下/);
  assert.doesNotMatch(JSON.stringify(output), new RegExp(secret));
  // A script may swallow the reason.
  const stdin = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "b", cwd: box.project, ...call });
  const { hookSpecificOutput: said } = await box.json(["hook", "--host", "codex"], { stdin });
  assert.deepEqual([said.permissionDecisionReason, said.additionalContext], [reason, reason]);
});

Deno.test("with no path, Edit is work on the project's own files", () =>
  assertSplit({ never: "Edit", branch: "main" }, {
    refused: [edit("a.ts"), "rm a.ts"],
    allowed: [edit(".git/info/exclude"), "npm test > test.out", "rm -rf node_modules"],
  }));
