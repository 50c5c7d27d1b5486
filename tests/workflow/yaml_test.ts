import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "yaml";
import { parseYaml, stringifyYaml } from "../../lib/text/yaml.ts";

Deno.test("whatever is written reads back the same, as YAML 1.2 and as 1.1", () => {
  const pieces = [
    ..." \n\t\r#:-'\"\\|>=~\u2028\x85\x7f\0修😀",
    "yes",
    "no",
    "on",
    "<<",
    "---",
    "1",
    "0o7",
    "1_0",
    "1:30",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces, "2026-01-02", "null", "a"), maxLength: 6 });
  const value = fc.dictionary(text, fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text)), {
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(value, (data) => {
      const written = stringifyYaml(data);
      assert.deepEqual(parseYaml(written, "a.yaml"), data);
      assert.deepEqual(parse(written, { version: "1.1" }), data);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

Deno.test("lines are kept as a block and never folded", () => {
  const long = "word ".repeat(40).trim();
  assert.equal(stringifyYaml({ a: "one\ntwo\n", b: [long] }), `a: |\n  one\n  two\nb:\n  - ${long}\n`);
});

Deno.test("aliases and merge keys work, and a mapping's own keys win", () => {
  assert.deepEqual(parseYaml("a: &x {m: 1, n: 2}\nb: {n: 3, <<: *x}\n", "a.yaml").b, { m: 1, n: 3 });
});

Deno.test("a fault of syntax is named with its line and column", () => {
  const cases = [
    ["a: 1\nb:\n\t- c\n", /"a.yaml" at line 3, column 1: Tabs/],
    ["\ufeffa: 1\r\na: 2\r\n", /line 2, column 1: the key "a" is repeated/],
    ["a: &x [*x]\n", /line 1, column 8: the alias \*x/],
    ["a: {{input}}\n", /line 1, column 5: a key must be plain text/],
    ["a: 1\n---\nb: 2\n", /line 2, column 1: it holds more than one document/],
  ];
  for (const [text, message] of cases) assert.throws(() => parseYaml(text, "a.yaml"), { name: "UserError", message });
});

Deno.test("a pasted fence, a no-break space and a full-width colon are named in the remedy", () => {
  const cases = [["```yaml\na: 1\n```\n", /fence/], ["a:\u00a01\nb: 2\n", /no-break/], [
    "a: 1\nb：2\nc: 3\n",
    /full-width colon/,
  ]];
  for (const [text, remedy] of cases) assert.throws(() => parseYaml(text, "a.yaml"), { remedy });
});
