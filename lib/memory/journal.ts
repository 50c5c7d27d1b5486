// The format of `memory.log` and `memory.backup`, from which the KV store can always be built again:
//
//   mo-memory 1 40          format, and the number of the last change that the backup holds
//   key<TAB>json            a row; with nothing after the tab, its deletion
//   =41 9f2c…               ends a block: the change's number and a hash of the block's rows
//
// A block counts whole or not at all, so a write that was cut off loses nothing that was acknowledged.
import { UserError } from "../system/errors.ts";
import { exists, replaceFile, writeAll } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { readLines, readTextAt } from "../system/lines.ts";

export const MEMORY_FORMAT = 1;

/** A key and its value as JSON. The empty value deletes the key. */
export type Row = [key: string, json: string];

export interface Block {
  change: number;
  /** Undefined if the block is damaged. */
  rows: Row[] | undefined;
  /** The offset after it. */
  end: number;
}

const HEADER = /^mo-memory (\d+) (\d+)\n/;
const MAX_ROW_BYTES = 256 * 1024;

export function refuseNewerFormat(format: number, path: string): void {
  if (format <= MEMORY_FORMAT) return;
  throw new UserError(`Cannot open "${path}": it has format ${format}, and this mo knows up to ${MEMORY_FORMAT}`, {
    remedy: "Upgrade mo. The memory was left untouched.",
  });
}

export function formatHeader(change: number): string {
  return `mo-memory ${MEMORY_FORMAT} ${change}\n`;
}

/** The header's change number and length, or undefined if the file is missing or does not start with one. */
export function readHeader(path: string): { change: number; length: number } | undefined {
  const [text, format, change] = (exists(path) && HEADER.exec(readTextAt(path, 0, 64))) || [];
  if (!text) return undefined;
  refuseNewerFormat(Number(format), path);
  return { change: Number(change), length: text.length };
}

export function formatBlock(change: number, rows: Iterable<Row>): string {
  let text = "";
  for (const [key, json] of rows) text += `${key}\t${json}\n`;
  return `${text}=${change} ${shortHash(`${change}${text}`)}\n`;
}

export function rowOf(line: string): Row {
  const tab = line.indexOf("\t");
  return [line.slice(0, tab), line.slice(tab + 1)];
}

/** The blocks from `offset` on. Rows after the last block's end are a write that never finished. */
export function* readBlocks(path: string, offset = 0, { unchecked = false } = {}): Generator<Block> {
  if (!exists(path)) return;
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let text = "";
  let rows: Row[] = [];
  for (const { bytes, start, end, complete } of readLines(path, offset, MAX_ROW_BYTES)) {
    const line = decoder.decode(bytes);
    if (!complete || (start === 0 && line.startsWith("mo-memory "))) continue;
    if (!line.startsWith("=")) {
      rows.push(rowOf(line));
      text += `${line}\n`;
      continue;
    }
    const change = parseInt(line.slice(1));
    yield { change, rows: unchecked || line === `=${change} ${shortHash(`${change}${text}`)}` ? rows : undefined, end };
    [text, rows] = ["", []];
  }
}

/** Appends a block and waits for the disk, or leaves the file as it was. Gives the new size. */
export function appendBlock(path: string, block: string): number {
  const file = Deno.openSync(path, { write: true });
  try {
    const size = file.seekSync(0, Deno.SeekMode.End);
    try {
      writeAll(file, block);
      file.syncDataSync();
    } catch (error) {
      file.truncateSync(size);
      throw error;
    }
    return file.seekSync(0, Deno.SeekMode.Current);
  } finally {
    file.close();
  }
}

/** Replaces the log with an empty one that follows `change`, and gives its size. */
export function startLog(path: string, change: number): number {
  replaceFile(path, formatHeader(change), { mode: 0o600 });
  return formatHeader(change).length;
}
