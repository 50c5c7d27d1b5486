import { shortHash } from "../system/hash.ts";
import type { ListOptions } from "./database.ts";
import {
  type Filing,
  type Invocation,
  type LiveGroup,
  type Pattern,
  type ProjectRecord,
  type Talk,
} from "./records.ts";
import type { Transaction } from "./transaction.ts";

const padded = (id: number): string => String(id).padStart(9, "0");

/**
 * One project's rows. Everything that a hook needs is found by key, so its time does not grow with history:
 *
 *   p/PROJECT/head                     counters
 *   p/PROJECT/live/PAGE                the groups that new turns are compared with
 *   p/PROJECT/pattern/N
 *   p/PROJECT/turn/N/TIMESTAMP/ID      an invocation of pattern N
 *   p/PROJECT/seen/ID                  where that invocation is filed
 *   p/PROJECT/signature/HASH           the pattern that a signature leads to
 *   p/PROJECT/talk/HASH                what one conversation has been shown
 */
export class ProjectMemory {
  readonly #transaction: Transaction;
  readonly #prefix: string;

  constructor(transaction: Transaction, projectId: string) {
    this.#transaction = transaction;
    this.#prefix = `p/${projectId}/`;
  }

  #get<T>(key: string): Promise<T | undefined> {
    return this.#transaction.get<T>(this.#prefix + key);
  }

  #set(key: string, value: unknown): void {
    this.#transaction.set(this.#prefix + key, value);
  }

  /** The rows under a prefix, each with the rest of its key. */
  async #list<T>(prefix: string, options?: ListOptions): Promise<[string, T][]> {
    const rows = await this.#transaction.list<T>(this.#prefix + prefix, options);
    return rows.map(([key, value]) => [key.slice(this.#prefix.length + prefix.length), value]);
  }

  /** Fetches at once what recording these invocations will ask for. */
  preload(invocationIds: string[], signatureKeys: string[]): Promise<void> {
    const keys = ["head", ...invocationIds.map((id) => `seen/${id}`), ...signatureKeys.map(signatureRow)];
    return this.#transaction.preload(keys.map((key) => this.#prefix + key));
  }

  async head(): Promise<ProjectRecord> {
    return await this.#get<ProjectRecord>("head") ?? { nextPattern: 1, due: [], forgotten: [] };
  }

  setHead(head: ProjectRecord): void {
    this.#set("head", head);
  }

  /** The pattern with this id, or the one that it has become part of. */
  async pattern(id: number): Promise<Pattern | undefined> {
    const pattern = await this.#get<Pattern>(`pattern/${padded(id)}`);
    return pattern?.mergedInto === undefined ? pattern : this.pattern(pattern.mergedInto);
  }

  async patterns(): Promise<Pattern[]> {
    return (await this.#list<Pattern>("pattern/")).map(([, pattern]) => pattern).filter((one) => !one.mergedInto);
  }

  setPattern(pattern: Pattern): void {
    this.#set(`pattern/${padded(pattern.id)}`, pattern);
  }

  deletePattern(id: number): void {
    this.#set(`pattern/${padded(id)}`, undefined);
  }

  /** A pattern's invocations, oldest first: all of them, or the `latest` few. */
  async invocations(patternId: number, latest?: number): Promise<Invocation[]> {
    const rows = await this.#list<Invocation>(
      `turn/${padded(patternId)}/`,
      latest ? { limit: latest, reverse: true } : {},
    );
    return (latest ? rows.reverse() : rows).map(([, invocation]) => invocation);
  }

  /** Invocations by the number of their pattern: all of them, or up to `limit` from the newest patterns. */
  async allInvocations(limit?: number): Promise<Map<number, Invocation[]>> {
    const byPattern = new Map<number, Invocation[]>();
    const rows = await this.#list<Invocation>("turn/", limit ? { limit, reverse: true } : {});
    for (const [key, invocation] of limit ? rows.reverse() : rows) {
      const id = parseInt(key);
      if (!byPattern.get(id)?.push(invocation)) byPattern.set(id, [invocation]);
    }
    return byPattern;
  }

  /** Spares the look-up for an invocation that cannot have been recorded. */
  assumeUnseen(invocationId: string): void {
    this.#transaction.assumeAbsent(`${this.#prefix}seen/${invocationId}`);
  }

  filing(invocationId: string): Promise<Filing | undefined> {
    return this.#get<Filing>(`seen/${invocationId}`);
  }

  async invocation(id: string): Promise<Invocation | undefined> {
    const filing = await this.filing(id);
    return filing && "pattern" in filing ? this.#get(turnRow(filing.pattern, filing.timestamp, id)) : undefined;
  }

  putInvocation(patternId: number, invocation: Invocation): void {
    const { id, timestamp } = invocation;
    this.#set(turnRow(patternId, timestamp, id), invocation);
    this.#set(`seen/${id}`, { pattern: patternId, timestamp, extent: extentOf(invocation) } satisfies Filing);
  }

  deleteInvocation(patternId: number, { id, timestamp }: Invocation): void {
    this.#set(turnRow(patternId, timestamp, id), undefined);
    this.#set(`seen/${id}`, undefined);
  }

  /** Keeps an invocation from ever being recorded again. */
  markForgotten(invocationId: string): void {
    this.#set(`seen/${invocationId}`, { forgotten: true } satisfies Filing);
  }

  async forgottenIds(): Promise<string[]> {
    return (await this.#list<Filing>("seen/")).filter(([, filing]) => "forgotten" in filing).map(([id]) => id);
  }

  async patternBySignature(signatureKey: string): Promise<Pattern | undefined> {
    const id = await this.#get<number>(signatureRow(signatureKey));
    return id === undefined ? undefined : this.pattern(id);
  }

  setSignature(signatureKey: string, patternId: number): void {
    this.#set(signatureRow(signatureKey), patternId);
  }

  async livePages(): Promise<LiveGroup[][]> {
    return (await this.#list<LiveGroup[]>("live/")).map(([, page]) => page);
  }

  setLivePage(index: number, page: LiveGroup[]): void {
    this.#set(`live/${padded(index)}`, page);
  }

  talk(sessionId: string): Promise<Talk | undefined> {
    return this.#get<Talk>(`talk/${shortHash(sessionId)}`);
  }

  setTalk(sessionId: string, talk: Talk): void {
    this.#set(`talk/${shortHash(sessionId)}`, talk);
  }
}

/** Grows as more of a turn is read, so that a shortened copy never replaces a fuller one. */
export function extentOf({ effort }: Invocation): number {
  return (effort?.toolCalls ?? 0) + (effort?.tokens ?? 0);
}

function turnRow(patternId: number, timestamp: string, id: string): string {
  return `turn/${padded(patternId)}/${timestamp}/${id}`;
}

function signatureRow(signatureKey: string): string {
  return `signature/${shortHash(signatureKey)}`;
}
