// The plain draft: what code alone can tell of a routine.
import type { Rule } from "../../memory/mod.ts";
import { recurring } from "../../patterns/majority.ts";
import { declaredFamily, nameOf } from "../../patterns/naming.ts";
import type { Language } from "../../text/language.ts";
import { words } from "../../text/words.ts";
import { isChecking, isHardToUndo, isLooking } from "../../turns/action_kinds.ts";
import { isProhibition } from "../../turns/directives.ts";
import type { Invocation } from "../../turns/evidence.ts";
import { type Operation, operationsOf } from "../../turns/tool_call.ts";
import { type FailingCommand, hasForm } from "../failing_commands.ts";
import type { Routine } from "../routine.ts";
import { stepList, TEXT } from "../wording.ts";
import { askingOf, type Doubt, doubtAbout } from "./narrow.ts";
import { areNews, holdsBack, isThePoint, type Phase, stagesOf, termsFor } from "./phases.ts";
import { spokenRules } from "./rules.ts";
import { stepsOf } from "./steps.ts";

export interface Evidence {
  /** The pattern's latest turns, oldest first. */
  turns: Invocation[];
  /** The project's other turns. */
  others: Invocation[];
  failures: FailingCommand[];
  /** The rules for every conversation. A draft does not repeat them, and its steps do not go against them. */
  inForce: { text: string }[];
  language: Language;
}

export interface PlainRoutine extends Routine {
  /** The turns that ask for the same thing, which are those that it was made from. */
  turns: Invocation[];
  /** Set if it is neither a narrow routine nor has a distinctive signature. */
  doubt: Doubt | undefined;
  isNews: boolean;
}

const CONTEXT = [["git status", "git-status"], ["git diff", "git-diff"], ["git log", "git-log"]] as const;

/** The git commands that most turns began with, if the routine goes on to do something with what they show. */
export function contextOf(turns: Invocation[]): Routine["context"] {
  const openings = turns.map(operationsOf).map((all) => {
    const end = all.findIndex(({ action }) => !isLooking(action) && action !== "git add");
    return all.filter(({ batch }, at) => end < 0 || at < end || batch === all[0]?.batch).map(({ action }) => action);
  });
  const usual = recurring(openings, 0.5);
  return CONTEXT.flatMap(([action, name]) => usual.includes(action) ? name : []);
}

/** Whether a rule such as "never make draft PRs" names both a command's action and one of its arguments. */
function forbids({ text }: { text: string }, { action, words: parts = [] }: Operation): boolean {
  const terms = words(text);
  const named = termsFor(action);
  const isArgument = (value: string): boolean =>
    /^[\w-]+$/.test(value) && words(value).some((term) => terms.includes(term) && !words(action).includes(term));
  return isProhibition(text) && named.some((term) => terms.includes(term)) &&
    parts.some(({ value }) => isArgument(value));
}

/** The same evidence always gives the same routine. */
export function plainRoutine({ turns: all, others, failures, inForce, language }: Evidence): PlainRoutine {
  const asked = askingOf(all, others);
  // What joined a turn that the person asked to have remembered may be only like it.
  const remembered = all.filter((turn) => turn.remembered);
  const { prompts, triggers, turns, bond } = asked.bond || remembered.length === 0
    ? asked
    : askingOf(remembered, others);
  const name = nameOf(turns, bond && triggers[0]);

  const phases = stagesOf(turns, triggers);
  const named = phases.flat().filter(({ key }) => isHardToUndo(key) || isChecking(key) || / create$/.test(key));
  // To ask for a push is to permit it.
  const isMoot = (rule: Rule): boolean =>
    /\bwithout\b/.test(rule.text) && named.some(({ key }) => holdsBack(rule, key) && isThePoint(key, triggers));
  const spoken = spokenRules(turns, others, new Set(named.flatMap(({ key }) => termsFor(key)))).filter((rule) =>
    !isMoot(rule)
  );
  const binding = [...spoken, ...inForce];
  const isAllowed = (operation: Operation): boolean =>
    !binding.some((rule) => forbids(rule, operation)) &&
    !failures.some(({ form }) => hasForm(operation.words?.map(({ value }) => value) ?? [], form));
  const heldBack = (phase: Phase): Phase =>
    !isThePoint(phase.key, triggers) && binding.some((rule) => holdsBack(rule, phase.key))
      ? { ...phase, isOptional: true }
      : phase;
  const stages = stepsOf(phases.map((stage) => stage.map(heldBack)), { language, isAllowed });
  const ids = stepList(stages.flat().map(({ id }) => String(id)));
  const wording = prompts.wordingWith(
    triggers,
    turns.map(({ prompt }) => prompt).filter((text) => prompts.own.includes(text)),
  );
  // A file needs a trigger. The bare words of a name that was made from steps would ask for other things.
  const byName = declaredFamily(all)?.replace(/-and-|-/g, " ") ?? `${name.replaceAll("-", " ")} workflow`;
  const say = TEXT(language);
  return {
    name,
    description: all.find(({ intent }) => intent)?.intent ??
      (bond || wording.examples.length === 0
        ? say.description(triggers[0] ?? byName, ids)
        : say.descriptionByExamples(ids)),
    ...wording,
    triggers: triggers.length > 0 ? triggers : [byName],
    context: contextOf(turns),
    rules: spoken,
    stages,
    turns,
    doubt: doubtAbout(all, asked),
    isNews: areNews(triggers),
  };
}
