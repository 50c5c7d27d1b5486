// What checks remember of one conversation, in a file of its own, since they work without the store.
import { readJsonObject } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { asArray, asNumber, asObject, asString } from "../system/json.ts";
import { writeNote } from "../system/notes.ts";
import { join } from "../system/path.ts";
import { type Hold, holdAtPrompt } from "./overrides.ts";

export interface CheckNote {
  /** By a key that begins with a rule's id, or by `workflowKey`. */
  holds: Record<string, Hold>;
  /** The strict workflow that was last offered. */
  strict?: string | undefined;
  /** What the user has been told already. */
  told: string[];
}

const MAX_TOLD = 100;

export const workflowKey = (name: string): string => `workflow ${name}`;

const notePath = (home: string, session: string): string => join(home, "holds", shortHash(session));

const strings = (value: unknown): string[] => asArray(value).map(asString);

function holdIn(value: unknown): Hold {
  const { refused, answered, calls, asked, isLifted } = asObject(value);
  const deeds = (map: unknown): Hold["refused"] =>
    Object.fromEntries(Object.entries(asObject(map)).map(([deed, offset]) => [deed, asNumber(offset)]));
  return {
    refused: deeds(refused),
    answered: deeds(answered),
    calls: strings(calls),
    asked: strings(asked),
    isLifted: isLifted === true,
  };
}

/** A damaged one counts as empty. */
export function readCheckNote(home: string, session: string): CheckNote {
  const { holds, strict, told } = readJsonObject(notePath(home, session));
  return {
    holds: Object.fromEntries(Object.entries(asObject(holds)).map(([key, hold]) => [key, holdIn(hold)])),
    strict: asString(strict) || undefined,
    told: strings(told),
  };
}

export function writeCheckNote(home: string, session: string, note: CheckNote): void {
  writeNote(notePath(home, session), JSON.stringify({ ...note, told: note.told.slice(-MAX_TOLD) }));
}

/** What the prompt hook notes. Where it cannot, neither can the tool hook, which then lets every call go. */
function amend(home: string, session: string, change: (note: CheckNote) => Partial<CheckNote> | false): void {
  try {
    const note = readCheckNote(home, session);
    const changed = change(note);
    if (changed) writeCheckNote(home, session, { ...note, ...changed });
  } catch {
    return;
  }
}

/** The user has spoken, so what was refused may now go ahead, and what they had allowed is held again. */
export function notePrompt(home: string, session: string): void {
  amend(home, session, ({ holds }) => {
    const entries = Object.entries(holds).map(([key, hold]) => [key, holdAtPrompt(hold)]);
    return entries.length > 0 && { holds: Object.fromEntries(entries.filter(([, hold]) => hold)) };
  });
}

/** The tool hook looks for a strict workflow's offer only where this says that there was one. */
export function noteStrictOffer(home: string, session: string, strict: string): void {
  amend(home, session, () => ({ strict }));
}
