/** How much of a prompt is read: this many characters from its start, and as many from its end. */
export const READ_LIMIT = 4000;

const PLAIN_LINE = /^(?![A-Z]{3}|npm |at )[A-Za-z\u3400-\u9fff](?:[\w ,.?!/\u3400-\u9fff，。？！、-]|\b'\b)*$/;

const FENCE = /^\s{0,8}(?:```|~~~|""")/;

const PASTED_LINE = new RegExp(
  [
    /^\s*(?:>|\$ |\||@@ |\+\+\+ |--- \S|diff --git|\/\/|\/\*|[{}]|[✓✔✗✘×●⎿❯│├└])/,
    /^[+-](?:\t| {2}|[A-Za-z]+ \w+ ?[=(])/,
    /^\s*\[?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d)/,
    /^\s*\[?(?:ERROR|ERR|WARN|WARNING|INFO|DEBUG|TRACE|FATAL|FAIL|FAILED|PASS)\b/,
    /^\s*(?:npm (?:ERR|WARN|error|warn)|Traceback \(|Caused by:|File "|at \S+ ?\(|at \S+:\d|\[[\w:. -]{1,30}\] )/,
    /^\s*(?:Uncaught )?(?:[\w.]{0,60}(?:Error|Exception)|error|warning|fatal|panic|remote|hint)(?:\[\w+\]| TS\d+)?: /,
    /^\S{1,200}[:(]\d+[:,]/,
    /(?:[{}]|\);|=>)\s{0,4}$/,
  ].map((pattern) => pattern.source).join("|"),
);

// Every repeat is bounded or stops at its own opening mark, which keeps unclosed quotes from costing more than a pass.
const QUOTED =
  /```[^`]*```|`[^`\n]*`|"[^"]{0,600}"|“[^“”]*”|「[^「」]*」|『[^『』]*』|《[^《》]*》|‘[^‘’\n]*’|(?<![A-Za-z0-9])'(?:[^'\n]|\b'\b){1,200}'(?![A-Za-z0-9])|\bhttps?:\/\/[!-~]+/g;

function withoutTaggedBlocks(text: string): string {
  if (!text.includes("</")) return text;
  const opening = /<([A-Za-z][\w-]{0,40})(?: [^<>]{0,200})?>/g;
  let kept = "";
  let from = 0;
  for (let tag = opening.exec(text), tries = 0; tag && tries < 50; tag = opening.exec(text), tries++) {
    const close = text.indexOf(`</${tag[1]}>`, tag.index);
    if (close === -1) continue;
    kept += `${text.slice(from, tag.index)}\n`;
    from = opening.lastIndex = close + (tag[1]?.length ?? 0) + 3;
  }
  return kept + text.slice(from);
}

function withoutPastedLines(text: string, startsFenced: boolean): string {
  let fenced = startsFenced;
  let pasting = false;
  return text.split(/\r?\n/).filter((line) => {
    if (FENCE.test(line) && !/\S\s?```/.test(line.trimStart().slice(3))) {
      fenced = !fenced;
      return false;
    }
    const indented = /^(?: {4}|\t)(?!\s*(?:[-*]|\d+[.)]) )/.test(line) || (pasting && /^\s+\S/.test(line));
    pasting = fenced || indented || PASTED_LINE.test(line);
    return !pasting;
  }).join("\n");
}

function strip(text: string, startsFenced = false): string {
  // A fence that opens at the end of a sentence is moved to a line of its own.
  const fencesApart = text.replace(/^([^`\n]+)(```\w*\r?)$/gm, "$1\n$2");
  const typed = withoutPastedLines(withoutTaggedBlocks(fencesApart), startsFenced);
  return /["`“「『《‘]|\B'|:\//.test(typed) ? typed.replace(QUOTED, " ") : typed;
}

/** What the user wrote as their own request: the prompt less quoted, fenced, tagged, pasted and log-like text. */
export function ownWords(prompt: string): string {
  // Most prompts are one plain line, and are spared the cost of compiling the patterns above.
  if (prompt.length <= READ_LIMIT && PLAIN_LINE.test(prompt)) return prompt.trim();
  if (prompt.length <= 2 * READ_LIMIT) return strip(prompt.trimStart()).trim();
  const end = prompt.slice(-READ_LIMIT);
  const wholeLines = end.includes("\n") ? end.slice(end.indexOf("\n") + 1) : "";
  const startsFenced = wholeLines.split("```").length % 2 === 0;
  return `${strip(prompt.slice(0, READ_LIMIT).trimStart())}\n${strip(wholeLines, startsFenced)}`.trim();
}
