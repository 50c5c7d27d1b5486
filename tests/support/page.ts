// Follows a page of the manual as its reader would: every example, in order, through the real program.
//
//   ```sh     Each line is run by `sh`, with `mo` on the PATH.
//   ```yaml   Its first line is "# PATH" or "# Add to PATH", and it is written there.
//   ```text   A line starting with "> " is typed in a conversation; each heading starts a new one. Any other line must
//             appear, in order, in what mo printed for the prompt above it, or else for the `sh` block before it.
//             A line holding only … stands for lines left out.
//
// Any other block fails the test.
import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { Conversation, type Use } from "./conversation.ts";
import { MO, ROOT, type Sandbox } from "./sandbox.ts";
import { HAS_TMUX, inTerminal } from "./terminal.ts";

export interface Outcome {
  /** What the reader saw. */
  printed: string;
  /** What the hooks gave the model. */
  context: string;
  /** The model's calls that mo refused. */
  refused: Use[];
}

/** What the page leaves unsaid about one command, prompt or file. */
export interface Cue {
  /** From here on, the reader is the person with this home and project. */
  reader?: Sandbox;
  before?: () => unknown;
  /** A YAML block must have one, to use its file or to check that the page goes on to. */
  after?: (outcome: Outcome) => unknown;
  /** For a prompt: the model's calls, and its last words. */
  calls?: Use[];
  reply?: string;
  /** For a command: the exit codes that are right, if not 0 alone. */
  codes?: number[];
  /** For a command: what it asks on a terminal, each with the keys to press. Without tmux it gets no terminal. */
  answers?: [RegExp, ...string[]][];
  /** For a command that a sandbox cannot run as written, such as one that downloads: the words to run in its place. */
  instead?: string[];
}

/** By a command without its comment, a prompt without its "> ", or a file's path. A list has a cue for each occurrence. */
export type Cues = Record<string, Cue | Cue[]>;

type Part = { type: "heading" } | { type: "block"; language: string; lines: string[] };

