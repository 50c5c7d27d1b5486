import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseYaml } from "../../lib/text/yaml.ts";
import { editYaml } from "../../lib/text/yaml_edit.ts";

const TEXT = `# Head
block:
    - one   # first
    # About two.
    - "two"
flow: [a, 'b']  # kept
tall: [
  x, # the x
  y,
]
steps:
- id: first
  prompt: |
    Text.

  # About nothing.

# About second.
- { id: second, n: 1 }
# Tail
`;

Deno.test("an edit changes only the lines that it is about", () => {
  for (
    const [edit, from, to] of [
      [{ op: "remove", path: ["block", 0] }, "    - one   # first\n", ""],
      [{ op: "insert", path: ["block", 1], value: "yes" }, "# first\n", '# first\n    - "yes"\n'],
      [{ op: "remove", path: ["flow", 1] }, "[a, 'b']", "[a]"],
      [{ op: "insert", path: ["flow", 2], value: "c, d" }, "'b']", `'b', "c, d"]`],
      [{ op: "remove", path: ["tall", 1] }, "  y,\n", ""],
      [{ op: "set", path: ["steps", 0, "after"], value: ["z"] }, "Text.\n", "Text.\n  after:\n    - z\n"],
      [{ op: "remove", path: ["steps", 0, "id"] }, "- id: first\n  prompt", "- prompt"],
      [{ op: "set", path: ["steps", 1, "n"], value: 2 }, "n: 1", "n: 2"],
      [{ op: "remove", path: ["steps", 1] }, "- { id: second, n: 1 }\n", ""],
    ]
  ) assert.equal(editYaml(TEXT, [edit]), TEXT.replace(from, to), JSON.stringify(edit));
});

Deno.test("an edit that would reach further through an alias is not made", () => {
  const text = "a: &shared [x]\nb: *shared\n";
  for (const key of "ab") assert.equal(editYaml(text, [{ op: "insert", path: [key, 1], value: "y" }]), undefined);
});

Deno.test("any text can be added to a list of either style", () => {
  const unit = fc.constantFrom(..."ab1 :#-,[]{}'\"&*!|>\n\t提交");
  fc.assert(
    fc.property(fc.string({ unit }), fc.constantFrom("block", "flow", "tall"), (value, key) => {
      const edited = editYaml(TEXT, [{ op: "insert", path: [key, 2], value }]);
      assert.equal(parseYaml(edited, "")[key][2], value);
    }),
    { seed: 8, numRuns: 300 },
  );
});
