// What the brain and the workers are sent. It is paths and facts: never a summary, and never advice.
import { join } from "../system/path.ts";
import { GOAL_FILE, reportFile, taskFile, userFile } from "./file_names.ts";
import { repeatedFailures } from "./moves.ts";
import type { BrainView } from "./run.ts";
import { currentTasks, isAutonomous, latestBrain, roundCount, type Task, unheard } from "./state.ts";
import { wordingOf } from "./wording.ts";

function pathList({ folder }: BrainView, heading: string, names: string[]): string {
  return names.length > 0 ? [heading, ...new Set(names.map((name) => join(folder, name)))].join("\n") : "";
}

/** The message that asks the present brain for the next decision. */
export function brainPrompt(run: BrainView): string {
  const [say, { state, folder }] = [wordingOf(run.state).prompts, run];
  const [round, isNew, news] = [roundCount(state), !latestBrain(state)?.hasReplied, unheard(state)];
  return [
    isNew && say.opening(folder, join(folder, GOAL_FILE)),
    isNew && round > 0 && say.succession,
    isNew && state.setup.driver === "headless" && say.rights(state.setup.allow.join(", ")),
    state.fault ? say.fault(state.fault.text) : pathList(run, say.reports(round), currentTasks(state).map(reportFile)),
    ...repeatedFailures(state).map((tasks) => say.failures(tasks.length, tasks.map(({ name }) => name).join(", "))),
    pathList(run, say.user, news.filter(({ text }) => text).map(({ round }) => userFile(round))),
    (isNew ? isAutonomous(state) : news.some(({ autonomous }) => autonomous)) && say.autonomy,
    say.request(round + 1),
  ].filter(Boolean).join("\n\n");
}

/** The message that starts the task's latest worker. */
export function workerPrompt(run: BrainView, task: Task): string {
  const say = wordingOf(run.state).prompts;
  const before = currentTasks(run.state).filter(({ id }) => task.after.includes(id));
  return [
    say.task(join(run.folder, taskFile(task))),
    pathList(run, say.before, before.map(reportFile)),
    task.workers.length > 1 && say.cutOff,
    `${say.report(join(run.folder, reportFile(task)))}\n${say.ending}`,
  ].filter(Boolean).join("\n\n");
}
