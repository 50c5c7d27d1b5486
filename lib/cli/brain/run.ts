// `brain run` and `brain resume`.
import { dispatch, type DispatchOptions } from "../../brain/headless.ts";
import { findRunFolder } from "../../brain/listing.ts";
import { DEFAULT_MAX_ROUNDS, statusOf } from "../../brain/moves.ts";
import { resumeRun, setupFrom, type SetupOptions } from "../../brain/resume.ts";
import { BrainRun, readRun } from "../../brain/run.ts";
import { outputOf } from "../../brain/user_text.ts";
import { failureOf } from "../../hosts/launch/failures.ts";
import { availableHost, launcherFor, trustWarning } from "../../hosts/launcher.ts";
import { DEFAULT_HOST, PROFILES } from "../../hosts/profiles.ts";
import { withRules } from "../../rules/workers.ts";
import { callersIn } from "../../run/conversation/caller.ts";
import { DEFAULT_JOBS } from "../../run/headless/driver.ts";
import { type Config, readConfig } from "../../system/config.ts";
import { usageError, UserError } from "../../system/errors.ts";
import { resolve } from "../../system/path.ts";
import { surroundings } from "../../system/surroundings.ts";
import type { HostName } from "../../turns/turn.ts";
import { askText, confirm } from "../ask.ts";
import {
  type Command,
  positiveInteger,
  positiveNumber,
  projectCommand,
  repeated,
  scopeOf,
  setExitCode,
} from "../command.ts";
import { untilInterrupted } from "../interruption.ts";
import { BRAIN_MODEL_OPTION, HOST_OPTION, MAX_COST_OPTION, readAssignment } from "../launch_options.ts";
import { warn } from "../output.ts";
import { canAsk } from "../run_consent.ts";
import { exitCodeOf } from "../run_progress.ts";
import { confirmRun } from "./consent.ts";
import { printRun } from "./output.ts";
import { BrainProgress } from "./progress.ts";

type Options = {
  yes?: true;
  json?: true;
  project?: string;
  autonomous?: true;
  maxRounds?: number;
  maxCost?: number;
  host?: HostName;
  allow?: string[];
  jobs?: number;
  brainModel?: string;
  timeout?: number;
};

const TIMEOUT_SECONDS = 1800;

function dispatchCommand(...args: Parameters<typeof projectCommand>): Command<[], Options> {
  return projectCommand(...args)
    .option("--autonomous", "let the brain decide what it would have asked you")
    .option("--max-rounds <n>", `pause after this round (default: ${DEFAULT_MAX_ROUNDS})`, positiveInteger)
    .addOption(MAX_COST_OPTION)
    .addOption(HOST_OPTION)
    .addOption(BRAIN_MODEL_OPTION)
    .option("--allow <rule>", "permit the workers more than editing the project; repeatable", repeated)
    .option("--jobs <n>", `workers to run at once (default: ${DEFAULT_JOBS})`, positiveInteger)
    .option("--timeout <seconds>", `for one worker or one decision (default: ${TIMEOUT_SECONDS})`, positiveNumber);
}

/** @throws {UserError} if the host is not installed, before any folder is made or changed. */
function setupOptionsOf(options: Options, usual = callersIn(surroundings.env.toObject())[0]?.host): SetupOptions {
  const host = availableHost(options.host ?? usual);
  if (!host || host !== (options.host ?? host)) {
    throw new UserError(failureOf(options.host ?? usual ?? DEFAULT_HOST, "missing-host").message);
  }
  return {
    driver: "headless",
    host,
    allow: options.allow,
    maxCostUsd: options.maxCost,
    maxRounds: options.maxRounds,
    jobs: options.jobs,
    brainModel: options.brainModel,
  };
}

