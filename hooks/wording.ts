// All that the hooks say to the user. What they say to the model is in English, beside the code that says it.
import { plural } from "../lib/text/columns.ts";
import { wording } from "../lib/text/wording.ts";
import type { Delivery } from "../lib/turns/action_kinds.ts";

const DONE = { commit: "Committed", push: "Pushed", merge: "Merged", release: "Released", deploy: "Deployed" };
const DONE_IN_CHINESE = { commit: "已提交", push: "已推送", merge: "已合并", release: "已发布", deploy: "已部署" };

export const NOTICES = wording({
  noted: "noted what you just did",
  repeated: (count: number) => `you have done this ${count} times`,
  announcement: (news: string, family: string, id: number, shape: string, isPlain: boolean) =>
    `mo: ${news}: ${family} (routine ${id})\n  ${shape}\n` +
    '  Type "mo show" to preview it as a workflow, "mo yes" to save it, or "mo no" to decline.' +
    (isPlain ? '\n  For a fuller draft written by a model, type "mo learn". It asks before sending anything.' : ""),
  waiting: (count: number) =>
    `mo: ${
      count > 1 ? `${count} kinds of request keep` : "one kind of request keeps"
    } coming back, a little different ` +
    'each time. Type "mo learn" to have a model look for routines. It asks before sending anything.',
  learn: {
    question: (requests: number, kilobytes: number, tokens: string, host: string) =>
      "mo: have a model find your rules and routines in this project? This sends a summary of " +
      `${plural(requests, "request")} (${kilobytes} KB, about ${tokens} tokens) to ${host}, ` +
      "in one call on your own account.\n" +
      '  Type "mo yes" or "mo no". In a terminal, `mo learn --dry-run` shows exactly what would be sent.',
    started: "mo: learning in the background, which takes a few minutes. You can keep working. " +
      'The results will appear after a later reply, or when you type "mo learn".',
    declined: "mo: Nothing was sent.",
    underWay: "mo: `mo learn` is still running. You will be told what it finds.",
    noTurns: "mo: Nothing to learn from yet. Run `mo review` in a terminal to read this project's past conversations.",
    noHost: "mo: Cannot learn: neither claude nor codex is on PATH here. Run `mo learn` in a terminal that has one.",
  },
  lesson: {
    found: (isAutomatic: boolean) =>
      `mo: ${isAutomatic ? "auto_learn" : "`mo learn`"} has read this project's history.`,
    nothing: "mo: `mo learn` found no new rule or routine.",
    routine: (id: number, name: string, description: string) => `  ${id}  ${name}: ${description}`,
    better: (workflow: string) => `a better version of "${workflow}"`,
    newRules: (workflow: string) =>
      `  New rules for the workflow "${workflow}": run \`mo review\` in a terminal to see them.`,
    decide: (id: number) =>
      `  Type "mo show ${id}" to preview a workflow, "mo yes ${id}" to save it, or "mo no ${id}".`,
    moreRules: (count: number) => `  "mo rules --proposed" shows ${count} more.`,
    mention: "  To do this automatically, at most once a day, run `mo config set auto_learn true` in a terminal.",
    failed: (cause: string) => `mo: \`mo learn\` failed, and changed nothing: ${cause}`,
    stopped: '  It has failed twice, so auto_learn has stopped. It starts again once "mo learn" succeeds.',
  },

  decide: (id: number) => `Type "mo yes ${id}" to save it, or "mo no ${id}" to decline.`,
  saved: (name: string, path: string) =>
    `mo: saved the workflow ${name} as ${path}\nThe model gets it the next time you ask for this. Edit the file as you like.`,
  declined: (id: number) => `mo: declined routine ${id}. If you keep repeating it, mo will ask once more.`,
  unseenDraft: "mo: Nothing was changed, since you have not seen this version of the draft.",
  keptAsIs: (name: string) => `mo: the workflow "${name}" stays as it is.`,
  silenced: (id: number) =>
    `mo: declined routine ${id} again, so mo will stop asking. To undo that, run \`mo routines restore ${id}\`.`,
  nonePending:
    'mo: No routine or rule is waiting for an answer in this project. Type "mo remember" to keep what you just did.',
  notShown:
    "mo: Nothing was changed, since there was no question to answer in this conversation. This is waiting for you:",
  severalPending: (example: string, list: string) => `mo: These are waiting. Say which, as in "${example}":\n${list}`,
  keepRule: (rule: string) =>
    `mo: keep this as a rule for every conversation in this project?\n  ${rule}\n` +
    '  Type "mo yes" or "mo no". To reword it, type "mo remember" followed by your own words.',
  keepRules: (list: string, id: string) =>
    `mo: keep these as rules for every conversation in this project?\n${list}\n` +
    `  Type "mo yes" for all of them, "mo yes ${id}" for one, or "mo no".`,
  ruleAlone: 'mo: Nothing was saved, since other text follows the rule. Send "mo remember" and the rule on their own.',
  flagOfRemember: 'mo: Nothing was saved: that flag is for "mo remember", and "mo rule" changes one workflow.',
  onlyThisWorkflow:
    'It applies only to that workflow. For every conversation, type "mo remember" followed by the rule.',
  rulesUsage: 'mo: Type "mo rules", "mo rules --proposed", "mo rules accept|decline|remove|restore ID" or ' +
    '"mo rules move ID --global|--shared|--private". `mo rules edit` needs a terminal.',
  unapproved: "Type /hooks and approve mo's new hooks. Until then, subagents get no rules and checks stop nothing.",
  workflows: (table: string) => `mo: the workflows in this project\n${table}`,
  notRecording: "mo: Nothing to remember: recording is off here. `mo status` says why.",
  noTranscript:
    'mo: Nothing to remember: mo found no earlier request in this conversation. Do the task first, then type "mo remember".',
  noWork: "mo: Nothing to remember: your last request was not recorded, was not a task, or already used a workflow. " +
    'Do the task first, then type "mo remember".',
  alreadyWorkflow: (name: string) => `mo: That routine is already the workflow "${name}"`,
  notTrusted: (name: string) =>
    `mo: Cannot use "${name}": it is not trusted. Read it, then run \`mo trust\` in a terminal.`,
  says: (text: string) => `mo: ${text}`,
  failed: (cause: string) => `mo: ${cause}`,

  using: (name: string) => `mo: using the workflow ${name}`,
  matched: (name: string) => `mo: this matches the workflow ${name}`,
  takenUp: (name: string) => `mo: the model chose the workflow ${name}`,
  broken: (path: string, detail: string) => `mo: skipping ${path}: ${detail} (see \`mo validate\`)`,
  untrusted: (names: string) =>
    `mo: this project has workflows that you have not trusted (${names}). They stay off until you run \`mo trust\`.`,
  changed: (names: string) =>
    `mo: this project has workflows that changed since you accepted them (${names}). They still apply here. ` +
    "Run `mo trust` in a terminal to see the changes.",

  step: (id: string) => `the step "${id}"`,
  missed: (workflow: string, steps: string[], delivery: Delivery) =>
    `mo: ${DONE[delivery]} without running ${steps.join(" and ")}, which the workflow "${workflow}" requires.`,
  sentBack: "The model was told to do that now.",
  overFailure: (workflow: string, steps: string[], delivery: Delivery) =>
    `mo: ${DONE[delivery]} although ${steps.join(" and ")} failed. The workflow "${workflow}" requires a pass first.`,
  checks: {
    rule: (text: string) => `Your rule: ${text}`,
    steps: (workflow: string, steps: string) => `The workflow "${workflow}" requires ${steps} first.`,
    stopped: (call: string, why: string) => `mo: stopped \`${call}\`. ${why}`,
    asking: (call: string, why: string) => `mo stopped \`${call}\`, and the model is trying again. ${why}`,
    overridden: (call: string, why: string) =>
      `mo: allowed \`${call}\` for this request, since you have replied. ${why}`,
    sentBack: (needs: string, why: string) => `mo: told the model to run ${needs} before it finishes. ${why}`,
    unmet: (needs: string, why: string) => `mo: the turn ended without ${needs}. ${why}`,
  },
  enforceInTerminal: (command: string) =>
    `mo: Nothing was changed. Run \`${command}\` in a terminal. It first shows what the check would have stopped.`,

  brainHere: "mo: this asks for a brain run",
  brainInTerminal: (host: string, command: string) => `mo: on ${host} a brain run is started in a terminal: ${command}`,
  runWaiting: (workflow: string) => `mo: the workflow "${workflow}" is waiting for your answer.`,
  stepsLeft: (workflow: string, steps: string) =>
    `mo: the workflow "${workflow}" has steps left (${steps}). Say whether to continue or cancel it.`,

  damaged: (path: string, line: number, text: string) =>
    `mo: recording is paused until ${path} can be read. The problem is at line ${line}: ${text}`,
  correct: "Correct that line.",
  correctOrRun: (command: string) => `Correct that line, or run \`${command}\`.`,
}, {
  noted: "已记下你刚才做的事",
  repeated: (count) => `这件事你已经做了 ${count} 次`,
  announcement: (news, family, id, shape, isPlain) =>
    `mo：${news}：${family}（重复任务 ${id}）\n  ${shape}\n  输入 "mo show" 预览工作流，"mo yes" 保存，"mo no" 拒绝。` +
    (isPlain ? '\n  输入 "mo learn" 可以让模型写出更完整的草稿，发送内容前会先问你。' : ""),
  waiting: (count) =>
    `mo：有 ${count} 类请求反复出现，但每次都不太一样。输入 "mo learn" 可以让模型从中找出重复任务，发送内容前会先问你。`,
  learn: {
    question: (requests, kilobytes, tokens, host) =>
      `mo：要让模型从本项目里找出你的规则和重复任务吗？这会把 ${requests} 条请求的摘要（${kilobytes} KB，约 ${tokens} 个 token）` +
      `发给 ${host}，用你自己的账号调用一次。\n  输入 "mo yes" 或 "mo no"。在终端运行 \`mo learn --dry-run\` 可以查看要发送的全部内容。`,
    started:
      'mo：正在后台学习，需要几分钟。你可以继续工作，结果会显示在之后的某次回复后面，也可以再输入 "mo learn" 查看。',
    declined: "mo：没有发送任何内容。",
    underWay: "mo：`mo learn` 还在进行中，有结果时会告诉你。",
    noTurns: "mo：还没有可学习的内容。请在终端运行 `mo review`，读取本项目以前的对话。",
    noHost: "mo：无法学习：这里的 PATH 上既没有 claude 也没有 codex。请在装有其中之一的终端里运行 `mo learn`。",
  },
  lesson: {
    found: (isAutomatic) => `mo：${isAutomatic ? "auto_learn" : "`mo learn`"} 已读完本项目的历史。`,
    nothing: "mo：`mo learn` 没有找到新的规则或重复任务。",
    routine: (id, name, description) => `  ${id}  ${name}：${description}`,
    better: (workflow) => `${workflow} 的改进版`,
    newRules: (workflow) => `  工作流 ${workflow} 有新的规则：在终端运行 \`mo review\` 查看。`,
    decide: (id) => `  输入 "mo show ${id}" 预览工作流，"mo yes ${id}" 保存，"mo no ${id}" 拒绝。`,
    moreRules: (count) => `  输入 "mo rules --proposed" 查看另外 ${count} 条。`,
    mention: "  在终端运行 `mo config set auto_learn true`，mo 就会自动做这件事，每天最多一次。",
    failed: (cause) => `mo：\`mo learn\` 失败了，没有做任何改动：${cause}`,
    stopped: '  已连续失败两次，auto_learn 已停止。"mo learn" 成功一次之后它会恢复。',
  },

  decide: (id: number) => `输入 "mo yes ${id}" 保存，或 "mo no ${id}" 拒绝。`,
  saved: (name: string, path: string) =>
    `mo：已保存工作流 ${name}：${path}\n下次你提出同类请求时，模型会自动收到它。文件可以随意修改。`,
  declined: (id: number) => `mo：已拒绝重复任务 ${id}。如果你之后还经常这样做，mo 会再问一次。`,
  unseenDraft: "mo：你还没有看过这一版草稿，所以没有做任何改动。",
  keptAsIs: (name) => `mo：工作流 ${name} 保持不变。`,
  silenced: (id: number) => `mo：已再次拒绝重复任务 ${id}，以后不再提示。可用 \`mo routines restore ${id}\` 恢复。`,
  nonePending: 'mo：本项目没有待确认的重复任务或规则。输入 "mo remember" 可以记下刚才做的事。',
  notShown: "mo：这次对话里没有待回答的问题，所以没有做任何改动。待确认的是：",
  severalPending: (example, list) => `mo：以下内容待确认。请指明编号，例如 "${example}"：\n${list}`,
  keepRule: (rule) =>
    `mo：要把它存为规则，用于本项目的每次对话吗？\n  ${rule}\n  输入 "mo yes" 或 "mo no"，也可以在 "mo remember" 后面写上你自己的说法。`,
  keepRules: (list, id) =>
    `mo：要把这些存为规则，用于本项目的每次对话吗？\n${list}\n  输入 "mo yes" 全部保存，"mo yes ${id}" 只存一条，"mo no" 拒绝。`,
  ruleAlone: 'mo：规则后面还有别的内容，所以没有保存。请把 "mo remember" 和规则单独发送。',
  flagOfRemember: 'mo：没有保存：这个选项属于 "mo remember"，而 "mo rule" 只改动一个工作流。',
  onlyThisWorkflow: '它只在这个工作流里生效。要用于每次对话，请用 "mo remember" 加上规则。',
  rulesUsage: 'mo：可以输入 "mo rules"、"mo rules --proposed"、"mo rules accept|decline|remove|restore ID" 或 ' +
    '"mo rules move ID --global|--shared|--private"。`mo rules edit` 要在终端运行。',
  unapproved: "请输入 /hooks 并批准 mo 的新钩子。在此之前，子代理收不到规则，检查也不会生效。",
  workflows: (table) => `mo：本项目的工作流\n${table}`,
  notRecording: "mo：没有可记的内容：这里已停止记录。`mo status` 会说明原因。",
  noTranscript: 'mo：没有可记的内容：这次对话里没有找到之前的请求。请先完成任务，再输入 "mo remember"。',
  noWork:
    'mo：没有可记的内容：上一条请求没有被记录、不是一项任务，或者已经用了工作流。请先完成任务，再输入 "mo remember"。',
  alreadyWorkflow: (name) => `mo：这个重复任务已经保存为工作流 ${name}。`,
  notTrusted: (name) => `mo：无法使用 ${name}：尚未信任。请先阅读，再在终端运行 \`mo trust\`。`,
  says: (text) => `mo：${text}`,
  failed: (cause) => `mo：没能完成：${cause}`,

  using: (name) => `mo：使用工作流 ${name}`,
  matched: (name) => `mo：匹配到工作流 ${name}`,
  takenUp: (name) => `mo：模型选用了工作流 ${name}`,
  broken: (path, detail) => `mo：已跳过 ${path}：${detail}（详见 \`mo validate\`）`,
  untrusted: (names) => `mo：本项目带有尚未信任的工作流（${names}）。在终端运行 \`mo trust\` 之后才会生效。`,
  changed: (names) =>
    `mo：工作流在你接受之后有改动：${names}。它在对话中仍然生效。在终端运行 \`mo trust\` 可查看差异。`,

  step: (id) => `步骤 ${id}`,
  missed: (workflow, steps, delivery) =>
    `mo：${DONE_IN_CHINESE[delivery]}，但没有按工作流 ${workflow} 的要求先运行 ${steps.join("、")}。`,
  sentBack: "已让模型补做。",
  overFailure: (workflow, steps, delivery) =>
    `mo：${DONE_IN_CHINESE[delivery]}，但工作流 ${workflow} 要求先运行的 ${steps.join("、")} 没有通过。`,
  checks: {
    rule: (text) => `你的规则：${text}`,
    steps: (workflow, steps) => `工作流 ${workflow} 要求先运行 ${steps}。`,
    stopped: (call, why) => `mo：已拦下 \`${call}\`。${why}`,
    asking: (call, why) => `mo 拦下过 \`${call}\`，模型又试了一次。${why}`,
    overridden: (call, why) => `mo：你已答复，这次请求中放行 \`${call}\`。${why}`,
    sentBack: (needs, why) => `mo：已让模型补做 ${needs}。${why}`,
    unmet: (needs, why) => `mo：本轮结束时还没有运行 ${needs}。${why}`,
  },
  enforceInTerminal: (command) => `mo：没有做任何改动。请在终端运行 \`${command}\`，它会先列出这项检查本会拦下的调用。`,

  brainHere: "mo：匹配到大脑模式",
  brainInTerminal: (host, command) => `mo：在 ${host} 上，大脑模式要在终端里启动：${command}`,
  runWaiting: (workflow) => `mo：工作流 ${workflow} 正在等你回答。`,
  stepsLeft: (workflow, steps) => `mo：工作流 ${workflow} 还有步骤没做完（${steps}）。可以让它继续，或者取消。`,

  damaged: (path, line, text) => `mo：无法读取 ${path}，已暂停记录。问题在第 ${line} 行：${text}`,
  correct: "请改正这一行。",
  correctOrRun: (command) => `请改正这一行，或运行 \`${command}\`。`,
});

export type Notices = ReturnType<typeof NOTICES>;
