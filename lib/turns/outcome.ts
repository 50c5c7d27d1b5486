// How a tool call ended, from what the host reported and what the output shows.
import { printable } from "../text/printable.ts";
import { deliveryOf, isChecking, isLooking, isQuerying } from "./action_kinds.ts";
import { mainOperations, type Operation, type Outcome, type ToolCall } from "./tool_call.ts";

/** What the host reported. For a shell line the status is that of its exit code, which may not tell the truth. */
export interface ToolResult {
  status: Outcome;
  output: string;
}

/** A long output is searched this far from either end. */
const SEARCHED = 20_000;
const MAX_LINE = 1000;
/** In an output of so few lines, the last is the cause whatever its words. */
const SHORT_OUTPUT = 3;

const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** The shell's own complaint, which no file that was merely printed is likely to hold at the start of a line. */
const FROM_SHELL =
  /^(?:\S*\/)?(?:(?:ba|z|da)?sh|fish|\(eval\)|env):|is not recognized as (?:an internal|a name|the name)/;

/** Something is missing or out of reach. Whatever else went wrong usually follows from it. */
const SET_UP = anyOf(
  "i",
  /command not found|: not found$|is not recognized as|no such file or directory|not found in \$?PATH/,
  /no module named|cannot find (?:module|package)|missing script|script not found|no rule to make target/,
  /is not a git command|undefined reference to/,
  /(?:unknown|unrecognized|no such|invalid|illegal|unexpected) (?:sub)?(?:command|option|flag|argument|task)/,
  /permission denied|operation not permitted|read-only file system|externally-managed|(?:is|are) not installed/,
  /connection refused|ECONNREFUSED|address already in use|could not resolve host|cannot connect to|not logged in/,
  /未找到命令|找不到命令|不是内部或外部命令|无法将.{1,80}识别为|コマンドが見つかりません/,
);

/** A line that calls itself an error, as compilers, runtimes and git write one. */
const STATED = anyOf(
  "",
  /^(?:\S{1,200}[: ] ?(?:- )?|E +|\[)?(?:[Ee]rror|ERROR|[Ff]atal|FATAL|panic)(?:\[\w+\]| [A-Z]+\d+)?[:\]]/,
  /^(?:E +|Uncaught |Caused by: )?[\w.]{0,80}(?:Error|Exception)(?: \[\w+\])?: /,
  /^npm (?:ERR!|error) |^CONFLICT |^! \[(?:remote )?rejected\]|^thread '.{1,200} panicked|^TS\d+ \[ERROR\]: /,
);

const FAILING_CHECK = /^(?:--- )?FAIL(?:ED)?\b.|^\(fail\)|^not ok |^[✗✘✖×] |^\S{1,200}:\d+:\d+:? |^\d+:\d+ +error /;
const TROUBLE =
  /\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could not|unable|not found|invalid|denied|timed out)\b|错误|失败/i;

/** Lines that say that it failed, or how the host ran it, and not why. */
const NO_CAUSE = anyOf(
  "iu",
  /^(?:error: )?exit(?:ed with)? (?:code|status):? -?\d+$|exited with (?:exit )?code|failed with exit code|ELIFECYCLE/,
  /^make(?:\[\d+\])?: \*\*\* .*Error \d+$|^npm (?:ERR!|error) (?:code|errno|syscall|path|A complete log)/,
  /^error: (?:could not compile|aborting due to|test failed, to rerun|failed to push some refs)|^Traceback |^npm (?:ERR!|error)$/,
  /^(?:npm )?warn(?:ing)?\b|^(?:hint|note|help):|^at |^[✓✔]|^ok |\b0 (?:errors?|fail)|\.\.\. ok$/,
  /^\P{L}*$/u,
);

