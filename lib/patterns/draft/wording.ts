// Chooses a draft's triggers, examples and neg-keywords by trying them on the project's past prompts.
import type { Invocation } from "../../memory/records.ts";
import { oneLine } from "../../text/printable.ts";
import { tokens, words } from "../../text/words.ts";
import { changesSomething } from "../../turns/action_kinds.ts";
import { isGoAhead } from "../../turns/directives.ts";
import { matchPrompt } from "../../workflow/matching/matcher.ts";
import { compileProfile } from "../../workflow/matching/profile.ts";
import { SCORES } from "../../workflow/matching/score.ts";
import { isAction, isGeneric } from "../../workflow/matching/word_kinds.ts";
import { byFrequency } from "../majority.ts";
import { requestText } from "../naming.ts";
import { clausesOf, type Phrase, sharedPhrases } from "./phrases.ts";

export interface Wording {
  triggers: string[];
  examples: string[];
  negKeywords: string[];
}

const MAX_TRIGGERS = 5;
const MAX_TRIED = 40;
const MAX_EXAMPLES = 10;
const MAX_EXAMPLE_LENGTH = 160;
/** A routine with more deeds than this is not asked for by the verb of any one. */
const MAX_NAMED_DEEDS = 2;
const MAX_NEG_KEYWORDS = 4;
/** The share of a trigger's past matches that must have been this routine. */
const MIN_PRECISION = 0.7;

/** A test for the prompts that would match a workflow with this wording and no other. */
function matcherOf(wording: Partial<Wording>, leastScore = 0): (prompt: string) => boolean {
  const entry = { name: "draft", path: "", source: "project", always: false, priority: 0 } as const;
  const blank = { description: "", triggers: [], examples: [], negKeywords: [], loose: false };
  const entries = [{ ...entry, profile: compileProfile({ ...entry, ...blank, ...wording }) }];
  return (prompt) => (matchPrompt(prompt, entries).best?.score ?? -1) >= leastScore;
}

/** Whether an action is a change worth asking for by name, such as `git push`. */
function isDeed(action: string): boolean {
  return changesSomething(action) && !/^(?:Edit|git (?:add|fetch|branch))$/.test(action);
}

function deedsOf({ calls }: Invocation): string[] {
  return calls.map(({ action }) => action).filter(isDeed);
}

/** A prompt for other work. */
interface Rival {
  prompt: string;
  terms: Set<string>;
  /** Its words that name something that its turn did and this routine does not, as "PR" beside "commit". */
  giveaways: string[];
  /** The terms for what its turn did. */
  done: string[];
}

class Evidence {
  readonly own: string[];
  readonly rivals: Rival[];
  readonly examples: string[];
  /** Verbs for what the routine does. */
  readonly verbs: Phrase[];

  constructor(own: Invocation[], others: Invocation[], steps: string[]) {
    this.own = own.map(({ prompt }) => prompt).filter((prompt) => prompt && !isGoAhead(prompt));
    this.examples = [...new Set(this.own.map((prompt) => oneLine(prompt, MAX_EXAMPLE_LENGTH)))].slice(-MAX_EXAMPLES);
    const deeds = steps.filter(isDeed);
    const ownTerms = new Set([...this.own, ...deeds].flatMap((text) => words(text)));
    const spoken = this.own.flatMap((prompt) => tokens(requestText(prompt)));
    const commands = deeds.length > MAX_NAMED_DEEDS
      ? []
      : deeds.filter((deed) => /^git |^release$|^deploy$/.test(deed));
    this.verbs = words(commands.join(" ")).filter((term) => isAction(term) && !isGeneric(term))
      .flatMap((term) => spoken.find((token) => token.term === term) ?? [])
      .map(({ text, term }) => ({ text: text.toLowerCase(), terms: [term] }));
    // A turn that did only what this routine does is no rival, though it was grouped apart.
    const isSameWork = (theirs: string[]): boolean => theirs.length > 0 && theirs.every((deed) => deeds.includes(deed));
    this.rivals = others.filter((other) => !this.own.includes(other.prompt) && !isSameWork(deedsOf(other))).map(
      (other) => {
        const done = words(deedsOf(other).join(" "));
        const named = done.filter((term) => !ownTerms.has(term) && !isGeneric(term));
        const giveaways = tokens(requestText(other.prompt)).filter(({ term }) => named.includes(term));
        return {
          done,
          prompt: other.prompt,
          terms: new Set(words(other.prompt)),
          giveaways: giveaways.map(({ text }) => text.toLowerCase()),
        };
      },
    );
  }
}

interface Tried extends Phrase {
  hits: number[];
  /** Wrong matches that no neg-keyword could prevent. */
  misfires: number;
}

