import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from "../../../system/json.ts";
import { mcpAction } from "../../../turns/call_reading.ts";
import { REFUSAL_TAG } from "../../../turns/tags.ts";
import { addUsage, type Failure, type Job, type LaunchFacts, NO_USAGE, type Usage } from "../../launch.ts";
import { callLine } from "../../launch/call_line.ts";
import { causeOfStatus, failureOf } from "../../launch/failures.ts";
import type { Listener } from "../../launch/process.ts";
import { denialOf, targetOf } from "./denials.ts";

/** Enough for Claude Code to renew an expired token. */
const LOGIN_ATTEMPTS = 3;

export function apiUsage(reported: unknown): Usage {
  const usage = asObject(reported);
  const cachedInput = asNumber(usage.cache_read_input_tokens);
  const input = asNumber(usage.input_tokens) + asNumber(usage.cache_creation_input_tokens) + cachedInput;
  return { input, cachedInput, output: asNumber(usage.output_tokens) };
}

interface Spend {
  usage: Usage;
  cost: number;
}

function addSpend(a: Spend, b: Spend): Spend {
  return { usage: addUsage(a.usage, b.usage), cost: a.cost + b.cost };
}

function spendByModel(table: unknown): Spend {
  return Object.values(asObject(table)).map(asObject).map((row) => {
    const cachedInput = asNumber(row.cacheReadInputTokens);
    const input = asNumber(row.inputTokens) + asNumber(row.cacheCreationInputTokens) + cachedInput;
    return { usage: { input, cachedInput, output: asNumber(row.outputTokens) }, cost: asNumber(row.costUSD) };
  }).reduce(addSpend, { usage: NO_USAGE, cost: 0 });
}

/** What one result added to its session. A client that gives only the session's cost has it shared out by tokens. */
function spendOf(result: JsonObject, isFirst: boolean): Spend {
  if (isObject(result.model_usage_since_last_result)) return spendByModel(result.model_usage_since_last_result);
  const session = spendByModel(result.modelUsage);
  if (isFirst) return session;
  const usage = apiUsage(result.usage);
  return {
    usage,
    cost: session.cost * (usage.input + usage.output) / (session.usage.input + session.usage.output || 1),
  };
}

/** Follows the event stream of one `claude -p`. */
export class ClaudeEvents implements Listener {
  #job: Job;
  #session: string | undefined;
  #resolved: string | undefined;
  #answered = new Set<string>();
  #text = "";
  #results: JsonObject[] = [];
  /** By message, since each of a message's blocks repeats them. */
  #usages = new Map<unknown, Usage>();
  /** By tool call. */
  #refusals = new Map<unknown, JsonObject>();
  /** The calls that a rule's check refused. The model is to comply and go on, and lacks no permission. */
  #checked = new Set<unknown>();
  #waitedMs = 0;

  constructor(job: Job) {
    this.#job = job;
  }

  /** The last result. A background command makes for several. */
  get result(): JsonObject | undefined {
    return this.#results.at(-1);
  }

  onEvent(event: JsonObject, giveUp: (failure: Failure) => void): void {
    if (event.type === "result") this.#results.push(event);
    else if (event.type === "assistant") this.#onMessage(asObject(event.message));
    else if (event.type === "user") this.#onToolResults(asArray(asObject(event.message).content).map(asObject));
    else if (event.subtype === "permission_denied") this.#refusals.set(event.tool_use_id, event);
    else if (event.subtype === "api_retry") this.#onRetry(event, giveUp);
    else if (event.subtype === "init" && !this.#session) {
      this.#session = asString(event.session_id);
      this.#resolved = asString(event.model) || undefined;
      this.#job.onSession?.(this.#session);
    }
  }

  #onMessage({ id, model, usage, content }: JsonObject): void {
    if (model === "<synthetic>") return;
    this.#waitedMs = 0;
    if (model) this.#answered.add(asString(model));
    this.#usages.set(id, apiUsage(usage));
    const blocks = asArray(content).map(asObject);
    this.#text = blocks.map(({ text }) => asString(text)).join("") || this.#text;
    for (const block of blocks.filter(({ type }) => type === "tool_use")) {
      const input = asObject(block.input);
      const target = asString(input.pattern ?? input.query ?? input.skill) || targetOf(input);
      this.#job.onToolCall?.(callLine(mcpAction(asString(block.name)), [target], this.#job.cwd));
    }
  }

  #onToolResults(blocks: JsonObject[]): void {
    for (const { tool_use_id, content } of blocks) {
      if (!/^PreToolUse:\S+ hook/.test(asString(content))) continue;
      if (asString(content).includes(REFUSAL_TAG)) this.#checked.add(tool_use_id);
      else this.#refusals.set(tool_use_id, { decision_reason_type: "hook" });
    }
  }

  #onRetry(event: JsonObject, giveUp: (failure: Failure) => void): void {
    const status = asNumber(event.error_status);
    const cause = status ? causeOfStatus(status) : "unreachable";
    this.#waitedMs += asNumber(event.retry_delay_ms);
    if (cause === "not-logged-in" && asNumber(event.attempt) >= LOGIN_ATTEMPTS) giveUp(failureOf("claude", cause));
    else if (this.#waitedMs > this.#job.patienceMs) giveUp(failureOf("claude", cause));
  }

  facts(): LaunchFacts {
    const spends = this.#results.map((result, i) => spendOf(result, i === 0 && !this.#job.resume));
    const spend = spends.length > 0 ? spends.reduce(addSpend) : undefined;
    const denials = this.#results.flatMap((result) => asArray(result.permission_denials)).map(asObject)
      .filter(({ tool_use_id }) => !this.#checked.has(tool_use_id));
    const denied = new Map(denials.map((denial) => [denial.tool_use_id, denial]));
    const answer = this.result?.is_error === false && this.result.num_turns !== 0 ? this.result.result : this.#text;
    return {
      text: asString(answer),
      session: this.#session,
      usage: spend?.usage ?? [...this.#usages.values()].reduce(addUsage, NO_USAGE),
      costUsd: spend?.cost,
      models: {
        requested: this.#job.model,
        resolved: this.#resolved,
        answered: this.#answered.size > 0 ? [...this.#answered] : "not verified",
      },
      denials: [...denied].map(([id, denial]) => denialOf(denial, this.#refusals.get(id) ?? {})),
    };
  }
}
