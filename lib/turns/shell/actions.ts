import { memoized } from "../../system/memo.ts";
import { changesSomething, isChecking, isLooking } from "../action_kinds.ts";
import type { Call } from "../turn.ts";
import { folderAfter, relativeTo, startingFolder } from "./folders.ts";
import { isKeyword, launchedCommand } from "./launchers.ts";
import { programActions } from "./naming.ts";
import { programName, SHELL } from "./programs.ts";
import { type Dialect, type Pipeline, splitCommand, type Stage, type Word } from "./split.ts";

/** A call before it has its place in a turn. */
export type Work = Omit<Call, "batch"> & {
  /** The line could exit with 0 although this failed. */
  hidden?: true;
};

/** Where a command line was run. */
export interface Place {
  /** The conversation's folder. */
  cwd?: string;
  /** The folder that the line started in, if the host says. */
  ranIn?: string;
}

/** Stands in a stored command for text that was left out, such as a message or a script. */
export const OMITTED = "…";

/** The action of a command that starts a run of one of mo's workflows; the workflow's name is its `file`. */
export const START_RUN = "mo start";

/** Marks a turn that dispatches a brain run, whose agents mo chose. */
export const DISPATCH = "mo brain";

/** The action of a command that carries on a run. */
export const CONTINUE_RUN = "mo continue";

