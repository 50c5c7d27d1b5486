// Commands that fail because of how this project or machine is set up, and what worked in their place.
import type { Language } from "../text/language.ts";
import { oneLine } from "../text/printable.ts";
import type { Invocation, ToolUse } from "../turns/evidence.ts";
import { countConversations, pipelinesOf, ranCleanly } from "./evidence.ts";
import { withoutAbsolutePaths } from "./paths.ts";
import { TEXT } from "./wording.ts";

export interface FailingCommand {
  /** The command up to the word that was at fault, such as `python` or `npm run lint`. */
  form: string[];
  error: string;
  /** What was run next and worked, if the same turns show that. */
  instead: string | undefined;
  /** The turns in which it has failed since it last worked, oldest first. */
  turns: Invocation[];
}

/** Errors that name a program, subcommand, script, module or flag that is not there. */
const MISSING = new RegExp(
  [
    /command not found|: not found$|not recognized as|(?:executable|script|task|command|recipe)\b.{0,60}not found/,
    /no such (?:sub)?(?:command|task|option)|no module named|no (?:rule to make target|task\b)|missing script/,
    /(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected) (?:\w+ )?(?:command|subcommand|option|flag|argument|field)/,
    /is not a \w+ command|is not installed|failed to spawn|does not contain recipe|未找到命令|找不到命令|不是内部或外部命令|无法将.*识别/,
  ].map(({ source }) => source).join("|"),
  "i",
);

/** Errors of set-up that name no word of the command. */
const UNAVAILABLE =
  /externally.managed|cannot connect to the docker|not logged in|project is configured to use|use .{1,12} for installation|unsupported engine|running scripts is disabled|no version is set/i;

/** A failure in one conversation is often an accident, and lessons drawn from one were mostly wrong. */
const MIN_CONVERSATIONS = 2;
/** What worked is looked for among this many of the next tool uses. */
const LOOK_AHEAD = 6;

function simpleCommands({ command = "" }: ToolUse): string[][] {
  return pipelinesOf(command).flat().map(({ words }) => words.map(({ value }) => value))
    .map((words) => words.slice(Math.max(0, words.findIndex((word) => !/^\w+=/.test(word)))))
    .filter(([program]) => program && program !== "cd");
}

/** The program and subcommands before the word at fault, then that word, with its flag if it has one. */
function formUpTo(words: string[], at: number, culprit: string): string[] {
  const end = words.findIndex((word, i) => i > 0 && !/^[a-z][\w:-]*$/.test(word));
  const head = words.slice(0, end < 0 ? at : Math.min(at, end));
  const flag = at > head.length && !culprit.startsWith("-") ? words.slice(at - 1, at).filter((w) => w[0] === "-") : [];
  return [...head, ...flag, culprit];
}

/** The command of a line that a set-up error blames, and the form of it that fails. */
function blame(use: ToolUse): { words: string[]; form: string[] } | undefined {
  const { error = "" } = use;
  const commands = MISSING.test(error) || UNAVAILABLE.test(error) ? simpleCommands(use) : [];
  if (!MISSING.test(error)) {
    const [words] = commands.length === 1 ? commands : [];
    return words && { words, form: words.slice(0, /^[a-z]+$/.test(words[1] ?? "") ? 2 : 1) };
  }
  // A program that reports a fault begins with its own name, so the last word named is the one at fault.
  for (const culprit of error.replace(MISSING, " $& ").match(/[\w@./-]+(?::[\w-]+)*/g)?.reverse() ?? []) {
    if (/^(?:\d+|[a-z]*sh|error|command|script|task|run)$/i.test(culprit)) continue;
    for (const words of commands) {
      const at = words.findIndex((word) => word.split(/[,=]/).includes(culprit));
      if (at >= 0) return { words, form: formUpTo(words, at, culprit) };
    }
  }
  return undefined;
}

/** Whether a simple command has this form: it starts the same way, and holds the rest of it. */
export function hasForm(words: string[], form: string[]): boolean {
  const parts = words.flatMap((word) => word.split(/[,=]/));
  return words[0] === form[0] && form.every((word) => parts.includes(word));
}

/** The next command that did the same job: one with the same arguments, or failing that the same action. */
function replacement(failed: string[], form: string[], use: ToolUse, next: ToolUse[]): string | undefined {
  const rest = failed.slice(failed.findIndex((word) => word.includes(form.at(-1) ?? "")) + 1);
  for (const later of next.filter(ranCleanly)) {
    const commands = simpleCommands(later).filter((words) => !hasForm(words, form));
    const same = rest.length > 0 && commands.find((words) => words.slice(-rest.length).join() === rest.join());
    if (same && same.length > rest.length) return same.slice(0, -rest.length).join(" ");
    const wrapped = commands.find((words) => words.join(" ").endsWith(` ${failed.join(" ")}`));
    if (wrapped) return wrapped.join(" ");
    const isSameJob = later.actions.length === 1 && use.actions.length === 1 && later.actions[0] === use.actions[0];
    if (isSameJob && commands[0] && later.actions[0] !== "Run") return commands[0].join(" ");
  }
  return undefined;
}

/** Every form that failed for a reason of set-up and has not worked since. The turns come oldest first. */
export function setupFailures(turns: Invocation[]): FailingCommand[] {
  const open = new Map<string, FailingCommand & { usedIn: Invocation[] }>();
  for (const turn of turns) {
    for (const [at, use] of (turn.uses ?? []).entries()) {
      for (const [key, failure] of ranCleanly(use) ? open : []) {
        if (!use.command?.includes(failure.form.at(-1) ?? "")) continue;
        if (!simpleCommands(use).some((words) => hasForm(words, failure.form))) continue;
        // A hidden status proves no pass, but nobody goes on using a command that is not there.
        if (use.outcome === "ok" || countConversations(failure.usedIn = [...failure.usedIn, turn]) > 1) {
          open.delete(key);
        }
      }
      const { words, form } = (use.outcome === "failed" || use.outcome === "unknown") && blame(use) || {};
      if (!words || !form) continue;
      const before = open.get(form.join(" "));
      open.set(form.join(" "), {
        form,
        error: use.error ?? "",
        instead: replacement(words, form, use, turn.uses?.slice(at + 1, at + 1 + LOOK_AHEAD) ?? []) ?? before?.instead,
        turns: [...new Set([...before?.turns ?? [], turn])],
        usedIn: [],
      });
    }
  }
  return [...open.values()];
}

/** Those that have failed in enough conversations to be worth a warning, the most frequent first. */
export function chronic(failures: FailingCommand[]): FailingCommand[] {
  return failures.filter(({ turns }) => countConversations(turns) >= MIN_CONVERSATIONS)
    .sort((a, b) => b.turns.length - a.turns.length);
}

/** One line that spares a model the failure. */
export function warningOf({ form, error, instead }: FailingCommand, language: Language): string {
  const shown = (text: string, limit: number): string =>
    oneLine(withoutAbsolutePaths(text), limit).replaceAll("`", "'");
  const cause = shown(error.replace(/^(?:\S*sh|\(eval\)): ?(?:line )?(?:\d+: ?)?/, ""), 100);
  return TEXT(language).failsHere(shown(form.join(" "), 80), cause, instead ? shown(instead, 120) : "");
}
