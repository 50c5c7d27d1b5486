// Fills the cache by which the prompt hook notices a repeated clause, from turns that it did not see being typed.
import { everyTurn, type Invocation, readSnapshot } from "../memory/mod.ts";
import { fingerprintsOf, KnownClauses } from "../rules/repeats.ts";
import type { Scope } from "../system/project.ts";
import { conversationOf, oldestFirst } from "../turns/chronology.ts";
import { allSaid } from "../turns/turn.ts";

/** Those of what a person typed for a turn. */
export function fingerprintsIn(turn: Invocation): string[] {
  const said = turn.headless ? [] : allSaid(turn);
  return said.flatMap((text) => fingerprintsOf(text, conversationOf(turn)));
}

/** Makes the cache anew from the stored turns alone. */
export async function renewClauses(scope: Scope): Promise<void> {
  const turns = oldestFirst(everyTurn(await readSnapshot(scope)));
  new KnownClauses(scope.home, scope.project.id).replace(turns.flatMap(fingerprintsIn));
}
