version: 1
name: deploy-check
description: Verify readiness before shipping, ending in a go or no-go verdict
triggers:
  - deploy check
  - deployment checklist
  - pre-deploy
  - ready to deploy
  - safe to deploy
  - 上线前检查
  - 部署前检查
  - 发布前检查
  - 发版检查

composition:
  steps:
    - id: build_and_test
      kind: agent
      agent_type: self
      description: The project's own checks
      prompt: |
        Run this project's own lint, tests and production build, as its CI does, for: {{input}}
        Report each command and its result. A check that fails is a finding, not a failure of this step.
        Fix nothing and deploy nothing.
      on_failure: no_verdict

    - id: risks
      kind: agent
      agent_type: security-reviewer
      description: What could go wrong once it is live
      prompt: |
        Read the changes since the last release, for: {{input}}
        Look for committed secrets, debug settings, new configuration that production needs,
        and data migrations that cannot be undone. Change nothing.
      on_failure: no_verdict

    - id: verdict
      kind: generate
      description: Go or no-go
      prompt: Answer GO or NO-GO in the first line. Then list what blocks the deploy, and what to watch after it.
      depends_on: [build_and_test, risks]

    - id: no_verdict
      kind: generate
      prompt: Answer NO-GO, since a check could not be made. Say which one, why, and what the other showed.
