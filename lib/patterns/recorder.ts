import { extentOf, type ProjectMemory } from "../memory/project_memory.ts";
import { type Invocation, NO_PATTERN, type Pattern } from "../memory/records.ts";
import { PLACEHOLDER_SIGNATURE, signatureKey } from "../turns/signature.ts";
import { LiveGroups } from "./grouping/live_groups.ts";
import { keysOf } from "./grouping/keys.ts";
import { sampleOf } from "./grouping/sample.ts";
import type { Arrival } from "./invocation.ts";
import { ProjectHead } from "./project_head.ts";
import { isDue, tally } from "./status.ts";

/** The average similarity at which a turn joins a group, and at which two groups become one. */
const JOIN_AT = 0.22;
const MERGE_AT = 0.22;

/** From here up to joining, a turn is borderline. */
const BORDERLINE_AT = 0.12;

/** A larger group is never moved, so that a hook's work stays small. */
const MAX_MOVED = 50;

export interface Outcome {
  /** False if memory had it already, or has been told to forget it. */
  isNew: boolean;
  /** The pattern that it counts towards, as it now stands. */
  pattern: Pattern | undefined;
}

function signatureKeys(invocation: Invocation): string[] {
  return Object.values(keysOf(invocation)).filter((key) => key !== undefined);
}

/** A large group hardly changes with one more turn, so it is compared with the others only now and then. */
function isWorthMerging({ total }: Pattern): boolean {
  return total > 1 && (total <= 20 || total % 10 === 0);
}

/** What decides an invocation's pattern. */
function groupingBasis({ signature, calls, trivial, matched, automated }: Invocation): string {
  return JSON.stringify([signature, calls.map(({ action }) => action), trivial, matched, automated]);
}

/** Files one project's invocations under their patterns. Call `save` before the transaction ends. */
export class Recorder {
  readonly memory: ProjectMemory;
  readonly head: ProjectHead;
  readonly #threshold: number;
  #live: LiveGroups | undefined;
  #earlier: LiveGroups | undefined;

  private constructor(memory: ProjectMemory, head: ProjectHead, threshold: number) {
    this.memory = memory;
    this.head = head;
    this.#threshold = threshold;
  }

  /** `expected` are the invocations about to be recorded, whose rows are then fetched together. */
  static async open(memory: ProjectMemory, threshold: number, expected: Invocation[] = []): Promise<Recorder> {
    await memory.preload(expected.map(({ id }) => id), expected.flatMap(signatureKeys));
    return new Recorder(memory, new ProjectHead(await memory.head()), threshold);
  }

