// A real terminal, by way of tmux, on a server of the sandbox's own.
import { join } from "node:path";
import { eventually } from "./processes.ts";
import { MO, type Sandbox } from "./sandbox.ts";

export const HAS_TMUX = Deno.build.os !== "windows" && ["/usr/bin/tmux", "/bin/tmux"].some((path) => {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    return false;
  }
});

/** Starts mo, or another program, in a terminal. Use as `await using terminal = await inTerminal(box, ["review"])`. */
export async function inTerminal(box: Sandbox, args: string[], env = {}, program = MO, [columns, rows] = [140, 400]) {
  // A server that has been told to end may still hold its socket when the next terminal starts.
  const socket = join(box.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  const tmux = (...words: string[]) => box.run(["tmux", "-u", "-S", socket, ...words], { env });
  await tmux(
    "new-session",
    "-d",
    "-x",
    `${columns}`,
    "-y",
    `${rows}`,
    "sh",
    "-c",
    'trap : INT; "$@"; echo "exit $?"; sleep 120',
    "sh",
    ...program,
    ...args,
  );
  const screen = async () => (await tmux("capture-pane", "-p", "-S", "-2000")).stdout.trimEnd();
  return {
    screen,
    /** Only what has not scrolled away. */
    visible: async () => (await tmux("capture-pane", "-p")).stdout.trimEnd(),
    /** The screen with the escape sequences for its colours and styles. */
    styled: async () => (await tmux("capture-pane", "-p", "-e", "-S", "-2000")).stdout,
    resize: (columns: number, rows: number) => tmux("resize-window", "-x", `${columns}`, "-y", `${rows}`),
    /** Waits until the screen shows this, then presses the keys. */
    async when(shown: RegExp, ...keys: string[]) {
      await eventually(async () => shown.test(await screen())).catch(async () => {
        throw new Error(`The terminal never showed ${shown}:\n${await screen()}`);
      });
      for (const key of keys) await tmux("send-keys", key);
    },
    async [Symbol.asyncDispose]() {
      await tmux("kill-server");
    },
  };
}
