import type { ProjectMemory } from "../../memory/project_memory.ts";
import type { Invocation } from "../../memory/records.ts";
import type { Scope } from "../../system/project.ts";
import { plural } from "../../text/columns.ts";
import type { MatchEntry } from "../../workflow/matching/matcher.ts";
import { renderWorkflow } from "../../workflow/render.ts";
import { freeName, workflowPath } from "../../workflow/save.ts";
import type { WorkflowFile } from "../../workflow/workflow.ts";
import { declaredFamily, nameOf } from "../naming.ts";
import { type PatternView, RECENT_TURNS } from "../view.ts";
import { stagesOf } from "./phases.ts";
import { draftSteps } from "./steps.ts";
import { chooseWording } from "./wording.ts";

/** A draft is tried on at most this many of the project's other prompts. */
const OTHER_PROMPTS = 500;

export interface DraftOptions {
  name?: string | undefined;
  /** Used in place of those that mo would choose. */
  triggers?: string[] | undefined;
  global?: boolean | undefined;
  /** False keeps the user's whole prompts out of the file. */
  examples?: boolean | undefined;
}

/** All that a draft is made from. */
export interface DraftSource {
  scope: Scope;
  view: PatternView;
  /** The project's turns of other work. */
  others: Invocation[];
  library: MatchEntry[];
}

export interface Draft {
  file: WorkflowFile;
  /** The YAML as it will be written, and where. */
  text: string;
  path: string;
  global: boolean;
}

export async function otherTurns(memory: ProjectMemory, patternId: number): Promise<Invocation[]> {
  const byPattern = await memory.allInvocations(OTHER_PROMPTS);
  byPattern.delete(patternId);
  return [...byPattern.values()].flat().filter(({ prompt, automated }) => prompt && !automated);
}

/** A draft of this file: its text and its place. */
export function draftOfFile(file: WorkflowFile, { scope, view }: DraftSource, global: boolean): Draft {
  const count = view.invocations.length;
  const note = view.language !== "en"
    ? `mo 从 ${count} 次对话中学到的流程，可以随意修改。`
    : `Learned by mo from ${plural(count, "turn")}. Edit it as you like.`;
  return { file, text: renderWorkflow(file, note), path: workflowPath(scope, String(file.name), { global }), global };
}

/** The workflow that a pattern would become. The same memory always gives the same draft. */
export function draftOf(source: DraftSource, options: DraftOptions = {}): Draft {
  const { invocations: all, language } = source.view;
  const invocations = all.slice(-RECENT_TURNS);
  const global = options.global ?? false;
  const base = nameOf(invocations);
  const stages = stagesOf(invocations);
  const steps = draftSteps(stages, language);
  const wording = chooseWording(invocations, source.others, stages.flat().map(({ key }) => key));
  const fallback = (declaredFamily(invocations) ?? base).replace(/-and-|-/g, " ");
  const summary = [...new Set(steps.map(({ description }) => description))].join(language !== "en" ? "，" : ", ");
  const description = invocations.find(({ intent }) => intent)?.intent ??
    summary.charAt(0).toUpperCase() + summary.slice(1);
  return draftOfFile(
    {
      version: 1,
      name: options.name ?? freeName(base, source, { global }),
      description,
      triggers: options.triggers ?? (wording.triggers.length > 0 ? wording.triggers : [fallback]),
      ...(wording.negKeywords.length > 0 && !options.triggers && { "neg-keywords": wording.negKeywords }),
      ...(wording.examples.length > 0 && options.examples !== false && { examples: wording.examples }),
      composition: { steps },
    },
    source,
    global,
  );
}
