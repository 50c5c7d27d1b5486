// Codex logs a tool call as the model's raw request, as an item once it has run, or both. A migrated or resumed rollout
// mixes these within one file. So every request is read, and an item corrects the request that it came from.
import { asNumber, asObject, asString, type JsonObject } from "../../system/json.ts";
import { isLooking } from "../../turns/action_kinds.ts";
import { mainOperations, type ToolCall } from "../../turns/tool_call.ts";
import type { Conversation } from "../conversation.ts";
import { type CodexCall, commandInput, directCall, itemInput, scriptCalls } from "./tool_input.ts";
import { answersIn, type Output, printedResults, processIn, readOutput } from "./tool_result.ts";

interface Request extends CodexCall {
  id: string;
  /** An item or event has told how it ended, which its output cannot better. */
  isFinal?: true;
}

export function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => asString(asObject(part).text)).join("\n") : asString(content);
}

const isShell = ({ commandLine }: ToolCall): boolean => commandLine !== undefined;

function itemResult(item: JsonObject): Output {
  const output = asString(item.aggregated_output) || asString(item.stderr) || asString(asObject(item.error).message) ||
    textOf(asObject(item.result).content);
  if (item.status === "declined") return { status: "denied", output };
  if (item.status === "in_progress") return { status: "unknown", output };
  return { status: item.status === "failed" || asNumber(item.exit_code) !== 0 ? "failed" : "ok", output };
}

/** The request at which a script ended by a refusal or a failed patch. `reported` are those whose results it printed. */
function throwerIn(requests: Request[], reported: Request[], { status, output }: Output): Request | undefined {
  const lastRun = requests.findLastIndex((request) => request.isFinal || reported.includes(request));
  const left = requests.slice(lastRun + 1);
  if (output.startsWith("apply_patch")) return left.find(({ call }) => !isShell(call) && call.operations[0]?.file);
  if (status !== "denied") return undefined;
  // Only some refusals name their command, and merely looking is seldom refused.
  return left.find(({ call }) => call.commandLine && output.includes(call.commandLine)) ??
    left.find(({ call }) => mainOperations(call).some(({ action }) => !isLooking(action)));
}

/** Turns the tool calls of one task into those of its turn. */
export class TaskCalls {
  readonly #conversation: Conversation;
  readonly #requests: Request[] = [];
  /** The requests in each script, by the id of its call and of each call that waits for it. */
  readonly #scripts = new Map<string, Request[]>();
  /** What was left running, by the name that it is polled under. */
  readonly #running = new Map<string, Request[]>();
  #latestScript: Request[] = [];
  /** Web searches logged as items, less those logged as requests. */
  #searchesAhead = 0;
  /** Requests run in parallel until a result arrives, and items while their times overlap. */
  #group = 0;
  #itemsEnd = 0;
  #itemGroup = "";
  readonly #name: string;

  /** `name` sets this task's groups apart from those of another task in the same turn. */
  constructor(conversation: Conversation, name: string) {
    this.#conversation = conversation;
    this.#name = name;
  }

