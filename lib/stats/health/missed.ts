import { PastPrompts } from "../../drafts/triggers.ts";
import type { Invocation } from "../../memory/mod.ts";
import { oldestFirst } from "../../turns/chronology.ts";
import { actionsOf } from "../../turns/tool_call.ts";
import { allTurns, type History } from "../history.ts";
import { SAY } from "../wording.ts";
import { type Check, type EditFix, editFix, type Subject, WINDOW } from "./finding.ts";
import { latestPrompts, matcherFor, promptsOf, type Rewording, wordingEdits } from "./wording_edits.ts";

const MIN_MISSES = 3;
const OTHER_PROMPTS = 500;

/** Adds the wording of the missed prompts, if that catches at least half of them and fewer prompts for other work. */
function widening(subject: Subject, missed: Invocation[], history: History): EditFix[] {
  const { entry, before, bypassed, started, untold } = subject;
  const { triggers, examples } = entry.workflow;
  const own = new Set([...before, ...bypassed, ...started, ...untold]);
  const others = allTurns(history).filter((turn) => !own.has(turn) && turn.prompt && !turn.automated)
    .slice(-OTHER_PROMPTS);
  const prompts = new PastPrompts(missed, others, missed.flatMap(actionsOf));
  const shared = prompts.sharedTriggers();
  const fresh = prompts.wordingWith(shared.length > 0 ? shared : prompts.ownOpenings());
  // A file without examples was kept free of the user's prompts on purpose.
  const withExamples = { examples: examples.length > 0 ? [...new Set([...examples, ...fresh.examples])] : [] };
  const matchesNow = matcherFor(entry);
  const tryOut = (wording: Rewording): EditFix[] => {
    const matches = matcherFor(entry, wording);
    const caught = promptsOf(missed).filter(matches).length;
    const strays = promptsOf(others).filter((prompt) => matches(prompt) && !matchesNow(prompt)).length;
    const loses = promptsOf([...own].slice(-100)).some((prompt) => matchesNow(prompt) && !matches(prompt));
    if (loses || caught * 2 < missed.length || strays >= caught) return [];
    const added = wording.triggers?.slice(triggers.length) ?? [];
    return editFix(entry, SAY.health.widen(added, caught, missed.length, strays), wordingEdits(entry, wording));
  };
  const widest = tryOut({ triggers: [...new Set([...triggers, ...fresh.triggers])], ...withExamples });
  return widest.length > 0 ? widest : tryOut(withExamples);
}

/** The routine goes on, in words that no longer bring its workflow up. */
export const checkMissed: Check = (subject, { history, since }) => {
  const { entry, bypassed, started, untold } = subject;
  if (entry.workflow.always || bypassed.length < MIN_MISSES) return undefined;
  const recent = oldestFirst([...bypassed, ...started, ...untold]).filter(({ timestamp }) => timestamp > since).slice(
    -WINDOW,
  );
  const matches = matcherFor(entry);
  const missed = recent.filter(({ prompt, matched, automated }) =>
    prompt && !matched && !automated && !matches(prompt)
  );
  if (missed.length < MIN_MISSES || missed.length * 2 < recent.length) return undefined;
  return {
    summary: SAY.health.missed(missed.length, recent.length),
    evidence: latestPrompts(missed),
    fixes: () => widening(subject, missed, history),
  };
};
