// The programs that are known by name, and how their arguments are laid out.

/** Turns rows of names, each under what they share, into a map from the name. */
export function byName<Value>(rows: [Value, string][], separator = " "): Map<string, Value> {
  return new Map(rows.flatMap(([value, names]) => names.split(separator).map((name) => [name, value])));
}

/** Programs that do one thing. The empty action is for those that say nothing about a task. */
const USUAL_ACTION: ReadonlyMap<string, string> = byName([
  [
    "",
    "echo printf sleep export unset set pwd true false test [ [[ : date source . exit return read wait trap local " +
    "for case esac fi done function break continue shift mkdir mktemp clear whoami hostname uname printenv seq " +
    "basename dirname realpath readlink popd env eval exec yes jobs disown declare readonly alias shopt ulimit umask " +
    "id time sudo nproc expr let mapfile cygpath wslpath deactivate write-host write-output start-sleep get-location get-date " +
    "out-null foreach foreach-object where-object select-object test-path join-path try catch finally param throw " +
    "switch elseif select pop-location import-module new-object",
  ],
  [
    "Read",
    "cat head tail nl less more bat wc sed awk jq yq stat file xxd od diff cmp cut sort uniq tr column strings " +
    "md5 md5sum shasum sha256sum du df type get-content gc comm paste tac zcat base64 hexdump objdump readelf nm " +
    "col rev fold ldd otool man tldr json.tool",
  ],
  [
    "Search",
    "rg grep egrep fgrep ag ack find fd ls eza tree dir which whereis where locate findstr get-childitem gci " +
    "select-string sls get-command get-item ast-grep",
  ],
  [
    "Edit",
    "tee cp mv touch ln chmod chown patch apply_patch copy move ren set-content add-content out-file new-item " +
    "copy-item move-item rename-item",
  ],
  ["Delete", "rm rmdir unlink trash del rd remove-item"],
  ["Web", "curl wget http invoke-webrequest invoke-restmethod iwr irm"],
  ["ps", "ps pgrep lsof top netstat ss get-process tasklist"],
  ["kill", "kill pkill killall taskkill stop-process"],
  [
    "test",
    "jest vitest mocha ava jasmine karma cypress playwright pytest py.test unittest doctest nose2 behave tox nox " +
    "gotestsum ginkgo cargo-nextest vstest.console phpunit pest paratest behat codecept phpspec rspec cucumber " +
    "parallel_rspec xctest ctest bats invoke-pester",
  ],
  [
    "lint",
    "eslint biome oxlint stylelint knip ruff flake8 pylint pyflakes pycodestyle bandit golangci-lint staticcheck " +
    "revive fieldalignment modernize govulncheck gosec cargo-clippy ktlint detekt checkstyle pmd phpcs phpstan psalm phpmd rubocop " +
    "standardrb brakeman swiftlint clang-tidy cppcheck shellcheck markdownlint actionlint vale codespell semgrep " +
    "pre-commit prek invoke-scriptanalyzer",
  ],
  [
    "format",
    "prettier dprint oxfmt black isort yapf autopep8 gofmt gofumpt goimports rustfmt ktfmt google-java-format " +
    "scalafmt csharpier dotnet-format php-cs-fixer phpcbf pint rufo swiftformat swift-format clang-format shfmt " +
    "stylua nixfmt treefmt invoke-formatter",
  ],
  ["typecheck", "tsc tsgo vue-tsc svelte-check mypy dmypy pyright basedpyright pyrefly pyre ty srb steep"],
  [
    "build",
    "cmake ninja msbuild xcodebuild webpack esbuild rollup tsup gcc g++ clang clang++ javac kotlinc rustc swiftc " +
    "sphinx-build",
  ],
  ["release", "semantic-release release-it publish-module"],
]);

/**
 * How a tool takes the project's tasks. `targets`: each operand is one. `task`: the first is, and the rest may be its
 * arguments. `scripts`: the first is, unless it is a subcommand. `run`: only after the subcommand `run`.
 */
