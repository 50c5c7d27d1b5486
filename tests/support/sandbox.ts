// A throwaway home and project, and a way to run mo in them with an environment built from nothing.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runHook } from "../../hooks/boundary.ts";
import { runProgram } from "../../lib/cli/program.ts";
import { bundleArguments } from "../../lib/system/detach.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const decoder = new TextDecoder();
const denoInfo = new Deno.Command(Deno.execPath(), { args: ["info", "--json", "--no-config"] }).outputSync();

/** Deno's module cache: the one thing that a sandbox shares with the machine. */
export const DENO_DIR = JSON.parse(decoder.decode(denoInfo.stdout)).denoDir;

/** The test tasks build it once, before any test. */
export const BUNDLE = join(ROOT, "dist", "mo.js");

/** The words that start mo as a process. */
export const MO = [Deno.execPath(), ...bundleArguments(BUNDLE)];

/** The words that run a script which imports the source. */
export const fromSource = (script = join(ROOT, "main.ts")) => [
  Deno.execPath(),
  ...["run", "-A", "--cached-only", "--config", join(ROOT, "deno.json"), script],
];

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
  /** For a test that is about processes: their locks, threads, variables or exit codes. */
  asProcess?: boolean;
}

function systemVariables() {
  if (Deno.build.os !== "windows") return { PATH: "/usr/bin:/bin", LANG: "C.UTF-8" };
  const system = Deno.env.get("SystemRoot") ?? "C:\\Windows";
  return { SystemRoot: system, PATH: `${system}\\System32;${system}\\System32\\WindowsPowerShell\\v1.0` };
}

function input(content: string | Uint8Array) {
  let rest = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return {
    isTerminal: () => false,
    get readable() {
      return new Blob([rest]).stream();
    },
    read(buffer) {
      const piece = rest.subarray(0, buffer.length);
      buffer.set(piece);
      rest = rest.subarray(piece.length);
      return Promise.resolve(piece.length || null);
    },
  };
}

function collector() {
  return {
    text: "",
    isTerminal: () => false,
    writeSync(bytes) {
      this.text += decoder.decode(bytes);
      return bytes.length;
    },
  };
}

/** Calls in this process take turns. */
let latestCall = Promise.resolve();

/** Use as `using box = new Sandbox()`. */
export class Sandbox {
  root: string;
  home: string;
  moHome: string;
  project: string;
  env: Record<string, string>;
  /** The clock of what runs in this process. */
  now = Date.now;

  constructor({ homeName = "home", parent = undefined } = {}) {
    this.root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "mo-test-", dir: parent }));
    this.home = join(this.root, homeName);
    this.moHome = join(this.home, ".mo");
    this.project = join(this.home, "project");
    const temp = join(this.root, "tmp");
    for (const folder of [this.project, temp]) Deno.mkdirSync(folder, { recursive: true });
    this.env = {
      ...systemVariables(),
      ...{ HOME: this.home, USERPROFILE: this.home, TMPDIR: temp, TEMP: temp, TMP: temp },
      ...{ DENO_DIR, DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" },
      // Every wait and budget of a hook is a share of this. On a busy machine it would otherwise put its work off.
      MO_HOOK_SECONDS: "600",
    };
  }

  /** An absolute path; a relative one is taken from the project. */
  path(path: string) {
    return path.startsWith(this.root) ? path : join(this.project, path);
  }

  write(path: string, content: string | Uint8Array) {
    const target = this.path(path);
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.writeFileSync(target, typeof content === "string" ? new TextEncoder().encode(content) : content);
    return target;
  }

  read(path: string) {
    return Deno.readTextFileSync(this.path(path));
  }

  spawn([program, ...args]: string[], { cwd = this.project, env = {}, stdin }: RunOptions = {}) {
    return new Deno.Command(program, {
      args,
      cwd,
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** Runs any program to its end. */
  async run(words: string[], options: RunOptions = {}) {
    const child = this.spawn(words, options);
    // The program may exit without reading everything.
    const fed = options.stdin !== undefined && new Blob([options.stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** Runs a command or a hook, in this process unless told otherwise. */
  mo(args: string[], options: RunOptions = {}) {
    if (options.asProcess) return this.run([...MO, ...args], options);
    const isHook = args[0] === "hook" && !args.includes("--help");
    return this.call((given) => isHook ? runHook(args.slice(1), given) : runProgram(args, given), options);
  }

  /** Calls `work` with the sandbox's surroundings. It may give an exit code. */
  call(work, { cwd = this.project, env = {}, stdin = "" }: RunOptions = {}) {
    const [variables, stdout, stderr] = [{ ...this.env, ...env }, collector(), collector()];
    const given = {
      env: { get: (name) => variables[name], toObject: () => ({ ...variables }) },
      cwd: () => Deno.realPathSync(cwd),
      now: () => this.now(),
      stdin: input(stdin),
      stdout,
      stderr,
      script: pathToFileURL(BUNDLE).href,
    };
    const call = async () => ({ code: await work(given) ?? 0, stdout: stdout.text, stderr: stderr.text });
    return latestCall = latestCall.then(call, call);
  }

  /** Runs mo and parses what it prints. */
  async json(args: string[], options: RunOptions = {}) {
    const { stdout, stderr } = await this.mo(args, options);
    assert.ok(stdout.trim(), `mo ${args.join(" ")} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  }

  [Symbol.dispose]() {
    // A process on its way out, such as a shell saving its history, may write while the folder is being emptied.
    for (let tries = 1;; tries++) {
      try {
        return Deno.removeSync(this.root, { recursive: true });
      } catch (error) {
        if (tries === 20) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      }
    }
  }
}
