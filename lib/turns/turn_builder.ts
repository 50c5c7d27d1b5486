import { findMarkerLine } from "./marker.ts";
import { culpritOf, outcomeOf, type ToolResult } from "./outcome.ts";
import { isDirected } from "./prompt_text.ts";
import { ruleLinesIn } from "./rule_lines.ts";
import { CONTINUE_RUN, DISPATCH, READ_OFFER, START_RUN } from "./shell/actions.ts";
import { relativeTo } from "./shell/folders.ts";
import { findOffer, type FoundOffer, offerInForce } from "./tags.ts";
import { type CallLog, mainOperations, type Operation, type ToolCall } from "./tool_call.ts";
import type { Remark, Turn } from "./turn.ts";

/** What is known of a turn from its prompt alone. */
export type Opening = Pick<
  Turn,
  "id" | "host" | "line" | "timestamp" | "prompt" | "automated" | "headless" | "cwd" | "origin"
>;

interface LoggedCall {
  /** By its `id`, the result is reported later. */
  log: CallLog;
  /** Neighbouring calls with the same value ran in parallel. */
  group: string;
  /** Undefined if it was no part of the task. */
  call: ToolCall | undefined;
  end?: Pick<ToolCall, "outcome" | "error">;
  exitedWell?: boolean;
  /** Whether its output may be a workflow's offer. */
  readsOffer: boolean;
}

/** Files that are no part of the task: scratch files, the host's plans and memory, and those of a run that mo is stepping. */
const BOOKKEEPING =
  /^(?:\$|(?:\/private)?\/(?:tmp|var\/folders)\/(?!.*\/.*\/))|(?:^|\/)(?:\.mo\/runs|Notes\/auto|\.claude\/(?:plans|projects\/[^/]+\/memory)|AppData\/Local\/Temp)\//;

const MAX_OUTPUT = 30_000;

const readsOffer = ({ operations }: ToolCall): boolean => operations.some(({ action }) => action === READ_OFFER);

/** Gathers one turn from the events in a transcript, whichever host wrote it. */
export class TurnBuilder {
  readonly turn: Turn;
  /** Where the model's latest response stands. */
  position: Pick<CallLog, "line" | "branch"> = { line: 0, branch: "" };
  readonly #calls: LoggedCall[] = [];
  readonly #tokensByMessage = new Map<string, number>();

  constructor(opening: Opening) {
    this.turn = {
      ...opening,
      endedAt: opening.timestamp,
      remarks: [],
      followUps: [],
      calls: [],
      toolCalls: 0,
      modelCalls: 0,
      tokens: 0,
      subagents: [],
      reply: "",
      isAnswered: false,
      ...(isDirected(opening.prompt) && { automated: true }),
    };
  }

  add(id: string, group: string, call: ToolCall): void {
    const { line, branch } = this.position;
    const log = { id, time: this.turn.endedAt, line, branch, hasResult: false };
    this.#calls.push({ log, group, readsOffer: readsOffer(call), call: this.#ofTask(call) });
    this.turn.isAnswered = false;
  }

  /** The host has logged more exactly what a call did. */
  revise(id: string, call: ToolCall): void {
    const logged = this.#find(id);
    if (logged) Object.assign(logged, { readsOffer: readsOffer(call), call: this.#ofTask(call) });
  }

  /** Notes what the call says about mo's own runs, and gives the rest of it, if there is any. */
  #ofTask(call: ToolCall): ToolCall | undefined {
    const operations = call.operations.filter((item) => {
      if (item.file) item.file = relativeTo(this.turn.cwd ?? "", item.file);
      if (item.action === START_RUN) this.turn.started = item.file?.replace(/^.*\/|\.ya?ml$/g, "") ?? "";
      if (item.action === CONTINUE_RUN) this.turn.continued = true;
      if (item.action === DISPATCH) this.turn.automated = true;
      return ![START_RUN, CONTINUE_RUN, DISPATCH, READ_OFFER].includes(item.action) &&
        !BOOKKEEPING.test(item.file ?? "");
    });
    const isMain = ({ minor }: Operation): boolean => !minor;
    const isOfTask = operations.some(isMain) || (call.commandLine && !call.operations.some(isMain));
    return isOfTask ? { ...call, operations } : undefined;
  }

  #find(id: string): LoggedCall | undefined {
    return this.#calls.findLast(({ log }) => log.id === id);
  }

  has(callId: string): boolean {
    return this.#find(callId) !== undefined;
  }

  /** Notes how a call ended. A later result replaces an earlier one, as when a background command finishes. */
  settle(callId: string, result: ToolResult): void {
    const logged = this.#find(callId);
    const offer = logged?.readsOffer && findOffer(result.output);
    if (offer) this.offer({ ...offer, wasRead: true });
    if (!logged?.call) return;
    const { outcome = "unknown", error = outcome === "ok" ? undefined : logged.end?.error } = outcomeOf(
      logged.call,
      result,
    );
    const runsHooks = logged.call.operations.some(({ action }) => action === "git commit" || action === "git push");
    if (runsHooks) logged.log.output = result.output.slice(0, MAX_OUTPUT);
    logged.log.hasResult = true;
    logged.end = { outcome, ...(error && { error }) };
    logged.exitedWell = result.status === "ok";
  }

  get #callsSoFar(): number {
    return this.#calls.filter(({ call }) => call).length;
  }

  /** Notes that the model was given a workflow at this point. */
  offer(offer: FoundOffer): void {
    const after = this.#callsSoFar;
    this.turn.offer = offerInForce(this.turn.offer, { ...offer, ...(after > 0 && { after }) });
  }

  /** Notes what the person said at this point. */
  hear(remark: Omit<Remark, "after">): void {
    if (remark.text) this.turn.remarks.push({ ...remark, after: this.#callsSoFar });
  }

  say(text: string): void {
    if (!text.trim()) return;
    this.turn.reply = text.trim();
    this.turn.isAnswered = true;
    const marker = findMarkerLine(text);
    if (marker) this.turn.marker = marker;
    if (ruleLinesIn(text).length > 0) this.turn.proposedRule = true;
  }

  /** Notes a message of the model and its tokens. A host may repeat them on each of the message's lines. */
  spend(messageId: string, tokens: number): void {
    const counted = this.#tokensByMessage.get(messageId) ?? 0;
    this.#tokensByMessage.set(messageId, Math.max(tokens, counted));
    this.turn.tokens += Math.max(0, tokens - counted);
  }

  finish(): Turn {
    const calls: ToolCall[] = [];
    let [first, next] = [0, 0];
    this.#calls.forEach(({ group, call, log, end, exitedWell }, i) => {
      if (group !== this.#calls[i - 1]?.group) first = next;
      if (!call) return;
      const operations = mainOperations(call);
      const culprit = end?.outcome === "failed" && culpritOf(operations, end.error);
      operations.forEach((operation, step) => {
        operation.batch = first + step;
        if (exitedWell && !operation.hidden) operation.result = "passed";
        else if (operation.action === culprit) operation.result = "failed";
      });
      next = Math.max(next, first + operations.length);
      calls.push(Object.assign(call, { logged: log, outcome: this.turn.interrupted ? "interrupted" : "unknown" }, end));
    });
    const modelCalls = Math.max(this.turn.modelCalls, this.#tokensByMessage.size);
    return { ...this.turn, calls, toolCalls: this.#calls.length, modelCalls };
  }
}
