// What a program does, by its name and first arguments.

function table(rows: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(rows).flatMap(([action, names]) => names.split(" ").map((name) => [name, action])));
}

/** Programs that always do one thing. The empty action is for those that say nothing about a task. */
const BY_PROGRAM = table({
  "": "echo printf sleep export unset set pwd true false test [ [[ : date source . exit return read wait trap local " +
    "for case esac fi done function break continue shift mkdir mktemp clear whoami hostname uname printenv seq " +
    "basename dirname realpath readlink popd write-host write-output start-sleep get-location get-date out-null " +
    "foreach foreach-object where-object select-object test-path join-path try catch pop-location",
  Read: "cat head tail nl less more bat wc sed awk jq yq stat file xxd od diff cmp cut sort uniq tr column strings " +
    "md5 md5sum shasum sha256sum du df type get-content gc",
  Search: "rg grep egrep fgrep ag ack find fd ls tree dir which where locate findstr get-childitem gci select-string " +
    "sls get-command get-item",
  Edit: "tee cp mv touch ln chmod patch apply_patch copy move ren set-content add-content out-file new-item " +
    "copy-item move-item rename-item",
  Delete: "rm rmdir unlink trash del rd remove-item",
  Web: "curl wget http invoke-webrequest invoke-restmethod iwr irm",
  ps: "ps pgrep lsof top netstat ss get-process tasklist",
  kill: "kill pkill killall taskkill stop-process",
  test: "pytest jest vitest mocha ava rspec phpunit ctest tox nox unittest gotestsum cypress playwright invoke-pester",
  lint: "eslint biome ruff flake8 pylint golangci-lint staticcheck shellcheck rubocop stylelint oxlint markdownlint " +
    "actionlint swiftlint pre-commit",
  format: "prettier black isort gofmt goimports rustfmt clang-format dprint",
  typecheck: "tsc vue-tsc mypy pyright",
  build: "cmake ninja msbuild xcodebuild webpack esbuild gcc g++ clang javac rustc",
});

/** Tools whose first argument is a task or a script's name. */
const TASK_RUNNERS = new Set(
  ("npm pnpm yarn bun deno make just mise task turbo nx rake cargo go mvn mvnw gradle gradlew dotnet swift flutter " +
    "dart mix composer bundle pip pip3 uv poetry vite next astro bazel zig").split(" "),
);

/** Those whose first argument is never a project's own script. */
const OWN_SUBCOMMANDS = /^(?:npm|cargo|go|dotnet|pip3?|uv|poetry|composer|bundle|swift)$/;

const INTERPRETER = /^(?:node|python[\d.]*|py|ruby|perl|php|tsx|ts-node|bash|sh|zsh|pwsh|powershell)$/;

/** Subcommands that are nouns and take a verb, as in `gh pr create`. */
const NOUN = /^(?:(?:gh|glab|aws|gcloud|az) (?!api$)\S+|docker compose|git (?:stash|worktree))$/;

/** Flags that come before a subcommand and take a value. */
const VALUE_FLAG =
  /^(?:-[CcRnfpF]|--(?:cwd|prefix|filter|workspace|repo|git-dir|namespace|context|project|config|profile|session))$/;

const TASKS: [RegExp, string][] = [
  [/^(?:tests?|t|spec|e2e|coverage|nextest)$/, "test"],
  [/^(?:lint|clippy|vet)$/, "lint"],
  [/^(?:fmt|format)$/, "format"],
  [/^(?:typecheck|tsc|types?)$/, "typecheck"],
  [/^(?:check|verify|validate)$/, "check"],
  [/^(?:build|compile|bundle|package|assemble)$/, "build"],
  [/^(?:install|i|ci|add|sync|restore|get)$/, "install"],
  [/^(?:update|upgrade|up|outdated)$/, "upgrade"],
  [/^(?:release|publish)$/, "release"],
  [/^deploy$/, "deploy"],
];

/** The name of a program, without folder, extension or version. */
export function programName(word: string): string {
  return word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$|(?<=.)@.*$/s, "");
}

