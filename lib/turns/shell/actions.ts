import type { Call } from "../turn.ts";
import { folderAfter, startingFolder } from "./folders.ts";
import { programAction, programName } from "./programs.ts";
import { type Dialect, type Pipeline, splitCommand, type Stage, type Word } from "./split.ts";

/** A call before it has its place in a turn. */
export type Work = Omit<Call, "batch">;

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
const ASSIGNMENT = /^[A-Za-z_]\w*=|^\$[\w:]+(?:=|$)|^=$/;
const PREFIX = /^(?:sudo|time|timeout|env|nohup|exec|nice|xargs|npx|bunx|pnpx|uvx|if|then|else|elif|do|while|until|!)$/;
const RUNS_NEXT = /^(?:(?:uv|poetry|pipenv|pdm) run|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|bun x|py(?:thon[\d.]*)? -m)$/;
const FILE_ACTION = /^(?:Read|Search|Edit|Delete)$/;

/** Where the real program starts, after assignments and programs that only launch another. */
function programIndex(words: string[]): number {
  let at = 0;
  while (at < words.length) {
    const word = words[at] ?? "";
    if (ASSIGNMENT.test(word) || PREFIX.test(word) || (at > 0 && /^(?:-|\d+[smh]?$|\{\}$)/.test(word))) at++;
    else if (RUNS_NEXT.test(`${programName(word)} ${words[at + 1]}`)) at += 2;
    else if (/^(?:run|exec)$/.test(words[at + 1] ?? "") && words[at + 2]?.startsWith("-") && words.includes("--", at)) {
      at = words.indexOf("--", at) + 1;
    } else break;
  }
  return at;
}

/** The script inside `bash -c`, `pwsh -Command` or `cmd /c`. */
export function innerScript([program = "", ...args]: string[]): [string, Dialect] | undefined {
  const name = programName(program);
  const isPosix = /^(?:ba|z|da)?sh$/.test(name);
  if (!isPosix && !/^(?:pwsh|powershell|cmd)$/.test(name)) return undefined;
  const flag = args.findIndex((arg) => isPosix ? /^-[a-z]*c$/.test(arg) : /^(?:-c|-command|\/c)$/i.test(arg));
  if (flag < 0) return undefined;
  return isPosix ? [args[flag + 1] ?? "", "sh"] : [args.slice(flag + 1).join(" "), "powershell"];
}

/** The command as typed, less long or inline text, which may be a file's content. */
function commandText({ words, fed }: Stage, folder: string): string {
  const shown = ({ raw }: Word): string => raw.length > MAX_WORD || raw.includes("\n") ? `"${OMITTED}"` : raw;
  const text = words.filter((word, i) => i > 0 || !/^(?:if|then|else|elif|do|while|until|!)$/.test(word.value)).map(
    shown,
  );
  return `${folder && `cd ${folder} && `}${text.join(" ")}${fed ? ` < ${OMITTED}` : ""}`;
}

function startedWorkflow(args: string[]): Work[] {
  if (/^brain (?:step|run|resume)\b/.test(args.join(" "))) return [{ action: DISPATCH }];
  if (/^(?:step (?:done|fail) |run --resume\b)/.test(args.join(" "))) return [{ action: CONTINUE_RUN }];
  const rest = args[0] === "run" ? args.slice(1) : args[0] === "step" && args[1] === "start" ? args.slice(2) : [];
  const [name] = rest;
  return name && !name.startsWith("-") && !rest.includes("--dry-run") ? [{ action: START_RUN, file: name }] : [];
}

class LineReader {
  readonly work: Work[] = [];
  readonly #cwd: string;
  readonly #start: string;
  /** The folders that the shell has been in, the present one last. */
  #trail: string[];

  constructor(cwd: string, start: string) {
    this.#cwd = cwd;
    this.#start = start;
    this.#trail = [start];
  }

  read(text: string, dialect: Dialect, depth: number): void {
    // A `cd` lasts only until its script or its brackets end.
    const outer = this.#trail;
    const trails = new Map([[0, outer.slice(-1)]]);
    for (const pipeline of splitCommand(text, dialect)) {
      const subshell = pipeline[0]?.subshell ?? 0;
      this.#trail = trails.get(subshell) ?? trails.get(0)?.slice(-1) ?? [];
      trails.set(subshell, this.#trail);
      this.#readPipeline(pipeline, depth);
    }
    this.#trail = outer;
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

  #readPipeline(pipeline: Pipeline, depth: number): void {
    const found = pipeline.flatMap((stage) => this.#readStage(stage, depth));
    // What follows a pipe only filters, unless the first stage merely fed it.
    const main = found.find(({ action }) => action !== "Read" && action !== "Search") ?? found[0];
    if (!main) return;
    const last = this.work.at(-1);
    if (last?.action !== main.action || last.command !== main.command) this.work.push(main);
  }

  #readStage(stage: Stage, depth: number): Work[] {
    const values = stage.words.map(({ value }) => value);
    const [word = "", ...args] = values.slice(programIndex(values));
    const program = programName(word);
    if (/^(?:cd|pushd|popd|(?:set|push|pop)-location)$/.test(program)) {
      this.#move(program.startsWith("pop") ? "-" : args.at(-1) ?? "~");
      return [];
    }
    const inner = depth < MAX_NESTING && innerScript([word, ...args]);
    if (inner) {
      this.read(inner[0], inner[1], depth + 1);
      return [];
    }
    if (program === "mo") return startedWorkflow(args);
    const action = program === "command" ? "Search" : programAction(word, args);
    if (stage.output && (action === "" || action === "Read")) return [{ action: "Edit", file: stage.output }];
    if (!action) return [];
    if (!FILE_ACTION.test(action)) return [{ action, command: commandText(stage, this.#folderFor(program)) }];
    const file = action !== "Search" && args.findLast((arg) => /^[^\s$*-][^\s$*]{0,200}\.[A-Za-z]\w*$/.test(arg));
    return [file ? { action, file } : { action }];
  }
}

/** What a shell or PowerShell command line does, in order. */
export function shellWork(text: string, dialect: Dialect, { cwd = "", ranIn = "" }: Place = {}): Work[] {
  const reader = new LineReader(cwd, startingFolder(cwd, ranIn));
  reader.read(text, dialect, 0);
  return reader.work;
}
