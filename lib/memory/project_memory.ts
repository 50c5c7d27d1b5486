import { shortHash } from "../system/hash.ts";
import { isoNow } from "../system/surroundings.ts";
import type { Invocation } from "../turns/evidence.ts";
import { DamagedStoreError, type ListOptions } from "./database.ts";
import {
  type Head,
  type Kind,
  type LiveGroup,
  type Location,
  NO_PATTERN,
  type Pattern,
  type RuleRecord,
  type Shown,
  type Value,
} from "./records.ts";
import type { Table, Transaction } from "./transaction.ts";

/** Live groups share this many rows: few to read, and little to write when one group changes. */
const LIVE_ROWS = 64;

const padded = (id: number): string => String(id).padStart(9, "0");

const turnName = (patternId: number, timestamp: string, id: string): string =>
  `${padded(patternId)}/${timestamp}/${id}`;

/** An invocation, with the pattern that it counts towards. */
export interface StoredTurn {
  invocation: Invocation;
  pattern: Pattern | undefined;
}

/**
 * One project's rows. Everything that a hook needs is found by key, so its time does not grow with history:
 *
 *   turn/N/TIMESTAMP/ID    an invocation of pattern N
 *   pattern/N              its decisions and figures
 *   head                   the next pattern's number, and the periods that were forgotten
 *   seen/ID                where that invocation is, or that it was forgotten
 *   signature/HASH         the pattern that a signature leads to
 *   live/N                 the groups that new turns are compared with
 *   rule/ID                a rule that was proposed or decided on, with its quotes
 *   shown/HASH             what one conversation has been shown
 */
export class ProjectMemory {
  readonly #table: <K extends Kind>(kind: K) => Table<Value<K>>;

  constructor(transaction: Transaction, projectId: string) {
    this.#table = (kind) => transaction.table(kind, projectId);
  }

  /** Fetches at once what recording these invocations will ask for. */
  async preload(ids: string[], signatureKeys: string[] = []): Promise<void> {
    await Promise.all([
      this.#table("seen").preload(ids),
      this.#table("signature").preload(signatureKeys.map(shortHash)),
    ]);
    const names = [];
    for (const id of ids) {
      const location = await this.location(id);
      if (location && "pattern" in location) names.push(turnName(location.pattern, location.timestamp, id));
    }
    await this.#table("turn").preload(names);
  }

