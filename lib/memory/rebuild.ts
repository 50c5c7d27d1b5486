// The store has two copies, the database and the text copy, and one rule for when they differ: the newest intact one wins.
// Changes are numbered, and rows and blocks have checksums. Only if neither copy is both whole and newest are their
// intact rows put together, again the newest first.
import { removeIfExists } from "../system/files.ts";
import { writeLog } from "../system/log.ts";
import { DamagedStoreError, Database } from "./database.ts";
import { readManifest, voidManifest } from "./manifest.ts";
import type { MemoryFiles } from "./memory_files.ts";
import {
  isOutdated,
  parseState,
  refuseNewerFormat,
  type State,
  STATE_KEY,
  stateRow,
  upgradeRow,
} from "./migrations.ts";
import { type Row, splitKey } from "./records.ts";
import { backupRows, type Copy, detached, readTextCopy, writeTextCopy } from "./text_copy.ts";

export interface Rebuilt {
  rows: number;
  projects: string[];
  /** What was wrong, in sentences. */
  faults: string[];
  /** Whether something may have been in neither copy. */
  isPartial: boolean;
}

/** Checks every row of the database. They are kept only if the text copy cannot stand in for them. */
async function readDatabase(files: MemoryFiles, textCopy: Copy): Promise<Copy & { count: number }> {
  const rows: Row[] = [];
  const copy = { state: { ...textCopy.state, change: -1 }, isWhole: true, count: 0, rows: () => rows };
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
      if (row[0] === STATE_KEY) {
        copy.state = parseState(row[1]) ?? copy.state;
        refuseNewerFormat(copy.state.format, files.kv);
        continue;
      }
      copy.count++;
      if (!textCopy.isWhole || copy.state.change > textCopy.state.change) rows.push(row);
    }
  } catch (error) {
    if (!(error instanceof DamagedStoreError)) throw error;
    copy.isWhole = false;
  } finally {
    database?.close();
  }
  return { ...copy, isWhole: copy.isWhole && copy.state.change >= 0 };
}

/** The winning copy's rows, or else the intact rows of both, the newest first. Each comes with its copy's state. */
function* winningRows(textCopy: Copy, database: Copy | undefined): Generator<[Row, State]> {
  if (!database || (textCopy.isWhole && textCopy.state.change >= database.state.change)) {
    for (const row of textCopy.rows()) yield [row, textCopy.state];
    return;
  }
  const layers: [Iterable<Row>, State][] = [
    [textCopy.rows(database.state.change), textCopy.state],
    [database.rows(), database.state],
    [database.isWhole ? [] : textCopy.rows(), textCopy.state],
  ];
  const taken = new Set<string>();
  for (const [rows, state] of layers) {
    for (const row of rows) {
      if (!taken.has(detached(row[0]))) yield [row, state];
      taken.add(detached(row[0]));
    }
  }
}

async function fillDatabase(files: MemoryFiles, change: number): Promise<void> {
  files.removeKv();
  const database = await Database.open(files.kv);
  try {
    await database.write(backupRows(files));
    await database.write([stateRow(change)]);
  } finally {
    database.close();
  }
}

/**
 * Writes all of the store's files afresh from the winning copy, in today's format. A crash at any point leaves a whole
 * copy. With `erase`, and on an upgrade, no other file in mo's home is left holding the old text.
 */
export async function rebuild(files: MemoryFiles, { erase = false } = {}): Promise<Rebuilt> {
  const [manifest, textCopy, hasDatabase] = [readManifest(files), readTextCopy(files), files.sizeOf("kv") > 0];
  voidManifest(files, manifest.change ?? textCopy.state.change);
  // A database that may be damaged is not opened if it cannot win.
  const isNeedless = !manifest.holds && textCopy.isWhole && textCopy.state.change >= (manifest.change ?? Infinity);
  const database = isNeedless ? undefined : await readDatabase(files, textCopy);
  const newest = Math.max(textCopy.state.change, database?.state.change ?? 0);
  const isCurrent = (copy: Copy | undefined): boolean => !!copy?.isWhole && copy.state.change === newest;
  const winner = [textCopy, database].find(isCurrent);
  const isErasing = erase || isOutdated((winner ?? textCopy).state);
  if (isErasing) files.copies().forEach(removeIfExists);
  const mayKeep = !erase && (!isErasing || !winner);
  if (mayKeep && !textCopy.isWhole) files.keepDamaged(files.backup, files.log);

  const projects = new Set<string>();
  let [rows, malformed] = [0, 0];
  function* upgraded(): Generator<Row> {
    for (const [row, state] of winningRows(textCopy, database)) {
      if (!row[1]) continue;
      try {
        yield upgradeRow(row, state);
        rows++;
        projects.add(splitKey(row[0]).project ?? "");
      } catch {
        if (malformed++ === 0 && !erase) files.keepDamaged(files.backup, files.log, files.kv);
      }
    }
  }
  writeTextCopy(files, newest + 1, upgraded());

  const isDatabaseDamaged = database
    ? hasDatabase && (!database.isWhole || (isCurrent(database) && database.count !== rows + malformed))
    : manifest.isDatabaseAltered;
  if (mayKeep && isDatabaseDamaged && hasDatabase) files.keepDamaged(files.kv);
  await fillDatabase(files, newest + 1);
  voidManifest(files, newest + 1);

  const isPartial = !winner || malformed > 0;
  const faults = [
    !isCurrent(textCopy) && "The backup or the log was damaged or out of date.",
    isDatabaseDamaged && "The database was damaged or out of date.",
    isPartial && "Some turns may have been in neither copy. `mo scan` reads them again.",
  ].filter((fault) => fault !== false);
  if (faults.length > 0) writeLog(files.home, "memory", `The store was rebuilt. ${faults.join(" ")}`);
  return { rows, projects: [...projects].filter(Boolean), faults, isPartial };
}
