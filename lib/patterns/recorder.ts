import {
  type Head,
  type Invocation,
  type LiveGroup,
  NO_PATTERN,
  NO_TURNS,
  type Pattern,
  ProjectMemory,
  type StoredTurn,
  type StoreOptions,
  tally,
  transact,
  Transaction,
} from "../memory/mod.ts";
import { readConfig } from "../system/config.ts";
import { isWithin } from "../system/pauses.ts";
import { sentencesOf } from "../text/clauses.ts";
import { fold } from "../text/fold.ts";
import { isStandingOrder } from "../turns/directives.ts";
import { PLACEHOLDER_SIGNATURE, signatureKey } from "../turns/signature.ts";
import { actionsOf, didAnything } from "../turns/tool_call.ts";
import { keysOf } from "./grouping/keys.ts";
import { LiveGroups, SAMPLES } from "./grouping/live_groups.ts";
import { hasSameSample, sampleOf } from "./grouping/sample.ts";
import { type Entry, isObservedAnew, supersedes, withObservation } from "./invocation.ts";
import { isDue, isWaiting, needsVerdict } from "./status.ts";

/** The average similarity at which a turn joins a group, and at which two groups become one. */
const JOIN_AT = 0.22;
const MERGE_AT = 0.22;

/** From here up to joining, a turn is borderline. */
const BORDERLINE_AT = 0.12;

/** A larger group is never moved, so that a hook's work stays small. */
const MAX_MOVED = 50;

const MAX_DUE = 50;

export interface Recorded {
  /** False if memory had it already, or has been told to forget it. */
  isNew: boolean;
  /** The pattern that it counts towards, as it now stands. */
  pattern: Pattern | undefined;
}

const readerOf = ({ reader = 1 }: Invocation): number => reader;

function signatureKeys(invocation: Invocation): string[] {
  return Object.values(keysOf(invocation)).filter((key) => key !== undefined);
}

/** A large group hardly changes with one more turn, so it is compared with the others only now and then. */
function isWorthMerging({ total }: Pattern): boolean {
  return total > 1 && (total <= 20 || total % 10 === 0);
}

/** What decides an invocation's pattern. */
function groupingBasis({ signature, calls, trivial, matched, automated }: Invocation): string {
  return JSON.stringify([signature, actionsOf({ calls }), trivial, matched, automated]);
}

/** Whether the person said more than what to do. */
function mayHoldRule({ prompt, remarks = [], afterwards = [] }: Invocation): boolean {
  return remarks.length > 0 || sentencesOf(fold(prompt)).length > 1 || afterwards.some((said) => isStandingOrder(said));
}

function countTurn(pattern: Pattern, invocation: Invocation, sign: 1 | -1): void {
  tally(pattern, invocation, sign);
  if (pattern.verdict) pattern.verdict.changes++;
  // The draft is then made from that turn, and proposed whatever it holds.
  if (invocation.remembered || (invocation.declared && pattern.verdict?.objection)) delete pattern.verdict;
  if (pattern.verdict?.objection === "empty" && mayHoldRule(invocation)) delete pattern.verdict;
}

/** Files one project's invocations under their patterns. Call `save` before the transaction ends. */
export class Recorder {
  readonly memory: ProjectMemory;
  readonly head: Head;
  /** The patterns that it has left in need of a verdict, the latest last. */
  readonly needingVerdict: Set<number> = new Set();
  readonly #threshold: number;
  #live: LiveGroups | undefined;

  private constructor(memory: ProjectMemory, head: Head, threshold: number) {
    this.memory = memory;
    this.head = head;
    this.#threshold = threshold;
  }

  static async open(memory: ProjectMemory, threshold: number, expected: Invocation[] = []): Promise<Recorder> {
    const recorder = new Recorder(memory, await memory.head(), threshold);
    await recorder.expect(expected);
    return recorder;
  }

  /** Fetches together the rows of invocations that are about to be recorded. */
  expect(invocations: Invocation[]): Promise<void> {
    return this.memory.preload(invocations.map(({ id }) => id), invocations.flatMap(signatureKeys));
  }

