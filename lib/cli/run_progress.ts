import { type RunState, type RunStatus, stateOf, stepOf, type StepState, stepsThatAre } from "../run/engine/state.ts";
import type { Progress } from "../run/headless/driver.ts";
import type { RunView } from "../run/run.ts";
import { describeSpend } from "../run/spend.ts";
import { EXIT, type ExitCode } from "../system/errors.ts";
import { surroundings } from "../system/surroundings.ts";
import { formatDuration } from "../text/duration.ts";
import { actorOf } from "../workflow/step_labels.ts";
import { LiveArea } from "./live_area.ts";

/** `0.4s`, `2m 05s` or `1h 02m` between two times; until now if there is no end. */
export function timeBetween(from: string, to?: string): string {
  return formatDuration((to ? Date.parse(to) : surroundings.now()) - Date.parse(from));
}

/** How long a step took and what it used. */
export function effortOf({ startedAt, endedAt, spend }: StepState): string {
  return [startedAt && endedAt && timeBetween(startedAt, endedAt), describeSpend(spend)].filter(Boolean).join(", ");
}

/** The error of each step that has one. */
export function errorsOf(state: RunState): Record<string, string> {
  return Object.fromEntries([...state.steps].flatMap(([id, { error }]) => error ? [[id, error]] : []));
}

export function exitCodeOf(status: RunStatus): ExitCode {
  return status === "succeeded" ? EXIT.done : status === "waiting" ? EXIT.waiting : EXIT.refused;
}

function runningLine({ state }: RunView, frame: number): string[] {
  const running = stepsThatAre(state, "running").map((id) =>
    `${id} ${timeBetween(stateOf(state, id).startedAt ?? "")}`
  );
  if (running.length === 0) return [];
  const done = `${stepsThatAre(state, "succeeded", "failed").length} done`;
  const parts = [running.join(", "), done, describeSpend(state.spend)].filter(Boolean);
  return [`${"|/-\\"[frame % 4]} ${parts.join(" · ")}`];
}

/** Reports on stderr: a line for each event, and on a terminal a live line for the steps that are running. */
export class ProgressReport extends LiveArea {
  readonly #run: RunView;

  constructor(run: RunView) {
    let frame = 0;
    super(() => runningLine(run, frame++));
    this.#run = run;
  }

  #lineFor(progress: Progress): string | undefined {
    const { state } = this.#run;
    switch (progress.type) {
      case "started":
        return this.isLive ? undefined : `started    ${progress.step}: ${actorOf(stepOf(state, progress.step))}`;
      case "finished": {
        const step = stateOf(state, progress.step);
        const chose = step.choice === undefined ? "" : `: ${step.choice}`;
        return `${step.status.padEnd(10)} ${progress.step}${chose} (${effortOf(step)})${
          step.error ? `\n  ${step.error}` : ""
        }`;
      }
      case "looped":
        return `goes back  ${progress.step}: ${progress.choice}`;
      case "summarising":
        return "summarising";
      case "unsummarised":
        return `No summary, so the outputs follow as they are. ${progress.reason}`;
    }
  }

  report(progress: Progress): void {
    const line = this.#lineFor(progress);
    if (line) this.say(line);
  }
}
