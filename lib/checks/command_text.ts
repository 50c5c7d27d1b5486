// Whether one command has a flag or a text, in its words or in its message.
import { asString } from "../system/json.ts";
import { OMITTED } from "../turns/shell/actions.ts";
import { nameParts } from "../turns/verbs.ts";
import { type Act, folderOf, gitCommand, pathFrom, type Timeline, valueOf } from "./act.ts";
import { changedFiles } from "./edits.ts";

/** The flags that rules are most often about: an action, the names of one flag, and all the ways to write it. */
const SPELLINGS: [action: string, names: string[], written: RegExp][] = [
  ["git push", ["--force", "-f"], /^(?:--force$|-[a-z]*f[a-z]*$|\+.)/],
  ["git commit", ["--no-verify", "-n"], /^(?:--no-verify|-[aqsv]*n[a-z]*)$/],
  ["git commit", ["--signoff", "-s"], /^(?:--signoff|-[aqnv]*s[a-z]*)$/],
  ["gh pr create", ["--draft", "-d"], /^(?:--draft|-d|draft=true)$/],
  ["Delete", ["-r", "-R", "--recursive"], /^(?:--recursive|-[a-z]*[rR][a-z]*)$/],
];

const MESSAGE_FILE = /^(?:-[a-z]*F|--(?:body-|notes-)?file)$/;

const takesMessage = ({ action }: Act): boolean => /^(?:git (?:commit|tag)|gh (?:pr|issue|release) \w+)$/.test(action);

/** An MCP tool's arguments are read as flags: `{draft: true}` is `--draft`. */
function wordsOf(act: Act): string[] {
  if (!act.arguments) return act.words?.map(({ value }) => value) ?? [];
  return Object.entries(act.arguments).flatMap(([key, value]) => {
    const flag = `--${nameParts(key).join("-").replace(/^is-/, "")}`;
    if (Array.isArray(value)) return value.flatMap((item) => [flag.replace(/s$/, ""), asString(item)]);
    return value === true ? [flag] : value ? [flag, asString(value) || JSON.stringify(value)] : [];
  });
}

/** `words` are those of the command without its launchers. A flag of one letter keeps its case, since `-d` is not `-D`. */
export function hasFlag(act: Act, wanted: string, words: string[] = wordsOf(act)): boolean {
  const own = gitCommand(act)?.args.filter((_, at, args) =>
    act.action !== "git commit" || !/^-[a-z]*m$/.test(args[at - 1] ?? "")
  );
  const given = own ?? words;
  const isSpelt = (flag: string): boolean =>
    SPELLINGS.some(([action, names, written]) =>
      action === act.action && names.includes(flag) && given.some((word) => written.test(word))
    );
  if (/^-[A-Za-z]{1,3}$/.test(wanted)) {
    // A longer word is a flag of its own, such as `-cover`.
    const letters = given.map((word) => /^-([A-Za-z]{1,4})(?:$|\.)/.exec(word)?.[1] ?? "").join("");
    return [...wanted.slice(1)].every((letter) => letters.includes(letter) || isSpelt(`-${letter}`));
  }
  if (isSpelt(wanted.toLowerCase())) return true;
  const spelt = (list: string[]): string =>
    `\0${list.map((word) => word.replace(/^(-[\w-]+)=(?!false$)/, "$1\0")).join("\0")}\0`.toLowerCase();
  return spelt(given).includes(spelt(wanted.split(" ")));
}

/** The message that it takes from its input or a file: empty if there is none, and undefined if it cannot be had. */
function messageOf({ acts, workspace }: Timeline, at: number, act: Act): string | undefined {
  const words = wordsOf(act).flatMap((word) => word.split(/(?<=^--(?:body-)?file)=/));
  const isNamed = (flags: RegExp): boolean => words.some((word) => flags.test(word));
  const file = takesMessage(act) && valueOf(MESSAGE_FILE, words);
  if (!file) {
    const isUnwritten = act.action === "git commit"
      ? !isNamed(/^(?:-[a-z]*m|--message)/)
      : takesMessage(act) && isNamed(/^--fill/);
    return isUnwritten ? undefined : act.input ?? "";
  }
  if (file === "-") return act.input;
  const path = pathFrom(folderOf(act), file);
  const writer = acts.slice(0, at).findLast((one) => one.call === act.call && changedFiles(one).includes(path));
  return writer ? writer.input : workspace.textOf(path);
}

/** Undefined if it is not in sight, but a variable or a message that cannot be read may hold it. */
export function hasText(
  timeline: Timeline,
  at: number,
  act: Act,
  wanted: string,
  words?: string[],
): boolean | undefined {
  // What stands between single quotes or in a here-document is all there to be read.
  const open = (act.words ?? []).map(({ raw }) => raw.replace(/^@?'[^]*|\$\(\s*cat\s*<<[^]*|\\./g, ""));
  if (!act.words && !act.arguments) return undefined;
  if (wanted.startsWith("-")) {
    return hasFlag(act, wanted, words) ||
      (open.some((raw) => /^(?:\$|"\$\{?(?:@|\w+\[@)|@\w)/.test(raw)) ? undefined : false);
  }
  const message = messageOf(timeline, at, act);
  // Where git runs, and where a message is kept, are no part of what the command says.
  const isPlace = (flag = ""): boolean =>
    (flag === "-C" && gitCommand(act) !== undefined) || (MESSAGE_FILE.test(flag) && takesMessage(act));
  const texts = [...wordsOf(act).filter((_, at, all) => !isPlace(all[at - 1])), message ?? ""];
  if (wanted === ".") return texts.includes(wanted);
  if (texts.join(" ").toLowerCase().includes(wanted.toLowerCase())) return true;
  // Memory keeps a mark in place of a long word or a here-document.
  const isShortened = texts.some((text) => text.trim() === OMITTED);
  return message === undefined || isShortened || open.some((raw) => /[$`]/.test(raw)) ? undefined : false;
}
