// Whether the commands that a model wrote are ones that really ran.
import { shellWork } from "../../turns/shell/actions.ts";
import type { Stage } from "../../turns/shell/split.ts";
import { pipelinesOf } from "../evidence.ts";

const PLACEHOLDER = /<\p{L}[^<>\n|&;]{0,40}>|\{\{?[\w-]+\}\}?|(?<![\w./])(?:\.\.\.|…)/gu;
/** Stands for a placeholder while a line is split, since `<` would read as a redirection. */
const BLANK = "\ue000";

/** Programs that only cut down the output that is piped to them. */
const FILTER = /^(?:head|tail|grep|rg|sort|uniq|wc|jq|cut|tr|cat|column|select-\w+|out-string)$/i;
/** Cutting output short also hides whether the command failed. */
const CUT_SHORT = /(?: 2>&1)? \| (?:head|tail)(?: -?\w+)*(?= &&|;|$)/g;
const RUNS_MORE = /\$\(|`/;

const valuesOf = ({ words }: Stage): string[] => words.map(({ value }) => value);
const textOf = ({ words }: Stage): string => words.map(({ raw }) => raw).join(" ");
const actionsOf = (stage: Stage): string =>
  shellWork(textOf(stage).replaceAll(BLANK, "_"), "sh").map(({ action }) => action).join();

function isIgnored(stage: Stage, at: number): boolean {
  const [program = ""] = valuesOf(stage);
  return (program === "cd" || (at > 0 && FILTER.test(program))) && !RUNS_MORE.test(textOf(stage));
}

/** Whether each word that is written out is one of the other's, and each placeholder has a value left to stand for. */
function fits(wanted: Stage, ran: Stage): boolean {
  const [program, ...left] = valuesOf(ran);
  const [own, ...rest] = valuesOf(wanted);
  if (own !== program) return false;
  for (const word of rest.toSorted((a, b) => Number(a.includes(BLANK)) - Number(b.includes(BLANK)))) {
    const pattern = new RegExp(`^${word.split(BLANK).map((part) => part.replace(/\W/g, "\\$&")).join("[^]*")}$`);
    const at = left.findIndex((value) => pattern.test(value) && (word !== BLANK || !value.startsWith("-")));
    if (at < 0) return false;
    left.splice(at, 1);
  }
  // Leaving a word out must not make it another command, as it would a dry run.
  return actionsOf(wanted) === actionsOf(ran);
}

/** The simple commands of some shell lines. */
export class KnownCommands {
  readonly #byProgram: Map<string | undefined, Stage[]>;

  constructor(lines: string[]) {
    const stages = [...new Set(lines)].flatMap(pipelinesOf).flat();
    this.#byProgram = Map.groupBy(stages, ({ words }) => words[0]?.value);
  }

  /** The line, without any redirection to a file, if each of its simple commands fits a known one. */
  fitted(line: string): string | undefined {
    const blanks = line.match(PLACEHOLDER) ?? [];
    const blanked = line.replace(PLACEHOLDER, BLANK);
    const pipelines = pipelinesOf(blanked);
    const stages = pipelines.flatMap((pipeline) => pipeline.filter((stage, at) => !isIgnored(stage, at)));
    const isKnown = (stage: Stage): boolean =>
      this.#byProgram.get(stage.words[0]?.value)?.some((ran) => fits(stage, ran)) ?? false;
    if (stages.length === 0 || !stages.every(isKnown)) return undefined;
    const isPlain = pipelines.flat().every(({ output, fed }) => !output && !fed) &&
      !/[#\n]|2>(?!&|\s?\/dev\/null)/.test(line);
    const kept = isPlain ? blanked : pipelines.map((pipeline) => pipeline.map(textOf).join(" | ")).join(" && ");
    return kept.replace(CUT_SHORT, "").replaceAll(BLANK, () => blanks.shift() ?? "<value>").replace(
      /^cd (?:[/~]|\w:)\S* && /,
      "",
    ).trim();
  }
}

/** The words of each simple command in a line that may hold placeholders. */
export function simpleCommandsIn(line: string): string[][] {
  return pipelinesOf(line.replace(PLACEHOLDER, BLANK)).flat().map(valuesOf);
}