/** A secret that became part of an action's name would be past the reach of redaction. */
function takesSecret(flag: string): boolean {
  return flag.startsWith("--") && /(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|credentials?|auth|key)$/.test(flag);
}

function operands(args: string[]): string[] {
  return args.filter((arg, i) => {
    const before = args[i - 1] ?? "";
    return !arg.startsWith("-") && !VALUE_FLAG.test(before) && !takesSecret(before);
  });
}

function isSubcommand(word: string | undefined): word is string {
  return word !== undefined && /^[a-z][a-z-]{0,24}$/.test(word);
}

/** A task or script by what its name says: `test:ci` tests, and `scripts/release.sh` releases. */
function taskAction(task: string): string {
  const name = programName(task);
  if (!/^[\w.:-]{1,40}$/.test(name)) return "Run";
  const parts = name.replace(/^(?:run|do|pre)[:_-]/, "").split(/[:_.-]/);
  const known = TASKS.find(([pattern]) => pattern.test(parts[0] ?? ""))?.[1];
  return known ?? BY_PROGRAM.get(name)?.match(/^[a-z]{4,}$/)?.[0] ?? `run ${name}`;
}

function runnerAction(program: string, args: string[]): string {
  const [first, second] = operands(args);
  const isScript = /^(?:run|run-script|task)$/.test(first ?? "");
  const task = isScript ? second : first;
  if (task === undefined) return program === "make" ? "build" : program === "yarn" && !args[0] ? "install" : "Run";
  if (args.includes("-e") && /^(?:bun|deno)$/.test(program)) return "Run";
  const action = taskAction(task);
  return !isScript && OWN_SUBCOMMANDS.test(program) ? action.replace(/^run /, `${program} `) : action;
}

function gitAction(action: string, args: string[]): string {
  if (/^git (?:grep|ls-files|ls-tree)$/.test(action)) return "Search";
  if (/^git (?:rev-parse|rev-list|merge-base|remote|config|show-ref|ls-remote|for-each-ref|describe)$/.test(action)) {
    return "git status";
  }
  if (/^git (?:branch|tag)$/.test(action)) {
    if (args.some((arg) => /^(?:-[dD]|--delete)$/.test(arg))) return `${action} -d`;
    const lists = operands(args).length < 2 ||
      args.some((arg) => /^(?:-[larv]+|--list|--contains|--merged|--points-at)$/.test(arg));
    return lists ? "git status" : action;
  }
  if (/^git (?:checkout|switch)$/.test(action)) {
    return args.some((arg) => /^-[bBc]$/.test(arg)) ? "git branch" : "git checkout";
  }
  return action;
}

/** The action of one program with its arguments. Empty if it says nothing about the task, as with `echo`. */
export function programAction(word: string, args: string[]): string {
  const program = programName(word);
  if (/^(?:sed|perl)$/.test(program) && args.some((arg) => /^-[a-zA-Z]{0,3}i|^--in-place/.test(arg))) return "Edit";
  const fixed = BY_PROGRAM.get(program);
  if (fixed !== undefined) return fixed;
  if (!/^[\w][\w.+-]{0,39}$/.test(program)) return "";
  if (args.includes("--help") || args[0] === "--version" || args[0] === "help") return "Read";
  if (TASK_RUNNERS.has(program)) return runnerAction(program, args);
  if (INTERPRETER.test(program)) {
    if (args.includes("--test")) return "test";
    const script = args.some((arg) => /^-[cep]$|^--eval$/.test(arg)) ? undefined : operands(args)[0];
    return script ? taskAction(script) : "Run";
  }
  if (/\.(?:sh|ps1|py|[mc]?[jt]s)$/.test(program)) return taskAction(program);
  const [first, second] = operands(program === "redis-cli" ? args.filter((_, i) => args[i - 1] !== "-a") : args);
  let action = isSubcommand(first) ? `${program} ${first}` : program;
  if (NOUN.test(action) && isSubcommand(second)) action += ` ${second}`;
  return program === "git" ? gitAction(action, args) : action;
}
