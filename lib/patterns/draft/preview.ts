import { formatColumns } from "../../text/columns.ts";
import { oneLine } from "../../text/printable.ts";
import { wording } from "../../text/wording.ts";
import { briefSignature } from "../../turns/signature.ts";
import { drawWorkflow } from "../../workflow/drawing.ts";
import { matchPrompt } from "../../workflow/matching/matcher.ts";
import { indexEntry } from "../../workflow/index/entry.ts";
import { UserError } from "../../system/errors.ts";
import { summariseErrors } from "../../workflow/problem.ts";
import { validateWorkflow } from "../../workflow/validator.ts";
import type { Workflow } from "../../workflow/workflow.ts";
import { byFrequency } from "../majority.ts";
import type { Draft, DraftSource } from "./draft.ts";

const SHOWN = 6;

/** How a draft would have fared on the project's past prompts. */
export interface BackTest {
  /** Of the routine's own prompts, how many there are and which would have matched. */
  ownCount: number;
  own: string[];
  /** Prompts for other work that would have matched. */
  others: string[];
  /** Workflows that the routine's prompts already bring up. */
  overlaps: { name: string; isStarter: boolean; prompts: number }[];
}

/** @throws {UserError} if the draft is invalid, as a name or trigger given by hand can make it. */
export function checkedWorkflow({ text, path }: Pick<Draft, "text" | "path">): Workflow {
  const { workflow, problems } = validateWorkflow(text, path);
  if (workflow) return workflow;
  throw new UserError(`Cannot use this draft: ${summariseErrors(problems)}`, { remedy: "Correct it and try again." });
}

export function backTest(draft: Draft, { view, others, library }: DraftSource): BackTest {
  const entries = [indexEntry({ workflow: checkedWorkflow(draft), path: draft.path, source: "project" })];
  const matches = (prompt: string): boolean => matchPrompt(prompt, entries).best !== undefined;
  const own = view.invocations.map(({ prompt }) => prompt).filter(Boolean).slice(-100);
  const rivals = byFrequency(own.flatMap((prompt) => matchPrompt(prompt, library).best?.entry ?? []));
  return {
    ownCount: own.length,
    own: own.filter(matches),
    others: others.map(({ prompt }) => prompt).filter(matches),
    overlaps: rivals.map(([{ name, source }, prompts]) => ({ name, isStarter: source === "built-in", prompts })),
  };
}

const TEXT = wording({
  title: (id: number, name: string, count: number) =>
    `Pattern ${id}: ${name}, seen ${count} time${count === 1 ? "" : "s"}`,
  earlier: (count: number) => `and ${count} earlier`,
  steps: "Steps",
  file: (path: string) => `It would be written to ${path}`,
  matched: (own: number, all: number, others: number) =>
    `It would have matched ${own} of these ${all} prompts, and ${others || "none"} of the project's others${
      others ? ":" : "."
    }`,
  overlap: (name: string, count: number, isStarter: boolean) =>
    `Overlap: ${count} of these prompts already match "${name}"${
      isStarter ? ", a starter that yours would outrank" : ", a workflow of yours"
    }.`,
}, {
  title: (id: number, name: string, count: number) => `模式 ${id}：${name}，出现过 ${count} 次`,
  earlier: (count: number) => `以及更早的 ${count} 次`,
  steps: "步骤",
  file: (path: string) => `将写入 ${path}`,
  matched: (own: number, all: number, others: number) =>
    `这 ${all} 条提示中有 ${own} 条会匹配；本项目的其他提示中有 ${others} 条会匹配${others ? "：" : "。"}`,
  overlap: (name: string, count: number, isStarter: boolean) =>
    `重叠：其中 ${count} 条已能匹配 "${name}"（${isStarter ? "内置流程，你的流程会优先" : "你已有的流程"}）。`,
});

const indent = (text: string): string => text.trimEnd().replace(/^(?=.)/gm, "  ");

/** What a person sees before deciding: the evidence, the DAG, the YAML, and how it would have matched. */
export function previewText(draft: Draft, source: DraftSource): string {
  const { pattern, invocations, count, language } = source.view;
  const say = TEXT(language);
  const { own, ownCount, others, overlaps } = backTest(draft, source);
  const turns = invocations.slice(-SHOWN).map(({ timestamp, prompt, intent, family, signature }) => [
    timestamp.slice(0, 10),
    oneLine(prompt || intent || family || "", 44),
    oneLine(briefSignature(signature), 56),
  ]);
  const sections = [
    [
      say.title(pattern.id, String(draft.file.name), count),
      indent(formatColumns(turns)),
      ...invocations.length > SHOWN ? [indent(say.earlier(invocations.length - SHOWN))] : [],
    ],
    [say.steps, indent(drawWorkflow(checkedWorkflow(draft)))],
    [say.file(draft.path), indent(draft.text)],
    [
      ...ownCount > 0 ? [say.matched(own.length, ownCount, others.length)] : [],
      ...others.slice(0, SHOWN).map((prompt) => indent(oneLine(prompt, 90))),
      ...overlaps.map(({ name, prompts, isStarter }) => say.overlap(name, prompts, isStarter)),
    ],
  ];
  return sections.map((lines) => lines.join("\n")).filter(Boolean).join("\n\n");
}
