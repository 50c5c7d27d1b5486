import { Capture, LineSplitter } from "./capture.ts";
import { describeError } from "./errors.ts";
import { exists } from "./files.ts";
import { isWindows } from "./path.ts";
import { endTree, sleep, tieToThisProcess } from "./process_tree.ts";
import { findProgram } from "./program.ts";
import { userEnvironment } from "./runtime_variables.ts";
import { type Environment, surroundings } from "./surroundings.ts";

export interface ProcessOptions {
  cwd?: string | undefined;
  /** The child's whole environment, whose PATH also finds the program. By default, this process's own. */
  env?: Environment | undefined;
  /** Written to its standard input, which is then closed. Without it the child reads nothing. */
  stdin?: string | undefined;
  /** Called with each line as it arrives. If it throws, the child is ended and the error passed on. */
  onLine?: ((line: string, stream: "stdout" | "stderr") => void) | undefined;
  /** The characters kept of each stream: 4 million by default. */
  captureLimit?: number | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
  /** How the child is first asked to end, where there are signals. */
  stopSignal?: Deno.Signal | undefined;
  /** Where the child is noted while it runs, so that `survivorsIn` finds it if this process is killed. */
  pidFolder?: string | undefined;
}

export type Ending =
  /** A death by signal is 128 plus its number. */
  | { kind: "exited"; code: number }
  | { kind: "timeout" }
  | { kind: "cancelled" }
  | { kind: "not-started"; reason: string };

export interface ProcessResult {
  ending: Ending;
  stdout: string;
  stderr: string;
  /** Whether either stream was longer than the limit. The text then says where. */
  truncated: boolean;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const DRAIN_ROUNDS = 25;
const DRAIN_ROUND_MS = 20;

/** Holds a program back until a line comes, which is after it has been noted. It gets the input that it would have had. */
const GATE = ["/bin/sh", "-c", 'read -r _ && exec "$@" </dev/null', "sh"];

function isGated({ pidFolder, stdin }: ProcessOptions): boolean {
  return !isWindows && pidFolder !== undefined && stdin === undefined;
}

function start(
  [name = "", ...args]: string[],
  options: ProcessOptions,
): Deno.ChildProcess {
  const { cwd = surroundings.cwd(), env = surroundings.env.toObject(), stdin } = options;
  const found = findProgram(name, env);
  const [program, ...before] = found && isGated(options) ? [...GATE, ...found] : found ?? [];
  if (!program) throw new Error(`Cannot find the program "${name}"`);
  if (!exists(cwd)) throw new Error(`Cannot find the folder "${cwd}"`);
  return new Deno.Command(program, {
    args: [...before, ...args],
    cwd,
    clearEnv: true,
    // Another mo needs the runtime's variables kept from it as much as this one does.
    env: program === Deno.execPath() ? env : userEnvironment(env),
    detached: !isWindows,
    stdin: stdin === undefined && !isGated(options) ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

interface Output {
  capture: Capture;
  /** Reads what is left once the child has ended. */
  finish(): Promise<void>;
}

function follow(stream: ReadableStream<Uint8Array>, limit: number, lines: LineSplitter | undefined): Output {
  const capture = new Capture(limit);
  const reader = stream.getReader();
  const decoder = new TextDecoder();
  const read = async (): Promise<void> => {
    for (let done = false; !done;) {
      const next = await reader.read().catch(() => ({ done: true, value: undefined }));
      done = next.done;
      const text = decoder.decode(next.value, { stream: !done });
      capture.add(text);
      lines?.add(text);
    }
    lines?.end();
  };
  let closed = false;
  const reading = read().then(() => closed = true);
  const finish = async (): Promise<void> => {
    // A grandchild may hold the pipe for ever. Rounds are counted, not time, so that a stalled machine loses nothing.
    for (let round = 0; round < DRAIN_ROUNDS && !closed; round++) await sleep(round === 0 ? 0 : DRAIN_ROUND_MS);
    if (!closed) await reader.cancel().catch(() => {});
    await reading;
  };
  return { capture, finish };
}

/**
 * Runs a program to its end, with no shell in between and no terminal. A deadline or an abort ends it with all its
 * descendants. What it leaves running when it exits by itself is left alone and not waited for.
 */
export async function runProcess(words: string[], options: ProcessOptions = {}): Promise<ProcessResult> {
  const { onLine, signal, timeoutMs, captureLimit = 4_000_000 } = options;
  const stdin = isGated(options) ? "\n" : options.stdin;
  const unrun = (ending: Ending): ProcessResult => ({ ending, stdout: "", stderr: "", truncated: false });
  if (signal?.aborted) return unrun({ kind: "cancelled" });
  let child: Deno.ChildProcess;
  try {
    child = start(words, options);
  } catch (error) {
    return unrun({ kind: "not-started", reason: describeError(error) });
  }
  const untie = tieToThisProcess(child.pid, options.pidFolder);

  let running = true;
  let stopped: { ending: Ending; done: Promise<void> } | undefined;
  const stop = (kind: "timeout" | "cancelled"): void => {
    if (running) stopped ??= { ending: { kind }, done: endTree(child.pid, options.stopSignal) };
  };
  const cancel = (): void => stop("cancelled");
  signal?.addEventListener("abort", cancel);
  const timer = timeoutMs === undefined
    ? undefined
    : setTimeout(stop, Math.min(timeoutMs, LONGEST_TIMER_MS), "timeout");

  const faults: unknown[] = [];
  const linesOf = (stream: "stdout" | "stderr"): LineSplitter | undefined =>
    onLine && new LineSplitter((line) => {
      try {
        if (faults.length === 0) onLine(line, stream);
      } catch (error) {
        faults.push(error);
        cancel();
      }
    });
  const out = follow(child.stdout, captureLimit, linesOf("stdout"));
  const err = follow(child.stderr, captureLimit, linesOf("stderr"));
  // The child may exit without reading everything.
  if (stdin !== undefined) new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});

  const { code } = await child.status;
  running = false;
  clearTimeout(timer);
  signal?.removeEventListener("abort", cancel);
  await stopped?.done;
  await Promise.all([out.finish(), err.finish(), untie()]);
  // On Windows a cancelled read stays pending, and would keep this process alive as long as the grandchild.
  child.unref();
  if (faults.length > 0) throw faults[0];
  return {
    ending: stopped?.ending ?? { kind: "exited", code },
    stdout: out.capture.text,
    stderr: err.capture.text,
    truncated: out.capture.truncated || err.capture.truncated,
  };
}
