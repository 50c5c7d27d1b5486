import { exemptsConversation } from "../turns/directives.ts";
import { CHILD_TAG } from "../turns/tags.ts";
import type { HostName, Turn } from "../turns/turn.ts";
import { TurnBuilder } from "../turns/turn_builder.ts";

/** What a transcript has said about itself so far. */
export interface Facts {
  host?: HostName;
  cwd?: string;
  /** The repository's URL, where the host records it. */
  origin?: string;
  /** A subagent's file or one of mo's own children: it holds no turns. */
  foreign?: true;
  /** No person was watching. */
  unattended?: true;
  muted?: true;
  /** Codex: set for the current format. */
  format?: "paginated";
  /** Codex: the header's time, in the oldest format, whose other lines have none. */
  began?: string;
  /** Codex: the running total of tokens, in the legacy format. */
  tokens?: number;
}

/** A place between two lines. */
export interface Position {
  offset: number;
  /** The number of lines before it. */
  line: number;
}

/** All that is needed to go on reading from a place. */
export interface Bookmark extends Position {
  facts: Facts;
}

export interface ReadTurn {
  turn: Turn;
  /** Reading from here gives this turn again. */
  start: Bookmark;
  /** Whether later lines could still add to it. */
  open: boolean;
}

export interface PromptEvent {
  id: string;
  host: HostName;
  prompt: string;
  timestamp: string;
  line: number;
  /** The first line that reading it again would need. */
  from: Position;
}

interface Entry {
  builder: TurnBuilder;
  start: Bookmark;
  /** Calls that went to the background and have not reported back. */
  awaited: Set<string>;
}

/** A turn is held back for its background work while at most this many follow it. A server may never report. */
const MAX_HELD = 4;
const MAX_FACT_LENGTH = 1500;

/** Decides which turn each event of a transcript belongs to. */
export class Conversation {
  readonly facts: Facts;
  readonly #entries: Entry[] = [];
  /** A prompt becomes a turn only once the model responds. */
  #unanswered: Entry | undefined;
  #active: Entry | undefined;

  constructor(facts: Facts) {
    this.facts = { ...facts };
  }

  /** Keeps the first value given. Facts are stored with each bookmark, so one too long to be true is passed over. */
  learn(fact: "cwd" | "origin" | "began", value: string): void {
    if (value && value.length <= MAX_FACT_LENGTH) this.facts[fact] ??= value;
  }

  prompt({ from, ...event }: PromptEvent): void {
    if (event.prompt.startsWith(CHILD_TAG)) this.facts.foreign = true;
    const start = { ...from, facts: { ...this.facts } };
    this.#unanswered = { builder: new TurnBuilder(event, this.facts.cwd ?? ""), start, awaited: new Set() };
    this.#heed(event.prompt);
  }

  /** Text typed while a turn was under way. */
  steer(text: string): void {
    this.latest?.turn.steering.push(text);
    this.#heed(text);
  }

  #heed(text: string): void {
    if (exemptsConversation(text)) this.facts.muted = true;
    if (this.facts.muted && this.latest) this.latest.turn.muted = true;
  }

  /** The last prompt was handled without the model. */
  withdrawPrompt(): void {
    this.#unanswered = undefined;
  }

  /** What the model does next answers no request, as after a command that the person ran. */
  leaveTurn(): void {
    this.#unanswered = this.#active = undefined;
  }

  /** The turn or prompt that events now belong to. */
  get latest(): TurnBuilder | undefined {
    return (this.#unanswered ?? this.#active)?.builder;
  }

  /** The turn that a response of the model at this time belongs to. */
  respond(timestamp: string): TurnBuilder | undefined {
    if (this.#unanswered) this.#entries.push(this.#active = this.#unanswered);
    this.#unanswered = undefined;
    if (this.#active && timestamp) this.#active.builder.turn.endedAt = timestamp;
    return this.#active?.builder;
  }

  interrupt(): void {
    if (this.#active && !this.#unanswered) this.#active.builder.turn.interrupted = true;
    this.withdrawPrompt();
  }

  awaitBackground(useId: string): void {
    this.#active?.awaited.add(useId);
  }

  settleBackground(useId: string): void {
    for (const { awaited } of this.#entries) awaited.delete(useId);
  }

  /** A background call has woken the model, so what follows belongs to the turn that made it. */
  resume(useId: string): void {
    this.settleBackground(useId);
    const owner = this.#entries.findLast(({ builder }) => builder.has(useId));
    if (owner && !this.#unanswered) this.#active = owner;
  }

  /** The next turn that nothing more can be added to. */
  takeClosed(): ReadTurn | undefined {
    const [first] = this.#entries;
    if (!first || this.#entries.length === 1 || first === this.#active) return undefined;
    if (first.awaited.size > 0 && this.#entries.length <= MAX_HELD) return undefined;
    this.#entries.shift();
    return { turn: first.builder.finish(), start: first.start, open: false };
  }

  /** The remaining turns, as far as they have been written. */
  takeOpen(): ReadTurn[] {
    return this.#entries.splice(0).map(({ builder, start }) => ({ turn: builder.finish(), start, open: true }));
  }
}
