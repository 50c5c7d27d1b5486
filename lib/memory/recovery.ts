// Brings the database up to date with the journal after a crash or damage. Progress is saved block by block,
// so a hook can stop at its deadline and the next process carries on.
import { UserError } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { writeLog } from "../system/log.ts";
import { DamagedStoreError, type Database } from "./database.ts";
import { MEMORY_FORMAT, readBlocks, readHeader, type Row, startLog } from "./journal.ts";
import type { MemoryFiles } from "./memory_files.ts";
import { stateRow, type StoreState } from "./store_state.ts";

/** The deadline came before the database had caught up. */
export class StillRecoveringError extends UserError {
  constructor() {
    super("The memory is being rebuilt from its backup", { remedy: "Run `mo memory repair` to finish that now." });
  }
}

/** Small changes are replayed together, since each commit waits for the disk. */
const ROWS_PER_COMMIT = 800;

export class Recovery {
  readonly #database: Database;
  readonly #files: MemoryFiles;
  readonly #deadline: number;
  #rows: Row[] = [];

  constructor(database: Database, files: MemoryFiles, deadline: number) {
    this.#database = database;
    this.#files = files;
    this.#deadline = deadline;
  }

  /** The state once the database holds all that the journal does. `known` is undefined for an empty database. */
  async run(known: StoreState | undefined): Promise<StoreState> {
    const backupSize = this.#files.sizeOf("backup");
    const state = known ?? { format: MEMORY_FORMAT, change: 0, logSize: -1, backupSize, restoring: 0 };
    if (state.restoring !== undefined) await this.#restore(state, state.restoring);
    else if (state.change < (readHeader(this.#files.backup)?.change ?? 0)) {
      throw new DamagedStoreError("the database is older than its backup");
    }
    if (state.backupSize !== backupSize) state.uncovered = true;
    const logSize = await this.#replay(state);
    const caughtUp = { ...state, logSize, backupSize };
    await this.#database.write([...new Map(this.#rows), stateRow(caughtUp)]);
    return caughtUp;
  }

  async #apply(rows: Row[], state: StoreState): Promise<void> {
    this.#rows = this.#rows.concat(rows);
    if (this.#rows.length < ROWS_PER_COMMIT) return;
    await this.#database.write([...this.#rows.splice(0), stateRow({ ...state, logSize: -1 })]);
    if (performance.now() > this.#deadline) throw new StillRecoveringError();
  }

  #noteLoss(state: StoreState, file: "log" | "backup"): void {
    if (state.uncovered) return;
    state.uncovered = true;
    this.#files.keepDamaged(file);
    writeLog(this.#files.home, "memory", `Part of "${this.#files[file]}" is missing or unreadable. A copy was kept.`);
  }

  async #restore(state: StoreState, offset: number): Promise<void> {
    const { backup } = this.#files;
    // A whole backup ends with an empty block.
    let isWhole = !exists(backup);
    state.change = readHeader(backup)?.change ?? 0;
    for (const { rows, end } of readBlocks(backup, offset)) {
      if (!rows) this.#noteLoss(state, "backup");
      isWhole = rows?.length === 0;
      state.restoring = end;
      await this.#apply(rows ?? [], state);
    }
    if (!isWhole) this.#noteLoss(state, "backup");
    delete state.restoring;
  }

  /** Applies the log's newer changes, cuts off an unfinished one, and gives the log's size. */
  async #replay(state: StoreState): Promise<number> {
    const { log, backup } = this.#files;
    const header = readHeader(log);
    const [next] = header && state.logSize > 0 ? readBlocks(log, state.logSize) : [];
    // A log that carries on from where the database stands need not be read from its start.
    const from = next?.rows && next.change === state.change + 1 ? state.logSize : 0;
    let covered = from > 0 ? state.change : readHeader(backup)?.change ?? 0;
    let goodEnd = header?.length ?? 0;
    for (const { change, rows, end } of readBlocks(log, from)) {
      if (!rows) continue;
      goodEnd = end;
      if (change === covered + 1) covered = change;
      if (change <= state.change) continue;
      state.change = change;
      await this.#apply(rows, state);
    }
    if (covered < state.change || (header?.change ?? 0) > state.change) this.#noteLoss(state, "log");
    if (goodEnd === 0) return startLog(log, state.change);
    if (goodEnd < this.#files.sizeOf("log")) Deno.truncateSync(log, goodEnd);
    return goodEnd;
  }
}
