import { revealed } from "../text/printable.ts";
import { print, type Style } from "./output.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

/** Prints a unified diff, after an empty line. People accept what they see here, so it hides no character. */
export function printDiff(diff: string): void {
  for (const line of ["", ...diff.slice(0, -1).split("\n")]) {
    print(revealed(line.replace(/\r$/, "")), STYLES[line.charAt(0)]);
  }
}
