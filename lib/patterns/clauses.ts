// Fills the cache by which the prompt hook notices a repeated clause, from turns that it did not see being typed.
import { everyTurn, type Invocation, readSnapshot } from "../memory/mod.ts";
import { fingerprintsOf, KnownClauses } from "../rules/repeats.ts";
import type { Scope } from "../system/project.ts";

/** Those of what a person typed for a turn. One from another machine has only its day to tell its conversation by. */
export function fingerprintsIn({ prompt, remarks = [], transcript, timestamp, headless }: Invocation): string[] {
  const said = headless ? [] : [prompt, ...remarks.map(({ text }) => text)];
  return said.flatMap((text) => fingerprintsOf(text, transcript ?? timestamp.slice(0, 10)));
}

/** Makes the cache anew from the stored turns alone. */
export async function renewClauses(scope: Scope): Promise<void> {
  const turns = everyTurn(await readSnapshot(scope)).sort((a, b) => a.timestamp.localeCompare(b.timestamp));
  new KnownClauses(scope.home, scope.project.id).replace(turns.flatMap(fingerprintsIn));
}
