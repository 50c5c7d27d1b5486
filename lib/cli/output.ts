import { describeError, UserError } from "../system/errors.ts";
import { writeAll } from "../system/files.ts";
import { type OutputStream, surroundings } from "../system/surroundings.ts";
import { clipToWidth } from "../text/columns.ts";
import { printable, revealed } from "../text/printable.ts";

/** Whether the terminal has been closed. A run then still has to end its agents and record that it stopped. */
function isHangUp(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "EIO";
}

/** Writes the text as it is. */
export function write(stream: OutputStream, text: string): void {
  try {
    writeAll(stream, text);
  } catch (error) {
    // A reader such as `head` has seen enough.
    if (!(error instanceof Deno.errors.BrokenPipe) && !isHangUp(error)) throw error;
  }
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Style = keyof typeof STYLES;

/** The text in a style, if it goes to a colour terminal. */
export function styled(text: string, style?: Style): string {
  const coloured = style && canRedraw(surroundings.stdout) && !surroundings.env.get("NO_COLOR");
  return coloured ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** Prints a line for people. Control characters are dropped. */
export function print(text = "", style?: Style): void {
  write(surroundings.stdout, `${styled(printable(text), style)}\n`);
}

/** Prints a notice on stderr, where it does not disturb JSON. */
export function warn(text: string): void {
  write(surroundings.stderr, `${printable(text)}\n`);
}

/** Runs a part of a command that the rest can do without. If it is refused, that is said and the result is undefined. */
export async function orWarn<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(`mo: ${describeError(error)}`);
    return undefined;
  }
}

export function printJson(value: unknown): void {
  write(surroundings.stdout, `${revealed(JSON.stringify(value, null, 2) ?? "null")}\n`);
}

export interface Size {
  columns: number;
  rows: number;
}

/** Only for a terminal. One that does not know its size gives zeros. */
export function screenSize(): Size {
  const { columns, rows } = Deno.consoleSize();
  return { columns: columns || 80, rows: rows || 24 };
}

/** Whether the stream goes to a terminal that can move its cursor. */
export function canRedraw(stream: OutputStream): boolean {
  return stream.isTerminal() && surroundings.env.get("TERM") !== "dumb";
}

/** Replaces the progress line on stderr, if that is a terminal. An empty text clears it. */
export function showProgress(text: string): void {
  if (!canRedraw(surroundings.stderr)) return;
  // A line that wraps could not be replaced.
  write(surroundings.stderr, `\r\x1b[2K${clipToWidth(printable(text), screenSize().columns - 1)}`);
}

/** Whether a person is there to answer a question. */
export function isInteractive(): boolean {
  return surroundings.stdin.isTerminal() && surroundings.stdout.isTerminal();
}
