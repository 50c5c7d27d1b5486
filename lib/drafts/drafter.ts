// Drafts a pattern, and says whether the draft is worth proposing.
import type { Invocation, Pattern, RuleRecord, Verdict } from "../memory/mod.ts";
import { declaredFamily } from "../patterns/naming.ts";
import { VERDICT_VERSION } from "../patterns/status.ts";
import { languageOfTurns, RECENT_TURNS } from "../patterns/view.ts";
import type { SavedRule } from "../rules/rule.ts";
import { oldestFirst } from "../turns/chronology.ts";
import { isLastingRule } from "../turns/directives.ts";
import type { StepFile } from "../workflow/workflow.ts";
import { ownSentences } from "./evidence.ts";
import { type FailingCommand, setupFailures } from "./failing_commands.ts";
import { learnedRoutine } from "./model/routine.ts";
import { type PlainRoutine, plainRoutine } from "./plain/routine.ts";
import { isKept, type Routine } from "./routine.ts";
import { objectionTo as objectionToRule } from "./rules/records.ts";

/** Nobody types more than this after `claude -p` time and again. */
const TYPED_LENGTH = 500;

/** Commands that any model runs of its own accord, and in this very way. */
const EVERYDAY =
  /^(?:git (?:commit|push|pull|fetch|checkout|switch)|gh pr create)(?: (?:-[abcmquF]+|--(?:set-upstream|ff-only|quiet|title|body|body-file|head)|origin|HEAD|main|master|<\w+>))*$/;

/** An announcement shows this many rules. */
const SHOWN_RULES = 2;

function isParticular(step: StepFile): boolean {
  if (step.kind !== "agent") return step.kind !== "tool" || !EVERYDAY.test(String(step.params.cmd));
  // Any model hands work to a general agent when it sees fit.
  if (step.agent_type !== "self") return step.agent_type !== "general-purpose" || step.model !== undefined;
  return step.commands
    ? !step.commands.every((command) => EVERYDAY.test(command))
    : !/^(?:work|commit|push|branch|open_pr)$/.test(String(step.id));
}

function spared({ rules, context, stages }: Routine, count: number): number {
  const typed = rules.filter(isKept).reduce((sum, { times }) => sum + 2 * times, 0);
  const calls = Number(context.length > 0) + stages.flat().filter(isParticular).length / 4;
  return typed + calls * count;
}

/** Whether a pattern is proposed whatever its plain draft is like. So is one that the user has been told of. */
export function isWanted({ learned, announced, remembered }: Pattern, turns: Invocation[]): boolean {
  return Boolean(learned || announced || remembered) || turns.some(({ declared }) => declared);
}

/** Why a routine that was only noticed is not worth the person's time, if it is not. */
function objectionTo({ turns, doubt, isNews, rules, context, stages }: PlainRoutine): Verdict["objection"] {
  if (turns.every(({ headless, prompt }) => headless && prompt.length > TYPED_LENGTH)) return "scripted";
  // What is to follow a piece of news, no model can know.
  const isTelling = isNews ? ({ id }: StepFile): boolean => id !== "work" : isParticular;
  return doubt ?? (rules.length + context.length > 0 || stages.flat().some(isTelling) ? undefined : "empty");
}

/** A standing order makes its routine ready. If it came with no request and no steps of note, it is only a rule. */
function isOnlyRule({ learned, announced }: Pattern, { turns, stages }: PlainRoutine): boolean {
  return !learned && !announced && !stages.flat().some(isParticular) &&
    turns.every(({ prompt }) => isLastingRule(prompt) && ownSentences(prompt).every(isLastingRule));
}

/** Holds what all drafts of one project share. */
export class Drafter {
  readonly #latest: Invocation[];
  readonly #failures: FailingCommand[];
  readonly #inForce: SavedRule[];
  readonly #records: Map<string, RuleRecord>;

  /** `latest` are the turns that a draft is tried on, and `own` those that the drafts will be made from. */
  constructor(latest: Invocation[], own: Invocation[], inForce: SavedRule[], records: Map<string, RuleRecord>) {
    this.#inForce = inForce;
    this.#records = records;
    this.#latest = latest;
    this.#failures = setupFailures(
      oldestFirst([...new Map([...latest, ...own].map((turn) => [turn.id, turn])).values()]),
    );
  }

  /** `all` are the pattern's turns, or its latest, oldest first. */
  draft(pattern: Pattern, all: Invocation[]): { routine: Routine; others: Invocation[]; verdict: Verdict } {
    const { learned, count } = pattern;
    const turns = all.slice(-RECENT_TURNS);
    const own = new Set(all.map(({ id }) => id));
    const others = this.#latest.filter(({ id }) => !own.has(id));
    const evidence = {
      turns,
      others,
      failures: this.#failures,
      inForce: this.#inForce,
      language: languageOfTurns(turns),
    };
    const routine = learned ? learnedRoutine(learned, evidence) : plainRoutine(evidence);
    routine.rules = routine.rules.filter(({ text }) => !objectionToRule(text, this.#inForce, this.#records));
    const objection = isWanted(pattern, turns)
      ? isOnlyRule(pattern, routine as PlainRoutine) && "empty" as const
      : objectionTo(routine as PlainRoutine);
    const rules = routine.rules.filter(isKept).slice(0, SHOWN_RULES);
    const verdict = {
      version: VERDICT_VERSION,
      changes: 0,
      name: (!learned && declaredFamily(turns)) || routine.name,
      ...(objection && { objection }),
      spared: spared(routine, count),
      triggers: routine.triggers,
      negKeywords: routine.negKeywords,
      rules: rules.map(({ text, quotes }) => ({ text, turn: quotes[0]?.turn ?? "" })),
    };
    return { routine, others, verdict };
  }
}
