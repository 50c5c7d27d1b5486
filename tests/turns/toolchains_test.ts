import assert from "node:assert/strict";
import { changesSomething, deliveryOf, doesJobOf, isHardToUndo, isQuerying } from "../../lib/turns/action_kinds.ts";
import { mcpAction } from "../../lib/turns/call_reading.ts";
import { shellOperations } from "../../lib/turns/shell/actions.ts";

const brief = (operations) =>
  operations.map(({ words: _w, folder: _f, layers: _l, input: _i, output: _o, isRemote: _r, ...rest }) => rest);
const actionsOf = (line, dialect = "sh") => shellOperations(line, dialect).map(({ action }) => action).join(", ");

/** Each key is what all its lines, which ` ¦ ` or a line break separates, must come to. */
function assertNamed(table, dialect = "sh") {
  const wrong = Object.entries(table).flatMap(([wanted, lines]) =>
    linesOf(lines).filter((line) => actionsOf(line, dialect) !== wanted)
      .map((line) => `${line}: "${actionsOf(line, dialect)}", not "${wanted}"`)
  );
  assert.deepEqual(wrong, []);
}

const linesOf = (text) => text.split(/ ¦ |\n\s*/);

const LAUNCHED_TESTS = `uv run --extra dev pytest ¦ uv run --with ruff --python 3.12 pytest -x ¦ corepack pnpm test
  uv --directory api run --frozen python -m pytest ¦ poetry run pytest ¦ pdm run test ¦ hatch run test:unit
  conda run -n ml pytest ¦ python -X dev -m unittest ¦ coverage run -m pytest ¦ mise exec node@22 -- npm test
  mise x -- go test ./... ¦ asdf exec mix test ¦ rbenv exec bundle exec rspec ¦ rustup run nightly cargo test
  docker exec -it -u app web pytest ¦ docker run --rm -v "$PWD":/src -w /src node npm test ¦ rtk test cargo test
  podman run --platform linux/amd64 --rm golang:1.23 go test ./... ¦ docker-compose run --rm web rails test
  docker compose -f ci.yml --profile dev exec -T php composer test ¦ kubectl -n dev exec api-0 -c app -- pytest
  docker exec web sh -c 'cd /app && npm test' ¦ nix develop .#ci -c cargo test ¦ nix-shell -p go --run 'go test'
  devbox run test ¦ devbox run -- pytest ¦ sudo -u ci env -u HOME A=1 time -p timeout -s KILL 5m make test
  wsl -d Ubuntu -e bash -lc "cargo test" ¦ wsl --cd /src -- go test ¦ ssh -p 22 builder 'cd app; cargo test'
  pixi run -e dev test ¦ stdbuf -oL pytest ¦ vagrant ssh -c 'cd /app && rake test' ¦ cargo miri test
  pnpm --filter web exec vitest run ¦ npx --yes -p jest@29 jest ¦ yarn vitest ¦ direnv exec . pytest ¦ rtk pytest`;

const UNHEARD_OF = `zorp npm test ¦ zorp --quiet cargo test ¦ zorp exec staging -- pytest ¦ zorp 3 go test ./...
  zorp run -e ci uv run pytest ¦ ./bin/with-db.sh bundle exec rspec ¦ zorp blip php artisan test ¦ zorp pytest
  zorp -c "npm test" ¦ zorp prod.env bash -c 'make test' ¦ docker exec web zorp pytest ¦ zorp ./gradlew test`;

Deno.test("a command is seen through launchers, version managers and containers", () =>
  assertNamed({
    test: LAUNCHED_TESTS,
    "git push": "rtk git push ¦ command git push ¦ zorp git push origin main",
    Search: "command -v go ¦ rtk ls src ¦ docker compose exec web ls /app",
    "docker run": "docker run -d -p 80:80 nginx ¦ docker run --rm tool serve --port 1",
    "vercel deploy": "npx vercel@latest deploy ¦ vercel --prod ¦ zorp run -- vercel deploy",
    Run: "uv run --with requests python -c 'print(1)'",
  }));

Deno.test("an unknown word before a well-known command is a launcher", () => assertNamed({ test: UNHEARD_OF }));

Deno.test("a command's name as an argument makes no launcher", () =>
  assertNamed({
    "zorp install": "zorp install pytest ¦ zorp install git lfs",
    zorp: "zorp --linter ruff ¦ zorp make dinner ¦ zorp 'npm test' ¦ zorp --lang go",
    "brew install": "brew install make",
    install: "uv add --dev pytest ¦ uv pip install ruff ¦ python -m pip install mypy",
    Read: "man git push ¦ pytest --version ¦ rustc -Vv ¦ pytest --collect-only",
    "": "echo git push",
  }));

Deno.test("a launched command keeps its whole line", () => {
  for (const line of [...linesOf(LAUNCHED_TESTS), ...linesOf(UNHEARD_OF)]) {
    assert.deepEqual(brief(shellOperations(line, "sh")), [{ action: "test", command: line }]);
  }
});

