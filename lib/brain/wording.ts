// The dispatcher's own words in the records and to the agents, in the goal's language.
import { wording } from "../text/wording.ts";
import { ROSTER_FILE } from "./file_names.ts";
import type { BrainState } from "./state.ts";

const ENGLISH = {
  goal: "Goal",
  context: "Constraints and context",
  user: (round: string) => `${round}: the user`,
  question: "The brain's question",
  answer: "The user's answer",
  interjection: "The user said",
  autonomy: "Autonomous mode is on: the brain decides what it would have asked.",
  rulings: "Rulings made for the user",
  roster: "Agents",
  columns: ["#", "Role / task", "Model (requested)", "State", "Started", "Ended", "Report"],
  states: { running: "running", done: "done", failed: "failed/blocked", replaced: "replaced" },
  terminal: {
    columns: ["#", "Role / task", "Model", "State", "Time"],
    states: { thinking: "thinking", waiting: "waiting", stopped: "stopped", failed: "failed", blocked: "blocked" },
    more: (count: number) => `… ${count} more in ${ROSTER_FILE}`,
  },
  round: (number: number) => `Round ${number}`,
  brain: "Brain",
  audit: "Models that answered",
  auditColumns: ["#", "Role / task", "Requested", "Answered", "Check"],
  findings: {
    "ok": "as requested",
    "fallback": "SILENT FALLBACK",
    "fable-worker": "A WORKER RAN ON FABLE",
    "not verified": "not verified",
  },
  replyOnly: "The worker wrote no report. What follows is its last reply, verbatim.",
  crashed: (reason: string) => `The worker did not finish: ${reason}`,
  lastReply: "Its last reply, verbatim:",
  blocked: (by: string) => `Not started: it comes after ${by}, which did not succeed.`,
  withheld: "Not finished: the run was interrupted, and the user has spoken since. A worker may have done part of it.",
  log: "Log",
  begun: "run started",
  resumed: (rounds: number) => `run resumed, to pause after round ${rounds}`,
  brainStarted: "brain started",
  successor: "a new brain takes over",
  workerStarted: (task: string, model: string) => `${task} started on ${model}`,
  noFable: (task: string) => `${task} asked for fable, which is the brain's alone, and gets opus`,
  decision: "decision",
  malformed: "malformed decision",
  lost: (agent: number) => `agent ${agent} is gone`,
  endings: {
    "reported": "",
    "reply-only": "no report, so its last reply is kept",
    "no-verdict": "no Result line",
    "crashed": "did not finish",
    "blocked": "not started",
    "withheld": "handed back to the brain",
  },
  repeated: (tasks: string) => `failed again and again: ${tasks}`,
  stopped: "run stopped",
  rounds: (count: number) => `Rounds: ${count}`,
  folder: "Records",
  comma: ", ",
  draftNote: (run: string) => `The tasks that succeeded in the brain run ${run}. Edit it as you like.`,
  paused: (rounds: number) => `The run has paused at its limit of ${rounds} rounds. The brain's latest judgement:`,
  prompts: {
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
    fault: (fault: string) =>
      `Your reply could not be used, and nothing in it was done. ${fault}. Send all of it again.`,
    request: (round: number) => `Reply with your decision for round ${round}.`,
    task: (path: string) => `Do the task in ${path}`,
    report: (path: string) => `Write your report to ${path}`,
    before: "The tasks that it comes after have reported here:",
    cutOff: "An earlier worker was cut off during this task. Check what is already done before you repeat anything.",
    ending:
      'Write it even if you fail. End it with a line of its own: "Result: OK", "Result: FAILED" or "Result: BLOCKED".',
  },
};

const CHINESE: typeof ENGLISH = {
  goal: "目标",
  context: "约束与背景",
  user: (round) => `${round}：用户`,
  question: "大脑的问题",
  answer: "用户的回答",
  interjection: "用户的话",
  autonomy: "已进入自主模式：原本要问用户的事项由大脑裁定。",
  rulings: "大脑裁定（原拟问用户）",
  roster: "子 agent 名册",
  columns: ["#", "角色/任务", "模型（指定）", "状态", "启动", "结束", "报告"],
  states: { running: "运行中", done: "完成", failed: "失败/受阻", replaced: "已接替" },
  terminal: {
    columns: ["#", "角色/任务", "模型", "状态", "用时"],
    states: { thinking: "思考中", waiting: "等待中", stopped: "已停止", failed: "失败", blocked: "受阻" },
    more: (count) => `… 另有 ${count} 个，见 ${ROSTER_FILE}`,
  },
  round: (number) => `第 ${number} 轮`,
  brain: "大脑",
  audit: "实际模型核实",
  auditColumns: ["#", "角色/任务", "指定", "实际", "结论"],
  findings: {
    "ok": "一致",
    "fallback": "被静默换成了其他模型",
    "fable-worker": "worker 用了 Fable",
    "not verified": "未核实",
  },
  replyOnly: "worker 未按要求写报告，以下为其最终回复原文。",
  crashed: (reason) => `worker 没有做完：${reason}`,
  lastReply: "以下为其最后一条回复原文：",
  blocked: (by) => `未启动：它依赖的 ${by} 没有成功。`,
  withheld: "未完成：运行曾被中断，之后用户有新的指示。worker 可能已经做了一部分。",
  log: "流水",
  begun: "开始运行",
  resumed: (rounds) => `恢复运行，第 ${rounds} 轮后暂停`,
  brainStarted: "启动大脑",
  successor: "新的大脑接替",
  workerStarted: (task, model) => `派出 ${task}（${model}）`,
  noFable: (task) => `${task} 指定了 fable，但它只属于大脑，已改用 opus`,
  decision: "决策",
  malformed: "决策格式有误",
  lost: (agent) => `${agent} 号 agent 已中断`,
  endings: {
    "reported": "",
    "reply-only": "没有报告，已保存其最终回复",
    "no-verdict": "缺少 Result 行",
    "crashed": "没有做完",
    "blocked": "未启动",
    "withheld": "已交回大脑",
  },
  repeated: (tasks) => `连续失败：${tasks}`,
  stopped: "运行停止",
  rounds: (count) => `共 ${count} 轮`,
  folder: "运行目录",
  comma: "，",
  draftNote: (run) => `来自大脑运行 ${run} 中成功的任务，可以随意修改。`,
  paused: (rounds) => `已到 ${rounds} 轮上限，运行暂停。大脑的最新判断：`,
  prompts: {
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
  },
};

const WORDING = wording(ENGLISH, CHINESE);

export function wordingOf({ goal }: BrainState): typeof ENGLISH {
  return WORDING(goal.language);
}
