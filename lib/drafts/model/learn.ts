// `mo learn`: from memory to a request, and from the answer back into memory.
import type { Launcher } from "../../hosts/launch.ts";
import {
  type Invocation,
  NO_PATTERN,
  type Pattern,
  readSnapshot,
  refusedRules,
  type StoreOptions,
  withMemory,
} from "../../memory/mod.ts";
import { amendAutoLearn } from "../../patterns/auto_learn.ts";
import { byFrequency } from "../../patterns/majority.ts";
import { type Answer, askModel } from "../../patterns/model_call.ts";
import { type Recorder, withRecorder } from "../../patterns/recorder.ts";
import { acceptance, declineCount } from "../../patterns/status.ts";
import { requirePattern } from "../../patterns/view.ts";
import { loadRules } from "../../rules/load.ts";
import type { SavedRule } from "../../rules/rule.ts";
import { saysRule } from "../../rules/sameness.ts";
import { UserError } from "../../system/errors.ts";
import type { Scope } from "../../system/project.ts";
import { countConversations } from "../../turns/chronology.ts";
import { allSaid } from "../../turns/turn.ts";
import { loadLibrary } from "../../workflow/library.ts";
import { setupFailures } from "../failing_commands.ts";
import { isWhole, plainWorkflowOf } from "../rewrite.ts";
import { proposeLearnedRules } from "../rules/records.ts";
import { updateChangedVerdicts } from "../verdicts.ts";
import { type ModelAnswer, readAnswer } from "./answer.ts";
import { Checker, type Dropped, isCorrecting } from "./checks.ts";
import { type LearningRequest, requestFor } from "./request.ts";

export interface Selection {
  patternId?: number | undefined;
  /** A day, as `YYYY-MM-DD`. */
  since?: string | undefined;
}

/** A request, and what its answer is checked against. */
export interface Study {
  scope: Scope;
  request: LearningRequest;
  /** All the project's turns, oldest first. */
  turns: Invocation[];
  patternId: number | undefined;
}

export interface Lesson {
  /** `workflow` is set if the routine has one already. Its rules are then proposed as a change, or all of it anew. */
  routines: { patternId: number; name: string; workflow: string | undefined; isRewrite: boolean }[];
  rules: { id: string; text: string }[];
  dropped: Dropped[];
  /** The ids of the rules, proposed or in force with no check, that the user has had to say again as a correction. */
  worthEnforcing: string[];
}

const MIN_TURNS = 3;
const MIN_CONVERSATIONS = 2;
const MAX_ROUTINES = 40;
const MAX_RULES = 40;
const MAX_CORRECTION = 500;
const TIMEOUT_MS = 15 * 60_000;
const ASK_AGAIN = "An earlier answer to this could not be read. Answer with the JSON object alone.";

/** @throws {UserError} if the pattern that is named does not exist. */
export async function prepareStudy(
  scope: Scope,
  { patternId, since = "" }: Selection,
  options?: StoreOptions,
): Promise<Study> {
  const library = loadLibrary(scope).entries;
  const focus = patternId === undefined
    ? undefined
    : await withMemory(scope, (memory) => requirePattern(memory, patternId));
  const snapshot = await readSnapshot(scope, options);
  const patterns = new Map(snapshot.patterns.map((pattern) => [pattern.id, pattern]));
  const all = [...snapshot.turns, [NO_PATTERN, snapshot.slight] as const].flatMap(([id, own]) => {
    const pattern = patterns.get(id);
    return own.filter(({ withdrawn }) => !withdrawn).map((turn) => ({
      id,
      turn,
      repeats: pattern?.total ?? 1,
      workflow: turn.matched ?? (pattern && acceptance(pattern)?.workflow),
    }));
  }).sort((a, b) => a.turn.timestamp.localeCompare(b.turn.timestamp));
  const own = focus && acceptance(focus)?.workflow;
  const chosen = all.filter(({ id, turn, workflow }) =>
    turn.timestamp >= since && (!focus || id === focus.id || (own && workflow === own))
  );
  const accepted = (focus ? [focus] : [...patterns.values()]).map((pattern) => acceptance(pattern)?.workflow);
  const plain = snapshot.patterns.map((pattern) => plainWorkflowOf(pattern, library)?.name);
  const workflows = library.filter(({ name, source }) => source !== "built-in" && accepted.includes(name))
    .map(({ name, workflow: { description, rules } }) => ({ name, description, rules, isPlain: plain.includes(name) }));
  const { rules: inForce } = await loadRules(scope);
  const declined = refusedRules(snapshot.ruleRecords);
  const request = requestFor({
    root: scope.project.root,
    turns: chosen,
    workflows,
    isOnePattern: !!focus && !own,
    rules: focus ? undefined : { inForce, declined },
  });
  return { scope, request, turns: all.map(({ turn }) => turn), patternId: focus?.id };
}

