import { print, type Style } from "./output.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

/** Prints a unified diff, after an empty line. */
export function printDiff(diff: string): void {
  for (const line of ["", ...diff.slice(0, -1).split("\n")]) print(line, STYLES[line.charAt(0)]);
}
