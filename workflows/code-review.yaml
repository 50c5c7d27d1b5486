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

composition:
  steps:
    - id: correctness
      kind: agent
      agent_type: code-reviewer
      description: Faults and missing tests
      prompt: |
        Review what this request names, or else the changes that are not yet on the main branch: {{input}}
        Look for wrong results, unhandled failures, broken callers and behaviour that no test covers.
        Give each finding a file, a line and a case that shows it. Change nothing.
      on_failure: partial_report

    - id: security
      kind: agent
      agent_type: security-reviewer
      description: What an attacker could use
      prompt: |
        Review what this request names, or else the changes that are not yet on the main branch: {{input}}
        Follow outside input to where it is used, and check permissions and secrets on the way.
        Give each finding a file, a line and how it could be abused. Change nothing.
      on_failure: partial_report

    - id: report
      kind: generate
      description: One list, worst first
      prompt: Merge the findings into one list, worst first, each with its place and its fix. If there are none, say so.
      depends_on: [correctness, security]

    - id: partial_report
      kind: generate
      prompt: Give the findings that did arrive, and say which part of the review is missing and why.
