// Drives a run with no conversation: mo runs the commands and launches the host itself.
import type { Launcher } from "../../hosts/launch.ts";
import type { InputStep } from "../../workflow/steps.ts";
import type { Workflow } from "../../workflow/workflow.ts";
import { closingOf } from "../engine/closing.ts";
import { isSettled, stateOf, stepOf } from "../engine/state.ts";
import { DEFAULT_MODEL, type HeadlessContext } from "../kinds/kind.ts";
import { kindOf, questionOf } from "../kinds/kinds.ts";
import { plainResult, type Run, type StepOutcome } from "../run.ts";
import { outputsFor, rulesText, Values } from "../step_prompt.ts";
import { ModelCaller } from "./model_calls.ts";

export const DEFAULT_JOBS = 4;
export const DEFAULT_TIMEOUT_SECONDS = 1800;

export type Progress =
  | { type: "started" | "finished"; step: string }
  | { type: "looped"; step: string; choice: string }
  | { type: "summarising" }
  | { type: "unsummarised"; reason: string };

export interface DriveOptions {
  launcher: Launcher;
  /** For commands. */
  env: Record<string, string>;
  jobs?: number | undefined;
  /** For a step that has no `timeout` of its own. */
  timeoutSeconds?: number | undefined;
  signal?: AbortSignal | undefined;
  /** An answer that was given beforehand. */
  answer?(question: InputStep): StepOutcome | undefined;
  /** Asks the user. It is called only while no step is running. Without an answer, the run waits. */
  ask?: ((question: InputStep) => Promise<StepOutcome | undefined>) | undefined;
  onProgress?(progress: Progress): void;
}

/** Whether any step calls a model, or the workflow asks for a summary. */
export function needsHost({ composition, final_text_mode: mode }: Workflow): boolean {
  return mode === "synthesize" || composition.steps.some((step) => kindOf(step).needsHost(step));
}

class Driver {
  readonly #run: Run;
  readonly #options: DriveOptions;
  readonly #models: ModelCaller;
  readonly #working = new Map<string, Promise<void>>();
  readonly #stopper = new AbortController();
  readonly #signal: AbortSignal;

  constructor(run: Run, options: DriveOptions) {
    this.#run = run;
    this.#options = options;
    this.#models = new ModelCaller(run, options.launcher);
    this.#signal = AbortSignal.any([this.#stopper.signal, options.signal ?? []].flat());
  }

  #contextFor(
    step: string | undefined,
    seconds = this.#options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
  ): HeadlessContext {
    const options = { step, timeoutMs: seconds * 1000, signal: this.#signal };
    return {
      ...options,
      run: this.#run,
      cwd: this.#run.scope.project.root,
      env: this.#options.env,
      callModel: (call, read) => this.#models.callModel(call, read, options),
    };
  }

  #finish(step: string, outcome: StepOutcome): void {
    // A step that failed because the run was stopped has not failed: it was cut off.
    if (this.#signal.aborted && !outcome.ok) return;
    const { loops } = stateOf(this.#run.state, step);
    this.#run.finishStep(step, outcome);
    const looped = outcome.ok && stateOf(this.#run.state, step).loops > loops;
    this.#options.onProgress?.(
      looped ? { type: "looped", step, choice: outcome.choice ?? "" } : { type: "finished", step },
    );
  }

  #startReady(): void {
    const run = this.#run;
    for (const id of run.state.ready) {
      const step = stepOf(run.state, id);
      const { work } = kindOf(step);
      if ("question" in work) run.record({ type: "step_waiting", step: id });
      else if (step.optional && !run.state.setup.include?.includes(id)) {
        run.record({ type: "step_started", step: id });
        run.passOver(id);
      } else if (this.#working.size < (this.#options.jobs ?? DEFAULT_JOBS)) {
        run.record({ type: "step_started", step: id });
        run.sync();
        this.#options.onProgress?.({ type: "started", step: id });
        const done = work.perform(step, this.#contextFor(id, step.timeout)).then((outcome) =>
          this.#finish(id, outcome)
        );
        this.#working.set(id, done.finally(() => this.#working.delete(id)));
      }
    }
  }

  /** Answers one waiting step, if it can. */
  async #answerOne(): Promise<boolean> {
    const { state } = this.#run;
    // One inside a chosen loop is about to be reset, and its answer would be lost.
    const questions = [...state.active].filter((id) => !state.loops.some(({ steps }) => steps.has(id)))
      .flatMap((id) => questionOf(stepOf(state, id)) ?? []);
    for (const question of questions) {
      const outcome = this.#options.answer?.(question);
      if (!outcome) continue;
      this.#finish(question.id, outcome);
      return true;
    }
    const [first] = this.#working.size === 0 ? questions : [];
    const outcome = first && await this.#options.ask?.(first);
    if (first && outcome) this.#finish(first.id, outcome);
    return outcome !== undefined;
  }

  async #result(): Promise<string> {
    const run = this.#run;
    const { from, summarise } = closingOf(run.state);
    if (!summarise || !needsHost(run.state.setup.workflow)) return plainResult(run);
    this.#options.onProgress?.({ type: "summarising" });
    const prompt = "Write the one answer that the user should get from these steps' outputs, in the language of the " +
      `task. Add nothing that they do not say.\n\nThe task:\n${new Values(run).task()}\n\n${outputsFor(run, from)}`;
    const rules = rulesText(run.state.setup.workflow.rules);
    const summary = await this.#contextFor(undefined)
      .callModel(
        { prompt: `${prompt}\n\n${rules}`.trimEnd(), access: "read", model: DEFAULT_MODEL },
        (output) => ({ ok: true, output }),
      );
    if (summary.ok) return summary.output;
    this.#options.onProgress?.({ type: "unsummarised", reason: summary.error });
    return plainResult(run);
  }

  async #advance(): Promise<void> {
    while (!this.#signal.aborted) {
      this.#startReady();
      if (this.#run.state.active.size > this.#working.size && await this.#answerOne()) continue;
      if (this.#working.size > 0) await Promise.race(this.#working.values());
      else if (this.#run.state.ready.size === 0) return;
    }
  }

  async drive(): Promise<void> {
    try {
      await this.#advance();
      const result = !this.#signal.aborted && isSettled(this.#run.state) ? await this.#result() : undefined;
      await Promise.all(this.#working.values());
      if (this.#signal.aborted) this.#run.record({ type: "cancelled" });
      else if (result !== undefined) this.#run.end(result);
    } finally {
      // After a fault of mo's own, such as a full disk, no child may be left running.
      this.#stopper.abort();
      await Promise.allSettled(this.#working.values());
    }
  }
}

/** Carries a run on until it ends, waits for the user, or is aborted, which ends every child and cancels it. */
export function drive(run: Run, options: DriveOptions): Promise<void> {
  return new Driver(run, options).drive();
}
