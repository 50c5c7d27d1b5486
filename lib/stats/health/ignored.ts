import { recurring } from "../../patterns/majority.ts";
import { tokens, words } from "../../text/words.ts";
import { isGeneric } from "../../workflow/matching/word_kinds.ts";
import { type Check, disableFix, type EditFix, editFix, quoted, type Subject, WINDOW } from "./finding.ts";
import { latestPrompts, matcherFor, promptsOf, wordingEdits } from "./wording_edits.ts";

const MIN_OFFERS = 5;
const MAX_TAKEN_SHARE = 0.2;
const MAX_NEG_KEYWORDS = 3;
const MAX_TRIED = 20;

/** The words that several of these prompts have, and none of the `known` texts. */
function giveaways(prompts: string[], known: string[]): string[] {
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
  for (const word of giveaways(left, [...wanted, ...workflow.triggers, workflow.description])) {
    if (added.length === MAX_NEG_KEYWORDS) break;
    if (adopt({ ...wording, "neg-keywords": [...wording["neg-keywords"], word] })) added.push(word);
  }
  if (left.length * 2 > strays.length) return [];
  const changes = [dropped.length > 0 && `drop ${quoted(dropped)}`, added.length > 0 && `rule out ${quoted(added)}`];
  const effect = `That stops ${strays.length - left.length} of these offers, and none that was taken`;
  return editFix(entry, `Narrow it: ${changes.filter(Boolean).join(" and ")}. ${effect}`, wordingEdits(entry, wording));
}

/** Offered again and again, and hardly ever started. An offer that today's wording would not make is left out. */
export const checkIgnored: Check = (subject, { since }) => {
  const { entry, offered, started, bypassed } = subject;
  const recent = offered.filter(({ timestamp }) => timestamp > since).slice(-WINDOW);
  if (recent.length < MIN_OFFERS) return undefined;
  const matches = matcherFor(entry);
  const offers = recent.filter((turn) => started.includes(turn) || matches(turn.prompt));
  const ignored = offers.filter((turn) => !started.includes(turn));
  const taken = offers.length - ignored.length;
  if (offers.length < MIN_OFFERS || taken > offers.length * MAX_TAKEN_SHARE) return undefined;
  const strays = promptsOf(ignored.filter((turn) => !bypassed.includes(turn)));
  return {
    summary: `It was started after ${taken || "none"} of its last ${offers.length} offers.`,
    evidence: latestPrompts(ignored),
    fixes: () => [...narrowing(subject, strays), disableFix(entry)],
  };
};
