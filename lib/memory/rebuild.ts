// The store has two copies, the database and the journal, and one rule for when they differ: the newest intact one wins.
// Changes are numbered, and rows and blocks have checksums. Only if neither copy is both whole and newest are their
// intact rows put together, again the newest first.
import { writeLog } from "../system/log.ts";
import { DamagedStoreError, Database } from "./database.ts";
import { backupRows, type Copy, detached, readJournal, writeJournal } from "./journal.ts";
import type { MemoryFiles } from "./memory_files.ts";
import { isOutdated, parseState, refuseNewerFormat, STATE_KEY, stateRow, upgradeRow } from "./migrations.ts";
import { type Row, splitKey } from "./records.ts";

export interface Rebuilt {
  rows: number;
  projects: string[];
  /** What was wrong, in sentences. */
  faults: string[];
  /** Whether something may have been in neither copy. */
  isPartial: boolean;
}

/** Checks every row of the database. They are kept only if the journal cannot stand in for them. */
async function readDatabase(files: MemoryFiles, journal: Copy): Promise<Copy & { count: number }> {
  const rows: Row[] = [];
  const copy = { state: { ...journal.state, change: -1 }, isWhole: true, count: 0, rows: () => rows };
  if (files.sizeOf("kv") === 0) return { ...copy, isWhole: false };
  const onUnchecked = (value: unknown): string | undefined => {
    // Format 1 had no checksums. The state row sorts first.
    const isOld = (copy.state.change < 0 ? parseState(String(value)) : copy.state)?.format === 1;
    if (isOld) return String(value);
    copy.isWhole = false;
    return undefined;
  };
  let database: Database | undefined;
  try {
    database = await Database.open(files.kv);
    for await (const row of database.list("", {}, onUnchecked)) {
      if (row[0] === STATE_KEY) refuseNewerFormat((copy.state = parseState(row[1]) ?? copy.state).format, files.kv);
      else if (++copy.count && (!journal.isWhole || copy.state.change > journal.state.change)) rows.push(row);
    }
  } catch (error) {
    if (!(error instanceof DamagedStoreError)) throw error;
    copy.isWhole = false;
  } finally {
    database?.close();
  }
  return { ...copy, isWhole: copy.isWhole && copy.state.change >= 0 };
}

/** Where the rows come from, the newest first. */
function sourcesOf(journal: Copy, database: Copy): [Copy, Iterable<Row>][] {
  if (journal.isWhole && journal.state.change >= database.state.change) return [[journal, journal.rows()]];
  const beneath = database.isWhole ? [] : journal.rows();
  return [[journal, journal.rows(database.state.change)], [database, database.rows()], [journal, beneath]];
}

/**
 * Writes all of the store's files afresh from the winning copy, in today's format. A crash at any point leaves a whole
 * copy. With `erase`, and on an upgrade, no other file in mo's home is left holding the old text.
 */
export async function rebuild(files: MemoryFiles, { erase = false } = {}): Promise<Rebuilt> {
  const isNew = files.size === 0;
  const journal = readJournal(files);
  const database = await readDatabase(files, journal);
  const newest = Math.max(journal.state.change, database.state.change);
  const isCurrent = ({ isWhole, state }: Copy): boolean => isWhole && state.change === newest;
  const winner = [journal, database].find(isCurrent);
  const isErasing = erase || isOutdated((winner ?? journal).state);
  files.unseal();
  if (isErasing) files.removeCopies();
  const mayKeep = !erase && (!isErasing || !winner);
  if (mayKeep && !journal.isWhole) files.keepDamaged(files.backup, files.log);

  const [taken, projects] = [new Set<string>(), new Set<string>()];
  let [rows, malformed] = [0, 0];
  function* winningRows(): Generator<Row> {
    const sources = sourcesOf(journal, database);
    for (const [{ state }, source] of sources) {
      for (const row of source) {
        if (sources.length > 1 && taken.size === taken.add(detached(row[0])).size || !row[1]) continue;
        try {
          yield upgradeRow(row, state);
          rows++;
          projects.add(splitKey(row[0]).project ?? "");
        } catch {
          if (malformed++ === 0 && !erase) files.keepDamaged(files.backup, files.log, files.kv);
        }
      }
    }
  }
  writeJournal(files, newest + 1, winningRows());

  const isDatabaseSound = isCurrent(database) && database.count === rows + malformed;
  const isDatabaseDamaged = !isDatabaseSound && files.sizeOf("kv") > 0 && (!database.isWhole || isCurrent(database));
  if (mayKeep && isDatabaseDamaged) files.keepDamaged(files.kv);
  files.removeKv();
  const fresh = await Database.open(files.kv);
  try {
    await fresh.write(backupRows(files));
    await fresh.write([stateRow(newest + 1)]);
  } finally {
    fresh.close();
  }

  const isPartial = !winner || malformed > 0;
  const faults = [
    !isCurrent(journal) && "The backup or the log was damaged or out of date.",
    !isDatabaseSound && !isNew && "The database was damaged or out of date.",
    isPartial && "Some turns may have been in neither copy. `mo scan` reads them again.",
  ].filter((fault) => fault !== false);
  if (!isCurrent(journal) || isDatabaseDamaged || isPartial) {
    writeLog(files.home, "memory", `The store was rebuilt. ${faults.join(" ")}`);
  }
  return { rows, projects: [...projects].filter(Boolean), faults, isPartial };
}
