// The usual form of an action's commands: one that really ran, with a placeholder for each value that varied.
import type { Invocation } from "../../memory/mod.ts";
import { REDACTED } from "../../text/secrets/values.ts";
import { isHardToUndo } from "../../turns/action_kinds.ts";
import { countConversations } from "../../turns/chronology.ts";
import { OMITTED, shellOperations } from "../../turns/shell/actions.ts";
import { folderAfter, isOutside } from "../../turns/shell/folders.ts";
import { launchedCommand } from "../../turns/shell/launchers.ts";
import type { Operation } from "../../turns/tool_call.ts";
import { ranCleanly } from "../evidence.ts";
import { hasAbsolutePath } from "../paths.ts";
import type { Phase } from "./phases.ts";

export interface Form {
  text: string;
  /** From the project's root. */
  folder: string;
  /** The share that it has of the turns that did this action. */
  share: number;
  /** Whether it can be run again as it stands. */
  isFixed: boolean;
}

const MAX_FORMS = 2;
/** A second form is given if this share of the turns used it. */
const SECOND_FORM_SHARE = 0.4;
/** A file or another particular value belongs to the form if this share of the turns had it. */
const USUAL_SHARE = 0.6;

/** Flags whose value is written afresh each time. */
const TEXT_FLAGS: [RegExp, string][] = [
  [/^(?:-[a-z]?m|--message)$/, "<message>"],
  [/^--title$/, "<title>"],
  [/^--(?:body|description|notes|reason|comment)$/, "<text>"],
  [/^--(?:head|branch)$/, "<branch>"],
];

/** What was needed once to get out of trouble is no model for next time. */
const RESCUE = /^--(?:force(?:-with-lease.*)?|hard|no-verify|abort|continue|amend|admin|help)$/;

const TAKES_BRANCH = /^git (?:push|pull|fetch|checkout|branch|rebase|merge|reset|cherry-pick|worktree)/;
const LASTING_REF = /^(?:origin|upstream|HEAD|(?:(?:origin|upstream)\/)?(?:main|master|dev|develop|trunk))$/;

/** A build or a check that is told to do one of these as well reaches beyond the project. */
const FAR_REACHING =
  /(?<![\w-])(?:sudo|deploy|publish|release|push|upload|migrate|-g|--global|(?:make|cargo|go)\b.* install)\b|\w-(?:deploy|publish|release|push|upload)\b/;

const PLACEHOLDER = /<[a-z][\w-]*>/g;

