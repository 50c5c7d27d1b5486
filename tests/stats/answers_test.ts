import assert from "node:assert/strict";
import { join } from "node:path";
import { readAnswers } from "../../lib/projects/answers.ts";
import { ROOT } from "../support/sandbox.ts";

Deno.test("answers to findings of format 1 open whole", () => {
  const scope = { home: join(ROOT, "tests/fixtures/formats/health-1"), project: { id: "73b4824c621cccbe" } };
  const { answers } = JSON.parse(Deno.readTextFileSync(join(scope.home, "health", `${scope.project.id}.json`)));
  assert.deepEqual([...readAnswers(scope)], [["unused ship", { at: answers["unused ship"].at, declines: 2 }]]);
});
