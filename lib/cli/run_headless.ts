import { launcherFor, trustWarning } from "../hosts/launcher.ts";
import { DEFAULT_HOST } from "../hosts/profiles.ts";
import { withRules } from "../rules/workers.ts";
import { closingOf } from "../run/engine/closing.ts";
import { statusesOf, statusOf, stepOf, stepsThatAre } from "../run/engine/state.ts";
import { drive } from "../run/headless/driver.ts";
import { describeField, fieldsOf } from "../run/kinds/input.ts";
import { questionOf } from "../run/kinds/kinds.ts";
import type { Run, RunView, StepOutcome } from "../run/run.ts";
import { describeSpend } from "../run/spend.ts";
import { readConfig } from "../system/config.ts";
import { surroundings } from "../system/surroundings.ts";
import type { InputStep } from "../workflow/steps.ts";
import { setExitCode } from "./command.ts";
import { untilInterrupted } from "./interruption.ts";
import { print, printJson, warn } from "./output.ts";
import { canAsk, type Consent } from "./run_consent.ts";
import { errorsOf, exitCodeOf, ProgressReport, timeBetween } from "./run_progress.ts";
import { askFields, questionText } from "./run_question.ts";

export interface HeadlessOptions extends Consent {
  jobs?: number | undefined;
  timeout?: number | undefined;
}

function openQuestions({ state }: RunView): InputStep[] {
  return stepsThatAre(state, "waiting").flatMap((id) => questionOf(stepOf(state, id)) ?? []);
}

function outputOf(run: RunView): string {
  const status = statusOf(run.state);
  if (status === "succeeded" || status === "failed") return run.files.read(run.files.result).trimEnd();
  return openQuestions(run).map((step) => questionText(run, step)).join("\n\n");
}

function closingLines(run: RunView): string[] {
  const { files: { id }, state } = run;
  const status = statusOf(state);
  const effort = [timeBetween(state.startedAt, state.end?.at), describeSpend(state.spend)].filter(Boolean).join(", ");
  const left = (["skipped", "blocked"] as const).flatMap((status) => {
    const ids = stepsThatAre(state, status).filter((step) => !state.graph.fallbacks.includes(step));
    const labels = ids.map((step) => state.steps.get(step)?.passedOver ? `${step} (optional: --with ${step})` : step);
    return ids.length > 0 ? `${status.padEnd(10)} ${labels.join(", ")}` : [];
  });
  const questions = openQuestions(run);
  const forms = questions.flatMap((step) =>
    fieldsOf(step).map(([name, field], i) =>
      `  --answer ${step.id}${i > 0 ? `.${name}` : ""}=VALUE  ${describeField(field)}`
    )
  );
  return [
    ...left,
    `Run ${id} ${status === "waiting" ? "is waiting for your answer" : status} (${effort}).`,
    ...status === "succeeded" ? [] : [`To go on: mo run --resume ${id}`, ...forms],
  ];
}

/** Prints how a run stands, and sets the exit code. Only its output goes to stdout. */
export function printOutcome(run: RunView, { json }: Consent): void {
  const { files, state } = run;
  const [status, output] = [statusOf(state), outputOf(run)];
  setExitCode(exitCodeOf(status));
  if (json) {
    const { tokens, costUsd = null } = state.spend;
    return printJson({
      run: files.id,
      status,
      output,
      steps: statusesOf(state),
      errors: errorsOf(state),
      tokens,
      cost_usd: costUsd,
    });
  }
  // With no fallback the output is the errors, which the progress has shown.
  if (output && (status !== "failed" || closingOf(state).from.length > 0)) print(output);
  warn(closingLines(run).join("\n"));
}

/** Drives a run as far as it goes, with progress on stderr. `answers` is used up. */
export async function driveWithProgress(
  run: Run,
  answers: Map<string, StepOutcome[]>,
  options: HeadlessOptions,
): Promise<void> {
  const { host, workflow } = run.state.setup;
  const launcher = withRules(launcherFor(host ?? DEFAULT_HOST, readConfig(run.scope.home)), run.scope);
  const untrusted = host && await trustWarning(host, run.scope.project);
  if (untrusted) warn(untrusted);
  const progress = new ProgressReport(run);
  const ask = (step: InputStep, signal: AbortSignal): Promise<StepOutcome | undefined> => {
    progress.say(`\n${questionText(run, step)}`);
    return progress.hiddenFor(() => askFields(step, { signal }));
  };
  progress.say(`Run ${run.files.id} of ${workflow.name}`);
  await untilInterrupted((signal) =>
    drive(run, {
      launcher,
      signal,
      env: surroundings.env.toObject(),
      jobs: options.jobs,
      timeoutSeconds: options.timeout,
      answer: ({ id }) => answers.get(id)?.shift(),
      ask: canAsk(options) ? (step) => ask(step, signal) : undefined,
      onProgress: (event) => progress.report(event),
    })
  ).finally(() => progress.close());
}
