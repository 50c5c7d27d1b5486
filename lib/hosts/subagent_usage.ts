import { listFolder, statIfExists } from "../system/files.ts";
import { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "../system/json.ts";
import { readLines } from "../system/lines.ts";
import { dirname, join } from "../system/path.ts";
import type { Turn } from "../turns/turn.ts";
import { claudeTokens } from "./claude/line_reader.ts";
import { MAX_LINE_BYTES } from "./transcript.ts";

export interface Usage {
  tokens: number;
  toolCalls: number;
}

interface Message extends Usage {
  timestamp: string;
}

function* records(path: string, mustHold: RegExp): Generator<JsonObject> {
  const decoder = new TextDecoder();
  for (const { bytes } of readLines(path, 0, MAX_LINE_BYTES)) {
    const text = decoder.decode(bytes);
    if (mustHold.test(text)) yield asObject(parseJson(text));
  }
}

function filesBelow(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(join(folder, name)) : /^agent-.*\.jsonl$/.test(name) ? [join(folder, name)] : []
  );
}

function claudeMessages(path: string): Message[] {
  const messages = new Map<string, Message>();
  for (const record of records(path, /"usage"/)) {
    if (record.type !== "assistant") continue;
    const message = asObject(record.message);
    const known = messages.get(asString(message.id));
    messages.set(asString(message.id), {
      timestamp: asString(record.timestamp),
      tokens: Math.max(known?.tokens ?? 0, claudeTokens(message)),
      toolCalls: (known?.toolCalls ?? 0) +
        asArray(message.content).filter((block) => asObject(block).type === "tool_use").length,
    });
  }
  return [...messages.values()];
}

function codexMessages(path: string): Message[] {
  const messages: Message[] = [];
  let firstOwn: number | undefined;
  for (const record of records(path, /"(?:session_meta|token_usage_record|item_completed)"/)) {
    const payload = asObject(record.payload);
    // A child's rollout opens with a copy of its parent's history.
    firstOwn ??= asNumber(payload.subagent_history_start_ordinal);
    if (asNumber(record.ordinal) < firstOwn) continue;
    messages.push({
      timestamp: asString(record.timestamp),
      tokens: asNumber(asObject(payload.usage).total_tokens),
      toolCalls: /^(?:CommandExecution|FileChange|McpToolCall)$/.test(asString(asObject(payload.item).type)) ? 1 : 0,
    });
  }
  return messages;
}

/** A child's rollout is filed under the local day it began, which may be later than its parent's. */
function codexFiles(transcript: string, { subagents, timestamp }: Turn): string[] {
  const days = [-1, 0, 1].map((shift) => new Date((Date.parse(timestamp) || 0) + shift * 86_400_000).toISOString());
  const folders = days.map((day) => join(transcript, "../../../..", ...day.slice(0, 10).split("-")));
  return [...new Set([dirname(transcript), ...folders])].flatMap((folder) =>
    listFolder(folder).filter(({ name }) => subagents.some((id) => id && name.endsWith(`${id}.jsonl`)))
      .map(({ name }) => join(folder, name))
  );
}

/** What the subagents of one conversation used. Each of their files is read once at most. */
export class SubagentUsage {
  readonly #transcript: string;
  readonly #messages = new Map<string, Message[]>();

  constructor(transcript: string) {
    this.#transcript = transcript;
  }

  during(turn: Turn): Usage {
    const usage = { tokens: 0, toolCalls: 0 };
    if (turn.subagents.length === 0) return usage;
    const isClaude = turn.host === "claude";
    const files = isClaude
      ? filesBelow(join(this.#transcript.replace(/\.jsonl$/, ""), "subagents"))
      : codexFiles(this.#transcript, turn);
    for (const path of files) {
      if (!this.#messages.has(path)) {
        if (Number(statIfExists(path)?.mtime) < Date.parse(turn.timestamp)) continue;
        this.#messages.set(path, isClaude ? claudeMessages(path) : codexMessages(path));
      }
      for (const { timestamp, tokens, toolCalls } of this.#messages.get(path) ?? []) {
        if (timestamp < turn.timestamp || timestamp > turn.endedAt) continue;
        usage.tokens += tokens;
        usage.toolCalls += toolCalls;
      }
    }
    return usage;
  }
}
