import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cluesOf } from "../../../lib/workflow/matching/clues.ts";
import { matchPrompt } from "../../../lib/workflow/matching/matcher.ts";
import { compileProfile } from "../../../lib/workflow/matching/profile.ts";

const WORDS =
  "fix bug crash deploy depoly staging review the docs readme update upgrade reveiw broken corrige los fallos 修复 文档 弹窗 `verify` a.md why don't , what"
    .split(" ");
const phrase = (most) =>
  fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: most }).map((words) => words.join(" "));

Deno.test("ruling workflows out by their clues never changes a match", () => {
  const wording = fc.record({
    source: fc.constantFrom("user", "user", "built-in"),
    description: phrase(5),
    triggers: fc.array(phrase(4), { minLength: 1, maxLength: 2 }),
    examples: fc.array(phrase(4), { maxLength: 3 }),
  });
  let matched = 0;
  fc.assert(
    fc.property(wording, phrase(4), (own, prompt) => {
      const entry = {
        name: "a",
        path: "",
        always: false,
        priority: 0,
        loose: false,
        negKeywords: [],
        ...own,
      };
      const profile = compileProfile(entry);
      const { best } = matchPrompt(prompt, [{ ...entry, profile }]);
      if (best && cluesOf(profile)) matched++;
      assert.equal(matchPrompt(prompt, [{ ...entry, profile, clues: cluesOf(profile) }]).best?.score, best?.score);
    }),
    { numRuns: 5000, seed: 1 },
  );
  assert.ok(matched > 50);
});
