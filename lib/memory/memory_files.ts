import { keepDamaged } from "../system/damage.ts";
import { exists, listFolder, removeIfExists, sizeOf } from "../system/files.ts";
import { join } from "../system/path.ts";

/** What else in mo's home may quote a prompt, by folder. The names are exact, since the home may be shared. */
const QUOTING = {
  "": /^mo\.log(?:\.1)?$/,
  "reports": /-[\da-f]{8}\.html$/,
  "requests": /^[\da-f]{16}\.json/,
  "notices": /^[\da-f]{16}(?:\.json)?$/,
  "cache": /^(?:refined|rows-1-.*)$/,
};

/** The files that hold memory, all directly under mo's home. */
export class MemoryFiles {
  readonly home: string;
  readonly kv: string;
  readonly log: string;
  readonly backup: string;
  readonly lock: string;
  readonly scanLock: string;
  readonly manifest: string;

  constructor(home: string) {
    this.home = home;
    this.kv = join(home, "memory.kv");
    this.log = join(home, "memory.log");
    this.backup = join(home, "memory.backup");
    this.lock = join(home, "memory.lock");
    this.scanLock = join(home, "memory.lock.scan");
    this.manifest = join(home, "memory.kv.seal");
  }

  sizeOf(file: "kv" | "log" | "backup"): number {
    return sizeOf(this[file]);
  }

  /** Zero if nothing was ever stored. Opening the store would create it. */
  get size(): number {
    return this.sizeOf("kv") + this.sizeOf("log") + this.sizeOf("backup");
  }

  keepDamaged(...paths: string[]): void {
    paths.filter(exists).forEach(keepDamaged);
  }

  removeKv(): void {
    for (const suffix of ["-wal", "-shm", ""]) removeIfExists(this.kv + suffix);
  }

  #named(folder: string, pattern: RegExp): string[] {
    return listFolder(join(this.home, folder)).filter(({ name }) => pattern.test(name))
      .map(({ name }) => join(this.home, folder, name));
  }

  /** Damaged files that were kept, and temporary ones that a crash left. */
  leftovers(): string[] {
    return this.#named("", /^memory\.(?:kv|log|backup).*(?:\.damaged-|\.tmp$)/);
  }

  /** All else in mo's home that could hold the text of a stored turn. */
  copies(): string[] {
    return [...this.leftovers(), ...Object.entries(QUOTING).flatMap(([folder, name]) => this.#named(folder, name))];
  }
}

/** Whether a file directly under mo's home is part of the store. */
export function isStoreFile(name: string): boolean {
  return /^memory\.(?:kv|log|backup|lock)/.test(name);
}
