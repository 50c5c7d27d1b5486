version: 1
name: bug-fix-workflow
description: Triage and repair a defect
triggers:
  - fix bug
  - bugfix
  - fix crash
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
        P0: an outage, lost data or a security hole, in production now. P1: a main feature is unusable.
        P2: anything smaller, or too little is known. P3: cosmetic.
      output_choices: [P0, P1, P2, P3]
      route:
        - { when: P0, to: contain }
        - { when: P1, to: fix_with_test }
        - { when: P2, to: quick_fix }
        - { when: P3, to: quick_fix }

    - id: quick_fix
      kind: agent
      agent_type: self
      description: Fix it directly
      prompt: Remove the cause with the smallest change, and run the nearest check.

    - id: contain
      kind: generate
      description: Limit the damage first
      prompt: Tell the user the quickest safe way to stop the harm, such as a rollback. That action is theirs to take.

    - id: fix_with_test
      kind: agent
      agent_type: self
      description: Reproduce it in a test, then fix the cause
      prompt: Write a test that fails because of this bug, remove the cause, and run the tests around it.
      depends_on: [triage, contain]

    - id: review
      kind: agent
      agent_type: code-reviewer
      description: A second look at a serious fix
      prompt: |
        Read the uncommitted fix for this bug.
        Say what it changes, whether that removes the cause, and whether it could break a caller. Change nothing.
      depends_on: [fix_with_test]
