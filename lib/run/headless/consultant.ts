import type { Denial, Launcher, LaunchRequest, LaunchResult } from "../../hosts/launch.ts";
import { deniedFailure, failureOf, unlaunched } from "../../hosts/launch/failures.ts";
import type { ModelCall, Reading } from "../kinds/kind.ts";
import { Purse } from "../purse.ts";
import type { Outcome, Run } from "../run.ts";
import { capFor, capReached, type SpendCap, spendOf } from "../spend.ts";

/** Whom a call is for, and until when. The run's summary is no step. */
export interface Errand {
  step: string | undefined;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** Makes a run's calls to its host, and records what they cost. */
export class Consultant {
  readonly #run: Run;
  readonly #launcher: Launcher;
  readonly #cap: SpendCap | undefined;
  readonly #purse: Purse;

  constructor(run: Run, launcher: Launcher) {
    const { maxCostUsd } = run.state.setup;
    this.#run = run;
    this.#launcher = launcher;
    this.#cap = maxCostUsd === undefined ? undefined : capFor(maxCostUsd, launcher);
    this.#purse = new Purse(this.#cap, () => run.state.spend);
  }

  async #launch(request: LaunchRequest, step: string | undefined, deadline: number): Promise<LaunchResult> {
    const run = this.#run;
    const result = await this.#purse.lend(async (maxCostUsd) => {
      const reached = capReached(this.#cap, run.state.spend);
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
   * Codex's denials are inferred from what commands print, so a file that quotes such an error looks like one. Those
   * that no --allow could lift are not held against a step that only reads, nor those that one has already lifted.
   */
  #denials({ denials }: LaunchResult, { access, allow = [] }: LaunchRequest): Denial[] {
    if (this.#launcher.host !== "codex") return denials;
    const isLifted = (denial: Denial): boolean =>
      denial.allow.length > 0 && denial.allow.every((rule) => allow.includes(rule));
    return access === "edit" ? denials.filter((denial) => !isLifted(denial)) : [];
  }

  /** Puts a task to a model, and asks once more if `read` finds a fault in the answer. */
  async consult(call: ModelCall, read: (answer: string) => Reading, errand: Errand): Promise<Outcome> {
    const { step, timeoutMs, signal } = errand;
    const { scope, state } = this.#run;
    const deadline = performance.now() + timeoutMs;
    let request: LaunchRequest = { ...call, cwd: scope.project.root, allow: state.setup.allow, signal };
    let earlier: string | undefined = undefined;
    while (true) {
      const result = await this.#launch(request, step, deadline);
      const output: string = [earlier, result.text].filter(Boolean).join("\n\n");
      if (!result.ok) return { ok: false, error: result.failure.message, output };
      const denials = this.#denials(result, request);
      if (denials.length > 0) return { ok: false, error: deniedFailure(denials).message, output };
      const reading = read(output);
      if (!("fault" in reading)) return reading;
      if (earlier !== undefined || !result.session) {
        return { ok: false, error: `${reading.fault}, though it was asked for twice.`, output };
      }
      earlier = result.text;
      request = { ...request, resume: result.session, prompt: `${reading.fault}. Reply with only that last line.` };
    }
  }
}
