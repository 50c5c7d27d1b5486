import { readNotes, type Unfinished, writeNote } from "../lib/run/conversation/unfinished.ts";
import { modelCommand } from "../lib/system/model_command.ts";
import { oneLine } from "../lib/text/printable.ts";
import type { HookEvent } from "./event.ts";
import { NOTICES } from "./wording.ts";

export interface Reminder {
  context: string;
  /** The workflows that wait for the user. A prompt that answers one may well match it again. */
  waiting: string[];
}

const MAX_LISTED = 5;

function stepList({ left }: Unfinished): string {
  return oneLine(left.slice(0, MAX_LISTED).join(", "), 200) + (left.length > MAX_LISTED ? ", …" : "");
}

function noticeOf(note: Unfinished): string {
  const say = NOTICES(note.language);
  return note.waiting ? say.runWaiting(note.workflow) : say.stepsLeft(note.workflow, stepList(note));
}

/** One line for each run that has moved since the user was last told. */
export function tell(folders: string[]): string | undefined {
  const due = folders.flatMap(readNotes).filter(([, { told }]) => !told);
  for (const [path, note] of due) writeNote(path, { ...note, told: true, reminded: false });
  return due.map(([, note]) => noticeOf(note)).join("\n") || undefined;
}

export function remind({ scope }: HookEvent, folders: string[]): Reminder | undefined {
  const due = folders.flatMap(readNotes).filter(([, { reminded }]) => !reminded);
  if (due.length === 0) return undefined;
  for (const [path, note] of due) writeNote(path, { ...note, reminded: true });
  const step = `${modelCommand(scope.home)} step`;
  const lines = due.map(([, note]) =>
    `mo: your run of ${note.workflow} is unfinished (${note.waiting ? "it waits for the user; " : ""}left: ${
      stepList(note)
    }). If this prompt continues it, see what is due: ${step} next ${note.run}\n` +
    `If the user gives it up: ${step} cancel ${note.run}\nOtherwise leave it.`
  );
  return { context: lines.join("\n"), waiting: due.flatMap(([, note]) => note.waiting ? note.workflow : []) };
}
