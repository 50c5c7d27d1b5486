import { readTextIfExists } from "./files.ts";
import { dirname, isAbsolute, isWindows, join } from "./path.ts";
import type { Environment } from "./surroundings.ts";

function variable(env: Environment, name: string): string | undefined {
  return isWindows ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : env[name];
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (isWindows || ((mode ?? 0) & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** Every program of that name on `env`'s PATH, the one that a shell would start first. */
export function filesNamed(name: string, env: Environment): string[] {
  const known = (variable(env, "PATHEXT") ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";");
  const endings = isWindows ? known.filter((ending) => /^\.(?:com|exe|bat|cmd)$/.test(ending)) : [""];
  const names = endings.some((ending) => name.toLowerCase().endsWith(ending)) ? [name] : endings.map((e) => name + e);
  if (isAbsolute(name)) return names.filter(isExecutable);
  // A relative entry would let a cloned repository supply the program.
  const folders = (variable(env, "PATH") ?? "").split(isWindows ? ";" : ":")
    .map((folder) => isWindows ? folder.replaceAll('"', "") : folder).filter(isAbsolute);
  return folders.flatMap((folder) => names.map((file) => join(folder, file))).filter(isExecutable);
}

/**
 * The words that a `.cmd` shim in `folder` puts before its arguments, as npm, pnpm and Yarn write them.
 * Undefined for a batch file that does anything else with them.
 */
export function shimWords(script: string, folder: string): string[] | undefined {
  const line = script.split(/\r?\n/).findLast((line) => /%\*\s*$/.test(line));
  const [, command = ""] = /((?:"[^"]*"|[^"&])*)%\*\s*$/.exec(line ?? "") ?? [];
  const words = (command.replace(/^\s*@/, "").match(/"[^"]*"|\S+/g) ?? [])
    .map((word) => word.replaceAll('"', "").replace("%_prog%", "node"));
  const beside = /^(?:%dp0%|%~dp0)\\?/i;
  if (words.length === 0 || words.some((word) => word.replace(beside, "").includes("%"))) return undefined;
  return words.map((word) => beside.test(word) ? join(folder, ...word.replace(beside, "").split("\\")) : word);
}

/**
 * The words that start a program on `env`'s PATH, or undefined if it is not there. A Windows shim is replaced by what
 * it starts, because cmd.exe would read `&`, `%` and line breaks in the arguments as its own.
 */
export function findProgram(name: string, env: Environment): string[] | undefined {
  const isBatch = (file: string): boolean => isWindows && /\.(?:cmd|bat)$/i.test(file);
  for (const file of filesNamed(name, env)) {
    if (!isBatch(file)) return [file];
    const [target, ...rest] = shimWords(readTextIfExists(file) ?? "", dirname(file)) ?? [];
    if (!target) continue;
    const beside = isAbsolute(target) ? [] : filesNamed(join(dirname(file), target), env);
    const program = [...beside, ...filesNamed(target, env)].find((found) => !isBatch(found));
    if (program) return [program, ...rest];
  }
  return undefined;
}