/** Makes the call, and once more if the answer cannot be read. */
export async function askForAnswer(
  launcher: Launcher | undefined,
  { text }: LearningRequest,
  { model = "opus", signal }: { model?: string | undefined; signal?: AbortSignal },
): Promise<Answer<ModelAnswer>> {
  for (const prompt of [text, `${text}\n\n${ASK_AGAIN}`]) {
    const reply = await askModel(launcher, { prompt, model, timeoutMs: TIMEOUT_MS, ...(signal && { signal }) });
    if (!reply.ok) return reply;
    const value = readAnswer(reply.value);
    if (value) return { ok: true, value };
  }
  return { ok: false, cause: "the model twice answered without the JSON that it was asked for" };
}

async function rulesCorrectedAgain(scope: Scope, turns: Invocation[]): Promise<SavedRule[]> {
  const unchecked = (await loadRules(scope)).rules.filter(({ check }) => check === undefined);
  const said = unchecked.length > 0 ? turns.flatMap(allSaid) : [];
  const corrections = said.filter((text) => text.length <= MAX_CORRECTION && isCorrecting(text));
  return unchecked.filter((rule) => corrections.filter((text) => saysRule(text, rule.text)).length > 1);
}

/** The pattern that holds at least half of these turns, if one does. */
async function mainPattern(recorder: Recorder, turns: Invocation[]): Promise<[Pattern | undefined, share: number]> {
  const ids = [];
  for (const { id } of turns) ids.push((await recorder.memory.turn(id))?.pattern?.id ?? NO_PATTERN);
  const [id = NO_PATTERN, count = 0] = byFrequency(ids.filter((one) => one !== NO_PATTERN))[0] ?? [];
  const pattern = await recorder.memory.pattern(id);
  const isMostly = pattern && (pattern.decisions.length > 0 || pattern.learned ? count * 2 >= turns.length : true);
  return isMostly ? [pattern, count / pattern.total] : [undefined, 0];
}

/** What a model wrote from a turn may repeat it in other words, so none of it is kept once that has been erased. */
function refuseIfForgotten(scope: Scope, { turns }: LearningRequest): Promise<void> {
  return withRecorder(scope, async (recorder) => {
    await recorder.expect([...turns.values()]);
    for (const turn of turns.values()) {
      if (!await recorder.isForgotten(turn)) continue;
      throw new UserError("Cannot use the model's answer: some of the requests that it read have since been erased", {
        remedy: "Run `mo learn` again.",
      });
    }
  });
}

/**
 * Checks an answer, and stores each rule that survives as a proposal, and each routine with the pattern that its turns
 * now make up.
 */
