/** The line is asked for at the end of a reply, but a few words may follow it. */
const LAST_LINES = 8;
const MAX_RULES = 6;

/** `mo remember: SENTENCE`, in whatever Markdown a model has put round it. */
const RULE_LINE = /^(?:(?:[-*>]|\d+\.) +)*([*_`]{0,3})mo remember([*_`]{0,3})\s?[:：](.*)$/i;

/** The form itself, or the way to answer that a model has put on the same line. */
const NO_RULE = /^(?:SENTENCE|none)\.?$|(?<=[.。] ?)[^.。]*mo yes.*/i;

function sentenceIn(line: string): string {
  const [, opening = "", closing, rest = ""] = RULE_LINE.exec(line) ?? [];
  if (closing || !opening) return rest;
  const mark = [...opening].reverse().join("");
  if (rest.startsWith(mark)) return rest.slice(mark.length);
  return rest.includes(mark) ? rest.slice(0, rest.lastIndexOf(mark)) : rest;
}

/** The sentences that a model's reply proposes as rules. One in a code block is an example. */
export function ruleLinesIn(reply: string): string[] {
  if (!reply.includes("o remember")) return [];
  const lines = reply.replace(/^ *(```|~~~)[^]*?^ *\1.*/gm, "").split("\n").map((line) => line.trim()).filter(Boolean);
  return lines.slice(-LAST_LINES).flatMap((line) => sentenceIn(line).trim().replace(NO_RULE, "").trim() || []).slice(
    0,
    MAX_RULES,
  );
}
