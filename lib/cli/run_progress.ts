import { stateOf, stepOf, type StepState, stepsThatAre } from "../run/engine/state.ts";
import type { Progress } from "../run/headless/driver.ts";
import type { RunView } from "../run/run.ts";
import { describeSpend } from "../run/spend.ts";
import { surroundings } from "../system/surroundings.ts";
import { clipToWidth } from "../text/columns.ts";
import { formatDuration } from "../text/duration.ts";
import { actorOf } from "../workflow/step_labels.ts";
import { showProgress, warn } from "./output.ts";

/** `0.4s`, `2m 05s` or `1h 02m` between two times; until now if there is no end. */
export function timeBetween(from: string, to?: string): string {
  return formatDuration((to ? Date.parse(to) : surroundings.now()) - Date.parse(from));
}

/** How long a step took and what it used. */
export function effortOf({ startedAt, endedAt, spend }: StepState): string {
  return [startedAt && endedAt && timeBetween(startedAt, endedAt), describeSpend(spend)].filter(Boolean).join(", ");
}

/** Reports on stderr: a line for each event, and on a terminal a live line for the steps that are running. */
export class ProgressReport {
  readonly #run: RunView;
  readonly #isLive = surroundings.stderr.isTerminal() && surroundings.env.get("TERM") !== "dumb";
  readonly #timer = this.#isLive ? setInterval(() => this.#redraw(), 200) : undefined;
  #frame = 0;

  constructor(run: RunView) {
    this.#run = run;
  }

  #redraw(): void {
    const { state } = this.#run;
    const running = stepsThatAre(state, "running")
      .map((id) => `${id} ${timeBetween(stateOf(state, id).startedAt ?? "")}`);
    if (running.length === 0) return;
    const done = `${stepsThatAre(state, "succeeded", "failed").length} done`;
    const parts = [running.join(", "), done, describeSpend(state.spend)].filter(Boolean);
    // A line that wraps could not be replaced.
    const width = (Deno.consoleSize().columns || 80) - 1;
    showProgress(clipToWidth(`${"|/-\\"[this.#frame++ % 4]} ${parts.join(" · ")}`, width));
  }

  #lineFor(progress: Progress): string | undefined {
    const { state } = this.#run;
    switch (progress.type) {
      case "started":
        return this.#isLive ? undefined : `started    ${progress.step}: ${actorOf(stepOf(state, progress.step))}`;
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

  say(text: string): void {
    if (this.#isLive) showProgress("");
    warn(text);
  }

  report(progress: Progress): void {
    const line = this.#lineFor(progress);
    if (line) this.say(line);
  }

  close(): void {
    clearInterval(this.#timer);
    if (this.#isLive) showProgress("");
  }
}