function tryPhrase(phrase: Phrase, { own, rivals, examples }: Evidence): Tried {
  const matches = matcherOf({ triggers: [phrase.text], examples }, SCORES.trigger);
  // A prompt whose turn did the very thing that the phrase names used it in the same sense.
  const near = rivals.filter(({ terms, giveaways, done }) =>
    giveaways.length === 0 && phrase.terms.every((term) => terms.has(term)) &&
    !phrase.terms.every((term) => done.includes(term))
  );
  return {
    ...phrase,
    hits: own.flatMap((prompt, at) => matches(prompt) ? at : []),
    misfires: near.filter(({ prompt }) => matches(prompt)).length,
  };
}

/** Phrases that brought up this routine and little else, each adding prompts that the ones before it miss. */
function chooseTriggers(evidence: Evidence): string[] {
  const isPrecise = ({ hits, misfires }: Tried, credit = 0): boolean =>
    hits.length + credit >= MIN_PRECISION * (hits.length + credit + misfires);
  // One word has many uses, so it must have been a whole request, and be in most of the others.
  const standsAlone = ({ hits }: Tried): boolean =>
    hits.length >= Math.max(2, evidence.own.length / 2) &&
    hits.some((at) => words(evidence.own[at] ?? "").length === 1);
  // That a verb names one of the steps is worth a prompt.
  const verbs = evidence.verbs.map((verb) => tryPhrase(verb, evidence)).filter((one) =>
    one.hits.length > 0 && isPrecise(one, 1)
  );
  const fit = sharedPhrases(evidence.own).slice(0, MAX_TRIED).map((phrase) => tryPhrase(phrase, evidence))
    .filter((one) => isPrecise(one) && (one.terms.length > 1 ? one.hits.length >= 2 : standsAlone(one)));
  const chosen = [...verbs];
  while (chosen.length < MAX_TRIGGERS) {
    const gain = ({ hits, misfires }: Tried): number =>
      hits.filter((hit) => !chosen.some((one) => one.hits.includes(hit))).length - misfires / 2;
    // Two words are enough, unless the second still waits for its noun, as in "fix the failing".
    const fitness = ({ terms, text, isPieced }: Tried): number =>
      isPieced ? -1 : terms.length === 2 && !/\b(?:the|an?) \w+(?:ing|ed)$/.test(text) ? 1 : 0;
    const [best] = [...fit].sort((a, b) =>
      gain(b) - gain(a) || fitness(b) - fitness(a) || b.terms.length - a.terms.length
    );
    if (!best || gain(best) <= 0) break;
    chosen.push(best);
  }
  // A short phrase that half the prompts share will outlast the longer ones that happened to cover them.
  const lasting = fit.filter(({ terms, hits, misfires, isPieced }) =>
    terms.length === 2 && !isPieced && misfires === 0 && hits.length * 2 >= evidence.own.length &&
    !terms.some(isGeneric) &&
    !chosen.some((one) => one.terms.every((term) => terms.includes(term)))
  );
  return [...new Set([...chosen, ...lasting].slice(0, MAX_TRIGGERS).map(({ text }) => text))];
}

/** Where the prompts share no phrase, their own short openings have to do. */
function openings({ own, rivals }: Evidence): string[] {
  const isShort = (clause: string): boolean => words(clause).length >= 2 && clause.length <= 32;
  const trimmed = (clause: string): string => {
    const content = tokens(clause);
    return /[^ -~]/.test(clause) ? clause : clause.slice(content[0]?.start, content.at(-1)?.end);
  };
  const texts = own.flatMap((prompt) =>
    clausesOf(prompt).slice(0, 2).map(trimmed).find((text) =>
      isShort(text) && matcherOf({ triggers: [text] })(prompt)
    ) ?? []
  );
  return [...new Set(texts)].slice(-MAX_TRIGGERS).filter((text) =>
    !rivals.map(({ prompt }) => prompt).some(matcherOf({ triggers: [text] }))
  );
}

/** `steps` are the actions that the draft has steps for. */
export function chooseWording(own: Invocation[], others: Invocation[], steps: string[]): Wording {
  const evidence = new Evidence(own, others, steps);
  const shared = chooseTriggers(evidence);
  const wording = { triggers: shared.length > 0 ? shared : openings(evidence), examples: evidence.examples };
  const matches = matcherOf(wording);
  const negKeywords: string[] = [];
  let misfires = evidence.rivals.filter(({ prompt, giveaways }) => giveaways.length > 0 && matches(prompt));
  while (misfires.length > 0 && negKeywords.length < MAX_NEG_KEYWORDS) {
    const [word = ""] = byFrequency(misfires.flatMap(({ giveaways }) => giveaways))[0] ?? [];
    negKeywords.push(word);
    misfires = misfires.filter(({ giveaways }) => !giveaways.includes(word));
  }
  return { ...wording, negKeywords };
}
