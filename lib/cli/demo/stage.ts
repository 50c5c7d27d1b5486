import { DEFAULT_HOST } from "../../hosts/profiles.ts";
import { selfCommand } from "../../system/detach.ts";
import { replaceFile } from "../../system/files.ts";
import { asObject, asString, parseJson } from "../../system/json.ts";
import { join } from "../../system/path.ts";
import { runProcess } from "../../system/process.ts";
import { surroundings } from "../../system/surroundings.ts";
import { warn } from "../output.ts";
import { type SampleTurn, transcriptLines } from "./sample_turns.ts";

/** What a hook tells the user, and what it tells the model. */
export interface Reply {
  notice: string;
  context: string;
  /** Why a call was refused, if it was. */
  refusal: string;
}

/** Plays the host: it starts the real hooks, as processes, against a home and a project of their own under `root`. */
export class Stage {
  readonly #root: string;
  readonly #project: string;
  #conversation = "";

  constructor(root: string) {
    this.#root = root;
    this.#project = join(root, "shop");
    replaceFile(join(this.#project, ".git", "HEAD"), "ref: refs/heads/main\n", { disposable: true });
  }

  get #transcript(): string {
    return join(this.#root, `${this.#conversation}.jsonl`);
  }

  /** Starts a conversation of that name. */
  open(conversation: string): Promise<Reply> {
    this.#conversation = conversation;
    return this.#hook({ hook_event_name: "SessionStart", source: "startup" });
  }

  type(prompt: string): Promise<Reply> {
    return this.#hook({ hook_event_name: "UserPromptSubmit", prompt });
  }

  /** Records the turn as far as its last command, which has not run, and asks whether that may. */
  attempt(turn: SampleTurn): Promise<Reply> {
    Deno.writeTextFileSync(
      this.#transcript,
      transcriptLines(turn, this.#project, "").split(/(?<=\n)/).slice(0, -2).join(""),
    );
    return this.#hook({
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command: turn.commands.at(-1) },
    });
  }

  /** Records the turn, with the context that its prompt was given, and ends it. */
  finish(turn: SampleTurn, context: string): Promise<Reply> {
    Deno.writeTextFileSync(this.#transcript, transcriptLines(turn, this.#project, context), { append: true });
    return this.#hook({ hook_event_name: "Stop" });
  }

  async #hook(event: object): Promise<Reply> {
    const payload = { ...event, session_id: this.#conversation, transcript_path: this.#transcript, cwd: this.#project };
    const output = asObject(parseJson(await this.run(["hook", "--host", DEFAULT_HOST], JSON.stringify(payload))));
    const { additionalContext, permissionDecisionReason } = asObject(output.hookSpecificOutput);
    return {
      notice: asString(output.systemMessage),
      context: asString(additionalContext),
      refusal: asString(permissionDecisionReason),
    };
  }

  /** What mo prints for these arguments. */
  async run(args: string[], stdin = ""): Promise<string> {
    const { stdout, stderr } = await runProcess([...selfCommand(), ...args], {
      cwd: this.#project,
      env: {
        ...surroundings.env.toObject(),
        MO_HOME: join(this.#root, "home"),
        MO_CHILD: "",
        MO_RULES: "",
        // No host is waiting, so a busy machine need not leave work for later.
        MO_HOOK_SECONDS: "60",
        CLAUDE_CONFIG_DIR: join(this.#root, DEFAULT_HOST),
        CODEX_HOME: join(this.#root, "other"),
        CLAUDE_PROJECT_DIR: this.#project,
        CLAUDE_CODE_ENTRYPOINT: "cli",
        CLAUDE_CODE_SESSION_ATTENDED: "1",
        // The user's own git hooks could run the check that the story leaves out.
        GIT_CONFIG_GLOBAL: join(this.#root, "gitconfig"),
        GIT_CONFIG_NOSYSTEM: "1",
      },
      stdin,
    });
    if (stderr) warn(stderr.trimEnd());
    return stdout.replaceAll(JSON.stringify(this.#root).slice(1, -1), "…");
  }
}
