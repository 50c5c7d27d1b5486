// What a transcript shows of the briefings that its conversation was handed.
import { shortHash } from "../system/hash.ts";
import { byteLength } from "../text/bytes.ts";
import { BRIEFING_TAG } from "./tags.ts";

/** All of a conversation's briefings up to some point. It holds no words. */
export interface Briefings {
  /** The `lineKey` of each rule in them. */
  rules: string[];
  /** Their bytes, added up. */
  size: number;
}

/** A briefing has room for far fewer, but rules come and go, and a bookmark must stay small. */
const MAX_RULES = 500;

/** Stands for a rule's line in a briefing. It is stored with every turn, so it is short. */
export const lineKey = (line: string): string => shortHash(line).slice(0, 8);

/** The earlier briefings with the one in this text from a hook, or undefined if it has none. */
export function withBriefingIn(context: string, earlier: Briefings = { rules: [], size: 0 }): Briefings | undefined {
  const closing = `\n</${BRIEFING_TAG}>`;
  const [start, end] = [context.indexOf(`<${BRIEFING_TAG}>\n`), context.indexOf(closing)];
  if (start < 0 || end < start) return undefined;
  const text = context.slice(start, end + closing.length);
  // Rules are listed under headings that end in a colon, and workflows are not.
  const lines = text.match(/:(?:\n- [^\n]*)+/g)?.flatMap((list) => list.split("\n").slice(1)) ?? [];
  return {
    rules: [...new Set([...earlier.rules, ...lines.map(lineKey)])].slice(-MAX_RULES),
    size: earlier.size + byteLength(text),
  };
}