  /** Records an invocation once. A fuller or newer reading of its turn takes the place of the stored one. */
  async record(entry: Entry): Promise<Recorded> {
    const { invocation, patternId, followUps = [] } = entry;
    if (await this.isForgotten(invocation)) {
      if (invocation.previous) await this.forgetAfterwards(invocation.previous);
      return { isNew: false, pattern: undefined };
    }
    for (const id of followUps) {
      // Joined to its request, a forgotten turn would come back.
      if (await this.isForgotten({ ...invocation, id })) return { isNew: false, pattern: undefined };
      await this.withdraw(id);
    }
    const stored = await this.memory.turn(invocation.id);
    if (!stored) {
      this.head.unlearned = (this.head.unlearned ?? 0) + 1;
      return { isNew: true, pattern: await this.#place(invocation, patternId) };
    }
    const { withdrawn, remembered } = stored.invocation;
    const isFuller = supersedes(invocation, stored.invocation) || isObservedAnew(invocation, stored.invocation);
    const hasNews = !withdrawn && ((invocation.remembered && !remembered) || isFuller);
    return { isNew: false, pattern: hasNews ? await this.#update(stored, entry) : stored.pattern };
  }

  async isForgotten({ id, timestamp }: Invocation): Promise<boolean> {
    return isWithin(timestamp, this.head.forgotten) || "forgotten" in (await this.memory.location(id) ?? {});
  }

  async #update(stored: StoredTurn, entry: Entry): Promise<Pattern | undefined> {
    const { invocation: before, pattern } = stored;
    const { timestamp, drained, remembered } = before;
    const isAskedFor = entry.invocation.remembered && !remembered;
    // Only a hook observes, and only a turn that has grown.
    const observed = { rules: before.offer?.rules, run: before.run };
    const invocation = withObservation({ ...entry.invocation, timestamp, ...(remembered && { remembered }) }, observed);
    if (drained && !isAskedFor) invocation.drained = drained;
    if (remembered && !before.trivial) {
      delete invocation.trivial;
      delete invocation.slight;
    }
    const named = entry.patternId === undefined ? undefined : await this.memory.pattern(entry.patternId);
    const isUnmoved = (named ?? pattern)?.id === pattern?.id && groupingBasis(before) === groupingBasis(invocation);
    // A newer reader words the same work otherwise, which is no reason to regroup what the user may have seen.
    const isReread = readerOf(invocation) > readerOf(before) && !invocation.trivial && !invocation.matched;
    if (!pattern || !(drained || isUnmoved || isReread)) {
      await this.#uncount(stored);
      return this.#place(invocation, entry.patternId);
    }
    if (isAskedFor) delete pattern.announced;
    await this.replace(stored, invocation);
    return pattern;
  }

  /** Stores another version of a turn, under the same pattern. */
  async replace({ invocation: before, pattern }: StoredTurn, invocation: Invocation): Promise<void> {
    await this.memory.putInvocation(pattern?.id ?? NO_PATTERN, invocation);
    if (!pattern) return;
    tally(pattern, before, -1);
    countTurn(pattern, invocation, 1);
    await this.indexSignatures(invocation, pattern.id);
    if (!hasSameSample(before, invocation)) (await this.liveGroups()).refresh(pattern.id, sampleOf(invocation));
    this.store(pattern);
  }

  /** Takes a turn out of its pattern. A pattern goes with its last turn, unless it has been decided on. */
  async #uncount({ invocation, pattern }: StoredTurn): Promise<void> {
    if (!pattern) return;
    (await this.liveGroups()).remove(pattern.id, invocation.id);
    countTurn(pattern, invocation, -1);
    this.store(pattern);
    if (pattern.total === 0 && pattern.decisions.length === 0) this.memory.deletePattern(pattern.id);
  }

