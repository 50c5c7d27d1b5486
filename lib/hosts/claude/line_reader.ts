import { shortHash } from "../../system/hash.ts";
import { asArray, asNumber, asObject, asString, type JsonObject } from "../../system/json.ts";
import { typedCommand } from "../../turns/directives.ts";
import { cleanPrompt, isMachineWritten } from "../../turns/prompt_text.ts";
import { CHILD_TAG, findOffer } from "../../turns/tags.ts";
import type { Conversation, Position } from "../conversation.ts";
import { claudeToolWork } from "./tool_work.ts";

export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject);
}

function textOf(blocks: JsonObject[]): string {
  return blocks.filter(({ type }) => type === "text").map(({ text }) => asString(text)).join("\n");
}

/** All the tokens of one message, cached ones included. */
export function claudeTokens(message: JsonObject): number {
  const usage = asObject(message.usage);
  return asNumber(usage.input_tokens) + asNumber(usage.output_tokens) + asNumber(usage.cache_read_input_tokens) +
    asNumber(usage.cache_creation_input_tokens);
}

/** Feeds the lines of a Claude Code transcript to a conversation. */
export class ClaudeLineReader {
  readonly #conversation: Conversation;
  /** The shell keeps its folder from one call to the next. Each prompt and result says where it stands. */
  #shellFolder = "";

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  read(record: JsonObject, at: Position): void {
    if (record.isSidechain === true) return;
    if (record.promptStopEndsTurn === true) this.#conversation.withdrawPrompt();
    else if (record.type === "user") this.#readUser(record, at);
    else if (record.type === "assistant") this.#readAssistant(record);
    else if (record.type === "attachment") this.#readAttachment(asObject(record.attachment));
    else if (record.subtype === "local_command") this.#withdrawBuiltInCommand();
  }

  #readUser(record: JsonObject, at: Position): void {
    const conversation = this.#conversation;
    this.#shellFolder = asString(record.cwd);
    const blocks = blocksOf(asObject(record.message).content);
    const text = textOf(blocks).trimStart();
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const result of results) this.#readResult(result, asObject(record.toolUseResult));
    if (text.startsWith("[Request interrupted by user")) return conversation.interrupt();
    if (text.startsWith(CHILD_TAG)) conversation.facts.foreign = true;
    if (results.length > 0) return this.#readSteering(text);
    if (record.isMeta === true || record.isCompactSummary === true || blocks.length === 0) return;
    if (text.startsWith("<bash-")) return conversation.leaveTurn();
    if (text.startsWith("<local-command-std")) return this.#withdrawBuiltInCommand();
    const launcher = text.startsWith("<task-notification>") && /<tool-use-id>([^<]+)/.exec(text)?.[1];
    if (launcher) return conversation.resume(launcher);
    const author = asString(asObject(record.origin).kind) || asString(record.turnOrigin) || "human";
    if (!/^(?:human|sdk)$/.test(author) || isMachineWritten(text)) return;
    const prompt = cleanPrompt(text);
    if (typedCommand(prompt) && typedCommand(prompt)?.kind !== "use") return;
    const timestamp = asString(record.timestamp);
    conversation.learn("cwd", asString(record.cwd));
    const id = shortHash(`${asString(record.uuid) || asString(record.sessionId) + at.line} ${timestamp} ${prompt}`);
    conversation.prompt({ id, host: "claude", prompt, timestamp, line: at.line + 1, from: at });
  }

  #withdrawBuiltInCommand(): void {
    if (this.#conversation.latest?.turn.prompt.startsWith("/")) this.#conversation.withdrawPrompt();
  }

  #readSteering(text: string): void {
    const prompt = cleanPrompt(text);
    if (prompt && !isMachineWritten(prompt)) this.#conversation.steer(prompt);
  }

  #readResult(result: JsonObject, details: JsonObject): void {
    const useId = asString(result.tool_use_id);
    if (result.is_error === true) this.#conversation.latest?.fail(useId);
    if (details.isAsync === true || details.backgroundTaskId) this.#conversation.awaitBackground(useId);
  }

  #readAssistant(record: JsonObject): void {
    const message = asObject(record.message);
    if (message.model === "<synthetic>" || record.isApiErrorMessage === true) return;
    const builder = this.#conversation.respond(asString(record.timestamp));
    if (!builder) return;
    const messageId = asString(message.id) || asString(record.uuid) || `${builder.turn.toolCalls}`;
    builder.spend(messageId, claudeTokens(message));
    const blocks = blocksOf(message.content);
    const place = { cwd: this.#conversation.facts.cwd ?? "", ranIn: this.#shellFolder };
    builder.say(textOf(blocks));
    for (const block of blocks.filter(({ type }) => type === "tool_use")) {
      const [id, name] = [asString(block.id), asString(block.name)];
      const work = claudeToolWork(name, asObject(block.input), place);
      builder.use({ id, group: messageId, work });
      if (name === "Workflow") builder.turn.automated = true;
      if (/^(?:Agent|Task|Workflow|SendMessage)$/.test(name)) builder.turn.subagents.push(id);
    }
  }

  #readAttachment(attachment: JsonObject): void {
    if (attachment.type === "queued_command") {
      const text = textOf(blocksOf(attachment.prompt));
      const launcher = /^<task-notification>[^]*?<tool-use-id>([^<]+)/.exec(text)?.[1];
      if (launcher) this.#conversation.settleBackground(launcher);
      else this.#readSteering(text);
    } else if (attachment.type === "hook_additional_context") {
      const offer = findOffer([attachment.content].flat().map(asString).join("\n"));
      const turn = this.#conversation.latest?.turn;
      if (offer && turn) turn.offer ??= offer;
    }
  }
}
