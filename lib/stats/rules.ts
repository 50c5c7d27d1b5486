// How often a workflow's rules came with its offer in place of being typed.
import { allSentences, messagesOf } from "../drafts/evidence.ts";
import type { Invocation } from "../memory/mod.ts";
import { ruleKey } from "../checks/observer.ts";
import { saysRule } from "../rules/sameness.ts";
import { oldestFirst } from "../turns/chronology.ts";
import { rulesOf } from "../workflow/workflow.ts";
import type { Activity } from "./activity.ts";
import { matcherFor } from "./health/wording_edits.ts";

export interface RuleFigures {
  text: string;
  /** The turns whose offer held it and was not plainly ignored, and those of them in which it was not typed. */
  offered: number;
  notTyped: number;
  /** The turns of the same kind before the first of those, and those of them in which it was typed. */
  turnsBefore: number;
  typedBefore: number;
}

/** For a workflow that was not learned here, earlier turns of its kind are sought among this many. */
const SEARCHED_TURNS = 600;

/** What was typed for each turn, sentence by sentence. A prompt that is the next turn's own counts only there. */
function typedIn(turns: Invocation[]): Map<Invocation, string[]> {
  return new Map(turns.map((turn) => {
    const next = turns.find(({ previous }) => previous === turn.id)?.prompt.slice(0, 100);
    const own = messagesOf(turn).filter(({ when, text }) => when !== "after" || text.slice(0, 100) !== next);
    return [turn, own.flatMap(({ text }) => sentencePairs(allSentences(text)))];
  }));
}

/** A rule may be two sentences long. */
function sentencePairs(sentences: string[]): string[] {
  return sentences.map((_, i) => sentences.slice(i, i + 2).join("\n"));
}

/** The figures of each rule that an offer has held. `all` are the project's turns, oldest first. */
export function ruleFigures(activity: Activity, all: Invocation[]): RuleFigures[] {
  const { entry, acceptedAt, before, bypassed, offered, started, untold } = activity;
  const given = offered.filter((turn) => turn.offer?.rules && (started.includes(turn) || untold.includes(turn)));
  const since = given[0]?.timestamp;
  if (!entry || !since) return [];
  const matches = matcherFor(entry);
  const alike = acceptedAt
    ? [...before, ...bypassed]
    : all.filter(({ timestamp }) => timestamp < since).slice(-SEARCHED_TURNS).filter(({ prompt }) => matches(prompt));
  const turns = oldestFirst([...new Set([...alike, ...started, ...untold])]);
  const typed = typedIn(turns);
  return rulesOf(entry.workflow).flatMap((text) => {
    const holding = given.filter(({ offer }) => offer?.rules?.includes(ruleKey(text)));
    const earlier = turns.filter(({ timestamp }) => timestamp < (holding[0]?.timestamp ?? ""));
    const timesTyped = (some: Invocation[]): number =>
      some.filter((turn) => typed.get(turn)?.some((said) => saysRule(said, text))).length;
    return holding.length === 0 ? [] : {
      text,
      offered: holding.length,
      notTyped: holding.length - timesTyped(holding),
      turnsBefore: earlier.length,
      typedBefore: timesTyped(earlier),
    };
  });
}
