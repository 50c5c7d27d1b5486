// Chooses a draft's triggers, examples and neg-keywords by trying them on the project's past prompts.
import { byFrequency, commonest, recurring } from "../patterns/majority.ts";
import { requestText } from "../patterns/naming.ts";
import { memoized, oncePerObject } from "../system/memo.ts";
import { oneLine } from "../text/printable.ts";
import { allTokens, type Token, tokens, words } from "../text/words.ts";
import { changesSomething, isHardToUndo } from "../turns/action_kinds.ts";
import { isGoAhead } from "../turns/directives.ts";
import type { Invocation } from "../turns/evidence.ts";
import { isDirected } from "../turns/prompt_text.ts";
import { actionsOf } from "../turns/tool_call.ts";
import type { MatchEntry } from "../workflow/matching/matcher.ts";
import { compileProfile } from "../workflow/matching/profile.ts";
import { actsIn, readRequest } from "../workflow/matching/request.ts";
import { read, scoreProfile, SCORES } from "../workflow/matching/score.ts";
import { isChinese } from "../workflow/matching/verb.ts";
import { isAction, isGeneric } from "../workflow/matching/word_kinds.ts";
import { ownSentences } from "./evidence.ts";

export interface Wording {
  triggers: string[];
  examples: string[];
  negKeywords: string[];
}

/** Words that could be a trigger. */
interface Phrase {
  text: string;
  terms: string[];
  /** Set if its words were never typed side by side. */
  isPieced?: boolean;
}

/** A prompt for other work. */
interface Rival {
  prompt: string;
  terms: Set<string>;
  changes: string[];
  /** Its words that name something weighty that its turn did, as "PR" in "commit this for the PR". */
  named: Token[];
  /** The terms for what its turn did. */
  done: string[];
}

export interface Trial extends Phrase {
  /** The routine's own prompts that it matches. */
  hits: string[];
  /** Wrong matches that no neg-keyword could prevent. */
  misfires: number;
}

const MAX_TRIGGERS = 5;
const MAX_TRIED = 30;
const MAX_WORDS = 4;
const MAX_LENGTH = 40;
const MAX_EXAMPLES = 6;
const MAX_EXAMPLE_LENGTH = 120;
const MAX_NEG_KEYWORDS = 4;
/** The share of a trigger's past matches that must have been this routine. */
const MIN_PRECISION = 0.7;
/** Words that were typed together read better, and are preferred unless they match clearly fewer prompts. */
const PIECED_WORTH = 0.75;

/** Every candidate trigger of every draft is tried on the same prompts. */
const readingOf = memoized(2000, read);
const actIn = (prompt: string): string | undefined => actsIn(readingOf(prompt).request)[0];

/** A workflow with this wording and no other, as the matcher takes it. */
export function draftEntry(wording: Partial<Wording>, name = "draft"): MatchEntry {
  const entry = { name, path: "", source: "project", always: false, priority: 0 } as const;
  const blank = { description: "", triggers: [], examples: [], negKeywords: [], loose: false };
  return { ...entry, profile: compileProfile({ ...entry, ...blank, ...wording }) };
}

/** A test for the prompts that would match such a workflow. */
export function matcherOf(wording: Partial<Wording>): (prompt: string) => boolean {
  const [{ profile }, least] = [draftEntry(wording), wording.examples ? SCORES.twoWords : SCORES.trigger];
  return (prompt) => scoreProfile(profile, readingOf(prompt)).score >= least;
}

/** Whether an action is a change worth asking for by name, such as `git push`. */
function isNamedChange(action: string): boolean {
  return changesSomething(action) && !/^(?:Edit|git (?:add|fetch|branch))$/.test(action);
}

