// Names what one program does with its arguments. A name holds only words that come again: never a value.
import { deliveryOf, DRY_RUN, isChecking, RAW_API } from "../action_kinds.ts";
import { isSubject, isVerb } from "../verbs.ts";
import {
  HAS_SUBCOMMANDS,
  INTERPRETER,
  operands,
  programName,
  SCRIPT_FILE,
  SHELL,
  TAKES_VALUES,
  TASK_RUNNERS,
  usualAction,
} from "./programs.ts";
import { isLastingName, isScratch, runnerActions, taskAction, taskKind } from "./tasks.ts";

/** Subcommands that are nouns and take a verb, as in `gh pr create`. */
const NOUN = new RegExp(
  "^(?:(?:gh|glab|aws|gcloud|az) (?!api$)\\S+|(?:docker|podman) (?:compose|buildx|image|container|volume|system)|" +
    "git (?:stash|worktree|submodule)|kubectl (?:rollout|config)|nix flake|jj git)$",
);

const GIT_QUERY = new RegExp(
  "^git (?:rev-parse|rev-list|merge-base|merge-tree|remote|config|show-ref|ls-remote|for-each-ref|describe|" +
    "symbolic-ref|count-objects|fsck|verify-\\w+|name-rev)$",
);

function has(args: string[], pattern: RegExp): boolean {
  return args.some((arg) => pattern.test(arg));
}

function gitAction(action: string, args: string[]): string {
  if (/^git (?:grep|ls-files|ls-tree)$/.test(action)) return "Search";
  if (GIT_QUERY.test(action)) return "git status";
  if (/^git (?:diff-\w+|range-diff)$/.test(action)) return "git diff";
  if (/^git (?:shortlog|cherry)$/.test(action)) return "git log";
  if (action === "git stash push") return "git stash";
  if (action === "git merge" && args.includes("--abort")) return "git reset";
  if (/^git (?:branch|tag)$/.test(action)) {
    if (has(args, /^(?:-[dD]|--delete)$/)) return `${action} -d`;
    const listing = action === "git tag" ? /^-[ln]$/ : /^-[larv]+$/;
    const lists = operands(args).length < 2 || has(args, listing) ||
      has(args, /^--(?:list|sort|format|(?:no-)?(?:contains|merged)|points-at)$/);
    return lists ? "git status" : action;
  }
  if (/^git (?:checkout|switch)$/.test(action)) return has(args, /^-[bBc]$/) ? "git branch" : "git checkout";
  return action;
}

/** Requests to GitHub that have a command of their own. */
const ENDPOINTS: [RegExp, string][] = [
  [/^put \S*\/pulls\/[^/]+\/merge$/, "gh pr merge"],
  [/^post \S*\/pulls$/, "gh pr create"],
  [/^post \S*\/releases$/, "gh release create"],
];

/** A raw request goes by its method, unless it only reads. Fields make it a POST, which GraphQL uses for reading too. */
function apiAction(action: string, args: string[]): string {
  const method = /(?:^| )(?:-X ?|--method[ =])(get|head|post|put|patch|delete)(?: |$)/i
    .exec(args.filter((arg) => !arg.includes(" ")).join(" "))?.[1]?.toLowerCase() ??
    (has(args, /^(?:-[fF]|--(?:raw-)?field|--input)/) ? "post" : "get");
  const reads = args.includes("graphql") ? !has(args, /query=\s*mutation\b/) : method === "get" || method === "head";
  if (reads) return action;
  const [, named] = ENDPOINTS.find(([request]) => args.some((arg) => request.test(`${method} ${arg}`))) ?? [];
  return action === "gh api" && named ? named : `${action} ${method}`;
}

/** The subcommand of a tool that is known to have them. */
function knownToolAction(program: string, args: string[]): string {
  const [tool = "", ...path] = program.split(/-(?=compose$)/);
  const [first = "", second = ""] = [...path, ...operands(args)];
  const isWord = (word: string): boolean => /^[a-z][a-z\d-]{0,24}$/.test(word) && isLastingName(word);
  let action = isWord(first) ? `${tool} ${first}` : tool;
  if (isWord(second) && (NOUN.test(action) || (tool !== "git" && isSubject(first) && isVerb(second)))) {
    action += ` ${second}`;
  }
  if (tool === "git") return gitAction(action, args);
  if (RAW_API.test(action)) return apiAction(action, args);
  return /^(?:terraform fmt|tofu fmt|nix fmt|helm lint|nix build)$/.test(action) ? taskAction(first) : action;
}

/** Any other program's operand may be a name or a password, so only the words that tools are driven with are kept. */
function otherToolAction(program: string, args: string[]): string {
  const [first = "", second = ""] = operands(args, /^-[aPku]$/);
  const isCommand = (word: string): boolean => isVerb(word.replace(/-[a-z]{2,10}$/, ""));
  if (/^(?:test|lint|fmt|typecheck|build)$/.test(first)) return taskAction(first);
  if (program === "vercel" && !first && args.includes("--prod")) return "vercel deploy";
  if (isCommand(first)) return `${program} ${first}`;
  return [program, isSubject(first) && first, isVerb(second) && second].filter(Boolean).join(" ");
}

