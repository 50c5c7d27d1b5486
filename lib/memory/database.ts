import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import type { Row } from "./records.ts";

/** The database is not what was written to it. It is rebuilt before it is next used. */
export class DamagedStoreError extends UserError {
  constructor(reason: string, cause?: unknown) {
    super(`Cannot read the memory store: ${reason}`, {
      remedy: "Nothing was lost or changed. Try again, and it will be rebuilt from its backup first.",
      known: ["damagedStore"],
      cause,
    });
  }
}

export interface ListOptions {
  limit?: number;
  reverse?: boolean;
  /** Leaves out the keys up to this one. */
  after?: string | undefined;
}

/** KV takes 65,536 bytes a value, and a text with any non-Latin character takes two bytes a unit. */
const PART_LENGTH = 32_000;
const MAX_READS = 10;
const MAX_WRITES = 900;
const MAX_COMMIT_LENGTH = 350_000;

const NOT_DAMAGE = /disk is full|disk I\/O|readonly|unable to open|is locked|out of memory|os error/i;

/** Throws what KV threw as either damage or a fault of the surroundings. */
function fail(error: unknown): never {
  if (error instanceof UserError) throw error;
  const message = error instanceof Error ? error.message : String(error);
  if (!NOT_DAMAGE.test(message)) throw new DamagedStoreError(message, error);
  throw new UserError(`Cannot use the memory store: ${message}`, {
    remedy: "Check the free space and the permissions of mo's home, then try again.",
    cause: error,
  });
}

/** What follows a long value's first part lies under keys that no listing of text keys meets. */
const partKey = (key: string, part: number): Deno.KvKey => [part, key];

/** A row's entries in KV. The first has the checksum of its key and whole value, and the number of further parts. */
function entriesOf([key, json]: Row): [Deno.KvKey, string | undefined][] {
  if (!json) return [[[key], undefined]];
  const further: [Deno.KvKey, string][] = [];
  for (let at = PART_LENGTH; at < json.length; at += PART_LENGTH) {
    further.push([partKey(key, further.length), json.slice(at, at + PART_LENGTH)]);
  }
  return [[[key], `${shortHash(key + json)} ${further.length} ${json.slice(0, PART_LENGTH)}`], ...further];
}

/** Deno KV as a sorted map from text to checked text of any length. Only one process at a time may have it open. */
export class Database {
  readonly #kv: Deno.Kv;

  private constructor(kv: Deno.Kv) {
    this.#kv = kv;
  }

  static async open(path: string): Promise<Database> {
    // KV would make the file readable by all.
    if (!exists(path)) Deno.writeFileSync(path, new Uint8Array(), { mode: 0o600 });
    const { openKv } = Deno;
    if (!openKv) throw new Error("Deno KV is off: start Deno with --unstable-kv");
    // These would move the database, or keep it in memory only. They are put back for the programs that mo starts.
    const settings = Object.entries(Deno.env.toObject()).filter(([name]) => /^DENO_KV_/i.test(name));
    for (const [name] of settings) Deno.env.delete(name);
    try {
      return new Database(await openKv(path).catch(fail));
    } finally {
      for (const [name, value] of settings) Deno.env.set(name, value);
    }
  }

  /** A row's JSON, or undefined if it fails its checksum. */
  async #checked(key: string, value: unknown): Promise<string | undefined> {
    const [head, checksum, parts] = /^(\w{16}) (\d{1,5}) /.exec(String(value)) ?? [];
    let json = String(value).slice(head?.length);
    for (let part = 0; part < Number(parts); part++) json += (await this.#kv.get(partKey(key, part)).catch(fail)).value;
    return shortHash(key + json) === checksum ? json : undefined;
  }

  async get(keys: string[]): Promise<(string | undefined)[]> {
    const reads = [];
    for (let i = 0; i < keys.length; i += MAX_READS) {
      reads.push(this.#kv.getMany(keys.slice(i, i + MAX_READS).map((key) => [key])));
    }
    const entries = (await Promise.all(reads).catch(fail)).flat();
    return Promise.all(
      entries.map(async ({ value }, i) =>
        value === null ? undefined : await this.#checked(keys[i] ?? "", value) ?? fail("a row fails its checksum")
      ),
    );
  }

  /**
   * The rows whose keys start with `prefix`. A value that fails its checksum goes to `onUnchecked`, which may give its
   * JSON all the same, or nothing to leave it out.
   */
  async *list(
    prefix: string,
    { after, ...options }: ListOptions = {},
    onUnchecked: (value: unknown) => string | undefined = () => fail("a row fails its checksum"),
  ): AsyncGenerator<Row> {
    const range = { start: [after ? `${after}\0` : prefix], end: [`${prefix}\u{10ffff}`] };
    let last: string | undefined;
    try {
      for await (const entry of this.#kv.list(range, { batchSize: 500, ...options })) {
        const key = String(entry.key[0]);
        const json = await this.#checked(key, entry.value) ?? onUnchecked(entry.value);
        if (json === undefined) continue;
        // A damaged index could lead round in a circle.
        if (last !== undefined && (options.reverse ? key >= last : key <= last)) fail("its rows are out of order");
        yield [last = key, json];
      }
    } catch (error) {
      fail(error);
    }
  }

  /** Writes the rows in order, in as few commits as KV's limits allow. */
  async write(rows: Iterable<Row>): Promise<void> {
    let [commit, writes, length] = [this.#kv.atomic(), 0, 0];
    for (const row of rows) {
      for (const [key, text] of entriesOf(row)) {
        if (text === undefined) commit.delete(key);
        else commit.set(key, text);
        length += row[0].length + (text?.length ?? 0);
        if (++writes < MAX_WRITES && length < MAX_COMMIT_LENGTH) continue;
        await commit.commit().catch(fail);
        [commit, writes, length] = [this.#kv.atomic(), 0, 0];
      }
    }
    await commit.commit().catch(fail);
  }

  close(): void {
    this.#kv.close();
  }
}
