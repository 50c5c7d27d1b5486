// deno-lint-ignore-file no-control-regex
const ESCAPE_SEQUENCES = /\x1b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\))/g;

/** Runs of controls, direction marks and what Unicode draws as nothing. `\p{…}` would slow every hook's start. */
const UNSEEN =
  /[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\u{1bca0}-\u{1bca3}\u{1d173}-\u{1d17a}\u{e0000}-\u{e0fff}]+/gu;

/** Whether a run belongs to the spelling of an emoji, or of a word in a script such as Persian, Hindi or Hebrew. */
function isSpelling(run: string, before: string, after: string): boolean {
  if (/^[\u200e\u200f]$/.test(run)) return /[\u0590-\u08ff]/.test(before);
  return /^(?:(?:\ufe0e|\ufe0f)\u200d?|\u200c|\u200d)$/.test(run) && (before > "\x7f" || after === "\u20e3");
}

function replaceUnseen(text: string, replacement: (run: string) => string): string {
  return text.replace(
    UNSEEN,
    (run, at: number) => isSpelling(run, text.charAt(at - 1), text.charAt(at + run.length)) ? run : replacement(run),
  );
}

/** The text without anything that a terminal would act on or not show, apart from line feeds and tabs. */
export function printable(text: string): string {
  return replaceUnseen(text.replace(ESCAPE_SEQUENCES, "").replace(/[\u2028\u2029]/g, "\n"), () => "");
}

/** The whole text, with `\uXXXX` for each character that would not show. For what a person is to judge. */
export function revealed(text: string): string {
  return replaceUnseen(text, (run) => escapeUnits(run, /[^]/g));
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

/** The text with no way to open or close a tag of mo's, or the one that a host puts around a hook's words. */
export function defused(text: string): string {
  return text.replace(/<(?=[\s/]{0,20}(?:mo|system-reminder)(?![\w.]))/gi, "‹");
}
