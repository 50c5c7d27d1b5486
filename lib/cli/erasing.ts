// What `mo memory forget` and an imported forgetting share: finding all that would go, saying so, and erasing it.
import { forget, type Forgetting, quoting, turnsToForget } from "../patterns/forget.ts";
import { withMemory } from "../patterns/proposal.ts";
import { runFoldersWhere } from "../run/listing.ts";
import { answersPath } from "../stats/health/answers.ts";
import { removeIfExists } from "../system/files.ts";
import { isWithin } from "../system/pauses.ts";
import type { Scope } from "../system/project.ts";
import { plural } from "../text/columns.ts";

export const KEPT = "Workflows, exports, brain notes under Notes/auto and the hosts' own transcripts stay.";

export interface Erasure {
  what: Forgetting;
  turns: number;
  /** The folders of the runs that were started in a forgotten period, or for a forgotten prompt. */
  runs: string[];
}

export async function planErasure(scope: Scope, what: Forgetting): Promise<Erasure> {
  const turns = await withMemory(scope, (memory) => turnsToForget(memory, what));
  const isQuoted = quoting(turns);
  const runs = runFoldersWhere(
    scope,
    ({ startedAt, task }) => what.everything || isWithin(startedAt, what.periods ?? []) || isQuoted(task),
  );
  return { what, turns: turns.length, runs };
}

export function describeErasure({ project }: Scope, { what, turns, runs }: Erasure): string {
  const answers = what.everything ? "your answers to health findings, and " : "";
  return `${plural(turns, "turn")} of ${project.name} and ${plural(runs.length, "run")} for good, ` +
    `along with ${answers}mo's saved reports, kept prompts and error log`;
}

/** Gives what was erased, which takes in any turn that has come since the plan was made. */
export async function erase(scope: Scope, erasure: Erasure): Promise<Erasure> {
  const { what, runs } = erasure;
  runs.forEach(removeIfExists);
  if (what.everything) removeIfExists(answersPath(scope));
  return { ...erasure, turns: await forget(scope, what) };
}