function personAtTerminal(
  { state }: BrainRun,
  progress: BrainProgress,
  signal: AbortSignal,
): DispatchOptions["person"] {
  const ask = <T>(question: () => Promise<T>): Promise<T> => {
    progress.say(`\n${outputOf(state)}`);
    return progress.hiddenFor(question);
  };
  return {
    answer: () => ask(() => askText("Your answer (Enter to answer later)", undefined, { signal })),
    goOn: () => ask(() => confirm(`Go on for up to ${DEFAULT_MAX_ROUNDS} more rounds?`, { signal })),
  };
}

async function drive(run: BrainRun, config: Config, options: Options): Promise<void> {
  const { state } = run;
  warn(`Run ${run.id}`);
  const host = PROFILES[state.setup.host];
  const unmapped = [...new Set([run.brainModel, "opus"])].filter((model) => !host.modelName(model, config));
  if (unmapped.length > 0) {
    warn(
      `${host.title}'s default model stands in for ${
        unmapped.join(" and ")
      }. To choose, set ${host.name}_models with \`mo config\`.`,
    );
  }
  const untrusted = await trustWarning(host.name, run.scope.project);
  if (untrusted) warn(untrusted);
  const launcher = withRules(launcherFor(state.setup.host, config), run.scope);
  const timeoutMs = (options.timeout ?? TIMEOUT_SECONDS) * 1000;
  const progress = new BrainProgress(state);
  run.onEvent = (event) => progress.report(event);
  progress.showAnalysis();
  await untilInterrupted((signal) =>
    dispatch(run, {
      launcher,
      signal,
      timeoutMs,
      person: canAsk(options) ? personAtTerminal(run, progress, signal) : undefined,
      onToolCall: (agent, call) => progress.calls.set(agent, call),
    })
  ).finally(() => {
    progress.close();
    run.close();
  });
  if (progress.isLive) warn("");
  setExitCode(exitCodeOf(statusOf(state)));
  printRun(run, options);
}

export const run = dispatchCommand("run", "Start work on a goal", [
  'mo brain run "find out why the nightly export is slow, and fix it" --allow "Bash(npm test*)"',
  "mo brain run --goal-file plan.md --autonomous --max-cost 20",
])
  .argument("[goal...]", "what is to be done")
  .option("--goal-file <file>", "read the goal from a file, or from stdin with -")
  .action(async (words, options) => {
    const [scope, goal] = [scopeOf(options), (await readAssignment("goal", words, options.goalFile)).trim()];
    if (!goal) {
      throw usageError("Cannot start a brain run without a goal", "Say what is to be done.");
    }
    const [config, setup] = [readConfig(scope.home), setupFrom(setupOptionsOf(options))];
    const request = { goal, autonomous: options.autonomous, cwd: resolve(options.project ?? ".") };
    await drive(await BrainRun.create(scope, setup, request), config, options);
  });

export const resume = dispatchCommand("resume", "Go on with an unfinished run. Finished tasks are not repeated.", [
  "mo brain resume",
  'mo brain resume --answer "use Postgres"',
])
  .argument("[run]", "its id, or a part of it; by default, the latest unfinished run")
  .option("--answer <text>", "first answer the brain's question, or tell it something")
  .option("--yes", "take over a run that you did not start, or that a conversation may still be dispatching")
  .action(async (name, options) => {
    const scope = scopeOf(options);
    const folder = findRunFolder(scope, { cwd: resolve(options.project ?? "."), name, wanted: "unfinished" });
    const [config, before] = [readConfig(scope.home), readRun(scope, folder)];
    if (before?.state.finishedAt) {
      if (options.answer !== undefined) warn("That run has finished, so the answer was not passed on.");
      return printRun(before, options);
    }
    const resumed = await resumeRun(scope, folder, {
      changes: setupOptionsOf(options, before?.state.setup.host),
      words: { text: options.answer ?? "", autonomous: options.autonomous },
      confirm: (concern, orders) => confirmRun(options, concern, orders),
    });
    await drive(resumed, config, options);
  });
