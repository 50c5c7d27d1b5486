import {
  cancelRun,
  type DispatchContext,
  nextStep,
  relayWords,
  type Reply,
  reportLost,
  startRun,
  takeOver,
} from "../../brain/conversation/commands.ts";
import { INBOX_FILE } from "../../brain/conversation/handout.ts";
import { DEFAULT_MAX_ROUNDS, statusOf } from "../../brain/moves.ts";
import { PROFILES } from "../../hosts/profiles.ts";
import { callersIn } from "../../run/conversation/caller.ts";
import { DEFAULT_JOBS } from "../../run/headless/driver.ts";
import { UserError } from "../../system/errors.ts";
import { resolve } from "../../system/path.ts";
import { surroundings } from "../../system/surroundings.ts";
import { type Command, command, positiveInteger, projectCommand, scopeOf } from "../command.ts";
import { BRAIN_MODEL_OPTION } from "../launch_options.ts";
import { print, printJson } from "../output.ts";

type Options = { project?: string; json?: true; general?: true };

const RUN = "the run's id; by default, this conversation's";
const AUTONOMOUS = "the user does not want to be asked";
const MAX_ROUNDS = `pause after this round (default: ${DEFAULT_MAX_ROUNDS})`;

async function serve(options: Options, act: (dispatcher: DispatchContext) => Promise<Reply>): Promise<void> {
  const { host, session } = callersIn(surroundings.env.toObject())
    .find(({ host }) => PROFILES[host].abilities.dispatchesBrain) ?? {};
  if (!host || !session) {
    throw new UserError("Cannot dispatch from here: `brain step` works only in a Claude Code conversation", {
      remedy: 'Run `mo brain run "GOAL"` in a terminal.',
    });
  }
  const place = { scope: scopeOf(options), cwd: resolve(options.project ?? ".") };
  const { run, text, calls } = await act({ ...place, host, session, general: options.general ?? false });
  if (options.json) printJson({ run: run.id, status: statusOf(run.state), calls, instructions: text });
  else print(text);
}

function stepCommand(name: string, summary: string, example = ""): Command<[], Options> {
  return projectCommand(name, summary, [`mo brain step ${name} ${example}`.trim()])
    .option("--general", "mo's agent types are not loaded: hand out general-purpose stand-ins");
}

const start = stepCommand("start", `Start a run, with the goal in ${INBOX_FILE}.`)
  .option("--autonomous", AUTONOMOUS)
  .option("--max-rounds <n>", MAX_ROUNDS, positiveInteger)
  .addOption(BRAIN_MODEL_OPTION)
  .option("--jobs <n>", `workers to run at once (default: ${DEFAULT_JOBS})`, positiveInteger)
  .action((options) => serve(options, (dispatcher) => startRun(dispatcher, options)));

const next = stepCommand("next", "File what the agents have done, and print the next move.")
  .argument("[run]", RUN)
  .action((run, options) => serve(options, (dispatcher) => nextStep(dispatcher, run)));

const say = stepCommand("say", `Pass on the user's words in ${INBOX_FILE}.`)
  .argument("[run]", RUN)
  .option("--autonomous", AUTONOMOUS)
  .action((run, options) => serve(options, (dispatcher) => relayWords(dispatcher, run, options.autonomous ?? false)));

const lost = stepCommand(
  "lost",
  "Give up on an agent: a brain gets a successor, and a worker a failure report.",
  "--agent 1",
)
  .argument("[run]", RUN)
  .requiredOption("--agent <n>", "its number in the roster", positiveInteger)
  .action((run, options) => serve(options, (dispatcher) => reportLost(dispatcher, run, options.agent)));

const resume = stepCommand("resume", "Take over an unfinished run, or go on past its pause.")
  .argument("[run]", "the run's id; by default, the latest unfinished run")
  .option("--max-rounds <n>", MAX_ROUNDS, positiveInteger)
  .addOption(BRAIN_MODEL_OPTION)
  .option("--yes", "the user agrees to take over somebody else's run")
  .action((run, options) => serve(options, (dispatcher) => takeOver(dispatcher, run, options)));

const cancel = stepCommand("cancel", "Stop a run. It can still be resumed.")
  .argument("[run]", RUN)
  .action((run, options) => serve(options, (dispatcher) => cancelRun(dispatcher, run)));

export const step = command(
  "step",
  "Dispatch from a Claude Code conversation. The model runs these; they launch nothing.",
  ["mo brain step next"],
);
for (const child of [start, next, say, lost, resume, cancel]) step.addCommand(child);