function linesOf(output: string, isWanted: (line: string) => boolean = () => true): string[] {
  const ends = output.length > 2 * SEARCHED
    ? `${output.slice(0, SEARCHED).replace(/\n[^\n]*$/, "")}\n${output.slice(-SEARCHED).replace(/^[^\n]*/, "")}`
    : output;
  // Some programs put the cause on the line after "Error:".
  return printable(ends.replace(/^(Error:)\s+/gm, "$1 ").replaceAll("\r", "\n")).split("\n")
    .map((line) => line.slice(0, MAX_LINE).trim()).filter((line) => isWanted(line) && !NO_CAUSE.test(line));
}

/** The line that shows beyond doubt that something went wrong. */
function plainError(lines: string[]): string | undefined {
  const setUp = lines.filter((line) => SET_UP.test(line));
  return setUp.find((line) => STATED.test(line)) ?? setUp[0] ?? lines.find((line) => STATED.test(line));
}

/** The line of a failed command's output that says best why. */
function causeIn(lines: string[]): string | undefined {
  return plainError(lines) ?? lines.find((line) => FAILING_CHECK.test(line)) ??
    lines.findLast((line) => TROUBLE.test(line)) ?? (lines.length <= SHORT_OUTPUT ? lines.at(-1) : undefined);
}

/** The same, from the whole output. Undefined if no line stands out. */
export function causeOf(output: string): string | undefined {
  return causeIn(linesOf(output));
}

const ending = (outcome: Outcome, error?: string): Pick<ToolCall, "outcome" | "error"> =>
  error ? { outcome, error } : { outcome };

/** The outcome of one tool call. That of a shell line is the whole line's, since no host says which command failed. */
export function outcomeOf(
  call: ToolCall,
  { status, output }: ToolResult,
): Pick<ToolCall, "outcome" | "error"> {
  const [work, command] = [mainOperations(call), call.commandLine];
  if (status === "interrupted") return ending(status);
  if (status === "denied" || (status === "failed" && command === undefined)) return ending(status, linesOf(output)[0]);
  if (command === undefined) return ending(status);

  const doing = work.filter(({ action }) => !isLooking(action));
  const isHidden = (doing.length > 0 ? doing : work.slice(-1)).some(({ hidden }) => hidden);
  if (status === "ok" && !isHidden) return ending(status);
  const ofShell = (line: string): boolean => FROM_SHELL.test(line) && SET_UP.test(line);
  // A command that prints files or logs may show errors that are not its own.
  const onlyShows = work.length > 0 && doing.every(({ action }) => isQuerying(action));
  const isTelling = onlyShows ? ofShell : (line: string) => SET_UP.test(line) || STATED.test(line);
  const lines = status === "failed" ? linesOf(output) : linesOf(output, isTelling);
  const plain = lines.find(ofShell) ?? plainError(lines);
  if (status !== "failed") return ending("unknown", plain);

  // A search or filter that finds nothing exits with an error too.
  const last = work.at(-1);
  if (!plain && last?.action === "Search") return ending(doing.length > 0 ? "unknown" : "ok");
  return !plain && last?.hidden ? ending("unknown") : ending(status, plain ?? causeIn(lines));
}

/** How git words a refusal of each of its deliveries. */
const REFUSALS: [action: string, error: RegExp][] = [
  ["git push", /\b(?:rejected|remote|upstream|refspec|unable to access)\b/i],
  ["git commit", /\bcommit\b/i],
];

/** The action that made a line fail, where that is plain. A host gives only the whole line's status. */
export function culpritOf(operations: Operation[], error = ""): string | undefined {
  const hidden = operations.filter(({ hidden }) => hidden).map(({ action }) => action);
  const visible = [...new Set(operations.map(({ action }) => action))].filter((action) => !hidden.includes(action));
  const doing = visible.filter((action) => !isLooking(action));
  if (doing.length <= 1) return doing[0] ?? visible.at(-1);
  const refused = REFUSALS.find(([action, words]) => doing.includes(action) && words.test(error));
  if (refused || error.startsWith("fatal:")) return refused?.[0];
  const checks = doing.filter(isChecking);
  const suspects = checks.length > 0 ? checks : doing.filter(deliveryOf);
  return suspects.length === 1 ? suspects[0] : undefined;
}
