// A scripted stand-in for `claude` or `codex` on a sandbox's PATH, for tests that need no real client:
//
//   const host = fakeHost(box, "claude", { "Fix the bug": { write: { "a.js": "…" }, text: "Result: OK" } });
//   await box.mo(["run", "fix"]);
//   assert.equal(host.calls[0].model, "sonnet");
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { HostName } from "../../lib/turns/turn.ts";
import type { Sandbox } from "./sandbox.ts";

/** In any text or path here, `{{REGEX}}` becomes group 1 of the expression's last match in the prompt. */
export interface FakeReply {
  text?: string;
  /** Files to write before answering, by absolute path or from the working directory. */
  write?: Record<string, string>;
  /** Commands to report as tool calls, before any wait. They are not run. */
  commands?: string[];
  delayMs?: number;
  /** Answer only once this file exists, which shows without a clock that two calls overlap. */
  waitFor?: string;
  /** Never answer. */
  hang?: boolean;
  fail?: "not-logged-in" | "rate-limit" | "overloaded" | "blocked-by-hook" | "unknown-session" | "crashed";
  /** What the host refused the model: a command on Claude Code, a file to write on Codex. */
  deny?: string;
  /** The model that answers, if not the one asked for. */
  model?: string;
  /** 0.01 by default, and only on Claude Code. A call always uses 100 tokens in and 20 out. */
  costUsd?: number;
}

/**
 * From a piece of a prompt to its reply. The first piece found wins, and "" is in every prompt. A list gives one reply
 * for each call, and its last one repeats. Whatever is not scripted is answered with "OK.".
 */
export type FakeScript = Record<string, string | FakeReply | (string | FakeReply)[]>;

export interface FakeCall {
  prompt: string;
  args: string[];
  cwd: string;
  pid: number;
  session: string;
  resumed: boolean;
  model?: string;
  /** The value of MO_CHILD. */
  child?: string;
}

const PROGRAM = fileURLToPath(new URL("fake_host_program.ts", import.meta.url));

/** `agents` are the names that Claude Code's `--agent` takes, besides its own. */
export function fakeHost(box: Sandbox, host: HostName, script: FakeScript = {}, { agents = [] } = {}) {
  const folder = join(box.root, `fake-${host}`);
  const log = box.write(join(folder, "calls.jsonl"), "");
  const words = [Deno.execPath(), "run", "-A", "--no-config", PROGRAM, host, folder];
  if (Deno.build.os === "windows") {
    box.write(join(folder, `${host}.cmd`), `@${words.map((word) => `"${word}"`).join(" ")} %*\r\n`);
  } else {
    const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    Deno.chmodSync(box.write(join(folder, host), `#!/bin/sh\nexec ${quoted} "$@"\n`), 0o755);
  }
  box.env.PATH = folder + delimiter + box.env.PATH;

  const fake = {
    /** Replaces the script. Its lists start from their first reply. */
    set script(script: FakeScript) {
      box.write(join(folder, "script.json"), JSON.stringify({ id: crypto.randomUUID(), script, agents }));
    },
    /** The calls so far, in the order they started. */
    get calls(): FakeCall[] {
      return box.read(log).split("\n").slice(0, -1).map((line) => JSON.parse(line));
    },
    /** Waits until that many calls have started. */
    async called(count = 1) {
      for (let tries = 0; fake.calls.length < count; tries++) {
        if (tries === 3000) throw new Error(`${host} was called ${fake.calls.length} times, not ${count}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    },
  };
  fake.script = script;
  return fake;
}
