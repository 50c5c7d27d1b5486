// Chooses a draft's triggers, examples and neg-keywords by trying them on the project's past prompts.
import { oneLine } from "../../text/printable.ts";
import { allTokens, words } from "../../text/words.ts";
import { isGoAhead } from "../../turns/directives.ts";
import { type MatchEntry, matchPrompt } from "../../workflow/matching/matcher.ts";
import { compileProfile } from "../../workflow/matching/profile.ts";
import { isGeneric } from "../../workflow/matching/word_kinds.ts";
import { byFrequency } from "../majority.ts";
import { requestText } from "../naming.ts";

export interface Wording {
  triggers: string[];
  examples: string[];
  negKeywords: string[];
}

export interface Evidence {
  /** The routine's prompts, oldest first. */
  own: string[];
  /** The project's prompts for other work. */
  others: string[];
}

const MAX_TRIGGERS = 5;
const MAX_EXAMPLES = 8;
const MAX_EXAMPLE_LENGTH = 160;
const MAX_PHRASE_WORDS = 3;
/** The share of a trigger's past matches that must have been this routine. */
const MIN_PRECISION = 0.7;

/** A library entry with this wording and no other. */
export function trialEntry(wording: Partial<Wording>): MatchEntry {
  const entry = { name: "draft", path: "", source: "project", always: false, priority: 0 } as const;
  const blank = { description: "", triggers: [], examples: [], negKeywords: [], loose: false };
  return { ...entry, profile: compileProfile({ ...entry, ...blank, ...wording }) };
}

function matching(wording: Partial<Wording>, prompts: string[]): string[] {
  const entries = [trialEntry(wording)];
  return prompts.filter((prompt) => matchPrompt(prompt, entries).best);
}

interface Phrase {
  text: string;
  terms: string[];
}

/** The runs of up to three content words in a prompt's clauses, as they were typed. */
function phrasesIn(prompt: string): Phrase[] {
  return requestText(prompt).split(/[.,;:!?\n，。；：！？、()]/).flatMap((clause) => {
    const content = allTokens(clause).filter(({ term }) => term);
    return content.flatMap((first, at) =>
      content.slice(at, at + MAX_PHRASE_WORDS).map((last, n) => ({
        text: clause.slice(first.start, last.end).toLowerCase().replace(/\s+/g, " "),
        terms: content.slice(at, at + n + 1).map(({ term }) => term),
      }))
    );
  }).filter(({ text, terms }) => text.length <= 40 && /^[^@`*/]+$/.test(text) && !terms.every(isGeneric));
}

interface Tried extends Phrase {
  hits: string[];
  misfires: number;
}

function tryPhrases({ own, others }: Evidence): Tried[] {
  const othersTerms = others.map((prompt) => ({ prompt, terms: new Set(words(prompt)) }));
  const byTerms = new Map<string, Phrase[]>();
  for (const prompt of own) {
    const distinct = new Map(phrasesIn(prompt).map((phrase) => [[...phrase.terms].sort().join(" "), phrase]));
    for (const [key, phrase] of distinct) byTerms.set(key, [...byTerms.get(key) ?? [], phrase]);
  }
  return [...byTerms.values()].filter((uses) => uses.length >= 2).sort((a, b) => b.length - a.length).slice(0, 40)
    .map((uses) => {
      const text = byFrequency(uses.map((use) => use.text).sort((a, b) => a.length - b.length))[0]?.[0] ?? "";
      const terms = uses[0]?.terms ?? [];
      const near = othersTerms.filter((other) => terms.every((term) => other.terms.has(term))).map(({ prompt }) =>
        prompt
      );
      return {
        text,
        terms,
        hits: matching({ triggers: [text] }, own),
        misfires: matching({ triggers: [text] }, near).length,
      };
    });
}

/** Phrases that brought up this routine and little else, each adding prompts that the ones before it miss. */
function chooseTriggers(evidence: Evidence): string[] {
  const fit = tryPhrases(evidence).filter(({ terms, hits, misfires }) =>
    hits.length >= (terms.length === 1 ? 3 : 2) && hits.length / (hits.length + misfires) >= MIN_PRECISION
  );
  const chosen: string[] = [];
  const covered = new Set<string>();
  while (chosen.length < MAX_TRIGGERS) {
    const gain = ({ hits, misfires }: Tried): number => hits.filter((hit) => !covered.has(hit)).length - misfires / 2;
    const isPair = ({ terms }: Tried): number => terms.length === 2 ? 1 : 0;
    const best = [...fit].sort((a, b) =>
      gain(b) - gain(a) || isPair(b) - isPair(a) || b.terms.length - a.terms.length
    )[0];
    if (!best || gain(best) <= 0) break;
    chosen.push(best.text);
    for (const hit of best.hits) covered.add(hit);
  }
  return chosen;
}

/** Where the prompts share no phrase, each one's own opening has to do. */
function openings({ own, others }: Evidence): string[] {
  const clauses = own.map((prompt) =>
    requestText(prompt).split(/[.,;:!?\n，。；：！？]/).find((part) => words(part).length > 1)
  );
  const texts = [...new Set(clauses.flatMap((clause) => clause ? oneLine(clause, 60).toLowerCase() : []))];
  return texts.filter((text) => matching({ triggers: [text] }, others).length === 0).slice(-MAX_TRIGGERS);
}

/** Words that keep coming up in prompts that would wrongly match, and never in the routine's own. */
function chooseNegKeywords(wording: Partial<Wording>, { own, others }: Evidence): string[] {
  const ownTerms = new Set(own.flatMap((prompt) => words(prompt)));
  const misfires = matching(wording, others).map((prompt) =>
    new Map(
      allTokens(requestText(prompt)).filter(({ term }) => term && !ownTerms.has(term) && !isGeneric(term)).map((
        t,
      ) => [t.term, t.text]),
    )
  );
  return byFrequency(misfires.flatMap((terms) => [...terms.keys()])).filter(([, count]) => count >= 2).slice(0, 3)
    .flatMap(([term]) => misfires.find((terms) => terms.has(term))?.get(term)?.toLowerCase() ?? []);
}

export function chooseWording(evidence: Evidence): Wording {
  const own = evidence.own.filter((prompt) => prompt && !isGoAhead(prompt));
  const others = evidence.others.filter((prompt) => !own.includes(prompt));
  const examples = [...new Set(own.map((prompt) => oneLine(prompt, MAX_EXAMPLE_LENGTH)))].slice(-MAX_EXAMPLES);
  const shared = chooseTriggers({ own, others });
  const triggers = shared.length > 0 ? shared : openings({ own, others });
  return { triggers, examples, negKeywords: chooseNegKeywords({ triggers, examples }, { own, others }) };
}