export async function takeAnswer(
  { scope, request, turns, patternId }: Study,
  answer: ModelAnswer,
): Promise<Lesson> {
  await refuseIfForgotten(scope, request);
  const checker = new Checker({ root: scope.project.root, turns, failures: setupFailures(turns) });
  const citable = new Map([
    ...turns.flatMap((turn) => [turn.id, turn.id.slice(0, 6)].map((id) => [id, turn] as const)),
    ...request.turns,
  ]);
  const shown = new Set(request.turns.values());
  const checked = answer.routines.slice(0, patternId === undefined ? MAX_ROUTINES : 1).map((routine) => {
    // Writing up one pattern takes no turn from another.
    const own = [...new Set(routine.turns.flatMap((id) => citable.get(id) ?? []))]
      .filter((turn) => patternId === undefined || shown.has(turn));
    return { name: routine.name, own, ...checker.check(routine, own, citable) };
  });
  const lesson: Lesson = { routines: [], rules: [], dropped: [], worthEnforcing: [] };
  if (answer.rules && patternId === undefined) {
    const rules = answer.rules.slice(0, MAX_RULES).flatMap((answered) => {
      const rule = checker.checkRule(answered, citable, lesson.dropped);
      return rule ? { ...rule, replaces: answered.replaces } : [];
    });
    const { proposed, refused } = await proposeLearnedRules(scope, rules, turns.filter((turn) => shown.has(turn)));
    lesson.rules = proposed;
    const repeated = rules.filter(({ times, quotes }) => times > 1 && quotes.some(({ text }) => isCorrecting(text)));
    lesson.worthEnforcing = [
      ...proposed.filter(({ text }) => repeated.some((rule) => rule.text === text)),
      ...await rulesCorrectedAgain(scope, turns),
    ].map(({ id }) => id);
    lesson.dropped.push(...refused.map((one) => ({ routine: "", kind: "rule" as const, ...one })));
  }
  const library = loadLibrary(scope).entries;
  await withRecorder(scope, async (recorder, transaction) => {
    const patterns = await recorder.memory.patterns();
    const claimed = new Set<Invocation>();
    for (const { name, own: listed, learned, dropped } of checked) {
      const refuse = (reason: string): number =>
        lesson.dropped.push({ routine: name, kind: "routine", text: name, reason });
      const own = listed.filter((turn) => !claimed.has(turn));
      const [main, share] = await mainPattern(recorder, own);
      const named = patterns.find((one) => one.id === patternId) ??
        patterns.find((one) => acceptance(one)?.workflow === name);
      const isTaken = lesson.routines.some((one) => one.patternId === (named ?? main)?.id);
      const known = named ??
        (main && !isTaken && (main.decisions.length > 0 || main.learned || share >= 0.5) ? main : undefined);
      const workflow = known && acceptance(known)?.workflow;
      const isRewrite = !!known && !!plainWorkflowOf(known, library) && isWhole(learned);
      const isTooLittle = workflow
        ? !isRewrite && learned.rules.length === 0
        : own.length < Math.min(MIN_TURNS, named?.total ?? MIN_TURNS);
      if (isTooLittle) {
        if (workflow) lesson.dropped.push(...dropped.filter(({ kind }) => kind === "rule"));
        const turns = own.length < listed.length ? "requests that no earlier routine has" : "real requests";
        refuse(workflow ? `it adds nothing to the workflow ${workflow}` : `it does not have three ${turns}`);
      } else if (!workflow && !named && countConversations(own) < MIN_CONVERSATIONS) {
        refuse("all its requests are from one conversation");
      } else if (known && !named && declineCount(known) > 0 && (known.count === 0 || declineCount(known) > 1)) {
        refuse(`you declined it; \`mo routines restore ${known.id}\` opens it again`);
      } else {
        const pattern = known ?? recorder.newPattern();
        pattern.learned = learned;
        delete pattern.verdict;
        recorder.store(pattern);
        if (!workflow) await recorder.gather(own.map(({ id }) => id), pattern);
        for (const turn of own) claimed.add(turn);
        lesson.routines.push({ patternId: pattern.id, name: workflow ?? learned.name, workflow, isRewrite });
        lesson.dropped.push(...dropped);
      }
    }
    if (patternId !== undefined) return;
    Object.assign(recorder.head, {
      unlearned: 0,
      unlearnedWhenAsked: 0,
      waitingTold: recorder.head.waiting?.length ?? 0,
    });
    delete recorder.head.lesson;
    await amendAutoLearn(transaction, () => ({ failures: 0 }));
  });
  await updateChangedVerdicts(scope);
  return lesson;
}
