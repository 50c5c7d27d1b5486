// All that the hooks say to the user. What they say to the model is in English, beside the code that says it.
import { wording } from "../lib/text/wording.ts";

export const NOTICES = wording({
  noted: "noted this routine",
  repeated: (count: number) => `you have done this ${count} times`,
  announcement: (news: string, family: string, id: number, shape: string) =>
    `mo: ${news}: ${family} (pattern ${id})\n  ${shape}\n` +
    '  Type "mo show" to preview it as a workflow, "mo yes" to save it, or "mo no".\n' +
    "  In a terminal, `mo learn` has a model write a fuller draft.",
  learnInTerminal: "mo: run `mo learn` in a terminal, where it can show what it would send and ask you first.",

  decide: (id: number) => `Type "mo yes ${id}" to save it, or "mo no ${id}" to decline.`,
  saved: (name: string, path: string) =>
    `mo: saved the workflow ${name} as ${path}\nIt will be offered when you next ask for this. Edit the file as you like.`,
  declined: (id: number) => `mo: declined pattern ${id}. It starts counting again from nothing.`,
  silenced: (id: number) =>
    `mo: declined pattern ${id} again, so it will stay silent. \`mo patterns restore ${id}\` brings it back.`,
  noneReady: 'mo: No pattern is ready in this project. Type "mo remember" to keep what you just did.',
  severalReady: (example: string, list: string) =>
    `mo: Several patterns are ready. Say which, as in "${example}":${list}`,
  notRecording: "mo: Nothing to remember: recording is off here. `mo status` says why.",
  noTranscript:
    'mo: Nothing to remember: this conversation has no earlier turn on disk. Do the task first, then type "mo remember".',
  noWork: "mo: Nothing to remember: the turn before made no tool call of its own, or was exempt. " +
    'Do the task first, then type "mo remember".',
  alreadyWorkflow: (name: string) => `mo: That routine is already the workflow "${name}"`,
  notTrusted: (name: string) =>
    `mo: Cannot use "${name}": it is not trusted. Read it, then run \`mo trust\` in a terminal.`,
  whichWorkflow: "mo: No workflow has been offered or saved in this conversation. " +
    'Name one from `mo list`, as in "mo rule NAME: TEXT".',
  says: (text: string) => `mo: ${text}`,
  failed: (cause: string) => `mo: ${cause}`,

  using: (name: string) => `mo: using the workflow ${name}`,
  matched: (name: string) => `mo: this matches the workflow ${name}`,
  broken: (path: string, detail: string) => `mo: skipping ${path}: ${detail} (see \`mo validate\`)`,
  untrusted: (names: string) =>
    `mo: this project has workflows that you have not trusted (${names}). They stay off until you run \`mo trust\`.`,
  changed: (names: string) =>
    `mo: changed since you accepted it: ${names}. It stays on here. \`mo trust\` in a terminal shows the difference.`,

  missed: (workflow: string, steps: string, delivery: string) =>
    `mo: ${delivery} went ahead without ${steps}, which the workflow ${workflow} has first.`,
  sentBack: (workflow: string, steps: string, delivery: string) =>
    `mo: ${delivery} went ahead without ${steps}. The workflow ${workflow} is strict, so the model was sent back.`,

  brainHere: "mo: this asks for a brain run",
  brainInTerminal: (host: string, command: string) => `mo: on ${host} a brain run is started in a terminal: ${command}`,
  runWaiting: (workflow: string) => `mo: the workflow ${workflow} is waiting for your answer.`,
  stepsLeft: (workflow: string, steps: string) =>
    `mo: the workflow ${workflow} has steps left (${steps}). Say whether to continue or cancel it.`,

  damaged: (path: string, line: number, text: string) =>
    `mo: recording is paused until ${path} can be read. The fault is at line ${line}: ${text}`,
  correct: "Correct that line.",
  correctOrRun: (command: string) => `Correct that line, or run \`${command}\`.`,
}, {
  noted: "已记下这个套路",
  repeated: (count) => `这件事你已经做了 ${count} 次`,
  announcement: (news, family, id, shape) =>
    `mo：${news}：${family}（模式 ${id}）\n  ${shape}\n  输入 "mo show" 预览工作流，"mo yes" 保存，"mo no" 拒绝。\n` +
    "  在终端运行 `mo learn`，可以让模型写出更完整的草稿。",
  learnInTerminal: "mo：请在终端运行 `mo learn`，它会先说明要发送的内容并征求你的同意。",

  decide: (id: number) => `输入 "mo yes ${id}" 保存，或 "mo no ${id}" 拒绝。`,
  saved: (name: string, path: string) =>
    `mo：已保存工作流 ${name}：${path}\n下次提出同类请求时会自动匹配。文件可以随意修改。`,
  declined: (id: number) => `mo：已拒绝模式 ${id}，将从零重新计数。`,
  silenced: (id: number) => `mo：再次拒绝了模式 ${id}，以后不再提示。可用 \`mo patterns restore ${id}\` 恢复。`,
  noneReady: 'mo：本项目还没有可保存的模式。输入 "mo remember" 可以记下刚才做的事。',
  severalReady: (example, list) => `mo：有多个模式可选。请指明编号，例如 "${example}"：${list}`,
  notRecording: "mo：没有可记的内容：这里已停止记录。`mo status` 会说明原因。",
  noTranscript: 'mo：没有可记的内容：磁盘上还没有这次对话的记录。请先完成任务，再输入 "mo remember"。',
  noWork: 'mo：没有可记的内容：上一轮没有调用工具，或者已被跳过。请先完成任务，再输入 "mo remember"。',
  alreadyWorkflow: (name) => `mo：这个套路已经是工作流 ${name}。`,
  notTrusted: (name) => `mo：无法使用 ${name}：尚未信任。请先阅读，再在终端运行 \`mo trust\`。`,
  whichWorkflow: 'mo：这次对话还没有匹配或保存过工作流。请从 `mo list` 中指定一个，例如 "mo rule 名称：规则"。',
  says: (text) => `mo：${text}`,
  failed: (cause) => `mo：没能完成：${cause}`,

  using: (name) => `mo：使用工作流 ${name}`,
  matched: (name) => `mo：匹配到工作流 ${name}`,
  broken: (path, detail) => `mo：已跳过 ${path}：${detail}（详见 \`mo validate\`）`,
  untrusted: (names) => `mo：本项目带有尚未信任的工作流（${names}）。在终端运行 \`mo trust\` 之后才会生效。`,
  changed: (names) =>
    `mo：工作流在你接受之后有改动：${names}。它在对话中仍然生效。在终端运行 \`mo trust\` 可查看差异。`,

  missed: (workflow, steps, delivery) => `mo：已执行 ${delivery}，但漏掉了工作流 ${workflow} 要求先做的 ${steps}。`,
  sentBack: (workflow, steps, delivery) =>
    `mo：已执行 ${delivery}，但漏掉了 ${steps}。工作流 ${workflow} 是严格模式，已让模型补做。`,

  brainHere: "mo：匹配到大脑模式",
  brainInTerminal: (host, command) => `mo：在 ${host} 上，大脑模式要在终端里启动：${command}`,
  runWaiting: (workflow) => `mo：工作流 ${workflow} 正在等你回答。`,
  stepsLeft: (workflow, steps) => `mo：工作流 ${workflow} 还有步骤没做完（${steps}）。可以让它继续，或者取消。`,

  damaged: (path, line, text) => `mo：无法读取 ${path}，已暂停记录。问题在第 ${line} 行：${text}`,
  correct: "请改正这一行。",
  correctOrRun: (command) => `请改正这一行，或运行 \`${command}\`。`,
});

export type Notices = ReturnType<typeof NOTICES>;
