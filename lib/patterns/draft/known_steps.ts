// The wording of steps for the actions that routines most often have.

export type Wording = [summary: string, prompt: string];

export type KnownStep = [action: RegExp, id: string, en: Wording, zh: Wording];

const KNOWN_STEPS: KnownStep[] = [
  [/^Read$/, "read", [
    "read what is involved",
    "Read the files involved, and work out what has to be done. Change nothing yet.",
  ], ["阅读相关内容", "阅读相关文件，弄清楚要做什么。这一步不要改动。"]],
  [/^Gather$/, "gather", [
    "gather the facts",
    "Look up what the request needs, and say what you found. Change nothing yet.",
  ], ["收集信息", "查询请求所需的信息，并说明结果。这一步不要改动。"]],
  [/^Status$/, "inspect", [
    "see what has changed",
    "Look at the current branch and what has changed on it. Change nothing yet.",
  ], ["查看改动", "查看当前分支和其中的改动。这一步不要改动。"]],
  [/^Explore$|^Agent\(.*(?:analy[sz]|locat|explor).*\)$/i, "explore", [
    "find the related code",
    "Find the code that this request concerns, with its callers. Report paths, line numbers and what each part does.",
  ], ["查找相关代码", "找出与这个请求有关的代码及其调用方，报告路径、行号和各部分的作用。"]],
  [/^Edit$/, "edit", [
    "make the change",
    "Make the change that the request calls for, and no other. Follow the style of the code around it.",
  ], ["完成修改", "按请求完成修改，不做无关改动，并沿用周围代码的风格。"]],
  [/^Delete$/, "delete", [
    "delete what is no longer needed",
    "Delete the files that the request names. If it sets a condition, check that first.",
  ], ["删除不再需要的文件", "删除请求所指的文件。如果请求带有条件，先确认条件成立。"]],
  [/^Run$/, "run", ["run the commands", "Run the commands that the request needs, and report what they showed."], [
    "运行命令",
    "运行这个请求所需的命令，并报告结果。",
  ]],
  [/^Agent\(.*(?:review|audit).*\)$/i, "review", [
    "have it reviewed",
    "Review the work done for this request. Report each fault with its file and line, the worst first.",
  ], ["审查", "审查为这个请求所做的工作，按严重程度列出问题及其文件和行号。"]],
  [/^git commit$/, "commit", [
    "commit",
    "Stage only the changes that belong to this work, and commit them. Write the message from the diff, in the style of recent commits.",
  ], ["提交", "只暂存属于这项工作的改动并提交。提交信息根据 diff 撰写，沿用近期提交的风格。"]],
  [/^git push$/, "push", [
    "push",
    "Unless the request asks only for a commit, push the current branch, setting its upstream if it has none. If the push is rejected, stop and say why.",
  ], ["推送", "除非请求只要求提交，否则推送当前分支；没有上游分支时一并设置。如果被拒绝，停下并说明原因。"]],
  [/^git fetch$/, "fetch", ["fetch", "Bring in the remote's latest commits."], [
    "拉取",
    "获取远端的最新提交。",
  ]],
  [/^git rebase$/, "sync", [
    "bring the branch up to date",
    "Bring in the branch that the request names, or else the base branch. Resolve each conflict so that both sides' intent survives.",
  ], ["同步分支", "合入请求所指的分支，未指明时用基准分支。解决冲突时保留双方的意图。"]],
  [/^git branch$/, "branch", ["name the branch", "Make sure the work is on a branch whose name describes it."], [
    "准备分支",
    "确保这项工作位于名称贴切的分支上。",
  ]],
  [/^git checkout$/, "switch", [
    "switch branch",
    "Switch to the branch that the request needs. Lose no uncommitted work.",
  ], ["切换分支", "切换到请求所需的分支，不要丢失未提交的改动。"]],
  [/^git branch -d$/, "delete_branch", [
    "delete finished branches",
    "Delete the branches that the request names, once you have checked that their work is merged.",
  ], ["删除已完成的分支", "确认改动已合并后，删除请求所指的分支。"]],
  [/^(?:gh pr|glab mr) create$/, "open_pr", [
    "open a pull request",
    "Open a pull request for the current branch, with a title and description written from its commits. Report its link.",
  ], ["创建 PR", "为当前分支创建 PR，根据其提交撰写标题和说明，并给出链接。"]],
  [/^(?:gh pr|glab mr) merge$/, "merge_pr", [
    "merge the pull request",
    "Merge the pull request only if its checks have passed and it has no conflicts.",
  ], ["合并 PR", "仅在检查通过且没有冲突时合并该 PR。"]],
  [/^gh (?:run \w+|pr checks)$/, "check_ci", [
    "look at CI",
    "Get the result of the CI run. For any job that failed, read its log and find the first real error.",
  ], ["查看 CI", "查看 CI 的运行结果。对失败的任务，阅读日志并找出第一个真正的错误。"]],
  [/^(?:gh pr|glab mr) (?:view|list|diff|status)$/, "read_pr", [
    "read the pull request",
    "Read the pull request: its state, description and comments.",
  ], ["查看 PR", "查看该 PR 的状态、说明和评论。"]],
  [/^gh api$/, "call_github", ["query GitHub", "Use the GitHub API to fetch, or post, what the request asks for."], [
    "调用 GitHub",
    "通过 GitHub API 获取或提交请求所需的内容。",
  ]],
  [/^install$/, "install", ["install dependencies", "Install the dependencies."], ["安装依赖", "安装依赖。"]],
  [/^(?:release|deploy)$/, "release", [
    "release",
    "Run the release. If any part fails, stop and report it; do not retry a step that publishes.",
  ], ["发布", "执行发布。任何环节失败都停下并报告，不要重试对外发布的步骤。"]],
];

export function knownStep(action: string): KnownStep | undefined {
  return KNOWN_STEPS.find(([pattern]) => pattern.test(action));
}
