// Writes a Claude Code transcript turn by turn, and calls mo's hooks as the host would.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { RunOptions, Sandbox } from "./sandbox.ts";

/** A tool's name and input. A list of them in a turn is a message with parallel calls. */
export type Use = {
  name: string;
  input: Record<string, unknown>;
  error?: boolean;
  output?: string;
  result?: Record<string, unknown>;
};

export const bash = (command: string): Use => ({ name: "Bash", input: { command } });
export const read = (file_path: string): Use => ({ name: "Read", input: { file_path } });
export const edit = (file_path: string): Use => ({ name: "Edit", input: { file_path, new_string: "FILE-CONTENT" } });
export const agent = (subagent_type: string, more = {}): Use => ({ name: "Agent", input: { subagent_type, ...more } });

/** The steps of a small fix, in the shape `Read → Explore → Edit → Agent`. */
export const uiFix = (file: string) => [read(file), agent("Explore"), edit(file), agent("code-reviewer")];

export const commitAndPush = (message: string) => [
  bash("git status"),
  bash(`git add -A && git commit -m "${message}"`),
  bash("git push"),
];

/** Runs a hook, checks that it was harmless, and gives what it said. */
export async function hook(box: Sandbox, payload: object, options: RunOptions = {}) {
  const stdin = JSON.stringify({ cwd: box.project, ...payload });
  const { code, stdout, stderr } = await box.mo(["hook", "--host", "claude"], { stdin, ...options });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  const output = stdout ? JSON.parse(stdout) : undefined;
  return {
    output,
    notice: output?.systemMessage ?? "",
    context: output?.hookSpecificOutput?.additionalContext ?? "",
    answered: output?.continue === false,
    decision: output?.hookSpecificOutput?.permissionDecision,
    reason: output?.hookSpecificOutput?.permissionDecisionReason ?? output?.reason ?? "",
  };
}

export class Conversation {
  readonly id = crypto.randomUUID();
  readonly path: string;
  #time: number;

  constructor(readonly box: Sandbox, { day = "2026-03-02", cwd = box.project } = {}) {
    this.path = box.write(join(box.home, ".claude", "projects", "any", `${this.id}.jsonl`), "");
    this.#time = Date.parse(day);
    this.cwd = cwd;
  }

  cwd: string;

  /** Appends one record, a second after the last. */
  line(record: object) {
    const common = { uuid: crypto.randomUUID(), timestamp: new Date(this.#time += 1000).toISOString(), cwd: this.cwd };
    return this.raw(`${JSON.stringify({ ...common, ...record })}\n`);
  }

  raw(text: string) {
    Deno.writeTextFileSync(this.path, text, { append: true });
    return this;
  }

  user(content: unknown, more = {}) {
    return this.line({ type: "user", message: { role: "user", content }, ...more });
  }

  /** One message of the model: a line for each block, each repeating the usage of 100 tokens. */
  #assistant(blocks: object[]) {
    const message = { id: crypto.randomUUID(), role: "assistant", usage: { input_tokens: 80, output_tokens: 20 } };
    for (const block of blocks) this.line({ type: "assistant", message: { ...message, content: [block] } });
    return this;
  }

  /** Gives the calls' ids. */
  calls(...uses: Use[]) {
    const ids = uses.map(() => crypto.randomUUID());
    this.#assistant(uses.map(({ name, input }, i) => ({ type: "tool_use", id: ids[i], name, input })));
    uses.forEach(({ error, result, output = "TOOL-OUTPUT" }, i) =>
      this.user([{ type: "tool_result", tool_use_id: ids[i], content: output, is_error: error }], {
        toolUseResult: result,
      })
    );
    return ids;
  }

  /** Logs a call, and asks the tool hook about it. It has no result until `end` is called. */
  async propose({ name, input }: Use, more = {}, options: RunOptions = {}) {
    const id = crypto.randomUUID();
    this.#assistant([{ type: "tool_use", id, name, input }]);
    const call = { tool_name: name, tool_input: input, tool_use_id: id };
    const said = await hook(this.box, { ...this.#payload, hook_event_name: "PreToolUse", ...call, ...more }, options);
    const end = (content = "", is_error = false) =>
      this.user([{ type: "tool_result", tool_use_id: id, content, is_error }]);
    return { ...said, end };
  }

  /** Makes a call as the host would, if the tool hook lets it and nobody is asked or says no. */
  async attempt(use: Use, more = {}, options: RunOptions = {}) {
    const said = await this.propose(use, more, options);
    if (said.decision) said.end(`PreToolUse:${use.name} hook error: ${said.reason}`, true);
    else said.end(use.output, use.error);
    return said;
  }

  /** The person sends a prompt. */
  async ask(prompt: string, options: RunOptions = {}) {
    const said = await this.type(prompt, options);
    const content = [said.context];
    this.user(prompt).line({ type: "attachment", attachment: { type: "hook_additional_context", content } });
    return said;
  }

  say(text: string) {
    return this.#assistant([{ type: "text", text }]);
  }

  turn(prompt: string, steps: (Use | Use[])[] = [], reply = "Done.") {
    this.user(prompt);
    for (const step of steps) this.calls(...[step].flat());
    return this.say(reply);
  }

  stop(more = {}, options: RunOptions = {}) {
    return hook(this.box, { ...this.#payload, hook_event_name: "Stop", ...more }, options);
  }

  start(source = "startup", options: RunOptions = {}) {
    return hook(this.box, { ...this.#payload, hook_event_name: "SessionStart", source }, options);
  }

  startSubagent(agent_id: string, more = {}, options: RunOptions = {}) {
    return hook(this.box, { ...this.#payload, hook_event_name: "SubagentStart", agent_id, ...more }, options);
  }

  type(prompt: string, options: RunOptions = {}) {
    return hook(this.box, { ...this.#payload, hook_event_name: "UserPromptSubmit", prompt }, options);
  }

  get #payload() {
    return { session_id: this.id, transcript_path: this.path, cwd: this.cwd };
  }
}

/** A conversation in which a commit and push was asked for this many times. */
export function committing(box: Sandbox, times: number, options = {}) {
  const talk = new Conversation(box, options);
  const prompts = ["commit and push", "please commit this and push it", "commit the changes, then push"];
  for (let i = 0; i < times; i++) talk.turn(prompts[i % 3], commitAndPush(`Change number ${i}`));
  return talk;
}

export const patterns = (box: Sandbox, ...args: string[]) => box.json(["patterns", "--all", "--json", ...args]);

/** Each pattern's status and count. */
export async function standing(box: Sandbox, ...args: string[]) {
  return (await patterns(box, ...args)).map(({ status, count }) => `${status} ${count}`);
}

/** The bytes of every file below a folder, as one text in which both of KV's encodings can be searched. */
export function everythingIn(folder: string): string {
  return [...Deno.readDirSync(folder)].map(({ name, isDirectory }) =>
    isDirectory
      ? everythingIn(join(folder, name))
      : new TextDecoder().decode(Deno.readFileSync(join(folder, name))).replaceAll("\0", "")
  ).join("\n");
}