  /** Stops counting a turn that was undone, or is part of the request before it. It stays stored, and stays so. */
  async withdraw(id: string): Promise<void> {
    const stored = await this.memory.turn(id);
    if (!stored || stored.invocation.withdrawn) return;
    await this.#uncount(stored);
    await this.memory.putInvocation(NO_PATTERN, { ...stored.invocation, trivial: true, withdrawn: true });
  }

  /** Deletes a turn, if it is stored, and keeps it from ever being recorded again. */
  async forget(id: string): Promise<void> {
    const stored = await this.memory.turn(id);
    this.memory.setLocation(id, { forgotten: true });
    if (!stored) return;
    this.memory.deleteRow(stored.pattern?.id ?? NO_PATTERN, stored.invocation);
    await this.#uncount(stored);
    // A decision names a workflow, which says what the turns were about.
    if (stored.pattern?.total === 0) this.memory.deletePattern(stored.pattern.id);
  }

  /** Takes what was said after a turn out of it for good, since that quotes a turn that is forgotten. */
  async forgetAfterwards(id: string): Promise<void> {
    const stored = await this.memory.turn(id);
    if (!stored) return;
    const pattern = stored.pattern?.id ?? NO_PATTERN;
    this.memory.setLocation(id, { pattern, timestamp: stored.invocation.timestamp, withoutAfterwards: true });
    await this.memory.putInvocation(pattern, stored.invocation);
  }

  /** Files an invocation under a given pattern, or a new one. */
  async file(invocation: Invocation, target?: Pattern): Promise<Pattern> {
    const pattern = target ?? this.newPattern();
    if (invocation.remembered) delete pattern.announced;
    if (didAnything(invocation)) (await this.liveGroups()).add(pattern.id, sampleOf(invocation));
    countTurn(pattern, invocation, 1);
    await this.memory.putInvocation(pattern.id, invocation);
    this.store(pattern);
    await this.indexSignatures(invocation, pattern.id);
    return pattern;
  }

  /** Lets a turn's signatures lead to its pattern, unless they lead to another. */
  async indexSignatures(invocation: Invocation, patternId: number): Promise<void> {
    for (const key of signatureKeys(invocation)) {
      if (!await this.memory.patternBySignature(key)) this.memory.setSignature(key, patternId);
    }
  }

  newPattern(): Pattern {
    return { id: this.head.nextPattern++, ...NO_TURNS, decisions: [] };
  }

  /** The existing pattern that an invocation belongs to, by the first rule that applies. */
  async find(invocation: Invocation): Promise<Pattern | undefined> {
    const { certain, distinctive } = keysOf(invocation);
    const named = certain && await this.memory.patternBySignature(certain);
    if (named) return named;
    const [closest] = didAnything(invocation) ? (await this.liveGroups()).rank(sampleOf(invocation)) : [];
    if (closest && closest.score >= JOIN_AT) return this.memory.pattern(closest.id);
    return distinctive ? this.memory.patternBySignature(distinctive) : undefined;
  }

  /** The groups that a pattern of one turn came close to joining. */
  async nearMisses(pattern: Pattern): Promise<number[]> {
    if (pattern.total > 1) return [];
    const close = (await this.liveGroups()).neighbours(pattern.id).filter(({ score }) => score >= BORDERLINE_AT);
    return close.slice(0, 3).map(({ id }) => id);
  }

