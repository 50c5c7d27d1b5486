import { type Judged, judged } from "../lib/drafts/proposals.ts";
import { isKept } from "../lib/drafts/routine.ts";
import { withMemory } from "../lib/memory/mod.ts";
import { Recorder } from "../lib/patterns/recorder.ts";
import { isDue } from "../lib/patterns/status.ts";
import { RECENT_TURNS, viewOf } from "../lib/patterns/view.ts";
import { describeError } from "../lib/system/errors.ts";
import { isRecording, type Policy, readPolicy } from "../lib/system/policy.ts";
import { oneLine } from "../lib/text/printable.ts";
import { briefSignature } from "../lib/turns/signature.ts";
import { loadIndex } from "../lib/workflow/index/load.ts";
import { hold } from "./conversation_notes.ts";
import { type HookEvent, isRelaying } from "./event.ts";
import { NOTICES } from "./wording.ts";

/** The prompt hook waits no longer than this for the store. */
const STORE_WAIT_MS = 300;

/** With less of the hook's time left than this, the other candidates wait for a later Stop. */
const SPARE_MS = 2500;

const SHOWN_RULES = 2;

/** A scan can leave dozens of patterns due. Those past this many wait for a later hook. */
const MAX_DRAFTS = 5;

/** What was noticed, with the first of the rules that it would keep. */
export function announcementText({ view, routine }: Judged): string {
  const { pattern: { id, remembered }, count, family, signature, language } = view;
  const rules = routine.rules.filter(isKept).slice(0, SHOWN_RULES).map(({ text }) => `- ${oneLine(text, 100)}`);
  const gist = [oneLine(briefSignature(signature), 100), ...rules].join("\n  ");
  const say = NOTICES(language);
  return say.announcement(remembered ? say.noted : say.repeated(count), family, id, gist);
}

export interface Occasion {
  /** The patterns that may be due, the most fitting first. */
  candidates: number[];
  threshold: number;
  /** An unattended conversation is told, but does not count as having shown it. */
  attended: boolean;
}

/** Announces the first candidate that is still due and worth proposing. */
export async function announce(event: HookEvent, recorder: Recorder, occasion: Occasion): Promise<string | undefined> {
  const { candidates, threshold, attended } = occasion;
  const { entries: library } = await loadIndex(event.scope, event.deadline);
  let drafts = 0;
  for (const id of candidates) {
    const pattern = await recorder.memory.pattern(id);
    if (!pattern || !isDue(pattern, threshold)) {
      recorder.dropDue(id);
      continue;
    }
    if (drafts === MAX_DRAFTS || (drafts > 0 && event.deadline - performance.now() < SPARE_MS)) break;
    const view = viewOf(pattern, await recorder.memory.invocations(pattern.id, RECENT_TURNS), { threshold, library });
    const proposal = view.status === "ready" && await judged(recorder.memory, view);
    if (proposal) drafts++;
    if (!proposal || proposal.view.status !== "ready") {
      recorder.store({ ...pattern, passedOver: pattern.count });
      continue;
    }
    if (event.name === "Stop" && isRelaying(event, readPolicy(event.scope.home).config)) {
      hold(event, { pattern: pattern.id });
      return undefined;
    }
    if (attended) recorder.store({ ...pattern, announced: pattern.count });
    recorder.memory.setShown(event.sessionId, { pattern: pattern.id, announced: true });
    return announcementText(proposal);
  }
  return undefined;
}

/** Makes the announcement that Stop held back, if it is still due. Undefined means not yet: the store is busy. */
export async function announceHeld(
  event: HookEvent,
  pattern: number,
  policy: Policy,
): Promise<{ notice: string | undefined } | undefined> {
  const { threshold } = policy.config;
  if (!isRecording(event.scope.project, policy, event.cwd)) return { notice: undefined };
  try {
    return await withMemory(event.scope, async (memory) => {
      const recorder = await Recorder.open(memory, threshold);
      const notice = await announce(event, recorder, { candidates: [pattern], threshold, attended: event.attended });
      recorder.save();
      return { notice };
    }, { deadline: performance.now() + STORE_WAIT_MS });
  } catch (error) {
    // The prompt's own offer must not be lost to a fault of the store's, which the next Stop will report.
    event.debug(`the announcement waits: ${describeError(error)}`);
    return undefined;
  }
}
