import type { Denial, Launcher, LaunchRequest, LaunchResult } from "../../hosts/launch.ts";
import { deniedFailure, failureOf, unlaunched } from "../../hosts/launch/failures.ts";
import { PROFILES } from "../../hosts/profiles.ts";
import type { ModelCall, Reading } from "../kinds/kind.ts";
import type { Run, StepOutcome } from "../run.ts";
import { Budget, spendOf } from "../spend.ts";

/** Whom a call is for, and until when. The run's summary is no step. */
export interface CallOptions {
  step: string | undefined;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** Makes a run's calls to its host, and records what they cost. */
export class ModelCaller {
  readonly #run: Run;
  readonly #launcher: Launcher;
  readonly #budget: Budget;

  constructor(run: Run, launcher: Launcher) {
    this.#run = run;
    this.#launcher = launcher;
    this.#budget = new Budget(run.state.setup.maxCostUsd, launcher, () => run.state.spend);
  }

  async #launch(request: LaunchRequest, step: string | undefined, deadline: number): Promise<LaunchResult> {
    const run = this.#run;
    const result = await this.#budget.share(async (maxCostUsd) => {
      const reached = this.#budget.exhausted;
      if (reached) return unlaunched({ cause: "budget", message: reached }, request.model);
      const timeoutMs = deadline - performance.now();
      if (timeoutMs <= 0) return unlaunched(failureOf(this.#launcher.host, "timeout"), request.model);
      const result = await this.#launcher.launch({ ...request, maxCostUsd, timeoutMs });
      const spend = spendOf(result);
      if (spend.tokens || spend.costUsd) run.record({ type: "spent", step, ...spend });
      return result;
    });
    if (result.ok || result.failure.cause !== "budget" || !result.costUsd || !result.session) return result;
    // It may have used up only its share, so it goes on with whatever the run has left.
    const prompt = "You were interrupted. Go on, and end with your whole answer, in the form that was asked for.";
    const rest = await this.#launch({ ...request, prompt, resume: result.session }, step, deadline);
    return { ...rest, denials: [...result.denials, ...rest.denials] };
  }

  /**
   * Where denials are inferred from what commands print, a file that quotes such an error looks like one. Those
   * that no --allow could lift are not held against a step that only reads, nor those that one has already lifted.
   */
  #denials({ denials }: LaunchResult, { access, allow = [] }: LaunchRequest): Denial[] {
    if (PROFILES[this.#launcher.host].abilities.reportsDenials) return denials;
    const isLifted = (denial: Denial): boolean =>
      denial.allow.length > 0 && denial.allow.every((rule) => allow.includes(rule));
    return access === "edit" ? denials.filter((denial) => !isLifted(denial)) : [];
  }

  /** Puts a task to a model, and asks once more if `read` finds a fault in the answer. */
  async callModel(call: ModelCall, read: (answer: string) => Reading, options: CallOptions): Promise<StepOutcome> {
    const { step, timeoutMs, signal } = options;
    const { scope, state, files } = this.#run;
    const deadline = performance.now() + timeoutMs;
    let request: LaunchRequest = {
      ...call,
      cwd: scope.project.root,
      allow: state.setup.allow,
      signal,
      pidFolder: files.pids,
    };
    let earlier: string | undefined = undefined;
    while (true) {
      const result = await this.#launch(request, step, deadline);
      const output: string = [earlier, result.text].filter(Boolean).join("\n\n");
      if (!result.ok) return { ok: false, error: result.failure.message, output };
      const denials = this.#denials(result, request);
      if (denials.length > 0) return { ok: false, error: deniedFailure(denials).message, output };
      const parsed = read(output);
      if (!("fault" in parsed)) return parsed;
      if (earlier !== undefined || !result.session) {
        return { ok: false, error: `${parsed.fault}, though it was asked for twice.`, output };
      }
      earlier = result.text;
      request = { ...request, resume: result.session, prompt: `${parsed.fault}. Reply with only that last line.` };
    }
  }
}
