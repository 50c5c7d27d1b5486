// What follows when the model reads a workflow that it found in the briefing. Its own command may run in a sandbox, so
// the hooks do it.
import { READERS } from "../lib/hosts/readers.ts";
import { languageOf } from "../lib/text/language.ts";
import { READ_OFFER } from "../lib/turns/shell/actions.ts";
import type { Turn } from "../lib/turns/turn.ts";
import { loadIndex } from "../lib/workflow/index/load.ts";
import type { HookEvent } from "./event.ts";
import { changeNote } from "./holds.ts";
import { lastTurn } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

/** The line for the user, once in a turn. Stop gives it if the host did not run the tool hook. */
export function readingNotice(event: HookEvent, { id, prompt }: Turn, workflow: string): Promise<string> {
  const key = `read ${id} ${workflow}`;
  return changeNote(event, ({ told }) => {
    if (told.includes(key)) return "";
    told.push(key);
    return NOTICES(languageOf(prompt)).takenUp(workflow);
  });
}

/** If the call that is about to run prints an offer, does what the prompt hook does on a match, and gives the notice. */
export async function beforeReading(event: HookEvent): Promise<string> {
  const { host, tool, cwd, scope, deadline } = event;
  const { operations } = READERS[host].transcripts.readCall(tool.name, tool.input, { cwd, ranIn: cwd });
  const wanted = operations.find(({ action }) => action === READ_OFFER)?.file;
  const entry = wanted && (await loadIndex(scope, deadline)).entries.find(({ name }) => name === wanted);
  if (!entry) return "";
  const turn = (await lastTurn(event))?.turn;
  const prompt = turn?.prompt ?? "";
  (await import("./run_preparation.ts")).prepareRun({ ...event, prompt }, entry, prompt);
  return turn ? readingNotice(event, turn, entry.name) : "";
}
