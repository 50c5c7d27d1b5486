// Whether a group of turns is one routine that code alone can write down, and in which words it is asked for.
import { distinctiveKey } from "../../patterns/grouping/keys.ts";
import { byFrequency, recurring } from "../../patterns/majority.ts";
import { requestText } from "../../patterns/naming.ts";
import { words } from "../../text/words.ts";
import { isChecking, isQuerying } from "../../turns/action_kinds.ts";
import type { Invocation } from "../../turns/evidence.ts";
import { matcherOf, PastPrompts } from "../triggers.ts";
import { isSaidAs, routineOperations, SHIPPING, stagesOf, USUAL, WORK } from "./phases.ts";

/** `mixed`: its requests are for different things. `broad`: they are alike, but the work was not. */
export type Doubt = "mixed" | "broad";

/** The share of a group's requests that have to ask for the same thing. */
const ASKED_ALIKE = 0.6;

/** Whether two thirds of the turns went through the same unusual steps, whatever they were asked in. */
function shareSteps(turns: Invocation[]): boolean {
  const [key, count = 0] = byFrequency(turns.map(({ signature }) => distinctiveKey(signature)))[0] ?? [];
  return key !== undefined && count * 3 >= turns.length * 2;
}

/** How a routine is asked for. */
interface Asking {
  prompts: PastPrompts;
  /** There are none if the requests share no words. */
  triggers: string[];
  /** The turns that ask in those words, if most do, and otherwise all. */
  turns: Invocation[];
  /** What most of the requests have in common. */
  bond: "phrase" | "thing" | undefined;
}

export function askingOf(all: Invocation[], others: Invocation[]): Asking {
  const prompts = new PastPrompts(all, others, stagesOf(all).flat().map(({ key }) => key));
  const isMost = ({ length }: Invocation[]): boolean =>
    length >= Math.min(3, all.length) && length >= ASKED_ALIKE * prompts.own.length;
  const triggers = prompts.own.length === 1 ? prompts.ownOpenings() : prompts.sharedTriggers();
  const matches = matcherOf({ triggers });
  const asking = triggers.length > 0 ? all.filter(({ prompt }) => matches(prompt)) : [];
  if (isMost(asking)) return { prompts, triggers, turns: asking, bond: "phrase" };
  const thing = prompts.sharedThing();
  const naming = thing ? all.filter(({ prompt }) => words(requestText(prompt)).includes(thing)) : [];
  const openings = isMost(naming) ? prompts.ownOpenings(thing) : [];
  // Questions and complaints that name one thing are a wish about it, and no task.
  return openings.filter((text) => isSaidAs("request", text)).length > 1
    ? { prompts, triggers: openings, turns: naming, bond: "thing" }
    : { prompts, triggers, turns: all, bond: undefined };
}

/** Which checks are called for, and how much is left to do of handing a change on, varies within any routine. */
function kindOf(action: string): string {
  return isChecking(action) ? "check" : SHIPPING.includes(action) || action === "git branch" ? "ship" : action;
}

/**
 * Whether three of the turns, and two thirds, did nearly the usual actions. Where the requests differ, only the actions
 * show that it is one task: they have to be closer, and no mere editing.
 */
function didNearlyTheSame(turns: Invocation[], triggers: string[], isAskedAlike: boolean): boolean {
  const sets = turns.map((turn) => {
    const actions = routineOperations(turn, triggers).map(({ action }) => action);
    return [...new Set(actions.filter((action) => !isQuerying(action)).map(kindOf))];
  });
  const usual = recurring(sets, USUAL);
  // Nearly any task may edit, check and hand work to a general agent, or do without.
  const isTelling = (action: string): boolean => ![WORK, "check", "Agent"].includes(action);
  const steps = usual.filter(isTelling);
  // Beside steps that the turns share, one that a third of them had is a variant of the routine.
  const familiar = steps.length > 0 ? recurring(sets, 1 / 3) : usual;
  const isNear = (own: string[]): boolean => {
    const shared = own.filter((action) => usual.includes(action));
    const lacking = steps.filter((action) => !own.includes(action)).length;
    const further = own.filter((action) => isTelling(action) && !familiar.includes(action)).length;
    const weight = shared.reduce((sum, action) => sum + (isTelling(action) ? 1 : 0.5), 0);
    return isAskedAlike
      ? weight > 0 && lacking * 2 <= steps.length && further <= weight
      : (steps.length > 0 || `${usual}` === "check") && lacking === 0 && further * 2 <= weight;
  };
  return sets.filter(isNear).length >= Math.max(Math.min(3, sets.length), sets.length * 2 / 3);
}

/** Why code alone should not write this routine down. */
export function doubtAbout(all: Invocation[], { bond, turns, triggers }: Asking): Doubt | undefined {
  if (shareSteps(all) || (bond && didNearlyTheSame(turns, triggers, bond === "phrase"))) return undefined;
  return bond === "phrase" ? "broad" : "mixed";
}
