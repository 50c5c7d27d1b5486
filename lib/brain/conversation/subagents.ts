// What a Claude Code conversation's subagents have said, from their own transcripts.
import { addUsage, NO_USAGE, type Usage } from "../../hosts/launch.ts";
import { MAX_LINE_BYTES } from "../../hosts/transcript.ts";
import { listFolder, readTextIfExists, statIfExists } from "../../system/files.ts";
import { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { readLines } from "../../system/lines.ts";
import { join } from "../../system/path.ts";

export interface Subagent {
  id: string;
  path: string;
}

/** What a subagent has done since it was last spoken to. */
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

/** Where a conversation's files may be, without their ending. A project's folder is a lossy spelling of its path, so all are tried. */
export function sessionPaths(claudeHome: string, session: string): string[] {
  const projects = join(claudeHome, "projects");
  return /^[\w-]+$/.test(session) ? listFolder(projects).map(({ name }) => join(projects, name, session)) : [];
}

/** The subagents that have been active since that time, the latest first. */
export function subagentsOf(claudeHome: string, session: string, since: string): Subagent[] {
  return sessionPaths(claudeHome, session).map((path) => join(path, "subagents")).flatMap((folder) =>
    listFolder(folder).flatMap(({ name }) => {
      const [id, path] = [/^agent-([\w-]+)\.jsonl$/.exec(name)?.[1], join(folder, name)];
      const modified = id ? Number(statIfExists(path)?.mtime) : NaN;
      // Some file systems keep times to two seconds.
      return id && modified >= Date.parse(since) - 2000 ? [{ id, path, modified }] : [];
    })
  ).sort((a, b) => b.modified - a.modified);
}

function* records({ path }: Subagent): Generator<JsonObject> {
  const decoder = new TextDecoder();
  for (const { bytes, complete } of readLines(path, 0, MAX_LINE_BYTES)) {
    if (complete) yield asObject(parseJson(decoder.decode(bytes)));
  }
}

function blocksOf({ message }: JsonObject): JsonObject[] {
  const { content } = asObject(message);
  return typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject);
}

function metaPath({ path }: Subagent): string {
  return path.replace(/\.jsonl$/, ".meta.json");
}

function metaOf(agent: Subagent): JsonObject {
  return asObject(parseJson(readTextIfExists(metaPath(agent)) ?? ""));
}

export function agentTypeOf(agent: Subagent): string {
  return asString(metaOf(agent).agentType);
}

/** Whether the subagent was started with this tag in its prompt. */
export function carriesTag(agent: Subagent, tag: string): boolean {
  for (const record of records(agent)) {
    if (record.type === "assistant") break;
    if (record.type === "user" && blocksOf(record).some(({ text }) => asString(text).includes(tag))) return true;
  }
  return false;
}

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
  const isFinished = metaOf(agent).finished === true;
  const finishedFor = isFinished ? Date.now() - Number(statIfExists(metaPath(agent))?.mtime) : undefined;
  let reader: StintReader | undefined;
  for (const record of records(agent)) {
    if (!reader && asString(record.timestamp) >= since && isSpokenTo(record)) reader = new StintReader();
    reader?.read(record);
  }
  return reader?.stint(finishedFor);
}
