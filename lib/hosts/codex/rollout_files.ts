// Finds the rollouts that belong with one: its subagents', and those of its thread before and after a rewind.
import { listFolder } from "../../system/files.ts";
import { asNumber, asObject, asString, type JsonObject } from "../../system/json.ts";
import { basename, dirname, join } from "../../system/path.ts";
import type { Stretch } from "../conversation.ts";
import { findTranscripts } from "../transcript_files.ts";

/** The plain rollouts beside this one or begun at about that time. Each is filed under the local day that it began. */
export function rolloutsNear(transcript: string, time: number): string[] {
  const days = [-1, 0, 1].map((shift) => new Date(time + shift * 86_400_000).toISOString());
  const folders = days.map((day) => join(transcript, "../../../..", ...day.slice(0, 10).split("-")));
  return [...new Set([dirname(transcript), ...folders])].flatMap((folder) =>
    listFolder(folder).filter(({ name }) => name.endsWith(".jsonl")).map(({ name }) => join(folder, name))
  );
}

/** An id opens with the time that it was made. */
const timeOf = (id: string): number => parseInt(id.replace("-", "").slice(0, 12), 16) || 0;

/** The rollout in which a thread goes on, given any other rollout of about now. */
export function latestRollout(near: string, thread: string): string | undefined {
  return rolloutsNear(near, timeOf(thread)).filter((path) => basename(path).includes(thread))
    .sort((a, b) => basename(a) < basename(b) ? -1 : 1).at(-1);
}

/**
 * What a rewind has left behind. Codex goes on in a new file of the same thread, whose header says how much of which
 * earlier file still holds. A fork has such a header too, but is a thread of its own, and undoes nothing.
 */
export function leftBehind(transcript: string, meta: JsonObject): Stretch[] {
  const { thread_id, end_byte_offset } = asObject(meta.history_base);
  const [thread, baseId] = [asString(meta.id), asString(thread_id)];
  if (!thread || !baseId) return [];
  const earlier = rolloutsNear(transcript, timeOf(baseId))
    .filter((path) => basename(path).includes(thread) && basename(path) < basename(transcript));
  const base = earlier.find((path) => path.endsWith(`${baseId}.jsonl`));
  if (!base) return [];
  const between = earlier.filter((path) => basename(path) > basename(base));
  return [{ path: base, offset: asNumber(end_byte_offset) }, ...between.map((path) => ({ path, offset: 0 }))];
}

/** The later rollouts of this one's thread, if it lies where Codex filed it. */
export function sequelsOf(transcript: string): string[] {
  const [, sessions, thread] = /^(.+)(?:[\\/]\d+){3}[\\/]rollout-[\dT-]{19}-([\da-f-]{36})/.exec(transcript) ?? [];
  if (!sessions || !thread) return [];
  return findTranscripts([sessions]).files.map(({ path }) => path)
    .filter((path) => basename(path).includes(thread) && basename(path) > basename(transcript));
}
