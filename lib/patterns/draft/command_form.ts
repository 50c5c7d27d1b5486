import { OMITTED } from "../../turns/shell/actions.ts";
import { splitCommand, type Word } from "../../turns/shell/split.ts";
import { byFrequency, recurring } from "../majority.ts";

const MAX_FORMS = 3;

/** Flags whose value is written afresh each time. */
const TEXT_FLAGS: [RegExp, string][] = [
  [/^(?:-[a-z]?m|--message)$/, "<message>"],
  [/^--title$/, "<title>"],
  [/^--(?:body|description|notes|reason|comment)$/, "<text>"],
  [/^--(?:head|branch)$/, "<branch>"],
];

/** What was needed once to get out of trouble is no model for next time. */
const RESCUE = /\s(?:--force(?:-with-lease)?|--hard|--no-verify|--abort|--amend)\b|^git push\b.*\s-f\b/;

const ABSOLUTE_PATH = /^(?:[/~]|[A-Za-z]:[\\/])/;
const TAKES_BRANCH = /^git (?:push|pull|fetch|checkout|branch|rebase|merge|reset|cherry-pick|worktree)/;
const LASTING_REF = /^(?:origin|upstream|HEAD|(?:(?:origin|upstream)\/)?(?:main|master|develop|trunk))$/;

/** A build or a check that is told to do one of these as well reaches beyond the project. */
const FAR_REACHING =
  /(?<![\w-])(?:sudo|deploy|publish|release|push|upload|migrate|-g|--global|(?:make|cargo|go)\b.* install)\b|\w-(?:deploy|publish|release|push|upload)\b/;

const WINDOWS_PATH = /(?:^|[\s"=])(?:[A-Za-z]:|[\w.-]+)\\[\w.]/;

function wordsOf(command: string): Word[][] {
  // To sh, the backslashes of a Windows path are escapes.
  const dialect = WINDOWS_PATH.test(command) ? "powershell" : "sh";
  return splitCommand(command.replace(` < ${OMITTED}`, ""), dialect).map(([stage]) => stage?.words ?? []);
}

/** The placeholder for a value that belongs to one occasion, however often it happened to recur. */
function oneOff(value: string): string | undefined {
  if (/^\w+:\/\//.test(value)) return "<url>";
  if (ABSOLUTE_PATH.test(value)) return "<path>";
  if (/^#?\d{2,}$/.test(value)) return "<number>";
  if (/^v?\d+\.\d+\.\d/.test(value)) return "<version>";
  if (/^(?=.*\d)[0-9a-f-]{7,40}$/.test(value)) return "<id>";
  return value.includes(OMITTED) || value.includes("[redacted]") || value.includes("$") ? "<value>" : undefined;
}

function wordForm(words: Word[], at: number, action: string, usual: Set<string>): string {
  const { value = "", raw = "" } = words[at] ?? {};
  const flagged = (flag = ""): string | undefined => TEXT_FLAGS.find(([pattern]) => pattern.test(flag))?.[1];
  const [, name, assigned = ""] = /^([\w-]+)=(.*)$/s.exec(value) ?? [];
  if (name) {
    const placeholder = flagged(name) ?? oneOff(assigned) ?? (usual.has(value) ? undefined : "<value>");
    return placeholder ? `${name}=${placeholder}` : raw;
  }
  if (at === 0 || action.split(" ").includes(value)) {
    return ABSOLUTE_PATH.test(value) ? value.replace(/^.*[\\/]/, "") : raw;
  }
  if (/^-[\w-]*$/.test(value)) return raw;
  const placeholder = (/^python/.test(words[0]?.value ?? "") ? undefined : flagged(words[at - 1]?.value)) ??
    oneOff(value);
  if (placeholder) {
    return placeholder === "<number>" && /^-|^timeout$/.test(words[at - 1]?.value ?? "") && usual.has(value)
      ? raw
      : placeholder;
  }
  if (
    TAKES_BRANCH.test(action) && words[0]?.value === "git" && !words.slice(0, at).some((word) => word.value === "--")
  ) {
    return LASTING_REF.test(value) ? raw : "<branch>";
  }
  if (value.includes("/") && /\d{2,}/.test(value)) return value.replace(/\d{2,}/g, "<number>");
  if (usual.has(value) || (at <= 2 && /^[a-z:-]+$/.test(value) && !action.includes(" "))) return raw;
  return /[/\\]|\.\w+$/.test(value) || action === "git add" ? "<path>" : "<value>";
}

function formOf(command: string, action: string, usual: Set<string>): string {
  const parts = wordsOf(command).map((words) => {
    const forms = words.map((_, at) => wordForm(words, at, action, usual));
    return forms.filter((form, at) => !form.startsWith("<") || form !== forms[at - 1]).join(" ");
  });
  return parts.filter((part) => part !== "cd <path>").join(" && ").replace(/^git -C <path> /, "git ");
}

/**
 * The usual shapes of an action's commands, given those of each turn. What varied becomes a placeholder,
 * and so do messages, branches, ids and absolute paths even if they did not.
 */
export function commandForms(action: string, all: string[][]): string[] {
  const commandsByTurn = all.map((commands) => commands.filter((command) => !RESCUE.test(command)));
  const values = commandsByTurn.map((commands) => commands.flatMap(wordsOf).flat().map(({ value }) => value));
  const usual = new Set(recurring(values, 0.75));
  const forms = byFrequency(
    commandsByTurn.flatMap((commands) => [...new Set(commands.map((c) => formOf(c, action, usual)))]),
  );
  const repeated = forms.filter(([, count]) => count > 1);
  const shortest = forms.map(([form]) => form).sort((a, b) => a.length - b.length).slice(0, 1);
  return repeated.length > 0 ? repeated.slice(0, MAX_FORMS).map(([form]) => form) : shortest;
}

/** The one command that every turn ran for this action, if there is one and it can be run again as it stands. */
export function unvaryingCommand(action: string, commandsByTurn: string[][]): string | undefined {
  const [command, ...others] = new Set(commandsByTurn.flat());
  if (command === undefined || others.length > 0 || command.includes(OMITTED) || FAR_REACHING.test(command)) {
    return undefined;
  }
  const forms = commandForms(action, commandsByTurn);
  // One turn cannot show that a file named in the command is named every time.
  const isUnproven = commandsByTurn.length === 1 && /\S[/\\]|\.\w+(?:\s|$)/.test(command);
  return forms[0] === command && !isUnproven ? command : undefined;
}
