// `memory.backup` and `memory.log`, which together are a second copy of the store, in plain text.
//
//   mo-memory 2 40          the format, and the number of the last change that the backup holds
//   key<TAB>json            a row; with nothing after the tab, its deletion
//   =41 9f2c…               ends a block: the change's number and a checksum of the block
//
// A block counts whole or not at all. Each file's first block is the state row, and a backup ends with an empty block.
import { exists, replaceFile, writeAll } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { readLines, readTextAt } from "../system/lines.ts";
import type { MemoryFiles } from "./memory_files.ts";
import { currentState, FORMAT, parseState, refuseNewerFormat, type State, STATE_KEY, stateRow } from "./migrations.ts";
import type { Row } from "./records.ts";

interface Block {
  change: number;
  rows: Row[];
}

const ROWS_PER_BLOCK = 500;

function formatBlock(change: number, rows: Row[]): string {
  const text = rows.map(([key, json]) => `${key}\t${json}\n`).join("");
  return `${text}=${change} ${shortHash(`${change}${text}`)}\n`;
}

/** A file's blocks, with undefined for a damaged one. Rows after the last block are a write that never finished. */
function* readBlocks(path: string): Generator<Block | undefined> {
  if (!exists(path)) return;
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let lines: string[] = [];
  for (const { bytes, start, complete } of readLines(path, 0, Infinity)) {
    const line = decoder.decode(bytes);
    if (!complete || start === 0) continue;
    if (!line.startsWith("=")) {
      lines.push(`${line}\n`);
      continue;
    }
    const change = parseInt(line.slice(1));
    const rows = lines.map((row): Row => [row.slice(0, row.indexOf("\t")), row.slice(row.indexOf("\t") + 1, -1)]);
    yield line === `=${change} ${shortHash(`${change}${lines.join("")}`)}` ? { change, rows } : undefined;
    lines = [];
  }
}

function stateIn(block: Block | undefined): State | undefined {
  return parseState(block?.rows.findLast(([key]) => key === STATE_KEY)?.[1]);
}

function refuseNewerFile(path: string): void {
  const format = Number(exists(path) && /^mo-memory (\d+) /.exec(readTextAt(path, 0, 64))?.[1]) || 0;
  if (format <= FORMAT) return;
  // The header has no checksum, and one changed digit must not pass for a newer format.
  const [first] = readBlocks(path);
  refuseNewerFormat(format < 10 ? stateIn(first)?.format ?? format : format, path);
}

/** One of the store's two copies, as it was found. */
export interface Copy {
  state: State;
  /** Whether it is the complete store as of its last change. */
  isWhole: boolean;
  /** Its intact rows, deletions included, each key once. `after` leaves out what is no newer than that change. */
  rows(after?: number): Iterable<Row>;
}

/** A key cut from a line would keep the whole line alive. */
export const detached = (key: string): string => JSON.stringify(key);

/** Checks the text copy. Its rows are read again when they are asked for, so that they need not fit in memory. */
export function readTextCopy({ backup, log }: MemoryFiles): Copy {
  [backup, log].forEach(refuseNewerFile);
  // Format 1 has no state rows.
  let state: State = { format: 1, redaction: 0, change: 0 };
  let [isWhole, hasEnded] = [true, !exists(backup)];
  for (const block of readBlocks(backup)) {
    hasEnded = block?.rows.length === 0;
    if (block) state = { ...stateIn(block) ?? state, change: block.change };
    else isWhole = false;
  }
  const lastChange = new Map<string, number>();
  for (const block of readBlocks(log)) {
    if (!block || block.change > state.change + 1) isWhole = false;
    if (!block || block.change <= state.change) continue;
    state = { ...stateIn(block) ?? state, change: block.change };
    for (const [key] of block.rows) lastChange.set(detached(key), block.change);
  }
  function* rows(after = -1): Generator<Row> {
    for (const path of [backup, log]) {
      for (const block of readBlocks(path)) {
        if (!block || block.change <= after) continue;
        const expected = path === log ? block.change : undefined;
        yield* block.rows.filter(([key]) => key !== STATE_KEY && lastChange.get(detached(key)) === expected);
      }
    }
  }
  isWhole &&= hasEnded && (exists(log) || !exists(backup));
  return { state: state.change === 0 ? currentState(0) : state, isWhole, rows };
}

/** Appends a change and waits for the disk, or leaves the log as it was. */
export function appendChange({ log }: MemoryFiles, change: number, rows: Row[]): void {
  const file = Deno.openSync(log, { write: true });
  try {
    const size = file.seekSync(0, Deno.SeekMode.End);
    try {
      writeAll(file, formatBlock(change, rows));
      file.syncDataSync();
    } catch (error) {
      file.truncateSync(size);
      throw error;
    }
  } finally {
    file.close();
  }
}

/** Replaces the backup with these rows, as of this change, and empties the log. */
export function writeTextCopy(files: MemoryFiles, change: number, rows: Iterable<Row>): void {
  const header = `mo-memory ${FORMAT} ${change}\n`;
  function* backup(): Generator<string> {
    yield header + formatBlock(change, [stateRow(change)]);
    const block: Row[] = [];
    for (const row of rows) {
      if (row[1] && block.push(row) === ROWS_PER_BLOCK) yield formatBlock(change, block.splice(0));
    }
    if (block.length > 0) yield formatBlock(change, block);
    yield formatBlock(change, []);
  }
  replaceFile(files.backup, backup(), { mode: 0o600 });
  replaceFile(files.log, header + formatBlock(0, [stateRow(change)]), { mode: 0o600 });
}

/** The rows of a backup that has just been written. */
export function* backupRows({ backup }: MemoryFiles): Generator<Row> {
  for (const block of readBlocks(backup)) yield* block?.rows.filter(([key]) => key !== STATE_KEY) ?? [];
}
