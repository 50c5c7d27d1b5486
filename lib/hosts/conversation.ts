import { withoutPastes } from "../text/own_words.ts";
import { type Briefings, withBriefingIn } from "../turns/briefing.ts";
import { exemptsConversation, typedCommand } from "../turns/directives.ts";
import type { ToolResult } from "../turns/outcome.ts";
import { cleanPrompt, isMachineWritten } from "../turns/prompt_text.ts";
import { relativeTo } from "../turns/shell/folders.ts";
import { CHILD_TAG } from "../turns/tags.ts";
import type { HostName, Remark, Turn } from "../turns/turn.ts";
import { type Opening, TurnBuilder } from "../turns/turn_builder.ts";

/** What a transcript has said about itself so far. It is stored with each bookmark, and holds nobody's words. */
export interface Facts {
  host?: HostName;
  /** The conversation's folder, which changes if it is resumed in another. */
  cwd?: string;
  /** The repository that the host last recorded, and the folder that it was in then. */
  origin?: string;
  originCwd?: string;
  /** A subagent's file or one of mo's own children: it holds no turns. */
  foreign?: true;
  /** No person was watching. */
  unattended?: true;
  muted?: true;
  /** What mo has handed it, and the line of the latest. A bookmark may lie before that line. */
  briefings?: Briefings;
  briefedAt?: number;
  /** The latest prompts that a rewind could undo: each one's id, and where the host attached it. */
  trail?: [id: string, parent: string][];
  /** The id of the last turn that was worth storing. */
  previous?: string;
  /** The header's time, in a format whose other lines have none. */
  began?: string;
  /** The running total of tokens, in a format that repeats it. */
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

/** The rest of a file, from a byte on. */
export interface Stretch {
  path: string;
  offset: number;
}

/** A turn and its place in the transcript. */
export interface ReadTurn {
  turn: Turn;
  /** Reading from here gives this turn again. */
  start: Bookmark;
  /** Whether later lines could still add to it. */
  open: boolean;
}

interface Held {
  builder: TurnBuilder;
  start: Bookmark;
  /** Uses that went to the background and have not reported back. */
  awaited: Set<string>;
}

/** A turn is held back for its background work while at most this many follow it. A server may never report. */
const MAX_HELD = 4;
const MAX_TRAIL = 40;
/** A folder or URL longer than this cannot be true. */
const MAX_FACT_LENGTH = 1500;

/** Whether `path` is that folder or lies in it, on whichever system both were written. */
export function isInside(folder: string, path: string): boolean {
  return relativeTo(folder, path) !== relativeTo("", path) || folder === "/";
}

/** mo answers such a prompt, although in some apps the model passes the answer on. */
const isForMo = (prompt: string): boolean => (typedCommand(prompt)?.kind ?? "use") !== "use";

const lastName = (path: string): string | undefined => path.split(/[\\/]/).findLast(Boolean);

/** Decides which turn each event of a transcript belongs to. */
export class Conversation {
  readonly path: string;
  readonly facts: Facts;
  /** Parts of other transcripts that were rewound when this one began. */
  readonly leftBehind: Stretch[] = [];
  /** The ids of the turns that were rewound. Some may have been handed out already, or lie before the bookmark. */
  readonly undone = new Set<string>();
  /** The shell lines that the person ran in the host, which belong to no turn. */
  readonly ranByHand: { line: string; time: string }[] = [];
  /** The line that is being read, from 1, and the branch that the host last named. */
  readonly position = { line: 0, branch: "" };
  #held: Held[] = [];
  /** A prompt becomes a turn only once the model responds. */
  #unanswered: Held | undefined;
  #active: Held | undefined;

  constructor(path: string, facts: Facts) {
    this.path = path;
    this.facts = { ...facts };
  }

  /** The conversation goes on in this folder, from the prompt that has not been answered yet. */
  moveTo(cwd: string, origin = ""): void {
    if (cwd.length > MAX_FACT_LENGTH || origin.length > MAX_FACT_LENGTH) return;
    if (cwd) this.facts.cwd = cwd;
    if (origin) this.facts.origin = origin;
    if (cwd && (origin || !this.facts.originCwd)) this.facts.originCwd = cwd;
    if (this.#unanswered) this.#place(this.#unanswered.builder.turn);
  }

  #place(turn: Turn): void {
    const { cwd, origin, originCwd = "" } = this.facts;
    if (!cwd) return;
    turn.cwd = cwd;
    // A worktree lies elsewhere under the same name.
    if (origin && (isInside(originCwd, cwd) || lastName(originCwd) === lastName(cwd))) turn.origin = origin;
    else delete turn.origin;
  }