export type TaskStyle = "targets" | "task" | "scripts" | "run";

export const TASK_RUNNERS: ReadonlyMap<string, TaskStyle> = byName<TaskStyle>([
  ["targets", "make gmake nmake mingw32-make mvn mvnw mvnd gradle gradlew ant sbt rake task turbo run-s run-p"],
  [
    "task",
    "just nx lerna moon poe invoke mage lein mix rails artisan console manage.py django-admin setup.py fastlane",
  ],
  ["task", "gulp grunt ng vite next nuxt astro bazel bazelisk zig invoke-build"],
  ["scripts", "pnpm yarn bun deno composer"],
  ["run", "npm cargo cross go dotnet swift flutter dart bundle gem pip pip3 uv poetry pdm pipenv hatch rye pixi"],
  ["run", "mise devbox"],
]);

/** Tools whose first operand is always a subcommand, whatever the word. */
export const HAS_SUBCOMMANDS: ReadonlySet<string> = new Set(
  ("git jj hg svn gh glab docker podman docker-compose podman-compose kubectl helm terraform tofu pulumi aws gcloud " +
    "az brew apt apt-get dnf nix rustup systemctl tmux").split(" "),
);

/** Programs whose operands are only ever values: hosts, databases, files. */
export const TAKES_VALUES: ReadonlySet<string> = new Set(
  "ssh scp sftp rsync ping dig nc psql mysql mariadb mongosh sqlite3 createdb dropdb tar zip unzip open xdg-open code"
    .split(" "),
);

export const SHELL = /^(?:(?:ba|z|da|k|a)?sh|fish)$/;
export const INTERPRETER =
  /^(?:node|python[\d.]*|py|ruby|perl|php|lua|tsx|ts-node|(?:ba|z|da|k|a)?sh|fish|pwsh|powershell|cmd)$/;
export const SCRIPT_FILE = /\.(?:sh|bash|zsh|ps1|py|rb|pl|php|lua|go|[mc]?[jt]sx?)$/i;

/** Flags that come before a subcommand or a task and take a value. */
const VALUE_FLAG = new RegExp(
  "^(?:-[CcRnfpFHo]|-pl|--(?:cwd|cd|dir|directory|prefix|filter|scope|workspace|repo|git-dir|work-tree|namespace|" +
    "context|kubeconfig|project(?:-\\w+)?|config|profile|session|file|justfile|taskfile|env(?:-file)?|host|user|" +
    "region|output|color|manifest-path|working-dir|python))$",
);

/** The name of a program, without folder, extension or version. */
export function programName(word: string): string {
  return word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase()
    .replace(/\.(?:exe|cmd|bat|phar)$|(?<=.)@.*$/s, "");
}

/** What a program usually does. One that is not listed may say so in its name, as `yamllint` does. */
export function usualAction(program: string): string | undefined {
  return USUAL_ACTION.get(program) ?? (/^[a-z-]{2,20}lint(?:-cli\d?)?$/.test(program) ? "lint" : undefined);
}

/** A secret that became part of an action's name would be past the reach of redaction. */
function takesSecret(flag: string): boolean {
  return flag.startsWith("-") &&
    /(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|credentials?|auth|key)$/i.test(flag);
}

/** The places of the arguments that are no flag, flag's value or setting. `valued` matches more flags with a value. */
export function operandPlaces(args: string[], valued?: RegExp): number[] {
  return args.flatMap((arg, i) => {
    const before = args[i - 1] ?? "";
    const isValue = VALUE_FLAG.test(before) || takesSecret(before) || valued?.test(before);
    return isValue || /^(?:[-+]|[\w.]+=|\d+$|$)/.test(arg) ? [] : [i];
  });
}

export function operands(args: string[], valued?: RegExp): string[] {
  return operandPlaces(args, valued).map((place) => args[place] ?? "");
}
