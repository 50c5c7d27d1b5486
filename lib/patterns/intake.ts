import type { Bookmark, ReadTurn } from "../hosts/conversation.ts";
import { requestsIn } from "../hosts/requests.ts";
import { SubagentUsage } from "../hosts/subagent_usage.ts";
import { Transcript, type TranscriptOptions } from "../hosts/transcript.ts";
import { configFor, type Policy } from "../projects/policy.ts";
import { memoized } from "../system/memo.ts";
import { overlaps } from "../system/pauses.ts";
import { exemption } from "../turns/classifier.ts";
import { onlyForbids } from "../turns/directives.ts";
import type { Invocation } from "../turns/evidence.ts";
import { parseMarker } from "../turns/marker.ts";
import { isMachineWritten } from "../turns/prompt_text.ts";
import { storableSaid } from "../turns/storable.ts";
import { didAnything } from "../turns/tool_call.ts";
import type { Turn } from "../turns/turn.ts";
import { type Entry, invocationOf } from "./invocation.ts";
import { folderWithin } from "./past_project.ts";

/** The prompts after a turn that are kept with it. */
const MAX_AFTERWARDS = 3;

export interface IntakeOptions extends TranscriptOptions {
  from: Bookmark;
  /** Whether the turn's project is ignored, or was when the turn was made. */
  isIgnored: (turn: Turn) => boolean;
}

/** One request of a transcript, with what is to be stored about it. */
export interface ReadRequest extends ReadTurn {
  entry: Entry | undefined;
}

function fullTurn(entry: Entry | undefined): Invocation | undefined {
  return entry?.invocation.slight ? undefined : entry?.invocation;
}

/** Reads a transcript into what memory keeps, the same way for the hook and for `scan`. */
export class Intake {
  readonly transcript: Transcript;
  /** Where the next reading should start. It is final once `requests` has ended or been left. */
  bookmark: Bookmark;
  readonly #policy: Policy;
  readonly #isIgnored: IntakeOptions["isIgnored"];
  readonly #usage: SubagentUsage;
  readonly #folderOf = memoized(100, (cwd) => cwd && folderWithin(cwd));
  /** Whether the transcript's last turn has only just ended. */
  readonly #isLive: boolean;

  constructor(path: string, policy: Policy, options: IntakeOptions) {
    this.transcript = new Transcript(path, options);
    this.bookmark = options.from;
    this.#policy = policy;
    this.#isIgnored = options.isIgnored;
    this.#usage = new SubagentUsage(path);
    this.#isLive = options.finalReply !== undefined;
  }

  async *requests(): AsyncGenerator<ReadRequest> {
    let isPinned = false;
    for await (const request of this.#withAfterwards()) {
      if (!isPinned) this.bookmark = request.start;
      isPinned ||= request.open;
      yield request;
    }
    this.bookmark = this.transcript.abandonedAt ?? this.bookmark;
  }

  /** The requests, each linked to the stored one before it, which is held back until what was said after it is known. */
  async *#withAfterwards(): AsyncGenerator<ReadRequest> {
    let { previous } = this.bookmark.facts;
    let held: ReadRequest[] = [];
    for await (const { turn, start, open } of requestsIn(this.transcript)) {
      held = held.filter(({ turn }) => !this.transcript.undone.has(turn.id));
      const entry = this.#entryOf(turn, { isLast: open });
      const isNear = held[0]?.turn.cwd === turn.cwd;
      const earlier = isNear ? fullTurn(held[0]?.entry) : undefined;
      if (earlier && turn.prompt && this.#mayKeep(turn) && !isMachineWritten(turn.prompt)) {
        (earlier.afterwards ??= []).push(storableSaid(turn.prompt));
      }
      if (entry && previous) entry.invocation.previous = previous;
      const request = {
        turn,
        entry,
        open,
        start: { ...start, facts: { ...start.facts, ...(previous && { previous }) } },
      };
      if (fullTurn(entry)) previous = turn.id;
      if (fullTurn(entry) || !earlier || held.length >= MAX_AFTERWARDS) yield* held.splice(0);
      held.push(request);
    }
    // The last of these is open, and the next prompt may add to the first.
    yield* held.map((request) => ({ ...request, open: true }));
  }

  #mayKeep(turn: Turn): boolean {
    return !overlaps(turn.timestamp, turn.endedAt, this.#policy.pauses) && !this.#isIgnored(turn) &&
      !exemption(turn, configFor(turn, this.#policy));
  }

  /** Keeps the transcript's last request however slight it was, and makes its pattern ready, if it asked for work. */
  remember(request: ReadRequest): void {
    if ((!didAnything(request.turn) && !request.turn.marker) || onlyForbids(request.turn.prompt)) return;
    const { previous } = request.start.facts;
    request.entry = this.#entryOf(request.turn, { isLast: true, remember: true });
    if (request.entry && previous) request.entry.invocation.previous = previous;
  }

  #entryOf(turn: Turn, { isLast, remember = false }: { isLast: boolean; remember?: boolean }): Entry | undefined {
    if (!this.#mayKeep(turn)) return undefined;
    const { config, firstUse } = this.#policy;
    const invocation = invocationOf(turn, {
      transcript: this.transcript.path,
      config,
      subagentUsage: (turn) => this.#usage.during(turn),
      folder: this.#folderOf(turn.cwd ?? ""),
      remember,
    });
    // A marker from before mo was used here names a pattern of the original tool, whose numbers are not ours.
    const isOurs = (this.#isLive && isLast) || (firstUse !== undefined && turn.timestamp >= firstUse);
    const patternId = isOurs ? parseMarker(turn.marker ?? "")?.pattern : undefined;
    return invocation && { invocation, patternId, followUps: turn.followUps };
  }
}
