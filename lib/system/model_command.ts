import { exists } from "./files.ts";
import { isWindows, join } from "./path.ts";

/** What a model may run unasked. None of these executes a step, accepts a workflow or changes a setting. */
export const MODEL_COMMANDS = ["step", "brain step", "match", "show", "list", "validate"];

/** Where the installer puts the program that people and models start: the binary, or a launcher for the bundle. */
export function installedProgram(home: string): string {
  if (!isWindows) return join(home, "bin", "mo");
  const launcher = join(home, "bin", "mo.cmd");
  return exists(launcher) ? launcher : join(home, "bin", "mo.exe");
}

/** One word of a command line for the model's shell, quoted only if it has to be. */
export function quoteForModel(word: string): string {
  const text = isWindows ? word.replaceAll("\\", "/") : word;
  if (/^[\w./:@+=-]+$/.test(text)) return text;
  // PowerShell and Git Bash escape an apostrophe differently, but both read it between double quotes.
  if (isWindows && /^[^"“”$`]*'[^"“”$`]*$/.test(text)) return `"${text}"`;
  return `'${text.replaceAll("'", isWindows ? "''" : "'\\''")}'`;
}

/** How a command printed for a model starts. The allow rules spell it the same way, and `mo` may be off PATH. */
export function modelCommand(home: string): string {
  return commandFor(installedProgram(home));
}

/** `modelCommand` for a program that may not be in place yet. */
export function commandFor(program: string): string {
  const word = quoteForModel(program);
  return isWindows && /^['"]/.test(word) ? `& ${word}` : word;
}
