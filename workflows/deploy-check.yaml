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
rules:
  - Fix nothing and deploy nothing.

composition:
  steps:
    - id: check
      kind: agent
      agent_type: self
      description: The project's own checks, then go or no-go
      prompt: |
        Run this project's own lint, tests and production build, as its CI does.
        Read the changes since the last release for secrets, debug settings, new configuration and one-way migrations.
        Answer GO or NO-GO in the first line, and list what blocks the deploy. A check that could not run is a NO-GO.
