// All that the hooks say to the user. What they say to the model is in English, beside the code that says it.
import { plural } from "../lib/text/columns.ts";
import { wording } from "../lib/text/wording.ts";

export const NOTICES = wording({
  noted: "noted this routine",
  repeated: (count: number) => `you have done this ${count} times`,
  announcement: (news: string, family: string, id: number, shape: string, isPlain: boolean) =>
    `mo: ${news}: ${family} (pattern ${id})\n  ${shape}\n` +
    '  Type "mo show" to preview it as a workflow, "mo yes" to save it, or "mo no".' +
    (isPlain ? '\n  "mo learn" has a model write a fuller draft. It asks first.' : ""),
  waiting: (count: number) =>
    `mo: ${count > 1 ? `${count} kinds of request keep` : "one kind of request keeps"} coming back, too varied for ` +
    'mo to write down by itself. Type "mo learn" to have a model look. It asks first.',
  learn: {
    question: (turns: number, kilobytes: number, tokens: string, host: string) =>
      `mo: have a model find your rules and routines in this project? This sends a digest of ${
        plural(turns, "turn")
      } ` +
      `(${kilobytes} KB, about ${tokens} tokens) to ${host}, in one call on your own login.\n` +
      '  Type "mo yes" or "mo no". In a terminal, `mo learn --dry-run` shows every byte.',
    started:
      'mo: learning in the background, which takes a few minutes. Carry on: the end of a later turn, or "mo learn", ' +
      "will say what it found.",
    declined: "mo: Nothing was sent.",
    underWay: "mo: `mo learn` is still at work. It will say what it found.",
    noTurns: "mo: Nothing to learn from: this project has no recorded turns. `mo scan` reads your past conversations.",
    noHost: "mo: Cannot learn: neither claude nor codex is on PATH here. Run `mo learn` in a terminal that has one.",
  },
  lesson: {
    found: (isAutomatic: boolean) =>
      `mo: ${isAutomatic ? "auto_learn" : "`mo learn`"} has read this project's history.`,
    nothing: "mo: `mo learn` found no new rule or routine.",
    routine: (id: number, name: string, description: string) => `  ${id}  ${name}: ${description}`,
    better: (workflow: string) => `a better version of ${workflow}`,
    newRules: (workflow: string) => `  New rules for the workflow ${workflow}: \`mo review\` in a terminal shows them.`,
    decide: (id: number) =>
      `  Type "mo show ${id}" to preview a workflow, "mo yes ${id}" to save it, or "mo no ${id}".`,
    moreRules: (count: number) => `  "mo rules --proposed" shows ${count} more.`,
    mention: "  In a terminal, `mo config set auto_learn true` has mo do this by itself, at most once a day.",
    failed: (cause: string) => `mo: \`mo learn\` failed, and changed nothing: ${cause}`,
    stopped: '  That is twice, so auto_learn has stopped. It starts again once "mo learn" has worked.',
  },

  decide: (id: number) => `Type "mo yes ${id}" to save it, or "mo no ${id}" to decline.`,
  saved: (name: string, path: string) =>
    `mo: saved the workflow ${name} as ${path}\nIt will be offered when you next ask for this. Edit the file as you like.`,
  declined: (id: number) => `mo: declined pattern ${id}. It starts counting again from nothing.`,
  unseenDraft: "mo: Nothing was changed, since you have not seen this version of the draft.",
  keptAsIs: (name: string) => `mo: the workflow ${name} stays as it is.`,
  silenced: (id: number) =>
    `mo: declined pattern ${id} again, so it will stay silent. \`mo patterns restore ${id}\` brings it back.`,
  nonePending:
    'mo: No pattern is ready in this project, and no rule is proposed. Type "mo remember" to keep what you just did.',
  notShown: "mo: Nothing was changed, since no question was open in this conversation. This is waiting:",
  severalPending: (example: string, list: string) => `mo: These are waiting. Say which, as in "${example}":\n${list}`,
  severalReady: (example: string, list: string) =>
    `mo: Several patterns are ready. Say which, as in "${example}":\n${list}`,
  keepRule: (rule: string) =>
    `mo: keep this as a rule for every conversation in this project?\n  ${rule}\n` +
    '  Type "mo yes" or "mo no", or "mo remember" and your own wording.',
  keepRules: (list: string, id: string) =>
    `mo: keep these as rules for every conversation in this project?\n${list}\n` +
    `  Type "mo yes" for all of them, "mo yes ${id}" for one, or "mo no".`,
  ruleAlone:
    'mo: Nothing was saved, since more follows the rule. Send "mo remember" and the rule as a prompt of its own.',
  flagOfRemember: 'mo: Nothing was saved: that flag is for "mo remember", and "mo rule" changes one workflow.',
  onlyThisWorkflow: 'It holds only in that workflow. For every conversation, use "mo remember" and the rule.',
  rulesUsage: 'mo: Type "mo rules", "mo rules --proposed", "mo rules accept|decline|remove|restore ID" or ' +
    '"mo rules move ID --global|--shared|--private". `mo rules edit` needs a terminal.',
  unapproved: "Subagents get no rules and no call is checked, until you type /hooks and approve mo's new hooks.",
  workflows: (table: string) => `mo: the workflows in this project\n${table}`,
  notRecording: "mo: Nothing to remember: recording is off here. `mo status` says why.",
  noTranscript:
    'mo: Nothing to remember: this conversation has no earlier turn on disk. Do the task first, then type "mo remember".',
  noWork: "mo: Nothing to remember: the turn before was exempt, asked for nothing, or followed a workflow. " +
    'Do the task first, then type "mo remember".',
  alreadyWorkflow: (name: string) => `mo: That routine is already the workflow "${name}"`,
  notTrusted: (name: string) =>
    `mo: Cannot use "${name}": it is not trusted. Read it, then run \`mo trust\` in a terminal.`,
  says: (text: string) => `mo: ${text}`,
  failed: (cause: string) => `mo: ${cause}`,

  using: (name: string) => `mo: using the workflow ${name}`,
  matched: (name: string) => `mo: this matches the workflow ${name}`,
  takenUp: (name: string) => `mo: the model took up the workflow ${name}`,
  broken: (path: string, detail: string) => `mo: skipping ${path}: ${detail} (see \`mo validate\`)`,
  untrusted: (names: string) =>
    `mo: this project has workflows that you have not trusted (${names}). They stay off until you run \`mo trust\`.`,
  changed: (names: string) =>
    `mo: changed since you accepted it: ${names}. It stays on here. \`mo trust\` in a terminal shows the difference.`,

  missed: (workflow: string, steps: string, delivery: string) =>
    `mo: ${delivery} went ahead without ${steps}, which the workflow ${workflow} has first.`,
  sentBack: (workflow: string, steps: string, delivery: string) =>
    `mo: ${delivery} went ahead without ${steps}. The workflow ${workflow} is strict, so the model was sent back.`,
  overFailure: (workflow: string, steps: string, delivery: string) =>
    `mo: ${delivery} went ahead although ${steps} had failed, which the workflow ${workflow} has first.`,
  checks: {
    rule: (text: string) => `Your rule: ${text}`,
    steps: (workflow: string, steps: string) => `The workflow ${workflow} requires ${steps} first.`,
    stopped: (call: string, why: string) => `mo: stopped \`${call}\`. ${why}`,
    asking: (call: string, why: string) => `mo stopped \`${call}\`, and the model is trying again. ${why}`,
    overridden: (call: string, why: string) =>
      `mo: let \`${call}\` through for this turn, since you have answered. ${why}`,
    sentBack: (needs: string, why: string) => `mo: sent the model back for ${needs}. ${why}`,
    unmet: (needs: string, why: string) => `mo: the turn ended without ${needs}. ${why}`,
  },
  enforceInTerminal: (command: string) =>
    `mo: Nothing was changed. Run \`${command}\` in a terminal, where it first shows what the check would have stopped.`,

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
  announcement: (news, family, id, shape, isPlain) =>
    `mo：${news}：${family}（模式 ${id}）\n  ${shape}\n  输入 "mo show" 预览工作流，"mo yes" 保存，"mo no" 拒绝。` +
    (isPlain ? '\n  输入 "mo learn" 可以让模型写出更完整的草稿，调用前会先问你。' : ""),
  waiting: (count) =>
    `mo：有 ${count} 类请求反复出现，但每次差别较大，mo 自己写不成工作流。输入 "mo learn" 可以让模型来整理，调用前会先问你。`,
  learn: {
    question: (turns, kilobytes, tokens, host) =>
      `mo：要让模型从本项目里找出你的规则和套路吗？这会把 ${turns} 轮对话的摘要（${kilobytes} KB，约 ${tokens} 个 token）` +
      `发给 ${host}，用你自己的账号调用一次。\n  输入 "mo yes" 或 "mo no"。在终端运行 \`mo learn --dry-run\` 可以看到全部内容。`,
    started:
      'mo：正在后台学习，需要几分钟。你可以继续工作，之后某一轮结束时会告诉你结果，也可以再输入 "mo learn" 查看。',
    declined: "mo：没有发送任何内容。",
    underWay: "mo：`mo learn` 还在进行中，有结果时会告诉你。",
    noTurns: "mo：没有可学习的内容：本项目还没有记录。`mo scan` 可以读取以前的对话。",
    noHost: "mo：无法学习：这里的 PATH 上既没有 claude 也没有 codex。请在装有其中之一的终端里运行 `mo learn`。",
  },
  lesson: {
    found: (isAutomatic) => `mo：${isAutomatic ? "auto_learn" : "`mo learn`"} 已读完本项目的历史。`,
    nothing: "mo：`mo learn` 没有找到新的规则或套路。",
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
    `mo：已保存工作流 ${name}：${path}\n下次提出同类请求时会自动匹配。文件可以随意修改。`,
  declined: (id: number) => `mo：已拒绝模式 ${id}，将从零重新计数。`,
  unseenDraft: "mo：你还没有看过这一版草稿，所以没有做任何改动。",
  keptAsIs: (name) => `mo：工作流 ${name} 保持不变。`,
  silenced: (id: number) => `mo：再次拒绝了模式 ${id}，以后不再提示。可用 \`mo patterns restore ${id}\` 恢复。`,
  nonePending: 'mo：本项目还没有可保存的模式，也没有待确认的规则。输入 "mo remember" 可以记下刚才做的事。',
  notShown: "mo：这次对话里没有待回答的问题，所以没有做任何改动。待确认的是：",
  severalPending: (example, list) => `mo：以下内容待确认。请指明编号，例如 "${example}"：\n${list}`,
  severalReady: (example, list) => `mo：有多个模式可选。请指明编号，例如 "${example}"：\n${list}`,
  keepRule: (rule) =>
    `mo：要把它存为规则，用于本项目的每次对话吗？\n  ${rule}\n  输入 "mo yes" 或 "mo no"，也可以在 "mo remember" 后面写上你自己的说法。`,
  keepRules: (list, id) =>
    `mo：要把这些存为规则，用于本项目的每次对话吗？\n${list}\n  输入 "mo yes" 全部保存，"mo yes ${id}" 只存一条，"mo no" 拒绝。`,
  ruleAlone: 'mo：规则后面还有别的内容，所以没有保存。请把 "mo remember" 和规则单独发送。',
  flagOfRemember: 'mo：没有保存：这个选项属于 "mo remember"，而 "mo rule" 只改动一个工作流。',
  onlyThisWorkflow: '它只在这个工作流里生效。要用于每次对话，请用 "mo remember" 加上规则。',
  rulesUsage: 'mo：可以输入 "mo rules"、"mo rules --proposed"、"mo rules accept|decline|remove|restore ID" 或 ' +
    '"mo rules move ID --global|--shared|--private"。`mo rules edit` 要在终端运行。',
  unapproved: "在你输入 /hooks 并批准 mo 的新钩子之前，子代理收不到这些规则，调用也不会被检查。",
  workflows: (table) => `mo：本项目的工作流\n${table}`,
  notRecording: "mo：没有可记的内容：这里已停止记录。`mo status` 会说明原因。",
  noTranscript: 'mo：没有可记的内容：磁盘上还没有这次对话的记录。请先完成任务，再输入 "mo remember"。',
  noWork: 'mo：没有可记的内容：上一轮已被跳过、没有提出要求，或者是按工作流做的。请先完成任务，再输入 "mo remember"。',
  alreadyWorkflow: (name) => `mo：这个套路已经是工作流 ${name}。`,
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

  missed: (workflow, steps, delivery) => `mo：已执行 ${delivery}，但漏掉了工作流 ${workflow} 要求先做的 ${steps}。`,
  sentBack: (workflow, steps, delivery) =>
    `mo：已执行 ${delivery}，但漏掉了 ${steps}。工作流 ${workflow} 是严格模式，已让模型补做。`,
  overFailure: (workflow, steps, delivery) =>
    `mo：已执行 ${delivery}，但工作流 ${workflow} 要求先做的 ${steps} 没有通过。`,
  checks: {
    rule: (text) => `你的规则：${text}`,
    steps: (workflow, steps) => `工作流 ${workflow} 要求先运行 ${steps}。`,
    stopped: (call, why) => `mo：已拦下 \`${call}\`。${why}`,
    asking: (call, why) => `mo 拦下过 \`${call}\`，模型又试了一次。${why}`,
    overridden: (call, why) => `mo：你已答复，本轮放行 \`${call}\`。${why}`,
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
