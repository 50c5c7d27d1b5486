// mo's block in CLAUDE.md or AGENTS.md. The original's sentinels are the same, but leave their comments open.
import { lineEndOf } from "../text/exact_text.ts";

const BEGIN = "<!-- >>> meta-orchestrator (managed block, do not edit) >>> -->";
const END = "<!-- <<< meta-orchestrator <<< -->";

const LANDMARKS = /^(?:(`{3,}|~{3,})|<!-- (>>>|<<<) meta-orchestrator (?:\(managed block[^)\r\n]*\) )?\2(?: ?-->)?)/gm;

interface Span {
  from: number;
  to: number;
}

/** Each block, and each sentinel that has lost its partner: the text beside such a one may be the user's. */
function findSpans(text: string): Span[] {
  const marks = [...text.matchAll(LANDMARKS)];
  const spans: Span[] = [];
  let open: Span | undefined;
  let fenceEnd = -1;
  for (const [i, { 0: whole, 1: fence, 2: arrows, index: from }] of marks.entries()) {
    const to = from + whole.length;
    if (i <= fenceEnd) continue;
    // Sentinels that the user quotes in a code block are theirs. A fence that is never closed hides nothing.
    if (fence) fenceEnd = marks.findIndex((mark, j) => j > i && mark[1]?.startsWith(fence));
    else if (arrows === ">>>") spans.push(open = { from, to });
    else if (open) [open.to, open] = [to, undefined];
    else spans.push({ from, to });
  }
  return spans;
}

/** Takes out a span with the line breaks that `withBlock` puts around one. */
function cut(text: string, { from, to }: Span): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  if (after === "") return before.replace(/(?:\r\n|\r(?!\n)|\n){1,2}$/, "");
  const rest = after.replace(/^[ \t]*(?:\r\n|\r|\n)/, "");
  return before.replace(/(\r\n|\r(?!\n)|\n)(?:\r\n|\r|\n)$/, "$1") + rest;
}

export function withoutBlock(text: string): string {
  return findSpans(text).reduceRight(cut, text);
}

/** The text with exactly one block: where the first one was, or else at the end. */
export function withBlock(text: string, body: string): string {
  const [first, ...others] = findSpans(text);
  const lineEnd = lineEndOf(text);
  const block = [BEGIN, ...body.trim().split("\n"), END].join(lineEnd);
  if (first) {
    const single = others.reduceRight(cut, text);
    return single.slice(0, first.from) + block + single.slice(first.to);
  }
  if (text === "") return block + lineEnd;
  // The file ends in a line break only if it did before, which is how `cut` knows what to take back.
  const [last] = /\r\n$|[\r\n]$/.exec(text) ?? [];
  return last ? text + last + block + lineEnd : text + lineEnd + lineEnd + block;
}
