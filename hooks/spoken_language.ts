import type { Facts, ReadTurn } from "../lib/hosts/conversation.ts";
import { START, Transcript } from "../lib/hosts/transcript.ts";
import { sizeOf } from "../lib/system/files.ts";
import { type Language, languageOf } from "../lib/text/language.ts";
import { typedCommand } from "../lib/turns/directives.ts";
import type { HookEvent } from "./event.ts";

/** How much of a transcript's end is read: a little first, and more if the last turn was long. */
const TAILS = [256 * 1024, 8 * 1024 * 1024];

/** A Codex rollout names its format at the start. With its deadline past, reading ends after one chunk. */
async function openingFacts(path: string): Promise<Facts> {
  const opening = new Transcript(path, { deadline: 0 });
  for await (const _ of opening.turns()) break;
  return opening.facts;
}

/** The conversation's last turn, if its transcript shows one. */
export async function lastTurn({ transcript: path, deadline }: HookEvent): Promise<ReadTurn | undefined> {
  const size = sizeOf(path);
  if (size === 0) return undefined;
  const facts = await openingFacts(path);
  let last: ReadTurn | undefined;
  for (const tail of TAILS) {
    const from = { ...START, facts, offset: Math.max(0, size - tail) };
    for await (const read of new Transcript(path, { from, deadline }).turns()) {
      if (read.turn.prompt && !typedCommand(read.turn.prompt)) last = read;
    }
    if (last || from.offset === 0) break;
  }
  return last;
}

/** The language of `words`, or without any, that of the user's last request. `mo yes` itself tells nothing. */
export async function spokenLanguage(event: HookEvent, words: string): Promise<Language> {
  return languageOf(words.trim() || (await lastTurn(event).catch(() => undefined))?.turn.prompt || "");
}
