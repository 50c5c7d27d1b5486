import { writeAll } from "../system/files.ts";
import { type OutputStream, surroundings } from "../system/surroundings.ts";
import { printable, revealed } from "../text/printable.ts";

function write(stream: OutputStream, text: string): void {
  try {
    writeAll(stream, text);
  } catch (error) {
    // A reader such as `head` has seen enough.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Style = keyof typeof STYLES;

/** Prints a line for people. Control characters are dropped, and the style is used only on a colour terminal. */
export function print(text = "", style?: Style): void {
  const coloured = style && surroundings.stdout.isTerminal() && !surroundings.env.get("NO_COLOR") &&
    surroundings.env.get("TERM") !== "dumb";
  write(surroundings.stdout, coloured ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m\n` : `${printable(text)}\n`);
}

/** Prints a notice on stderr, where it does not disturb JSON. */
export function warn(text: string): void {
  write(surroundings.stderr, `${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  write(surroundings.stdout, `${revealed(JSON.stringify(value, null, 2) ?? "null")}\n`);
}

/** Replaces the progress line on stderr, if that is a terminal. An empty text clears it. */
export function showProgress(text: string): void {
  if (surroundings.stderr.isTerminal()) write(surroundings.stderr, `\r\x1b[2K${printable(text)}`);
}

/** Whether a person is there to answer a question. */
export function isInteractive(): boolean {
  return surroundings.stdin.isTerminal() && surroundings.stdout.isTerminal();
}