const MAX_NESTING = 3;
const MAX_WORD = 100;
const MAX_FOLDER = 200;
const FILE_ACTION = /^(?:Read|Search|Edit|Delete)$/;
const FUNCTION = /\bfunction +([\w-]{1,60})|(?<![\w-])([\w-]{1,60}) ?\(\)\s{0,9}\{/g;

/** The script inside `bash -c`, `pwsh -Command` or `cmd /c`. */
export function innerScript([program = "", ...args]: string[]): [string, Dialect] | undefined {
  const name = programName(program);
  const isPosix = SHELL.test(name);
  if (!isPosix && !/^(?:pwsh|powershell|cmd)$/.test(name)) return undefined;
  const flag = args.findIndex((arg) => isPosix ? /^-[a-z]*c$/.test(arg) : /^(?:-c|-command|\/\/?c)$/i.test(arg));
  if (flag < 0) return undefined;
  return isPosix ? [args[flag + 1] ?? "", "sh"] : [args.slice(flag + 1).join(" "), "powershell"];
}

/** The command as typed, less long or inline text, which may be a file's content. */
function commandText({ words, fed, called }: Stage, folder: string): string {
  const shown = ({ raw }: Word): string => raw.length > MAX_WORD || raw.includes("\n") ? `"${OMITTED}"` : raw;
  const text = words.filter((word, i) => i > 0 || !isKeyword(word.value)).map(shown);
  if (called) text.unshift("&");
  return `${folder && `cd ${folder} && `}${text.join(" ")}${fed ? ` < ${OMITTED}` : ""}`;
}

function startedWorkflow(args: string[]): Work[] {
  if (/^brain (?:step|run|resume)\b/.test(args.join(" "))) return [{ action: DISPATCH }];
  if (/^(?:step (?:done|fail) |run --resume\b)/.test(args.join(" "))) return [{ action: CONTINUE_RUN }];
  const rest = args[0] === "run" ? args.slice(1) : args[0] === "step" && args[1] === "start" ? args.slice(2) : [];
  const [name] = rest;
  return name && !name.startsWith("-") && !rest.includes("--dry-run") ? [{ action: START_RUN, file: name }] : [];
}

/** A PowerShell stage without what it is assigned to. Nothing is left of an expression, such as `$_ -match 'x'`. */
function powerShellWords({ words, called }: Stage): Word[] {
  const isAssigned = /^\+?=$/.test(words[1]?.raw ?? "");
  // In a hash table, the name before `=` is no variable, and what follows is nearly always data.
  if (isAssigned && !words[0]?.raw.startsWith("$")) return [];
  const rest = isAssigned ? words.slice(2) : words;
  return called || !/^[$'"@[]/.test(rest[0]?.raw ?? "") ? rest : [];
}

/** The script in `name=$(script)`. */
function capturedScript({ words }: Stage): string | undefined {
  const own = words.filter(({ value }) => !isKeyword(value) && !/^(?:local|export)$/.test(value));
  return own.length === 1 ? /^\w+="?\$\((?!\()(.*)\)"?$/s.exec(own[0]?.raw ?? "")?.[1] : undefined;
}

/** A pipeline goes by one stage. What follows a pipe only filters, unless the stages before merely fed it. */
function mainStage(stages: Work[][]): Work[] {
  const firstWith = (test: (action: string) => boolean): Work[] | undefined =>
    stages.find((work) => work.some(({ action }) => test(action)));
  return firstWith((action) => !isLooking(action) && !/^(?:Edit|Run)$/.test(action)) ??
    firstWith((action) => action !== "Read" && action !== "Search") ?? stages.find((work) => work.length > 0) ?? [];
}

/** How many of a script's first pipelines could fail without the script failing. */
function countMasked(pipelines: Pipeline[], stopsOnError: boolean): number {
  return 1 + pipelines.findLastIndex((pipeline, i) => {
    const operator = pipeline.at(-1)?.operator ?? "&&";
    return operator === ";" ? !stopsOnError && i < pipelines.length - 1 : operator !== "&&";
  });
}

class LineReader {
  readonly #cwd: string;
  readonly #start: string;
  /** The folders that the shell has been in, the present one last. */
  #trail: string[];
  /** Functions that the line defines. Their bodies are read, so calling them adds nothing. */
  readonly #functions = new Set<string>();

  constructor(cwd: string, start: string) {
    this.#cwd = cwd;
    this.#start = start;
    this.#trail = [start];
  }

  read(text: string, dialect: Dialect, depth: number): Work[] {
    if (depth > MAX_NESTING) return [];
    for (const [, named, bare] of text.matchAll(FUNCTION)) this.#functions.add(named ?? bare ?? "");
    const work: Work[] = [];
    // A `cd` lasts only until its script or its brackets end.
    const outer = this.#trail;
    const trails = new Map([[0, outer.slice(-1)]]);
    const pipelines = splitCommand(text, dialect);
    const masked = countMasked(pipelines, /^\s*set -[a-z]*e/.test(text));
    for (const [i, pipeline] of pipelines.entries()) {
      const subshell = pipeline[0]?.subshell ?? 0;
      this.#trail = trails.get(subshell) ?? trails.get(0)?.slice(-1) ?? [];
      trails.set(subshell, this.#trail);
      const stages = pipeline.map((stage) => this.#readStage(stage, dialect, depth));
      const main = mainStage(stages);
      const isHidden = i < masked || (main !== stages.at(-1) && !/\bset -[\w -]{0,20}o pipefail/.test(text));
      for (const item of main) {
        const last = work.at(-1);
        if (last?.action !== item.action || last.command !== item.command) {
          work.push(isHidden ? { ...item, hidden: true } : item);
        }
      }
    }
    this.#trail = outer;
    return work;
  }

  #move(target: string): void {
    const trail = this.#trail;
    if (target === "-") trail.splice(Math.max(1, trail.length - 1));
    else trail.push(folderAfter(this.#cwd, trail.at(-1) ?? "", target).slice(0, MAX_FOLDER));
  }

  /** Git finds its repository from any subfolder, so where the shell had been left says nothing about it. */
  #folderFor(program: string): string {
    const folder = this.#trail.at(-1) ?? "";
    if (folder === this.#start && (program === "git" || program === "gh")) return "";
    if (/["`]/.test(folder)) return OMITTED;
    return /[\s;&|<>()'[\]*?#]/.test(folder) ? `"${folder}"` : folder;
  }

  /** A path into the project in its short form, so that a project in a temporary folder is not taken for scratch. */
  #local(word: string): string {
    const path = /^(?:\/|[A-Za-z]:)/.test(word) ? relativeTo(this.#cwd, word) : word;
    return path.length < word.length - 1 ? `./${path}` : word;
  }

  #readStage(stage: Stage, dialect: Dialect, depth: number): Work[] {
    const captured = capturedScript(stage);
    if (captured) {
      return this.read(captured, dialect, depth + 1)
        .filter(({ action, command }) => command && (isChecking(action) || changesSomething(action)));
    }
    const typed = (dialect === "sh" ? stage.words : powerShellWords(stage)).map(({ value }) => value);
    if (typed.at(-1) === "]]" || this.#functions.has(typed.find((word) => !isKeyword(word)) ?? "")) return [];
    const { words, isRemote } = launchedCommand(typed);
    const [word = "", ...args] = words;
    const program = programName(word);
    const isLaunched = words.length < typed.filter((value) => !isKeyword(value)).length;
    const command = commandText(stage, this.#folderFor(program));
    const isScript = isLaunched && args.length === 0 && /^[^\s\\:]+\s/.test(word.trimStart());
    const [script, scriptDialect = dialect] = isScript ? [word] : innerScript(words) ?? [];
    if (script !== undefined) {
      // Without its launcher, a command would run somewhere else, or with other tools.
      return this.read(script, isRemote ? "sh" : scriptDialect, depth + 1).map((item) =>
        isLaunched
          ? { action: item.action, ...(item.command && { command }), ...(item.hidden && { hidden: true }) }
          : item
      );
    }
    if (/^(?:cd|chdir|pushd|popd|(?:set|push|pop)-location)$/.test(program)) {
      this.#move(program.startsWith("pop") ? "-" : args.at(-1) ?? "~");
      return [];
    }
    if (program === "mo") return startedWorkflow(args);
    const actions = programActions(this.#local(word), args.map((arg) => this.#local(arg)));
    const [action] = actions;
    if (stage.output && (!action || action === "Read")) return [{ action: "Edit", file: stage.output }];
    if (!action || !FILE_ACTION.test(action)) return actions.map((name) => ({ action: name, command }));
    const file = action !== "Search" && !isRemote &&
      args.findLast((arg) => /^[^\s$*-][^\s$*]{0,200}\.[A-Za-z]\w*$/.test(arg));
    return [file ? { action, file } : { action }];
  }
}

type Line = [text: string, dialect: Dialect, cwd: string, ranIn: string];

function readLine([text, dialect, cwd, ranIn]: Line): Work[] {
  return new LineReader(cwd, startingFolder(cwd, ranIn)).read(text, dialect, 0);
}

/** A history has the same short lines, such as `git status`, again and again. */
const SHORT_LINE = 100;
const readShortLine = memoized(1000, (json) => readLine(JSON.parse(json)));

/** What a shell or PowerShell command line does, in order. */
export function shellWork(text: string, dialect: Dialect, { cwd = "", ranIn = "" }: Place = {}): Work[] {
  const line: Line = [text, dialect, cwd, ranIn];
  return text.length > SHORT_LINE ? readLine(line) : readShortLine(JSON.stringify(line)).map((work) => ({ ...work }));
}
