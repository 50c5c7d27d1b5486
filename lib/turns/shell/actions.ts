import type { Call } from "../turn.ts";
import { programAction, programName } from "./programs.ts";
import { type Dialect, type Pipeline, splitCommand, type Stage, type Word } from "./split.ts";

/** A call before it has its place in a turn. */
export type Work = Omit<Call, "batch">;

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
  #folder = "";

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  read(text: string, dialect: Dialect, depth: number): void {
    for (const pipeline of splitCommand(text, dialect)) this.#readPipeline(pipeline, depth);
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
    if (/^(?:cd|pushd|set-location|push-location)$/.test(program)) {
      this.#folder = relativeTo(this.#cwd, stage.words.at(-1)?.value ?? "").replace(/^\.$/, "");
      if (/\s/.test(this.#folder)) this.#folder = `"${this.#folder}"`;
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
    if (!FILE_ACTION.test(action)) return [{ action, command: commandText(stage, this.#folder) }];
    const file = action !== "Search" && args.findLast((arg) => /^[^\s$*-][^\s$*]{0,200}\.[A-Za-z]\w*$/.test(arg));
    return [file ? { action, file } : { action }];
  }
}

/** `path` from `cwd`, with forward slashes, if it lies inside. A transcript may come from another system. */
export function relativeTo(cwd: string, path: string): string {
  const [folder = "", target = ""] = [cwd, path].map((text) => text.replaceAll("\\", "/").replace(/(?<=.)\/$/, ""));
  if (folder && target === folder) return ".";
  return folder && target.startsWith(`${folder}/`) ? target.slice(folder.length + 1) : target.replace(/^\.\//, "");
}

/** What a shell or PowerShell command line does, in order. `cwd` is the conversation's folder. */
export function shellWork(text: string, dialect: Dialect, cwd = ""): Work[] {
  const reader = new LineReader(cwd);
  reader.read(text, dialect, 0);
  return reader.work;
}
