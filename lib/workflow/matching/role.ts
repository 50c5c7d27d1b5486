// Just enough grammar to tell "deploy the app" from "the deploy is slow".
import type { Token } from "../../text/words.ts";

/**
 * `verb` stands where an instruction's verb would, `purpose` is the second verb of "write a script to deploy",
 * `subject` comes before "is", and `definite` after "the".
 */
export type Role = "verb" | "purpose" | "subject" | "definite" | "other";

function among(list: string): (word: string | undefined) => boolean {
  return (word) => word !== undefined && list.includes(` ${word} `);
}

const leadsToVerb = among(
  " and or to please pls let's lets just now also you we go help me first finally should must re ",
);
const isDefinite = among(" the this that these those my our your its their last 的 这个 那个 这次 ");
const leadsToNoun = among(" a an each every of in on for from with 给 在 把 ");
const isCopula = among(" is are was were has isn't aren't keeps looks seems 是 很 ");
const leadsToPassive = among(" be need needs get it ");

/** A word that ends a verb's direct object. */
export const isPreposition = among(" to in on for from with of about into at as by that which so and ");

export function isChinese(text: string): boolean {
  return text.charCodeAt(0) >= 0x3400;
}

/** Whether "is" follows, after at most a short noun phrase: "the release of node is out", but not "check it is". */
function isSubject(tokens: Token[], at: number): boolean {
  for (const { text, term } of tokens.slice(at + 1, at + 4)) {
    if (isCopula(text)) return true;
    if (isChinese(text) || (term === "" && text !== "of")) return false;
  }
  return false;
}

/** The role of one of a clause's folded tokens. `hasVerb` says that an earlier one was the clause's verb. */
export function roleOf(tokens: Token[], at: number, hasVerb: boolean): Role {
  const text = tokens[at]?.text ?? "";
  const before = tokens[at - 1]?.text ?? "";
  const after = tokens[at + 1]?.text;
  if (!hasVerb && isSubject(tokens, at)) return "subject";
  if (isDefinite(before)) return "definite";
  if (hasVerb && before === "to") return "purpose";
  if (leadsToNoun(before)) return "other";
  let isVerb: boolean;
  if (isChinese(text) || isChinese(before)) {
    isVerb = after !== "的" && (!hasVerb || /^[并再和后且]/.test(before) || /^(?:一下|下|一遍)$/.test(after ?? ""));
  } else if (/[^e]ed$/.test(text)) isVerb = leadsToPassive(before);
  else isVerb = leadsToVerb(before) || /^needs?$/.test(before) || tokens.findIndex(({ term }) => term !== "") === at;
  return isVerb ? "verb" : "other";
}
