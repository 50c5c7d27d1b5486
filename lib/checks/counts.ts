// How often each rule's check has stopped the model, and how often the user then overrode it.
import type { SavedRule } from "../rules/rule.ts";
import { makePrivateFolder, readTextIfExists } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { canonicalJson } from "../system/json.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";

/** However many calls a check refuses in one turn, that is one stop. */
export interface StopCount {
  stopped: number;
  overridden: number;
}

/** It has a line for each event, which holds no word of the rule or the call. */
const countsPath = (home: string): string => join(home, "stops.txt");

/** A check that is changed starts afresh. A rule for every project has one count. */
export function countKey({ project }: Scope, { id, scope, enforced }: SavedRule): string {
  return shortHash(`${scope === "user" ? "" : project.id} ${id} ${canonicalJson(enforced)}`);
}

export function addToCount(scope: Scope, rule: SavedRule, event: keyof StopCount): void {
  makePrivateFolder(scope.home);
  Deno.writeTextFileSync(countsPath(scope.home), `\n${countKey(scope, rule)} ${event}`, { append: true, mode: 0o600 });
}

/** By the id of each rule that has a check. */
export function readCounts(scope: Scope, rules: SavedRule[]): Map<string, StopCount> {
  const lines = readTextIfExists(countsPath(scope.home))?.split(/\r?\n/) ?? [];
  return new Map(
    rules.filter(({ enforced }) => enforced).map((rule) => {
      const key = countKey(scope, rule);
      const count = (event: keyof StopCount): number => lines.filter((line) => line === `${key} ${event}`).length;
      return [rule.id, { stopped: count("stopped"), overridden: count("overridden") }];
    }),
  );
}
