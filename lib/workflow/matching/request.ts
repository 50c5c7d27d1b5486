// A prompt as words that know their clause and what the user means by them.
import { fold } from "../../text/fold.ts";
import { ownWords } from "../../text/own_words.ts";
import { allTokens, type Token } from "../../text/words.ts";
import { isPreposition, type Role, roleOf } from "./role.ts";
import { type Stance, stanceOf } from "./stance.ts";
import { isAction, isSymptom } from "./word_kinds.ts";

export interface Word {
  /** Folded, but not stemmed. */
  text: string;
  term: string;
  stance: Stance;
  role: Role;
  sentence: number;
  /** Words with no preposition or clause end between them share this number. */
  group: number;
  /** Its place among the prompt's content words. */
  index: number;
  /** The verb of the instruction that it is part of, if that is a known action. */
  verb: string | undefined;
  /** The content word that follows with nothing between. */
  next: string | undefined;
}

export interface Clause {
  /** Its words up to any refusal, stop words included, joined and surrounded by spaces. */
  text: string;
  stance: Stance;
}

export interface Request {
  words: Word[];
  clauses: Clause[];
}

/** People say what they want first or last. The middle of a long prompt is detail, full of stray trigger words. */
const FIRST_SENTENCES = 4;
const LAST_SENTENCES = 2;
const LONGEST_SENTENCE = 600;

const SENTENCE_END = /[.!?;](?:\s|$)|[\n。!?;]/;
const CLAUSE_END = /([,、()—]|:(?!\w)| -+ |\b(?:but|then|so(?= (?:i|we|you|can|please|just|let)))\b|但是|不过|然后)/;
const FILLER = /^(?:[^a-z\u00df-\uffff]|(?:ok|okay|so|and|also|hey|hi|hmm+|well|oh|btw|actually|great|yes|yeah)\b)+/;

/** A path, file name, flag, slash command or identifier: a name, whatever words it is made of. */
const NAME =
  /(?<![\w@~./\\-])(?:[@~.]{1,2}[\w-]*[/\\]|\/\w|[\w.-]+[/\\][\w-]+[/\\.]\w|[\w-]+\/(?=[\w-]+-)|[\w-]+\.(?!md\b)[a-z]{1,4}\b|--?[a-z]|[a-z]+_\w)[\w./\\-]*/g;

const SOLVED =
  /(?<!be |n't |not |get \S{1,20} )\b(?:fixed|resolved|gone|no longer)\b|修[好复]了|解决了|已经?(?:修|解决)/;

/** What a clause takes from those before it in the sentence. */
interface Context {
  sentence: number;
  followsQuestion: boolean;
  /** The verb before a colon, whose objects the later clauses are. */
  listVerb: string | undefined;
}

function readClause(request: Request, clause: string, { sentence, followsQuestion, listVerb }: Context): void {
  const tokens = allTokens(clause);
  if (tokens.length === 0) return;
  const troubled = tokens.some(({ term }) => isSymptom(term));
  const solved = troubled && SOLVED.test(clause);
  const opensWithAction = isAction(tokens[0]?.term ?? "");
  const { stance, aside } = stanceOf(clause, { followsQuestion, opensWithAction, troubled });
  const first = request.words.length;
  const isItem = listVerb !== undefined && tokens.length <= 2;
  let group = (request.words[first - 1]?.group ?? 0) + 1;
  let verb = isItem ? listVerb : undefined;
  tokens.forEach(({ text, term, start, end }, at) => {
    if (isPreposition(text)) group++;
    if (term === "") return;
    let own = aside && start >= aside.start && start < aside.end ? aside.stance : stance;
    // A fault is news in any tense, until it is said to be gone.
    if (isSymptom(term) && (own === "done" || own === "request")) own = solved ? "done" : "request";
    const role = isItem ? "other" : roleOf(tokens, at, verb !== undefined);
    if (role === "verb" && own === stance && isAction(term)) verb = term;
    const following = tokens[at + 1];
    const next = following && following.start <= end + 1 ? following.term || undefined : undefined;
    request.words.push({ text, term, stance: own, role, sentence, group, index: request.words.length, verb, next });
  });
  // 把 puts the object before its verb.
  if (clause.includes("把")) { for (const word of request.words.slice(first)) word.verb ??= verb; }
  const spoken = aside?.stance === "declined" ? tokens.filter(({ start }) => start < aside.start) : tokens;
  request.clauses.push({ text: spaced(spoken), stance });
}

/** Tokens as one string in which a phrase can be looked for. */
export function spaced(tokens: Token[]): string {
  return ` ${tokens.map(({ text }) => text).join(" ")} `;
}

let latest: { prompt: string; request: Request } | undefined;

/** Reads the user's own words in a prompt. Asking again, as a match and then a tier do, gives the same object. */
export function readRequest(prompt: string): Request {
  if (latest?.prompt !== prompt) latest = { prompt, request: parse(prompt) };
  return latest.request;
}

function parse(prompt: string): Request {
  const sentences = ownWords(prompt).split("\n").filter((line) => line.trim());
  keepEnds(sentences);
  const folded = sentences.flatMap((line) => withoutNames(fold(line)).split(SENTENCE_END)).filter((text) =>
    text.trim()
  );
  keepEnds(folded);
  const request: Request = { words: [], clauses: [] };
  folded.forEach((text, sentence) => {
    const context: Context = { sentence, followsQuestion: false, listVerb: undefined };
    // The odd parts are the separators.
    text.slice(0, LONGEST_SENTENCE).split(CLAUSE_END).forEach((part, at) => {
      if (at % 2 === 0) return readClause(request, part.replace(FILLER, "").trim(), context);
      const last = request.words[request.words.length - 1];
      context.followsQuestion = request.clauses[request.clauses.length - 1]?.stance === "question";
      if (part === ":" && last?.sentence === sentence) context.listVerb = last.verb;
    });
  });
  return request;
}

function withoutNames(line: string): string {
  return /[/\\_.-]\w/.test(line) ? line.replace(NAME, "it") : line;
}

function keepEnds(sentences: string[]): void {
  sentences.splice(FIRST_SENTENCES, sentences.length - FIRST_SENTENCES - LAST_SENTENCES);
}