  /** `from` is the first line that reading it again would need. */
  prompt(opening: Opening, from: Position): void {
    if (opening.prompt.startsWith(CHILD_TAG)) this.facts.foreign = true;
    if (isForMo(opening.prompt)) return this.leaveTurn();
    const builder = new TurnBuilder(opening);
    this.#place(builder.turn);
    this.#unanswered = { builder, start: { ...from, facts: { ...this.facts } }, awaited: new Set() };
    this.#heed(opening.prompt);
  }

  /** Text that came in the person's role while a turn was under way. */
  steer(raw: string): void {
    const text = cleanPrompt(raw);
    if (!isMachineWritten(raw) && !isForMo(text)) this.hear({ kind: "steering", text });
  }

  /** What the person said while a turn was under way. */
  hear(remark: Omit<Remark, "after">): void {
    this.latest?.hear(remark);
    this.#heed(remark.text);
  }

  #heed(text: string): void {
    if (exemptsConversation(text) && exemptsConversation(withoutPastes(text))) this.facts.muted = true;
    if (this.facts.muted && this.latest) this.latest.turn.muted = true;
  }

  /** Text that a hook gave the model. */
  readBriefing(context: string): void {
    const { line } = this.position;
    const briefings = line > (this.facts.briefedAt ?? 0) && withBriefingIn(context, this.facts.briefings);
    if (briefings) Object.assign(this.facts, { briefings, briefedAt: line });
  }

  /** Notes a message that the person could go back to. One that takes another's `parent` undoes all from there on. */
  mark(id: string, parent = ""): void {
    const trail = this.facts.trail ?? [];
    if (id && trail.some(([known]) => known === id)) return;
    const sibling = parent ? trail.findIndex(([, known]) => known === parent) : -1;
    if (sibling >= 0) this.rewind(trail.length - sibling);
    this.facts.trail = [...(this.facts.trail ?? []).slice(1 - MAX_TRAIL), [id, parent]];
  }

  /** Undoes this many of the last marked messages. */
  rewind(count: number): void {
    const trail = this.facts.trail ?? [];
    const kept = Math.max(0, trail.length - count);
    for (const [id] of trail.slice(kept)) if (id) this.undone.add(id);
    this.facts.trail = trail.slice(0, kept);
    this.#held = this.#held.filter(({ builder }) => !this.undone.has(builder.turn.id));
    this.leaveTurn();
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

  /** Where the latest turn or prompt starts. */
  get latestStart(): Bookmark | undefined {
    return (this.#unanswered ?? this.#held.at(-1))?.start;
  }

  /** The turn that a response of the model at this time belongs to. */
  respond(timestamp: string): TurnBuilder | undefined {
    if (this.#unanswered) {
      this.#held.push(this.#active = this.#unanswered);
      if (this.facts.briefings) this.#active.builder.turn.briefings = this.facts.briefings;
    }
    this.#unanswered = undefined;
    if (this.#active && timestamp) this.#active.builder.turn.endedAt = timestamp;
    if (this.#active) this.#active.builder.position = this.position;
    return this.#active?.builder;
  }

  /** Opens a turn with no prompt, for the lines of one that began before the reading did, or of a subagent. */
  joinUnderWay(host: HostName, from: Position): void {
    this.prompt({ id: "", host, line: 0, timestamp: "", prompt: "" }, from);
    this.respond("");
  }

  interrupt(): void {
    if (this.#active && !this.#unanswered) this.#active.builder.turn.interrupted = true;
    this.withdrawPrompt();
  }

  awaitBackground(useId: string): void {
    this.#active?.awaited.add(useId);
  }

  #ownerOf(useId: string): Held | undefined {
    return this.#held.findLast(({ builder }) => builder.has(useId));
  }

  /** A use has a result, which may come in a later turn than its own. */
  settle(useId: string, result: ToolResult): void {
    const owner = this.#ownerOf(useId);
    owner?.awaited.delete(useId);
    owner?.builder.settle(useId, result);
  }

  /** A background use has woken the model, so what follows belongs to the turn that made it. */
  resume(useId: string): void {
    if (!this.#unanswered) this.#active = this.#ownerOf(useId) ?? this.#active;
  }

  /** The next turn that nothing more can be added to. */
  takeClosed(): ReadTurn | undefined {
    const [first] = this.#held;
    if (!first || this.#held.length === 1 || first === this.#active) return undefined;
    if (first.awaited.size > 0 && this.#held.length <= MAX_HELD) return undefined;
    this.#held.shift();
    return { turn: first.builder.finish(), start: first.start, open: false };
  }

  /** The remaining turns, as far as they have been written. */
  takeOpen(): ReadTurn[] {
    return this.#held.splice(0).map(({ builder, start, awaited }) => {
      if (builder.turn.subagents.some((id) => awaited.has(id))) builder.turn.awaitsAgents = true;
      return { turn: builder.finish(), start, open: true };
    });
  }
}
