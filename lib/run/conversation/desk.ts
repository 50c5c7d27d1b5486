// The five things that a model can ask of a run. Each takes hold of the run, changes it, and lets go.
import { readConfig } from "../../system/config.ts";
import { describeError, UserError } from "../../system/errors.ts";
import { exists, realPath, removeIfExists, statIfExists } from "../../system/files.ts";
import { modelCommand } from "../../system/model_command.ts";
import { dirname, join, relativeInside, resolve } from "../../system/path.ts";
import { findProject, type Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { findWorkflow } from "../../workflow/library.ts";
import { staysInside } from "../containment.ts";
import type { Setup } from "../engine/events.ts";
import { stepOf } from "../engine/state.ts";
import { isRunId, RUNS } from "../folders.ts";
import { findRun } from "../listing.ts";
import { Run, type RunView } from "../run.ts";
import { currentVersion, untrusted } from "../source.ts";
import { candidateRoots } from "../writable_root.ts";
import { type Caller, sessionsOf } from "./caller.ts";
import { advance, assertInHand, takeReport } from "./driver.ts";
import { type Handout, handoutFor } from "./handout.ts";
import { unfinishedFolder } from "./marks.ts";
import { dropNote, keepNote } from "./note_keeping.ts";
import { findRequest } from "./request.ts";
import { readNotes } from "./unfinished.ts";

/** Where a model's command was given, and by whom. */
export interface Desk {
  scope: Scope;
  cwd: string;
  callers: Caller[];
}

export type Reply = Handout & { run: RunView };

const MAX_FILE_BYTES = 64 * 1024 * 1024;

function reply(run: Run, inContext = true): Reply {
  const { scope: { home, project: { root } }, state: { setup: { host } } } = run;
  advance(run);
  keepNote(run);
  const codexModels = host === "codex" ? readConfig(home).codex_models : {};
  return { run, ...handoutFor({ run, root, host, codexModels, inContext }, modelCommand(home)) };
}

/** Outside a repository a subfolder counts as a project of its own, and the model may have moved into one. */
function locate({ scope, cwd }: Desk, name: string): [Scope, string] {
  for (let root = scope.project.root; isRunId(name) && dirname(root) !== root; root = dirname(root)) {
    const folder = join(root, RUNS, name);
    if (exists(folder)) return [root === scope.project.root ? scope : { ...scope, project: findProject(root) }, folder];
  }
  return [scope, findRun(scope, name, cwd)];
}

function notOwn({ files: { id } }: Run): UserError {
  return new UserError(`Cannot use the run ${id}: this user did not start it, or its files were changed`, {
    remedy: `Tell the user, who can look at it with \`mo runs ${id}\` and resume it in a terminal.`,
  });
}

/** The newest unfinished run of the conversation. */
function currentRun({ scope, cwd, callers }: Desk): string {
  const sessions = sessionsOf(callers);
  if (sessions.length === 0) return "last";
  const folders = candidateRoots(scope.project.root, cwd).flatMap((root) =>
    sessions.map((it) => unfinishedFolder(root, it))
  );
  const newest = folders.flatMap(readNotes).map(([, { run }]) => run).sort().at(-1);
  if (newest) return newest;
  throw new UserError("This conversation has no unfinished run", { remedy: "For an earlier one, give its id." });
}

async function holding(
  desk: Desk,
  name: string | undefined,
  work: (run: Run) => Reply | Promise<Reply>,
): Promise<Reply> {
  const run = await Run.open(...locate(desk, name ?? currentRun(desk)));
  try {
    // A sandbox may have kept the run from being sealed, but no cloned repository can know the conversation's id.
    const { session } = run.state.setup;
    if (!(session && sessionsOf(desk.callers).includes(session)) && !await run.isOwn()) throw notOwn(run);
    return await work(run);
  } finally {
    run.close();
  }
}

function assertMine({ scope, callers }: Desk, { files: { id }, state: { setup } }: Run): void {
  const sessions = sessionsOf(callers);
  const isOthers = setup.session !== undefined && sessions.length > 0 && !sessions.includes(setup.session);
  if (setup.driver === "conversation" && !isOthers) return;
  throw new UserError(`Cannot step the run ${id}: it belongs to ${isOthers ? "another conversation" : "`mo run`"}`, {
    remedy: `If the user wants it carried on here: ${modelCommand(scope.home)} step next ${id} --resume`,
  });
}

/** Takes reports on steps. A refusal says how to find out what is wanted instead. */
function reporting(desk: Desk, name: string, ids: string[], take: (run: Run) => void): Promise<Reply> {
  return holding(desk, name, (run) => {
    assertMine(desk, run);
    try {
      if (run.state.end) throw new UserError(`Cannot report on the run: its status is "${run.state.end.status}"`);
      advance(run);
      assertInHand(run, ids);
      take(run);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      keepNote(run);
      const next = `${modelCommand(desk.scope.home)} step next ${run.files.id}`;
      throw new UserError(describeError(error), { remedy: `To see what is due: ${next}` });
    }
    return reply(run);
  });
}

/** These commands need no approval, so they must not become a way to read any file. */
function handedInFile({ files }: Run, cwd: string, id: string, named: string | undefined): string {
  const path = named === undefined ? files.answer(id) : resolve(named, cwd);
  const info = statIfExists(path);
  const problem = !staysInside(files.folder, path)
    ? "it is outside the run's folder"
    : (info ? !info.isFile : named !== undefined)
    ? "there is no such file"
    : (info?.size ?? 0) > MAX_FILE_BYTES && "it is over 64 MB";
  if (!problem) return path;
  throw new UserError(`Cannot take "${path}": ${problem}`, { remedy: `Write the text to ${files.answer(id)}.` });
}

/** Starts a trusted workflow. Without `task`, the task is the prompt that the workflow was offered for. */
export async function startRun({ scope, cwd, callers }: Desk, name: string, task?: string): Promise<Reply> {
  const request = findRequest(scope.home, sessionsOf(callers), realPath(cwd));
  if (request && relativeInside(request.root, scope.project.root) && scope.project.identity === scope.project.root) {
    scope = { ...scope, project: findProject(request.root) };
  }
  const { workflow, path: source, trusted } = findWorkflow(scope, name);
  if (!trusted) throw untrusted(workflow.name);
  const { host, session } = request ?? callers[0] ?? {};
  const setup: Setup = { driver: "conversation", host, session, source, workflow, allow: [] };
  const run = await Run.create(scope, setup, { task: task ?? request?.task ?? "", cwd });
  try {
    return reply(run);
  } finally {
    run.close();
  }
}

/** Says again what is due. With `resume`, first takes the run over and resets what did not succeed. */
export function nextSteps(desk: Desk, name: string | undefined, { resume = false } = {}): Promise<Reply> {
  return holding(desk, name, async (run) => {
    if (!resume) assertMine(desk, run);
    else {
      // Resuming seals the run afresh, which must not pass off an edited journal as the user's.
      if (!await run.isOwn()) throw notOwn(run);
      const { workflow, path: source, trusted } = currentVersion(run.scope, run.state.setup);
      if (!trusted) throw untrusted(workflow.name);
      const { host, session } = desk.callers[0] ?? {};
      dropNote(run);
      await run.resume({ ...run.state.setup, driver: "conversation", host, session, source, workflow });
    }
    return reply(run, false);
  });
}

/** Takes steps as done, in order, passing over those that a failure blocks. `choice` and `file` go with the last. */
export function reportDone(
  desk: Desk,
  name: string,
  ids: string[],
  { choice, file }: { choice?: string | undefined; file?: string | undefined } = {},
): Promise<Reply> {
  return reporting(desk, name, ids, (run) => {
    const last = ids.at(-1) ?? "";
    const chooser = ids.find((id) => "route" in stepOf(run.state, id));
    if (chooser ? chooser !== last : choice !== undefined) {
      throw new UserError(
        chooser ? `Step "${chooser}" makes a choice, so name it last` : `Step "${last}" takes no --choice`,
      );
    }
    const paths = ids.map((id) => handedInFile(run, desk.cwd, id, id === last ? file : undefined));
    for (const [i, id] of ids.entries()) {
      if (!run.state.active.has(id)) continue;
      takeReport(run, id, { choice: id === last ? choice : undefined, text: run.files.read(paths[i] ?? "") });
      // Left there, it would be taken for the step's answer the next time round a loop.
      removeIfExists(run.files.answer(id));
      advance(run);
    }
  });
}

export function reportFailure(desk: Desk, name: string, id: string, file?: string): Promise<Reply> {
  return reporting(desk, name, [id], (run) => {
    const output = run.files.read(handedInFile(run, desk.cwd, id, file));
    const error = oneLine(redact(output.slice(0, 10_000)), 300) || "The model reported a failure.";
    run.finishStep(id, { ok: false, output, error });
    removeIfExists(run.files.answer(id));
  });
}

export function cancelRun(desk: Desk, name: string | undefined): Promise<Reply> {
  return holding(desk, name, (run) => {
    if (!run.state.end) run.record({ type: "cancelled" });
    return reply(run);
  });
}
