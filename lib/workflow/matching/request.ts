// A prompt as its parts: each one instruction, or one remark, with the words that belong to it.
import { memoized } from "../../system/memo.ts";
import { type Clause, clausesOf, type Purpose, purposeAt } from "../../text/clauses.ts";
import type { Lexicon } from "../../text/lexicon.ts";
import { allTokens, type Token } from "../../text/words.ts";
import { sentencesIn } from "./prompt_terms.ts";
import { isDefinite, isPreposition, verbAt } from "./verb.ts";
import { isAction, isLightVerb } from "./word_kinds.ts";

export interface Word {
  /** Folded, but not stemmed. */
  text: string;
  term: string;
  purpose: Purpose;
  part: Part;
  /** The verb, its object, or what follows a preposition. */
  role: "verb" | "object" | "other";
  /** Whether it is marked as a thing that exists already, as by "the" before it. */
  definite: boolean;
  /** Its place among the prompt's content words. */
  index: number;
  /** The term that follows with nothing between. */
  next: string | undefined;
}

export interface Part {
  purpose: Purpose;
  /** The term of an instruction's verb. */
  verb: string | undefined;
  /** What is to be done: the verb, or with none or a light one, an action named as a noun ("do a code review"). */
  act: string | undefined;
  words: Word[];
  sentence: number;
  /** Its words up to any refusal, stop words included, joined and surrounded by spaces. */
  text: string;
}

export interface Request {
  language: Lexicon;
  parts: Part[];
  words: Word[];
  /** The sentences of a long prompt that were passed over. */
  middle: string[];
}

/** Tokens as one string in which a phrase can be looked for. */
export function spaced(tokens: Token[]): string {
  return ` ${tokens.map(({ text }) => text).join(" ")} `;
}

/** Splits "commit it and push" before each further verb. */
function instructionsOf(tokens: Token[], { text, lexicon }: Clause): Token[][] {
  const lists: Token[][] = [[]];
  tokens.forEach((token, at) => {
    const before = tokens[at - 1];
    const between = before && isAction(token.term) && text.slice(before.start, token.start).trim();
    const isJoined = between && (/[&+/]$/.test(between) || lexicon.pattern("joiner").exec(between)?.[0] === between);
    if (isJoined) lists.push([]);
    lists.at(-1)?.push(token);
  });
  return lists;
}

function addPart(request: Request, tokens: Token[], clause: Clause, sentence: number): void {
  const purposeOf = ({ start }: Token): Purpose => purposeAt(clause, start);
  const asked = tokens.filter((token) => token.start >= clause.start && purposeOf(token) === "request");
  const verb = asked[verbAt(asked, clause.lexicon)];
  const purpose = asked.length > 0 ? "request" : purposeOf(tokens.at(-1) ?? { text: "", term: "", start: 0, end: 0 });
  const text = spaced(tokens.filter((token) => purposeOf(token) !== "declined" || purpose === "declined"));
  const part: Part = { purpose, verb: verb && (verb.term || verb.text), act: undefined, words: [], sentence, text };
  // Words before the verb are its object only if none follows it, as in 把依赖升级一下.
  const after = verb && asked.slice(asked.indexOf(verb) + 1).find(({ term, text }) => term || isPreposition(text));
  let role: Word["role"] = after?.term && !isPreposition(after.text) ? "other" : "object";
  tokens.forEach((token, at) => {
    const following = tokens[at + 1];
    if (token === verb) role = "object";
    const opensClause = token.text === "that" && part.words.at(-1)?.role === "object";
    if ((isPreposition(token.text) || opensClause) && token.start >= (verb?.start ?? clause.start)) role = "other";
    if (token.term === "" || (token.start < clause.start && !isAction(token.term) && verb)) return;
    const word: Word = {
      text: token.text,
      term: token.term,
      purpose: purposeOf(token),
      part,
      role: token === verb ? "verb" : role,
      definite: isDefinite(tokens[at - 1]?.text) || following?.text === "的",
      index: request.words.length,
      next: following && following.start <= token.end + 1 ? following.term || undefined : undefined,
    };
    part.words.push(word);
    request.words.push(word);
  });
  const head = part.words.findLast(({ role, purpose }) => role === "object" && purpose === "request");
  const isNamed = head && isAction(head.term) && (part.verb === undefined ? !head.definite : isLightVerb(part.verb));
  part.act = isNamed ? head.term : part.verb;
  request.parts.push(part);
}

/** Whether what follows this part and a colon is the thing to work on, as after "sort these:", and no order itself. */
function isListing({ verb, text }: Part): boolean {
  return verb === undefined ? text.includes(" 把 ") : !isLightVerb(verb);
}

/** Reads a text, in the language that it is in unless told another. */
export function parseRequest(prompt: string, given?: Lexicon): Request {
  const { language, sentences, middle } = sentencesIn(prompt, given);
  const request: Request = { language, parts: [], words: [], middle };
  let isListed = false;
  sentences.forEach((text, sentence) => {
    text.split(/:(?!\w)|(?<![!-~]):/).forEach((stretch, at) => {
      const last = request.parts.at(-1);
      if (at > 0) isListed = last?.sentence === sentence && isListing(last);
      for (const clause of clausesOf(stretch, language)) {
        if (isListed && clause.purpose === "request") clause.purpose = "report";
        for (const tokens of instructionsOf(allTokens(clause.text, language), clause)) {
          if (tokens.length > 0) addPart(request, tokens, clause, sentence);
        }
      }
    });
    isListed &&= text.endsWith(":") || !text.includes(":");
  });
  return request;
}

/** Reads the user's own words in a prompt. Asking again, as a match and then a tier do, gives the same object. */
export const readRequest: (prompt: string) => Request = memoized(1, parseRequest);

/** The acts that a request asks for, in order. A light one, such as "check", counts only if there is no other. */
export function actsIn({ parts }: Request): string[] {
  const acts = [...new Set(parts.flatMap(({ act }) => act ?? []))];
  const weighty = acts.filter((act) => !isLightVerb(act));
  return weighty.length > 0 ? weighty : acts;
}

/**
 * The term for what a prompt chiefly asks to have done, the same in every language: "fix" for "now fix that PR" and
 * for バグを直して. Undefined for a question, a report or a refusal.
 */
export function actOf(prompt: string): string | undefined {
  return actsIn(readRequest(prompt))[0];
}
