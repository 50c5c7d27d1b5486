// A reply as lines that know whether they are code, a heading or a labelled value.
import { fold } from "../../text/fold.ts";

export interface ReplyLine {
  /** As written, without its line feed. */
  raw: string;
  /** Its start, without Markdown's marks. Empty inside a code block. */
  plain: string;
  /** `plain` in lower case, half width and Simplified Chinese, with every character in its place. */
  folded: string;
  /** 1 to 6 for a heading, 7 for a line that opens in bold, else 0. */
  level: number;
  isFence: boolean;
}

export const BOLD = 7;

/** Only this much of a line is looked at, which bounds the cost of every pattern. */
const LABEL_LENGTH = 300;

const FENCE = /^\s{0,12}(?:[-*] |\d{1,3}\. )?(`{3,}|~{3,})([^`]*)$/;

function levelOf(start: string): number {
  return /^ {0,3}(#{1,6})(?!#)/.exec(start)?.[1]?.length ?? (/^(?:\*\*|__)/.test(start) ? BOLD : 0);
}

export function parseLines(raws: string[]): ReplyLine[] {
  let open: string | undefined;
  return raws.map((raw) => {
    const start = raw.slice(0, LABEL_LENGTH).trimEnd();
    const [, fence, info = ""] = FENCE.exec(start) ?? [];
    const isCode = open !== undefined || fence !== undefined;
    if (open === undefined) open = fence;
    else if (fence?.startsWith(open) && !info) open = undefined;
    const plain = isCode ? "" : start.replace(/^\s*(?:#+|[-+*] )?/, "").replace(/\*+|`|^\s*__|__(?=\W|$)/g, "").trim();
    return { raw, plain, folded: fold(plain), level: isCode ? 0 : levelOf(start), isFence: fence !== undefined };
  });
}

/** What lies between the first fence and the last. */
export function unwrapped(lines: ReplyLine[]): ReplyLine[] {
  const [first, last] = [lines.findIndex(({ isFence }) => isFence), lines.findLastIndex(({ isFence }) => isFence)];
  return parseLines(lines.slice(first + 1, last > first ? last : undefined).map(({ raw }) => raw));
}

/** The lines as they were written, less blank ones at either end. */
export function textOf(lines: ReplyLine[]): string {
  const first = lines.findIndex(({ raw }) => raw.trim());
  return first < 0 ? "" : lines.slice(first).map(({ raw }) => raw).join("\n").trimEnd();
}
