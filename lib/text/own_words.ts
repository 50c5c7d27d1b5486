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

const OPENING_TAG = /<([A-Za-z][\w:-]{0,40})(\s[^<>]{0,1000})?\/?>/g;
const MAX_TAGS = 50;
/** Tags are looked for this far from either end of a prompt. */
const TAG_REACH = 100_000;

/** The tag in which a host wraps what the person pasted. */
export const PASTE_TAG = /^pasted[-_]/;

/** Where the block that this tag opens ends. A closing tag may repeat the attributes, so that no paste can forge it. */
function blockEnd(text: string, { 0: tag, 1: name, 2: attributes, index }: RegExpExecArray): number | undefined {
  if (tag.endsWith("/>")) return index + tag.length;
  for (const closing of [`</${name}${attributes ?? ""}>`, `</${name}>`]) {
    const at = text.indexOf(closing, index);
    if (at >= 0) return at + closing.length;
  }
  return attributes && PASTE_TAG.test(name ?? "") ? text.length : undefined;
}

/** The tagged block that a text starts with, if it does, and the text after it. */
export function leadingBlock(text: string): { name: string; rest: string } | undefined {
  const tag = new RegExp(OPENING_TAG.source, "y").exec(text);
  const end = tag && blockEnd(text, tag);
  return end ? { name: tag[1] ?? "", rest: text.slice(end) } : undefined;
}

function withoutTaggedBlocks(text: string): string {
  if (!text.includes("</") && !text.includes("<pasted")) return text;
  const opening = new RegExp(OPENING_TAG);
  let kept = "";
  let from = 0;
  for (let tag = opening.exec(text), tries = 0; tag && tries < MAX_TAGS; tag = opening.exec(text), tries++) {
    const end = blockEnd(text, tag);
    if (end === undefined) continue;
    kept += `${text.slice(from, tag.index)}\n`;
    from = opening.lastIndex = end;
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
  return withoutPastedLines(text.replace(/^([^`\n]+)(```\w*\r?)$/gm, "$1\n$2"), startsFenced);
}

/** The parts of a prompt that are read, each without pasted text. */
function typedParts(prompt: string): string[] {
  const reached = prompt.length > 2 * TAG_REACH ? prompt.slice(0, TAG_REACH) + prompt.slice(-TAG_REACH) : prompt;
  const text = withoutTaggedBlocks(reached).trimStart();
  if (text.length <= 2 * READ_LIMIT) return [strip(text)];
  const end = text.slice(-READ_LIMIT);
  const wholeLines = end.includes("\n") ? end.slice(end.indexOf("\n") + 1) : "";
  return [strip(text.slice(0, READ_LIMIT)), strip(wholeLines, wholeLines.split("```").length % 2 === 0)];
}

/** Most prompts are one plain line, and are spared the cost of compiling the patterns above. */
const isPlain = (prompt: string): boolean => prompt.length <= READ_LIMIT && PLAIN_LINE.test(prompt);

/** What the user typed: the prompt less fenced, tagged, pasted and log-like text. Quotes, code spans and links stay. */
export function withoutPastes(prompt: string): string {
  return (isPlain(prompt) ? prompt : typedParts(prompt).join("\n")).trim();
}

/** What the user wrote as their own request: the same, less what they only quote. */
export function ownWords(prompt: string): string {
  if (isPlain(prompt)) return prompt.trim();
  return typedParts(prompt).map((part) => /["`“「『《‘]|\B'|:\//.test(part) ? part.replace(QUOTED, " ") : part)
    .join("\n").trim();
}
