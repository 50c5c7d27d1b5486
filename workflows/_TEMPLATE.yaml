# A file whose name starts with _ is never matched or run. `mo validate` checks your changes.
version: 1
name: my-workflow
description: Say in one sentence what this workflow does
triggers: # phrases that bring it up, in any language
  - my workflow
# examples: [a whole request that it suits]
# neg-keywords: [production] # words that rule it out
# meta_priority: 10          # the higher one wins a tie
# rules:                     # what you would otherwise say each time; `mo rule` adds one
#   - Never edit the generated files.

composition:
  steps:
    - id: work
      kind: agent
      agent_type: self # the conversation's own model; or Explore, general-purpose, code-reviewer, ...
      prompt: |
        Carry out this request, and check the result: {{input}}
      on_failure: explain_failure

    # A command. It finds the request in the environment variable MO_INPUT.
    # - id: test
    #   kind: tool
    #   tool: shell
    #   params: { cmd: npm test }
    #   optional: true # only if the request asks for it
    #   rules: [Never change a test to make it pass.] # for this step alone
    #   depends_on: [work]

    # A choice by the model. With `kind: input`, the user chooses. A route to an earlier step is a loop.
    # - id: judge
    #   kind: classify
    #   prompt: Is the request fully met?
    #   output_choices: [done, again]
    #   depends_on: [work]
    #   route:
    #     - { when: done, to: report }
    #     - { when: again, to: work }

    - id: report
      kind: generate
      prompt: Say in a few lines what was done.
      depends_on: [work]

    - id: explain_failure
      kind: generate
      prompt: Say what failed and what to try next.
