import { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "../../../system/json.ts";
import { innerScript } from "../../../turns/shell/actions.ts";
import { splitCommand } from "../../../turns/shell/split.ts";
import { type Failure, type Job, NO_USAGE, type Usage } from "../../launch.ts";
import { callLine } from "../../launch/call_line.ts";
import { causeOfStatus, failureOf } from "../../launch/failures.ts";
import type { Listener } from "../../launch/process.ts";
import { refusalLines } from "./denials.ts";

export function codexUsage(usage: unknown): Usage {
  const { input_tokens, cached_input_tokens, output_tokens } = asObject(usage);
  return { input: asNumber(input_tokens), cachedInput: asNumber(cached_input_tokens), output: asNumber(output_tokens) };
}

/** Codex reports a failed request only in prose, or by passing on the service's own JSON. */
export function failureFromMessage(message: string): Failure {
  const said = asString(asObject(asObject(parseJson(message)).error).message) || message;
  const status = Number(/\bstatus:? (\d{3})\b/.exec(said)?.[1]);
  if (status) return failureOf("codex", causeOfStatus(status), said);
  if (/usage limit|rate limit|quota/i.test(said)) return failureOf("codex", "rate-limit", said);
  if (/\b(?:log|sign)(?:ged|ed)? ?in\b|refresh token|Missing environment variable/i.test(said)) {
    return failureOf("codex", "not-logged-in", said);
  }
  if (/high demand|at capacity|overloaded/i.test(said)) return failureOf("codex", "overloaded", said);
  const lost = /waiting for network|Connection failed|error sending request|stream disconnected/i.test(said);
  return failureOf("codex", lost ? "unreachable" : "rejected", said);
}

/** The model's command, out of the shell call that Codex wraps it in. */
function unwrapped(command: string): string {
  const words = splitCommand(command, "sh")[0]?.[0]?.words ?? [];
  return innerScript(words.map(({ value }) => value))?.[0] ?? command;
}

/** The tool and its targets, if the item is a tool call. */
function callIn(item: JsonObject): [tool: string, targets: string[]] | undefined {
  switch (item.type) {
    case "command_execution":
      return ["Shell", [unwrapped(asString(item.command))]];
    case "file_change":
      return ["Edit", asArray(item.changes).map((change) => asString(asObject(change).path))];
    case "mcp_tool_call":
      return [`${asString(item.server)}.${asString(item.tool)}`, []];
    case "web_search":
      return ["WebSearch", [asString(item.query)]];
    default:
      return undefined;
  }
}

/** Follows the event stream of one `codex exec`. */
export class CodexEvents implements Listener {
  session: string | undefined;
  text = "";
  completed = false;
  failedWith: string | undefined;
  /** Of the whole thread, earlier calls included. */
  threadUsage: Usage = NO_USAGE;
  rerouted: { from: string; to: string } | undefined;
  refusals: string[] = [];
  #job: Job;
  #patience: ReturnType<typeof setTimeout> | undefined;

  constructor(job: Job) {
    this.#job = job;
  }

  onEvent(event: JsonObject, giveUp: (failure: Failure) => void): void {
    if (event.type === "error") return this.#onRetry(asString(event.message), giveUp);
    this.stopWaiting();
    if (event.type === "item.started") this.#onItemStarted(asObject(event.item));
    else if (event.type === "item.completed") this.#onItem(asObject(event.item));
    else if (event.type === "turn.failed") this.failedWith = asString(asObject(event.error).message);
    else if (event.type === "turn.completed") {
      this.completed = true;
      this.threadUsage = codexUsage(event.usage);
    } else if (event.type === "thread.started") {
      this.session = asString(event.thread_id);
      this.#job.onSession?.(this.session);
    }
  }

  /** Codex does not say how long it will wait before a retry, so the silence after one is timed. */
  #onRetry(message: string, giveUp: (failure: Failure) => void): void {
    const failure = failureFromMessage(message);
    const open = failure.cause === "rate-limit" || message.includes("waiting for network");
    if (open) this.#patience ??= setTimeout(() => giveUp(failure), this.#job.patienceMs);
  }

  stopWaiting(): void {
    clearTimeout(this.#patience);
    this.#patience = undefined;
  }

  #onItemStarted(item: JsonObject): void {
    const call = callIn(item);
    if (call) this.#job.onToolCall?.(callLine(...call, this.#job.cwd));
  }

  #onItem(item: JsonObject): void {
    if (item.type === "agent_message") this.text = asString(item.text);
    this.refusals.push(...refusalLines(asString(item.aggregated_output)));
    const [, from, to] = /^model rerouted: (\S+) -> (\S+)/.exec(asString(item.message)) ?? [];
    if (from && to) this.rerouted = { from, to };
  }
}
