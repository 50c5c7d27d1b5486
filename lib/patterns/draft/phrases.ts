import { allTokens, type Token } from "../../text/words.ts";
import { isGeneric } from "../../workflow/matching/word_kinds.ts";
import { commonest } from "../majority.ts";
import { requestText } from "../naming.ts";

/** Words that could be a trigger. */
export interface Phrase {
  text: string;
  terms: string[];
  /** Set if its words were never typed side by side. */
  isPieced?: boolean;
}

const MAX_WORDS = 3;
const MAX_LENGTH = 40;

/** A prompt's request, cut at its punctuation. */
export function clausesOf(prompt: string): string[] {
  return requestText(prompt).split(/[.,;:!?\n，。；：！？、()]| {2,}/).map((clause) => clause.trim().toLowerCase())
    .filter((clause) => /^[^@`*/\\]+$/.test(clause));
}

const contentOf = (text: string): Token[] => allTokens(text).filter(({ term }) => term);

/** The runs of up to three content words in a prompt, as they were typed. */
function runsIn(prompt: string): Phrase[] {
  return clausesOf(prompt).flatMap((clause) => {
    const content = contentOf(clause);
    return content.flatMap((first, at) =>
      content.slice(at, at + MAX_WORDS).map((last, n) => ({
        text: clause.slice(first.start, last.end),
        terms: content.slice(at, at + n + 1).map(({ term }) => term),
      }))
    );
  });
}

/** The pairs of a prompt's first words, wherever they stand: a trigger's words match in any order. */
function pairsIn(prompt: string): Phrase[] {
  const content = clausesOf(prompt).flatMap(contentOf).slice(0, 8);
  return content.flatMap((first, at) =>
    content.slice(at + 1).map((second) => ({
      text: `${first.text} ${second.text}`,
      terms: [first.term, second.term],
      isPieced: true,
    }))
  );
}

/** The phrases that several of the prompts have, the most widely shared first. */
export function sharedPhrases(prompts: string[]): Phrase[] {
  const found = new Map<string, { prompts: Set<number>; runs: Phrase[]; pairs: Phrase[] }>();
  prompts.forEach((prompt, at) => {
    for (const [kind, phrases] of [["runs", runsIn(prompt)], ["pairs", pairsIn(prompt)]] as const) {
      for (const phrase of phrases) {
        const { text, terms } = phrase;
        if (text.length > MAX_LENGTH || terms.every(isGeneric) || new Set(terms).size < terms.length) continue;
        const key = [...terms].sort().join(" ");
        const entry = found.get(key) ?? { prompts: new Set(), runs: [], pairs: [] };
        entry.prompts.add(at);
        entry[kind].push(phrase);
        found.set(key, entry);
      }
    }
  });
  return [...found.values()].filter(({ prompts }) => prompts.size >= 2).sort((a, b) => b.prompts.size - a.prompts.size)
    .flatMap(({ runs, pairs }) => {
      const forms = (runs.length > 0 ? runs : pairs).sort((a, b) => a.text.length - b.text.length);
      const text = commonest(forms.map((form) => form.text));
      return forms.find((form) => form.text === text) ?? [];
    });
}
