version: 1
name: code-review
description: Inspect a diff for correctness and vulnerabilities, with ranked findings
triggers:
  - code review
  - review my changes
  - review the diff
  - review pull request
  - review PR
  - 代码审查
  - 审查代码
  - 代码评审
  - review 代码
neg-keywords:
  - review comments
  - review feedback
  - 审查意见
  - 评审意见
context: [git-status, git-diff]
rules:
  - Change nothing.

composition:
  steps:
    - id: review
      kind: agent
      agent_type: self
      description: One list, worst first
      prompt: |
        Review what the request names, or else the changes that are not yet on the main branch.
        Look for wrong results, unhandled failures, broken callers, unchecked input and behaviour that no test covers.
        List the findings worst first, each with its file, its line and a case that shows it. If there are none, say so.
