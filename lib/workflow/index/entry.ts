import { clip } from "../../text/printable.ts";
import { buildGraph, nodeOf } from "../graph.ts";
import { cluesOf } from "../matching/clues.ts";
import type { LibraryEntry } from "../library.ts";
import type { MatchEntry } from "../matching/matcher.ts";
import { compileProfile } from "../matching/profile.ts";
import type { ContextSource, Workflow } from "../workflow.ts";

/** All that matching and offering a workflow need. It is JSON. */
export interface IndexEntry extends MatchEntry {
  description: string;
  outline: string;
  /** Whether the file differs from every version that the user has accepted. `strict` and `context` are then off. */
  changed: boolean;
  strict: boolean;
  context: ContextSource[];
}

const MAX_OUTLINE = 200;

/** The steps on one line, without fallbacks. `|` joins those side by side, and `?` marks one that may not run. */
export function outlineOf(workflow: Workflow): string {
  const graph = buildGraph(workflow);
  const label = (id: string): string => {
    const { routers, step } = nodeOf(graph, id);
    return routers.length || step.optional ? `${id}?` : id;
  };
  return clip(graph.levels.map((level) => level.map(label).join("|")).join(" → "), MAX_OUTLINE);
}

export function indexEntry(
  { path, source, workflow, changed = false }: Pick<LibraryEntry, "path" | "source" | "workflow"> & {
    changed?: boolean;
  },
): IndexEntry {
  const { name, description, always, meta_priority: priority, triggers, examples, loose } = workflow;
  const shared = { name, path, source, description, always, priority };
  const profile = compileProfile({ ...shared, triggers, examples, loose, negKeywords: workflow["neg-keywords"] });
  const powers = { changed, strict: workflow.strict && !changed, context: changed ? [] : workflow.context };
  return { ...shared, ...powers, outline: outlineOf(workflow), profile, clues: cluesOf(profile) };
}

/** What the hook would match against: the trusted, enabled entries. Nothing is read or written. */
export function indexEntries(entries: LibraryEntry[]): IndexEntry[] {
  return entries.filter(({ trusted, enabled }) => trusted && enabled).map(indexEntry);
}
