import { countKey, readCounts, type StopCount } from "../../checks/counts.ts";
import type { Answers } from "../../projects/answers.ts";
import type { SavedRule } from "../../rules/rule.ts";
import type { Scope } from "../../system/project.ts";

const MIN_STOPS = 3;

/** A check that costs the user more answers than it spares them mistakes. */
export interface OverriddenCheck extends StopCount {
  rule: SavedRule;
  /** Under which the user's answer is kept. */
  key: string;
}

/** Those that the user has overridden more often than not, and has not said to keep. */
export function findOverridden(scope: Scope, rules: SavedRule[], answers: Answers): OverriddenCheck[] {
  const counts = readCounts(scope, rules);
  return rules.flatMap((rule) => {
    const [count, key] = [counts.get(rule.id), `overridden ${countKey(scope, rule)}`];
    const isUnwanted = count && count.stopped >= MIN_STOPS && count.overridden * 2 > count.stopped;
    return isUnwanted && !answers.has(key) ? { ...count, rule, key } : [];
  });
}
