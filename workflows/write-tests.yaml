version: 1
name: write-tests
description: Find untested behaviour and cover it, following existing conventions
triggers:
  - write tests
  - add tests
  - write unit tests
  - add unit tests
  - improve test coverage
  - 写测试
  - 补测试
  - 写单元测试
  - 补单测
  - 写单测
  - 提高测试覆盖率
rules:
  - If a test exposes a real bug, report it. Do not weaken the test or change the code under test.

composition:
  steps:
    - id: write
      kind: agent
      agent_type: self
      description: Write them and run them
      prompt: |
        Write these tests in the project's own style, limits and failures included, and run them.
        End with what is still not covered.
