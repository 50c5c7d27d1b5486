import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";
import { slowTest } from "../support/slow.ts";

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const HEAD = "name: big\ndescription: Big\ntriggers: [big]\ncomposition:\n  steps:\n";
const chain = (count, before = (i) => `s${i - 1}`) =>
  HEAD +
  lines(count, (i) => `  - id: s${i}\n    kind: generate\n    prompt: Go on\n    depends_on: [${i ? before(i) : ""}]`);

const CASES = {
  "5,000 steps pass": [chain(5000), /1\/1 workflows valid/],
  "5,001 steps are refused": [chain(5001), /more than 5000 steps/],
  "5,000 wrong dependencies give 100 errors": [chain(5000, (i) => `x${i}`), /big.yaml\n(?:.*: error: .*\n){100}Result/],
  "a file over 2 MB is refused": [`# ${"修".repeat(700_000)}`, /larger than 2 MB/],
  "aliases that multiply are refused": [
    `a0: &a0 [x]\n${lines(30, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`)}`,
    /aliases expand/,
  ],
  "deep brackets are refused": ["[".repeat(1_000_000), /nested more than 64/],
  "deep dashes are refused": ["- ".repeat(500_000), /nested more than 64/],
  "nesting by aliases is refused": [`a0: &a0 x\n${lines(99, (i) => `a${i + 1}: &a${i + 1} [*a${i}]`)}`, /nested more/],
  "a million small values are refused": [`[${"1,".repeat(1_000_000)}]`, /YAML tokens/],
  "rubbish is refused": [`[${",".repeat(390_000)}]`, /Cannot read the YAML/],
  "a flood of wrong values is refused": [`${chain(1)}\nexamples: [${"~,".repeat(130_000)}]`, /must be a word/],
  "a flood of unknown keys passes": [`${chain(1)}\n${lines(50_000, (i) => `k${i}: 1`)}`, /1\/1 workflows valid/],
};

for (const [title, [text, expected]] of Object.entries(CASES)) {
  slowTest(`within 256 MB of heap, ${title}`, async () => {
    using box = new Sandbox();
    const env = { DENO_V8_FLAGS: "--max-old-space-size=256" };
    const { stdout, stderr } = await box.mo(["validate", box.write("big.yaml", text)], { env });
    assert.equal(stderr, "");
    assert.match(stdout, expected);
  });
}