/** A checking tool does its usual job unless it is told otherwise, as by `ruff format` or `playwright install`. */
function checkingAction(program: string, usual: string, args: string[]): string {
  if (has(args, /^--(?:collect-only|co|list-?[tT]ests)$/)) return "Read";
  if (program === "xcodebuild") return has(args, /^test(?:-without-building)?$/) ? "test" : usual;
  if (program === "tox" || program === "nox") {
    const session = args.find((_, i) => /^(?:-[es]|--session)$/.test(args[i - 1] ?? ""));
    return taskKind(session ?? "") ?? usual;
  }
  const [mode = ""] = args;
  if (/^(?:format|fmt|lint)$/.test(mode)) return taskAction(mode);
  return /^(?:install|init|sync|clean|autoupdate|codegen|show-report|open)$/.test(mode) ? `${program} ${mode}` : usual;
}

function interpreterActions(program: string, args: string[]): string[] {
  const scriptAt = args.findIndex((arg, i) =>
    (arg === "-" || !arg.startsWith("-")) &&
    !/^(?:-\w*o|-[rdIWX]|--(?:import|require|loader)|-ExecutionPolicy)$/.test(args[i - 1] ?? "")
  );
  const flags = scriptAt < 0 ? args : args.slice(0, scriptAt);
  if (flags.includes("--test")) return ["test"];
  if (has(flags, SHELL.test(program) ? /^-n$/ : /^(?:--check|-l)$/)) return ["lint"];
  const script = args[scriptAt];
  const isInline = !SHELL.test(program) && has(flags, /^-[a-z]{0,2}[cep]$|^--(?:eval|print)$|^-Enc/);
  if (!script || isInline) return ["Run"];
  const name = programName(script);
  const isTool = TASK_RUNNERS.has(name) || isChecking(usualAction(name) ?? "");
  return isTool ? actionsOf(script, args.slice(scriptAt + 1)) : [taskAction(script)];
}

/** A PowerShell cmdlet says what it does in its verb. */
function cmdletAction(word: string): string | undefined {
  if (/^(?:Get|Test|Measure|Compare|Find)-[A-Z]/.test(word)) return "Read";
  return /^(?:Format|Sort|Group|Select|Convert\w*|Out|Write|Split|Resolve|Tee)-[A-Z]/.test(word) ? "" : undefined;
}

function actionsOf(word: string, args: string[]): string[] {
  const program = programName(word);
  const isOwnFile = /^[^/].*[\\/]/.test(word) || word.startsWith("./");
  if (/^(?:sed|perl)$/.test(program) && has(args, /^-[a-zA-Z]{0,3}i|^--in-place/)) return ["Edit"];
  const usual = isOwnFile && program === "test" ? "test" : usualAction(program) ?? cmdletAction(word);
  if (usual !== undefined && !isChecking(usual)) return [usual];
  if (word.startsWith("$") && !/[\\/]/.test(word)) return ["Run"];
  if (!/^(?:[a-z_]|7z)[\w.+-]*$/.test(program)) return [""];
  const asksAbout = args.length === 1 ? /^(?:--version|-h|-V|-[vV]{2}|help)$/ : /^(?:--version|help)$/;
  if (args.includes("--help") || asksAbout.test(args[0] ?? "")) return ["Read"];
  if (usual) return [checkingAction(program, usual, args)];
  if (TASK_RUNNERS.has(program)) return runnerActions(program, args);
  if (INTERPRETER.test(program)) return interpreterActions(program, args);
  if (HAS_SUBCOMMANDS.has(program)) return [knownToolAction(program, args)];
  if (TAKES_VALUES.has(program)) return [program];
  const kind = (isOwnFile || program === "build") && !isScratch(word) && taskKind(program);
  if (kind || SCRIPT_FILE.test(program)) return [kind || taskAction(word)];
  return [isScratch(word) || !isLastingName(program) ? "Run" : otherToolAction(program, args)];
}

/** The actions of one program with its arguments. There is none if it says nothing about the task, as with `echo`. */
export function programActions(word: string, args: string[]): string[] {
  const isDryRun = has(args, /^(?:--dry-?run(?:=(?!false|none)\w+)?|--just-print|-WhatIf)$/) ||
    (args.includes("-n") && /^(?:g?make|just)$|^git push$/.test(args[0] === "push" ? `${word} push` : word));
  const isListing = has(args, /^(?:--?list|--listenvs)$/) || args[0] === "list";
  return actionsOf(word, args).filter(Boolean).map((action) => {
    // A formatter's own dry run is how it checks.
    const isRehearsed = isDryRun && isChecking(action) &&
      (action === "test" || TASK_RUNNERS.get(programName(word)) === "targets" || word === "just");
    if (isRehearsed || (isListing && action === "test")) return "Read";
    return isDryRun && deliveryOf(action) ? `${action} ${DRY_RUN}` : action;
  });
}
