// A ready pattern is drafted when it changes, with the store unlocked, and the verdict is kept with it.
import {
  type Invocation,
  type Pattern,
  ProjectMemory,
  readSnapshot,
  type RuleRecord,
  type Snapshot,
  type StoreOptions,
  withMemory,
} from "../memory/mod.ts";
import { type Recorder, withRecorder } from "../patterns/recorder.ts";
import { needsVerdict, statusOf } from "../patterns/status.ts";
import { RECENT_TURNS } from "../patterns/view.ts";
import { loadRules } from "../rules/load.ts";
import { readConfig } from "../system/config.ts";
import { describeError } from "../system/errors.ts";
import { canonicalJson } from "../system/json.ts";
import { writeLog } from "../system/log.ts";
import type { Scope } from "../system/project.ts";
import { redact } from "../text/redact.ts";
import { Drafter } from "./drafter.ts";

/** A draft is tried on at most this many of the project's other turns. */
const OTHER_TURNS = 600;
/** Between reading the turns of this many patterns and the next, the lock is free. */
const PATTERNS_AT_ONCE = 100;

/** The turns of the newest patterns. */
export async function latestTurns(memory: ProjectMemory): Promise<Invocation[]> {
  const rows = await memory.invocationRows(undefined, { limit: OTHER_TURNS, reverse: true });
  return rows.reverse().map(([, turn]) => turn).filter(({ withdrawn, slight }) => !withdrawn && !slight);
}

/** All that is read from the store to give some patterns their verdicts. */
export interface VerdictInput {
  latest: Invocation[];
  patterns: Map<Pattern, Invocation[]>;
  ruleRecords: Map<string, RuleRecord>;
}

/** Reads the turns of these patterns, or adds them to what has been read. */
export async function readVerdictInput(
  memory: ProjectMemory,
  patterns: Pattern[],
  read?: VerdictInput,
): Promise<VerdictInput> {
  read ??= { latest: await latestTurns(memory), patterns: new Map(), ruleRecords: await memory.ruleRecords() };
  for (const pattern of patterns) {
    // All of its turns among the latest, which are no other work.
    read.patterns.set(pattern, await memory.invocations(pattern.id, Math.min(pattern.total, OTHER_TURNS)));
  }
  return read;
}

/** Gives each pattern its verdict, and tells which have one. Past the `performance.now()` time `until`, the rest wait. */
export async function giveVerdicts(
  scope: Scope,
  { latest, patterns, ruleRecords }: VerdictInput,
  until = Infinity,
): Promise<Pattern[]> {
  const { rules } = await loadRules(scope);
  const own = [...patterns.values()].flatMap((turns) => turns.slice(-RECENT_TURNS));
  const drafter = new Drafter(latest, own, rules, ruleRecords);
  const done: Pattern[] = [];
  for (const [pattern, turns] of patterns) {
    if (turns.length > 0) done.push(Object.assign(pattern, { verdict: drafter.draft(pattern, turns).verdict }));
    if (performance.now() > until) break;
  }
  return done;
}

/** Stores the verdicts of patterns that were read earlier, unless one has changed, or quotes what has been forgotten. */
export async function keepVerdicts(recorder: Recorder, patterns: Pattern[]): Promise<void> {
  const basisOf = ({ verdict: _, announced: __, ...rest }: Pattern): string => canonicalJson(rest);
  for (const pattern of patterns) {
    const [stored, { verdict }] = [await recorder.memory.pattern(pattern.id), pattern];
    const quoted = await Promise.all(verdict?.rules.map(({ turn }) => recorder.memory.location(turn)) ?? []);
    if (!stored || !verdict || basisOf(stored) !== basisOf(pattern)) continue;
    if (quoted.every((location) => location && "pattern" in location)) recorder.store({ ...stored, verdict });
  }
}

/** Gives these patterns their verdicts, and keeps those. */
export async function updateVerdicts(scope: Scope, patterns: Pattern[], options?: StoreOptions): Promise<void> {
  let read: VerdictInput | undefined;
  for (let at = 0; at < patterns.length; at += PATTERNS_AT_ONCE) {
    const some = patterns.slice(at, at + PATTERNS_AT_ONCE);
    read = await withMemory(scope, (memory) => readVerdictInput(memory, some, read), options);
  }
  if (!read) return;
  const done = await giveVerdicts(scope, read, options?.deadline);
  // A verdict that cannot be kept, as on a full disk, is made again.
  await withRecorder(scope, (recorder) => keepVerdicts(recorder, done), options)
    .catch((error) => writeLog(scope.home, "memory", redact(describeError(error))));
}

/** Renews the verdict of every ready pattern that has changed at all. A command that changes patterns ends with this. */
export async function updateChangedVerdicts(scope: Scope): Promise<void> {
  const { threshold } = readConfig(scope.home);
  const patterns = await withMemory(scope, (memory) => memory.patterns(), { deferBackup: true });
  const hasChanged = (pattern: Pattern): boolean =>
    needsVerdict(pattern, threshold) || (!!pattern.verdict?.changes && statusOf(pattern, threshold) === "ready");
  await updateVerdicts(scope, patterns.filter(hasChanged));
}

/**
 * A project's memory with a verdict on each ready pattern. One is lacking only after an upgrade, a change of the
 * threshold, or a hook that ran out of time.
 */
export async function snapshotWithVerdicts(scope: Scope, threshold: number, options?: StoreOptions): Promise<Snapshot> {
  const snapshot = await readSnapshot(scope, options);
  await updateVerdicts(scope, snapshot.patterns.filter((pattern) => needsVerdict(pattern, threshold)), options);
  return snapshot;
}
