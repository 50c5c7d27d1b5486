// What came of each rule: where it reached the model, and whether the person typed it again there.
import { readCounts, type StopCount } from "../checks/counts.ts";
import { ruleKey } from "../checks/observer.ts";
import { allSentences, type Message, messagesOf } from "../drafts/evidence.ts";
import { everyTurn, type Invocation, type Quote } from "../memory/mod.ts";
import { ruleLine } from "../rules/briefing.ts";
import { RULE_SCOPES, type SavedRule } from "../rules/rule.ts";
import { saysRule } from "../rules/sameness.ts";
import type { Scope } from "../system/project.ts";
import { lineKey } from "../turns/briefing.ts";
import { countConversations, oldestFirst } from "../turns/chronology.ts";
import { rulesOf } from "../workflow/workflow.ts";
import type { Activity } from "./activity.ts";
import { matcherFor } from "./health/wording_edits.ts";
import type { History } from "./history.ts";

export interface RuleFigures {
  rule: SavedRule;
  /** What it was made from, oldest first. */
  quotes: Quote[];
  /** The conversations with a recorded turn in which the model had it. */
  reached: number;
  /** One for each such turn in which it was typed all the same, oldest first. */
  retyped: Quote[];
  /** Only a rule with a check has these. */
  stops: StopCount | undefined;
}

export interface WorkflowRuleFigures {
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

/** Each sentence, and then each with the next, since a rule may be two sentences long. */
function passagesOf(messages: Message[]): string[] {
  return messages.flatMap(({ text }) => {
    const sentences = allSentences(text);
    return [...sentences, ...sentences.slice(1).map((next, i) => `${sentences[i]}\n${next}`)];
  });
}

/** The rules in force, the strongest scope first. */
export function ruleFigures(scope: Scope, history: History): RuleFigures[] {
  const counts = readCounts(scope, history.rules);
  const tallies = history.rules.map((rule) => {
    const quotes = (history.ruleRecords.get(rule.id)?.quotes ?? []).toSorted((a, b) => a.date.localeCompare(b.date));
    return { rule, quotes, key: lineKey(ruleLine(rule)), given: [] as Invocation[], retyped: [] as Quote[] };
  });
  // Turn by turn, so that each passage is split into words once for all the rules.
  for (const turn of oldestFirst(everyTurn(history))) {
    const held = tallies.filter(({ key }) => turn.briefings?.rules.includes(key));
    if (held.length === 0) continue;
    // A later prompt is stored as a turn of its own. A question may be about the rule.
    const passages = passagesOf(messagesOf(turn).filter(({ when }) => when !== "after"))
      .filter((passage) => !/[?？]$/m.test(passage));
    for (const { rule, quotes, given, retyped } of held) {
      given.push(turn);
      const text = passages.find((said) => [rule, ...quotes].some(({ text }) => saysRule(said, text)));
      if (text) retyped.push({ turn: turn.id, date: turn.timestamp.slice(0, 10), text });
    }
  }
  return RULE_SCOPES.toReversed().flatMap((name) => tallies.filter(({ rule }) => rule.scope === name))
    .map(({ rule, quotes, given, retyped }) => (
      { rule, quotes, reached: countConversations(given), retyped, stops: counts.get(rule.id) }
    ));
}

/** What was typed for each turn and just after it. A prompt that is the next turn's own counts only there. */
function typedIn(turns: Invocation[]): Map<Invocation, string[]> {
  const following = new Map(turns.map(({ previous, prompt }) => [previous, prompt.slice(0, 100)]));
  return new Map(turns.map((turn) => [
    turn,
    passagesOf(
      messagesOf(turn).filter(({ when, text }) => when !== "after" || text.slice(0, 100) !== following.get(turn.id)),
    ),
  ]));
}

/** The figures of each rule that a workflow's offer has held. `all` are the project's turns, oldest first. */
export function workflowRuleFigures(activity: Activity, all: Invocation[]): WorkflowRuleFigures[] {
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
