version: 1
name: parallel-analysis
description: Survey a codebase from three angles simultaneously
triggers:
  - parallel analysis
  - analyze the codebase
  - 并行分析
  - 分析代码库
  - 分析整个项目
  - 多角度分析

composition:
  steps:
    - id: structure
      kind: agent
      agent_type: Explore
      model: haiku
      description: Parts and how data moves
      prompt: |
        Map the entry points, the main modules and how data moves between them. Cite files.
      on_failure: partial_report

    - id: dependencies
      kind: agent
      agent_type: Explore
      model: haiku
      description: What it relies on
      prompt: |
        List the packages, services and settings that the code relies on, and where each is used. Cite files.
      on_failure: partial_report

    - id: weak_spots
      kind: agent
      agent_type: Explore
      description: Where a change is risky
      prompt: |
        Find where a change would be risky: tangled or repeated logic, ignored errors, no tests. Cite files.
      on_failure: partial_report

    - id: report
      kind: generate
      description: One answer from the three
      prompt: |
        Answer the request from the three surveys.
        Lead with what matters most, keep the file references, and say where the surveys disagree.
      depends_on: [structure, dependencies, weak_spots]

    - id: partial_report
      kind: generate
      prompt: Answer from the surveys that finished, and say which one is missing and why.
