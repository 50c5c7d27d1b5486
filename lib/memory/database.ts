import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import type { Row } from "./journal.ts";

/** The database file is not what was written to it. */
export class DamagedStoreError extends Error {}

export interface ListOptions {
  limit?: number;
  reverse?: boolean;
}

/** Somewhere that rows can be read from. */
export interface RowSource {
  get(keys: string[]): Promise<(string | undefined)[]>;
  /** The rows whose keys start with `prefix`. */
  list(prefix: string, options?: ListOptions): Promise<Row[]>;
}

/** KV takes 65,536 bytes a value, and a text with any non-Latin character takes two bytes a unit. */
export const MAX_VALUE_LENGTH = 32_000;

const MAX_READS = 10;
const MAX_WRITES = 900;
const MAX_COMMIT_LENGTH = 350_000;
const NOT_DAMAGE =
  /disk is full|disk I\/O|readonly|unable to open|is locked|out of memory|os error|too large|too many/i;

async function guarded<T>(operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (!NOT_DAMAGE.test(message)) throw new DamagedStoreError(message, { cause: error });
    throw new UserError(`Cannot use the memory store: ${message}`, {
      remedy: "Check the free space and the permissions of mo's home, then try again.",
      cause: error,
    });
  }
}

/** Deno KV as a sorted map from text to JSON text. Only one process at a time may have it open. */
export class Database implements RowSource {
  readonly #kv: Deno.Kv;

  private constructor(kv: Deno.Kv) {
    this.#kv = kv;
  }

  static async open(path: string): Promise<Database> {
    // KV would make the file readable by all.
    if (!exists(path)) Deno.writeFileSync(path, new Uint8Array(), { mode: 0o600 });
    const { openKv } = Deno;
    if (!openKv) throw new Error("Deno KV is off: start Deno with --unstable-kv");
    return new Database(await guarded(() => openKv(path)));
  }

  get(keys: string[]): Promise<(string | undefined)[]> {
    return guarded(async () => {
      const reads = [];
      for (let i = 0; i < keys.length; i += MAX_READS) {
        reads.push(this.#kv.getMany<string[]>(keys.slice(i, i + MAX_READS).map((key) => [key])));
      }
      return (await Promise.all(reads)).flat().map(({ value }) => value ?? undefined);
    });
  }

  list(prefix: string, options: ListOptions = {}): Promise<Row[]> {
    const range = { start: [prefix], end: [`${prefix}\u{10ffff}`] };
    return guarded(async () => {
      const rows: Row[] = [];
      for await (const { key, value } of this.#kv.list<string>(range, { batchSize: 500, ...options })) {
        rows.push([String(key[0]), value]);
      }
      return rows;
    });
  }

  /** Writes the rows in order, in as few commits as KV's limits allow. */
  write(rows: Iterable<Row>): Promise<void> {
    return guarded(async () => {
      let [commit, writes, length] = [this.#kv.atomic(), 0, 0];
      for (const [key, json] of rows) {
        if (writes === MAX_WRITES || length + json.length > MAX_COMMIT_LENGTH) {
          await commit.commit();
          [commit, writes, length] = [this.#kv.atomic(), 0, 0];
        }
        if (json) commit.set([key], json);
        else commit.delete([key]);
        writes++;
        length += key.length + json.length;
      }
      await commit.commit();
    });
  }

  close(): void {
    this.#kv.close();
  }
}

/** A stored value. */
export function parseValue<T>(json: string): T {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new DamagedStoreError("a stored value is not JSON", { cause: error });
  }
}
