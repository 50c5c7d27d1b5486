import { DamagedStoreError, type Database, type ListOptions } from "./database.ts";
import { decodeRow, type Kind, parseValue, type Row, storedForm, type Value } from "./records.ts";

/** The rows of one kind, by the rest of their keys. */
export interface Table<T> {
  get(name?: string): Promise<T | undefined>;
  /** Fetches several rows ahead of their use, which is much quicker than one by one. */
  preload(names: string[]): Promise<void>;
  /** The rows whose names start with `prefix`, in order. */
  list(prefix?: string, options?: ListOptions): Promise<[name: string, T][]>;
  /** All rows as they were when the transaction began, without holding them in memory. */
  stream(): AsyncIterable<[name: string, T]>;
  /** The value is read when the transaction ends. Undefined deletes the row. */
  set(name: string, value: T | undefined): void;
}

function parseRow(row: Row): unknown {
  try {
    return decodeRow(row);
  } catch (error) {
    throw new DamagedStoreError(`the row "${row[0]}" is malformed`, error);
  }
}

/** Reads and writes that take effect together. Reads see the writes made so far. */
export class Transaction {
  readonly #database: Database;
  /** The JSON of each row that has been read, which is empty if there is no such row. */
  readonly #stored = new Map<string, string>();
  /** The values read or written, so that all callers share one. */
  readonly #values = new Map<string, unknown>();
  readonly #written = new Set<string>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** The rows of a kind, within a project if they belong to one. A kind with only one row has the empty name. */
  table<K extends Kind>(kind: K, projectId?: string): Table<Value<K>> {
    const base = projectId === undefined ? kind : `p/${projectId}/${kind}`;
    const keyOf = (name: string): string => name ? `${base}/${name}` : base;
    const entry = (key: string, value: unknown): [string, Value<K>] => [key.slice(base.length + 1), value as Value<K>];
    const database = this.#database;
    return {
      get: async (name = "") => {
        if (!this.#values.has(keyOf(name))) await this.#preload([keyOf(name)]);
        return this.#values.get(keyOf(name)) as Value<K> | undefined;
      },
      preload: (names) => this.#preload(names.map(keyOf)),
      list: async (prefix = "", { after, ...options } = {}) =>
        (await this.#list(`${base}/${prefix}`, { ...options, after: after && keyOf(after) })).map((key) =>
          entry(key, this.#values.get(key))
        ),
      async *stream() {
        for await (const row of database.list(`${base}/`)) yield entry(row[0], parseRow(row));
      },
      set: (name, value) => {
        this.#values.set(keyOf(name), value);
        this.#written.add(keyOf(name));
      },
    };
  }

  #note(row: Row): void {
    if (this.#values.has(row[0])) return;
    this.#stored.set(...row);
    this.#values.set(row[0], row[1] ? parseRow(row) : undefined);
  }

  async #preload(keys: string[]): Promise<void> {
    const missing = [...new Set(keys)].filter((key) => !this.#values.has(key));
    const found = await this.#database.get(missing);
    missing.forEach((key, i) => this.#note([key, found[i] ?? ""]));
  }

  async #list(prefix: string, { limit = Infinity, reverse = false, after = "" }: ListOptions): Promise<string[]> {
    const keys = new Set([...this.#written].filter((key) => key.startsWith(prefix) && key > after));
    const options = { reverse, after, ...(limit < Infinity && { limit: limit + keys.size }) };
    for await (const row of this.#database.list(prefix, options)) {
      this.#note(row);
      keys.add(row[0]);
    }
    const present = [...keys].filter((key) => this.#values.get(key) !== undefined).sort();
    return (reverse ? present.reverse() : present).slice(0, limit);
  }

  /** The rows that now differ from what was read. @throws {TypeError} if one could not be read back. */
  changes(): Row[] {
    return [...this.#written].flatMap((key): Row[] => {
      const [value, stored] = [storedForm(key, this.#values.get(key)), this.#stored.get(key)];
      if (stored && JSON.stringify(value) === stored) return [];
      if (!/^[!-~]{1,600}$/.test(key)) throw new TypeError(`Cannot store "${key.slice(0, 80)}": the key is malformed`);
      const json = value === undefined ? "" : JSON.stringify(parseValue(key, value));
      return json === stored ? [] : [[key, json]];
    });
  }
}
