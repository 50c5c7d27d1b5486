// What mo itself writes in a draft and about it.
import { plural } from "../text/columns.ts";
import { wording } from "../text/wording.ts";

export const TEXT = wording({
  note: (turns: number) => `Learned by mo from ${plural(turns, "request")}. Edit it as you like.`,
  description: (trigger: string, steps: string) => `On "${trigger}": ${steps}`,
  descriptionByExamples: (steps: string) => `For any task of the same kind as its examples: ${steps}`,
  steps: {
    commit: "Commit the changes.",
    push: "Push the branch.",
    fetch: "Fetch from the remote.",
    pull: "Pull the latest commits.",
    rebase: "Rebase the branch.",
    merge: "Merge the branch in.",
    branch: "Make a branch, unless this work already has one.",
    switch: "Switch branch.",
    delete_branch: "Delete the branch whose work is merged.",
    open_pr: "Open the pull request.",
    merge_pr: "Merge the pull request.",
    check_ci: "See how CI ends.",
    install: "Install the dependencies.",
    test: "Run the tests for what changed.",
    lint: "Run the linter.",
    format: "Run the formatter.",
    typecheck: "Run the type check.",
    check: "Run the project's checks.",
    build: "Build it.",
    explore: "Find the code that this request concerns.",
    review: "Review the changes made for this request.",
  },
  delegate: "Work on this request.",
  share: (nth: number, of: number) =>
    `${of} agents work at once: split the request into ${of} aspects, and take number ${nth}.`,
  useSkill: (name: string) => `Use the ${name} skill.`,
  use: (name: string) => `Use ${name}.`,
  failsHere: (form: string, error: string, instead: string) =>
    `\`${form}\` fails here (${error}).${instead ? ` Use \`${instead}\`.` : ""}`,

  reasons: {
    scripted: "a script sends this prompt",
    mixed: "its requests are not for one and the same thing, so it waits for `mo learn`",
    broad: "its steps differed from one time to the next, so it waits for `mo learn`",
    empty: "a workflow would hold nothing that a model does not already know",
  },
  sameAs: (id: number) => `routine ${id} is the same request`,

  title: (id: number, name: string, count: number) => `Routine ${id}: ${name}, done ${plural(count, "time")}`,
  notProposed: (reason: string) => `mo does not propose it by itself: ${reason}.`,
  earlier: (count: number) => `and ${count} earlier`,
  rules: "Rules",
  basis: {
    repeated: (times: number) => `said ${times} times`,
    standing: (times: number) => times > 1 ? `a standing order, said ${times} times` : "a standing order, said once",
    correction: () => "a correction, said once",
    remark: () => "said once, so left out unless you tick it",
  },
  switchesCheckOff: "Warning: this switches a check off every time. It may have been meant to get past one failure.",
  stepsTitle: "Steps",
  file: (path: string) => `It would be written to ${path}`,
  change: (path: string) => `It is saved already, and this would change ${path}`,
  matched: (own: number, all: number, others: number) =>
    `It would have matched ${own} of these ${all} requests, and ${others || "none"} of your others` +
    (others ? ":" : "."),
  overlap: (name: string, count: number, isStarter: boolean) =>
    `${count} of these requests already match "${name}", ` +
    (isStarter ? "a built-in workflow. Yours would come first." : "a workflow of yours."),

  youSaid: (date: string, words: string) => `You said on ${date}: "${words}"`,
  asked: (count: number, date: string, words: string) =>
    `You asked ${plural(count, "time")}, as on ${date}: "${words}"`,
  replaces: (name: string) => `This is a model's version of your workflow ${name}, and would replace it.`,
  comesBack: (triggers: string[]) => `It comes back when you say ${triggers.map((text) => `"${text}"`).join(" or ")}`,
  ifAsked: "If asked: ",
  noRoom: (rules: number, steps: number) =>
    `… and ${
      [rules > 0 && plural(rules, "more rule"), steps > 0 && plural(steps, "more step")].filter(Boolean).join(" and ")
    }`,
  matchesSome: (matched: number, all: number) =>
    `Its words match ${matched} of your ${all} requests. For the rest, the model must pick it from a list.`,
  alsoMatches: (count: number, words: string) =>
    `It also matches ${plural(count, "request")} for other work, such as "${words}"`,
}, {
  note: (turns) => `mo 从 ${turns} 次请求中学到的工作流，可以随意修改。`,
  description: (trigger, steps) => `收到「${trigger}」时：${steps}`,
  descriptionByExamples: (steps) => `用于与示例同类的任务：${steps}`,
  steps: {
    commit: "提交改动。",
    push: "推送分支。",
    fetch: "获取远端的提交。",
    pull: "拉取最新的提交。",
    rebase: "对分支做 rebase。",
    merge: "合入分支。",
    branch: "如果这项工作还没有分支，就建一个。",
    switch: "切换分支。",
    delete_branch: "删除已合并的分支。",
    open_pr: "创建 PR。",
    merge_pr: "合并 PR。",
    check_ci: "查看 CI 的结果。",
    install: "安装依赖。",
    test: "运行与改动有关的测试。",
    lint: "运行 lint。",
    format: "运行格式化。",
    typecheck: "运行类型检查。",
    check: "运行项目检查。",
    build: "构建。",
    explore: "找出与这个请求有关的代码。",
    review: "审查为这个请求所做的改动。",
  },
  delegate: "处理这个请求。",
  share: (nth, of) => `共有 ${of} 个 agent 同时进行：把请求分成 ${of} 个方面，你负责第 ${nth} 个。`,
  useSkill: (name) => `使用 ${name} skill。`,
  use: (name) => `使用 ${name}。`,
  failsHere: (form, error, instead) =>
    `\`${form}\` 在这里会失败（${error}）。${instead ? `请改用 \`${instead}\`。` : ""}`,

  reasons: {
    scripted: "这条提示由脚本发送",
    mixed: "这些请求不是同一件事，留给 `mo learn` 处理",
    broad: "这几次的步骤不一样，留给 `mo learn` 处理",
    empty: "写成工作流也只有模型本来就知道的内容",
  },
  sameAs: (id) => `与重复任务 ${id} 是同一种请求`,

  title: (id, name, count) => `重复任务 ${id}：${name}，做过 ${count} 次`,
  notProposed: (reason) => `mo 不会主动提议它：${reason}。`,
  earlier: (count) => `以及更早的 ${count} 次`,
  rules: "规则",
  basis: {
    repeated: (times) => `说过 ${times} 次`,
    standing: (times) => `长期要求，说过 ${times} 次`,
    correction: () => "一次纠正，只说过一次",
    remark: () => "只说过一次，不勾选就不写入",
  },
  switchesCheckOff: "注意：这会每次都关掉一项检查，而当时可能只是为了绕过一次失败。",
  stepsTitle: "步骤",
  file: (path) => `将写入 ${path}`,
  change: (path) => `它已经保存过，将这样改动 ${path}`,
  matched: (own, all, others) =>
    `这 ${all} 条请求中有 ${own} 条会匹配；你的其他请求中有 ${others} 条会匹配${others ? "：" : "。"}`,
  overlap: (name, count, isStarter) =>
    `其中 ${count} 条请求已能匹配 "${name}"（${isStarter ? "内置工作流，你的会优先" : "你已有的工作流"}）。`,

  youSaid: (date, words) => `你在 ${date} 说过：「${words}」`,
  asked: (count, date, words) => `你要求过 ${count} 次，例如 ${date}：「${words}」`,
  replaces: (name) => `这是模型为工作流 ${name} 写的新版本，保存后会替换原来的。`,
  comesBack: (triggers) => `你说${triggers.map((text) => `「${text}」`).join("或")}时，它就会出现`,
  ifAsked: "仅在要求时：",
  noRoom: (rules, steps) => `……还有${rules > 0 ? ` ${rules} 条规则` : ""}${steps > 0 ? ` ${steps} 个步骤` : ""}`,
  matchesSome: (matched, all) => `你的 ${all} 条请求中，有 ${matched} 条能按措辞匹配；其余的要靠模型从列表里选。`,
  alsoMatches: (count, words) => `另有 ${count} 条别的请求也会匹配它：「${words}」`,
});

/** The steps, as a plain draft's description names them. */
export function stepList(ids: string[]): string {
  return [...new Set(ids)].join(", ").replaceAll("_", " ");
}
