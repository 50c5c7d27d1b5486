// What the brain and the workers are sent. It is paths and facts: never a summary, and never advice.
import { join } from "../system/path.ts";
import { wording } from "../text/wording.ts";
import { GOAL_FILE, reportFile, taskFile, userFile } from "./file_names.ts";
import { repeatedFailures } from "./moves.ts";
import type { BrainView } from "./run.ts";
import { currentTasks, isAutonomous, latestBrain, roundCount, type Task, unheard } from "./state.ts";

const ENGLISH = {
  opening: (folder: string, goal: string) => `You are the brain of the run in ${folder}\nThe goal is in ${goal}`,
  succession:
    "You take over from an earlier brain. Read every Markdown file in that folder first, to learn where the run stands.",
  rights: (rules: string) =>
    `Workers run unattended. They may edit the project. Beyond that they have only what the host's settings permit${
      rules && `, and ${rules}`
    }.`,
  reports: (round: number) => `The reports of round ${round} are ready:`,
  user: "The user has spoken:",
  autonomy:
    "The run is autonomous: ASK_USER is not available. Decide yourself whatever you or a report would ask the user. " +
    'List those decisions with their reasons under "## Rulings" in each round, and sum them up in the Summary.',
  failures: (count: number, tasks: string) =>
    `For the record: one task has now failed ${count} times in a row (${tasks}).`,
  fault: (fault: string) => `Your reply could not be used, and nothing in it was done. ${fault}. Send all of it again.`,
  request: (round: number) => `Reply with your decision for round ${round}.`,
  task: (path: string) => `Do the task in ${path}`,
  report: (path: string) => `Write your report to ${path}`,
  before: "The tasks that it comes after have reported here:",
  cutOff: "An earlier worker was cut off during this task. Check what is already done before you repeat anything.",
  ending:
    'Write it even if you fail. End it with a line of its own: "Result: OK", "Result: FAILED" or "Result: BLOCKED".',
};

const CHINESE: typeof ENGLISH = {
  opening: (folder, goal) => `你是这次运行的大脑，运行目录是 ${folder}\n目标见 ${goal}`,
  succession: "你是来接替前一个大脑的。请先读完该目录下所有 Markdown 文件，弄清目前的进展。",
  rights: (rules) =>
    `worker 在无人值守下运行，可以修改工程文件；除此之外只有宿主设置所允许的权限${rules && `，以及 ${rules}`}。`,
  reports: (round) => `第 ${round} 轮报告已就绪：`,
  user: "用户有话要说：",
  autonomy: "本次运行处于自主模式，不能再用 ASK_USER。你或报告里原本要问用户的事项，都由你裁定。" +
    "每轮把这些裁定及依据列在“## 裁定”下，并在最后的总结里汇总。",
  failures: (count, tasks) => `事实记录：同一任务已连续失败 ${count} 次（${tasks}）。`,
  fault: (fault) => `你的回复无法使用，其中的内容都没有执行，请完整重发。原因：${fault}.`,
  request: (round) => `请给出第 ${round} 轮决策。`,
  task: (path) => `请完成这份任务单：${path}`,
  report: (path) => `把报告写到：${path}`,
  before: "它所依赖的任务，报告在：",
  cutOff: "之前有一个 worker 做到一半被中断了。重复任何操作之前，先确认哪些已经做过。",
  ending: "即使失败也要写报告。报告的最后单独写一行：“Result: OK”、“Result: FAILED”或“Result: BLOCKED”。",
};

const PROMPTS = wording(ENGLISH, CHINESE);

const wordingOf = ({ state }: BrainView): typeof ENGLISH => PROMPTS(state.goal.language);

function pathList({ folder }: BrainView, heading: string, names: string[]): string {
  return names.length > 0 ? [heading, ...new Set(names.map((name) => join(folder, name)))].join("\n") : "";
}

/** The message that asks the present brain for the next decision. */
export function brainPrompt(run: BrainView): string {
  const [say, { state, folder }] = [wordingOf(run), run];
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
  const say = wordingOf(run);
  const before = currentTasks(run.state).filter(({ id }) => task.after.includes(id));
  return [
    say.task(join(run.folder, taskFile(task))),
    pathList(run, say.before, before.map(reportFile)),
    task.workers.length > 1 && say.cutOff,
    `${say.report(join(run.folder, reportFile(task)))}\n${say.ending}`,
  ].filter(Boolean).join("\n\n");
}
