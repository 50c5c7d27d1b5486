// What a subagent has said since it was last spoken to, from its own transcript.
import { addUsage, NO_USAGE, type Usage } from "../../hosts/launch.ts";
import { asNumber, asObject, asString, type JsonObject } from "../../system/json.ts";
import { blocksOf, finishedAt, records, type Subagent } from "./subagents.ts";

export interface Stint {
  /** Its last words, verbatim. */
  reply: string;
  hasEnded: boolean;
  /** The host says that it has ended, and its last lines may not be on disk yet. */
  isEnding: boolean;
  /** The API error that ended it. */
  error: string | undefined;
  resolved: string | undefined;
  answered: string[];
  usage: Usage;
}

/** Claude Code marks an agent as finished, and tells the conversation, before the agent's last lines are on disk. */
const FLUSH_MS = 1500;

function usageOf(usage: JsonObject): Usage {
  const cachedInput = asNumber(usage.cache_read_input_tokens);
  const input = asNumber(usage.input_tokens) + asNumber(usage.cache_creation_input_tokens) + cachedInput;
  return { input, cachedInput, output: asNumber(usage.output_tokens) };
}

function textIn(record: JsonObject): string {
  return blocksOf(record).filter(({ type }) => type === "text").map(({ text }) => asString(text)).join("");
}

function isSpokenTo(record: JsonObject): boolean {
  return record.type === "user" ? textIn(record) !== "" : asObject(record.attachment).type === "queued_command";
}

/** Follows one stint, line by line. */
class StintReader {
  /** By message, since each of a message's blocks has a line of its own. */
  readonly #messages = new Map<unknown, { text: string; usage: Usage }>();
  readonly #answered = new Set<string>();
  #resolved: string | undefined;
  #handback: { id: unknown; text: string; delivered: boolean } | undefined;
  #end: { error: string | undefined } | undefined;

  read(record: JsonObject): void {
    if (record.type === "user") this.#readUser(record);
    else if (record.isApiErrorMessage === true) this.#end = { error: textIn(record) || "The model's service failed." };
    else if (record.type === "assistant") this.#readAssistant(record);
  }

  #readUser(record: JsonObject): void {
    this.#end = textIn(record).startsWith("[Request interrupted") ? { error: "It was interrupted." } : undefined;
    const result = blocksOf(record).find(({ tool_use_id }) => tool_use_id === this.#handback?.id);
    if (result && this.#handback) this.#handback.delivered = result.is_error !== true;
  }

  #readAssistant(record: JsonObject): void {
    const { id, model, usage, stop_reason } = asObject(record.message);
    if (model === "<synthetic>") return;
    const text = (this.#messages.get(id)?.text ?? "") + textIn(record);
    this.#messages.set(id, { text, usage: usageOf(asObject(usage)) });
    if (model) this.#answered.add(asString(model));
    this.#resolved ??= asString(record.requestedModel) || undefined;
    this.#end = stop_reason === "end_turn" && text ? { error: undefined } : undefined;
    const call = blocksOf(record).find(({ name }) => name === "SubagentHandback");
    if (call) this.#handback = { id: call.id, text: asString(asObject(call.input).message), delivered: false };
  }

  /** `finishedFor` is the milliseconds since the host marked the agent as finished, if it has. */
  stint(finishedFor: number | undefined): Stint {
    const messages = [...this.#messages.values()];
    const hasEnded = this.#end !== undefined || this.#handback?.delivered === true || (finishedFor ?? 0) > FLUSH_MS;
    return {
      reply: this.#handback?.text ?? messages.findLast(({ text }) => text)?.text ?? "",
      hasEnded,
      isEnding: !hasEnded && finishedFor !== undefined,
      error: this.#handback?.delivered ? undefined : this.#end?.error,
      resolved: this.#resolved,
      answered: [...this.#answered],
      usage: messages.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    };
  }
}

/** The subagent's work after that time; undefined if it has not been spoken to since. */
export function stintSince(agent: Subagent, since: string): Stint | undefined {
  const end = finishedAt(agent);
  const finishedFor = end === undefined ? undefined : Date.now() - end;
  let reader: StintReader | undefined;
  for (const record of records(agent)) {
    if (!reader && asString(record.timestamp) >= since && isSpokenTo(record)) reader = new StintReader();
    reader?.read(record);
  }
  return reader?.stint(finishedFor);
}
