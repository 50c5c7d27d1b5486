import { giveVerdicts, keepVerdicts, readVerdictInput } from "../lib/drafts/verdicts.ts";
import { NO_PATTERN, type Pattern } from "../lib/memory/mod.ts";
import { type Recorder, withRecorder } from "../lib/patterns/recorder.ts";
import { haveWaitingDoubled, isDue, needsVerdict } from "../lib/patterns/status.ts";
import { type PatternView, RECENT_TURNS, viewOf } from "../lib/patterns/view.ts";
import { isRecording, type Policy } from "../lib/projects/policy.ts";
import { describeError } from "../lib/system/errors.ts";
import { oneLine } from "../lib/text/printable.ts";
import { briefSignature } from "../lib/turns/signature.ts";
import { loadIndex } from "../lib/workflow/index/load.ts";
import { hold } from "./conversation_notes.ts";
import type { HookEvent } from "./event.ts";
import { ask } from "./question.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

/** The prompt hook waits no longer than this for the store. */
const STORE_WAIT_MS = 300;

/** A scan can leave dozens of patterns due. Those past this many, or this share of the hook's time, wait for a later Stop. */
const MAX_DRAFTS = 5;
const TIME_SHARE = 1 / 12;

/** What was noticed, with the first of the rules that it would keep. */
export function announcementText({ pattern, count, family, signature, language }: PatternView): string {
  const rules = pattern.verdict?.rules.map(({ text }) => `- ${oneLine(text, 100)}`) ?? [];
  const shape = pattern.learned?.description
    ? oneLine(pattern.learned.description, 200)
    : oneLine(briefSignature(signature), 100);
  const gist = [shape, ...rules].join("\n  ");
  const say = NOTICES(language);
  return say.announcement(
    pattern.remembered ? say.noted : say.repeated(count),
    family,
    pattern.id,
    gist,
    !pattern.learned,
  );
}

export interface Occasion {
  /** The patterns that may be due, the most fitting first. */
  candidates: number[];
  /** Whether it may tell what `mo learn` has found, and that some patterns wait for it. */
  mayTellLesson: boolean;
  mayTellWaiting: boolean;
  /** With `auto_learn` at work, a plain draft is announced only if the user asked for it. */
  awaitsModel: boolean;
  threshold: number;
  /** An unattended conversation is told, but does not count as having shown it. */
  attended: boolean;
  /** Whether it has to wait for the next prompt, where the model can pass it on. */
  isHeld(): boolean;
}

function held(event: HookEvent, pattern: number): string {
  hold(event, { pattern });
  return "";
}

/** Announces the first candidate that is still due, and by its verdict worth proposing. */
async function announcePattern(event: HookEvent, recorder: Recorder, occasion: Occasion): Promise<string | undefined> {
  const { candidates, threshold, attended, awaitsModel } = occasion;
  for (const id of candidates) {
    const pattern = await recorder.memory.pattern(id);
    if (pattern && needsVerdict(pattern, threshold)) continue;
    const view = pattern && isDue(pattern, threshold) && (!awaitsModel || pattern.learned || pattern.remembered > 0) &&
      viewOf(pattern, await recorder.memory.invocations(pattern.id, RECENT_TURNS), {
        threshold,
        library: (await loadIndex(event.scope, event.deadline)).entries,
      });
    if (!view || view.status !== "ready") {
      recorder.dropDue(id);
      continue;
    }
    if (occasion.isHeld()) return held(event, pattern.id);
    if (attended) recorder.store({ ...pattern, announced: pattern.count });
    await ask(recorder.memory, event, pattern.id, { attended, announced: true });
    return announcementText(view);
  }
  return undefined;
}

/** The one thing that the conversation hears now. It is empty if that has been held for the next prompt. */
async function announce(event: HookEvent, recorder: Recorder, occasion: Occasion): Promise<string | undefined> {
  const { head, memory } = recorder;
  if (head.lesson && occasion.mayTellLesson) {
    return occasion.isHeld()
      ? held(event, NO_PATTERN)
      : (await import("./lesson.ts")).tellLesson(event, recorder, occasion.attended);
  }
  const notice = await announcePattern(event, recorder, occasion);
  if (notice !== undefined || !occasion.mayTellWaiting || !haveWaitingDoubled(head)) return notice;
  if (occasion.isHeld()) return held(event, NO_PATTERN);
  head.waitingTold = head.waiting?.length ?? 0;
  await ask(memory, event, [], { announced: true });
  return NOTICES(await spokenLanguage(event, "")).waiting(head.waitingTold);
}

/**
 * Reads the turns of the patterns that this turn has changed, and of the candidates that lack a verdict. Call the
 * result once the store is unlocked: it makes their verdicts, and gives the announcement if there is one.
 */
export async function prepareAnnouncement(
  event: HookEvent,
  recorder: Recorder,
  { changed, ...occasion }: Occasion & { changed: number[] },
): Promise<() => Promise<string | undefined>> {
  const { scope, deadline } = event;
  const { candidates, threshold } = occasion;
  const patterns = await Promise.all([...changed, ...candidates].map((id) => recorder.memory.pattern(id)));
  // What is announced must be what `mo yes` would save.
  const isStale = (one: Pattern): boolean =>
    needsVerdict(one, threshold) || (!!one.verdict?.changes && candidates.includes(one.id) && isDue(one, threshold));
  const needingVerdict = [...new Set(patterns)].flatMap((one) => one && isStale(one) ? one : []);
  if (needingVerdict.length === 0) {
    const notice = await announce(event, recorder, occasion);
    return () => Promise.resolve(notice);
  }
  const read = await readVerdictInput(recorder.memory, needingVerdict.slice(0, MAX_DRAFTS));
  return async () => {
    const done = await giveVerdicts(scope, read, performance.now() + (deadline - performance.now()) * TIME_SHARE);
    return withRecorder(scope, async (later) => {
      await keepVerdicts(later, done);
      return announce(event, later, occasion);
    }, { deadline }).catch((error) => void event.debug(`the verdict waits: ${describeError(error)}`));
  };
}

/** Makes the announcement that Stop held back, if it is still due. Undefined means not yet: the store is busy. */
export async function announceHeld(
  event: HookEvent,
  pattern: number,
  policy: Policy,
): Promise<{ notice: string | undefined } | undefined> {
  if (!isRecording(event.scope.project, policy, event.cwd)) return { notice: undefined };
  const { attended, scope } = event;
  const occasion = {
    candidates: pattern === NO_PATTERN ? [] : [pattern],
    mayTellLesson: true,
    mayTellWaiting: attended && pattern === NO_PATTERN,
    awaitsModel: false,
    threshold: policy.config.threshold,
    attended,
    isHeld: () => false,
  };
  const deadline = performance.now() + STORE_WAIT_MS;
  try {
    return { notice: await withRecorder(scope, (recorder) => announce(event, recorder, occasion), { deadline }) };
  } catch (error) {
    // The prompt's own offer must not be lost to a fault of the store's, which the next Stop will report.
    event.debug(`the announcement waits: ${describeError(error)}`);
    return undefined;
  }
}
