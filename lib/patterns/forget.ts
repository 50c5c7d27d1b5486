import { type Invocation, ProjectMemory, removeCursors } from "../memory/mod.ts";
import { isWithin, type Period } from "../system/pauses.ts";
import type { Scope } from "../system/project.ts";
import { isoNow } from "../system/surroundings.ts";
import { readBacklog, removeFromBacklog } from "./backlog.ts";
import { renewClauses } from "./clauses.ts";
import { type Recorder, withRecorder } from "./recorder.ts";
import { requirePattern } from "./view.ts";

/** What to forget in a project: whatever any of these names. */
export interface Forgetting {
  patternId?: number;
  turnIds?: string[];
  /** Turns in these are forgotten whether or not they have been read yet. */
  periods?: Required<Period>[];
  /** The whole project, turns that a wrong clock dated in the future included. */
  everything?: boolean;
}

/** Two texts that start alike for this long are taken for copies of one prompt, each clipped in its own way. */
const OPENING = 40;

/** Tells whether a text is the prompt of one of these turns. */
export function quoting(turns: Invocation[]): (text: string) => boolean {
  const opening = (text: string): string => text.replace(/\s+/g, " ").trim().slice(0, OPENING);
  const openings = new Set(turns.map(({ prompt }) => opening(prompt)).filter(Boolean));
  return (text) => openings.has(opening(text));
}

/** The stored turns that would be erased. @throws {UserError} if a pattern is named that does not exist. */
export async function turnsToForget(memory: ProjectMemory, what: Forgetting): Promise<Invocation[]> {
  const pattern = what.patternId === undefined ? undefined : await requirePattern(memory, what.patternId);
  const ids = new Set(what.turnIds);
  const turns: Invocation[] = [];
  for await (const [patternId, turn] of memory.eachInvocation()) {
    const isNamed = patternId === pattern?.id || ids.has(turn.id) || isWithin(turn.timestamp, what.periods ?? []);
    if (isNamed || what.everything) turns.push(turn);
  }
  return turns;
}

/** A rule that is in force stays, and so does a refusal, without its words. A proposal goes with any of its quotes. */
async function forgetQuotes(memory: ProjectMemory, turnIds: Set<string> | "all"): Promise<void> {
  for (const [id, record] of await memory.ruleRecords()) {
    const quotes = turnIds === "all" ? [] : record.quotes.filter(({ turn }) => !turnIds.has(turn));
    if (turnIds !== "all" && quotes.length === record.quotes.length) continue;
    const isOwn = record.status === "accepted" || record.status === "removed";
    const kept = isOwn ? { ...record, quotes } : { status: record.status, text: "", quotes: [] };
    memory.setRuleRecord(id, record.status === "proposed" ? undefined : kept);
  }
}

/** Removes turns and keeps them from being recorded again. Tells how many were stored. */
async function removeTurns(recorder: Recorder, what: Forgetting): Promise<number> {
  const { memory, head } = recorder;
  const turns = await turnsToForget(memory, what);
  const ids = [...turns.map(({ id }) => id), ...what.turnIds ?? []];
  await memory.preload(ids);
  for (const id of ids) await recorder.forget(id);
  const now = isoNow();
  head.forgotten.push(...what.periods?.map(({ from, to }) => ({ from, to: to < now ? to : now })) ?? []);
  // A period stands for its turns, whose ids need not be kept.
  for (const { id, timestamp } of turns) if (isWithin(timestamp, head.forgotten)) memory.setLocation(id, undefined);
  if (what.everything) { for (const { id } of await memory.patterns()) memory.deletePattern(id); }
  if (what.everything) await forgetQuotes(memory, "all");
  if (turns.length === 0) return 0;
  const [isQuoted, previous] = [quoting(turns), new Set(turns.map(({ previous }) => previous))];
  const touched = new Set(ids);
  for await (const [, { id, afterwards }] of memory.eachInvocation()) {
    if (!previous.has(id) && !afterwards?.some(isQuoted)) continue;
    await recorder.forgetAfterwards(id);
    touched.add(id);
  }
  for (const pattern of await memory.patterns()) {
    const { turns = [], rules = [] } = pattern.learned ?? {};
    const sources = [...turns, ...rules.flatMap(({ quotes }) => quotes.map(({ turn }) => turn))];
    // What a model wrote from a turn may repeat it in other words, and a verdict may quote any turn.
    const isStale = sources.some((id) => touched.has(id));
    if (!isStale && !pattern.verdict) continue;
    if (isStale) delete pattern.learned;
    delete pattern.verdict;
    recorder.store(pattern);
  }
  await forgetQuotes(memory, touched);
  return turns.length;
}

/**
 * Erases turns from every file in mo's home, and tells how many there were. Without `erase` they only leave the store,
 * which suits turns that were never here.
 */
export async function forget(scope: Scope, what: Forgetting, { erase = true } = {}): Promise<number> {
  const { home, project } = scope;
  const turns = await withRecorder(scope, async (recorder, transaction) => {
    if (what.everything) await removeCursors(transaction, (cursor) => cursor.project === project.id);
    return removeTurns(recorder, what);
  }, { erase });
  for (const { transcript, projectId } of readBacklog(home)) {
    if (what.everything && projectId === project.id) removeFromBacklog(home, transcript);
  }
  if (erase) await renewClauses(scope);
  return turns;
}
