import { followUp, joinTurns } from "../turns/follow_up.ts";
import type { ReadTurn } from "./conversation.ts";
import type { Transcript } from "./transcript.ts";

/** No request takes in more follow-ups than this, so that a hook never has far to read back. */
const MAX_FOLLOW_UPS = 8;

/** A transcript's turns with each follow-up joined to its request. One is open if any of its turns is. */
export async function* requestsIn(transcript: Transcript): AsyncGenerator<ReadTurn> {
  let request: ReadTurn | undefined;
  for await (const next of transcript.turns()) {
    if (request && transcript.undone.has(request.turn.id)) request = undefined;
    const remark = request && request.turn.followUps.length < MAX_FOLLOW_UPS && followUp(request.turn, next.turn);
    if (request && remark) {
      request = { ...request, turn: joinTurns(request.turn, next.turn, remark), open: next.open };
      continue;
    }
    // While the next turn is open, it may yet turn out to be a follow-up of this one.
    if (request) yield { ...request, open: request.open || (next.open && next.turn.toolCalls === 0) };
    request = next;
  }
  if (request && !transcript.undone.has(request.turn.id)) yield request;
}
