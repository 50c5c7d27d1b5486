import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from "../../system/json.ts";
import { cleanPrompt, isHostNote, isMachineWritten, turnId } from "../../turns/prompt_text.ts";
import { CHILD_TAG, findOffer, type FoundOffer } from "../../turns/tags.ts";
import type { TurnBuilder } from "../../turns/turn_builder.ts";
import type { Conversation, Position } from "../conversation.ts";
import { TaskCalls, textOf } from "./calls.ts";
import { leftBehind } from "./rollout_files.ts";
import { isToolItem } from "./tool_input.ts";

/** What Codex itself tells the model in the person's role. */
const IN_USER_ROLE = /^(?:<environment_context>|Warning: |Another language model started to solve)/;

/** Whether this line could only open a Codex rollout. */
export function isCodexLine(record: JsonObject): boolean {
  return isObject(record.payload) || "record_type" in record || (!("type" in record) && "instructions" in record);
}

/** The stretch between `task_started` and its end. */
interface Task {
  id: string;
  from: Position;
  prompted?: true;
  /** It has made a call. Until then, what the model says without a prompt is the summary of a compaction. */
  working?: true;
  offer?: FoundOffer;
}

interface Message {
  text: string;
  timestamp: string;
  at: Position;
}

/** Feeds the lines of a Codex rollout, in any of its formats or a mix of them, to a conversation. */
export class CodexLineReader {
  readonly #conversation: Conversation;
  #task: Task | undefined;
  /** The last task's id. An item may come after the end of its task, or even during a later one. */
  #taskId = "";
  #calls: TaskCalls;
  #timestamp = "";
  /** Messages in the person's role that no event has confirmed. They count if the model answers before one does. */
  #unconfirmed: Message[] = [];
  /** An event has given the prompt that the model is answering, so the raw messages beside it add nothing. */
  #isConfirmed = false;
  /** The model has been sent something since it last spoke, so its next words are a new call. */
  #isAsked = true;
  /** The last response's tokens have come in a record, and the count that follows only repeats them. */
  #hasUsage = false;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
    this.#calls = new TaskCalls(conversation, "");
  }

  read(record: JsonObject, at: Position): void {
    this.#timestamp = asString(record.timestamp) || this.#timestamp;
    const payload = asObject(record.payload);
    if (record.type === "session_meta") this.#readMeta(payload);
    else if (record.type === "turn_context") this.#conversation.moveTo(asString(payload.cwd));
    else if (record.type === "event_msg") this.#readEvent(payload, at);
    else if (record.type === "response_item") this.#readResponse(payload, at);
    else if (record.type === "token_usage_record") {
      this.#hasUsage = true;
      this.#spend(asString(payload.response_id) || `${at.line}`, payload.usage);
    } else if (!("payload" in record)) this.#readBare(record, at);
  }

  #readMeta(meta: JsonObject): void {
    const { facts } = this.#conversation;
    if (isObject(meta.source) || /^(?:subagent|mo)$/.test(asString(meta.thread_source))) facts.foreign = true;
    if (meta.originator === "codex_exec") facts.unattended = true;
    this.#conversation.leftBehind.push(...leftBehind(this.#conversation.path, meta));
    const origin = asString(asObject(meta.git).repository_url).replace(/\/\/[^/]*@/, "//");
    this.#conversation.moveTo(asString(meta.cwd), origin);
    this.#conversation.position.branch = asString(asObject(meta.git).branch);
  }

  /** The oldest rollouts have no envelope and no events, and only their header has a time. */
  #readBare(item: JsonObject, at: Position): void {
    const { facts } = this.#conversation;
    if ("instructions" in item) {
      this.#readMeta(item);
      facts.began ??= this.#timestamp.slice(0, 40);
    }
    this.#timestamp = facts.began ?? "";
    this.#readResponse(item, at);
  }

  #readEvent(event: JsonObject, at: Position): void {
    switch (event.type) {
      case "task_started":
        this.#conversation.withdrawPrompt();
        this.#endTask();
        this.#taskId = asString(event.turn_id);
        this.#task = { id: this.#taskId, from: at };
        this.#calls = new TaskCalls(this.#conversation, `${at.line}`);
        return;
      case "turn_aborted":
        if (this.#task?.prompted ?? true) this.#conversation.interrupt();
        return this.#endTask();
      case "task_complete":
        return this.#endTask();
      case "thread_rolled_back":
        return this.#conversation.rewind(asNumber(event.num_turns));
      case "user_message":
        return this.#confirm(asString(event.message), at);
      case "agent_message":
        return this.#say(asString(event.message));
      case "item_completed":
        return this.#readItem(event, at);
      case "mcp_tool_call_end":
        return this.#calls.readMcpEnd(event);
      case "token_count":
        return this.#readTokenCount(asObject(event.info));
    }
  }

  #endTask(): void {
    this.#task = undefined;
    this.#unconfirmed = [];
    this.#isConfirmed = false;
  }

  #readTokenCount(info: JsonObject): void {
    const { facts } = this.#conversation;
    // The event is repeated without a new request, and then its running total is the same.
    const total = asNumber(asObject(info.total_token_usage).total_tokens);
    if (total === 0 || total === facts.tokens) return;
    facts.tokens = total;
    if (!this.#hasUsage) this.#spend(`${total}`, info.last_token_usage);
    this.#hasUsage = false;
  }

  get #isIdle(): boolean {
    return this.#task !== undefined && !this.#task.prompted && !this.#task.working;
  }

  #spend(id: string, usage: unknown): void {
    if (!this.#isIdle) this.#conversation.latest?.spend(id, asNumber(asObject(usage).total_tokens));
  }

  #confirm(text: string, at: Position): void {
    // A rollout that holds both formats may confirm one message twice.
    const isRepeat = this.#task?.prompted && this.#isConfirmed && this.#isAsked &&
      this.#conversation.latest?.turn.prompt === cleanPrompt(text);
    this.#unconfirmed = [];
    this.#isConfirmed = true;
    if (!isRepeat) this.#readPrompt({ text, timestamp: this.#timestamp, at });
  }

  #readPrompt({ text, timestamp, at }: Message): void {
    const [conversation, task] = [this.#conversation, this.#task];
    if (text.trimStart().startsWith(CHILD_TAG)) conversation.facts.foreign = true;
    if (isHostNote(text)) return;
    this.#isAsked = true;
    if (task?.prompted) {
      conversation.mark("");
      return conversation.steer(text);
    }
    const id = turnId(task?.id || timestamp + (conversation.facts.began ? at.line : ""), text);
    conversation.mark(id);
    conversation.prompt({
      id,
      host: "codex",
      prompt: cleanPrompt(text),
      timestamp,
      line: at.line + 1,
      ...(isMachineWritten(text) && { automated: true }),
      ...(conversation.facts.unattended && { headless: true }),
    }, task?.from ?? at);
    if (task) task.prompted = true;
    if (task?.offer) conversation.latest?.offer(task.offer);
  }

  /** The turn that the model's output on this line belongs to. */
  #respond(isCall: boolean): TurnBuilder | undefined {
    for (const message of this.#unconfirmed.splice(0)) this.#readPrompt(message);
    if (!this.#task) this.#isConfirmed = false;
    else if (isCall) this.#task.working = true;
    const builder = this.#isIdle ? undefined : this.#conversation.respond(this.#timestamp);
    if (builder && this.#isAsked) builder.turn.modelCalls++;
    this.#isAsked = false;
    return builder;
  }

  #say(text: string): void {
    this.#respond(false)?.say(text);
  }

  #readUserMessage(content: unknown, at: Position): void {
    const text = textOf(content);
    const cwd = /^<environment_context>[^]*?<cwd>([^<]+)<\/cwd>/.exec(text)?.[1];
    if (cwd) this.#conversation.moveTo(cwd);
    if (text.trimStart().startsWith(CHILD_TAG)) this.#conversation.facts.foreign = true;
    const isContext = [asString(asObject(asArray(content)[0]).text), text].some(isMachineWritten) &&
      !asArray(content).some((part) => asObject(part).type === "input_image");
    if (this.#isConfirmed || isContext || IN_USER_ROLE.test(text)) return;
    this.#unconfirmed.push({ text, timestamp: this.#timestamp, at });
  }

  #readContext(context: string): void {
    this.#conversation.readBriefing(context);
    const offer = findOffer(context);
    if (!offer) return;
    if (!this.#task) { for (const message of this.#unconfirmed.splice(0)) this.#readPrompt(message); }
    if (this.#task && !this.#task.prompted) this.#task.offer ??= offer;
    else this.#conversation.latest?.offer(offer);
  }

  #readResponse(item: JsonObject, at: Position): void {
    const type = asString(item.type);
    if (item.role === "user") this.#readUserMessage(item.content, at);
    else if (item.role === "developer") this.#readContext(textOf(item.content));
    else if (item.role === "assistant") this.#say(textOf(item.content));
    else if (type.endsWith("_call") && this.#respond(true)) this.#calls.readRequest(item);
    else if (type.endsWith("_output")) {
      this.#isAsked = true;
      this.#calls.readOutput(item);
    }
  }

  #readItem(event: JsonObject, at: Position): void {
    const item = asObject(event.item);
    if (item.type === "UserMessage") this.#confirm(textOf(item.content), at);
    else if (item.type === "AgentMessage") this.#say(textOf(item.content));
    else if (item.source === "user_shell") {
      this.#conversation.ranByHand.push({ line: asString(asArray(item.command).at(-1)), time: this.#timestamp });
    } else if (item.type === "SubAgentActivity" && item.kind === "started") {
      this.#conversation.latest?.turn.subagents.push(asString(item.agent_thread_id));
    } else if (isToolItem(item) && (!this.#taskId || (event.turn_id ?? this.#taskId) === this.#taskId)) {
      // An item is the end of a call, and no new request to the model.
      const wasAsked = this.#isAsked;
      this.#isAsked = false;
      if (this.#respond(true)) this.#calls.readItem(event);
      this.#isAsked = wasAsked;
    }
  }
}
