import { words } from "../../text/words.ts";

/** What matching needs to know about a workflow. */
export interface Matchable {
  name: string;
  path: string;
  source: "project" | "user" | "built-in";
  description: string;
  triggers: string[];
  negKeywords: string[];
  examples: string[];
  loose: boolean;
  always: boolean;
  priority: number;
}

/** Raised whenever a stored profile would no longer equal a fresh one. */
export const PROFILE_VERSION = 1;

/** A workflow's wording, analysed once. It is JSON, and opaque outside this folder. */
export interface Profile {
  triggers: string[][];
}

export function compileProfile(workflow: Matchable): Profile {
  return { triggers: workflow.triggers.map(words).filter((terms) => terms.length > 0) };
}
