import { exists, listFolder, removeIfExists, statIfExists } from "../system/files.ts";
import { join } from "../system/path.ts";

/** The files that hold memory, all directly under mo's home. */
export class MemoryFiles {
  readonly home: string;
  readonly kv: string;
  readonly log: string;
  readonly backup: string;
  readonly lock: string;

  constructor(home: string) {
    this.home = home;
    this.kv = join(home, "memory.kv");
    this.log = join(home, "memory.log");
    this.backup = join(home, "memory.backup");
    this.lock = join(home, "memory.lock");
  }

  sizeOf(file: "kv" | "log" | "backup"): number {
    return statIfExists(this[file])?.size ?? 0;
  }

  /** Keeps a copy of a damaged journal file for the user to look at. */
  keepDamaged(file: "log" | "backup"): void {
    if (exists(this[file])) Deno.copyFileSync(this[file], damagedName(this[file]));
  }

  /** Moves the damaged database out of the way, and gives its new path. */
  setAsideKv(): string {
    const target = damagedName(this.kv);
    for (const suffix of ["-wal", "-shm", ""]) {
      if (exists(this.kv + suffix)) Deno.renameSync(this.kv + suffix, target + suffix);
    }
    return target;
  }

  removeKv(): void {
    for (const suffix of ["-wal", "-shm", ""]) removeIfExists(this.kv + suffix);
  }

  /** Damaged files that were kept, and temporary ones that a crash left. */
  leftovers(): string[] {
    return listFolder(this.home).filter(({ name }) => /^memory\..*(?:\.damaged-|\.tmp$)/.test(name))
      .map(({ name }) => join(this.home, name));
  }
}

function damagedName(path: string): string {
  return `${path}.damaged-${new Date().toISOString().replace(/\D/g, "")}`;
}
