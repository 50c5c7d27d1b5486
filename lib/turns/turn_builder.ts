import { findMarkerLine } from "./marker.ts";
import { isDirected } from "./prompt_text.ts";
import { CONTINUE_RUN, DISPATCH, START_RUN, type Work } from "./shell/actions.ts";
import { relativeTo } from "./shell/folders.ts";
import type { Call, Turn } from "./turn.ts";

/** One tool call as the host logged it. A shell line may do several things. */
export interface ToolUse {
  /** The host's id, by which a failure is reported later. */
  id: string;
  /** Neighbouring uses with the same value ran in parallel. */
  group: string;
  work: Work[];
}

/** Calls past this many are counted but not kept. */
const MAX_CALLS = 2000;

/** Files that are no part of the task: scratch files, the host's plans, and those of a run that mo is stepping. */
const BOOKKEEPING =
  /^(?:\$|(?:\/private)?\/(?:tmp|var\/folders)\/(?!.*\/.*\/))|(?:^|\/)(?:\.mo\/runs|Notes\/auto|\.claude\/plans|AppData\/Local\/Temp)\//;

/** Gathers one turn from the events in a transcript, whichever host wrote it. */
export class TurnBuilder {
  readonly turn: Turn;
  readonly #cwd: string;
  readonly #uses: ToolUse[] = [];
  readonly #tokensByMessage = new Map<string, number>();

  constructor(start: Pick<Turn, "id" | "host" | "line" | "timestamp" | "prompt">, cwd: string) {
    this.#cwd = cwd;
    this.turn = {
      ...start,
      endedAt: start.timestamp,
      steering: [],
      calls: [],
      toolCalls: 0,
      failures: 0,
      tokens: 0,
      subagents: [],
      reply: "",
      ...(isDirected(start.prompt) && { automated: true }),
    };
  }

  use(use: ToolUse): void {
    this.turn.toolCalls++;
    const work = use.work.filter((item) => {
      if (item.file) item.file = relativeTo(this.#cwd, item.file);
      if (item.action === START_RUN) this.turn.started = item.file?.replace(/^.*\/|\.ya?ml$/g, "") ?? "";
      if (item.action === CONTINUE_RUN) this.turn.continued = true;
      if (item.action === DISPATCH) this.turn.automated = true;
      return ![START_RUN, CONTINUE_RUN, DISPATCH].includes(item.action) && !BOOKKEEPING.test(item.file ?? "");
    });
    if (this.#uses.length < MAX_CALLS) this.#uses.push({ ...use, work });
  }

  has(useId: string): boolean {
    return this.#uses.some(({ id }) => id === useId);
  }

  fail(useId: string): void {
    const work = this.#uses.findLast(({ id }) => id === useId)?.work.at(-1);
    // A search that finds nothing exits with an error, and has not failed.
    if (work?.action === "Search") return;
    this.turn.failures++;
    if (work) work.failed = true;
  }

  say(text: string): void {
    if (!text.trim()) return;
    this.turn.reply = text.trim();
    const marker = findMarkerLine(text);
    if (marker) this.turn.marker = marker;
  }

  /** Notes a message's tokens. A host may repeat them on each of the message's lines. */
  spend(messageId: string, tokens: number): void {
    const counted = this.#tokensByMessage.get(messageId) ?? 0;
    if (tokens <= counted) return;
    this.#tokensByMessage.set(messageId, tokens);
    this.turn.tokens += tokens - counted;
  }

  finish(): Turn {
    const calls: Call[] = [];
    let first = 0;
    let next = 0;
    this.#uses.forEach(({ group, work }, i) => {
      if (group !== this.#uses[i - 1]?.group) first = next;
      work.forEach((item, step) => calls.push({ ...item, batch: first + step }));
      next = Math.max(next, first + work.length);
    });
    // Hosts log parallel calls in the order they happen to end.
    calls.sort((a, b) => a.batch - b.batch || (a.action < b.action ? -1 : a.action > b.action ? 1 : 0));
    return { ...this.turn, calls };
  }
}
