// deno-lint-ignore-file no-control-regex
const ESCAPE_SEQUENCES = /\x1b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\))/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** The text without anything that a terminal would act on, apart from line feeds and tabs. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCES, "").replace(CONTROLS, "");
}

/** At most `limit` UTF-16 units, ending in an ellipsis if cut, and never in half a character. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The printable start of a text, on one line. */
export function oneLine(text: string, limit: number): string {
  return clip(printable(text.slice(0, limit * 8)).replace(/\s+/g, " ").trim(), limit);
}

/** The text with each UTF-16 unit that the global `pattern` finds written as a `\uXXXX` escape. */
export function escapeUnits(text: string, pattern: RegExp): string {
  return text.replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
