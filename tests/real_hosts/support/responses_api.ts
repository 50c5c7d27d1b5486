// As much of OpenAI's Responses API as Codex needs. Every reply costs 100 tokens in, 40 of them cached, and 20 out.
import { resolve } from "node:path";
import { type Message, ModelRequest, type ToolCall } from "./script.ts";
import { type Api, eventStream, newId } from "./server.ts";

const USAGE = {
  input_tokens: 100,
  input_tokens_details: { cached_tokens: 40 },
  output_tokens: 20,
  output_tokens_details: { reasoning_tokens: 5 },
  total_tokens: 120,
};

const ADDED_BY_CODEX = /^(?:# AGENTS\.md|<(?:environment_context|skill|turn_aborted)>)/;

const textOf = (content) => typeof content === "string" ? content : content.map(({ text = "" }) => text).join("\n");

function toMessages(item): Message[] {
  if (item.type?.endsWith("_call")) return [{ role: "call", text: `${item.name} ${item.input ?? item.arguments}` }];
  if (item.type?.endsWith("_output")) return [{ role: "result", text: textOf(item.output ?? "") }];
  if (!item.content) return [];
  const text = textOf(item.content);
  if (item.role === "assistant") return [{ role: "assistant", text }];
  const asked = item.type === "agent_message" || (item.role === "user" && !ADDED_BY_CODEX.test(text));
  return [{ role: asked ? "user" : "context", text }];
}

/** In code mode the model calls only `exec`, whose description declares the tools that its JavaScript may use. */
function toolNames(tools = []): string[] {
  return tools.flatMap((tool) => {
    if (tool.tools) return toolNames(tool.tools);
    const nested = tool.name === "exec" ? [...tool.description.matchAll(/declare const tools: \{ (\w+)\(/g)] : [];
    return [tool.name ?? tool.type, ...nested.map(([, name]) => name)];
  });
}

function toOwnTool(call: ToolCall, project: string) {
  if ("tool" in call) return call;
  if ("shell" in call) return { tool: "exec_command", input: { cmd: call.shell } };
  if ("read" in call) return { tool: "exec_command", input: { cmd: `cat '${resolve(project, call.read)}'` } };
  const lines = call.content.replace(/\n$/, "").split("\n").map((line) => `+${line}\n`).join("");
  const input = `*** Begin Patch\n*** Add File: ${resolve(project, call.write)}\n${lines}*** End Patch`;
  return { tool: "apply_patch", input };
}

function toItem({ tool: name, input, namespace = undefined }) {
  const call = { call_id: newId("call"), name, namespace };
  if (typeof input === "string") return { type: "custom_tool_call", id: newId("ctc"), ...call, input };
  return { type: "function_call", id: newId("fc"), ...call, arguments: JSON.stringify(input) };
}

function callItems(calls: ToolCall[], { tools }: ModelRequest, project: string) {
  const nested = tools.includes("exec") ? calls.filter((call) => !("tool" in call)) : [];
  const items = calls.filter((call) => !nested.includes(call)).map((call) => toItem(toOwnTool(call, project)));
  if (nested.length === 0) return items;
  const started = nested.map((call) => toOwnTool(call, project))
    .map(({ tool, input }) => `tools.${tool}(${JSON.stringify(input)})`);
  const input = `for (const result of await Promise.all([${started.join(", ")}])) text(result.output ?? result);`;
  return [toItem({ tool: "exec", input }), ...items];
}

export const RESPONSES_API: Api = {
  path: "/v1/responses",

  parse(body) {
    const messages = [{ content: body.instructions }, ...body.input].flatMap(toMessages);
    const tools = [body, ...body.input].flatMap(({ tools }) => toolNames(tools));
    return new ModelRequest(body.model, messages, tools, body);
  },

  respond({ text, calls = [], error, model }, request, project) {
    if (error) {
      const { status, headers, type, message = `Scripted ${status}` } = error;
      return Response.json({ error: { type, code: type, message } }, { status, headers });
    }
    const phase = calls.length > 0 ? "commentary" : "final_answer";
    const content = [{ type: "output_text", text }];
    const items = [
      ...text === undefined ? [] : [{ type: "message", id: newId("msg"), role: "assistant", phase, content }],
      ...callItems(calls, request, project),
    ];
    const response = { id: newId("resp"), model: model ?? request.model };
    return eventStream([
      { type: "response.created", response },
      ...items.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
      { type: "response.completed", response: { ...response, usage: USAGE } },
    ], model ? { "openai-model": model } : {});
  },
};
