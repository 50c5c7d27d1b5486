// Which of a prompt's sentences are read, and the words in them.
import { memoized } from "../../system/memo.ts";
import { sentencesOf } from "../../text/clauses.ts";
import { fold } from "../../text/fold.ts";
import type { Lexicon } from "../../text/lexicon.ts";
import { ENGLISH, lexiconOf } from "../../text/lexicons.ts";
import { ownWords } from "../../text/own_words.ts";
import { allTokens, words } from "../../text/words.ts";

/** People say what they want first or last. The middle of a long prompt is detail, full of stray trigger words. */
export const FIRST_SENTENCES = 4;
const LAST_SENTENCES = 2;
const LONGEST_SENTENCE = 600;

/** A path, file name, flag, slash command or identifier: a name, whatever words it is made of. */
const NAME =
  /(?<![\w@~./\\-])(?:@\w|[@~.]{1,2}[\w-]*[/\\]|\/\w|[\w.-]+[/\\][\w-]+[/\\.]\w|[\w-]+\/(?=[\w-]+-)|[\w-]+\.(?!md\b)[a-z]{1,8}\b|--?[a-z]|[a-z]+_\w)[\w./\\-]*/g;

const LINKED: [RegExp, string][] = [
  [/\/(?:actions\/runs|pipelines|checks)\b/, "CI"],
  [/\/(?:pull|pull-requests|merge_requests)\/\d/, "PR"],
  [/\/issues\/\d/, "issue"],
];

/** A link stands for the kind of page that it leads to, and says nothing else. */
function withoutLinks(prompt: string): string {
  if (!prompt.includes("://")) return prompt;
  // An app turns a pasted link into Markdown, whose label only repeats it.
  const bare = prompt.replace(/\[[^\s\]]{1,300}\]\((https?:[^\s)]+)\)/g, "$1");
  return bare.replace(/\bhttps?:\/\/[!-~]*[^\s.,:;)?!\u0080-\uffff]/g, (link, at: number) => {
    const page = LINKED.find(([path]) => path.test(link))?.[1] ?? "";
    // One that opens a line is what the request is about, and no part of its sentence.
    return page && /^\n?$/.test(bare.charAt(at - 1)) ? `this ${page},` : page;
  });
}

/** A name that opens a line is what the request is about, and not the subject of a remark. */
function withoutNames(line: string): string {
  return /[/\\_.@-]\w/.test(line) ? line.replace(NAME, (_, at: number) => at === 0 ? "it," : "it") : line;
}

/** Short inline code and file names. They trigger nothing, but a routine is often known by the thing it is about. */
const NAMED = /(?<!`)`([^`\n]{1,40})`|(?<![\w-])([\w-]{2,60})\.[a-z]{1,4}(?![\w/.])/g;

export function namedTerms(prompt: string): string[] {
  const start = withoutLinks(prompt.slice(0, 600)).slice(0, 300).split("\n", 1)[0] ?? "";
  return /`|\.[a-z]/.test(start)
    ? [...start.matchAll(NAMED)].flatMap(([, code, file]) => words(code ?? file ?? ""))
    : [];
}

/** The sentences of a prompt that are read, folded, and those that are passed over. */
export function sentencesIn(
  prompt: string,
  given?: Lexicon,
): { language: Lexicon; sentences: string[]; middle: string[] } {
  const middle: string[] = [];
  const keepEnds = (list: string[]): string[] => {
    middle.push(...list.splice(FIRST_SENTENCES, list.length - FIRST_SENTENCES - LAST_SENTENCES));
    return list;
  };
  const lines = keepEnds(ownWords(withoutLinks(prompt)).split("\n").filter((line) => line.trim()));
  const sentences = keepEnds(lines.flatMap((line) => sentencesOf(withoutNames(fold(line)))));
  return {
    language: given ?? lexiconOf(lines.join("\n")),
    sentences: sentences.map((text) => text.slice(0, LONGEST_SENTENCE)),
    middle,
  };
}

/** A prompt's words without their grammar, which costs far more to read. */
export interface PromptTerms {
  /** Each term, and what each word would be in a phrase too short to show its language. */
  terms: Set<string>;
  spellings: string[];
  /** Whether a trigger may have to be read again in its language. */
  isForeign: boolean;
}

/** Asking again, as a match and then a tier do, costs nothing. */
export const termsIn: (prompt: string) => PromptTerms = memoized(1, (prompt) => {
  const { language, sentences } = sentencesIn(prompt);
  const tokens = allTokens(sentences.join("\n"), language).filter(({ term }) => term);
  const plain = language === ENGLISH ? [] : tokens.flatMap(({ text }) => allTokens(text, ENGLISH));
  const terms = new Set([...[...tokens, ...plain].map(({ term }) => term), ...namedTerms(prompt)].filter(Boolean));
  return { terms, spellings: tokens.flatMap(({ text, term }) => [text, term]), isForeign: language !== ENGLISH };
});
