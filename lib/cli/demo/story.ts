import { DEFAULT_HOST } from "../../hosts/profiles.ts";
import { selfCommand } from "../../system/detach.ts";
import { UserError } from "../../system/errors.ts";
import { replaceFile } from "../../system/files.ts";
import { asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { join } from "../../system/path.ts";
import { runProcess } from "../../system/process.ts";
import { print } from "../output.ts";
import { LATER_PROMPT, SAMPLE_TURNS, sampleTranscript } from "./sample_turns.ts";

const indent = (text: string): string => text.replace(/^(?=.)/gm, "    ");

/** Plays the host: it starts the real hooks, as processes, against a home and a project of their own. */
class Stage {
  readonly #root: string;
  readonly project: string;

  constructor(root: string) {
    this.#root = root;
    this.project = join(root, "shop");
    replaceFile(join(this.project, ".git", "HEAD"), "ref: refs/heads/main\n", { disposable: true });
  }

  async hook(payload: JsonObject): Promise<{ notice: string; context: string }> {
    const { stdout } = await runProcess([...selfCommand(), "hook", "--host", DEFAULT_HOST], {
      env: {
        ...Deno.env.toObject(),
        MO_HOME: join(this.#root, "home"),
        MO_CHILD: "",
        CLAUDE_PROJECT_DIR: this.project,
        CLAUDE_CODE_SESSION_ATTENDED: "1",
      },
      stdin: JSON.stringify({ ...payload, cwd: this.project }),
    });
    const output = asObject(parseJson(stdout.replaceAll(JSON.stringify(this.#root).slice(1, -1), "…")));
    return {
      notice: asString(output.systemMessage),
      context: asString(asObject(output.hookSpecificOutput).additionalContext),
    };
  }

  /** Types a prompt, shows what mo says to it, and gives what mo tells the model. */
  async type(session: string, prompt: string): Promise<string> {
    print(`\n  > ${prompt}`, "cyan");
    const { notice, context } = await this.hook({ hook_event_name: "UserPromptSubmit", session_id: session, prompt });
    print(indent(notice));
    return context;
  }
}

async function play(stage: Stage): Promise<void> {
  print(
    "1. You do the same kind of task three times. mo reads the tool calls and stays quiet until the third.",
    "bold",
  );
  let session = "";
  for (const turn of SAMPLE_TURNS) {
    session = turn.day;
    const transcript = join(stage.project, "..", `${session}.jsonl`);
    Deno.writeTextFileSync(transcript, sampleTranscript(turn, stage.project));
    print(`\n  > ${turn.prompt}`, "cyan");
    print(indent(turn.reply), "dim");
    const { notice } = await stage.hook({ hook_event_name: "Stop", session_id: session, transcript_path: transcript });
    if (notice) print(indent(notice), "green");
  }
  print("\n2. You look at the workflow that it would become, and accept it. Neither answer calls a model.", "bold");
  await stage.type(session, "mo show");
  await stage.type(session, "mo yes");
  print("\n3. Weeks later the task comes back, in other words.", "bold");
  const context = await stage.type("later", LATER_PROMPT);
  if (!context.includes('source="own"')) {
    throw new UserError("The demo did not reach its end", {
      remedy: "Run it again with MO_DEBUG=1, and report what it prints.",
    });
  }
  print(`\n  The model is told:\n${indent(context)}`, "dim");
  print("\nNothing of yours was read or changed. Next: `mo install`, then `mo scan` to learn from your own history.");
}

export async function runDemo(): Promise<void> {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "mo-demo-" }));
  try {
    await play(new Stage(root));
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}
