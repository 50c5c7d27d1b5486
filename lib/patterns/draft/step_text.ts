// What a draft tells a model to do in each kind of phase.
import type { Language } from "../../text/language.ts";
import { isAgent, isChecking, isQuerying } from "../../turns/action_kinds.ts";
import { knownStep, type Wording } from "./known_steps.ts";

export interface StepText {
  id: string;
  /** A few words, which also make up the workflow's description. */
  summary: string;
  prompt: string;
}

const CHECKS: Record<string, [en: string, zh: string]> = {
  test: ["the tests", "测试"],
  lint: ["the linter", "lint"],
  format: ["the formatter", "格式化"],
  typecheck: ["the type check", "类型检查"],
  check: ["the project's checks", "项目检查"],
  build: ["the build", "构建"],
};

/** The wording for an action that has none of its own. `task` is what its agent was usually asked. */
function generalText(key: string, task: string | undefined): [id: string, en: Wording, zh: Wording] {
  const name = key.replace(/^(?:Agent|Skill)\(|\)$|^run /g, "");
  if (isChecking(key)) {
    const [en, zh] = CHECKS[key] ?? [key, key];
    return [key, [`run ${en}`, `Run ${en}. Fix what this work broke, and run again until it passes.`], [
      `运行${zh}`,
      `运行${zh}。修复这次改动引起的问题，直到通过为止。`,
    ]];
  }
  if (isAgent(key)) {
    const en = task
      ? `Your part of the request: ${task}.`
      : "Work on the request in your usual role, building on any earlier steps' results.";
    const zh = task ? `你负责的部分：${task}。` : "在前面步骤结果的基础上，完成请求中由你负责的部分。";
    return [key === "Agent" ? "delegate" : name, [
      task ?? `hand over to ${key === "Agent" ? "an agent" : name}`,
      `${en} Report what you found or changed.`,
    ], [task ?? `交给 ${name}`, `${zh}报告你的发现或改动。`]];
  }
  if (key.startsWith("Skill(")) {
    return [name, [`use the ${name} skill`, `Use the ${name} skill on this work, and follow it to its end.`], [
      `使用 ${name} skill`,
      `对这项工作使用 ${name} skill，并完整执行。`,
    ]];
  }
  return [name, [
    `use ${name}`,
    `Use ${name} to do this part of the request, with values taken from the request and the earlier steps. Check that it worked.`,
  ], [`使用 ${name}`, `用 ${name} 完成请求的这一部分，参数取自请求和前面的步骤，并确认已成功。`]];
}

export function stepText(key: string, language: Language, task?: string): StepText {
  const row = knownStep(key) ?? (isQuerying(key) ? knownStep("Gather") : undefined);
  const [id, en, zh] = row ? [row[1], row[2], row[3]] : generalText(key, task);
  const [summary, prompt] = language !== "en" ? zh : en;
  return {
    id: id.toLowerCase().replace(/^.*[.:]/, "").match(/[a-z0-9]+/g)?.slice(-3).join("_").replace(/^(?=\d)/, "step_") ??
      "step",
    summary,
    prompt,
  };
}