const ATTENDED = { env: { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" } };

function partsOf(markdown: string): Part[] {
  const parts: Part[] = [];
  let open: { fence: string; indent: number; lines: string[] } | undefined;
  let previous = "";
  for (const line of markdown.split(/\r?\n/)) {
    const [, indent, fence, language] = line.match(/^([ >]*)(`{3,}|~{3,})(.*)/) ?? [];
    if (open && fence === open.fence && !language) open = undefined;
    else if (open) open.lines.push(line.slice(open.indent));
    else if (fence) {
      open = { fence, indent: indent.length, lines: [] };
      parts.push({ type: "block", language, lines: open.lines });
    } else if (/^#+ /.test(line)) parts.push({ type: "heading" });
    else assert.ok(previous || !/^(?: {4}|\t)/.test(line), `Cannot run an indented block: ${line}`);
    previous = line;
  }
  assert.ok(!open, "Cannot run a block that is never closed");
  return parts;
}

/** Puts `mo` on a sandbox's PATH. One that the page installs comes first. */
function provideMo(box: Sandbox) {
  const folder = join(box.root, "bin");
  if (box.env.PATH.includes(folder)) return;
  const quoted = MO.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  Deno.chmodSync(box.write(join(folder, "mo"), `#!/bin/sh\nexec ${quoted} "$@"\n`), 0o755);
  box.env.PATH = [join(box.moHome, "bin"), folder, box.env.PATH].join(delimiter);
}

async function runCommand(box: Sandbox, command: string, { codes = [0], answers, instead }: Cue) {
  provideMo(box);
  let code: number, printed: string;
  if (answers && HAS_TMUX) {
    await using terminal = await inTerminal(box, [], {}, instead ?? ["sh", "-c", command]);
    // A question leaves the screen once it is answered.
    const screens = [];
    for (const [question, ...keys] of answers) {
      await terminal.when(question);
      screens.push(await terminal.screen());
      await terminal.when(question, ...keys);
    }
    await terminal.when(/exit \d+$/);
    printed = [...screens, await terminal.screen()].join("\n");
    code = Number(printed.match(/\d+$/)[0]);
  } else {
    const result = await box.run(instead ?? ["sh", "-c", `exec 2>&1; ${command}`]);
    [code, printed] = [result.code, result.stdout + result.stderr];
  }
  assert.ok(codes.includes(code), `${command} exited with ${code}:\n${printed}`);
  return { printed };
}

/** One request and all that follows it, with the hooks called as Claude Code calls them. */
async function send(talk: Conversation, prompt: string, { calls = [], reply = "Done." }: Cue, opening = []) {
  const asked = await talk.type(prompt, ATTENDED);
  const [said, refused] = [[...opening, asked], []];
  if (!asked.answered) {
    const attachment = { type: "hook_additional_context", content: said.map(({ context }) => context) };
    talk.user(prompt).line({ type: "attachment", attachment });
    for (const call of calls) {
      said.push(await talk.attempt(call, {}, ATTENDED));
      if (said.at(-1).decision) refused.push(call);
    }
    said.push(await talk.say(reply).stop({ last_assistant_message: reply }, ATTENDED));
  }
  const all = (key: string) => said.map((each) => each[key]).filter(Boolean).join("\n");
  return { printed: all("notice"), context: all("context"), refused };
}

class Reader {
  readonly #cues: Map<string, Cue[]>;
  #box: Sandbox;
  #talk: Conversation | undefined;
  /** The latest output, from the last line that was found in it. */
  #unread = "";

  constructor(box: Sandbox, cues: Cues) {
    this.#box = box;
    this.#cues = new Map(Object.entries(cues).map(([key, cue]) => [key, [cue].flat()]));
  }

  get unusedCues() {
    return [...this.#cues].filter(([, left]) => left.length > 0).map(([key]) => key);
  }

  async follow(part: Part) {
    if (part.type === "heading") return void (this.#talk = undefined);
    const lines = part.lines.filter((line) => line.trim());
    if (part.language === "sh") return await this.#run(lines);
    if (part.language === "text") return await this.#read(lines);
    if (part.language === "yaml") return await this.#write(part.lines);
    assert.fail(`Cannot run a block of "${part.language}": ${lines[0]}`);
  }

  /** Does one thing, between its cue's `before` and `after`, and gives the output that the page may quote. */
  async #do(key: string, act: (cue: Cue) => Partial<Outcome> | Promise<Partial<Outcome>>) {
    const cue = this.#cues.get(key)?.shift() ?? {};
    if (cue.reader) [this.#box, this.#talk] = [cue.reader, undefined];
    await cue.before?.();
    const outcome = { printed: "", context: "", refused: [], ...await act(cue) };
    await cue.after?.(outcome);
    return `${outcome.printed}\n`;
  }

  async #run(lines: string[]) {
    this.#unread = "";
    for (const line of lines) {
      // The shell gets the whole line, so a # inside quotes is safe.
      this.#unread += await this.#do(line.replace(/ +# .*/, ""), (cue) => runCommand(this.#box, line, cue));
    }
  }

  async #read(lines: string[]) {
    for (const line of lines) {
      const quoted = line.trim();
      if (line.startsWith("> ")) this.#unread = await this.#do(line.slice(2), (cue) => this.#type(line.slice(2), cue));
      else if (quoted !== "…") {
        assert.ok(this.#unread.includes(quoted), `The page shows:\n${quoted}\nbut mo printed:\n${this.#unread}`);
        this.#unread = this.#unread.slice(this.#unread.indexOf(quoted) + quoted.length);
      }
    }
  }

  async #type(prompt: string, cue: Cue) {
    if (this.#talk) return await send(this.#talk, prompt, cue);
    this.#talk = new Conversation(this.#box, { day: new Date().toISOString() });
    return await send(this.#talk, prompt, cue, [await this.#talk.start("startup", ATTENDED)]);
  }

  async #write(lines: string[]) {
    const [, adds, path] = lines[0]?.match(/^# (Add to )?(\S+\.ya?ml)$/) ?? [];
    assert.ok(path, `Cannot write a YAML block whose first line names no file: ${lines[0]}`);
    this.#unread = await this.#do(path, ({ after }) => {
      assert.ok(after, `Nothing uses ${path}: give it a cue with "after"`);
      this.#box.write(path, `${adds ? this.#box.read(path) : ""}${lines.join("\n")}\n`);
      return {};
    });
  }
}

/** Runs every example in some Markdown. It fails on a block that it cannot run, and on a cue that it had no use for. */
export async function followText(markdown: string, box: Sandbox, cues: Cues = {}) {
  const reader = new Reader(box, cues);
  for (const part of partsOf(markdown)) await reader.follow(part);
  assert.deepEqual(reader.unusedCues, [], `The page no longer has: ${reader.unusedCues.join("; ")}`);
}

/** The same for a page, by its path in the repository. */
export function followPage(page: string, box: Sandbox, cues: Cues = {}) {
  return followText(Deno.readTextFileSync(join(ROOT, page)), box, cues);
}
