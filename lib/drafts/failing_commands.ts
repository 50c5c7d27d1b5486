// Commands that fail because of how this project or machine is set up, and what worked in their place.
import { oncePerObject } from "../system/memo.ts";
import type { Language } from "../text/language.ts";
import { oneLine } from "../text/printable.ts";
import { countConversations } from "../turns/chronology.ts";
import type { Invocation } from "../turns/evidence.ts";
import { pipelinesOf } from "../turns/shell/actions.ts";
import type { ToolCall } from "../turns/tool_call.ts";
import { ranCleanly } from "./evidence.ts";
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

/** A word of the command as an error names it, perhaps in quotes. */
const NAMED = /(?<![\w@./\\-])["'‘“`]?([\w@./\\-]*\w(?::[\w-]+)*)["'’”`]?/.source;

/** In each wording, `WORD` stands where the error names what is at fault. */
const naming = (...wordings: RegExp[]): RegExp[] =>
  wordings.map(({ source }) => new RegExp(source.replace("WORD", () => NAMED), "i"));

const NO_PROGRAM = naming(
  /(?:command not found|unknown command|no such file or directory|permission denied|未找到命令|找不到命令)[:：] ?WORD$/,
  /WORD[:：] ?(?:(?:command )?not found|no such file or directory|permission denied|未找到命令|找不到命令|指令找不到)$/,
  /WORD (?:is not recognized as|was not found;|not found, but can be installed|不是[内內]部或外部命令)/,
  /[无無]法(?:将|辨識) ?WORD/,
);

const NO_SUBCOMMAND = naming(
  /(?:unknown|unrecogni[sz]ed|invalid|no such) (?:\w+ )?(?:command|subcommand|task|field):? WORD/,
  /(?:missing script|(?:script|task) not found|no module named|no rule to make target|failed to spawn):? WORD/,
  /(?:does not contain recipe|how to build task|no task named) WORD/,
  /(?:executable|script|task|command|recipe) WORD (?:not found|is not defined)/,
  /WORD is not a \w+ command/,
);

const NO_FLAG = naming(
  /(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such) (?:\w+ )?(?:option|flag|switch|argument)s?:? (?:-- )?WORD/,
  /flag provided but not defined: WORD/,
);

/** Errors of set-up that name no word of the command. */
const UNAVAILABLE =
  /externally.managed|project is configured to use|use .{1,12} for installation|unsupported engine|running scripts is disabled|no version is set|is not installed for the toolchain/i;
/** The same, unless a test says them, which may be testing just that. */
const UNREACHABLE = /cannot connect to the docker|not logged in/i;

/** A failing test or a compiler speaks of the project's code, whatever its words. */
const ABOUT_CODE =
  /^(?:E +|--- )?(?:FAIL|not ok|[✗✘✖×]|[\w.]+(?:Error|Exception)\b|error(?:\[\w+\]| [A-Z]+\d+)|\S+\.\w+[:(]\d+[:,])/;

/** A failure in one conversation is often an accident, and lessons drawn from one were mostly wrong. */
const MIN_CONVERSATIONS = 2;
/** What worked is looked for among this many of the next tool calls. */
const LOOK_AHEAD = 6;

const simpleCommands = oncePerObject(({ commandLine = "" }: ToolCall): string[][] =>
  pipelinesOf(commandLine).flat().map(({ words }) => words.map(({ value }) => value))
    .map((words) => words.slice(Math.max(0, words.findIndex((word) => !/^\w+=/.test(word)))))
    .filter(([program]) => program && program !== "cd")
);

/** The program and subcommands before the word at fault, then that word, with its flag if it has one. */
function formUpTo(words: string[], at: number, culprit: string): string[] {
  const end = words.findIndex((word, i) => i > 0 && !/^[a-z][\w:-]*$/.test(word));
  const head = words.slice(0, end < 0 ? at : Math.min(at, end));
  const flag = at > head.length && !culprit.startsWith("-") ? words.slice(at - 1, at).filter((w) => w[0] === "-") : [];
  return [...head, ...flag, culprit];
}

const partsOf = (word: string): string[] => word.split(/[,=]/);

/** The flag in a word that an error calls `name`. It may leave out the dashes, or name one letter of several. */
function flagIn(word: string, name: string): string | undefined {
  const [flag = "", bare] = [partsOf(word)[0], name.replace(/^-+/, "")];
  const isNamed = /^--?(.+)/.exec(flag)?.[1] === bare ||
    (bare.length === 1 && /^-\w+$/.test(flag) && flag.includes(bare));
  return isNamed ? flag : undefined;
}

/** Each kind of error, and how to find what it names in the word at some place of a command. */
const FAULTS: [RegExp[], (word: string, name: string, at: number) => string | false | undefined][] = [
  [NO_PROGRAM, (word, name, at) => at === 0 && word.toLowerCase() === name.toLowerCase() && word],
  [NO_SUBCOMMAND, (word, name, at) => at > 0 && partsOf(word).includes(name) && name],
  [NO_FLAG, flagIn],
];

/** The command of a line that a set-up error blames, and the form of it that fails. */
function blame(call: ToolCall): { words: string[]; form: string[] } | undefined {
  const { error, operations } = call;
  if (!error || ABOUT_CODE.test(error)) return undefined;
  for (const [wordings, culpritIn] of FAULTS) {
    for (const name of wordings.flatMap((wording) => wording.exec(error)?.[1] ?? [])) {
      for (const words of simpleCommands(call)) {
        const culprits = words.map((word, at) => culpritIn(word, name, at));
        const at = culprits.findIndex(Boolean);
        if (at >= 0) return { words, form: formUpTo(words, at, String(culprits[at])) };
      }
    }
  }
  if (!UNAVAILABLE.test(error) && (!UNREACHABLE.test(error) || operations.some(({ action }) => action === "test"))) {
    return undefined;
  }
  const [words, another] = simpleCommands(call);
  return words && !another ? { words, form: words.slice(0, /^[a-z]+$/.test(words[1] ?? "") ? 2 : 1) } : undefined;
}

/** Whether a simple command has this form: it starts the same way, and holds the rest of it. */
export function hasForm(words: string[], form: string[]): boolean {
  const parts = words.flatMap(partsOf);
  return words[0] === form[0] && form.every((word) => parts.includes(word));
}

/** The next command that did the same job: one with the same arguments, or failing that the same action. */
function replacement(failed: string[], form: string[], call: ToolCall, next: ToolCall[]): string | undefined {
  const rest = failed.slice(failed.findIndex((word) => word.includes(form.at(-1) ?? "")) + 1);
  for (const later of next.filter(ranCleanly)) {
    const commands = simpleCommands(later).filter((words) => !hasForm(words, form));
    const same = rest.length > 0 && commands.find((words) => words.slice(-rest.length).join() === rest.join());
    if (same && same.length > rest.length) return same.slice(0, -rest.length).join(" ");
    const wrapped = commands.find((words) => words.join(" ").endsWith(` ${failed.join(" ")}`));
    if (wrapped) return wrapped.join(" ");
    const [job, otherJob] = [call, later].map(({ operations }) => operations.length === 1 && operations[0]?.action);
    if (job && job === otherJob && job !== "Run" && commands[0]) return commands[0].join(" ");
  }
  return undefined;
}

/** Every form that failed for a reason of set-up and has not worked since. The turns come oldest first. */
export function setupFailures(turns: Invocation[]): FailingCommand[] {
  const open = new Map<string, FailingCommand & { usedIn: Invocation[] }>();
  for (const turn of turns) {
    const calls = turn.calls.filter(({ outcome }) => outcome);
    for (const [at, call] of calls.entries()) {
      for (const [key, failure] of call.commandLine && ranCleanly(call) ? open : []) {
        if (!failure.form.every((word) => call.commandLine?.includes(word))) continue;
        if (!simpleCommands(call).some((words) => hasForm(words, failure.form))) continue;
        // A hidden status proves no pass, but nobody goes on using a command that is not there.
        if (call.outcome === "ok" || countConversations(failure.usedIn = [...failure.usedIn, turn]) > 1) {
          open.delete(key);
        }
      }
      const { words, form } = (call.outcome === "failed" || call.outcome === "unknown") && blame(call) || {};
      if (!words || !form) continue;
      const before = open.get(form.join(" "));
      open.set(form.join(" "), {
        form,
        error: call.error ?? "",
        instead: replacement(words, form, call, calls.slice(at + 1, at + 1 + LOOK_AHEAD)) ?? before?.instead,
        turns: [...new Set([...before?.turns ?? [], turn])],
        usedIn: [],
      });
    }
  }
  return [...open.values()];
}

/** Whether a command of this form is seen to work in these turns. */
export function hasWorked(form: string[], turns: Invocation[]): boolean {
  return turns.some(({ calls }) =>
    calls.some((call) => call.outcome === "ok" && simpleCommands(call).some((words) => hasForm(words, form)))
  );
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
