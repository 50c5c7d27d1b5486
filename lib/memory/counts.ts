// A pattern's figures, which follow from its turns and decisions.
import { isWithin } from "../system/pauses.ts";
import type { Invocation } from "../turns/evidence.ts";
import type { ProjectMemory } from "./project_memory.ts";
import { NO_PATTERN, type Pattern } from "./records.ts";

export const NO_TURNS = { count: 0, total: 0, automated: 0, headless: 0, remembered: 0 } as const;

/** Whether a decision that still holds has used this invocation up. */
export function isDrained({ drained }: Invocation, pattern: Pick<Pattern, "decisions">): boolean {
  return drained !== undefined && drained > (pattern.decisions.findLast((one) => one.outcome === "restored")?.at ?? "");
}

/** Adds an invocation to its pattern's figures, or with -1 takes it out. */
export function tally(pattern: Pattern, invocation: Invocation, sign: 1 | -1): void {
  pattern.total += sign;
  if (isDrained(invocation, pattern)) return;
  pattern.count += sign;
  if (invocation.automated) pattern.automated += sign;
  if (invocation.headless) pattern.headless += sign;
  if (invocation.remembered) pattern.remembered += sign;
}

/** Works out a pattern's figures afresh from all its invocations. */
export function recount(pattern: Pattern, invocations: Invocation[]): void {
  Object.assign(pattern, NO_TURNS);
  for (const invocation of invocations) tally(pattern, invocation, 1);
}

/** Makes a project's figures, and its index of where each turn is, agree with the turns. */
export async function mendCounts(memory: ProjectMemory): Promise<void> {
  const patterns = await memory.patterns();
  for (const pattern of patterns) Object.assign(pattern, NO_TURNS);
  const head = await memory.head({ trustAbsence: true });
  const locations = await memory.locations();
  const found = new Set<string>();
  for await (const [patternId, turn] of memory.eachInvocation()) {
    const location = locations.get(turn.id);
    if (found.has(turn.id) || (location && "forgotten" in location) || isWithin(turn.timestamp, head.forgotten)) {
      memory.deleteRow(patternId, turn);
      continue;
    }
    found.add(turn.id);
    let pattern = await memory.pattern(patternId);
    if (!pattern && patternId !== NO_PATTERN) {
      patterns.push(pattern = { id: patternId, ...NO_TURNS, decisions: [] });
      memory.setPattern(pattern);
    }
    if (pattern) tally(pattern, turn, 1);
    const id = pattern?.id ?? NO_PATTERN;
    if (id === patternId && location?.pattern === id && location.timestamp === turn.timestamp) continue;
    memory.deleteRow(patternId, turn);
    await memory.putInvocation(id, turn);
  }
  for (const [id, location] of locations) {
    if (!found.has(id) && "pattern" in location) memory.setLocation(id, undefined);
  }
  for (const pattern of patterns) {
    head.nextPattern = Math.max(head.nextPattern, pattern.id + 1);
    if (pattern.total > 0 || pattern.decisions.length > 0) memory.setPattern(pattern);
    else memory.deletePattern(pattern.id);
  }
}
