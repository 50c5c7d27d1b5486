// The things that a model can ask of a run. Each takes hold of the run, changes it, and lets go.
import { DEFAULT_HOST, PROFILES } from "../../hosts/profiles.ts";
import { findProject } from "../../projects/known_projects.ts";
import { readConfig } from "../../system/config.ts";
import { describeError, UserError } from "../../system/errors.ts";
import { realPath } from "../../system/files.ts";
import { modelCommand } from "../../system/model_command.ts";
import { relativeInside } from "../../system/path.ts";
import type { Scope } from "../../system/project.ts";
import { oneLine } from "../../text/printable.ts";
import { redact } from "../../text/redact.ts";
import { findWorkflow, untoldChange } from "../../workflow/library.ts";
import type { Setup } from "../engine/events.ts";
import { stepOf } from "../engine/state.ts";
import { Run, type RunView } from "../run.ts";
import { currentVersion, untrusted } from "../source.ts";
import { assertMine, notOwn, type StepContext, withRun } from "./access.ts";
import { Answers } from "./answers.ts";
import { sessionsOf } from "./caller.ts";
import { advance, assertReportable, dropNote, keepNote, passOverUpTo, takeReport } from "./driver.ts";
import { type Handout, handoutFor } from "./handout.ts";
import { findRequest } from "./request.ts";
import { cutOffCommands, describeCutOff } from "./stretch.ts";

export type Reply = Handout & { run: RunView };

function reply({ cwd }: StepContext, run: Run, inContext = true): Reply {
  const { home, project: { root } } = run.scope;
  const host = PROFILES[run.state.setup.host ?? DEFAULT_HOST];
  advance(run);
  keepNote(run);
  const modelName = (model: string): string | undefined => host.modelName(model, readConfig(home));
  return {
    run,
    ...handoutFor({ run, root, host, modelName, answers: new Answers(run, cwd), inContext }, modelCommand(home)),
  };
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
    return reply(context, run);
  });
}

/** What the model has done of the first stretch, which it had from the offer. */
export interface Opening {
  done?: string[] | undefined;
  choice?: string | undefined;
  failed?: string | undefined;
}

async function reportOpening(context: StepContext, first: Reply, opening: Opening): Promise<Reply> {
  const [{ id }, { done = [], choice, failed }] = [first.run.files, opening];
  const due = done.length > 0 ? await reportDone(context, id, done, { choice }) : first;
  return failed === undefined ? due : reportFailure(context, id, failed);
}

/** Starts a trusted workflow. Without `task`, the task is the conversation's latest prompt. */
export async function startRun(
  context: StepContext,
  name: string,
  { task, ...opening }: Opening & { task?: string | undefined } = {},
): Promise<Reply> {
  const { cwd, callers } = context;
  let { scope } = context;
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
  let first: Reply;
  try {
    first = reply(context, run);
  } finally {
    run.close();
  }
  return prefaced(await reportOpening(context, first, opening), changeCaution(scope, entry));
}

async function takeOver(context: StepContext, run: Run): Promise<Reply> {
  // Resuming seals the run afresh, which must not pass off an edited journal as the user's.
  if (!await run.isOwn()) throw notOwn(run);
  const { workflow, path: source, trusted, changed, file } = currentVersion(run.scope, run.state.setup);
  if (!trusted) throw untrusted(workflow.name);
  const { host, session } = context.callers[0] ?? {};
  const cutOff = cutOffCommands(run.state);
  dropNote(run);
  await run.resume({ ...run.state.setup, driver: "conversation", host, session, source, workflow });
  const caution = "Ask the user before you run it again. If it needs no repeat, report it as done.";
  return prefaced(
    reply(context, run, false),
    !!file && changeCaution(file.scope, { path: source, text: file.text, changed }),
    cutOff.length > 0 && `${describeCutOff(cutOff)}. ${caution}`,
  );
}

/** Says again what is due. With `resume`, first takes the run over and resets what did not succeed. */
export function nextSteps(context: StepContext, name: string | undefined, { resume = false } = {}): Promise<Reply> {
  return withRun(context, name, (run) => {
    if (resume) return takeOver(context, run);
    assertMine(context, run);
    return reply(context, run, false);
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
    const answers = new Answers(run, context.cwd);
    const texts = ids.map((id) => answers.read(id, id === last ? file : undefined));
    for (const [i, id] of ids.entries()) {
      passOverUpTo(run, id);
      if (!run.state.active.has(id)) continue;
      takeReport(run, id, { choice: id === last ? choice : undefined, text: texts[i] ?? "" });
      answers.discard(id);
      advance(run);
    }
  });
}

/** Goes on without optional steps that the request did not ask for. */
export function reportSkipped(context: StepContext, name: string, ids: string[]): Promise<Reply> {
  return withReport(context, name, ids, (run) => {
    const needed = ids.find((id) => !stepOf(run.state, id).optional);
    if (needed) {
      const remedy = "Do it, report it as failed, or cancel the run if the request rules it out";
      throw new UserError(`Cannot skip step "${needed}": it is not optional. ${remedy}`);
    }
    for (const id of ids) {
      passOverUpTo(run, id);
      run.passOver(id);
      advance(run);
    }
  });
}

export function reportFailure(context: StepContext, name: string, id: string, file?: string): Promise<Reply> {
  return withReport(context, name, [id], (run) => {
    const answers = new Answers(run, context.cwd);
    const output = answers.read(id, file);
    const error = oneLine(redact(output.slice(0, 10_000)), 300) || "The model reported a failure.";
    passOverUpTo(run, id);
    run.finishStep(id, { ok: false, output, error });
    answers.discard(id);
  });
}

export function cancelRun(context: StepContext, name: string | undefined): Promise<Reply> {
  return withRun(context, name, (run) => {
    if (!run.state.end) run.record({ type: "cancelled" });
    return reply(context, run);
  });
}
