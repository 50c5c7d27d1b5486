/** The line is asked for at the end of a reply, but a few words may follow it. */
const LAST_LINES = 8;
const MAX_RULES = 6;

/** `mo remember: SENTENCE`, in whatever Markdown a model has put round it. */
const RULE_LINE = /^(?:[-*>] +)?([*_`]{0,3})mo remember([*_`]{0,3})\s?[:：](.*)$/i;

/** The sentences that a model's reply proposes as rules. One in a code block is an example. */
export function ruleLinesIn(reply: string): string[] {
  if (!reply.includes("o remember")) return [];
  const lines = reply.replace(/^ *(```|~~~)[^]*?^ *\1.*/gm, "").split("\n").map((line) => line.trim()).filter(Boolean);
  return lines.slice(-LAST_LINES).flatMap((line) => {
    const [, opening = "", closing, rest = ""] = RULE_LINE.exec(line) ?? [];
    if (closing || !opening) return rest.trim() || [];
    const mark = [...opening].reverse().join("");
    const isClosedAtOnce = rest.startsWith(mark);
    return (isClosedAtOnce ? rest.slice(mark.length) : rest.endsWith(mark) ? rest.slice(0, -mark.length) : rest)
      .trim() || [];
  }).slice(0, MAX_RULES);
}
