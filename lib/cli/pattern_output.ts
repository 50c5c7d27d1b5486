import type { Dropped } from "../drafts/model/checks.ts";
import { declineCount } from "../patterns/status.ts";
import type { PatternView } from "../patterns/view.ts";
import type { JsonObject } from "../system/json.ts";

/** Something of a model's answer that was left out, and why. */
export function droppedLine({ routine, kind, text, reason }: Dropped): string {
  return kind === "routine"
    ? `${routine}: ${reason}`
    : `the ${kind} "${text}"${routine && ` of ${routine}`}: ${reason}`;
}

/** A pattern's keys in the output of `check` and `patterns`. */
export function patternJson(view: PatternView): JsonObject {
  const { pattern, invocations, workflow } = view;
  const intent = invocations.find(({ intent }) => intent)?.intent;
  return {
    pattern_id: pattern.id,
    id: pattern.id,
    task_family: view.family,
    signature: view.signature,
    count: view.count,
    total: pattern.total,
    status: view.status,
    first_seen: invocations[0]?.timestamp.slice(0, 10) ?? null,
    last_seen: invocations.at(-1)?.timestamp.slice(0, 10) ?? null,
    ...(view.reason && { reason: view.reason }),
    ...(intent && { intent }),
    ...(workflow && { workflow }),
    ...(declineCount(pattern) > 0 && { declined_count: declineCount(pattern) }),
  };
}
