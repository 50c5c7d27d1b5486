import { type ListOptions, MAX_VALUE_LENGTH, parseValue, type RowSource } from "./database.ts";
import type { Row } from "./journal.ts";

/** Reads and writes that take effect together. Reads see the writes made so far. */
export class Transaction {
  readonly #source: RowSource;
  /** The values read or written, so that each is fetched and parsed once. Undefined means there is no such row. */
  readonly #values = new Map<string, unknown>();
  readonly #changed = new Set<string>();

  constructor(source: RowSource) {
    this.#source = source;
  }

  /** Fetches several rows ahead of their use, which is much quicker than one by one. */
  async preload(keys: string[]): Promise<void> {
    const missing = [...new Set(keys)].filter((key) => !this.#values.has(key));
    const found = await this.#source.get(missing);
    missing.forEach((key, i) => this.#values.set(key, found[i] === undefined ? undefined : parseValue(found[i])));
  }

  /** Takes it that there is no such row, without looking. */
  assumeAbsent(key: string): void {
    if (!this.#values.has(key)) this.#values.set(key, undefined);
  }

  async get<T>(key: string): Promise<T | undefined> {
    if (!this.#values.has(key)) await this.preload([key]);
    return this.#values.get(key) as T | undefined;
  }

  /** The rows under a prefix, in key order. */
  async list<T>(prefix: string, { limit = Infinity, reverse = false }: ListOptions = {}): Promise<[string, T][]> {
    const changed = [...this.#changed].filter((key) => key.startsWith(prefix));
    const stored = await this.#source.list(prefix, {
      reverse,
      ...(limit < Infinity && { limit: limit + changed.length }),
    });
    for (const [key, json] of stored) if (!this.#values.has(key)) this.#values.set(key, parseValue(json));
    const keys = [...new Set([...stored.map(([key]) => key), ...changed])].sort();
    return (reverse ? keys.reverse() : keys).filter((key) => this.#values.get(key) !== undefined).slice(0, limit)
      .map((key) => [key, this.#values.get(key) as T]);
  }

  /** The value is turned into JSON when the transaction ends. Undefined deletes the row. */
  set(key: string, value: unknown): void {
    this.#values.set(key, value);
    this.#changed.add(key);
  }

  /** What was written. */
  changes(): Row[] {
    return [...this.#changed].map((key) => {
      const json = JSON.stringify(this.#values.get(key)) ?? "";
      // Once in the log, a row that KV refuses would stop every replay.
      if (json.length > MAX_VALUE_LENGTH || key.length > 600 || /[\t\n]/.test(key)) {
        throw new RangeError(`Cannot store "${key.slice(0, 80)}": the row is too large or its key is malformed`);
      }
      return [key, json];
    });
  }
}
