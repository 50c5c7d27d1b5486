// Workflows that are not used: offered and ignored, or never even that.
import { recurring } from "../../patterns/majority.ts";
import { tokens, words } from "../../text/words.ts";
import { isGeneric } from "../../workflow/matching/word_kinds.ts";
import { SAY } from "../wording.ts";
import { type Check, disableFix, type EditFix, editFix, type Subject, WINDOW } from "./finding.ts";
import { latestPrompts, matcherFor, promptsOf, wordingEdits } from "./wording_edits.ts";

const MIN_OFFERS = 5;
const MAX_TAKEN_SHARE = 0.2;
const MAX_NEG_KEYWORDS = 3;
const MAX_TRIED = 20;
const MIN_DAYS = 30;
/** A month away from the project is not a month without a use for the workflow. */
const MIN_TURNS = 20;

/** The words that several of these prompts have, and none of the `known` texts. */
function wordsOnlyIn(prompts: string[], known: string[]): string[] {
  const terms = new Set(known.flatMap((text) => words(text)));
  const telling = (prompt: string): string[] =>
    tokens(prompt).filter(({ term }) => !terms.has(term) && !isGeneric(term) && /\p{L}./u.test(term))
      .map(({ text }) => text.toLowerCase());
  return recurring(prompts.map(telling), 0).slice(0, MAX_TRIED);
}

/** A wording that stops at least half of the stray offers, and loses no prompt that the workflow is for. */
function narrowing({ entry, before, bypassed, started }: Subject, strays: string[]): EditFix[] {
  const { workflow } = entry;
  const wanted = [...promptsOf([...before, ...bypassed, ...started]).slice(-100), ...workflow.examples]
    .filter(matcherFor(entry));
  let wording = { triggers: workflow.triggers, "neg-keywords": workflow["neg-keywords"] };
  let left = strays;
  const adopt = (next: typeof wording): boolean => {
    const matches = matcherFor(entry, next);
    const still = left.filter(matches);
    // One prompt is too little to tell a word's use from chance.
    const helps = left.length - still.length >= 2 && wanted.every(matches);
    if (helps) [wording, left] = [next, still];
    return helps;
  };
  const dropped = workflow.triggers.slice(0, MAX_TRIED).filter((trigger) =>
    wording.triggers.length > 1 && adopt({ ...wording, triggers: wording.triggers.filter((one) => one !== trigger) })
  );
  const added: string[] = [];
  for (const word of wordsOnlyIn(left, [...wanted, ...workflow.triggers, workflow.description])) {
    if (added.length === MAX_NEG_KEYWORDS) break;
    if (adopt({ ...wording, "neg-keywords": [...wording["neg-keywords"], word] })) added.push(word);
  }
  if (left.length * 2 > strays.length) return [];
  const changes = [dropped.length > 0 && SAY.health.drop(dropped), added.length > 0 && SAY.health.ruleOut(added)]
    .filter((change) => change !== false);
  return editFix(entry, SAY.health.narrow(changes, strays.length - left.length), wordingEdits(entry, wording));
}

/** Offered again and again, and hardly ever started. An offer that today's wording would not make is left out. */
export const checkIgnored: Check = (subject, { since }) => {
  const { entry, offered, started, untold, bypassed } = subject;
  const recent = offered.filter((turn) => turn.timestamp > since && !untold.includes(turn)).slice(-WINDOW);
  if (recent.length < MIN_OFFERS) return undefined;
  const matches = matcherFor(entry);
  const offers = recent.filter((turn) => started.includes(turn) || matches(turn.prompt));
  const ignored = offers.filter((turn) => !started.includes(turn));
  const taken = offers.length - ignored.length;
  if (offers.length < MIN_OFFERS || taken > offers.length * MAX_TAKEN_SHARE) return undefined;
  const strays = promptsOf(ignored.filter((turn) => !bypassed.includes(turn)));
  return {
    summary: SAY.health.ignored(taken, offers.length),
    evidence: latestPrompts(ignored),
    fixes: () => [...narrowing(subject, strays), disableFix(entry)],
  };
};

/** A workflow of the user's own that has never been started. A starter that never comes up costs nothing. */
export const checkUnused: Check = (subject, { history }) => {
  const { entry, acceptedAt, bypassed, offered, started, untold, runs } = subject;
  const from = acceptedAt ?? entry.changedAt;
  if (!from || entry.workflow.always || started.length + untold.length + runs.length > 0) return undefined;
  const days = Math.floor((Date.parse(history.now) - Date.parse(from)) / 86_400_000);
  if (days < MIN_DAYS) return undefined;
  let turns = 0;
  for (const list of history.turns.values()) turns += list.filter(({ timestamp }) => timestamp > from).length;
  if (turns < MIN_TURNS) return undefined;
  return {
    summary: SAY.health.unused(acceptedAt !== undefined, days, turns),
    evidence: bypassed.length > 0 && offered.length === 0 ? [SAY.health.neverOffered(bypassed.length)] : [],
    fixes: () => [disableFix(entry)],
  };
};
