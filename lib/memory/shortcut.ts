// Opening KV takes half as long again as starting Deno. So the rows that a project's Stop hook last used are kept in
// a plain file, and that file with the log's newer changes answers most turns. Their changes go to the log alone,
// which the database replays when it is next opened.
import { listFolder, readTextIfExists, removeIfExists, replaceFile } from "../system/files.ts";
import { parseJson } from "../system/json.ts";
import { readTextAt } from "../system/lines.ts";
import { join } from "../system/path.ts";
import type { ListOptions, RowSource } from "./database.ts";
import { readHeader, type Row, rowOf } from "./journal.ts";
import type { MemoryFiles } from "./memory_files.ts";

/** The work needs a row that the shortcut does not have. */
export class ShortcutMiss extends Error {}

/** Past this much newer log, the database is brought up to date. */
const MAX_TAIL_BYTES = 128 * 1024;
/** Rows kept besides those of whole prefixes. */
const MAX_SINGLE_ROWS = 150;

/** Where the journal stood when the file was written. */
interface Heading {
  logStart: number;
  logSize: number;
  change: number;
  backupSize: number;
  kvSize: number;
  /** Every row under these is in the file. */
  prefixes: string[];
}

const PREFIX = "rows-1-";

export function removeShortcuts({ home }: MemoryFiles): void {
  const folder = join(home, "cache");
  for (const { name } of listFolder(folder)) if (name.startsWith(PREFIX)) removeIfExists(join(folder, name));
}

export class Shortcut implements RowSource {
  /** The number of the log's last change, or undefined if this knows nothing. */
  change: number | undefined;
  readonly #files: MemoryFiles;
  readonly #path: string;
  /** An empty value stands for a row known not to exist. The most recently used come last. */
  readonly #rows = new Map<string, string>();
  #prefixes: string[] = [];
  #tailBytes = 0;

  constructor(files: MemoryFiles, name: string) {
    this.#files = files;
    this.#path = join(files.home, "cache", PREFIX + name);
    this.change = this.#load();
    if (this.change === undefined) this.clear();
  }

  clear(): void {
    this.#rows.clear();
    this.#prefixes = [];
  }

  get isUsable(): boolean {
    return this.change !== undefined && this.#tailBytes <= MAX_TAIL_BYTES;
  }

  /** The file holds its rows, then its heading, so that one cut short has none. */
  #load(): number | undefined {
    const files = this.#files;
    const lines = readTextIfExists(this.#path)?.split("\n") ?? [];
    const heading = parseJson(lines.pop() ?? "") as Heading | undefined;
    if (!heading?.prefixes || heading.logStart !== readHeader(files.log)?.change) return undefined;
    const logSize = files.sizeOf("log");
    this.#tailBytes = logSize - heading.logSize;
    // Whatever looks amiss is for the database's own checks to find and heal.
    const isSound = heading.backupSize === files.sizeOf("backup") && heading.kvSize <= files.sizeOf("kv") &&
      readTextAt(files.kv, 0, 6) === "SQLite";
    if (!isSound || this.#tailBytes > 2 * MAX_TAIL_BYTES) return undefined;
    this.#prefixes = heading.prefixes;
    for (const line of lines) this.#rows.set(...rowOf(line));
    return this.#tailBytes < 0 ? undefined : this.#follow(heading);
  }

  /** Notes the log's newer rows. Hashes are checked when the database replays them; here they would cost the most. */
  #follow({ change, logSize }: Heading): number | undefined {
    if (this.#tailBytes === 0) return change;
    const lines = readTextAt(this.#files.log, logSize, this.#tailBytes).split("\n");
    if (lines.pop() !== "" || !lines.at(-1)?.startsWith("=")) return undefined;
    for (const line of lines) {
      if (!line.startsWith("=")) this.note([rowOf(line)]);
      else if (parseInt(line.slice(1)) !== ++change) return undefined;
    }
    return change;
  }

  get(keys: string[]): Promise<(string | undefined)[]> {
    if (!keys.every((key) => this.#rows.has(key))) throw new ShortcutMiss();
    return Promise.resolve(keys.map((key) => this.#rows.get(key) || undefined));
  }

  list(prefix: string, { limit }: ListOptions = {}): Promise<Row[]> {
    if (limit || !this.#prefixes.includes(prefix)) throw new ShortcutMiss();
    return Promise.resolve([...this.#rows].filter(([key, json]) => json && key.startsWith(prefix)));
  }

  note(rows: Row[]): void {
    for (const [key, json] of rows) {
      this.#rows.delete(key);
      // Invocations are bulky, and seldom read again.
      if (!key.includes("/turn/")) this.#rows.set(key, json);
    }
  }

  /** The database, with whatever is read from it noted here. */
  watching(database: RowSource): RowSource {
    return {
      get: async (keys) => {
        const values = await database.get(keys);
        this.note(keys.map((key, i) => [key, values[i] ?? ""]));
        return values;
      },
      list: async (prefix, options) => {
        const rows = await database.list(prefix, options);
        if (options?.limit || prefix.includes("/turn/")) return rows;
        this.note(rows);
        this.#prefixes = [prefix];
        return rows;
      },
    };
  }

  /** Writes the file. The database must be closed, and every change up to `change` noted. */
  save(change: number): void {
    const [files, prefixes] = [this.#files, this.#prefixes];
    const isListed = ([key]: Row): boolean => prefixes.some((prefix) => key.startsWith(prefix));
    const all = [...this.#rows];
    const rows = [...all.filter(isListed), ...all.filter((row) => !isListed(row)).slice(-MAX_SINGLE_ROWS)];
    const sizes = { logSize: files.sizeOf("log"), backupSize: files.sizeOf("backup"), kvSize: files.sizeOf("kv") };
    const heading: Heading = { logStart: readHeader(files.log)?.change ?? -1, change, prefixes, ...sizes };
    try {
      const text = rows.map(([key, json]) => `${key}\t${json}\n`).join("") + JSON.stringify(heading);
      replaceFile(this.#path, text, { mode: 0o600, disposable: true });
    } catch {
      // The next hook opens the database.
    }
  }
}
