import { ProjectMemory } from "../memory/project_memory.ts";
import { type StoreOptions, transact } from "../memory/store.ts";
import { readConfig } from "../system/config.ts";
import type { Scope } from "../system/project.ts";
import { indexEntries } from "../workflow/index/entry.ts";
import { loadLibrary } from "../workflow/library.ts";
import { saveWorkflow } from "../workflow/save.ts";
import { accept, type Decided, requireUndecided } from "./decisions.ts";
import { type Draft, type DraftSource, otherTurns } from "./draft/draft.ts";
import { checkedWorkflow } from "./draft/preview.ts";
import { requirePattern, type ViewContext, viewOf } from "./view.ts";

/** The threshold and the library, by which patterns are judged. */
export function viewContext(scope: Scope): ViewContext {
  return { threshold: readConfig(scope.home).threshold, library: indexEntries(loadLibrary(scope).entries) };
}

/** Runs `work` on the project's memory, in a transaction. */
export function withMemory<T>(
  scope: Scope,
  work: (memory: ProjectMemory) => Promise<T>,
  options?: StoreOptions,
): Promise<T> {
  return transact(scope.home, (transaction) => work(new ProjectMemory(transaction, scope.project.id)), options);
}

/** What a draft of this pattern is made from. @throws {UserError} if there is no such open pattern. */
export function loadDraftSource(scope: Scope, id: number, options?: StoreOptions): Promise<DraftSource> {
  const context = viewContext(scope);
  return withMemory(scope, async (memory) => {
    const pattern = await requirePattern(memory, id);
    requireUndecided(pattern);
    const view = viewOf(pattern, await memory.invocations(pattern.id), context);
    return { scope, view, others: await otherTurns(memory, pattern.id), library: context.library };
  }, options);
}

/** Writes the draft, trusted, and marks its pattern accepted. */
export function acceptDraft(
  draft: Draft,
  { scope, view }: DraftSource,
  options?: StoreOptions,
): Promise<Decided & { path: string }> {
  const { name } = checkedWorkflow(draft);
  const save = (): string => saveWorkflow(scope, { name, text: draft.text, global: draft.global });
  return accept(scope, view.pattern.id, { workflow: name, save, ...options });
}
