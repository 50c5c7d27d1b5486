import assert from "node:assert/strict";
import { explainMatch } from "../../../lib/workflow/matching/matcher.ts";
import { entry, matched, scoreOf } from "./entry.ts";

const description = "Rotate the certificates of the gateway";

Deno.test("a trigger scores 10, and 8 with a related word standing in", () => {
  const library = [entry("bug", ["fix bug"])];
  assert.equal(scoreOf("fix the login bug", library), 10);
  assert.equal(scoreOf("fix the login crash", library), 8);
});

Deno.test("two description words score 5, and one is enough only for a loose workflow", () => {
  assert.equal(scoreOf("gateway certificates", [entry("tls", [], { description })]), 5);
  assert.equal(scoreOf("gateway", [entry("tls", [], { description })]), undefined);
  assert.equal(scoreOf("gateway", [entry("tls", [], { description, loose: true })]), 1);
});

Deno.test("two description words lost in a long prompt do not match", () => {
  const prompt = "the blue banner, footer, sidebar, logo, gateway badge and certificates heading overlap";
  assert.equal(matched(prompt, [entry("tls", [], { description })]), undefined);
});

Deno.test("closeness to an example scores from 5 to 9", () => {
  const library = [entry("ui", [], { examples: ["按钮点击没反应，帮我修", "下拉框选不中，修一下", "弹窗关不掉"] })];
  assert.equal(scoreOf("彈窗關不掉", library), 9);
  assert.ok([5, 6, 7, 8].includes(scoreOf("保存按钮点击没反应", library)));
  assert.equal(scoreOf("加一个按钮", library), undefined);
});

Deno.test("a question matches an example only if that was a question too", () => {
  const asked = "how is the worker progressing?";
  assert.equal(matched(asked, [entry("status", [], { examples: ["what is the worker's progress"] })]), "status");
  assert.equal(matched(asked, [entry("status", [], { examples: ["save the worker progress"] })]), undefined);
});

Deno.test("a trigger that is turned down silences the description too", () => {
  assert.equal(matched("don't renew, gateway certificates", [entry("tls", ["renew"], { description })]), undefined);
});

Deno.test("a neg-keyword excludes, unless it is itself turned down", () => {
  const library = [entry("deploy", ["deploy"], { negKeywords: ["dry run"] })];
  assert.equal(matched("deploy as a dry run", library), undefined);
  assert.equal(matched("deploy, not a dry run", library), "deploy");
});

Deno.test("running a thing does not ask for the workflow that writes it", () => {
  assert.equal(
    matched("run the unit tests", [entry("t", ["unit test"], { description: "Write unit tests" })]),
    undefined,
  );
  assert.equal(matched("run the unit tests", [entry("t", ["unit test"])]), "t");
});

Deno.test("to improve a thing asks for the workflow that names it", () => {
  assert.equal(matched("improve test coverage", [entry("t", ["test coverage"])]), "t");
  assert.equal(matched("optimize the slow query", [entry("p", ["too slow"])]), "p");
});

Deno.test("a trigger's word can second a description word", () => {
  assert.equal(scoreOf("renew gateway", [entry("tls", ["renew keys"], { description })]), 5);
});

Deno.test("an always workflow never starts", () => {
  assert.equal(matched("deploy", [entry("deploy", ["deploy"], { always: true })]), undefined);
});

Deno.test("candidates rank by source, score, priority, words covered and name", () => {
  const prompt = "rotate the gateway certificates";
  const library = [
    entry("built-in", ["rotate certificates"], { source: "built-in", priority: 99 }),
    entry("described", [], { description, priority: 99 }),
    entry("b", ["rotate certificates"]),
    entry("a", ["rotate certificates"]),
    entry("longer", ["rotate gateway certificates"]),
    entry("urgent", ["rotate certificates"], { priority: 1 }),
    entry("other", ["commit"]),
  ];
  assert.equal(matched(prompt, library), "urgent");
  assert.deepEqual(explainMatch(prompt, library).map(({ entry, verdict }) => `${entry.name}: ${verdict}`), [
    "urgent: best candidate",
    "longer: lost to urgent: lower meta_priority",
    "a: lost to urgent: lower meta_priority",
    "b: lost to urgent: lower meta_priority",
    "described: lost to urgent: lower score",
    "built-in: lost to urgent: your own workflows outrank built-in ones",
    "other: needs a score of 5",
  ]);
});