  async #place(invocation: Invocation, patternId: number | undefined): Promise<Pattern | undefined> {
    const named = patternId === undefined ? undefined : await this.memory.pattern(patternId);
    const saysNothing = !didAnything(invocation) && signatureKey(invocation.signature) === PLACEHOLDER_SIGNATURE;
    if (invocation.trivial || invocation.matched || (saysNothing && !named)) {
      await this.memory.putInvocation(NO_PATTERN, invocation);
      return undefined;
    }
    const pattern = await this.file(invocation, named ?? await this.find(invocation));
    const [closest] = isWorthMerging(pattern) && didAnything(invocation)
      ? (await this.liveGroups()).neighbours(pattern.id)
      : [];
    const other = closest && closest.score >= MERGE_AT && await this.memory.pattern(closest.id);
    return other ? await this.merge(pattern, other) ?? pattern : pattern;
  }

  /** Makes one pattern of two, unless the user has seen or decided on both. Gives the one that remains. */
  async merge(a: Pattern, b: Pattern): Promise<Pattern | undefined> {
    const isKnown = (one: Pattern): number => one.decisions.length > 0 || one.announced || one.learned ? 1 : 0;
    const [into, from] = (isKnown(b) - isKnown(a) || b.total - a.total || a.id - b.id) > 0 ? [b, a] : [a, b];
    if (isKnown(from) || from.total > MAX_MOVED) return undefined;
    (await this.liveGroups()).merge(from.id, into.id);
    for (const invocation of await this.memory.invocations(from.id)) {
      await this.memory.putInvocation(into.id, invocation);
      countTurn(into, invocation, 1);
    }
    this.store({ id: from.id, ...NO_TURNS, decisions: [], mergedInto: into.id });
    this.store(into);
    return into;
  }

  /** Moves turns into a pattern, unless the user has decided on theirs. The id of one that is emptied leads there. */
  async gather(ids: string[], into: Pattern): Promise<void> {
    for (const id of ids) {
      const stored = await this.memory.turn(id);
      const from = stored?.pattern;
      if (!stored || from?.id === into.id || from?.decisions.length) continue;
      if (stored.invocation.matched || stored.invocation.withdrawn) continue;
      const { trivial: _, slight: __, ...invocation } = stored.invocation;
      await this.#uncount(stored);
      await this.file(invocation, into);
      if (from?.total === 0) this.store({ id: from.id, ...NO_TURNS, decisions: [], mergedInto: into.id });
    }
  }

  /** Saves a pattern, and keeps the lists of those worth announcing and of those that wait in step with it. */
  store(pattern: Pattern): void {
    this.memory.setPattern(pattern);
    this.needingVerdict.delete(pattern.id);
    if (needsVerdict(pattern, this.#threshold)) this.needingVerdict.add(pattern.id);
    this.dropDue(pattern.id);
    if (isDue(pattern, this.#threshold)) this.head.due = [...this.head.due, pattern.id].slice(-MAX_DUE);
    const others = this.head.waiting?.filter((id) => id !== pattern.id) ?? [];
    this.head.waiting = isWaiting(pattern, this.#threshold) ? [...others, pattern.id] : others;
  }

  /** Keeps a pattern from being announced until it next changes. */
  dropDue(id: number): void {
    this.head.due = this.head.due.filter((other) => other !== id);
  }

  async liveGroups(): Promise<LiveGroups> {
    if (this.#live) return this.#live;
    const groups: LiveGroup[] = [];
    for (const group of await this.memory.liveGroups()) {
      groups.push(group.samples.length > 0 ? group : await this.#sampled(group));
    }
    return this.#live = new LiveGroups(groups);
  }

  /** A group with its samples, which an upgrade drops, taken again from its first and latest turns. */
  async #sampled(group: LiveGroup): Promise<LiveGroup> {
    const { memory } = this;
    const turns = new Set(await memory.firstInvocations(group.id, SAMPLES / 2));
    if (turns.size === SAMPLES / 2) {
      for (const turn of await memory.invocations(group.id, SAMPLES / 2)) turns.add(turn);
    }
    return { ...group, samples: [...turns].filter(didAnything).map(sampleOf) };
  }

  save(): void {
    if (this.#live) this.memory.setLiveGroups(this.#live.all());
  }
}

/** Runs `work` with the project's recorder, in a transaction, and saves it. */
export function withRecorder<T>(
  { home, project }: { home: string; project: { id: string } },
  work: (recorder: Recorder, transaction: Transaction) => Promise<T>,
  options?: StoreOptions,
): Promise<T> {
  return transact(home, async (transaction) => {
    const recorder = await Recorder.open(new ProjectMemory(transaction, project.id), readConfig(home).threshold);
    const result = await work(recorder, transaction);
    recorder.save();
    return result;
  }, options);
}
