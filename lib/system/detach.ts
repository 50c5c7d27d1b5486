import { isWindows } from "./path.ts";

/** The words that start this same program again, be it a binary, a bundle or the source. */
export function selfCommand(): string[] {
  if (!/[\\/]deno(?:\.exe)?$/i.test(Deno.execPath())) return [Deno.execPath()];
  const path = decodeURIComponent(new URL(Deno.mainModule).pathname);
  const main = isWindows ? path.replace(/^\/(?=\w:)/, "") : path;
  const flags = main.endsWith(".ts") ? [] : ["--no-config", "--no-lock", "--unstable-kv"];
  return [Deno.execPath(), "run", "-A", ...flags, main];
}

/** Starts another mo that outlives this one, for work that a hook has no time for. */
export function startDetached(home: string, args: string[]): void {
  const [program = "", ...words] = selfCommand();
  new Deno.Command(program, {
    args: [...words, ...args],
    cwd: home,
    env: { MO_HOME: home },
    stdin: "null",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn().unref();
}
