import type { Acceptance } from "../../projects/trust.ts";
import type { Source } from "../folders.ts";
import type { LibraryEntry } from "../library.ts";
import { cluesOf } from "../matching/clues.ts";
import type { MatchEntry } from "../matching/matcher.ts";
import { compileProfile } from "../matching/profile.ts";

const MAX_SAMPLES = 3;

/** All that matching and listing a workflow need. It is JSON. */
export interface IndexEntry extends MatchEntry {
  description: string;
  /** A few of its examples, for the briefing, unless its description was written for a model to choose by. */
  samples: string[];
  /** Whether the file differs from every version that the user has accepted. `strict` and `context` are then off. */
  changed: boolean;
  strict: boolean;
}

/** `unaccepted` is the version of a changed file, and otherwise empty. */
export type Indexed = { entry: IndexEntry; unaccepted: string } | { fault: string };

export interface WantedFile {
  path: string;
  source: Source;
  /** Changes whenever the content or its acceptance may have. */
  stamp: string;
  /** For a project's file. */
  acceptance?: Acceptance;
  /** For a built-in one. */
  text?: string;
}

export function indexEntry(
  { path, source, workflow, changed = false }: Pick<LibraryEntry, "path" | "source" | "workflow"> & {
    changed?: boolean;
  },
): IndexEntry {
  const { name, description, always, meta_priority: priority, triggers, examples, loose, triggers_only: triggersOnly } =
    workflow;
  const shared = { name, path, source, description, always, priority };
  const profile = compileProfile({
    ...shared,
    triggers,
    examples,
    loose,
    triggersOnly,
    negKeywords: workflow["neg-keywords"],
  });
  const samples = triggersOnly ? [] : examples.slice(-MAX_SAMPLES);
  return { ...shared, samples, changed, strict: workflow.strict && !changed, profile, clues: cluesOf(profile) };
}

/** What the hook would match against: the trusted, enabled entries. Nothing is read or written. */
export function indexEntries(entries: LibraryEntry[]): IndexEntry[] {
  return entries.filter(({ trusted, enabled }) => trusted && enabled).map(indexEntry);
}
