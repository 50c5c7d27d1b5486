// A real client in a sandbox, talking to a scripted model:
//
//   using box = hostSandbox();
//   await using host = await startHost("codex", box, { "run the tests": [shell("make test"), "They pass."] });
//   const { text, systemMessages, session } = await host.ask("Please run the tests");
import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import type { HostName } from "../../../lib/turns/turn.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { inTerminal } from "../../support/terminal.ts";
import { withAppServer } from "./app_server.ts";
import { type Client, clientFolder } from "./clients.ts";
import { MESSAGES_API } from "./messages_api.ts";
import { RESPONSES_API } from "./responses_api.ts";
import type { Script } from "./script.ts";
import { ModelServer } from "./server.ts";

export interface AskOptions {
  /** The `session` of an earlier outcome. */
  resume?: string;
  /** Flags for the client. With any list, even an empty one, Codex runs as `codex exec`, which shows no hook messages. */
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** On Codex: a message to type mid-turn, once it is known, and what to call when the client has it. */
  steer?: Promise<{ text: string; done: () => void }>;
}

export interface Outcome {
  ok: boolean;
  /** The model's last message. */
  text: string;
  session: string;
  /** What hooks told the user. */
  systemMessages: string[];
  /** The client's own events. */
  events: unknown[];
  stderr: string;
}

const KEY = "dummy-key-for-the-scripted-model";

/** Claude Code names the hook before each line of its message, or puts the reason first if it stopped the prompt. */
const SPEAKER = /^\S+ says: ?|^Operation stopped by hook: .*\n\n/gm;

/** A sandbox outside the temp folder, in all of which Codex lets a model write, which would hide its refusals. */
export function hostSandbox(options = {}) {
  return new Sandbox({ ...Deno.build.os !== "windows" && { parent: "/var/tmp" }, ...options });
}

const jsonLines = (text: string) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));

abstract class Host extends ModelServer {
  abstract readonly name: HostName;
  /** The client's executable. */
  readonly program: string;

  constructor(client: Client, readonly box: Sandbox, script: Script) {
    const folder = clientFolder(client);
    super(client === "claude" ? MESSAGES_API : RESPONSES_API, script, box.project);
    this.program = join(folder, client.replace("-old", ""));
    box.env.PATH = folder + delimiter + box.env.PATH;
  }

  /** Sends one prompt and waits for the end of its turn. */
  abstract ask(prompt: string, options?: AskOptions): Promise<Outcome>;

  /** Does what the user does on Codex's review screen. Claude Code asks for nothing of the kind. */
  async approveHooks() {}

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

class Claude extends Host {
  readonly name = "claude";

  constructor(box: Sandbox, script: Script) {
    super("claude", box, script);
    Object.assign(box.env, {
      ANTHROPIC_BASE_URL: this.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_TMPDIR: box.env.TMPDIR,
      DISABLE_AUTOUPDATER: "1",
      ...Deno.build.os !== "windows" && { SHELL: "/bin/bash" },
    });
  }

  /** Starts an interactive conversation with this prompt, past the screens of a first use. */
  inTerminal(prompt: string) {
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [this.box.project]: { hasTrustDialogAccepted: true } },
    };
    this.box.write(join(this.box.home, ".claude.json"), JSON.stringify(state));
    return inTerminal(this.box, ["--permission-mode", "default", prompt], {}, [this.program]);
  }

  async ask(prompt: string, { resume, args = [], ...options }: AskOptions = {}) {
    const flags = ["-p", "--output-format", "stream-json", "--verbose", "--include-hook-events"];
    const words = [this.program, ...flags, ...resume ? ["--resume", resume] : [], ...args];
    const { code, stdout, stderr } = await this.box.run(words, { ...options, stdin: prompt });
    const events = jsonLines(stdout);
    const result = events.findLast(({ type }) => type === "result");
    assert.ok(result, `claude gave no result: ${stderr}`);
    const systemMessages = events.filter(({ subtype }) => subtype === "informational")
      .flatMap(({ content }) => content.match(SPEAKER) ? [content.replace(SPEAKER, "")] : []);
    const ok = code === 0 && !result.is_error;
    return { ok, text: result.result ?? "", session: result.session_id, systemMessages, events, stderr };
  }
}

class Codex extends Host {
  readonly name = "codex";

  constructor(client: Client, box: Sandbox, script: Script) {
    super(client, box, script);
    box.env.SCRIPTED_MODEL_KEY = KEY;
    box.write(
      this.#config,
      `model_provider = "scripted"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false

[model_providers.scripted]
name = "scripted"
base_url = "${this.url}/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"

[projects.${JSON.stringify(box.project)}]
trust_level = "trusted"
`,
    );
  }

  get #config() {
    return join(this.box.env.CODEX_HOME ?? join(this.box.home, ".codex"), "config.toml");
  }

  ask(prompt: string, { resume, args, steer, ...options }: AskOptions = {}) {
    if (args) return this.#exec([...args, ...resume ? ["resume", resume] : []], { ...options, stdin: prompt });
    return withAppServer(this.box, this.program, options, async ({ call, until, seen }) => {
      const cwd = options.cwd ?? this.box.project;
      const { thread } = await call(resume ? "thread/resume" : "thread/start", { threadId: resume, cwd });
      const { turn } = await call("turn/start", { threadId: thread.id, input: [{ type: "text", text: prompt }] });
      if (steer) {
        const { text, done } = await steer;
        await call("turn/steer", { threadId: thread.id, expectedTurnId: turn.id, input: [{ type: "text", text }] });
        done();
      }
      const end = await until(({ method, params }) => method === "turn/completed" && params.threadId === thread.id);
      const of = (name: string) => seen.filter(({ method }) => method === name).map(({ params }) => params);
      return {
        ok: end.params.turn.status === "completed",
        text: of("item/completed").findLast(({ item }) => item.type === "agentMessage")?.item.text ?? "",
        session: thread.id,
        systemMessages: of("hook/completed").flatMap(({ run }) => run.entries)
          .filter(({ kind }) => kind === "warning").map(({ text }) => text),
        events: seen,
        stderr: "",
      };
    });
  }

  async #exec(args: string[], options) {
    const words = [this.program, "exec", "--json", "--skip-git-repo-check", ...args, "-"];
    const { code, stdout, stderr } = await this.box.run(words, options);
    const events = jsonLines(stdout);
    assert.ok(events.length > 0, `codex gave no events: ${stderr}`);
    const text = events.findLast(({ item }) => item?.type === "agent_message")?.item.text ?? "";
    return { ok: code === 0, text, session: events[0].thread_id, systemMessages: [], events, stderr };
  }

  override approveHooks() {
    return withAppServer(this.box, this.program, {}, async ({ call }) => {
      const [{ hooks, warnings }] = (await call("hooks/list", { cwds: [this.box.project] })).data;
      assert.ok(hooks.length > 0, `Codex found no hooks to approve. ${warnings.join(" ")}`);
      const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
      await call("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
    });
  }
}

/**
 * Starts the scripted model, and sets the sandbox up so that the client reaches it however it is started there, by mo
 * too. Both hosts can share a sandbox. The project counts as trusted in Codex, so a model may write in it.
 */
export function startHost(client: Client, box: Sandbox, script: Script = {}): Promise<Host> {
  return Promise.resolve(client === "claude" ? new Claude(box, script) : new Codex(client, box, script));
}
