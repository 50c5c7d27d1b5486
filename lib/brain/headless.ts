// Dispatches a run by launching the brain and the workers as host processes.
import type { FailureCause, Launcher, LaunchRequest, LaunchResult } from "../hosts/launch.ts";
import { deniedFailure, unlaunched } from "../hosts/launch/failures.ts";
import { readResultLine } from "../run/result_line.ts";
import { Budget, spendOf } from "../run/spend.ts";
import { join } from "../system/path.ts";
import { PID_FOLDER } from "./file_names.ts";
import { collectInbox } from "./inbox.ts";
import { type Move, nextMove, replyEvent } from "./moves.ts";
import { brainPrompt, workerPrompt } from "./prompts.ts";
import { closeUndone, fileReport, settleCutOff } from "./reports.ts";
import { extended } from "./resume.ts";
import { BRAIN_ROLE, WORKER_ROLE } from "./roles.ts";
import type { BrainRun } from "./run.ts";
import { type Agent, isAutonomous, latestBrain, type Task } from "./state.ts";
import { otherModelAdvice } from "./user_text.ts";

export interface DispatchOptions {
  launcher: Launcher;
  signal?: AbortSignal | undefined;
  /** For one call to the brain or a worker. */
  timeoutMs?: number | undefined;
  /** Someone at a terminal. With nobody there, or no answer, the run is left waiting. */
  person?: { answer(question: string): Promise<string | undefined>; goOn(): Promise<boolean> } | undefined;
  /** Told of each tool call that an agent starts, and with none when the agent is given work. */
  onToolCall?(agent: Agent, call?: string): void;
}

/** Failures that the next agent would meet too, and that only the user can put right. */
const SHARED_FAILURES: FailureCause[] = [
  "missing-host",
  "outdated-host",
  "not-logged-in",
  "rate-limit",
  "unreachable",
  "blocked-by-hook",
  "budget",
];

/** A brain that is only busy or out of service is still there, and there must never be two. */
const BRAIN_STILL_THERE: FailureCause[] = ["session-busy", "overloaded"];

const GO_ON = "You were interrupted. Go on from where you were.";
const VERDICT_REQUEST = 'Reply with only one line: "Result: OK", "Result: FAILED" or "Result: BLOCKED".';

const INBOX_INTERVAL_MS = 500;

class Dispatcher {
  readonly #run: BrainRun;
  readonly #options: DispatchOptions;
  readonly #budget: Budget;
  readonly #abort = new AbortController();
  readonly #signal: AbortSignal;
  readonly #calls = new Set<Promise<void>>();

  constructor(run: BrainRun, options: DispatchOptions) {
    [this.#run, this.#options] = [run, options];
    this.#signal = AbortSignal.any([this.#abort.signal, options.signal ?? []].flat());
    this.#budget = new Budget(run.state.setup.maxCostUsd, options.launcher, () => run.state.spend);
  }

  #stop(reason: string): void {
    if (this.#run.state.stop) return;
    if (this.#signal.aborted) {
      this.#run.record({ type: "stopped", status: "cancelled", reason: "It was interrupted." });
    } else this.#run.record({ type: "stopped", status: "failed", reason });
  }

  #stopsRun(cause: FailureCause): boolean {
    return this.#signal.aborted || SHARED_FAILURES.includes(cause);
  }

