import type { Rule } from "../memory/mod.ts";
import type { Invocation } from "../turns/evidence.ts";
import type { StepFile, Workflow } from "../workflow/workflow.ts";

/** What a draft says, whether code or a model wrote it. */
export interface Routine {
  name: string;
  description: string;
  triggers: string[];
  /** Set where the description says when to use it. Its words, and parts of a request, then make wrong matches. */
  triggersOnly?: boolean;
  examples: string[];
  negKeywords: string[];
  context: Workflow["context"];
  /** A single remark is listed with them, and stays out of the file unless the person chooses it. */
  rules: Rule[];
  /** The steps of one stage run in parallel, after those of the stage before. */
  stages: StepFile[][];
}

export function isKept({ basis }: Rule): boolean {
  return basis !== "remark";
}

export function quoteOf({ id, timestamp }: Invocation, text: string): Rule["quotes"][number] {
  return { turn: id, date: timestamp.slice(0, 10), text };
}
