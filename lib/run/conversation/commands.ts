// The things that a model can ask of a run. Each takes hold of the run, changes it, and lets go.
import { DEFAULT_HOST, PROFILES } from "../../hosts/profiles.ts";
import { readConfig } from "../../system/config.ts";
import { describeError, UserError } from "../../system/errors.ts";
import { realPath, removeIfExists, statIfExists } from "../../system/files.ts";
import { modelCommand } from "../../system/model_command.ts";
import { relativeInside, resolve } from "../../system/path.ts";
import { findProject, type Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { findWorkflow, untoldChange } from "../../workflow/library.ts";
import { staysInside } from "../containment.ts";
import type { Setup } from "../engine/events.ts";
import { stepOf } from "../engine/state.ts";
import { Run, type RunView } from "../run.ts";
import { currentVersion, untrusted } from "../source.ts";
import { assertMine, notOwn, type StepContext, withRun } from "./access.ts";
import { sessionsOf } from "./caller.ts";
import { advance, assertReportable, dropNote, keepNote, passOverUpTo, takeReport } from "./driver.ts";
import { type Handout, handoutFor } from "./handout.ts";
import { findRequest } from "./request.ts";
import { cutOffCommands, describeCutOff } from "./stretch.ts";

export type Reply = Handout & { run: RunView };

const MAX_FILE_BYTES = 64 * 1024 * 1024;

function reply(run: Run, inContext = true): Reply {
  const { home, project: { root } } = run.scope;
  const host = PROFILES[run.state.setup.host ?? DEFAULT_HOST];
  advance(run);
  keepNote(run);
  const modelName = (model: string): string | undefined => host.modelName(model, readConfig(home));
  return { run, ...handoutFor({ run, root, host, modelName, inContext }, modelCommand(home)) };
}

function prefaced(due: Reply, ...cautions: (string | false)[]): Reply {
  return { ...due, text: [...cautions.filter(Boolean), due.text].join("\n\n") };
}

/** A file can change after the prompt hook has looked at it, and only the model can then tell the user in time. */
function changeCaution(scope: Scope, file: { path: string; text: string; changed: boolean }): string | false {
  return untoldChange(scope, file).length > 0 &&
    "First tell the user that this workflow has changed since they accepted it, and that `mo trust` shows how.";
}

/** Takes reports on steps. A refusal says how to find out what is wanted instead. */
function withReport(context: StepContext, name: string, ids: string[], take: (run: Run) => void): Promise<Reply> {
  return withRun(context, name, (run) => {
    assertMine(context, run);
    try {
      if (run.state.end) throw new UserError(`Cannot report on the run: its status is "${run.state.end.status}"`);
      advance(run);
      assertReportable(run, ids);
      take(run);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      keepNote(run);
      const next = `${modelCommand(context.scope.home)} step next ${run.files.id}`;
      throw new UserError(describeError(error), { remedy: `To see what is due: ${next}` });
    }
    return reply(run);
  });
}

/** These commands need no approval, so they must not become a way to read any file. */
function answerFile({ files }: Run, cwd: string, id: string, named: string | undefined): string {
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
export async function startRun({ scope, cwd, callers }: StepContext, name: string, task?: string): Promise<Reply> {
  const request = findRequest(scope.home, sessionsOf(callers), realPath(cwd));
  if (request && relativeInside(request.root, scope.project.root) && scope.project.identity === scope.project.root) {
    scope = { ...scope, project: findProject(request.root) };
  }
  const entry = findWorkflow(scope, name);
  const { workflow, path: source, trusted } = entry;
  if (!trusted) throw untrusted(workflow.name);
  const { host, session } = request ?? callers[0] ?? {};
  const setup: Setup = { driver: "conversation", host, session, source, workflow, allow: [] };
  const run = await Run.create(scope, setup, { task: task ?? request?.task ?? "", cwd });
  try {
    return prefaced(reply(run), changeCaution(scope, entry));
  } finally {
    run.close();
  }
}

async function takeOver({ callers }: StepContext, run: Run): Promise<Reply> {
  // Resuming seals the run afresh, which must not pass off an edited journal as the user's.
  if (!await run.isOwn()) throw notOwn(run);
  const { workflow, path: source, trusted, changed, file } = currentVersion(run.scope, run.state.setup);
  if (!trusted) throw untrusted(workflow.name);
  const { host, session } = callers[0] ?? {};
  const cutOff = cutOffCommands(run.state);
  dropNote(run);
  await run.resume({ ...run.state.setup, driver: "conversation", host, session, source, workflow });
  const caution = "Ask the user before you run it again. If it needs no repeat, report it as done.";
  return prefaced(
    reply(run, false),
    !!file && changeCaution(file.scope, { path: source, text: file.text, changed }),
    cutOff.length > 0 && `${describeCutOff(cutOff)}. ${caution}`,
  );
}

/** Says again what is due. With `resume`, first takes the run over and resets what did not succeed. */
export function nextSteps(context: StepContext, name: string | undefined, { resume = false } = {}): Promise<Reply> {
  return withRun(context, name, (run) => {
    if (resume) return takeOver(context, run);
    assertMine(context, run);
    return reply(run, false);
  });
}

/** Takes steps as done, in order, passing over those that a failure blocks. `choice` and `file` go with the last. */
export function reportDone(
  context: StepContext,
  name: string,
  ids: string[],
  { choice, file }: { choice?: string | undefined; file?: string | undefined } = {},
): Promise<Reply> {
  return withReport(context, name, ids, (run) => {
    const last = ids.at(-1) ?? "";
    const chooser = ids.find((id) => "route" in stepOf(run.state, id));
    if (chooser ? chooser !== last : choice !== undefined) {
      throw new UserError(
        chooser ? `Step "${chooser}" makes a choice, so name it last` : `Step "${last}" takes no --choice`,
      );
    }
    const paths = ids.map((id) => answerFile(run, context.cwd, id, id === last ? file : undefined));
    for (const [i, id] of ids.entries()) {
      passOverUpTo(run, id);
      if (!run.state.active.has(id)) continue;
      takeReport(run, id, { choice: id === last ? choice : undefined, text: run.files.read(paths[i] ?? "") });
      // Left there, it would be taken for the step's answer the next time round a loop.
      removeIfExists(run.files.answer(id));
      advance(run);
    }
  });
}

/** Goes on without optional steps that the request did not ask for. */
export function reportSkipped(context: StepContext, name: string, ids: string[]): Promise<Reply> {
  return withReport(context, name, ids, (run) => {
    const needed = ids.find((id) => !stepOf(run.state, id).optional);
    if (needed) throw new UserError(`Cannot skip step "${needed}": it is not optional. Do it, or report it as failed`);
    for (const id of ids) {
      passOverUpTo(run, id);
      run.passOver(id);
      advance(run);
    }
  });
}

export function reportFailure(context: StepContext, name: string, id: string, file?: string): Promise<Reply> {
  return withReport(context, name, [id], (run) => {
    const output = run.files.read(answerFile(run, context.cwd, id, file));
    const error = oneLine(redact(output.slice(0, 10_000)), 300) || "The model reported a failure.";
    passOverUpTo(run, id);
    run.finishStep(id, { ok: false, output, error });
    removeIfExists(run.files.answer(id));
  });
}

export function cancelRun(context: StepContext, name: string | undefined): Promise<Reply> {
  return withRun(context, name, (run) => {
    if (!run.state.end) run.record({ type: "cancelled" });
    return reply(run);
  });
}
