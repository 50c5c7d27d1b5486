// What the user is told, by either driver.
import { describeSpend } from "../run/spend.ts";
import { auditTable } from "./audit.ts";
import type { BrainEvent } from "./events.ts";
import { nextMove } from "./moves.ts";
import { finalText } from "./notes.ts";
import { rosterTable } from "./roster.ts";
import type { BrainView } from "./run.ts";
import { type Agent, type BrainState, roundCount } from "./state.ts";
import { wordingOf } from "./wording.ts";

/** Whether an agent starts or ends with this event, so that the whole roster is due. */
export function changesRoster(event: BrainEvent): boolean {
  if (event.type === "task-ended") return event.ending !== "blocked" && event.ending !== "withheld";
  return event.type === "brain-started" || event.type === "worker-started" || event.type === "lost";
}

/** The rulings that came with a decision, under their heading. */
export function rulingsIn(state: BrainState, event: BrainEvent): string | undefined {
  if (event.type !== "decided" || !event.decision.rulings || state.finishedAt) return undefined;
  return `${wordingOf(state).rulings}\n${event.decision.rulings}`;
}

/** What a run that has come to rest has to say: its result, its question, or where the brain stands. */
export function outputOf(state: BrainState): string {
  const [move, last] = [nextMove(state), state.rounds.at(-1)];
  if (move.kind === "finish") return finalText(state).trimEnd();
  if (move.kind === "ask") return move.question;
  if (move.kind !== "pause") return "";
  return `${wordingOf(state).paused(roundCount(state))}\n\n${last?.decision.analysis || last?.text || ""}`.trim();
}

/** Why the run is not going on, if something went wrong. */
export function errorOf(state: BrainState): string | undefined {
  const move = nextMove(state);
  if (move.kind !== "give-up") return state.stop?.reason;
  return `The brain's decision was still malformed after it was sent back twice. ${move.fault}.`;
}

/** What to do about a brain that cannot start, as on a provider that lacks its model. */
export function otherModelAdvice({ model }: Agent): string {
  return `If your provider has no ${model}, resume with --brain-model opus, or run \`mo config set brain_model opus\`.`;
}

/** The rounds so far, and what they have used. */
export function effortText(state: BrainState): string {
  return [wordingOf(state).rounds(roundCount(state)), describeSpend(state.spend)].filter(Boolean).join(", ");
}

/** The roster, the audit of a finished run, the rounds and the folder. */
export function statusText({ state, folder }: BrainView): string {
  const say = wordingOf(state);
  const audit = state.finishedAt && `${say.audit}\n\n${auditTable(state)}`;
  return [rosterTable(state), audit, `${effortText(state)}\n${say.folder}: ${folder}`].filter(Boolean).join("\n\n");
}
