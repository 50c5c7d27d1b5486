// Which patterns are worth proposing, in what order, and with which draft.
import { type Invocation, type ProjectMemory, type StoreOptions, withMemory } from "../memory/mod.ts";
import { accept, type Decided, requireUndecided } from "../patterns/decisions.ts";
import { statusOf } from "../patterns/status.ts";
import {
  allViews,
  type PatternView,
  RECENT_TURNS,
  requirePattern,
  type ViewContext,
  viewContext,
  viewOf,
} from "../patterns/view.ts";
import type { Scope } from "../system/project.ts";
import type { Language } from "../text/language.ts";
import { saveWorkflow } from "../workflow/save.ts";
import type { StepFile } from "../workflow/workflow.ts";
import { checkedWorkflow, type Draft, type Proposal } from "./draft.ts";
import { setupFailures } from "./failing_commands.ts";
import { learnedRoutine } from "./model/routine.ts";
import { type PlainRoutine, plainRoutine } from "./plain/routine.ts";
import { isKept, type Routine } from "./routine.ts";
import { matcherOf } from "./triggers.ts";
import { TEXT } from "./wording.ts";

/** A draft is tried on at most this many of the project's other turns. */
export const OTHER_TURNS = 600;

/** Nobody types more than this after `claude -p` time and again. */
const TYPED_LENGTH = 500;

/** Commands that any model runs of its own accord, and in this very way. */
const EVERYDAY =
  /^(?:git (?:commit|push|pull|fetch|checkout|switch)|gh pr create)(?: (?:-[abcmquF]+|--(?:set-upstream|ff-only|quiet|title|body|body-file|head)|origin|HEAD|main|master|<\w+>))*$/;

export type Judged = Pick<Proposal, "view" | "routine" | "others">;

function isParticular(step: StepFile): boolean {
  if (step.kind !== "agent") return step.kind !== "tool" || !EVERYDAY.test(String(step.params.cmd));
  // Any model hands work to a general agent when it sees fit.
  if (step.agent_type !== "self") return step.agent_type !== "general-purpose" || step.model !== undefined;
  return step.commands
    ? !step.commands.every((command) => EVERYDAY.test(command))
    : !/^(?:work|commit|push|branch|open_pr)$/.test(String(step.id));
}

/** Roughly, the sentences that would not have been typed and the model calls that would not have been made. */
function spared({ view, routine: { rules, context, stages } }: Judged): number {
  const typed = rules.filter(isKept).reduce((sum, { times }) => sum + 2 * times, 0);
  const calls = Number(context.length > 0) + stages.flat().filter(isParticular).length / 4;
  return typed + calls * view.count;
}

/** Why a routine that was only noticed is not worth the person's time, if it is not. */
function objection({ turns, isOneKind, rules, context, stages }: PlainRoutine, language: Language): string | undefined {
  const say = TEXT(language).reasons;
  if (turns.every(({ headless, prompt }) => headless && prompt.length > TYPED_LENGTH)) return say.scripted;
  if (!isOneKind) return say.mixed;
  return rules.length + context.length > 0 || stages.flat().some(isParticular) ? undefined : say.empty;
}

function judge(view: PatternView, all: Invocation[]): Judged {
  const { pattern: { learned, remembered }, invocations, language } = view;
  const turns = invocations.slice(-RECENT_TURNS);
  const own = new Set(invocations.map(({ id }) => id));
  const others = all.filter(({ id }) => !own.has(id));
  const failures = setupFailures([...others, ...turns].sort((a, b) => a.timestamp.localeCompare(b.timestamp)));
  const evidence = { turns, others, failures, language };
  const plain = plainRoutine(evidence);
  const routine: Routine = learned ? learnedRoutine(learned, plain, evidence) : plain;
  const isAskedFor = learned || remembered > 0 || turns.some(({ declared }) => declared);
  const reason = view.status === "ready" && !isAskedFor && objection(plain, language);
  const family = turns.some(({ family }) => family) && !learned ? view.family : routine.name;
  return { view: { ...view, family, ...(reason && { status: "growing", reason }) }, routine, others };
}

async function latestTurns(memory: ProjectMemory): Promise<Invocation[]> {
  return [...(await memory.allInvocations(OTHER_TURNS)).values()].flat().filter(({ withdrawn }) => !withdrawn);
}

/** A pattern with its routine. One with nothing to say goes back to `growing`. */
export async function judged(memory: ProjectMemory, view: PatternView): Promise<Judged> {
  return judge(view, await latestTurns(memory));
}

/** The views with those that are ready first, by what they would spare. Of two for one request, the lesser waits. */
export function ranked(views: PatternView[], all: Invocation[]): PatternView[] {
  const candidates = views.filter(({ status }) => status === "ready");
  const best = candidates.map((view) => judge(view, all)).sort((a, b) =>
    Number(!a.view.pattern.learned) - Number(!b.view.pattern.learned) || spared(b) - spared(a)
  );
  const ready: { id: number; matches: (prompt: string) => boolean }[] = [];
  const result = best.map(({ view, routine }): PatternView => {
    if (view.status !== "ready") return view;
    const { pattern, invocations, language } = view;
    const prompts = invocations.slice(-9).map(({ prompt }) => prompt);
    const mayWait = !pattern.learned && pattern.remembered === 0 && !invocations.some(({ declared }) => declared);
    const twin = mayWait && ready.find(({ matches }) => prompts.filter(matches).length * 3 >= prompts.length * 2);
    if (twin) return { ...view, status: "growing", reason: TEXT(language).sameAs(twin.id) };
    ready.push({
      id: pattern.id,
      matches: matcherOf({ triggers: routine.triggers, negKeywords: routine.negKeywords }),
    });
    return view;
  });
  return [...result, ...views.filter(({ status }) => status !== "ready")];
}

/** Every pattern of the project as a person is shown it, the best proposal first. Never for a hook. */
export async function patternViews(memory: ProjectMemory, context: ViewContext): Promise<PatternView[]> {
  return ranked(await allViews(memory, context), await latestTurns(memory));
}

/** The patterns that are ready for a decision, the one that would spare most first. */
export async function readyViews(memory: ProjectMemory, context: ViewContext): Promise<PatternView[]> {
  const views = await allViews(memory, context, (pattern) => statusOf(pattern, context.threshold) === "ready");
  return ranked(views, views.length > 0 ? await latestTurns(memory) : []).filter(({ status }) => status === "ready");
}

/** @throws {UserError} if there is no such open pattern. */
export function loadProposal(scope: Scope, id: number, options?: StoreOptions): Promise<Proposal> {
  const context = viewContext(scope);
  return withMemory(scope, async (memory) => {
    const pattern = await requirePattern(memory, id);
    requireUndecided(pattern);
    const view = viewOf(pattern, await memory.invocations(pattern.id), context);
    return { scope, library: context.library, ...judge(view, await latestTurns(memory)) };
  }, options);
}

/** Writes the draft, trusted, and marks its pattern accepted. */
export function acceptDraft(
  draft: Draft,
  { scope, view }: Proposal,
  options?: StoreOptions,
): Promise<Decided & { path: string }> {
  const { name } = checkedWorkflow(draft);
  const save = (): string => saveWorkflow(scope, { name, text: draft.text, global: draft.global });
  return accept(scope, view.pattern.id, { workflow: name, save, ...options });
}
