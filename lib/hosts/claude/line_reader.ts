import { shortHash } from "../../system/hash.ts";
import { asArray, asNumber, asObject, asString, type JsonObject } from "../../system/json.ts";
import { cleanPrompt, isHostNote, isMachineWritten, turnId } from "../../turns/prompt_text.ts";
import { CHILD_TAG, findOffer } from "../../turns/tags.ts";
import { type Conversation, isInside, type Position } from "../conversation.ts";
import { claudeCall } from "./tool_input.ts";
import { backgroundTask, notifiedResult, remarksIn, toolResult } from "./tool_result.ts";

/** A prompt of this length with headings is a document, and was not typed on the spot. */
const DOCUMENT_LENGTH = 500;

export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject);
}

function textOf(blocks: JsonObject[]): string {
  return blocks.filter(({ type }) => type === "text").map(({ text }) => asString(text)).join("\n");
}

/** All the tokens of one message, cached ones included. */
function tokensOf(message: JsonObject): number {
  const usage = asObject(message.usage);
  return asNumber(usage.input_tokens) + asNumber(usage.output_tokens) + asNumber(usage.cache_read_input_tokens) +
    asNumber(usage.cache_creation_input_tokens);
}

/**
 * Whether a prompt was sent with nobody at the keyboard. `claude -p` says so. Apps that people type in use the SDK too,
 * and older clients say nothing, so there it takes a document that opens the conversation with no one to ask.
 */
function isHeadless(record: JsonObject, prompt: string): boolean {
  if (asObject(record.origin).kind === "human") return false;
  const entry = asString(record.entrypoint);
  if (entry === "sdk-cli" || (!entry && record.turnOrigin === "sdk")) return true;
  return (entry ? entry.startsWith("sdk") : record.permissionMode === "bypassPermissions") && !record.parentUuid &&
    prompt.length >= DOCUMENT_LENGTH && /^#{1,3} /m.test(prompt);
}

