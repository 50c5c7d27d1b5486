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
  /** The API error that ended it. */
  error: string | undefined;
  resolved: string | undefined;
  answered: string[];
  usage: Usage;
}

/** The folder's name is the host's lossy spelling of a path, so every project is tried. */
export function subagentsOf(claudeHome: string, session: string, since: string): Subagent[] {
  if (!/^[\w-]+$/.test(session)) return [];
  const projects = join(claudeHome, "projects");
  return listFolder(projects).map(({ name }) => join(projects, name, session, "subagents")).flatMap((folder) =>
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

function metaOf({ path }: Subagent): JsonObject {
  return asObject(parseJson(readTextIfExists(path.replace(/\.jsonl$/, ".meta.json")) ?? ""));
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

/** The subagent's work after that time; undefined if it has not been spoken to since. */
export function stintSince(agent: Subagent, since: string): Stint | undefined {
  // Read first: the flag is set after the last line is written.
  const isFinished = metaOf(agent).finished === true;
  const [usages, answered] = [new Map<unknown, Usage>(), new Set<string>()];
  let stint: Pick<Stint, "reply" | "hasEnded" | "error" | "resolved"> | undefined;
  let [handedBack, lastText]: [string | undefined, unknown] = [undefined, undefined];
  for (const record of records(agent)) {
    if (asString(record.timestamp) < since || (record.type !== "user" && record.type !== "assistant")) continue;
    stint ??= { reply: "", hasEnded: false, error: undefined, resolved: undefined };
    const [message, blocks] = [asObject(record.message), blocksOf(record)];
    const text = blocks.filter(({ type }) => type === "text").map(({ text }) => asString(text)).join("");
    Object.assign(stint, { hasEnded: false, error: undefined });
    if (record.type === "user") {
      if (text.startsWith("[Request interrupted")) {
        Object.assign(stint, { hasEnded: true, error: "It was interrupted." });
      }
    } else if (record.isApiErrorMessage === true) {
      Object.assign(stint, { hasEnded: true, error: text || "The model's service failed." });
    } else if (message.model !== "<synthetic>") {
      answered.add(asString(message.model));
      usages.set(message.id, usageOf(asObject(message.usage)));
      stint.resolved ??= asString(record.requestedModel) || undefined;
      // Each block of a message has a line of its own.
      if (text) [stint.reply, lastText] = [(lastText === message.id ? stint.reply : "") + text, message.id];
      const handback = blocks.find(({ name }) => name === "SubagentHandback");
      if (handback) handedBack = asString(asObject(handback.input).message);
      stint.hasEnded = message.stop_reason === "end_turn"
        ? text !== "" || isFinished
        : text !== "" && !message.stop_reason && isFinished;
    }
  }
  const facts = { answered: [...answered].filter(Boolean), usage: [...usages.values()].reduce(addUsage, NO_USAGE) };
  return stint &&
    { ...stint, ...facts, ...handedBack !== undefined && { reply: handedBack, hasEnded: true, error: undefined } };
}
