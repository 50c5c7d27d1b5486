import { UserError } from "../system/errors.ts";
import { exists, makePrivateFolder, readTextIfExists } from "../system/files.ts";
import { join } from "../system/path.ts";
import type { Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { clip, oneLine } from "../text/printable.ts";
import { redact } from "../text/redact.ts";
import { assertFolderInside, assertInside } from "./containment.ts";
import { closingOf } from "./engine/closing.ts";
import { RUN_JOURNAL, type RunChange, type RunEvent, type Setup } from "./engine/events.ts";
import { apply, begin, permits, replay } from "./engine/machine.ts";
import { type RunState, stateOf, stepsThatAre } from "./engine/state.ts";
import { newRunId, RUNS, writableFolder } from "./folders.ts";
import { assertNoSurvivors, type Journal, openJournal, readJournal } from "./journal.ts";
import { isOwnSeal, sealFor } from "./ownership.ts";
import { RunFiles } from "./run_files.ts";

/** A run to look at. */
export interface RunView {
  files: RunFiles;
  state: RunState;
}

/** How a step ended. */
export type StepOutcome =
  | { ok: true; output: string; choice?: string | undefined }
  | { ok: false; error: string; output?: string | undefined };

const IGNORE_ALL = "*\n";

function stateFrom(files: RunFiles, events: RunEvent[]): RunState {
  const state = replay(events);
  if (state) return state;
  throw new UserError(`Cannot read the run ${files.id}: its journal is inconsistent`, {
    remedy: `Start the workflow again, and delete "${files.folder}".`,
  });
}

function sealed(
  { source, workflow, allow, maxCostUsd, include }: Setup,
  task: string,
  stored: unknown = workflow,
): string {
  return JSON.stringify([source, stored, allow, maxCostUsd, task, ...include ?? []]);
}

/** Reads a run without taking hold of it. @throws {UserError} if it is damaged, newer, or links out of `root`. */
export function viewRun(root: string, folder: string): RunView {
  const files = new RunFiles(folder);
  assertInside(root, files.journal);
  return { files, state: stateFrom(files, readJournal(files.journal, RUN_JOURNAL)) };
}

/** The answer of a settled run as it stands without a model's summary. */
export function plainResult({ state, files }: RunView): string {
  const { failed, from } = closingOf(state);
  const outputs = from.map((id) => ({ id, text: files.read(files.output(id)).trimEnd() })).filter(({ text }) => text);
  if (outputs.length === 0) return failed.map((id) => `${id} failed: ${stateOf(state, id).error}`).join("\n");
  return outputs.map(({ id, text }) => from.length > 1 ? `## ${id}\n\n${text}` : text).join("\n\n");
}

/** A run that this process holds. Every change goes to the journal before it takes effect. */
export class Run implements RunView {
  readonly scope: Scope;
  readonly files: RunFiles;
  readonly state: RunState;
  readonly #journal: Journal<RunEvent>;

  private constructor(scope: Scope, { files, state }: RunView, journal: Journal<RunEvent>) {
    this.scope = scope;
    this.files = files;
    this.state = state;
    this.#journal = journal;
    for (const folder of [files.outputs, files.answers]) makePrivateFolder(folder);
  }

  /** Starts a run under the project's root, or as near to it as `cwd`'s sandbox allows. */
  static async create(scope: Scope, setup: Setup, { task, cwd }: { task: string; cwd: string }): Promise<Run> {
    const runs = writableFolder(scope.project.root, cwd, RUNS);
    const ignore = join(runs, ".gitignore");
    assertInside(scope.project.root, ignore);
    if (!exists(ignore)) Deno.writeTextFileSync(ignore, IGNORE_ALL);
    let files: RunFiles;
    do files = new RunFiles(join(runs, newRunId())); while (exists(files.folder));
    Deno.mkdirSync(files.folder, { mode: 0o700 });
    // The one above may have come with a clone, and the task and outputs must never be committed.
    if (readTextIfExists(ignore) !== IGNORE_ALL) files.write(join(files.folder, ".gitignore"), IGNORE_ALL);
    files.write(files.task, task);
    const seal = await sealFor(scope.home, files.folder, sealed(setup, files.read(files.task)));
    const shown = oneLine(redact(task.slice(0, 10_000)), 200);
    const started = { type: "started", at: isoNow(), task: shown, seal, setup } as const;
    const journal = await openJournal(files.journal, RUN_JOURNAL);
    journal.append(started);
    return new Run(scope, { files, state: begin(started) }, journal);
  }

  /** @throws {UserError} if another process holds it, or it is damaged, newer, or links out of the project. */
  static async open(scope: Scope, folder: string): Promise<Run> {
    assertFolderInside(scope.project.root, folder);
    const files = new RunFiles(folder);
    const journal = await openJournal(files.journal, RUN_JOURNAL);
    try {
      return new Run(scope, { files, state: stateFrom(files, journal.past) }, journal);
    } catch (error) {
      journal.close();
      throw error;
    }
  }

  /** Whether this user started it, with the workflow and task that it has now. */
  isOwn(): Promise<boolean> {
    const { files, state } = this;
    const subject = sealed(state.setup, files.read(files.task), state.sealedWorkflow);
    return isOwnSeal(this.scope.home, files.folder, subject, state.seal);
  }

  record(change: RunChange): void {
    const event = { ...change, at: isoNow() };
    if (!permits(this.state, event)) throw new RangeError(`Cannot record ${JSON.stringify(change)} at this point`);
    this.#journal.append(event);
    apply(this.state, event);
  }

  /** Makes what has been recorded outlive a power cut. */
  sync(): void {
    this.#journal.sync();
  }

  finishStep(step: string, outcome: StepOutcome): void {
    // Work that was sent back is kept for the next attempt, if this one failed with nothing to show.
    const keepsEarlier = !outcome.ok && !outcome.output && stateOf(this.state, step).sentBackBy.length > 0;
    if (!keepsEarlier) this.files.write(this.files.output(step), outcome.output ?? "");
    if (outcome.ok) this.record({ type: "step_succeeded", step, choice: outcome.choice });
    else this.record({ type: "step_failed", step, error: clip(redact(outcome.error), 2000) });
  }

  /** Goes on without an optional step that is in hand. */
  passOver(step: string): void {
    this.files.write(this.files.output(step), "");
    this.record({ type: "step_succeeded", step, passedOver: true });
  }

  /** The finished steps whose output is no longer there. */
  lostSteps(): string[] {
    return stepsThatAre(this.state, "succeeded").filter((id) => !exists(this.files.output(id)));
  }

  /** Makes the run this user's, and resets every step that did not succeed or whose result no longer holds. */
  async resume(setup: Setup): Promise<void> {
    await assertNoSurvivors(this.files.pids);
    const seal = await sealFor(this.scope.home, this.files.folder, sealed(setup, this.files.read(this.files.task)));
    this.record({ type: "resumed", redo: this.lostSteps(), seal, setup });
  }

  end(result: string): void {
    this.files.write(this.files.result, result);
    this.record({ type: "ended" });
  }

  close(): void {
    this.#journal.close();
  }
}
