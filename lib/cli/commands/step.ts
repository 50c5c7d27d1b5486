import type { StepContext } from "../../run/conversation/access.ts";
import { callersIn } from "../../run/conversation/caller.ts";
import {
  cancelRun,
  nextSteps,
  type Reply,
  reportDone,
  reportFailure,
  reportSkipped,
  startRun,
} from "../../run/conversation/commands.ts";
import { statusesOf, statusOf } from "../../run/engine/state.ts";
import { resolve } from "../../system/path.ts";
import { surroundings } from "../../system/surroundings.ts";
import { command, projectCommand, scopeOf } from "../command.ts";
import { print, printJson } from "../output.ts";

const RUN = "20260301-093000-1a2b";

async function serve(
  options: { project?: string; json?: true },
  act: (context: StepContext) => Promise<Reply>,
): Promise<void> {
  const scope = scopeOf(options);
  const context = { scope, cwd: resolve(options.project ?? "."), callers: callersIn(surroundings.env.toObject()) };
  const { run: { files, state }, steps, text } = await act(context);
  if (!options.json) return print(text);
  printJson({ run: files.id, status: statusOf(state), steps: statusesOf(state), next: steps, instructions: text });
}

const start = projectCommand("start", "Start a run and print its first steps", [
  "mo step start code-review",
  "mo step start api-migration --done inventory plan",
])
  .argument("<workflow>", "its name")
  .argument("[task...]", "by default, the prompt that the workflow was offered for")
  .option("--done <steps...>", "the first steps, if they were done from the offer")
  .option("--choice <choice>", "the choice of the last of those")
  .option("--failed <step>", "the step after those, if it failed")
  .action((name, words, options) =>
    serve(options, (context) => startRun(context, name, { ...options, task: words.join(" ") || undefined }))
  );

const next = projectCommand("next", "Print the steps that are due", [`mo step next ${RUN}`])
  .argument("[run]", "the run's id; by default, this conversation's unfinished run")
  .option("--resume", "first take the run over, and reset the steps that did not succeed")
  .action((run, options) => serve(options, (context) => nextSteps(context, run, options)));

const done = projectCommand("done", "Report steps as done, and print the next", [
  `mo step done ${RUN} fix report`,
  `mo step done ${RUN} triage --choice P1`,
])
  .argument("<run>", "the run's id")
  .argument("<steps...>", "the steps, in the order they were handed out")
  .option("--choice <choice>", "the last step's choice")
  .option("--file <file>", "the last step's output, in the run's folder; by default answers/STEP.md there")
  .action((run, steps, options) => serve(options, (context) => reportDone(context, run, steps, options)));

const skip = projectCommand("skip", "Pass over optional steps, and print the next", [`mo step skip ${RUN} push`])
  .argument("<run>", "the run's id")
  .argument("<steps...>", "optional steps that the request does not ask for")
  .action((run, steps, options) => serve(options, (context) => reportSkipped(context, run, steps)));

const fail = projectCommand("fail", "Report a step as failed, and print what follows", [`mo step fail ${RUN} fix`])
  .argument("<run>", "the run's id")
  .argument("<step>", "the step")
  .option("--file <file>", "what went wrong, in the run's folder; by default answers/STEP.md there")
  .action((run, step, options) => serve(options, (context) => reportFailure(context, run, step, options.file)));

const cancel = projectCommand("cancel", "Cancel a run; it can still be resumed", [`mo step cancel ${RUN}`])
  .argument("[run]", "the run's id; by default, this conversation's unfinished run")
  .action((run, options) => serve(options, (context) => cancelRun(context, run)));

export default command("step", "Track the steps of a workflow (the model runs this)", ["mo step start code-review"])
  .addCommand(start).addCommand(next).addCommand(done).addCommand(skip).addCommand(fail).addCommand(cancel);
