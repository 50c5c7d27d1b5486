import { exists } from "./files.ts";
import { dirname, isWindows, join } from "./path.ts";
import { surroundings } from "./surroundings.ts";

export const BUNDLE_ENTRY = "mo.js";

/** A copy of the entry for hooks. The runtime keeps one compiled form of a file, which suits one set of flags. */
export const HOOK_ENTRY = "hook.js";

/** Beside an installed bundle: the runtime's own variables, which a hook entry on Windows has no other way to give. */
export const RUNTIME_SETTINGS = "runtime.env";

/** Left to itself, V8 lets a long scan's or import's garbage take over a hundred megabytes more, to no gain. */
export const LEAN_HEAP = ["--v8-flags=--max-semi-space-size=8", "--v8-flags=--heap-growing-percent=60"];

/** Whether this is a compiled binary, and not a runtime that was given a script. */
export function isCompiled(): boolean {
  const { standalone } = Deno.build as { standalone?: boolean };
  return standalone ?? !/[\\/]deno(?:\.exe)?$/i.test(Deno.execPath());
}

/** The script that the runtime was given. */
export function mainScript(): string {
  const { host, pathname } = new URL(surroundings.script);
  const path = decodeURIComponent(pathname);
  return isWindows ? join(host ? `//${host}${path}` : path.slice(1)) : path;
}

/** The runtime's arguments for a bundle. Nothing in the working directory has a say in how it runs. */
export function bundleArguments(script: string, settings?: string): string[] {
  const flags = ["-A", "--quiet", "--no-config", "--no-lock", "--no-npm", "--unstable-kv", ...LEAN_HEAP];
  return ["run", ...flags, ...settings ? ["--env-file=" + settings] : [], script];
}

/** The words that start this same program again, be it a binary, a bundle or the source. */
export function selfCommand(): string[] {
  if (isCompiled()) return [Deno.execPath()];
  const script = mainScript();
  if (script.endsWith(".ts")) return [Deno.execPath(), "run", "-A", script];
  const settings = join(dirname(script), RUNTIME_SETTINGS);
  if (!exists(settings)) return [Deno.execPath(), ...bundleArguments(script)];
  return [Deno.execPath(), ...bundleArguments(join(dirname(script), BUNDLE_ENTRY), settings)];
}

/** Starts another mo that outlives this one, for work that a hook has no time for. */
export function startDetached(home: string, args: string[]): void {
  const [program = "", ...words] = selfCommand();
  new Deno.Command(program, {
    args: [...words, ...args],
    cwd: home,
    clearEnv: true,
    env: { ...surroundings.env.toObject(), MO_HOME: home },
    stdin: "null",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn().unref();
}