/** The first clauses of a prompt's request. The lines below it may be rules. */
function clausesOf(whole: string): string[] {
  const prompt = whole.split(/\n(?=\s*(?:[-*•]|\d+[.)]) )/)[0] ?? "";
  return requestText(prompt.replace(/(?<!\S)@\S+|\b\w+(?:-\w+){2,}/g, ";")).split(
    /[.,;:!?\n，。；：！？、()]| {2,}| - /,
  ).map((clause) => clause.trim().toLowerCase())
    .filter((clause) => /^[^@`*/\\]+$/.test(clause) && words(clause).length > 0).slice(0, 2);
}

/** The words of a clause after which it could end: no other word leans on them. */
function possibleEnds(clause: string): Token[] {
  return allTokens(clause).filter(({ term }, at, all) => term && !all[at + 1]?.term);
}

/** The ways in which a prompt's clauses begin. A phrase from the middle of one would be a fragment. */
function openingsOf(prompt: string): Phrase[] {
  return clausesOf(prompt).flatMap((clause) => {
    const content = tokens(clause);
    // A question would be another thing without its first words, and so would "mets à jour" without its light verb.
    const isWhole = /^(?:why|what|how|which|where) /.test(clause) || /^\P{ASCII}+ /u.test(content[0]?.text ?? "");
    const start = isWhole ? 0 : content[0]?.start;
    const ends = new Set([...content.slice(0, 1), ...possibleEnds(clause)].map(({ end }) => end));
    return [...ends].map((end) => ({
      text: clause.slice(start, end),
      terms: content.filter((token) => token.end <= end).map(({ term }) => term),
    }));
  });
}

/** Each verb of a request with the thing that it acts on, as "update docs" from "update the login docs". */
function piecesOf(prompt: string): Phrase[] {
  return readRequest(clausesOf(prompt).join(", ")).parts.slice(0, 2).flatMap(({ words: own }) => {
    const objects = own.filter(({ role }) => role === "object");
    // The object ends with its first run of words, as "issues" in "fix the issues using subagents". Chinese has it last.
    const end = objects.findIndex(({ next, text }) => next === undefined && !isChinese(text));
    const nouns = (end < 0 ? objects.slice(-1) : objects.slice(0, end + 1))
      .filter(({ term, text }) => !isGeneric(term) && !/(?:ing|ed)$/.test(text));
    const verb = own.find(({ role }) => role === "verb");
    if (!verb || !prompt.toLowerCase().includes(verb.text)) return [];
    return nouns.map(({ text, term }) => ({ text: `${verb.text} ${text}`, terms: [verb.term, term], isPieced: true }));
  });
}

/** The phrases whose words are in several of the prompts, the most widely shared first. */
function sharedPhrases(prompts: string[]): Phrase[] {
  const spoken = prompts.map((prompt) => words(requestText(prompt)));
  const phrases = prompts.flatMap((prompt) => [...openingsOf(prompt), ...piecesOf(prompt)]).filter(({ text, terms }) =>
    text.length <= MAX_LENGTH && terms.length <= MAX_WORDS && (terms.length > 1 || !terms.every(isGeneric)) &&
    new Set(terms).size === terms.length
  );
  return [...Map.groupBy(phrases, ({ terms }) => terms.toSorted().join()).values()].flatMap((same) => {
    const typed = same.filter(({ isPieced }) => !isPieced);
    const forms = (typed.length > 0 ? typed : same).sort((a, b) => a.text.length - b.text.length);
    const text = commonest(forms.map((form) => form.text));
    const phrase = forms.find((form) => form.text === text);
    const count = spoken.filter((terms) => phrase?.terms.every((term) => terms.includes(term))).length;
    return phrase && count > 1 ? { phrase, count, typed: typed.length } : [];
  }).sort((a, b) => b.count - a.count || b.typed - a.typed || a.phrase.terms.length - b.phrase.terms.length).map((
    { phrase },
  ) => phrase);
}

const rivalOf = oncePerObject((turn: Invocation): Rival => {
  const [{ prompt }, changes] = [turn, actionsOf(turn).filter(isNamedChange)];
  const weighty = words(changes.filter((change) => isHardToUndo(change) || change.endsWith(" create")).join(" "))
    .filter((term) => !isGeneric(term));
  const named = weighty.length > 0 ? tokens(requestText(prompt)).filter(({ term }) => weighty.includes(term)) : [];
  return { prompt, changes, named, done: words(changes.join(" ")), terms: new Set(words(prompt.slice(0, 1000))) };
});

/** A routine's own prompts and the project's others, on which a wording can be tried. */
export class PastPrompts {
  readonly own: string[];
  readonly #turns: Invocation[];
  /** Each with those of its `named` words that this routine has nothing to do with. */
  readonly #rivals: { rival: Rival; foreignWords: string[] }[];

  /** `actions` are those that the routine has steps for. */
  constructor(own: Invocation[], others: Invocation[], actions: string[]) {
    this.own = own.map(({ prompt }) => prompt).filter((prompt) => prompt && !isGoAhead(prompt));
    this.#turns = own;
    const changes = actions.filter(isNamedChange);
    const ownTerms = new Set([...this.own.map(requestText), ...changes].flatMap((text) => words(text)));
    this.#rivals = others.flatMap((turn) => {
      if (!turn.prompt || turn.automated || this.own.includes(turn.prompt)) return [];
      const rival = rivalOf(turn);
      // A turn that did only what this routine does is no rival, though it was grouped apart.
      if (rival.changes.length > 0 && rival.changes.every((change) => changes.includes(change))) return [];
      const foreignWords = rival.named.filter(({ term }) => !ownTerms.has(term)).map(({ text }) => text.toLowerCase());
      return { rival, foreignWords };
    });
  }

  try(phrase: Phrase): Trial {
    const matches = matcherOf({ triggers: [phrase.text] });
    // A prompt whose turn did the very thing that the phrase names used it in the same sense.
    const near = this.#rivals.filter(({ rival: { terms, done }, foreignWords }) =>
      foreignWords.length === 0 && phrase.terms.every((term) => terms.has(term)) &&
      !phrase.terms.every((term) => done.includes(term))
    );
    return {
      ...phrase,
      hits: this.own.filter(matches),
      misfires: near.filter(({ rival }) => matches(rival.prompt)).length,
    };
  }

  #usualChanges(prompts: string[]): string {
    const turns = this.#turns.filter(({ prompt }) => prompts.includes(prompt));
    return recurring(turns.map((turn) => actionsOf(turn).filter(isNamedChange)), 0.6).sort().join();
  }

  /** Phrases that brought up this routine and little else, each adding prompts that the ones before it miss. */
  sharedTriggers(): string[] {
    // One word has many uses, so it must be in most of the prompts, and name a step or have been a whole request.
    const namesStep = ({ hits, terms: [term = ""] }: Trial): boolean =>
      commonest(hits.map(actIn)) === term && words(this.#usualChanges(hits)).includes(term);
    const wholeRequests = ({ hits }: Trial): string[] => hits.filter((prompt) => words(prompt).length === 1);
    const standsAlone = (one: Trial): boolean =>
      one.hits.length * 2 >= this.own.length && (namesStep(one) || wholeRequests(one).length > 1);
    const fit = sharedPhrases(this.own).slice(0, MAX_TRIED).map((phrase) => this.try(phrase))
      .filter((one) => one.hits.length >= 2 && isPrecise(one) && (one.terms.length > 1 || standsAlone(one)));
    const chosen: Trial[] = [];
    const newHits = ({ hits }: Trial): string[] => hits.filter((hit) => !chosen.some((one) => one.hits.includes(hit)));
    const gain = (one: Trial): number => (newHits(one).length - one.misfires / 2) * (one.isPieced ? PIECED_WORTH : 1);
    // Of those that match as much, the one typed most comes first, but one word alone says too little.
    const isBare = ({ terms }: Trial): number => Number(terms.length === 1);
    while (chosen.length < MAX_TRIGGERS) {
      // A further trigger must be another way to ask for the same work.
      const changes = chosen[0] && this.#usualChanges(chosen[0].hits);
      const [best] = fit.filter((one) => changes === undefined || this.#usualChanges(newHits(one)) === changes)
        .sort((a, b) => gain(b) - gain(a) || isBare(a) - isBare(b));
      if (!best || gain(best) <= (chosen.length > 0 ? 1 : 0)) break;
      chosen.push(best);
    }
    // A word that names no step says what is meant only in the request that it was, such as "ship it".
    return chosen.map((one) => {
      const typed = one.terms.length === 1 && !namesStep(one) ? wholeRequests(one).flatMap(clausesOf) : [];
      return commonest(typed.filter((text) => one.hits.every(matcherOf({ triggers: [text] })))) ?? one.text;
    });
  }

  #sharedTerms(): string[] {
    return recurring(this.own.map((prompt) => words(clausesOf(prompt).join(", "))), 0.75);
  }

  /** A term that nearly all the prompts name, whatever they ask to have done with it. */
  sharedThing(): string | undefined {
    const shared = this.#sharedTerms().filter((term) => !isGeneric(term));
    return shared.find((term) => !isAction(term)) ?? shared[0];
  }

  /** The prompts' own short openings: each as far as that thing, or without one, as far as a trigger may go. */
  ownOpenings(thing?: string): string[] {
    const shared = this.#sharedTerms();
    // The thing's bare name asks for nothing, and a number belongs to one occasion.
    const asksForThing = ({ text, terms }: Phrase): boolean =>
      terms.includes(thing ?? "") && terms.some((term) => !shared.includes(term)) && !/\b\d+\b/.test(text);
    const trials = this.own.flatMap((prompt) =>
      clausesOf(prompt).flatMap((clause) => {
        const short = openingsOf(clause).filter(({ text, terms }) => text.length <= MAX_LENGTH && terms.length > 1);
        return (thing ? short.find(asksForThing) : short.at(-1)) ?? [];
      }).map((phrase) => this.try(phrase)).find((one) => one.hits.length > 0 && (!thing || isPrecise(one))) ?? []
    );
    return [...new Set(trials.map(({ text }) => text))].slice(-MAX_TRIGGERS);
  }

  /** These triggers, with the routine's requests as examples, and the words that keep them off other work. */
  wordingWith(triggers: string[], prompts = this.own): Wording {
    const requests = prompts.filter((text) => !isDirected(text))
      .flatMap((prompt) => ownSentences(prompt).slice(0, 1))
      .map((text) => text.replace(/\[([^\]]*)\]\(\S+\)|\w+:\/\/\S+/g, "…").trim())
      .filter((text) => words(text).length > 0);
    // One stray example, such as "fix the PR" among those that make one, would open the workflow to its act.
    const acts = [...triggers.map(actIn), commonest(requests.map(actIn))];
    // With no trigger, the examples alone say what the routine is for.
    const fit = requests.filter((text) =>
      triggers.length === 0 || (text.length <= MAX_EXAMPLE_LENGTH && acts.includes(actIn(text)))
    );
    const distinct = new Map(fit.map((text) => [words(text).join(), oneLine(text, MAX_EXAMPLE_LENGTH)]));
    const examples = [...distinct.values()].slice(-MAX_EXAMPLES);
    const matches = matcherOf({ triggers, examples });
    const negKeywords: string[] = [];
    let misfires = this.#rivals.filter(({ rival, foreignWords }) => foreignWords.length > 0 && matches(rival.prompt));
    while (misfires.length > 0 && negKeywords.length < MAX_NEG_KEYWORDS) {
      const word = byFrequency(misfires.flatMap(({ foreignWords }) => foreignWords))[0]?.[0] ?? "";
      negKeywords.push(word);
      misfires = misfires.filter(({ foreignWords }) => !foreignWords.includes(word));
    }
    return { triggers, examples, negKeywords };
  }
}

export function isPrecise({ hits, misfires }: Trial): boolean {
  return hits.length >= MIN_PRECISION * (hits.length + misfires);
}
