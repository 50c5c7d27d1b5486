// The program behind fake_host.ts. It prints the events of `claude -p` or `codex exec`, as far as mo reads them.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

const [host, folder, ...args] = Deno.args;
const { id, script, agents } = JSON.parse(Deno.readTextFileSync(join(folder, "script.json")));

const flag = (name) => args.find((arg) => arg.startsWith(`--${name}=`))?.slice(name.length + 3);
const emit = (event) => console.log(JSON.stringify(event));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function quit(message, code = 1) {
  (code === 0 ? console.log : console.error)(message);
  Deno.exit(code);
}

/** Calls may overlap, so each claims its place in a list by creating a file. */
function claim(rule) {
  for (let place = 0;; place++) {
    try {
      Deno.writeTextFileSync(join(folder, `${id}-${rule}-${place}`), "", { createNew: true });
      return place;
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

function replyTo(prompt) {
  const rule = Object.keys(script).findIndex((piece) => prompt.includes(piece));
  const replies = [Object.values(script)[rule] ?? "OK."].flat();
  const reply = replies[Math.min(claim(rule), replies.length - 1)];
  return typeof reply === "string" ? { text: reply } : reply;
}

const CLAUDE = {
  start: (session, model) => emit({ type: "system", subtype: "init", session_id: session, model }),
  model: (name = "opus") => /^(?:haiku|sonnet|opus|fable)$/.test(name) ? `claude-${name}-5` : name,
  command: (command) =>
    emit({ type: "assistant", message: { content: [{ type: "tool_use", name: "Bash", input: { command } }] } }),
  unknownSession: "No conversation found with session ID",
  finish({ text, fail, deny, model, costUSD }, resolved) {
    const result = { type: "result", subtype: "success", is_error: false, num_turns: 1, result: text };
    const status = { "not-logged-in": 401, "rate-limit": 429, "overloaded": 529 }[fail];
    if (status) return emit({ ...result, is_error: true, api_error_status: status, result: `API Error: ${status}` });
    if (fail) return emit({ ...result, num_turns: 0, result: "UserPromptSubmit operation blocked by hook" });
    model ??= resolved;
    emit({ type: "assistant", message: { id: "msg", model, content: [{ type: "text", text }] } });
    emit({
      ...result,
      model_usage_since_last_result: { [model]: { inputTokens: 100, outputTokens: 20, costUSD } },
      permission_denials: deny ? [{ tool_name: "Bash", tool_use_id: "use", tool_input: { command: deny } }] : [],
      ...costUSD > Number(flag("max-budget-usd")) && { is_error: true, subtype: "error_max_budget_usd", result: "" },
    });
  },
};

const CODEX = {
  start: (session) => emit({ type: "thread.started", thread_id: session }),
  model: (name = "gpt-default") => name,
  command: (command) =>
    emit({ type: "item.started", item: { type: "command_execution", command: `/bin/bash -lc '${command}'` } }),
  unknownSession: "Error: no rollout found for thread id",
  finish({ text, fail, deny, model }, resolved) {
    const status = { "not-logged-in": 401, "rate-limit": 429, "overloaded": 503 }[fail];
    if (status) return emit({ type: "turn.failed", error: { message: `unexpected status ${status}` } });
    if (fail) return emit({ type: "turn.completed", usage: {} });
    const items = [
      model && { type: "error", message: `model rerouted: ${resolved} -> ${model}` },
      deny && { type: "command_execution", aggregated_output: `touch: cannot touch '${deny}': Read-only file system` },
      { type: "agent_message", text },
    ];
    for (const item of items.filter(Boolean)) emit({ type: "item.completed", item });
    emit({ type: "turn.completed", usage: { input_tokens: 100, output_tokens: 20 } });
  },
};

if (args[0] === "--version") quit(host === "claude" ? "2.1.358 (Claude Code)" : "codex-cli 0.177.3", 0);
if (args[0] === "mcp") quit("[]", 0);
if (args[0] !== "-p" && args[0] !== "exec") quit(`The stand-in for ${host} does not know "${args[0]}"`, 2);
const agent = flag("agent");
if (agent && ![...agents, "general-purpose", "Explore", "Plan"].includes(agent)) quit(`--agent '${agent}' not found.`);

const client = host === "claude" ? CLAUDE : CODEX;
const prompt = await new Response(Deno.stdin.readable).text();
const fill = (text) =>
  text.replace(
    /\{\{(.+?)\}\}/g,
    (whole, pattern) => [...prompt.matchAll(new RegExp(pattern, "g"))].at(-1)?.[1] ?? whole,
  );
const reply = replyTo(prompt);
const resume = flag("resume") ?? (args.includes("resume") ? args[args.indexOf("resume") + 1] : undefined);
const session = resume ?? crypto.randomUUID();
const model = flag("model");
const call = { prompt, args, cwd: Deno.cwd(), pid: Deno.pid, session, resumed: !!resume, model };
const line = JSON.stringify({ ...call, child: Deno.env.get("MO_CHILD") }) + "\n";
const sessionFile = join(folder, `session-${session}`);
const lost = reply.fail === "unknown-session" || (resume && !existsSync(sessionFile));
if (!lost) {
  Deno.writeTextFileSync(sessionFile, "");
  client.start(session, client.model(model));
}
Deno.writeTextFileSync(join(folder, "calls.jsonl"), line, { append: true });
if (lost) quit(`${client.unknownSession}: ${session}`);

for (const [path, content] of Object.entries(reply.write ?? {})) {
  Deno.mkdirSync(dirname(fill(path)), { recursive: true });
  Deno.writeTextFileSync(fill(path), fill(content));
}
for (const command of reply.commands ?? []) client.command(command);
await sleep(reply.delayMs ?? 0);
// Once the sandbox is gone, so is the test that was waiting.
while (existsSync(folder) && (reply.hang || (reply.waitFor && !existsSync(fill(reply.waitFor))))) await sleep(20);
if (reply.fail === "crashed") quit("Error: scripted crash", 70);
client.finish({ ...reply, text: fill(reply.text ?? "OK."), costUSD: reply.costUsd ?? 0.01 }, client.model(model));
Deno.exit(reply.fail && reply.fail !== "blocked-by-hook" ? 1 : 0);
