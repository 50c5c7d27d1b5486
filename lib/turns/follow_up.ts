import { words } from "../text/words.ts";
import { exemptsTurn, isGoAhead } from "./directives.ts";
import type { Turn } from "./turn.ts";

/** After this long a pause, "go on" is no longer taken to mean the request before. */
const MAX_PAUSE_MS = 12 * 3600_000;

function isRetry(request: Turn, next: Turn): boolean {
  if (!request.interrupted) return false;
  const [before, after] = [new Set(words(request.prompt.slice(0, 300))), new Set(words(next.prompt.slice(0, 300)))];
  const shared = [...before].filter((word) => after.has(word)).length;
  return request.prompt === next.prompt || (shared > 0 && shared >= 0.6 * before.size);
}

/** Whether `next` only carries on with `request`: "yes, go on", or the same again after an interruption. */
export function continues(request: Turn, next: Turn): boolean {
  if (
    next.muted || exemptsTurn(next.prompt) || Date.parse(next.timestamp) - Date.parse(request.endedAt) > MAX_PAUSE_MS
  ) {
    return false;
  }
  return (isGoAhead(next.prompt) && next.toolCalls > 0) || isRetry(request, next);
}

/** One turn holding the request and the work of both. */
export function joinTurns({ interrupted: _, ...request }: Turn, next: Turn): Turn {
  const offset = (request.calls.at(-1)?.batch ?? -1) + 1;
  const waited = Date.parse(next.timestamp) - Date.parse(request.endedAt);
  return {
    ...request,
    ...(next.marker && { marker: next.marker }),
    ...(next.started && { started: next.started }),
    ...(next.continued && { continued: true }),
    ...(next.interrupted && { interrupted: true }),
    endedAt: next.endedAt,
    pausedMs: (request.pausedMs ?? 0) + (waited > 0 ? waited : 0),
    steering: [...request.steering, next.prompt, ...next.steering],
    calls: [...request.calls, ...next.calls.map((call) => ({ ...call, batch: call.batch + offset }))],
    toolCalls: request.toolCalls + next.toolCalls,
    failures: request.failures + next.failures,
    tokens: request.tokens + next.tokens,
    subagents: [...request.subagents, ...next.subagents],
    reply: next.reply,
  };
}