Deno.test("a container's files and folders are not the project's", () =>
  assert.deepEqual(brief(shellOperations("docker exec web cat /etc/app.conf; ssh box 'cd /srv'; make", "sh")), [
    { action: "Read", hidden: true },
    { action: "build", command: "make" },
  ]));

Deno.test("the usual checks of each language are known", () =>
  assertNamed({
    test: `node --test ¦ yarn workspace web test ¦ npm -w api t ¦ nx run-many --target=test ¦ ng test ¦ tox -e py312
      python manage.py test ¦ cargo +nightly nextest run ¦ gotestsum ¦ mvn clean test ¦ ./mvnw -q -pl core -P ci test
      ./gradlew :app:testDebugUnitTest --tests Foo ¦ gradle integrationTest ¦ sbt test ¦ dotnet test App.sln
      sbt "core/testOnly *Spec" ¦ bundle exec parallel_rspec spec
      vendor/bin/pest ¦ php -d memory_limit=1G vendor/bin/phpunit ¦ composer run-script test ¦ bin/rails test:system
      rake spec ¦ time (bundle exec rake) ¦ ruby -I test test/user_test.rb ¦ swift test ¦ xcodebuild -scheme App test ¦ script/test ¦ zorp test
      make -j 4 -C api unit-test V=1 ¦ just test login ¦ mise --cd api run test:unit ¦ task api:test`,
    lint: `npx markdownlint-cli2 . ¦ yamllint . ¦ ruff check . ¦ tox -e lint ¦ go vet ./... ¦ go tool staticcheck
      ./gradlew ktlintCheck ¦ mvn checkstyle:check ¦ vendor/bin/phpstan analyse ¦ php -l a.php ¦ bundle exec rubocop
      swiftlint ¦ bash -n release.sh ¦ next lint`,
    format: `ruff format . ¦ pnpm biome format ¦ cargo fmt --check ¦ gofumpt -w . ¦ mvn spotless:apply ¦ dotnet format
      ./gradlew spotlessApply ¦ vendor/bin/pint ¦ swift format . ¦ npm run check:format ¦ terraform fmt`,
    typecheck: "npm run type-check ¦ pnpm check-types ¦ uvx ty check ¦ cargo check ¦ deno check a.ts ¦ srb tc",
    build: `python -m build ¦ uv build ¦ cargo +nightly-2025-01-01 build ¦ cargo test --no-run ¦ mvn clean install
      gradle build -x test ¦ ./gradlew assembleRelease ¦ dotnet publish -c Release ¦ swift build ¦ just build release`,
    check: "make ci ¦ npm run quality ¦ mvn verify ¦ ./gradlew check",
  }));

Deno.test("a runner that is given several tasks does each", () =>
  assertNamed({
    "lint, test": "make clean lint test ¦ just lint test ¦ mise run lint ::: test ¦ turbo run lint web#test",
    "test, build": "mvn clean test package",
    "run db:migrate, test": "rake db:migrate spec",
  }));

Deno.test("a task is not taken for what its name only resembles", () =>
  assertNamed({
    "run up": "make up",
    "run sync-translations": "npm run sync-translations",
    "run release-notes": "pnpm release-notes",
    "run generate-types": "bun run generate-types",
    "playwright install": "npx playwright install",
    "cargo run": "cargo run -- test",
    "git tag": "git tag -a v1 -m one",
    "release --dry-run": "npm publish --dry-run ¦ make -n release",
    "git push --dry-run": "git push -n",
  }));

Deno.test("a name holds no value that belongs to one occasion", () =>
  assertNamed({
    ssh: "ssh staging ¦ ssh staging reboot",
    psql: "psql shop",
    zorp: "zorp opensesame ¦ zorp --output line ¦ zorp -p delete ¦ zorp fix-login-page",
    "zorp login": "zorp login opensesame",
    "zorp session list": "zorp session list",
    Run: `python3 /tmp/check-names.py ¦ "$SCRATCH/app.exe" print ¦ node fix-20250301.js ¦ $bin start
      npm run a1b2c3d4e5 ¦ python - notes.md`,
  }));

Deno.test("a script in a project that lies in a temporary folder keeps its name", () =>
  assert.equal(shellOperations("python /tmp/app/tools/seed.py", "sh", { cwd: "/tmp/app" })[0].action, "run seed.py"));

Deno.test("the shell's own syntax gives no actions", () =>
  assertNamed({
    "git push": `names=(one "two three"); git push ¦ note=$'it\\'s; done'; git push ¦ [[ -f a && b == c ]] && git push
      case $x in one|two) git push;; three) ;; esac ¦ ship() { git push; }; ship ¦ ((n++)); git push
      out=$(git push 2>&1); sha=$(git rev-parse HEAD)`,
    "git apply": "git diff | git apply -R",
  }));

