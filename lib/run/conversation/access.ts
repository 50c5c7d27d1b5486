// Which run a model's command means, and whether it may touch it.
import { findProject } from "../../projects/known_projects.ts";
import { UserError } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { findCheckout } from "../../system/git/checkout.ts";
import { modelCommand } from "../../system/model_command.ts";
import { dirname, join } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { candidateRoots, isRunId, RUNS } from "../folders.ts";
import { findRun } from "../listing.ts";
import { Run } from "../run.ts";
import { type Caller, sessionsOf } from "./caller.ts";
import { unfinishedFolder } from "./marks.ts";
import { readNotes } from "./unfinished.ts";

/** Where a model's command was given, and by whom. */
export interface StepContext {
  scope: Scope;
  cwd: string;
  callers: Caller[];
}

/** Outside a repository a subfolder counts as a project of its own, and the model may have moved into one. */
function locate({ scope, cwd }: StepContext, name: string): [Scope, string] {
  const looksAbove = isRunId(name) && !findCheckout(scope.project.root).git;
  for (let root = scope.project.root; looksAbove && dirname(root) !== root; root = dirname(root)) {
    const folder = join(root, RUNS, name);
    if (exists(folder)) return [root === scope.project.root ? scope : { ...scope, project: findProject(root) }, folder];
  }
  return [scope, findRun(scope, name, cwd)];
}

export function notOwn({ files: { id } }: Run): UserError {
  return new UserError(`Cannot use the run ${id}: this user did not start it, or its files were changed`, {
    remedy: `Tell the user, who can look at it with \`mo runs ${id}\` and resume it in a terminal.`,
  });
}

/** The newest unfinished run of the conversation. */
function currentRun({ scope, cwd, callers }: StepContext): string {
  const sessions = sessionsOf(callers);
  if (sessions.length === 0) return "last";
  const folders = candidateRoots(scope.project.root, cwd).flatMap((root) =>
    sessions.map((it) => unfinishedFolder(root, it))
  );
  const newest = folders.flatMap(readNotes).map(([, { run }]) => run).sort().at(-1);
  if (newest) return newest;
  throw new UserError("This conversation has no unfinished run", { remedy: "For an earlier one, give its id." });
}

/** Holds a run of this user's for the length of `work`. Without a name, it is the conversation's unfinished one. */
export async function withRun<T>(
  context: StepContext,
  name: string | undefined,
  work: (run: Run) => T | Promise<T>,
): Promise<T> {
  const run = await Run.open(...locate(context, name ?? currentRun(context)));
  try {
    // A sandbox may have kept the run from being sealed, but no cloned repository can know the conversation's id.
    const { session } = run.state.setup;
    if (!(session && sessionsOf(context.callers).includes(session)) && !await run.isOwn()) throw notOwn(run);
    return await work(run);
  } finally {
    run.close();
  }
}

/** @throws {UserError} if another conversation, or `mo run`, drives the run. */
export function assertMine({ scope, callers }: StepContext, { files: { id }, state: { setup } }: Run): void {
  const sessions = sessionsOf(callers);
  const isOthers = setup.session !== undefined && sessions.length > 0 && !sessions.includes(setup.session);
  if (setup.driver === "conversation" && !isOthers) return;
  throw new UserError(`Cannot step the run ${id}: it belongs to ${isOthers ? "another conversation" : "`mo run`"}`, {
    remedy: `If the user wants it carried on here: ${modelCommand(scope.home)} step next ${id} --resume`,
  });
}
