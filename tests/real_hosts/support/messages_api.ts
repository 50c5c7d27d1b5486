// As much of Anthropic's Messages API as Claude Code needs. Every reply costs 100 tokens in and 20 out.
import { resolve } from "node:path";
import { type Message, ModelRequest, type ToolCall } from "./script.ts";
import { type Api, eventStream, newId } from "./server.ts";

const USAGE = { input_tokens: 100, output_tokens: 20, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const blocksOf = (content = []) => typeof content === "string" ? [{ type: "text", text: content }] : content;

const textOf = (content) => blocksOf(content).map(({ text = "" }) => text).join("\n");

function toMessage(role: string, block): Message {
  if (block.type === "tool_use") return { role: "call", text: `${block.name} ${JSON.stringify(block.input)}` };
  if (block.type === "tool_result") return { role: "result", text: textOf(block.content) };
  const text = block.text ?? "";
  if (role === "assistant") return { role, text };
  return { role: role === "user" && !text.startsWith("<system-reminder>") ? "user" : "context", text };
}

function toToolUse(call: ToolCall, { tools }: ModelRequest, project: string) {
  if ("tool" in call) return { name: call.tool, input: call.input };
  if ("read" in call) return { name: "Read", input: { file_path: resolve(project, call.read) } };
  if ("write" in call) {
    return { name: "Write", input: { file_path: resolve(project, call.write), content: call.content } };
  }
  return { name: tools.includes("PowerShell") ? "PowerShell" : "Bash", input: { command: call.shell } };
}

function blockEvents(block, index: number) {
  const [content_block, delta] = block.type === "text"
    ? [{ ...block, text: "" }, { type: "text_delta", text: block.text }]
    : [{ ...block, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

export const MESSAGES_API: Api = {
  path: "/v1/messages",

  parse(body) {
    const messages = [{ role: "system", content: body.system }, ...body.messages]
      .flatMap(({ role, content }) => blocksOf(content).map((block) => toMessage(role, block)));
    return new ModelRequest(body.model, messages, (body.tools ?? []).map(({ name }) => name), body);
  },

  respond({ text, calls = [], error, model }, request, project) {
    if (error) {
      const { status, headers, type = ERROR_TYPES[status] ?? "api_error", message = `Scripted ${status}` } = error;
      return Response.json({ type: "error", error: { type, message } }, { status, headers });
    }
    const content = [
      ...text === undefined ? [] : [{ type: "text", text }],
      ...calls.map((call) => ({ type: "tool_use", id: newId("toolu"), ...toToolUse(call, request, project) })),
    ];
    const end = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
    const head = { id: newId("msg"), type: "message", role: "assistant", model: model ?? request.model, usage: USAGE };
    if (!request.body.stream) return Response.json({ ...head, content, ...end });
    return eventStream([
      { type: "message_start", message: { ...head, content: [], stop_reason: null } },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: end, usage: USAGE },
      { type: "message_stop" },
    ]);
  },
};
