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

composition:
  steps:
    - id: find_gaps
      kind: agent
      agent_type: self
      description: What has no test yet?
      prompt: |
        Read the code that this request is about, and the tests it already has: {{input}}
        List the behaviours that no test would catch breaking, limits and failures included.
        Note how this project writes and runs its tests.

    - id: write
      kind: agent
      agent_type: self
      description: Write them and run them
      prompt: |
        Write a test for each gap, in the project's style, asserting what a caller can see. Run them.
        If one exposes a real bug, report the bug; do not weaken the test or change the code under test.
        End with what is covered now and what is not.
      depends_on: [find_gaps]
