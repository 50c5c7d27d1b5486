// Which patterns are worth proposing, in what order, and with which draft.
import {
  type Invocation,
  type Pattern,
  readSnapshot,
  type Snapshot,
  type StoreOptions,
  withMemory,
} from "../memory/mod.ts";
import { accept, type Decided, decline, requireUndecided } from "../patterns/decisions.ts";
import { withRecorder } from "../patterns/recorder.ts";
import { acceptance, needsVerdict, statusOf } from "../patterns/status.ts";
import {
  COMPARED_PROMPTS,
  type PatternView,
  RECENT_TURNS,
  requirePattern,
  type ViewContext,
  viewContext,
  viewOf,
} from "../patterns/view.ts";
import { loadRules } from "../rules/load.ts";
import type { Scope } from "../system/project.ts";
import { loadLibrary } from "../workflow/library.ts";
import { cluesOf } from "../workflow/matching/clues.ts";
import { type MatchEntry, matchPrompt } from "../workflow/matching/matcher.ts";
import { SCORES } from "../workflow/matching/score.ts";
import { changeWorkflow, saveWorkflow } from "../workflow/save.ts";
import { checkedWorkflow, type Draft, type Proposal } from "./draft.ts";
import { Drafter, isWanted } from "./drafter.ts";
import { rewrittenBy } from "./rewrite.ts";
import { draftEntry } from "./triggers.ts";
import { latestTurns, updateVerdicts } from "./verdicts.ts";
import { TEXT } from "./wording.ts";

type Patterns = Pick<Snapshot, "patterns" | "turns">;

/** A ready pattern with an objection to it goes back to `growing`. */
function withObjection(view: PatternView): PatternView {
  const objection = view.pattern.verdict?.objection;
  if (!objection || view.status !== "ready") return view;
  return { ...view, status: "growing", reason: TEXT(view.language).reasons[objection] };
}

/** The better pattern whose draft two thirds of this one's latest prompts would bring up. */
function twinOf({ pattern, invocations }: PatternView, better: MatchEntry[]): string | undefined {
  if (isWanted(pattern, invocations)) return undefined;
  const prompts = invocations.slice(-COMPARED_PROMPTS).map(({ prompt }) => prompt);
  const misses = new Map<MatchEntry, number>();
  return prompts.reduce((left, prompt) => {
    const hits = left.length > 0 ? matchPrompt(prompt, left).candidates : [];
    for (const entry of left) {
      const isHit = hits.some((hit) => hit.entry === entry && hit.score >= SCORES.trigger);
      if (!isHit) misses.set(entry, (misses.get(entry) ?? 0) + 1);
    }
    return left.filter((entry) => (misses.get(entry) ?? 0) * 3 <= prompts.length);
  }, better)[0]?.name;
}

/**
 * The patterns as a person is shown them, those that are ready first, by what they would spare. Of two for one
 * request, the lesser waits. The snapshot must be from `snapshotWithVerdicts`.
 */
export function patternViews({ patterns, turns }: Patterns, context: ViewContext): PatternView[] {
  const views = patterns.map((pattern) => withObjection(viewOf(pattern, turns.get(pattern.id) ?? [], context)));
  const ready = views.filter(({ status }) => status === "ready").sort(({ pattern: a }, { pattern: b }) =>
    Number(!a.learned) - Number(!b.learned) || (b.verdict?.spared ?? 0) - (a.verdict?.spared ?? 0)
  );
  const better: MatchEntry[] = [];
  const ranked = ready.map((view): PatternView => {
    const twin = twinOf(view, better);
    if (twin) return { ...view, status: "growing", reason: TEXT(view.language).sameAs(Number(twin)) };
    const { triggers = [], negKeywords = [] } = view.pattern.verdict ?? {};
    const entry = draftEntry({ triggers, negKeywords }, `${view.pattern.id}`);
    better.push({ ...entry, clues: cluesOf(entry.profile) });
    return view;
  });
  return [...ranked, ...views.filter(({ status }) => status !== "ready")];
}

/** The patterns that are ready for a decision, the one that would spare most first. */
export function readyViews({ patterns, turns }: Patterns, context: ViewContext): PatternView[] {
  const ready = patterns.filter((pattern) =>
    statusOf(pattern, context.threshold) === "ready" && !pattern.verdict?.objection
  );
  return patternViews({ patterns: ready, turns }, context).filter(({ status }) => status === "ready");
}