  /** Calls an agent. `keep` gets the result before anything else is written, so that no crash can lose it. */
  async #call(
    agent: Agent,
    request: Pick<LaunchRequest, "prompt" | "access" | "role" | "allow">,
    keep: (result: LaunchResult) => void,
  ): Promise<void> {
    const [run, { launcher, timeoutMs }, { number, model }] = [this.#run, this.#options, agent];
    const onSession = (session: string): void => {
      if (session && session !== agent.session) run.record({ type: "identified", agent: number, session });
    };
    const onToolCall = (call?: string): void => this.#options.onToolCall?.(agent, call);
    onToolCall();
    const usedItsShare = await this.#budget.share(async (maxCostUsd) => {
      const reached = this.#budget.exhausted;
      const pidFolder = join(run.folder, PID_FOLDER);
      const place = { cwd: run.scope.project.root, resume: agent.session, signal: this.#signal };
      const result = reached ? unlaunched({ cause: "budget", message: reached }, model) : await launcher.launch({
        ...request,
        ...place,
        pidFolder,
        model,
        maxCostUsd,
        timeoutMs,
        onSession,
        onToolCall,
      });
      const goesOn = !result.ok && result.failure.cause === "budget" && !!result.costUsd && !!agent.session;
      if (!goesOn) keep(result);
      if (result.session) run.record({ type: "used", agent: number, models: result.models, spend: spendOf(result) });
      return goesOn;
    });
    // Parallel calls share what is left under the cap, and another may have handed some back.
    if (usedItsShare) await this.#call(agent, { ...request, prompt: GO_ON }, keep);
  }

  async #consult(): Promise<void> {
    const run = this.#run;
    if (latestBrain(run.state)?.state !== "running") run.record({ type: "brain-started", model: run.brainModel });
    const brain = latestBrain(run.state) as Agent;
    const isFresh = !brain.session;
    run.record({ type: "consulted" });
    await this.#call(brain, { prompt: brainPrompt(run), access: "read", role: BRAIN_ROLE.text }, (result) => {
      collectInbox(run);
      if (result.ok) return run.record(replyEvent(run.state, result.text));
      const { cause, message } = result.failure;
      if (this.#stopsRun(cause) || BRAIN_STILL_THERE.includes(cause)) return this.#stop(message);
      if (cause === "empty-answer") return run.record(replyEvent(run.state, ""));
      run.record({ type: "lost", agent: brain.number, reason: message });
      // A successor would be sent the same, and fail the same way.
      if (isFresh) this.#stop(cause === "rejected" ? `${message} ${otherModelAdvice(brain)}` : message);
    });
  }

  /** Ends the task, unless its worker is still to be asked for a verdict. */
  #settle(task: Task, result: LaunchResult): void {
    const [run, failure] = [this.#run, result.ok ? undefined : result.failure];
    if (failure && this.#stopsRun(failure.cause)) {
      this.#stop(failure.message);
      return settleCutOff(run, task, failure.message);
    }
    const filed = fileReport(run, task, { reply: result.text, failure: failure?.message });
    if (filed.ending !== "no-verdict" || !result.session) run.record({ type: "task-ended", task: task.id, ...filed });
  }

  async #work(task: Task): Promise<void> {
    const run = this.#run;
    run.record({ type: "worker-started", task: task.id });
    const worker = task.workers.at(-1) as Agent;
    const request = { access: "edit", role: WORKER_ROLE.text, allow: run.state.setup.allow } as const;
    await this.#call(worker, { ...request, prompt: workerPrompt(run, task) }, (result) => {
      this.#settle(task, result);
      const { denials } = result;
      if (denials.length > 0) run.record({ type: "noted", text: `${task.name}: ${deniedFailure(denials).message}` });
    });
    if (worker.state !== "running") return;
    await this.#call(worker, { ...request, prompt: VERDICT_REQUEST }, ({ text }) => {
      const verdict = readResultLine(text)?.verdict;
      run.record({ type: "task-ended", task: task.id, verdict: verdict ?? "FAILED", ending: "no-verdict", note: "" });
    });
  }

  /** Whether the person at the terminal has let a waiting run go on. */
  async #askPerson(move: Move): Promise<boolean> {
    const [run, { person }] = [this.#run, this.#options];
    if (this.#signal.aborted) return false;
    if (move.kind === "ask") {
      const text = await person?.answer(move.question);
      if (text?.trim()) run.recordMessage({ text });
      return !!text?.trim();
    }
    if (move.kind !== "pause" || isAutonomous(run.state) || !await person?.goOn()) return false;
    await run.changeSetup(extended(run.state));
    return true;
  }

  #track(call: Promise<void>): void {
    const tracked = call.then(() => void this.#calls.delete(tracked));
    this.#calls.add(tracked);
  }

  /** Waits for a call to end, or for the time to look for the user's words. */
  async #wait(): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const tick = new Promise((resolve) => timer = setTimeout(resolve, INBOX_INTERVAL_MS));
    await Promise.race([...this.#calls, tick]).finally(() => clearTimeout(timer));
  }

  async #loop(): Promise<void> {
    const run = this.#run;
    while (true) {
      collectInbox(run);
      const move = nextMove(run.state);
      const launches = move.kind === "start" || (move.kind === "consult" && this.#calls.size === 0);
      const obstacle = launches &&
        (this.#signal.aborted ? "interrupted" : this.#budget.exhausted);
      if (obstacle) this.#stop(obstacle);
      if (move.kind === "block") closeUndone(run, move.task, move.by);
      else if (launches && !run.state.stop) {
        this.#track(move.kind === "start" ? this.#work(move.task) : this.#consult());
      } else if (this.#calls.size > 0) await this.#wait();
      else if (run.state.stop || !await this.#askPerson(move)) return;
    }
  }

  async dispatch(): Promise<void> {
    try {
      await this.#loop();
    } finally {
      // After an error, such as a full disk, no agent may outlive its dispatcher.
      this.#abort.abort();
      await Promise.allSettled(this.#calls);
    }
  }
}

/** Takes a run as far as it goes: to its end, a question, its limit of rounds or an error. It asks no model anything itself. */
export function dispatch(run: BrainRun, options: DispatchOptions): Promise<void> {
  return new Dispatcher(run, options).dispatch();
}
