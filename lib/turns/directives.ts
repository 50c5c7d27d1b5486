// What a prompt says to mo, as opposed to the model.
import { memoized } from "../system/memo.ts";
import { allClauses, clausesOf, lexiconOfPiece, purposeAt, sentencesOf } from "../text/clauses.ts";
import { fold } from "../text/fold.ts";
import type { Cue, Lexicon } from "../text/lexicon.ts";
import { ENGLISH, lexiconOf, possibleLexicons } from "../text/lexicons.ts";
import { ownWords } from "../text/own_words.ts";

/** A prompt that is wholly addressed to mo. */
export type TypedCommand =
  | { kind: "yes" | "no" | "show"; id: number | string[] | undefined }
  | { kind: "learn" | "list" }
  | { kind: "remember" | "rule"; text: string }
  | { kind: "rules"; words: string[] }
  | { kind: "use"; name: string; task: string };

const RULES_COMMAND =
  /^mo\s+rules(?:\s+((?:remove|delete|accept|decline|restore|move|enforce|edit|list|--[a-z]+)(?:[\s,]+[\w-]+)*)(?:(?<=--check)[ =].*)?)?$/;

/**
 * Reads `mo yes|no|show [id]`, `mo learn|list`, `mo remember [TEXT]`, `mo rule TEXT`, `mo rules …` and
 * `mo use NAME task`, in full-width letters too.
 */
