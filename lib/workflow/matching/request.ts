// A prompt as words that know their clause and what the user means by them.
import { fold } from "../../text/fold.ts";
import { ownWords } from "../../text/own_words.ts";
import { allTokens, type Token } from "../../text/words.ts";
import { type Stance, stanceOf } from "./stance.ts";
import { isAction, isSymptom } from "./word_kinds.ts";

export interface Word {
  /** Folded, but not stemmed. */
  text: string;
  term: string;
  stance: Stance;
  sentence: number;
  /** Its place among the prompt's content words. */
  index: number;
  /** Whether it stands where an instruction's verb would. */
  isVerb: boolean;
  /** The verb of the instruction that it is part of, if that is a known action. */
  verb: string | undefined;
  /** The content word that follows with nothing between. */
  next: string | undefined;
}

export interface Request {
  words: Word[];
  /** Every word of each clause, stop words included, joined and surrounded by spaces. */
  clauses: { text: string; stance: Stance }[];
}

/** People say what they want first or last. The middle of a long prompt is detail, full of stray trigger words. */
const FIRST_SENTENCES = 4;
const LAST_SENTENCES = 2;
const LONGEST_SENTENCE = 600;

const SENTENCE_END = /[.!?;]+(?:\s|$)|[\n。!?;]/;
const CLAUSE_END = /[,、()—]|:(?!\w)| -+ |\b(?:but|then|so(?= (?:i|we|you|can|please|just|let)))\b|但是|不过|然后/;
const FILLER = /^(?:[^a-z\u00df-\uffff]|(?:ok|okay|so|and|also|hey|hi|hmm+|well|oh|btw|actually|great|yes|yeah)\b)+/;
const PATH =
  /(?<![\w@~./\\-])(?:[@~.]{1,2}[\w-]*[/\\]|\/?[\w.-]+[/\\][\w.-]+[/\\.]\w|[\w-]+\.(?!md\b)[a-z]{1,4}\b|--?[a-z]|[a-z]+_\w)[\w./\\-]*/g;

/** Words after which a verb still opens an instruction. */
const BEFORE_VERB = " and or to please pls let's lets just now also you we go help me first finally should must re ";
const BEFORE_NOUN = " a an the this that these those my our your its their last each every of in on for from with 的 ";

function isVerbAt(tokens: Token[], at: number, verb: string | undefined): boolean {
  const token = tokens[at];
  const before = tokens[at - 1]?.text ?? "";
  if (!token || BEFORE_NOUN.includes(` ${before} `)) return false;
  if (token.text.charCodeAt(0) >= 0x3400 || before.charCodeAt(0) >= 0x3400) {
    const after = tokens[at + 1]?.text ?? "";
    return after !== "的" && (verb === undefined || /^[并再和后且]/.test(before) || /^(?:一下|下|一遍)$/.test(after));
  }
  if (/[^e]ed$/.test(token.text)) return before === "be" || /^(?:needs?|get|it)$/.test(before);
  if (/^(?:is|are|was|were|has|isn't|keeps)$/.test(tokens[at + 1]?.text ?? "")) return false;
  return BEFORE_VERB.includes(` ${before} `) || tokens.every((earlier, i) => i >= at || earlier.term === "");
}

function readClause(request: Request, clause: string, sentence: number, inherited: Stance): Stance {
  const tokens = allTokens(clause);
  if (tokens.length === 0) return inherited;
  const opensWithVerb = isAction(tokens[0]?.term ?? "");
  const troubled = tokens.some(({ term }) => isSymptom(term));
  const { stance, aside } = stanceOf(clause, opensWithVerb ? "request" : inherited, troubled);
  const solved = troubled && /\b(?:fixed|resolved|gone|no longer)\b|修[好复]了|解决了|已经?(?:修|解决)/.test(clause);
  let verb: string | undefined;
  tokens.forEach(({ text, term, start, end }, at) => {
    if (term === "") return;
    let own = aside && start >= aside.start && start < aside.end ? aside.stance : stance;
    if (own === "done" && !solved && isSymptom(term)) own = "request";
    const isVerb = isVerbAt(tokens, at, verb);
    if (isVerb && own === stance && isAction(term)) verb = term;
    const following = tokens[at + 1];
    const next = following && following.start <= end + 1 ? following.term || undefined : undefined;
    request.words.push({ text, term, stance: own, sentence, index: request.words.length, isVerb, verb, next });
  });
  const spoken = aside?.stance === "declined" ? tokens.filter(({ start }) => start < aside.start) : tokens;
  request.clauses.push({ text: spaced(spoken), stance });
  return stance;
}

/** Tokens as one string in which a phrase can be looked for. */
export function spaced(tokens: Token[]): string {
  return ` ${tokens.map(({ text }) => text).join(" ")} `;
}

/** Reads the user's own words in a prompt. */
export function readRequest(prompt: string): Request {
  const sentences = fold(ownWords(prompt)).replace(PATH, "it").split(SENTENCE_END).filter((text) => text.trim());
  sentences.splice(FIRST_SENTENCES, sentences.length - FIRST_SENTENCES - LAST_SENTENCES);
  const request: Request = { words: [], clauses: [] };
  sentences.forEach((text, sentence) => {
    let stance: Stance = "request";
    for (const clause of text.slice(0, LONGEST_SENTENCE).split(CLAUSE_END)) {
      stance = readClause(request, clause.replace(FILLER, "").trim(), sentence, stance);
    }
  });
  return request;
}