/** Those, and then the saved plain workflows of which a model has written a better version. */
export function pendingViews(scope: Scope, { patterns, turns }: Patterns, context: ViewContext): PatternView[] {
  const accepted = patterns.filter((pattern) => pattern.learned && acceptance(pattern));
  const library = accepted.length > 0 ? loadLibrary(scope).entries : [];
  const rewritten = accepted.filter((pattern) => rewrittenBy(pattern, library))
    .map((pattern) => viewOf(pattern, turns.get(pattern.id) ?? [], context));
  return [...readyViews({ patterns, turns }, context), ...rewritten];
}

/** The same from the store, of which it reads only those patterns' latest turns. */
export async function loadReady(scope: Scope, options?: StoreOptions): Promise<PatternView[]> {
  const context = viewContext(scope);
  const turns = new Map<number, Invocation[]>();
  const patterns = await withMemory(scope, async (memory) => {
    const ready = (await memory.patterns()).filter((pattern) =>
      statusOf(pattern, context.threshold) === "ready" || pattern.learned
    );
    for (const { id } of ready) turns.set(id, await memory.invocations(id, COMPARED_PROMPTS));
    return ready;
  }, options);
  await updateVerdicts(scope, patterns.filter((pattern) => needsVerdict(pattern, context.threshold)), options);
  return pendingViews(scope, { patterns, turns }, context);
}

/** @throws {UserError} if there is no such open pattern. */
export async function loadProposal(scope: Scope, id: number, options?: StoreOptions): Promise<Proposal> {
  const context = viewContext(scope);
  const { pattern, latest } = await withMemory(
    scope,
    async (memory) => ({ pattern: await requirePattern(memory, id), latest: await latestTurns(memory) }),
    options,
  );
  const saved = acceptance(pattern) && rewrittenBy(pattern, loadLibrary(scope).entries);
  if (!saved) requireUndecided(pattern);
  const snapshot = await readSnapshot(scope, { ...options, patternId: pattern.id });
  const turns = snapshot.turns.get(pattern.id) ?? [];
  const { rules } = await loadRules(scope);
  const drafter = new Drafter(latest, turns.slice(-RECENT_TURNS), rules, snapshot.ruleRecords);
  const { routine, others, verdict } = drafter.draft(pattern, turns);
  const view = viewOf({ ...pattern, verdict }, turns, context);
  return {
    scope,
    library: context.library,
    view: { ...withObjection(view), family: saved?.name ?? verdict.name },
    routine,
    others,
    saved,
  };
}

/** Does what the user has decided about a model's version of their workflow, which is then no longer proposed. */
function settleRewrite(
  { scope, view }: Proposal,
  settle: (pattern: Pattern) => void,
  options?: StoreOptions,
): Promise<Decided> {
  return withRecorder(scope, async (recorder) => {
    const pattern = await requirePattern(recorder.memory, view.pattern.id);
    settle(pattern);
    recorder.store(pattern);
    return { pattern, drained: 0 };
  }, options);
}

/** The new rules in a declined rewrite are still offered by themselves. */
export function declineDraft(proposal: Proposal, options?: StoreOptions): Promise<Decided> {
  return proposal.saved
    ? settleRewrite(proposal, (pattern) => pattern.keptPlain = true, options)
    : decline(proposal.scope, proposal.view.pattern.id, options);
}

/** Writes the draft, trusted, and marks its pattern accepted. */
export async function acceptDraft(
  draft: Draft,
  proposal: Proposal,
  options?: StoreOptions,
): Promise<Decided & { path: string }> {
  const [{ scope, view, saved }, { name }] = [proposal, checkedWorkflow(draft)];
  if (saved) {
    const decided = await settleRewrite(proposal, (pattern) => {
      changeWorkflow(scope, saved, draft.text);
      delete pattern.learned;
    }, options);
    return { ...decided, path: saved.path };
  }
  const save = (): string => saveWorkflow(scope, { name, text: draft.text, global: draft.global });
  return accept(scope, view.pattern.id, { workflow: name, save, ...options });
}
