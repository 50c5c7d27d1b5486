import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fold } from "../../lib/text/fold.ts";
import { CHINESE_WORDS, ENGLISH_SYNONYMS } from "../../lib/text/synonyms.ts";
import { englishFor, tokens, words } from "../../lib/text/words.ts";

function assertSame(groups) {
  for (const [first, ...rest] of groups) {
    assert.notDeepEqual(words(first), [], first);
    for (const other of rest) assert.deepEqual(words(other), words(first), other);
  }
}

Deno.test("inflected forms share a term", () => {
  assertSame([
    ["commit", "commits", "committed", "committing"],
    ["migrate", "migration", "migrations", "migrating"],
    ["deploy", "deployed", "deployment"],
    ["dependency", "dependencies"],
    ["fix", "fixes", "fixed"],
    ["add", "added", "adding"],
    ["install", "installed", "installation"],
    ["write", "wrote", "written", "writing"],
    ["optimize", "optimise", "optimization"],
    ["analyze", "analyse", "analysis"],
    ["tag", "tagged"],
  ]);
});

Deno.test("different words keep different terms", () => {
  for (const [a, b] of [["preview", "review"], ["product", "production"], ["news", "new"], ["comment", "commit"]]) {
    assert.notDeepEqual(words(a), words(b));
  }
});

Deno.test("synonyms share a term across English and both Chinese scripts", () => {
  assertSame([
    ["commit and push", "提交并推送", "幫我提交，推送", "ＣＯＭＭＩＴ　ｐｕｓｈ"],
    ["create a PR", "create a pull request", "make a PR", "创建一个合并请求"],
    ["fix bug", "修个bug", "修一下 bug"],
    ["bug fix", "bugfixes"],
    ["database", "数据库", "資料庫", "db"],
    ["release", "发版", "发个版"],
    ["broken", "doesn’t work", "not working"],
  ]);
});

Deno.test("every word of the tables has its row's term", () => {
  for (const row of `${CHINESE_WORDS},${ENGLISH_SYNONYMS}`.split(",")) {
    assertSame([row.split(" ").map((word) => word.replace("_", " "))]);
  }
});

Deno.test("unknown Chinese becomes overlapping pairs", () => {
  assert.deepEqual(words("修轮播图的按钮"), ["fix", "轮播", "播图", "button"]);
});

Deno.test("other alphabets and names of built-in properties are ordinary words", () => {
  assert.deepEqual(words("Σφάλμα constructor"), ["σφάλμα", "constructor"]);
});

Deno.test("stop words and bare numbers are left out", () => {
  assert.deepEqual(words("Could you please do that for me? 帮我看一下 42"), []);
  assert.deepEqual(["The", "這個", "push"].map((word) => tokens(word).length === 0), [true, true, false]);
});

Deno.test("a known term has a plain English word", () => {
  assert.deepEqual(words("升級依賴 下拉框 轮播").map(englishFor), ["upgrade", "dependency", "dropdown", undefined]);
});

Deno.test("a token gives the place and spelling that it has in the text", () => {
  assert.deepEqual(tokens("a Pull Request")[0], { text: "Pull Request", term: "pr", start: 2, end: 14 });
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("İ", "發個版", "修", "個", " log in", "bugfix"),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      assert.equal(fold(text).length, text.length);
      for (const token of tokens(text)) assert.ok(token.text && token.text === text.slice(token.start, token.end));
    }),
    { seed: 1 },
  );
});