/** Whether a command has nothing to fill in, and stays within the project. */
export function canRunUnseen(command: string): boolean {
  return !/<\p{L}|[{…]|\.\.\.(?<!\/\.\.\.)/u.test(command) && !FAR_REACHING.test(command);
}

/** The placeholder for a value that belongs to one occasion, however often it happened to recur. */
function oneOff(value: string): string | undefined {
  if (/^\w+:\/\//.test(value)) return "<url>";
  if (/^[/~]/.test(value) || hasAbsolutePath(value)) return "<path>";
  if (/^#?\d+$/.test(value)) return "<number>";
  if (/^v?\d+\.\d+\.\d/.test(value)) return "<version>";
  return /^(?=.*\d)[0-9a-f-]{7,40}$/.test(value) ? "<id>" : undefined;
}

/** Tells the values that belong to an action's commands from those of one occasion. */
function usualValues(action: string, turns: Phase["turns"]): (value: string) => boolean {
  const used = turns.map(({ turn, operations }) => ({
    turn,
    values: new Set(operations.flatMap(({ words = [] }) => words.map(({ value }) => value))),
  }));
  return (value) => {
    if (/=(?:true|false)$/.test(value)) return true;
    if (value.includes(OMITTED) || value.includes(REDACTED) || value.includes("$")) return false;
    const own = used.filter(({ values }) => values.has(value)).map(({ turn }) => turn);
    // To deploy to where most turns did would be wrong for the others.
    if (isHardToUndo(action) && !/^(?:git|gh|glab) /.test(action) && own.length < turns.length) return false;
    // A word such as a task's name is lasting once two conversations have used it.
    const isName = /^[a-z][a-z:-]*$/i.test(value) && countConversations(own) > 1;
    return isName || (own.length >= USUAL_SHARE * turns.length && (own.length > 1 || /^[a-z.:-]+$/.test(value)));
  };
}

function formOf({ action, words = [] }: Operation, isUsual: (value: string) => boolean): string {
  const values = words.map(({ value }) => value);
  const program = values.length - launchedCommand(values).words.length;
  const forms = words.map(({ value, raw }, at) => {
    const [, name, assigned] = /^([\w-]+)=(.*)$/s.exec(value) ?? [];
    const [flag = "", own] = name ? [name, assigned ?? ""] : [values[at - 1]?.match(/^-.*/)?.[0], value];
    if (!name && at < program && !oneOff(value)) return raw;
    // The text that was fed to it is not kept.
    if (value === "-" && flag) return "<file>";
    if (
      !name &&
      (at === program || (at === program + 1 && values[program] === "git") || /^-[\w-]*$/.test(value) ||
        action.split(" ").includes(value))
    ) return raw;
    const isGit = values[program] === "git" && TAKES_BRANCH.test(action) && !values.slice(0, at).includes("--");
    const isSetting = flag !== "" && /^\d{1,3}$/.test(own) && isUsual(value);
    const placeholder = (at > program && TEXT_FLAGS.find(([pattern]) => pattern.test(flag))?.[1]) ||
      (!isSetting && oneOff(own)) || (at > program && isGit && !LASTING_REF.test(own) && "<branch>");
    if (!placeholder && (isUsual(value) || (isGit && LASTING_REF.test(own)))) return raw;
    const numbered = !placeholder && !name && raw.replace(/(?<=\/)\d+(?=[/?'"]|$)/g, "<number>");
    if (numbered && numbered !== raw && !/\$|…|\s/.test(numbered)) return numbered;
    const kind = /^[\w@.*-]*(?:[/\\][\w@.*[\]-]*)+$|^[\w.-]+\.\w+$/.test(own) ? "<path>" : undefined;
    const shown = placeholder || kind || (action === "test" && !flag ? "<tests>" : "<value>");
    return name ? `${name}=${shown}` : shown;
  });
  return forms.filter((form, at) => !form.startsWith("<") || form !== forms[at - 1]).join(" ").replace(
    /\bgit -C <\w+> /,
    "git ",
  );
}

/** A form that no longer says what it does, or that is mostly blanks, teaches nothing. */
function isTelling(text: string, action: string): boolean {
  const filled = text.replace(PLACEHOLDER, "_");
  return !hasAbsolutePath(text) && (text.match(/<value>/g) ?? []).length < 2 &&
    [shellOperations(filled, "sh"), shellOperations(filled, "powershell")].flat().some((work) =>
      work.action === action
    );
}

/** Where a command ran, from the project's root. It is undefined outside the project. */
function folderOf(turn: Invocation, { action, folder = "" }: Operation): string | undefined {
  // Git finds its repository from any folder.
  if (/^(?:git|gh|glab) /.test(action)) return "";
  const path = folderAfter("", turn.folder ?? "", folder || ".");
  return isOutside(path) || path.includes(OMITTED) ? undefined : path.replace(/\/$/, "");
}

function isRescue({ action, words = [] }: Operation): boolean {
  return words.some(({ value }) => RESCUE.test(value) || (value === "-f" && action === "git push"));
}

/** False if its line failed, was refused or was cut off, whichever of its commands was at fault. */
function hasWorked({ calls }: Invocation, operation: Operation): boolean {
  return operation.result === "passed" || calls.some((call) => call.operations.includes(operation) && ranCleanly(call));
}

/** The forms that recur among the commands of a phase, the commonest first. If none does, the shortest. */
export function formsOf({ key: action, turns }: Phase, isAllowed: (operation: Operation) => boolean): Form[] {
  const keeping = (among: Phase["turns"], test: (one: Operation, turn: Invocation) => unknown): Phase["turns"] =>
    among.map(({ turn, operations }) => ({ turn, operations: operations.filter((one) => test(one, turn)) }))
      .filter(({ operations }) => operations.length > 0);
  const allowed = keeping(turns, (one) => one.words?.length && isAllowed(one));
  const usable = keeping(allowed, (one, turn) => folderOf(turn, one) !== undefined && !isRescue(one));
  const [isUsual, turnCount] = [usualValues(action, usable), allowed.length];
  const keyed = usable.flatMap(({ turn, operations }) =>
    operations.map((one) => ({
      turn,
      text: formOf(one, isUsual),
      folder: folderOf(turn, one),
      worked: hasWorked(turn, one),
    }))
  );
  // A branch that was named no more often than others is no part of the form.
  const blanks = ({ text }: Form): number => Number(text.endsWith("<branch>"));
  const forms = [...Map.groupBy(keyed, ({ folder, text }) => `${folder}\n${text}`).values()].flatMap((same) => {
    const { text, folder } = same.find(({ worked }) => worked) ?? {};
    if (text === undefined || folder === undefined || !isTelling(text, action)) return [];
    // Any model can use git, so one way of several is no guide.
    const workedIn = new Set(same.filter(({ worked }) => worked).map(({ turn }) => turn)).size;
    if (action.startsWith("git ") && workedIn * 2 <= turnCount) return [];
    const isFixed = !isHardToUndo(action) && canRunUnseen(text);
    return [{ text, folder, isFixed, share: new Set(same.map(({ turn }) => turn)).size / turnCount }];
  }).sort((a, b) => b.share - a.share || blanks(b) - blanks(a) || a.text.length - b.text.length);
  const stem = ({ text }: Form): string => text.replace(/ [-<].*/, "");
  const isAnother = (form: Form, at: number): boolean =>
    form.share >= SECOND_FORM_SHARE && form.share * turnCount > 1 && !forms.slice(0, at).map(stem).includes(stem(form));
  return forms.filter((form, at) => at === 0 || isAnother(form, at)).slice(0, MAX_FORMS);
}
