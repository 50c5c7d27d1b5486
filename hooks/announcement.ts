import type { Recorder } from "../lib/patterns/recorder.ts";
import { isDue } from "../lib/patterns/status.ts";
import { type PatternView, RECENT_TURNS, viewOf } from "../lib/patterns/view.ts";
import { oneLine } from "../lib/text/printable.ts";
import { wording } from "../lib/text/wording.ts";
import { briefSignature } from "../lib/turns/signature.ts";
import { loadIndex } from "../lib/workflow/index/load.ts";
import type { HookEvent } from "./event.ts";

const TEXT = wording({
  noted: "noted this routine",
  repeated: (count: number) => `you have done this ${count} times`,
  heading: (news: string, family: string, id: number) => `mo: ${news}: ${family} (pattern ${id})`,
  answers: 'Type "mo show" to preview it as a workflow, "mo yes" to save it, or "mo no".',
}, {
  noted: "已记下这个套路",
  repeated: (count) => `这件事你已经做了 ${count} 次`,
  heading: (news, family, id) => `mo：${news}：${family}（模式 ${id}）`,
  answers: '输入 "mo show" 预览工作流，"mo yes" 保存，"mo no" 拒绝。',
});

export function announcementText(
  { pattern: { id, remembered }, count, family, signature, language }: PatternView,
): string {
  const shape = oneLine(briefSignature(signature), 100);
  const say = TEXT(language);
  return `${say.heading(remembered ? say.noted : say.repeated(count), family, id)}\n  ${shape}\n  ${say.answers}`;
}

export interface Occasion {
  /** The patterns that may be due, the most fitting first. */
  candidates: number[];
  threshold: number;
  /** An unattended conversation is told, but does not count as having shown it. */
  attended: boolean;
}

/** Announces the first candidate that is still due and that no workflow of the user's already covers. */
export async function announce(event: HookEvent, recorder: Recorder, occasion: Occasion): Promise<string | undefined> {
  const { candidates, threshold, attended } = occasion;
  const { entries: library } = await loadIndex(event.scope, event.deadline);
  for (const id of candidates) {
    const pattern = await recorder.memory.pattern(id);
    const view = pattern && isDue(pattern, threshold) &&
      viewOf(pattern, await recorder.memory.invocations(pattern.id, RECENT_TURNS), { threshold, library });
    if (!view || view.status !== "ready") {
      recorder.dropDue(id);
      continue;
    }
    if (attended) recorder.store({ ...pattern, announced: pattern.count });
    recorder.memory.setShown(event.sessionId, { pattern: pattern.id, announced: true });
    return announcementText(view);
  }
  return undefined;
}
