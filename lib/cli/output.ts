import { writeAll } from "../system/files.ts";
import { printable, revealed } from "../text/printable.ts";

function write(stream: typeof Deno.stdout, text: string): void {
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
  const coloured = style && Deno.stdout.isTerminal() && !Deno.env.get("NO_COLOR") && Deno.env.get("TERM") !== "dumb";
  write(Deno.stdout, coloured ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m\n` : `${printable(text)}\n`);
}

/** Prints a notice on stderr, where it does not disturb JSON. */
export function warn(text: string): void {
  write(Deno.stderr, `${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  write(Deno.stdout, `${revealed(JSON.stringify(value, null, 2) ?? "null")}\n`);
}

/** Replaces the progress line on stderr, if that is a terminal. An empty text clears it. */
export function showProgress(text: string): void {
  if (Deno.stderr.isTerminal()) write(Deno.stderr, `\r\x1b[2K${printable(text)}`);
}

/** Whether a person is there to answer a question. */
export function isInteractive(): boolean {
  return Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
}
