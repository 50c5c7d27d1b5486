import type { Bookmark } from "../hosts/conversation.ts";
import { START } from "../hosts/transcript.ts";
import { shortHash } from "../system/hash.ts";
import { readTextAt } from "../system/lines.ts";
import { READER_VERSION } from "../turns/evidence.ts";
import type { Cursor } from "./records.ts";
import type { Table, Transaction } from "./transaction.ts";

export function cursorKey(transcript: string): string {
  return shortHash(transcript);
}

/** The cursors, by `cursorKey`. */
export function cursorsIn(transaction: Transaction): Table<Cursor> {
  return transaction.table("cursor");
}

export async function allCursors(transaction: Transaction): Promise<Map<string, Cursor>> {
  return new Map(await cursorsIn(transaction).list());
}

export async function removeCursors(transaction: Transaction, isDoomed: (cursor: Cursor) => boolean): Promise<void> {
  for (const [key, cursor] of await allCursors(transaction)) {
    if (isDoomed(cursor)) cursorsIn(transaction).set(key, undefined);
  }
}

/** False if an older reader read what lies before it, which `scan` then reads again. */
export function isCurrent(cursor: Cursor): boolean {
  return cursor.reader >= READER_VERSION;
}

/** Identifies the text just before a bookmark, which appending never changes. */
function checkAt(transcript: string, offset: number): string {
  const length = Math.min(offset, 512);
  return length === 0 ? "" : shortHash(readTextAt(transcript, offset - length, length));
}

export function makeCursor(transcript: string, bookmark: Bookmark, project: string): Cursor {
  // An archive can only be read from its start.
  const from = transcript.endsWith(".zst") ? START : bookmark;
  return { bookmark: from, check: checkAt(transcript, from.offset), project, reader: READER_VERSION };
}

/** Where to read from: the cursor's place, or the start if the file has been rewritten or shortened since. */
export function resumePoint(transcript: string, cursor: Cursor | undefined): Bookmark {
  return cursor && checkAt(transcript, cursor.bookmark.offset) === cursor.check ? cursor.bookmark : START;
}
