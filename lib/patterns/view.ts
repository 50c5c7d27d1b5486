import type { Invocation, Pattern, ProjectMemory } from "../memory/mod.ts";
import { readConfig } from "../system/config.ts";
import { UserError } from "../system/errors.ts";
import type { Scope } from "../system/project.ts";
import { type Language, languageOf } from "../text/language.ts";
import { parseSignature } from "../turns/signature.ts";
import { indexEntries } from "../workflow/index/entry.ts";
import { loadLibrary } from "../workflow/library.ts";
import { type MatchEntry, matchPrompt } from "../workflow/matching/matcher.ts";
import { byFrequency, commonest } from "./majority.ts";
import { declaredFamily, nameOf } from "./naming.ts";
import { acceptance, type PatternStatus, statusOf } from "./status.ts";

/** A pattern is named and drafted from this many of its latest turns. */
export const RECENT_TURNS = 30;
/** Whether a workflow or another pattern already covers it goes by this many. */
export const COMPARED_PROMPTS = 9;

/** A pattern as a person is shown it. */
export interface PatternView {
  pattern: Pattern;
  /** Oldest first. */
  invocations: Invocation[];
  status: PatternStatus;
  /** The turns counted since its last decision; for an accepted one, all of them. */
  count: number;
  family: string;
  signature: string;
  language: Language;
  /** The user's own workflow that it became, or that already does this. */
  workflow: string | undefined;
  /** Why it is still growing, though it has turns enough. */
  reason?: string;
}

export interface ViewContext {
  threshold: number;
  library: MatchEntry[];
}

/** The threshold and the library, which decide a pattern's status. */
export function viewContext(scope: Scope): ViewContext {
  return { threshold: readConfig(scope.home).threshold, library: indexEntries(loadLibrary(scope).entries) };
}

/** The signature seen most often, or failing that the one of middling length. */
function typicalSignature(invocations: Invocation[]): string {
  const counted = byFrequency(invocations.map(({ signature }) => signature));
  const tied = counted.filter(([, count]) => count === counted[0]?.[1]).map(([signature]) => signature);
  if (tied.length < 3) return tied[0] ?? "";
  return tied.sort((a, b) => parseSignature(a).length - parseSignature(b).length)[Math.floor(tied.length / 2)] ?? "";
}

/** The user's own workflow that two thirds of the prompts already bring up. */
function coveringWorkflow(invocations: Invocation[], library: MatchEntry[]): string | undefined {
  const own = library.filter(({ source }) => source !== "built-in");
  if (own.length === 0) return undefined;
  const winners = invocations.slice(-COMPARED_PROMPTS).map(({ prompt }) => matchPrompt(prompt, own).best?.entry.name);
  const [name, count = 0] = byFrequency(winners)[0] ?? [];
  return count * 3 >= winners.length * 2 ? name : undefined;
}

export function languageOfTurns(turns: Invocation[]): Language {
  return commonest(turns.map(({ prompt, family, intent }) => languageOf(prompt || intent || family || ""))) ?? "en";
}

export function viewOf(pattern: Pattern, invocations: Invocation[], { threshold, library }: ViewContext): PatternView {
  const recent = invocations.slice(-RECENT_TURNS);
  const status = statusOf(pattern, threshold);
  const covering = status === "ready" && pattern.remembered === 0 && !pattern.learned
    ? coveringWorkflow(recent, library)
    : undefined;
  const accepted = acceptance(pattern)?.workflow;
  return {
    pattern,
    invocations,
    status: covering ? "automated" : status,
    count: status === "crystallized" ? pattern.total : pattern.count,
    family: (status === "ready" && !covering && pattern.verdict?.name) ||
      (declaredFamily(recent) ?? accepted ?? nameOf(recent)),
    signature: typicalSignature(recent),
    language: languageOfTurns(recent),
    workflow: accepted ?? covering,
  };
}

/** @throws {UserError} if the project has no such pattern. */
export async function requirePattern(memory: ProjectMemory, id: number): Promise<Pattern> {
  const pattern = await memory.pattern(id);
  if (pattern) return pattern;
  throw new UserError(`Cannot find routine ${id} in this project`, {
    remedy: "`mo routines --all` lists them.",
    known: ["noPattern", id],
  });
}