export function typedCommand(prompt: string): TypedCommand | undefined {
  if (!/^[mｍ][oｏ]\s/i.test(prompt)) return undefined;
  const [, name, task = ""] = /^\S+\s+use\s+([^\s:：,，]+)[\s:：,，]*([^]*)$/i.exec(prompt) ?? [];
  if (name) return { kind: "use", name, task };
  const [, verb, words = ""] = /^\S+\s+(rule|remember)(?:$|[\s:：]+|(?=[\u3040-\ud7af]))([^]*)$/i.exec(prompt) ?? [];
  if (verb) return { kind: verb.toLowerCase() === "rule" ? "rule" : "remember", text: words };
  const text = prompt.length > 200 ? "" : prompt.normalize("NFKC").toLowerCase().replace(/`|[.!。]$/g, "");
  const managing = RULES_COMMAND.exec(text);
  if (managing) return { kind: "rules", words: managing[1]?.split(/[\s,]+/) ?? [] };
  const [, kind, id, rule] =
    /^mo\s+(yes|no|show|remember|learn|list)(?:\s+(?:#?(\d{1,9})|(r\d\w{4}(?:[\s,]+r\d\w{4})*)))?$/.exec(text) ?? [];
  if (kind === "yes" || kind === "no" || kind === "show") return { kind, id: id ? Number(id) : rule?.split(/[\s,]+/) };
  if (id || rule) return undefined;
  return kind === "remember" ? { kind, text: "" } : kind === "learn" || kind === "list" ? { kind } : undefined;
}

/** `--no` as the first or last word, or `skip` alone or before a comma or colon. */
export function exemptsTurn(prompt: string): boolean {
  return /^(?:--no(?:[\s,，:：]|$)|(?:skip|跳过|跳過)\s?(?:[,:，：]|[.。!]?$))/i.test(prompt) ||
    /[\s,，。]--no$/.test(prompt.slice(-8));
}

/** "don't run orchestrator", unless it is only quoted. */
export function exemptsConversation(prompt: string): boolean {
  if (!/orchestrator/i.test(prompt)) return false;
  return /(?<!["“`「])(?:\b(?:don['’]?t|do not) run (?:the )?|(?:不要|别|別)(?:运行|運行|跑) ?)(?:meta-)?orchestrator/i
    .test(prompt);
}

/** Rules are stated briefly, and near the start. */
const RULE_LENGTH = 500;

const LONGEST_REPLY = 60;
const LONGEST_PROHIBITION = 160;

function holds(sentence: string, cue: Cue, language: Lexicon): boolean {
  const pattern = lexiconOfPiece(sentence, language).pattern(cue);
  const bare = sentence.replace(/^[\s*•-]+|\?$/g, "");
  return pattern.test(bare) || bare.split(/[,、:] ?/).some((piece) => pattern.test(piece));
}

function ordersIn(sentence: string, cue: Cue, language: Lexicon): boolean {
  if (!holds(sentence, cue, language)) return false;
  // A closing "ok?" asks nothing.
  const clauses = clausesOf(sentence.replace(/,([^,]*)\?$/, (tag, words) => isGoAhead(words) ? "" : tag), language);
  return !clauses.some(({ purpose, asked }) => purpose === "question" || (purpose === "report" && asked));
}

/** Whether a sentence in the person's own words holds a cue, and is no question. */
function orders(text: string, cue: Cue): boolean {
  const start = text.slice(0, RULE_LENGTH);
  const languages = [ENGLISH, ...possibleLexicons(start)];
  const isOrder = (folded: string, test: typeof ordersIn): boolean =>
    sentencesOf(folded).some((sentence) => languages.some((language) => test(sentence, cue, language)));
  // Few prompts hold a cue at all, and only those are read closely.
  return isOrder(fold(start), holds) && isOrder(fold(ownWords(start)), ordersIn);
}

/** "from now on", "always", 记住 and their like used as an instruction, and not to ask or to describe a fault. */
export const isStandingOrder: (prompt: string) => boolean = memoized(16, (prompt) => orders(prompt, "standing order"));

/** A standing order, or an order never to do something. */
export function isLastingRule(sentence: string): boolean {
  return isStandingOrder(sentence) || orders(sentence, "never");
}

/** An order not to do something, be it for this once. */
export function isProhibition(sentence: string): boolean {
  return orders(sentence, "prohibition") || orders(sentence, "never");
}

/** Whether a short prompt says what not to do and asks for nothing, as "stop adding emoji, it is noise" does. */
export function onlyForbids(prompt: string): boolean {
  if (prompt.length > LONGEST_PROHIBITION || !isProhibition(prompt)) return false;
  return allClauses(fold(prompt), lexiconOf(prompt))
    .every((clause) => clause.start === clause.text.length || purposeAt(clause, clause.start) !== "request");
}

/** Whether a prompt is made of these cues alone, in English and at most one other language. */
function consistsOf(prompt: string, cues: Cue[]): boolean {
  if (prompt === "" || prompt.length > LONGEST_REPLY) return false;
  const text = fold(prompt);
  const fits = (lexicons: Lexicon[]): boolean => {
    const phrases = lexicons.flatMap((lexicon) => cues.map((cue) => lexicon.pattern(cue)));
    // Each place that the phrases so far can end at. A pattern for the whole could backtrack without end.
    const reached = new Set([0]);
    for (const from of reached) {
      if (/[\s.,!~¡。、]/.test(text.charAt(from))) reached.add(from + 1);
      for (let to = from + 1; to <= text.length; to++) {
        const isInWord = /^[a-zа-я]{2}/.test(text.slice(to - 1));
        if (!isInWord && phrases.some((phrase) => phrase.test(text.slice(from, to)))) reached.add(to);
      }
    }
    return reached.has(text.length);
  };
  return fits([ENGLISH]) || possibleLexicons(text).some((lexicon) => fits([lexicon, ENGLISH]));
}

/** "ok", "thanks", 好的 and the user's own such words, with nothing else. */
export function isAcknowledgement(prompt: string, extraWords: string[] = []): boolean {
  if (prompt.length > LONGEST_REPLY) return false;
  const bare = prompt.toLowerCase().replace(/[\s.!。！]+$/, "");
  return extraWords.some((word) => word.toLowerCase() === bare) || consistsOf(prompt, ["acknowledgement"]);
}

/** "yes, go on" and the like: a prompt that has no request of its own. */
export function isGoAhead(prompt: string): boolean {
  return consistsOf(prompt, ["acknowledgement", "go-ahead"]);
}
