// `mo learn` in a conversation: it says what it would send, and a yes starts it in the background.
import { isLearning } from "../lib/drafts/model/background.ts";
import { prepareStudy } from "../lib/drafts/model/learn.ts";
import { sizeOfRequest } from "../lib/drafts/model/request.ts";
import { HOSTS } from "../lib/hosts/hosts.ts";
import { availableHost } from "../lib/hosts/launcher.ts";
import { withMemory } from "../lib/memory/mod.ts";
import { startLearning } from "../lib/patterns/auto_learn.ts";
import { withRecorder } from "../lib/patterns/recorder.ts";
import type { HookEvent } from "./event.ts";
import { ask } from "./question.ts";
import { Refusal } from "./refusal.ts";
import { spokenLanguage } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

/** Asks whether to make the call, unless one is under way, or has ended and not been told of. */
export async function askToLearn(event: HookEvent): Promise<string> {
  const { scope, deadline } = event;
  const say = NOTICES(await spokenLanguage(event, "")).learn;
  if (isLearning(scope.home)) return say.underWay;
  const { tellLesson } = await import("./lesson.ts");
  const lesson = await withRecorder(scope, (recorder) => tellLesson(event, recorder, true), { deadline });
  if (lesson) return lesson;
  const host = availableHost(event.host);
  if (!host) throw new Refusal(({ learn }) => learn.noHost);
  const { request } = await prepareStudy(scope, {}, { deadline });
  if (request.turns.size === 0) throw new Refusal(({ learn }) => learn.noTurns);
  await withMemory(scope, (memory) => ask(memory, event, "learn"), { deadline });
  const { kilobytes, tokens } = sizeOfRequest(request);
  return say.question(request.turns.size, kilobytes, tokens, HOSTS[host].title);
}

/** The question is closed first, so that a second yes does not pay again. */
export async function decideToLearn(event: HookEvent, isYes: boolean): Promise<string> {
  const { scope, host, deadline } = event;
  await withMemory(scope, (memory) => ask(memory, event, []), { deadline });
  const outcome = !isYes ? "declined" : isLearning(scope.home) ? "underWay" : "started";
  if (outcome === "started") startLearning(scope, host, "asked");
  return NOTICES(await spokenLanguage(event, "")).learn[outcome];
}
