import assert from "node:assert/strict";
import { join } from "node:path";
import { workflowFilesIn } from "../../lib/workflow/folders.ts";
import { indexEntries } from "../../lib/workflow/index/entry.ts";
import { loadFolder } from "../../lib/workflow/library.ts";
import { matchPrompt } from "../../lib/workflow/matching/matcher.ts";
import { scaffoldWorkflow } from "../../lib/workflow/render.ts";
import { STARTERS } from "../../lib/workflow/starters.ts";
import { AGENT_TYPES } from "../../lib/workflow/steps.ts";
import { ROOT } from "../support/sandbox.ts";
import { valid } from "./builders.ts";

const FOLDER = join(ROOT, "workflows");
const index = indexEntries(loadFolder(FOLDER).entries.map((entry) => ({ ...entry, source: "built-in" })));
const matched = (prompt) => matchPrompt(prompt, index).best?.entry.name;

Deno.test("every starter is built in, has no warning, and uses only agents that every host has", () => {
  assert.deepEqual(Object.keys(STARTERS), workflowFilesIn(FOLDER));
  for (const { agent_type = "self" } of Object.values(STARTERS).flatMap((text) => valid(text).composition.steps)) {
    assert.ok(AGENT_TYPES.includes(agent_type), agent_type);
  }
});

Deno.test("the template is valid under any name, and with its sample steps switched on", () => {
  assert.equal(valid(scaffoldWorkflow("2026")).name, "2026");
  const full = valid(scaffoldWorkflow("ship-it").replace(/^ {4}# (?=[- ])/gm, "    "));
  assert.deepEqual([full.triggers, full.composition.steps.length], [["ship it"], 5]);
});

Deno.test("each starter is found in English and in Chinese", () => {
  const requests = {
    "bug-fix-workflow": ["fix bug", "修个 bug", "please fix the login bug"],
    "code-review": ["review my changes", "帮我做一次代码审查"],
    "write-tests": ["write tests for the parser", "给这个模块补单元测试"],
    "api-migration": ["migrate the API to v2", "做一下接口迁移"],
    "deploy-check": ["are we ready to deploy?", "做个上线前检查"],
    "parallel-analysis": ["analyze this codebase", "并行分析一下这个项目"],
  };
  for (const [name, prompts] of Object.entries(requests)) {
    for (const prompt of prompts) assert.equal(matched(prompt), name, prompt);
  }
});

Deno.test("a starter needs a whole trigger, in the language that was typed, as the first thing asked for", () => {
  const prompts = [
    ...["the tag was made by release-check, put my name on it", "check it before the release", "corrige el bug"],
    ...["list the changes, and say if I must review any", "inspect the diff", "fix the panic"],
    "build the export page, then write tests",
  ];
  assert.deepEqual(prompts.filter(matched), []);
});

Deno.test("a starter yields to a skill that the prompt names", () => {
  const prompts = ["run my deep-review skill", "review my changes with /deep-review", "用 deep-review 技能做代码审查"];
  assert.deepEqual(prompts.filter(matched), []);
  assert.equal(matched("review my changes in /srv/app"), "code-review");
});

Deno.test("only a serious bug, or a request for several agents, gets a subagent", () => {
  const delegated = Object.values(STARTERS).map((text) => valid(text)).flatMap(({ name, composition }) =>
    composition.steps.filter(({ agent_type = "self" }) => agent_type !== "self").map(() => name)
  );
  assert.deepEqual([...new Set(delegated)], ["bug-fix-workflow", "parallel-analysis"]);
});

Deno.test("no starter fires on an ordinary request", () => {
  const prompts = [
    ...["run the tests", "fix the typo in the README", "deploy to staging", "what does this API return?"],
    ...["address the code review comments", "find the root cause of the slow start", "show me the diff", "my workflow"],
    ...["add a migration for the users table", "跑一下测试", "部署到测试环境", "分析一下这个函数", "按钮点击没反应"],
  ];
  assert.deepEqual(prompts.filter(matched), []);
});
