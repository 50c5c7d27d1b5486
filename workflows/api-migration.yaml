version: 1
name: api-migration
description: Move callers onto a successor interface, following an approved plan
triggers:
  - api migration
  - migrate api
  - migrate endpoints
  - 迁移 API
  - API 迁移
  - 接口迁移
  - 迁移接口

composition:
  steps:
    - id: inventory
      kind: agent
      agent_type: self
      description: Find every use of the old API
      prompt: |
        List each definition and caller of the old API with its file, and the tests that cover them.
        Point out any caller that seems to live outside this repository. Change nothing.

    - id: plan
      kind: generate
      description: Order, breaking changes, way back
      prompt: |
        Plan the migration.
        Map each old call to its replacement. Give the order of work, what will break for whom, and how to go back.
        If the user has asked for changes to an earlier plan, make them.
      depends_on: [inventory]

    - id: approve
      kind: input
      description: Nothing is edited before this
      prompt: Go ahead with this plan, or change it?
      schema:
        decision: { type: enum, choices: [approve, changes] }
        feedback: { type: string }
      depends_on: [plan]
      route:
        - { when: approve, to: migrate }
        - { when: changes, to: plan }

    - id: migrate
      kind: agent
      agent_type: self
      description: Carry out the plan
      prompt: |
        Carry out the approved plan in its order, running the affected tests after each part.
        Search for uses of the old API that are left, and say what outside callers must change.
      depends_on: [plan, approve]
