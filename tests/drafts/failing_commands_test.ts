import assert from "node:assert/strict";
import { setupFailures } from "../../lib/drafts/failing_commands.ts";
import { bash, edit } from "../support/conversation.ts";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";
import { HAS_TMUX, inTerminal } from "../support/terminal.ts";
import { failing, scanned } from "./support.ts";

const missing = failing("git status && pytest -q", "Exit code 127\nzsh: command not found: pytest");
const twice = ["round the totals", "trim the names"].map((
  prompt,
) => [prompt, [edit("a"), missing, bash("uv run pytest -q")]]);

async function found(items) {
  using box = new Sandbox();
  await scanned(box, items);
  return (await box.json(["review", "--json"])).failing_commands.map(({ command, worked }) => [command, worked]);
}

Deno.test("a set-up error is laid on the word that it names", () => {
  const cases = [
    ["gh auth status; python x.py", "zsh:1: command not found: python", "python"],
    ["CI=1 npm run lint -- --fix", 'npm error Missing script: "lint"', "npm run lint"],
    ["python3 -m ruff check .", "/usr/bin/python3: No module named ruff", "python3 -m ruff"],
    ["cargo nextest run", "error: no such command: `nextest`", "cargo nextest"],
    ["gh pr view 12 --json title,threads", 'Unknown JSON field: "threads"', "gh pr view --json threads"],
    ["make check", "make: *** No rule to make target 'check'.  Stop.", "make check"],
    ["rg -n x", "'rg' is not recognized as an internal or external command,", "rg"],
    ["pip install httpx", "error: externally-managed-environment", "pip install"],
    ["docker compose up", "docker: 'compose' is not a docker command.", "docker compose"],
    ["git switch main", "git: 'switch' is not a git command. See 'git --help'.", "git switch"],
    ["grep -oP x f", "grep: invalid option -- P", "grep -oP"],
    ["git log --mine", "error: unknown option `mine'", "git log --mine"],
    ["pytest --cov=src", "pytest: error: unrecognized arguments: --cov=src", "pytest --cov"],
    ["go test -fast", "flag provided but not defined: -fast", "go test -fast"],
    ["./gradlew test", "bash: ./gradlew: Permission denied", "./gradlew"],
    [".venv/bin/python x.py", "zsh: no such file or directory: .venv/bin/python", ".venv/bin/python"],
    ["python x.py", "Python was not found; run without arguments to install from the Microsoft Store", "python"],
    ["rg x", "'rg' 不是內部或外部命令、可執行的程式或批次檔。", "rg"],
    ["rg x", "rg : 无法将“rg”项识别为 cmdlet", "rg"],
    ["yarn test:unit", 'error Command "test:unit" not found.', "yarn test:unit"],
    ["make lint", "make: golangci-lint: command not found", undefined],
    ["pytest tests/cli", "AssertionError: unknown option in tests/cli", undefined],
    ["pytest", "FAILED test_auth.py::test_guest - not logged in", undefined],
    ["npm run build", "error TS2554: unexpected argument in build", undefined],
    ["docker pull shop", "shop: not found", undefined],
    ["pytest", "Error: the guest is not logged in", undefined, ["test"]],
    ["type rg", "bash: type: rg: not found", undefined],
    ["npm test", "FAIL src/a.test.ts: expected 2, got 3", undefined],
    ["pytest", "ModuleNotFoundError: No module named 'shop.cart'", undefined],
    ["cat notes.md", "cat: notes.md: No such file or directory", undefined],
  ];
  for (const [command, error, form, actions = []] of cases) {
    const [failure] = setupFailures([{
      timestamp: "",
      calls: [{ operations: actions.map((action) => ({ action })), commandLine: command, outcome: "failed", error }],
    }]);
    assert.equal(failure?.form.join(" "), form, command);
  }
});

Deno.test("a finding takes two conversations and no success since, and a red test is none", async () => {
  const red = ["fix the cart", [edit("a"), failing("npm test", "Exit code 1\nFAIL cart.test.ts")]];
  const sameDay = (talk) => twice.forEach((turn) => talk.turn(...turn));
  assert.deepEqual(
    await Promise.all(
      [twice, [sameDay], [...twice, ["try it", [edit("a"), bash("pytest")]]], [red, red, red]].map(found),
    ),
    [[["pytest", "uv run pytest"]], [], [], []],
  );
});

slowTest(
  "it shows in mo and the report, and review saves its rule only when ticked",
  { ignore: !HAS_TMUX },
  async () => {
    using box = new Sandbox();
    await scanned(box, twice);
    const line = "- `pytest` fails here (command not found: pytest). Use `uv run pytest`.";
    assert.ok((await box.mo(["status"])).stdout.includes(line));
    const { path } = await box.json(["report", "--json", "--no-open"]);
    assert.match(box.read(path), /pytest.* fails here[^]*failed in 2 conversations/);
    assert.equal((await box.mo(["review"])).code, 3);
    await using terminal = await inTerminal(box, ["review"]);
    await terminal.when(/◻ `pytest` fails here[^]*failed in 2 conversations/, "Space", "Enter");
    await terminal.when(/exit 0/);
    assert.deepEqual((await box.json(["rules", "--json"])).map(({ rule }) => `- ${rule}`), [line]);
    assert.deepEqual((await box.json(["review", "--all", "--json"])).failing_commands, []);
  },
);