Deno.test("PowerShell's expressions give no actions, and its commands do", () => {
  assertNamed({
    "": `$name = 'deploy' ¦ $env:MODE = "one" ¦ $map = @{ first = 1; 'a.md' = @('x', 'y') } ¦ Resolve-Path $f
      foreach ($f in $files) { $f -match 'word' } ¦ $rows | Sort-Object -Unique | Format-List`,
    test: `$out = dotnet test ¦ if ($ok) {npm test} ¦ .\\gradlew.bat test ¦ & "$env:VENV\\Scripts\\python.exe" -m pytest
      py -3.12 -m pytest ¦ cmd /c "npm test" ¦ Invoke-Pester ¦ wsl.exe -e sh -c 'go test ./...'
      powershell -ExecutionPolicy Bypass -File .\\scripts\\test.ps1`,
    "git stash pop": "git stash pop stash@{0}",
  }, "powershell");
  const line = "& 'C:\\Program Files\\nodejs\\npm.cmd' test";
  assert.equal(shellOperations(line, "powershell")[0].command, line);
});

Deno.test("a raw API request that writes is told from one that reads", () => {
  assertNamed({
    "gh api":
      `gh api repos/a/b/pulls ¦ gh api -X GET search/issues -f q=bug ¦ gh api graphql -f query='{ viewer { id } }'`,
    "gh api post": `gh api repos/a/b/issues/1/comments -f body='try -X GET here'
      gh api graphql -f query='mutation { close }'`,
    "gh api patch": "gh api repos/a/b/pulls/1 --method=PATCH -f title=x",
    "glab api delete": "glab api -XDELETE projects/1/labels/2",
    "gh pr merge": "gh api -X PUT repos/a/b/pulls/12/merge",
    "gh pr create": "gh api repos/a/b/pulls -f head=topic -f base=main",
  });
  assert.deepEqual(["gh api", "gh api post"].map(changesSomething), [false, true]);
  assert.ok(isHardToUndo("gh api delete"));
});

Deno.test("an MCP tool's name holds no server id", () => {
  assert.equal(mcpAction("mcp__3f2a9c1b-0d4e-4f6a-8b7c-1e2d3c4b5a69__list_issues"), "mcp.list_issues");
  assert.equal(mcpAction("mcp__apps__github___fetch_pr"), "apps.github_fetch_pr");
});

Deno.test("a delivery is known whichever tool makes it", () => {
  const table = {
    commit: "git commit -m x ¦ jj commit",
    push: "git push ¦ docker push app ¦ jj git push",
    merge: "gh pr merge 1 ¦ git merge topic",
    release: "cargo publish ¦ gh release create v1 ¦ twine upload dist/* ¦ dotnet nuget push a ¦ npx changeset publish",
    deploy: "fly deploy ¦ npm run deploy:prod ¦ make docs-deploy ¦ terraform apply ¦ kubectl apply -f a.yml",
    undefined: `git stash push ¦ git merge --abort ¦ git merge-base a b ¦ gh release view ¦ npm publish --dry-run
      npm run release:notes ¦ dotnet publish ¦ terraform plan ¦ cargo build --release ¦ git commit-tree a`,
  };
  for (const [wanted, lines] of Object.entries(table)) {
    for (const line of linesOf(lines)) assert.equal(String(deliveryOf(actionsOf(line))), wanted, line);
  }
  assert.equal(deliveryOf("github.merge_pull_request"), "merge");
  assert.equal(deliveryOf("github.get_commit"), undefined);
});

Deno.test("deliveries and deletions are hard to undo, and checks and questions are not", () => {
  for (const action of ["git push", "Delete", "terraform destroy", "run db:migrate", "git branch -d"]) {
    assert.ok(isHardToUndo(action), action);
  }
  for (const action of ["test", "install", "gh pr view", "git add", "git push --dry-run", "Skill(commit)"]) {
    assert.ok(!isHardToUndo(action), action);
  }
});

Deno.test("a tool's first verb tells a question from a change", () => {
  for (const action of ["gh run view", "tmux capture-pane", "ide.getDiagnostics"]) {
    assert.ok(isQuerying(action), action);
  }
  for (const action of ["jira.update_status", "gh workflow run", "run list"]) {
    assert.ok(changesSomething(action), action);
  }
});

Deno.test("one action does the job of another, may do, or does not", () => {
  for (
    const [seen, wanted, answer] of [
      ["test", "test", "yes"],
      ["github.create_pull_request", "gh pr create", "yes"],
      ["github.create_pull_request_review", "gh pr create", "no"],
      ["check", "lint", "maybe"],
      ["build", "typecheck", "maybe"],
      ["fly deploy", "deploy", "maybe"],
      ["typecheck", "test", "no"],
      ["release --dry-run", "release", "no"],
    ]
  ) assert.equal(doesJobOf(seen, wanted), answer, `${seen} for ${wanted}`);
});
