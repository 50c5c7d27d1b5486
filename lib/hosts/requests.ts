import { continues, joinTurns } from "../turns/follow_up.ts";
import type { ReadTurn } from "./conversation.ts";

/** No request takes in more follow-ups than this, so that a hook never has far to read back. */
const MAX_FOLLOW_UPS = 8;

/** The turns with each follow-up joined to its request. One is open if any of its turns is. */
export async function* joinFollowUps(turns: AsyncIterable<ReadTurn>): AsyncGenerator<ReadTurn> {
  let request: ReadTurn | undefined;
  let joined = 0;
  for await (const next of turns) {
    if (request && joined < MAX_FOLLOW_UPS && continues(request.turn, next.turn)) {
      request = { turn: joinTurns(request.turn, next.turn), start: request.start, open: next.open };
      joined++;
      continue;
    }
    // While the next turn is open, it may yet turn out to be a follow-up of this one.
    if (request) yield { ...request, open: request.open || (next.open && next.turn.toolCalls === 0) };
    [request, joined] = [next, 0];
  }
  if (request) yield request;
}
