// What the commands that erase memory share: finding all that would go, saying so, and erasing it.
import { updateChangedVerdicts } from "../drafts/verdicts.ts";
import { withMemory } from "../memory/mod.ts";
import { forget, type Forgetting, quoting, turnsToForget } from "../patterns/forget.ts";
import { answersPath } from "../projects/answers.ts";
import { findProject } from "../projects/known_projects.ts";
import { readProjectRecord } from "../projects/project_record.ts";
import { runFoldersWhere } from "../run/listing.ts";
import { UserError } from "../system/errors.ts";
import { exists, removeIfExists } from "../system/files.ts";
import { isWithin } from "../system/pauses.ts";
import type { Project, Scope } from "../system/project.ts";
import { plural } from "../text/columns.ts";
import { confirm } from "./ask.ts";
import { isInteractive, print } from "./output.ts";

export const KEPT =
  "Rules, workflows, exports, brain notes under Notes/auto and the transcripts of Claude Code and Codex stay.";

export interface Erasure {
  what: Forgetting;
  turns: number;
  /** The folders of the runs that were started in a forgotten period, or for a forgotten prompt. */
  runs: string[];
}

/** This worktree, and every other worktree or clone in which the project has been seen and still is. */
function checkoutsOf({ home, project }: Scope): Project[] {
  const seen = readProjectRecord(home).checkouts.filter(({ id, root }) => id === project.id && exists(root));
  const others = seen.map(({ root }) => findProject(root, home)).filter(({ id }) => id === project.id);
  return [...new Map([...others, project].map((one) => [one.root, one])).values()];
}

export async function planErasure(scope: Scope, what: Forgetting): Promise<Erasure> {
  const turns = await withMemory(scope, (memory) => turnsToForget(memory, what));
  const isQuoted = quoting(turns);
  const runs = checkoutsOf(scope).flatMap((project) =>
    runFoldersWhere(
      { ...scope, project },
      ({ startedAt, task }) => what.everything || isWithin(startedAt, what.periods ?? []) || isQuoted(task),
    )
  );
  return { what, turns: turns.length, runs: [...new Set(runs)] };
}

/** @throws {UserError} unless a person at a terminal agrees to erase it. */
export async function requireConsent(doomed: string, note: string): Promise<void> {
  if (!isInteractive()) throw new UserError(`This would erase ${doomed}`, { remedy: `${note} Add --yes to go ahead.` });
  print(note);
  if (!await confirm(`Erase ${doomed}?`)) throw new UserError("Nothing was erased");
}

export function describeErasure({ project }: Scope, { what, turns, runs }: Erasure): string {
  const answers = what.everything ? "your answers to suggested workflow fixes, and " : "";
  return `${plural(turns, "request")} of ${project.name} and ${plural(runs.length, "run")} for good, ` +
    `along with ${answers}mo's saved reports, kept prompts and error log`;
}

/** Gives what was erased, which takes in any turn that has come since the plan was made. */
export async function erase(scope: Scope, erasure: Erasure): Promise<Erasure> {
  const { what, runs } = erasure;
  runs.forEach(removeIfExists);
  if (what.everything) removeIfExists(answersPath(scope));
  const turns = await forget(scope, what);
  await updateChangedVerdicts(scope);
  return { ...erasure, turns };
}