/** Feeds the lines of a Claude Code transcript to a conversation. */
export class ClaudeLineReader {
  readonly #conversation: Conversation;
  /** The shell keeps its folder from one call to the next. Each prompt and result says where it stands. */
  #shellFolder = "";
  /** The use that started each background task. */
  readonly #launchers = new Map<string, string>();
  /** Whether lines name their parents, so that a prompt without one starts the conversation afresh. */
  #isChained = false;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  read(record: JsonObject, at: Position): void {
    if (record.isSidechain === true) return;
    if (record.gitBranch) this.#conversation.position.branch = asString(record.gitBranch);
    if (record.promptStopEndsTurn === true) this.#conversation.withdrawPrompt();
    else if (record.type === "user") this.#readUser(record, at);
    else if (record.type === "assistant") this.#readAssistant(record);
    else if (record.type === "attachment") this.#readAttachment(asObject(record.attachment));
    else if (record.subtype === "local_command") this.#withdrawBuiltInCommand();
    this.#isChained ||= Boolean(record.parentUuid);
  }

  #readUser(record: JsonObject, at: Position): void {
    const conversation = this.#conversation;
    this.#shellFolder = asString(record.cwd);
    const blocks = blocksOf(asObject(record.message).content);
    const text = textOf(blocks).trimStart();
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const result of results) this.#readResult(result, record);
    if (text.startsWith("[Request interrupted by user")) return conversation.interrupt();
    if (text.startsWith(CHILD_TAG)) conversation.facts.foreign = true;
    if (results.length > 0) return conversation.steer(text);
    const launcher = this.#readReport(text);
    if (launcher) return conversation.resume(launcher);
    if (record.isMeta === true || record.isCompactSummary === true || blocks.length === 0) return;
    if (text.startsWith("<bash-input>")) {
      conversation.ranByHand.push({ line: text.replace(/<\/?bash-input>/g, ""), time: asString(record.timestamp) });
    }
    if (text.startsWith("<bash-")) return conversation.leaveTurn();
    if (text.startsWith("<local-command-std")) return this.#withdrawBuiltInCommand();
    if (!isHostNote(text)) this.#readPrompt(text, record, at);
  }

  #readPrompt(text: string, record: JsonObject, at: Position): void {
    const conversation = this.#conversation;
    const automated = isMachineWritten(text);
    const author = asString(asObject(record.origin).kind) || asString(record.turnOrigin) || "human";
    if (!automated && !/^(?:human|sdk)$/.test(author)) return;
    const timestamp = asString(record.timestamp);
    const id = turnId(`${asString(record.uuid) || asString(record.sessionId) + at.line} ${timestamp}`, text);
    const isRoot = record.parentUuid === null && (this.#isChained || !conversation.facts.trail);
    conversation.mark(id, isRoot ? "root" : record.parentUuid ? shortHash(asString(record.parentUuid)) : "");
    const prompt = cleanPrompt(text);
    // The logged folder follows the model's `cd`, which does not move the conversation.
    if (!isInside(conversation.facts.cwd ?? "", this.#shellFolder)) conversation.moveTo(this.#shellFolder);
    conversation.prompt({
      id,
      host: "claude",
      prompt,
      timestamp,
      line: at.line + 1,
      ...(automated && { automated }),
      ...(isHeadless(record, prompt) && { headless: true }),
    }, at);
  }

  #withdrawBuiltInCommand(): void {
    if (this.#conversation.latest?.turn.prompt.startsWith("/")) this.#conversation.withdrawPrompt();
  }

  #readResult(result: JsonObject, record: JsonObject): void {
    const [useId, text] = [asString(result.tool_use_id), textOf(blocksOf(result.content))];
    this.#conversation.settle(useId, toolResult(text, result.is_error === true, record));
    for (const remark of remarksIn(text, record)) this.#conversation.hear(remark);
    const task = backgroundTask(text, record);
    if (task === undefined) return;
    this.#launchers.set(task, useId);
    this.#conversation.awaitBackground(useId);
  }

  /** If this is the report of a background task, notes its end and gives the use that started it. */
  #readReport(text: string): string | undefined {
    const agent = /^(?:Another Claude session[^<]{0,200})?<agent-message from="([^"]+)"/.exec(text)?.[1];
    if (!agent && !text.startsWith("<task-notification>")) return undefined;
    const task = agent ?? /<task-id>([^<]+)/.exec(text)?.[1];
    const launcher = (task && this.#launchers.get(task)) || /<tool-use-id>([^<]+)/.exec(text)?.[1];
    if (launcher) this.#conversation.settle(launcher, agent ? { status: "ok", output: "" } : notifiedResult(text));
    return launcher;
  }

  #readAssistant(record: JsonObject): void {
    const message = asObject(record.message);
    if (message.model === "<synthetic>" || record.isApiErrorMessage === true) return;
    const builder = this.#conversation.respond(asString(record.timestamp));
    if (!builder) return;
    const messageId = asString(message.id) || asString(record.uuid) || `${++builder.turn.modelCalls}`;
    builder.spend(messageId, tokensOf(message));
    const blocks = blocksOf(message.content);
    const place = { cwd: builder.turn.cwd ?? "", ranIn: this.#shellFolder };
    builder.say(textOf(blocks));
    for (const block of blocks.filter(({ type }) => type === "tool_use")) {
      const [id, name] = [asString(block.id), asString(block.name)];
      builder.add(id, messageId, claudeCall(name, asObject(block.input), place));
      if (name === "Workflow") builder.turn.automated = true;
      if (/^(?:Agent|Task|Workflow|SendMessage)$/.test(name)) builder.turn.subagents.push(id);
    }
  }

  #readAttachment(attachment: JsonObject): void {
    if (attachment.type === "queued_command") {
      const text = textOf(blocksOf(attachment.prompt));
      if (!this.#readReport(text)) this.#conversation.steer(text);
    } else if (attachment.type === "hook_additional_context") {
      const context = [attachment.content].flat().map(asString).join("\n");
      this.#conversation.readBriefing(context);
      const offer = findOffer(context);
      if (offer) this.#conversation.latest?.offer(offer);
    }
  }
}
