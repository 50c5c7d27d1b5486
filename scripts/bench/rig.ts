import { appFolder, runtimePath } from "../../lib/install/program/layout.ts";
import { median } from "../../lib/patterns/majority.ts";
import { bundleArguments, LEAN_HEAP, RUNTIME_SETTINGS } from "../../lib/system/detach.ts";
import { exists } from "../../lib/system/files.ts";
import { join } from "../../lib/system/path.ts";
import { posixLine } from "../../lib/system/shell_line.ts";

export interface Job {
  words: string[];
  stdin?: string;
  env?: Record<string, string>;
}

const GNU_TIME = "/usr/bin/time";

/** An installed mo in a throwaway home, and a stopwatch for whole processes. */
export class Rig {
  readonly root: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "mo-bench-" }));
  readonly project: string = join(this.root, "project");
  readonly #env: Record<string, string> = { HOME: this.root, PATH: "/usr/bin:/bin", DENO_NO_UPDATE_CHECK: "1" };
  /** The hook as Claude Code's settings give it. */
  #hook: string[] = [];

  async install(): Promise<void> {
    Deno.mkdirSync(this.project);
    const { denoDir } = JSON.parse(
      (await this.run({ words: [Deno.execPath(), "info", "--json"], env: Deno.env.toObject() })).stdout,
    );
    const main = join(import.meta.dirname ?? "", "..", "..", "main.ts");
    await this.run({ words: [Deno.execPath(), "run", "-A", main, "install"], env: { DENO_DIR: denoDir } });
    const { command, args } =
      JSON.parse(Deno.readTextFileSync(join(this.root, ".claude", "settings.json"))).hooks.Stop[0].hooks[0];
    this.#hook = [command, ...args];
  }

  /** The installed program with these arguments, and with a home of its own if one is named. */
  mo(home: string, args: string[]): Job {
    return {
      words: [join(this.root, ".mo", "bin", "mo"), ...args],
      env: { MO_HOME: join(this.root, home) },
    };
  }

  hook(home: string, payload: object): Job {
    const stdin = JSON.stringify({ session_id: "bench", cwd: this.project, ...payload });
    return { words: this.#hook, stdin, env: { ...this.mo(home, []).env, CLAUDE_CODE_SESSION_ATTENDED: "1" } };
  }

  /** A script on the installed runtime with mo's flags. The launcher is left out, so its cost counts as mo's. */
  script(name: string, text: string, args: string[] = []): Job {
    const [home, path] = [join(this.root, ".mo"), join(this.root, name)];
    Deno.writeTextFileSync(path, text);
    const flags = bundleArguments(path, join(appFolder(home), RUNTIME_SETTINGS)).filter((flag) =>
      !LEAN_HEAP.includes(flag)
    );
    return { words: [runtimePath(home), ...flags, ...args] };
  }

  async run(
    { words: [program = "", ...args], stdin = "", env }: Job,
  ): Promise<{ ms: number; stdout: string; stderr: string }> {
    const start = performance.now();
    const io = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, {
      args,
      cwd: this.project,
      clearEnv: true,
      env: { ...this.#env, ...env },
      ...io,
    }).spawn();
    const [output] = await Promise.all([
      child.output(),
      new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {}),
    ]);
    const ms = performance.now() - start;
    const [stdout = "", stderr = ""] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (!output.success) throw new Error(`${args.join(" ")} failed: ${stderr}`);
    return { ms, stdout, stderr };
  }

  /** The time until a job in a terminal shows this, at which it is ended. It takes util-linux's `script`. */
  async untilShown({ words, env }: Job, shown: RegExp): Promise<number> {
    const start = performance.now();
    const child = new Deno.Command("script", {
      args: ["-qec", `stty cols 120 rows 50; ${posixLine(words)}`, "/dev/null"],
      cwd: this.project,
      clearEnv: true,
      env: { ...this.#env, ...env },
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    let [screen, ms] = ["", NaN];
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      if (ms || !shown.test(screen += text)) continue;
      ms = performance.now() - start;
      await new Blob(["\x03"]).stream().pipeTo(child.stdin).catch(() => {});
    }
    await child.status;
    if (!ms) throw new Error(`${words.join(" ")} never showed ${shown}: ${screen}`);
    return ms;
  }

  /** `run` with the peak resident memory, which is NaN without GNU time. */
  async weigh(job: Job): Promise<{ ms: number; megabytes: number; stdout: string }> {
    if (Deno.build.os !== "linux" || !exists(GNU_TIME)) return { ...await this.run(job), megabytes: NaN };
    const result = await this.run({ ...job, words: [GNU_TIME, "-f", "%M", ...job.words] });
    return { ...result, megabytes: Number(result.stderr.trim().split("\n").at(-1)) * 1024 / 1e6 };
  }

  /** Medians of a job and of an empty program, run by turns after a warm-up, and how much more memory the job takes. */
  async compare(
    next: (round: number) => Job,
    rounds: number,
  ): Promise<{ ms: number; emptyMs: number; extraMegabytes: number }> {
    const empty = this.script("empty.js", "");
    const [own, bare]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds + 5; round++) {
      bare.push((await this.run(empty)).ms);
      own.push((await this.run(next(round))).ms);
    }
    const extra: number[] = [];
    for (let round = 0; round < 5; round++) {
      extra.push((await this.weigh(next(rounds + 5 + round))).megabytes - (await this.weigh(empty)).megabytes);
    }
    return { ms: median(own.slice(5)), emptyMs: median(bare.slice(5)), extraMegabytes: Math.max(...extra) };
  }
}
