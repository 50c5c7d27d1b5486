// The files that Claude Code keeps on a conversation's subagents: `SESSION/subagents/agent-ID.jsonl` and `.meta.json`.
import { exists, listFolder, readJsonObject, statIfExists } from "../../system/files.ts";
import { claudeHome } from "../../system/home.ts";
import { asObject, asString, type JsonObject } from "../../system/json.ts";
import { basename, join } from "../../system/path.ts";
import { surroundings } from "../../system/surroundings.ts";
import type { Subagent, SubagentReply, Subagents } from "../host.ts";
import { addUsage, NO_USAGE, type Usage } from "../launch.ts";
import { recordsIn } from "../records.ts";
import { apiUsage } from "./launch/events.ts";
import { blocksOf } from "./line_reader.ts";

/** Claude Code marks an agent as finished, and tells the conversation, before the agent's last lines are on disk. */
const FLUSH_MS = 1500;

/** Some file systems keep times to two seconds. */
const CLOCK_STEP_MS = 2000;

const AGENT_FILE = /^agent-(.+)\.jsonl$/;

const blocksIn = ({ message }: JsonObject): JsonObject[] => blocksOf(asObject(message).content);

function textIn(record: JsonObject): string {
  return blocksIn(record).filter(({ type }) => type === "text").map(({ text }) => asString(text)).join("");
}

function isSpokenTo(record: JsonObject): boolean {
  return record.type === "user" ? textIn(record) !== "" : asObject(record.attachment).type === "queued_command";
}

/** Follows what a subagent does, line by line. */
class WorkReader {
  /** By id, since each of a message's blocks has a line of its own. */
  readonly messages = new Map<unknown, { timestamp: string; text: string; usage: Usage; toolCalls: number }>();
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
    const result = blocksIn(record).find(({ tool_use_id }) => tool_use_id === this.#handback?.id);
    if (result && this.#handback) this.#handback.delivered = result.is_error !== true;
  }

  #readAssistant(record: JsonObject): void {
    const { id, model, usage, stop_reason } = asObject(record.message);
    if (model === "<synthetic>") return;
    const known = this.messages.get(id);
    const text = (known?.text ?? "") + textIn(record);
    const calls = blocksIn(record).filter(({ type }) => type === "tool_use");
    this.messages.set(id, {
      timestamp: asString(record.timestamp),
      text,
      usage: usage ? apiUsage(usage) : known?.usage ?? NO_USAGE,
      toolCalls: (known?.toolCalls ?? 0) + calls.length,
    });
    if (model) this.#answered.add(asString(model));
    this.#resolved ??= asString(record.requestedModel) || undefined;
    this.#end = stop_reason === "end_turn" && text ? { error: undefined } : undefined;
    const call = calls.find(({ name }) => name === "SubagentHandback");
    if (call) this.#handback = { id: call.id, text: asString(asObject(call.input).message), delivered: false };
  }

  /** `finishedFor` is the milliseconds since the host marked the agent as finished, if it has. */
  reply(finishedFor: number | undefined): SubagentReply {
    const messages = [...this.messages.values()];
    const hasEnded = this.#end !== undefined || this.#handback?.delivered === true || (finishedFor ?? 0) > FLUSH_MS;
    return {
      text: this.#handback?.text ?? messages.findLast(({ text }) => text)?.text ?? "",
      hasEnded,
      isEnding: !hasEnded && finishedFor !== undefined,
      error: this.#handback?.delivered ? undefined : this.#end?.error,
      resolved: this.#resolved,
      answered: [...this.#answered],
      usage: messages.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
    };
  }
}

const modifiedAt = (path: string): number => Number(statIfExists(path)?.mtime);

function subagentAt(path: string): Subagent {
  const metaPath = path.replace(/\.jsonl$/, ".meta.json");
  const meta = (): JsonObject => readJsonObject(metaPath);
  return {
    id: basename(path).replace(AGENT_FILE, "$1"),
    type: () => asString(meta().agentType),
    wasStartedWith(text) {
      for (const record of recordsIn(path)) {
        if (record.type === "assistant") break;
        if (record.type === "user" && textIn(record).includes(text)) return true;
      }
      return false;
    },
    replySince(since) {
      const finishedFor = meta().finished === true ? surroundings.now() - modifiedAt(metaPath) : undefined;
      let reader: WorkReader | undefined;
      for (const record of recordsIn(path)) {
        if (!reader && asString(record.timestamp) >= since && isSpokenTo(record)) reader = new WorkReader();
        reader?.read(record);
      }
      return reader?.reply(finishedFor);
    },
  };
}

function filesBelow(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(join(folder, name)) : AGENT_FILE.test(name) ? [join(folder, name)] : []
  );
}

/** Where a conversation's files may be, without their ending. A project's folder is a lossy spelling of its path. */
function sessionPaths(session: string): string[] {
  const projects = join(claudeHome(), "projects");
  return /^[\w-]+$/.test(session) ? listFolder(projects).map(({ name }) => join(projects, name, session)) : [];
}

export const CLAUDE_SUBAGENTS: Subagents = {
  filesOf: (transcript) => filesBelow(join(transcript.replace(/\.jsonl$/, ""), "subagents")),
  *ownRecords(path) {
    let line = 0;
    for (const record of recordsIn(path)) yield [line++, { ...record, isSidechain: false }];
  },
  usageIn(path) {
    const reader = new WorkReader();
    for (const record of recordsIn(path, /"usage"/)) reader.read(record);
    return [...reader.messages.values()]
      .map(({ timestamp, usage, toolCalls }) => ({ timestamp, tokens: usage.input + usage.output, toolCalls }));
  },
  activeIn: (session, since) =>
    sessionPaths(session).flatMap((path) => filesBelow(join(path, "subagents")))
      .map((path) => ({ path, modified: modifiedAt(path) }))
      .filter(({ modified }) => modified >= Date.parse(since) - CLOCK_STEP_MS)
      .sort((a, b) => b.modified - a.modified).map(({ path }) => subagentAt(path)),
  parentTranscript: (session) => sessionPaths(session).map((path) => `${path}.jsonl`).find(exists),
};
