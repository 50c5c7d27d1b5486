import type { Call, Remark, ToolUse } from "./evidence.ts";
import { findMarkerLine } from "./marker.ts";
import { outcomeOf, type ToolResult } from "./outcome.ts";
import { isDirected } from "./prompt_text.ts";
import { CONTINUE_RUN, DISPATCH, START_RUN } from "./shell/actions.ts";
import { relativeTo } from "./shell/folders.ts";
import type { ToolInput } from "./tool_input.ts";
import type { Trace, Turn } from "./turn.ts";

/** What is known of a turn from its prompt alone. */
export type Opening = Pick<
  Turn,
  "id" | "host" | "line" | "timestamp" | "prompt" | "automated" | "headless" | "cwd" | "origin"
>;

interface LoggedUse {
  /** The host's id, by which the result is reported later. */
  id: string;
  /** Neighbouring uses with the same value ran in parallel. */
  group: string;
  /** Undefined if it was no part of the task. */
  input: ToolInput | undefined;
  end?: Pick<ToolUse, "outcome" | "error">;
  exitedWell?: boolean;
  trace: Pick<Trace, "time" | "output">;
}

/** Files that are no part of the task: scratch files, the host's plans, and those of a run that mo is stepping. */
const BOOKKEEPING =
  /^(?:\$|(?:\/private)?\/(?:tmp|var\/folders)\/(?!.*\/.*\/))|(?:^|\/)(?:\.mo\/runs|Notes\/auto|\.claude\/plans|AppData\/Local\/Temp)\//;

const MAX_OUTPUT = 30_000;

/** Gathers one turn from the events in a transcript, whichever host wrote it. */
export class TurnBuilder {
  readonly turn: Turn;
  readonly #uses: LoggedUse[] = [];
  readonly #tokensByMessage = new Map<string, number>();

  constructor(opening: Opening) {
    this.turn = {
      ...opening,
      endedAt: opening.timestamp,
      remarks: [],
      followUps: [],
      calls: [],
      uses: [],
      traces: [],
      toolCalls: 0,
      modelCalls: 0,
      tokens: 0,
      subagents: [],
      reply: "",
      ...(isDirected(opening.prompt) && { automated: true }),
    };
  }

  use(id: string, group: string, input: ToolInput): void {
    this.#uses.push({ id, group, input: this.#ofTask(input), trace: { time: this.turn.endedAt } });
  }

  /** The host has logged more exactly what a use did. */
  revise(id: string, input: ToolInput): void {
    const use = this.#find(id);
    if (use) use.input = this.#ofTask(input);
  }

  /** Notes what the use says about mo's own runs, and gives the rest of it, if there is any. */
  #ofTask(input: ToolInput): ToolInput | undefined {
    const work = input.work.filter((item) => {
      if (item.file) item.file = relativeTo(this.turn.cwd ?? "", item.file);
      if (item.action === START_RUN) this.turn.started = item.file?.replace(/^.*\/|\.ya?ml$/g, "") ?? "";
      if (item.action === CONTINUE_RUN) this.turn.continued = true;
      if (item.action === DISPATCH) this.turn.automated = true;
      return ![START_RUN, CONTINUE_RUN, DISPATCH].includes(item.action) && !BOOKKEEPING.test(item.file ?? "");
    });
    return work.length > 0 || (input.command && input.work.length === 0) ? { ...input, work } : undefined;
  }

  #find(id: string): LoggedUse | undefined {
    return this.#uses.findLast((use) => use.id === id);
  }

  has(useId: string): boolean {
    return this.#find(useId) !== undefined;
  }

  /** Notes how a use ended. A later result replaces an earlier one, as when a background command finishes. */
  settle(useId: string, result: ToolResult): void {
    const use = this.#find(useId);
    if (!use?.input) return;
    const { outcome, error = outcome === "ok" ? undefined : use.end?.error } = outcomeOf(use.input, result);
    use.end = { outcome, ...(error && { error }) };
    use.exitedWell = result.status === "ok";
    const runsHooks = use.input.work.some(({ action }) => action === "git commit" || action === "git push");
    if (runsHooks) use.trace.output = result.output.slice(0, MAX_OUTPUT);
  }

  /** Notes what the person said at this point. */
  hear(remark: Omit<Remark, "after">): void {
    if (remark.text) this.turn.remarks.push({ ...remark, after: this.#uses.filter(({ input }) => input).length });
  }

  say(text: string): void {
    if (!text.trim()) return;
    this.turn.reply = text.trim();
    const marker = findMarkerLine(text);
    if (marker) this.turn.marker = marker;
  }

  /** Notes a message of the model and its tokens. A host may repeat them on each of the message's lines. */
  spend(messageId: string, tokens: number): void {
    const counted = this.#tokensByMessage.get(messageId) ?? 0;
    this.#tokensByMessage.set(messageId, Math.max(tokens, counted));
    this.turn.tokens += Math.max(0, tokens - counted);
  }

  finish(): Turn {
    const calls: Call[] = [];
    const uses: ToolUse[] = [];
    const traces: Trace[] = [];
    let first = 0;
    let next = 0;
    this.#uses.forEach(({ group, input, end, exitedWell, trace }, i) => {
      if (group !== this.#uses[i - 1]?.group) first = next;
      if (!input) return;
      const { work, isAway = false, ...line } = input;
      work.forEach(({ hidden, ...call }, step) =>
        calls.push({ ...call, batch: first + step, use: uses.length, ...(exitedWell && !hidden && { passed: true }) })
      );
      next = Math.max(next, first + work.length);
      const file = line.command ? undefined : work[0]?.file;
      traces.push({ ...trace, isAway, hidden: work.filter(({ hidden }) => hidden).map(({ action }) => action) });
      uses.push({
        actions: work.map(({ action }) => action),
        ...line,
        ...(file && { file }),
        ...(end ?? { outcome: this.turn.interrupted ? "interrupted" : "unknown" }),
      });
    });
    // Hosts log parallel calls in the order they happen to end.
    calls.sort((a, b) => a.batch - b.batch || (a.action < b.action ? -1 : a.action > b.action ? 1 : 0));
    const modelCalls = Math.max(this.turn.modelCalls, this.#tokensByMessage.size);
    return { ...this.turn, calls, uses, traces, toolCalls: this.#uses.length, modelCalls };
  }
}
