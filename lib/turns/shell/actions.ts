import { memoized } from "../../system/memo.ts";
import { posixLine } from "../../system/shell_line.ts";
import { changesSomething, deliveryOf, isChecking, isLooking } from "../action_kinds.ts";
import { mainOperations, type Operation } from "../tool_call.ts";
import { folderAfter, relativeTo, startingFolder } from "./folders.ts";
import { isKeyword, type Launched, launchedCommand } from "./launchers.ts";
import { programActions } from "./naming.ts";
import { programName, SHELL } from "./programs.ts";
import { type Dialect, type Pipeline, type ShellWord, splitCommand, type Stage } from "./split.ts";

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

/** The action of a command that prints a workflow's offer; the workflow's name is its `file`. */
export const READ_OFFER = "mo offer";

const MAX_NESTING = 3;
const MAX_WORD = 100;
const MAX_FOLDER = 200;
const MAX_SEARCHED = 20_000;
const FILE_ACTION = /^(?:Read|Search|Edit|Delete)$/;
const FUNCTION = /\bfunction +([\w-]{1,60})|(?<![\w-])([\w-]{1,60}) ?\(\)\s{0,9}\{/g;

/** The script inside `bash -c`, `pwsh -Command` or `cmd /c`, or the `input` of a shell that is given no other. */
export function innerScript([program = "", ...args]: string[], input?: string): [string, Dialect] | undefined {
  const name = programName(program);
  const isPosix = SHELL.test(name);
  if (!isPosix && !/^(?:pwsh|powershell|cmd)$/.test(name)) return undefined;
  const flag = args.findIndex((arg) => isPosix ? /^-[a-z]*c$/.test(arg) : /^(?:-c|-command|\/\/?c)$/i.test(arg));
  if (flag < 0) {
    const readsInput = input !== undefined &&
      (args.includes("-s") || args.every((arg) => /^-(?!n$)|^pipefail$/.test(arg)));
    return readsInput ? [input, isPosix ? "sh" : "powershell"] : undefined;
  }
  return isPosix ? [args[flag + 1] ?? "", "sh"] : [args.slice(flag + 1).join(" "), "powershell"];
}

/** The commands that `concurrently` is given, or that `find` runs on what it finds. */
function sideScripts(program: string, args: string[]): string[] {
  if (program === "concurrently") {
    return args.filter((arg) => /^\w[^]*[ :]/.test(arg)).map((arg) => arg.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
  }
  const at = program === "find" ? args.findIndex((arg) => /^-exec(?:dir)?$/.test(arg)) : -1;
  return at < 0 ? [] : [posixLine(args.slice(at + 1, args.findLastIndex((arg) => arg === ";" || arg === "+")))];
}

/** What a stage passes down its pipe, where the line shows that. */
function printedBy({ words: [first, ...rest], input }: Stage): string | undefined {
  if (/^(?:echo|printf)$/.test(first?.value ?? "")) return rest.map(({ value }) => value).join(" ");
  if (!first || rest.length > 0) return undefined;
  if (first.value === "cat") return input;
  // PowerShell pipes a bare string.
  return /^@?['"]/.test(first.raw) ? first.value : undefined;
}

/** Operations that run on the side of something else, which hides their status. Only a check or a delivery is an action. */
export function asIncidental(operations: Operation[]): Operation[] {
  return operations.map((one) => ({
    ...one,
    hidden: true,
    ...(!isChecking(one.action) && !deliveryOf(one.action) && { minor: true }),
  }));
}

/** The command as typed, less long or inline text, which may be a file's content. */
function commandText({ words, fed, called }: Stage, folder: string): string {
  const shown = ({ raw }: ShellWord): string => raw.length > MAX_WORD || raw.includes("\n") ? `"${OMITTED}"` : raw;
  const text = words.filter((word, i) => i > 0 || !isKeyword(word.value)).map(shown);
  if (called) text.unshift("&");
  return `${folder && `cd ${folder} && `}${text.join(" ")}${fed ? ` < ${OMITTED}` : ""}`;
}

function ownOperations(args: string[]): Operation[] {
  if (args[0] === "show" && args[1] && args.some((word) => /^--offer\b/.test(word))) {
    return [{ action: READ_OFFER, file: args[1] }];
  }
  if (/^brain (?:step|run|resume)\b/.test(args.join(" "))) return [{ action: DISPATCH }];
  if (/^(?:step (?:done|fail) |run --resume\b)/.test(args.join(" "))) return [{ action: CONTINUE_RUN }];
  const rest = args[0] === "run" ? args.slice(1) : args[0] === "step" && args[1] === "start" ? args.slice(2) : [];
  const [name] = rest;
  return name && !name.startsWith("-") && !rest.includes("--dry-run") ? [{ action: START_RUN, file: name }] : [];
}

/** A PowerShell stage without what it is assigned to. Nothing is left of an expression, such as `$_ -match 'x'`. */
function powerShellWords({ words, called }: Stage): ShellWord[] {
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
function mainStage(stages: Operation[][]): Operation[] | undefined {
  const firstWith = (test: (action: string) => boolean): Operation[] | undefined =>
    stages.find((stage) => stage.some(({ action, minor }) => !minor && test(action)));
  return firstWith((action) => !isLooking(action) && !/^(?:Edit|Run)$/.test(action)) ??
    firstWith((action) => action !== "Read" && action !== "Search") ?? firstWith(() => true);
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
  /** The folders that the shell has been in, the present one last. In `shown`, a worktree stands for the project. */
  #trail: { real: string; shown: string }[];
  /** Functions that the line defines. Their bodies are read, so calling them adds nothing. */
  readonly #functions = new Set<string>();

  constructor(cwd: string, ranIn: string) {
    this.#cwd = cwd;
    this.#start = startingFolder(cwd, ranIn);
    this.#trail = [{ real: folderAfter(cwd, "", ranIn), shown: this.#start }];
  }

  read(text: string, dialect: Dialect, depth: number): Operation[] {
    if (depth > MAX_NESTING) return [];
    for (const [, named, bare] of text.slice(0, MAX_SEARCHED).matchAll(FUNCTION)) {
      this.#functions.add(named ?? bare ?? "");
    }
    const operations: Operation[] = [];
    let last: Operation | undefined;
    // A `cd` lasts only until its script or its brackets end.
    const outer = this.#trail;
    const trails = new Map([[0, outer.slice(-1)]]);
    const pipelines = splitCommand(text, dialect);
    const masked = countMasked(pipelines, /^\s*set -[a-z]*e/.test(text));
    for (const [i, pipeline] of pipelines.entries()) {
      const subshell = pipeline[0]?.subshell ?? 0;
      this.#trail = trails.get(subshell) ?? trails.get(0)?.slice(-1) ?? [];
      trails.set(subshell, this.#trail);
      for (const stage of pipeline) {
        const scripts = capturedScript(stage) ? [] : stage.substitutions ?? [];
        for (const script of scripts) operations.push(...asIncidental(this.read(script, dialect, depth + 1)));
      }
      const stages = pipeline.map((stage, at) => {
        const before = pipeline[at - 1];
        return this.#readStage(stage, stage.input ?? (before && printedBy(before)), dialect, depth);
      });
      const main = mainStage(stages);
      const isHidden = i < masked || (main !== stages.at(-1) && !/\bset -[\w -]{0,20}o pipefail/.test(text));
      for (const stage of stages) {
        for (const operation of stage) {
          const isRepeat = last?.action === operation.action && last.command === operation.command;
          if (stage !== main || isRepeat) operation.minor = true;
          if (isHidden) operation.hidden = true;
          if (!operation.minor) last = operation;
          operations.push(operation);
        }
      }
    }
    this.#trail = outer;
    return operations;
  }

  #move(target: string): void {
    const trail = this.#trail;
    if (target === "-") trail.splice(Math.max(1, trail.length - 1));
    else {
      const from = (folder = ""): string => folderAfter(this.#cwd, folder, target).slice(0, MAX_FOLDER);
      trail.push({ real: from(trail.at(-1)?.real), shown: from(trail.at(-1)?.shown) });
    }
  }

  /** Git finds its repository from any subfolder, so where the shell had been left says nothing about it. */
  #folderFor(program: string): string {
    const folder = this.#trail.at(-1)?.shown ?? "";
    if (folder === this.#start && (program === "git" || program === "gh")) return "";
    if (/["`]/.test(folder)) return OMITTED;
    return /[\s;&|<>()'[\]*?#]/.test(folder) ? `"${folder}"` : folder;
  }

  /** A path into the project in its short form, so that a project in a temporary folder is not taken for scratch. */
  #local(word: string): string {
    const path = /^(?:\/|[A-Za-z]:)/.test(word) ? relativeTo(this.#cwd, word) : word;
    return path.length < word.length - 1 ? `./${path}` : word;
  }

  #readStage(stage: Stage, input: string | undefined, dialect: Dialect, depth: number): Operation[] {
    const captured = capturedScript(stage);
    if (captured) {
      return this.read(captured, dialect, depth + 1)
        .map((one) =>
          one.command && (isChecking(one.action) || changesSomething(one.action)) ? one : { ...one, minor: true }
        );
    }
    const typed = (dialect === "sh" ? stage.words : powerShellWords(stage)).map(({ value }) => value);
    if (typed.at(-1) === "]]" || this.#functions.has(typed.find((word) => !isKeyword(word)) ?? "")) return [];
    const launched = launchedCommand(typed);
    const { words, isRemote, layers } = launched;
    const [word = "", ...args] = words;
    const program = programName(word);
    const isLaunched = words.length < typed.filter((value) => !isKeyword(value)).length;
    const command = commandText(stage, this.#folderFor(program));
    const simple: Omit<Operation, "action"> = { words: stage.words, layers, folder: this.#trail.at(-1)?.real ?? "" };
    if (input !== undefined) simple.input = input;
    if (stage.output) simple.output = stage.output;
    if (isRemote) simple.isRemote = true;
    const bare: Operation = { action: "", minor: true, ...simple };

    const isScript = isLaunched && args.length === 0 && /^[^\s\\:]+\s/.test(word.trimStart());
    const [script, scriptDialect = dialect] = isScript ? [word] : innerScript(words, input) ?? [];
    if (script !== undefined) {
      // Without its launcher, a command would run somewhere else, or with other tools.
      const inner = this.read(script, isRemote ? "sh" : scriptDialect, depth + 1).map((one) => {
        const { file: _, ...elsewhere } = one;
        return isLaunched ? { ...elsewhere, ...(one.command && { command }), ...(isRemote && { isRemote }) } : one;
      });
      return isLaunched || stage.output
        ? [...inner, { ...bare, layers: layers.slice(0, isScript ? -1 : undefined) }]
        : inner;
    }
    if (/^(?:cd|chdir|pushd|popd|(?:set|push|pop)-location)$/.test(program)) {
      this.#move(program.startsWith("pop") ? "-" : args.at(-1) ?? "~");
      return [bare];
    }
    if (program === "mo") return ownOperations(args);
    const own = this.#actionsOf(launched, command, simple);
    const beside = sideScripts(program, args).flatMap((one) => asIncidental(this.read(one, "sh", depth + 1)));
    return [...own.length > 0 ? own : [bare], ...beside];
  }

  #actionsOf(
    { words: [word = "", ...args] }: Launched,
    command: string,
    simple: Omit<Operation, "action">,
  ): Operation[] {
    const actions = programActions(this.#local(word), args.map((arg) => this.#local(arg)));
    const [action] = actions;
    if (simple.output && (!action || action === "Read")) return [{ action: "Edit", file: simple.output, ...simple }];
    if (!action || !FILE_ACTION.test(action)) return actions.map((name) => ({ action: name, command, ...simple }));
    const file = action !== "Search" && !simple.isRemote &&
      args.findLast((arg) => /^[^\s$*-][^\s$*]{0,200}\.[A-Za-z]\w*$/.test(arg));
    return [{ action, ...(file && { file }), ...simple }];
  }
}

function readLine(text: string, dialect: Dialect, { cwd = "", ranIn = "" }: Place): Operation[] {
  return new LineReader(cwd, ranIn).read(text, dialect, 0);
}

/** A history has the same short lines, such as `git status`, again and again. */
const SHORT_LINE = 100;
const readShortLine = memoized(1000, (json) => readLine(...JSON.parse(json) as Parameters<typeof readLine>));

/** What a shell or PowerShell command line does, in order, minor operations included. */
export function readCommandLine(text: string, dialect: Dialect, place: Place = {}): Operation[] {
  if (text.length > SHORT_LINE) return readLine(text, dialect, place);
  return readShortLine(JSON.stringify([text, dialect, place])).map((one) => ({ ...one }));
}

/** The same without the minor ones. */
export function shellOperations(text: string, dialect: Dialect, place?: Place): Operation[] {
  return mainOperations({ operations: readCommandLine(text, dialect, place) });
}

const WINDOWS_PATH = /(?:^|[\s"=])(?:[A-Za-z]:|[\w.-]+)\\[\w.]/;

/** The pipelines of a command as it is stored. */
export function pipelinesOf(line: string): Pipeline[] {
  // To sh, the backslashes of a Windows path are escapes.
  return splitCommand(line.replaceAll(` < ${OMITTED}`, ""), WINDOWS_PATH.test(line) ? "powershell" : "sh");
}
