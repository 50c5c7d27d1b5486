import { shortHash } from "../../system/hash.ts";
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from "../../system/json.ts";
import { cleanPrompt, isMachineWritten } from "../../turns/prompt_text.ts";
import type { Work } from "../../turns/shell/actions.ts";
import { CHILD_TAG, findOffer, type Offer } from "../../turns/tags.ts";
import type { Conversation, Position } from "../conversation.ts";
import { changeWork, codexToolWork, commandWork, scriptCalls } from "./tool_work.ts";

const FAILED_OUTPUT = /(?:exited with code|Exit code:|"exit_code":) ?[1-9]|^apply_patch verification failed/;

/** Whether this line could only open a Codex rollout. */
export function isCodexLine(record: JsonObject): boolean {
  return isObject(record.payload) || "record_type" in record || (!("type" in record) && "instructions" in record);
}

function textOf(content: unknown): string {
  return asString(content) || asArray(content).map((part) => asString(asObject(part).text)).join("\n");
}

/** The stretch between `task_started` and its end. */
interface Task {
  id: string;
  from: Position;
  prompted?: true;
  offer?: Offer;
}

/** Feeds the lines of a Codex rollout, in any of its formats, to a conversation. */
export class CodexLineReader {
  readonly #conversation: Conversation;
  #task: Task | undefined;
  #timestamp = "";
  /** Calls run in parallel until a result arrives (legacy), or while their times overlap (paginated). */
  #group = 0;
  #groupEnd = 0;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  get #cwd(): string {
    return this.#conversation.facts.cwd ?? "";
  }

  get #isPaginated(): boolean {
    return this.#conversation.facts.format === "paginated";
  }

  read(record: JsonObject, at: Position): void {
    this.#timestamp = asString(record.timestamp) || this.#timestamp;
    const payload = asObject(record.payload);
    if (record.type === "session_meta") this.#readMeta(payload);
    else if (record.type === "event_msg") this.#readEvent(payload, at);
    else if (record.type === "response_item") this.#readResponse(payload);
    else if (record.type === "token_usage_record" && this.#isPaginated) {
      this.#spend(asString(payload.response_id) || `${at.line}`, payload.usage);
    } else if (!("payload" in record)) this.#readBare(record, at);
  }

  #readMeta(meta: JsonObject): void {
    const { facts } = this.#conversation;
    if (isObject(meta.source) || /^(?:subagent|mo)$/.test(asString(meta.thread_source))) facts.foreign = true;
    if (meta.history_mode === "paginated") facts.format = "paginated";
    if (meta.originator === "codex_exec") facts.unattended = true;
    this.#conversation.learn("cwd", asString(meta.cwd));
    this.#conversation.learn("origin", asString(asObject(meta.git).repository_url).replace(/\/\/[^/]*@/, "//"));
  }

  /** The oldest rollouts have no envelope and no events, and only their header has a time. */
  #readBare(item: JsonObject, at: Position): void {
    const { facts } = this.#conversation;
    if ("instructions" in item) {
      this.#readMeta(item);
      this.#conversation.learn("began", this.#timestamp);
    }
    if (item.role !== "user") return this.#readResponse(item);
    const text = textOf(item.content);
    this.#conversation.learn("cwd", /^<environment_context>[^]*?<cwd>([^<]+)/.exec(text)?.[1] ?? "");
    this.#timestamp = facts.began ?? "";
    this.#readPrompt(text, at);
  }

  #readEvent(event: JsonObject, at: Position): void {
    switch (event.type) {
      case "task_started":
        this.#conversation.withdrawPrompt();
        this.#task = { id: asString(event.turn_id), from: at };
        return;
      case "turn_aborted":
        if (this.#task?.prompted ?? true) this.#conversation.interrupt();
        this.#task = undefined;
        return;
      case "task_complete":
        this.#task = undefined;
        return;
      case "user_message":
        return this.#isPaginated ? undefined : this.#readPrompt(asString(event.message), at);
      case "agent_message":
        return this.#conversation.respond(this.#timestamp)?.say(asString(event.message));
      case "item_completed":
        return this.#isPaginated ? this.#readItem(event, at) : undefined;
      case "token_count": {
        // The event is repeated without a new request, and then its running total is the same.
        const info = asObject(event.info);
        const total = asNumber(asObject(info.total_token_usage).total_tokens);
        return this.#isPaginated || !this.#isNewTotal(total)
          ? undefined
          : this.#spend(`${total}`, info.last_token_usage);
      }
    }
  }

  #isNewTotal(total: number): boolean {
    const { facts } = this.#conversation;
    if (total === facts.tokens) return false;
    facts.tokens = total;
    return true;
  }

  #spend(id: string, usage: unknown): void {
    this.#conversation.latest?.spend(id, asNumber(asObject(usage).total_tokens));
  }

  #readPrompt(text: string, at: Position): void {
    const [conversation, task] = [this.#conversation, this.#task];
    if (text.trimStart().startsWith(CHILD_TAG)) conversation.facts.foreign = true;
    if (isMachineWritten(text)) return;
    const prompt = cleanPrompt(text);
    if (task?.prompted) return conversation.steer(prompt);
    const id = shortHash(`${task?.id || this.#timestamp + (conversation.facts.began ? at.line : "")} ${prompt}`);
    const from = task?.from ?? at;
    conversation.prompt({ id, host: "codex", prompt, timestamp: this.#timestamp, line: at.line + 1, from });
    if (task) task.prompted = true;
    if (task?.offer && conversation.latest) conversation.latest.turn.offer = task.offer;
  }

  #readOffer(context: string): void {
    const offer = findOffer(context);
    const holder = this.#task && !this.#task.prompted ? this.#task : this.#conversation.latest?.turn;
    if (offer && holder) holder.offer ??= offer;
  }

  #readResponse(item: JsonObject): void {
    const [type, name, id] = [asString(item.type), asString(item.name), asString(item.call_id)];
    if (type === "message" && item.role === "developer") return this.#readOffer(textOf(item.content));
    // Paginated rollouts log each call again as an item, but only here with a subagent's type.
    if (this.#isPaginated && name !== "spawn_agent") return;
    if (type === "message" && item.role === "assistant") {
      this.#conversation.respond(this.#timestamp)?.say(textOf(item.content));
    } else if (type.endsWith("_call_output")) {
      this.#group++;
      if (FAILED_OUTPUT.test(textOf(item.output).slice(0, 300))) this.#conversation.latest?.fail(id);
    } else if (type === "web_search_call") {
      this.#use(id, [{ action: "Web" }]);
      this.#group++;
    } else if (type === "local_shell_call") {
      const { command, working_directory } = asObject(item.action);
      this.#use(id, commandWork(command, this.#cwd, working_directory));
    } else if (type === "custom_tool_call" && name === "exec") {
      for (const { work, parallel } of scriptCalls(asString(item.input), this.#cwd)) {
        if (!parallel) this.#group++;
        this.#use(id, work);
      }
    } else if (type === "function_call" || type === "custom_tool_call") {
      const namespace = asString(item.namespace);
      const fullName = namespace.startsWith("mcp__") ? `${namespace}__${name}` : name;
      if (this.#isPaginated && this.#groupEnd !== -1) [this.#group, this.#groupEnd] = [this.#group + 1, -1];
      this.#use(id, codexToolWork(fullName, asString(item.arguments) || asString(item.input), this.#cwd));
    }
  }

  #readItem(event: JsonObject, at: Position): void {
    const item = asObject(event.item);
    if (item.type === "UserMessage") return this.#readPrompt(textOf(item.content), at);
    if (item.type === "AgentMessage") return this.#conversation.respond(this.#timestamp)?.say(textOf(item.content));
    if (item.type === "SubAgentActivity" && item.kind === "started") {
      this.#conversation.latest?.turn.subagents.push(asString(item.agent_thread_id));
    }
    const work = this.#itemWork(item);
    if (!work) return;
    if (asNumber(event.started_at_ms) >= this.#groupEnd) this.#group++;
    this.#groupEnd = Math.max(this.#groupEnd, asNumber(event.completed_at_ms));
    const id = asString(item.id);
    this.#use(id, work);
    if (item.status === "failed" || asNumber(item.exit_code) !== 0) this.#conversation.latest?.fail(id);
  }

  #itemWork(item: JsonObject): Work[] | undefined {
    switch (item.type) {
      case "CommandExecution":
        return item.source === "user_shell" ? undefined : commandWork(item.command, this.#cwd, item.cwd);
      case "FileChange": {
        const changes = asObject(item.changes);
        const [file = ""] = Object.keys(changes);
        return changeWork(asString(asObject(changes[file]).type), file);
      }
      case "McpToolCall":
        return [{ action: `${asString(item.server)}.${asString(item.tool)}` }];
      case "WebSearch":
        return [{ action: "Web" }];
      case "CollabAgentToolCall":
        return [];
      default:
        return undefined;
    }
  }

  #use(id: string, work: Work[]): void {
    this.#conversation.respond(this.#timestamp)?.use({ id, group: `${this.#group}`, work });
  }
}
