import type { Bookmark } from "../hosts/conversation.ts";
import { START } from "../hosts/transcript.ts";
import { shortHash } from "../system/hash.ts";
import { readTextAt } from "../system/lines.ts";
import type { Cursor } from "./records.ts";
import type { Transaction } from "./transaction.ts";

const PREFIX = "cursor/";

export function cursorKey(transcript: string): string {
  return PREFIX + shortHash(transcript);
}

/** The cursors by their keys. */
export async function allCursors(transaction: Transaction): Promise<Map<string, Cursor>> {
  return new Map(await transaction.list<Cursor>(PREFIX));
}

/** Identifies the text just before a bookmark, which appending never changes. */
function checkAt(transcript: string, offset: number): string {
  const length = Math.min(offset, 512);
  return length === 0 ? "" : shortHash(readTextAt(transcript, offset - length, length));
}

export function makeCursor(transcript: string, bookmark: Bookmark, project: string): Cursor {
  // An archive can only be read from its start.
  const from = transcript.endsWith(".zst") ? START : bookmark;
  return { bookmark: from, check: checkAt(transcript, from.offset), project };
}

/** Where to read from: the cursor's place, or the start if the file has been rewritten or shortened since. */
export function resumePoint(transcript: string, cursor: Cursor | undefined): Bookmark {
  return cursor && checkAt(transcript, cursor.bookmark.offset) === cursor.check ? cursor.bookmark : START;
}