  /** Records an invocation once. If its turn has grown since it was recorded, it is brought up to date. */
  async record({ invocation, patternId }: Arrival): Promise<Outcome> {
    this.head.noteTurn(invocation.timestamp);
    if (await this.isForgotten(invocation)) return { isNew: false, pattern: undefined };
    const filing = await this.memory.filing(invocation.id);
    if (!filing || "forgotten" in filing) return { isNew: true, pattern: await this.#place(invocation, patternId) };
    const hasGrown = extentOf(invocation) > filing.extent;
    const stored = (hasGrown || invocation.remembered) && await this.memory.invocation(invocation.id);
    const pattern = filing.pattern === NO_PATTERN ? undefined : await this.memory.pattern(filing.pattern);
    if (!stored || (!hasGrown && stored.remembered)) return { isNew: false, pattern };
    return { isNew: false, pattern: await this.#update({ stored, pattern }, { invocation, patternId }) };
  }

  async isForgotten({ id, timestamp }: Invocation): Promise<boolean> {
    return this.head.isForgotten(timestamp) || "forgotten" in (await this.memory.filing(id) ?? {});
  }

  async #update(
    before: { stored: Invocation; pattern: Pattern | undefined },
    arrival: Arrival,
  ): Promise<Pattern | undefined> {
    const { stored, pattern } = before;
    const invocation = { ...stored, ...arrival.invocation, timestamp: stored.timestamp };
    if (!arrival.invocation.trivial || invocation.remembered) delete invocation.trivial;
    if (invocation.remembered && !stored.remembered) delete invocation.drained;
    const named = arrival.patternId === undefined ? undefined : await this.memory.pattern(arrival.patternId);
    const isUnmoved = (named ?? pattern)?.id === pattern?.id && groupingBasis(stored) === groupingBasis(invocation);
    const stays = pattern && (stored.drained || isUnmoved);
    if (!stays) {
      await this.unfile(stored, pattern);
      return this.#place(invocation, arrival.patternId);
    }
    if (invocation.remembered && !stored.remembered) delete pattern.announced;
    tally(pattern, stored, -1);
    tally(pattern, invocation, 1);
    this.memory.putInvocation(pattern.id, invocation);
    this.store(pattern);
    return pattern;
  }

  /** Takes an invocation out of memory. A pattern goes with its last one, unless it has been decided on. */
  async unfile(invocation: Invocation, pattern: Pattern | undefined): Promise<void> {
    this.memory.deleteInvocation(pattern?.id ?? NO_PATTERN, invocation);
    if (!pattern) return;
    (await this.liveGroups()).remove(pattern.id, invocation.id);
    tally(pattern, invocation, -1);
    if (pattern.total > 0 || pattern.decisions.length > 0) return this.store(pattern);
    this.memory.deletePattern(pattern.id);
  }

  /** Files an invocation under a given pattern, or a new one. */
  async file(invocation: Invocation, target?: Pattern): Promise<Pattern> {
    const pattern = target ?? this.newPattern();
    if (invocation.remembered) delete pattern.announced;
    tally(pattern, invocation, 1);
    this.memory.putInvocation(pattern.id, invocation);
    for (const key of signatureKeys(invocation)) {
      if (!await this.memory.patternBySignature(key)) this.memory.setSignature(key, pattern.id);
    }
    if (invocation.calls.length > 0) {
      (await this.liveGroups()).add(pattern.id, sampleOf(invocation));
    }
    this.store(pattern);
    return pattern;
  }

  newPattern(): Pattern {
    return { id: this.head.takePatternId(), count: 0, total: 0, automated: 0, remembered: 0, decisions: [] };
  }

  /** The existing pattern that an invocation belongs to, by the first rule that applies. */
  async find(invocation: Invocation): Promise<Pattern | undefined> {
    const { certain, distinctive } = keysOf(invocation);
    const named = certain && await this.memory.patternBySignature(certain);
    if (named) return named;
    const [closest] = invocation.calls.length > 0 ? (await this.liveGroups()).rank(sampleOf(invocation)) : [];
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
    const saysNothing = invocation.calls.length === 0 && signatureKey(invocation.signature) === PLACEHOLDER_SIGNATURE;
    if (invocation.trivial || invocation.matched || (saysNothing && !named)) {
      this.memory.putInvocation(NO_PATTERN, invocation);
      return undefined;
    }
    const pattern = await this.file(invocation, named ?? await this.find(invocation));
    const [closest] = isWorthMerging(pattern) && invocation.calls.length > 0
      ? (await this.liveGroups()).neighbours(pattern.id)
      : [];
    const other = closest && closest.score >= MERGE_AT && await this.memory.pattern(closest.id);
    return other ? await this.merge(pattern, other) ?? pattern : pattern;
  }

  /** Makes one pattern of two, unless the user has seen or decided on both. Gives the one that remains. */
  async merge(a: Pattern, b: Pattern): Promise<Pattern | undefined> {
    const isKnown = ({ decisions, announced }: Pattern): number => decisions.length > 0 || announced ? 1 : 0;
    const [into, from] = (isKnown(b) - isKnown(a) || b.total - a.total || a.id - b.id) > 0 ? [b, a] : [a, b];
    if (isKnown(from) || from.total > MAX_MOVED) return undefined;
    for (const invocation of await this.memory.invocations(from.id)) {
      this.memory.deleteInvocation(from.id, invocation);
      this.memory.putInvocation(into.id, invocation);
      tally(into, invocation, 1);
    }
    (await this.liveGroups()).merge(from.id, into.id);
    this.store({ ...from, count: 0, total: 0, automated: 0, remembered: 0, mergedInto: into.id });
    this.store(into);
    return into;
  }

  /** Saves a pattern, and keeps the list of those worth announcing in step with it. */
  store(pattern: Pattern): void {
    this.memory.setPattern(pattern);
    if (isDue(pattern, this.#threshold)) this.head.addDue(pattern.id);
    else this.head.dropDue(pattern.id);
  }

  async liveGroups(): Promise<LiveGroups> {
    if (this.#live) return this.#live;
    const pages = await this.memory.livePages();
    return this.#live = this.#earlier?.equals(pages) ? this.#earlier : new LiveGroups(pages);
  }

  /** Takes over the live groups of an earlier transaction, which saves building them if nobody has changed them. */
  follow(earlier: Recorder | undefined): void {
    this.#earlier = earlier && earlier.#live;
  }

  save(): void {
    this.head.save(this.memory);
    for (const [index, page] of this.#live?.takeChanges() ?? []) this.memory.setLivePage(index, page);
  }
}
