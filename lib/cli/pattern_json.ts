import { declineCount } from "../patterns/status.ts";
import type { PatternView } from "../patterns/view.ts";
import type { JsonObject } from "../system/json.ts";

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
    ...(intent && { intent }),
    ...(workflow && { workflow }),
    ...(declineCount(pattern) > 0 && { declined_count: declineCount(pattern) }),
  };
}
