// What follows when the model reads a workflow that it found in the briefing. Its own command may run in a sandbox, so
// the hooks do it.
import { awaitOwnCall } from "../lib/checks/pending.ts";
import { READERS } from "../lib/hosts/readers.ts";
import { languageOf } from "../lib/text/language.ts";
import { READ_OFFER } from "../lib/turns/shell/actions.ts";
import type { Turn } from "../lib/turns/turn.ts";
import { type IndexEntry, loadIndex } from "../lib/workflow/index/load.ts";
import type { HookEvent } from "./event.ts";
import { sourceOf } from "./history_source.ts";
import { changeNote } from "./holds.ts";
import { lastTurn } from "./spoken_language.ts";
import { NOTICES } from "./wording.ts";

/** The line for the user, once in a turn, which may have been joined to an earlier one since the call. */
function noticeOnce(event: HookEvent, { id, followUps, prompt }: Turn, { name }: IndexEntry): Promise<string> {
  const keys = [id, ...followUps].map((turn) => `read ${turn} ${name}`);
  return changeNote(event, ({ told }) => {
    if (keys.some((key) => told.includes(key))) return "";
    told.push(...keys);
    return NOTICES(languageOf(prompt)).takenUp(name);
  });
}

async function inForce({ scope, deadline }: HookEvent, wanted: string | undefined): Promise<IndexEntry | undefined> {
  return wanted ? (await loadIndex(scope, deadline)).entries.find(({ name }) => name === wanted) : undefined;
}

/** If the call that is about to run prints an offer, does what the prompt hook does on a match, and gives the notice. */
export async function beforeReading(event: HookEvent): Promise<string> {
  const { host, tool, cwd } = event;
  const call = READERS[host].transcripts.readCall(tool.name, tool.input, { cwd, ranIn: cwd });
  const entry = await inForce(event, call.operations.find(({ action }) => action === READ_OFFER)?.file);
  if (!entry) return "";
  // Until the host has logged this call, the last turn is the one before.
  await awaitOwnCall(tool.id, sourceOf(event));
  const turn = (await lastTurn(event))?.turn;
  const prompt = turn?.prompt ?? "";
  (await import("./run_preparation.ts")).prepareRun({ ...event, prompt }, entry, prompt);
  return turn && turn.offer?.workflow !== entry.name ? noticeOnce(event, turn, entry) : "";
}

/** At Stop: the notice, if the host did not run the tool hook. */
export async function afterReading(event: HookEvent, turn: Turn): Promise<string> {
  const entry = await inForce(event, turn.offer?.workflow);
  return entry ? noticeOnce(event, turn, entry) : "";
}
