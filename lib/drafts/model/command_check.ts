// Whether the commands that a model wrote are ones that really ran.
import { deliveryOf, isHardToUndo } from "../../turns/action_kinds.ts";
import { pipelinesOf, shellOperations } from "../../turns/shell/actions.ts";
import type { Pipeline, Stage } from "../../turns/shell/split.ts";

const PLACEHOLDER = /<\p{L}[^<>\n|&;]{0,40}>|\{\{?[\w-]+\}\}?|(?<![\w./])(?:\.\.\.|…)/gu;
/** Stands for a placeholder while a line is split, since `<` would read as a redirection. */
const BLANK = "\ue000";

/** Programs that only cut down the output that is piped to them. */
const FILTER = /^(?:head|tail|grep|rg|sort|uniq|wc|jq|cut|tr|cat|column|select-\w+|out-string)$/i;
/** Cutting output short also hides whether the command failed. */
const CUT_SHORT = /(?: 2>&1)? \| (?:head|tail)(?: -?\w+)*(?= &&|;|$)/g;
/** With these, a `cd` or a filter runs another command or writes a file. */
const DOES_MORE = /\$\(|`| --pre\b|^sort.* (?:-[a-z]*o|--output)/;
/** All that a line may hold beside its words. */
const JOINTS = /^(?:[ ;&|(){}]|\d?>&\d|\d?> ?(?:\/dev\/null|\$null))*$/;

const valuesOf = ({ words }: Stage): string[] => words.map(({ value }) => value);
const textOf = ({ words }: Stage): string => words.map(({ raw }) => raw).join(" ");
const actionsIn = (stage: Stage): string[] =>
  shellOperations(textOf(stage).replaceAll(BLANK, "_"), "sh").map(({ action }) => action);
/** Its program, or the name of the variable that it sets first. */
const startOf = ({ words }: Stage): string | undefined => words[0]?.value.replace(/(?<=^\w+=).*/s, "");
const isFlag = (word = ""): boolean => word.startsWith("-");

function isIgnored(stage: Stage, at: number): boolean {
  const [program = ""] = valuesOf(stage);
  return (program === "cd" || (at > 0 && FILTER.test(program))) && !DOES_MORE.test(textOf(stage));
}

/** A placeholder stands for a value, never for a flag. */
function standsFor(word: string, value: string): boolean {
  if (isFlag(value) && word.replace(/^-+/, "").startsWith(BLANK)) return false;
  return new RegExp(`^${word.split(BLANK).map((part) => part.replace(/\W/g, "\\$&")).join("[^]*")}$`).test(value);
}

/** A flag may be all that kept such an action from doing harm, as `-n` does for `git clean`. */
function needsItsFlags(action: string): boolean {
  return isHardToUndo(action) && (deliveryOf(action) ?? "deploy") === "deploy";
}

/** Whether each word that is written out is one of the other's, and each placeholder has a value left to stand for. */
function fits(wanted: Stage, ran: Stage): boolean {
  const words = valuesOf(wanted);
  const left: (string | undefined)[] = valuesOf(ran);
  let last = -1;
  for (const [place, word] of [...words.entries()].sort(([, a], [, b]) => +a.includes(BLANK) - +b.includes(BLANK))) {
    // Flags and their values may come in any order, but `cp a b` is not `cp b a`.
    const isOrdered = !word.includes(BLANK) && !isFlag(word) && !isFlag(words[place - 1]);
    const at = left.findIndex((value, i) => value !== undefined && (!isOrdered || i > last) && standsFor(word, value));
    if (at < 0) return false;
    if (isOrdered) last = at;
    left[at] = undefined;
  }
  // Leaving a word out must not make it another command, as it would a dry run.
  const actions = actionsIn(wanted);
  return actions.join() === actionsIn(ran).join() && !(actions.some(needsItsFlags) && left.some(isFlag));
}

/** The line with nothing but the words that were read from it, and what joins them. */
function bare(line: string, pipelines: Pipeline[]): string | undefined {
  const stages = pipelines.flat();
  const rest = stages.flatMap(({ words }) => words).reduce((text, { raw }) => text.replace(raw, ""), line);
  if (JOINTS.test(rest)) return line;
  if (stages.some(({ subshell, called }) => subshell || called)) return undefined;
  return pipelines.map((pipeline) => `${pipeline.map(textOf).join(" | ")} ${pipeline.at(-1)?.operator ?? ";"}`)
    .join(" ").replace(/ ;$/, "");
}

/** The simple commands of some shell lines. */
export class KnownCommands {
  readonly #byProgram: Map<string | undefined, Stage[]>;

  constructor(lines: string[]) {
    const stages = [...new Set(lines)].flatMap(pipelinesOf).flat();
    this.#byProgram = Map.groupBy(stages, startOf);
  }

  /** The line, without any redirection to a file, if each of its simple commands fits a known one. */
  fitted(line: string): string | undefined {
    const blanks = line.match(PLACEHOLDER) ?? [];
    const blanked = line.replace(PLACEHOLDER, BLANK);
    const pipelines = pipelinesOf(blanked);
    const stages = pipelines.flatMap((pipeline) => pipeline.filter((stage, at) => !isIgnored(stage, at)));
    const isKnown = (stage: Stage): boolean =>
      this.#byProgram.get(startOf(stage))?.some((ran) => fits(stage, ran)) ?? false;
    if (stages.length === 0 || !stages.every(isKnown)) return undefined;
    return bare(blanked, pipelines)?.replace(CUT_SHORT, "").replaceAll(BLANK, () => blanks.shift() ?? "<value>")
      .replace(/^cd (?:[/~…]|\w:)\S* && /, "").trim();
  }
}

/** The words of each simple command in a line that may hold placeholders. */
export function simpleCommandsIn(line: string): string[][] {
  return pipelinesOf(line.replace(PLACEHOLDER, BLANK)).flat().map(valuesOf);
}
