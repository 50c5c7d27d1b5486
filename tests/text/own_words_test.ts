import assert from "node:assert/strict";
import { ownWords, READ_LIMIT } from "../../lib/text/own_words.ts";

const own = (prompt) => ownWords(prompt).replace(/\s+/g, " ");

Deno.test("quoted text is left out", () => {
  for (const quoted of ['"a b"', "'a b'", "'don't go'", "`a b`", "```a b```", "“a b”", "「甲」", "https://a.test/b"]) {
    assert.equal(own(`rename ${quoted} now`), "rename now", quoted);
  }
});

Deno.test("apostrophes and an unclosed quote hide nothing", () => {
  for (const text of ["don't touch the users' table, it's live", 'a 5" screen']) assert.equal(own(text), text);
});

Deno.test("fenced, tagged and pasted lines are left out", () => {
  for (
    const pasted of [
      "```sh\ndeploy\n```",
      "<log>\ndeploy\n</log>",
      "> deploy",
      "$ deploy",
      "2026-01-02 10:00:00 deploy",
      "[ERROR] deploy",
      "TypeError: deploy\n  at deploy (a.js:1:2)",
      "src/a.ts:3:1 deploy",
      "    deploy()",
      "if (deploy) {",
    ]
  ) assert.equal(own(`look\n${pasted}\nthanks`), "look thanks", pasted);
  assert.equal(own("look: ```\ndeploy\n```\nthanks"), "look: thanks");
  assert.equal(own("look\r\n```\r\ndeploy"), "look");
});

Deno.test("lists are the user's own words", () => {
  assert.equal(own("do:\n- commit\n    - push\n1. tag"), "do: - commit - push 1. tag");
});

Deno.test("only the start and the end of a long prompt are read", () => {
  const filler = "word\n".repeat(READ_LIMIT);
  const read = own(`first\n${filler}middle\n${filler}last`);
  assert.match(read, /^first .* last$/);
  assert.doesNotMatch(read, /middle/);
  assert.equal(own(`first\n\`\`\`\n${filler}\`\`\`\nlast`), "first last");
});
