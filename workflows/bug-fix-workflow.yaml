version: 1
name: bug-fix-workflow
description: Triage and repair a defect
triggers:
  - fix bug
  - bugfix
  - fix crash
  - fix regression
  - 修 bug
  - 修复 bug
  - 解决 bug
  - 排查 bug
  - 修复崩溃

composition:
  steps:
    - id: triage
      kind: classify
      description: How severe is it?
      prompt: |
        Rate this bug from what you already know: {{input}}
        P0: happening in production now, with an outage, lost data or a security hole.
        P1: a main feature is unusable, and there is no way around it.
        P2: anything smaller, or too little is known to say.
        P3: cosmetic.
      output_choices: [P0, P1, P2, P3]
      route:
        - { when: P0, to: contain }
        - { when: P1, to: fix_with_test }
        - { when: P2, to: quick_fix }
        - { when: P3, to: quick_fix }

    - id: contain
      kind: generate
      description: Limit the damage first
      prompt: |
        Tell the user in a few lines who is affected and the quickest safe way to stop the harm,
        such as a rollback or a switch to turn off. Advise only: that action is theirs to take.

    - id: fix_with_test
      kind: agent
      agent_type: self
      description: Reproduce it in a test, then fix the cause
      prompt: |
        Fix this bug: {{input}}
        Write a test that fails because of it. Trace the failure to its cause and make the smallest change
        that removes the cause. Look for the same mistake nearby, then run the tests around the change.
      depends_on: [triage, contain]
      on_failure: explain_failure

    - id: review
      kind: agent
      agent_type: code-reviewer
      description: A second look at a serious fix
      prompt: |
        Read the uncommitted fix for this bug: {{input}}
        Does it remove the cause, could it break a caller, and would the new test fail without it?
        Report real faults only, each with its file and line. Change nothing.
      depends_on: [fix_with_test]
      on_failure: explain_failure

    - id: quick_fix
      kind: agent
      agent_type: self
      description: Fix it directly
      prompt: |
        Fix this bug: {{input}}
        Find the cause, make the smallest change that removes it, and run the nearest check.
        Add a test if the project has a natural place for one.
      on_failure: explain_failure

    - id: report
      kind: generate
      description: Cause, change and proof
      prompt: State the cause, the change and how it was checked, then any review finding that is still open.
      depends_on: [quick_fix, fix_with_test, review]

    - id: explain_failure
      kind: generate
      prompt: Say what is known about the bug so far, which files were changed, and what to try next.