  get #cwd(): string {
    return this.#conversation.facts.cwd ?? "";
  }

  #add(id: string, asked: CodexCall): Request {
    const request = { ...asked, id };
    this.#requests.push(request);
    this.#conversation.latest?.add(id, `${this.#name} ${this.#group}`, asked.call);
    return request;
  }

  readRequest(item: JsonObject): void {
    const id = asString(item.call_id) || asString(item.id);
    if (item.type === "web_search_call") {
      // The host runs a search itself, so its item may have come first.
      if (this.#searchesAhead-- > 0) return;
      this.#add(id, { call: { operations: [{ action: "Web" }] } });
      this.#conversation.settle(id, { status: "ok", output: "" });
      this.#group++;
    } else if (item.type === "local_shell_call") {
      const { command, working_directory } = asObject(item.action);
      this.#add(id, { call: commandInput(command, this.#cwd, working_directory) });
    } else if (item.type === "custom_tool_call" && item.name === "exec") {
      this.#latestScript = scriptCalls(asString(item.input), this.#cwd).map(({ parallel, ...call }, i) => {
        if (!parallel) this.#group++;
        return this.#add(`${id} ${i}`, call);
      });
      this.#scripts.set(id, this.#latestScript);
    } else if (item.type === "function_call" || item.type === "custom_tool_call") {
      const [namespace, name] = [asString(item.namespace), asString(item.name)];
      const fullName = namespace.startsWith("mcp__") ? `${namespace}__${name}` : name;
      const { polls } = this.#add(
        id,
        directCall(fullName, asString(item.arguments) || asString(item.input), this.#cwd),
      );
      if (polls?.startsWith("script")) this.#scripts.set(id, this.#running.get(polls) ?? []);
    }
  }

  readOutput(item: JsonObject): void {
    this.#group++;
    const [id, text] = [asString(item.call_id), textOf(item.output)];
    const script = this.#scripts.get(id);
    if (script) return this.#settleScript(script, readOutput(text, false));
    const request = this.#requests.findLast((request) => request.id === id);
    if (request?.questions) {
      for (const answer of answersIn(request.questions, text)) {
        this.#conversation.hear(answer);
      }
    } else if (request) this.#settle(request, readOutput(text, isShell(request.call) || Boolean(request.polls)));
  }

  #settle(request: Request, { running, ...result }: Output): void {
    const [target] = request.polls ? this.#running.get(request.polls) ?? [] : [request];
    if (!target || target.isFinal) return;
    if (running) this.#running.set(running, [target]);
    this.#conversation.settle(target.id, result);
  }

  /** A script prints what it likes, so an output is given to a command only where it can be no other's. */
  #settleScript(requests: Request[], whole: Output): void {
    if (whole.running) return void this.#running.set(whole.running, requests);
    const commands = requests.filter(({ call, polls }) => isShell(call) || polls);
    const printed = printedResults(whole.output).filter(({ output }) =>
      whole.status === "ok" || output !== whole.output
    );
    const thrower = throwerIn(requests, commands.slice(0, printed.length), whole);
    // What comes after it never ran, unless an item says so.
    const unrun = thrower ? requests.slice(requests.indexOf(thrower) + 1).filter(({ isFinal }) => !isFinal) : [];
    for (const { id } of unrun) this.#conversation.latest?.revise(id, { operations: [] });
    for (const request of requests) {
      const own = printed.length === commands.length || thrower ? printed[commands.indexOf(request)] : undefined;
      if (own) this.#settle(request, own);
      else if (whole.status !== "ok" && (requests.length === 1 || request === thrower)) this.#settle(request, whole);
      else if (whole.status === "ok" && !commands.includes(request)) this.#settle(request, whole);
      else if (commands.length === 1 && commands[0] === request) {
        this.#settle(request, { ...whole, status: "unknown", ...processIn(whole.output) });
      }
    }
  }

  /** The output of an MCP call does not say whether it is an error. This event, where there is one, does. */
  readMcpEnd(event: JsonObject): void {
    const { Ok, Err } = asObject(event.result);
    const request = this.#requests.findLast(({ id }) => id === event.call_id);
    if (!request || (Err === undefined && asObject(Ok).isError !== true)) return;
    this.#settle(request, { status: "failed", output: asString(Err) || textOf(asObject(Ok).content) });
    request.isFinal = true;
  }

  /** `event` is an `item_completed`. */
  readItem(event: JsonObject): void {
    const item = asObject(event.item);
    if (item.type === "WebSearch" && this.#searchesAhead++ < 0) return;
    const input = itemInput(item, this.#cwd);
    if (asNumber(event.started_at_ms) >= this.#itemsEnd) this.#itemGroup = `item ${asString(item.id)} ${this.#group++}`;
    this.#itemsEnd = Math.max(this.#itemsEnd, asNumber(event.completed_at_ms));
    const request = this.#requestFor(asString(item.id), input);
    const id = request?.id ?? asString(item.id);
    if (request) {
      request.isFinal = true;
      this.#conversation.latest?.revise(id, input);
    } else this.#conversation.latest?.add(id, this.#itemGroup, input);
    this.#conversation.settle(id, itemResult(item));
  }

  /** An item from a script has an id of its own, and its command may have been put together as the script ran. */
  #requestFor(id: string, { commandLine: command, operations }: ToolCall): Request | undefined {
    const isAlike = ({ call, isFinal }: Request): boolean =>
      !isFinal && (command === undefined ? call.operations[0]?.action === operations[0]?.action : isShell(call));
    const isSame = (request: Request): boolean => isAlike(request) && request.call.commandLine === command;
    return this.#requests.findLast((request) => request.id === id) ?? this.#latestScript.find(isSame) ??
      (command ? this.#requests.findLast(isSame) : undefined) ?? this.#latestScript.find(isAlike);
  }
}
