import assert from "node:assert/strict";
import { shellOperations } from "../../lib/turns/shell/actions.ts";

const brief = (operations) =>
  operations.map(({ words: _w, folder: _f, layers: _l, input: _i, output: _o, isRemote: _r, ...rest }) => rest);
function assertActions(dialect, table: Record<string, string>) {
  for (const [line, wanted] of Object.entries(table)) {
    assert.equal(shellOperations(line, dialect).map(({ action }) => action).join(", "), wanted, line);
  }
}

Deno.test("a shell command is named by what it does", () =>
  assertActions("sh", {
    "cat a b": "Read",
    "nl -ba f.ts | sed -n '1,20p'": "Read",
    "rg x 2>/dev/null": "Search",
    "git grep -n x": "Search",
    "sed -i s/a/b/ f.ts": "Edit",
    "echo hi > note.txt": "Edit",
    "rm -rf build": "Delete",
    "git -C repo commit -m 'a && b'": "git commit",
    "git branch --show-current": "git status",
    "git checkout -b topic": "git branch",
    "git branch -D old": "git branch -d",
    "gh pr create --title x": "gh pr create",
    "gh api repos/a/b": "gh api",
    "docker compose up -d": "docker compose up",
    "npm view left-pad": "npm view",
    "npm run dev": "run dev",
    "./scripts/release.sh": "release",
    "python3 -c 'print(1)'": "Run",
  }));

Deno.test("tests and checks are the same action in every ecosystem", () => {
  const tests = "npm test|pnpm run test:unit|make test|cargo test|go test ./...|python -m pytest -q|uv run pytest|" +
    "npx vitest run|deno task test|./gradlew test|bundle exec rspec|CI=1 timeout 60 yarn test|bash -lc 'mvn test'|" +
    "secrets run --env ci -- npm test";
  assertActions("sh", Object.fromEntries(tests.split("|").map((line) => [line, "test"])));
  assertActions("sh", {
    "cargo clippy": "lint",
    "npx tsc --noEmit": "typecheck",
    "deno fmt": "format",
    "make": "build",
  });
});

Deno.test("a line is split at unquoted operators, and a pipeline goes by its main stage", () =>
  assertActions("sh", {
    "cd src && npm test 2>&1 | tail -5; git status || true": "test, git status",
    "cat list | xargs rm": "Delete",
    "cat a; cat b": "Read",
    "for f in a b; do git add $f; done": "git add",
    "# a comment && git push\nls": "Search",
    "git add . \\\n  && git push": "git add, git push",
    "sleep 5; echo done": "",
  }));

Deno.test("the text of a here-document is neither run nor kept", () => {
  const line =
    'git commit -m "$(cat <<\'EOF\'\nFix a) the "bug"\n\ngit push\nEOF\n)" && gh pr create --body-file - <<END\nrm -rf x\nEND\ngit log';
  assert.deepEqual(brief(shellOperations(line, "sh")), [
    { action: "git commit", command: 'git commit -m "…"', hidden: true },
    { action: "gh pr create", command: "gh pr create --body-file - < …", hidden: true },
    { action: "git log", command: "git log" },
  ]);
});

Deno.test("PowerShell gives the same actions", () =>
  assertActions("powershell", {
    "Get-Content .\\src\\a.ts | Select-Object -First 5": "Read",
    "Get-ChildItem -Recurse | Select-String foo": "Search",
    "Set-Content a.txt @'\ngit push\n'@": "Edit",
    "$env:CI = '1'; npm.cmd test": "test",
    '& \'C:\\Program Files\\Git\\git.exe\' commit -m "a`"b"; git push 2>$null': "git commit, git push",
    "Remove-Item x": "Delete",
    'pwsh -NoProfile -Command "dotnet build"': "build",
  }));

Deno.test("a command keeps the folder that it needs, and loses the project's own", () => {
  const command = (line) => shellOperations(line, "sh", { cwd: "/home/user/app" })[0].command;
  assert.equal(command("cd /home/user/app && npm test | tail"), "npm test");
  assert.equal(command("cd /home/user/app/web && npm test"), "cd web && npm test");
});

Deno.test("a command keeps the folder that it really ran in", () => {
  const commands = (line, place = { cwd: "/app" }, dialect = "sh") =>
    shellOperations(line, dialect, place).map(({ command }) => command).join("; ");
  const table = {
    "cd web && npm test && cd .. && make": "cd web && npm test; make",
    "cd web; cd src; npm test; cd -; make": "cd web/src && npm test; cd web && make",
    "(cd web && npm test) && (cd api && npm test); make": "cd web && npm test; cd api && npm test; make",
    "pushd web; npm test; popd; make": "cd web && npm test; make",
    "bash -c 'cd web && npm test'; make": "cd web && npm test; make",
    "cd 'app/(auth)' && make": 'cd "app/(auth)" && make',
    "cd '`id`' && make": "cd … && make",
    "cd && make": "cd ~ && make",
    "cd ../other && make": "cd ../other && make",
  };
  for (const [line, wanted] of Object.entries(table)) assert.equal(commands(line), wanted, line);
  assert.equal(commands("npm test; git push", { cwd: "/app", ranIn: "/app/web" }), "cd web && npm test; git push");
  assert.equal(commands("make", { cwd: "/app", ranIn: "/app/.claude/worktrees/one" }), "make");
  for (const folder of ["/c/Users/Li/app/Web", "'c:\\users\\li\\app\\Web'"]) {
    assert.equal(commands(`cd ${folder} && make`, { cwd: "C:\\Users\\Li\\app" }), "cd Web && make");
  }
});

Deno.test("a password never becomes part of an action's name", () =>
  assertActions("sh", {
    "redis-cli -a opensesame flushall": "redis-cli flushall",
    "vercel --token opensesame deploy": "vercel deploy",
    "mongosh --password opensesame": "mongosh",
  }));

Deno.test("a substitution runs, and a rehearsal or a listing checks nothing", () =>
  assertActions("sh", {
    "echo $(git push)": "git push",
    'echo "it said `npm test`"': "test",
    "echo '$(git push)' \"\\$(git push)\" $((1 + 2))": "",
    "cd $(go env GOPATH) && ls": "Search",
    "make -n test": "Read",
    "just --dry-run lint": "Read",
    "playwright test --list": "Read",
    "go test -list . ./...": "Read",
    "npx vitest list": "Read",
    "pytest -n 4": "test",
    "clang-format --dry-run a.c": "format",
    [`cat > a.ts <<E\n${"x\n".repeat(30_000)}E\ngit push`]: "Edit, git push",
  }));
