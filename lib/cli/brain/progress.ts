// What is shown on stderr while a run is dispatched.
import type { BrainEvent } from "../../brain/events.ts";
import { logEntries, logLines } from "../../brain/notes.ts";
import { rosterTable } from "../../brain/roster.ts";
import type { Agent, BrainState } from "../../brain/state.ts";
import { changesRoster, effortText, rulingsIn } from "../../brain/user_text.ts";
import { wordingOf } from "../../brain/wording.ts";
import { LiveArea } from "../live_area.ts";
import { terminalRoster } from "./terminal_roster.ts";

/** The log's entries for an event, less what the live roster or the closing lines show. */
function newsOf(state: BrainState, event: BrainEvent): string[][] {
  switch (event.type) {
    case "decided":
      return logEntries(state, event).slice(1);
    case "task-ended":
      return event.verdict === "OK" && event.ending === "reported" ? [] : logEntries(state, event);
    case "lost":
      return state.stop ? [] : logEntries(state, event);
    case "malformed":
    case "noted":
    case "said":
      return logEntries(state, event);
    default:
      return [];
  }
}

/** A terminal gets one roster, redrawn in place. Anything else gets the log, and the whole table at each change. */
export class BrainProgress extends LiveArea {
  /** Each agent's latest tool call. */
  readonly calls: Map<Agent, string | undefined>;
  readonly #state: BrainState;

  constructor(state: BrainState) {
    const calls = new Map<Agent, string | undefined>();
    super(({ columns, rows }) => [...terminalRoster(state, { columns, rows: rows - 1 }, calls), effortText(state)]);
    [this.calls, this.#state] = [calls, state];
  }

  /** Prints the analysis of the latest round, if it has one. */
  showAnalysis(): void {
    const round = this.#state.rounds.at(-1);
    if (round?.decision.analysis) {
      this.say(`\n${wordingOf(this.#state).round(round.number)}\n${round.decision.analysis}`);
    }
  }

  report(event: BrainEvent): void {
    const state = this.#state;
    if (event.type === "decided") this.showAnalysis();
    const rulings = rulingsIn(state, event);
    if (rulings) this.say(`\n${rulings}`);
    const lines = this.isLive
      ? newsOf(state, event).map((parts) => parts.join(": "))
      : [...logLines(state, event), ...changesRoster(event) ? [`${rosterTable(state)}\n`] : []];
    if (lines.length > 0) this.say(lines.join("\n"));
  }
}