  /** What is changed in it is saved. */
  async head({ trustAbsence = false } = {}): Promise<Head> {
    const stored = await this.#table("head").get();
    // Numbering from 1 again would overwrite patterns, with their decisions.
    if (!stored && !trustAbsence && (await this.#table("pattern").list("", { limit: 1 })).length > 0) {
      throw new DamagedStoreError("a project's first row is missing");
    }
    const head = stored ?? { nextPattern: 1, due: [], forgotten: [] };
    // A period that reached into the future, by a wrong clock or date, would stop all recording until then.
    const now = isoNow();
    for (const period of head.forgotten) if (period.to > now) period.to = now;
    head.forgotten = head.forgotten.filter(({ from, to }) => from <= to);
    this.#table("head").set("", head);
    return head;
  }

  /** The pattern with this id, or the one that it has become part of. */
  async pattern(id: number): Promise<Pattern | undefined> {
    const pattern = id === NO_PATTERN ? undefined : await this.#table("pattern").get(padded(id));
    return pattern?.mergedInto === undefined ? pattern : this.pattern(pattern.mergedInto);
  }

  async patterns(): Promise<Pattern[]> {
    return (await this.#table("pattern").list()).map(([, pattern]) => pattern).filter((one) => !one.mergedInto);
  }

  setPattern(pattern: Pattern): void {
    this.#table("pattern").set(padded(pattern.id), pattern);
  }

  deletePattern(id: number): void {
    this.#table("pattern").set(padded(id), undefined);
  }

  /** A pattern's invocations, oldest first: all of them, or the `latest` few. */
  async invocations(patternId: number, latest?: number): Promise<Invocation[]> {
    const rows = await this.invocationRows(patternId, latest ? { limit: latest, reverse: true } : {});
    return (latest ? rows.reverse() : rows).map(([, invocation]) => invocation);
  }

  async firstInvocations(patternId: number, limit: number): Promise<Invocation[]> {
    return (await this.invocationRows(patternId, { limit })).map(([, invocation]) => invocation);
  }

  /** Invocations under the names of their rows, which start with the number of their pattern and are in its order. */
  invocationRows(patternId?: number, options?: ListOptions): Promise<[name: string, Invocation][]> {
    return this.#table("turn").list(patternId === undefined ? "" : `${padded(patternId)}/`, options);
  }

  /** The invocations as the transaction found them, pattern by pattern and oldest first, one at a time. */
  async *eachInvocation(): AsyncGenerator<[patternId: number, Invocation]> {
    for await (const [name, invocation] of this.#table("turn").stream()) yield [parseInt(name), invocation];
  }

  location(id: string): Promise<Location | undefined> {
    return this.#table("seen").get(id);
  }

  async locations(): Promise<Map<string, Location>> {
    return new Map(await this.#table("seen").list());
  }

  setLocation(id: string, location: Location | undefined): void {
    this.#table("seen").set(id, location);
  }

  async turn(id: string): Promise<StoredTurn | undefined> {
    const location = await this.location(id);
    if (!location || "forgotten" in location) return undefined;
    const invocation = await this.#table("turn").get(turnName(location.pattern, location.timestamp, id));
    const pattern = await this.pattern(location.pattern);
    if (invocation && (pattern || location.pattern === NO_PATTERN)) return { invocation, pattern };
    throw new DamagedStoreError("a request is missing from where the index points");
  }

  /** Stores an invocation under a pattern, in place of any row that it had. Figures are the caller's to keep. */
  async putInvocation(patternId: number, invocation: Invocation): Promise<void> {
    const { id, timestamp } = invocation;
    const location = await this.location(id);
    const before = location && "pattern" in location ? location : undefined;
    if (before) this.deleteRow(before.pattern, { id, timestamp: before.timestamp });
    if (before?.withoutAfterwards) delete invocation.afterwards;
    this.#table("turn").set(turnName(patternId, timestamp, id), invocation);
    this.setLocation(id, { ...before, pattern: patternId, timestamp });
  }

  /** Deletes an invocation's row alone. */
  deleteRow(patternId: number, { id, timestamp }: Pick<Invocation, "id" | "timestamp">): void {
    this.#table("turn").set(turnName(patternId, timestamp, id), undefined);
  }

  async patternBySignature(signatureKey: string): Promise<Pattern | undefined> {
    const id = await this.#table("signature").get(shortHash(signatureKey));
    return id === undefined ? undefined : this.pattern(id);
  }

  setSignature(signatureKey: string, patternId: number): void {
    this.#table("signature").set(shortHash(signatureKey), patternId);
  }

  #liveRows = new Map<string, LiveGroup[]>();

  async liveGroups(): Promise<LiveGroup[]> {
    const rows = await this.#table("live").list();
    this.#liveRows = new Map(rows);
    return rows.flatMap(([, groups]) => groups);
  }

  /** Replaces all that `liveGroups` gave. A group that is the very object that it gave is taken to be unchanged. */
  setLiveGroups(groups: LiveGroup[]): void {
    const rows = Array.from({ length: LIVE_ROWS }, (): LiveGroup[] => []);
    for (const group of groups) rows[group.id % LIVE_ROWS]?.push(group);
    const named = new Map(rows.map((row, at) => [padded(at), row]));
    for (const name of new Set([...this.#liveRows.keys(), ...named.keys()])) {
      const before = this.#liveRows.get(name) ?? [];
      const row = named.get(name) ?? [];
      if (before.length === row.length && row.every((group, i) => group === before[i])) continue;
      this.#table("live").set(name, row.length > 0 ? row.sort((a, b) => a.id - b.id) : undefined);
    }
    this.#liveRows = named;
  }

  async ruleRecords(): Promise<Map<string, RuleRecord>> {
    return new Map(await this.#table("rule").list());
  }

  setRuleRecord(id: string, record: RuleRecord | undefined): void {
    this.#table("rule").set(id, record);
  }

  shown(sessionId: string): Promise<Shown | undefined> {
    return this.#table("shown").get(shortHash(sessionId));
  }

  setShown(sessionId: string, shown: Shown): void {
    this.#table("shown").set(shortHash(sessionId), shown);
  }
}
