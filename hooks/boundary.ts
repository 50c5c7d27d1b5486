// Whatever happens inside, a hook exits 0 within its deadline, having printed one JSON value or nothing.
import { writeAll } from "../lib/system/files.ts";
import { CHILD_VARIABLE, moHome } from "../lib/system/home.ts";
import { isObject, type JsonObject, parseJson } from "../lib/system/json.ts";
import { within } from "../lib/system/within.ts";
import { dispatch, outputOf } from "./dispatch.ts";
import { parseEvent } from "./event.ts";

/** Waiting for stdin and for the store ends at the first; the process ends at the second. Hosts allow 10 s. */
const DEADLINE_MS = 1000 * (Math.max(0, Number(Deno.env.get("MO_HOOK_SECONDS"))) || 3);
const LAST_MOMENT_MS = DEADLINE_MS + 3000;

/** How long a bare `mo` waits to see whether a host is piping it a payload. */
const GLANCE_MS = DEADLINE_MS / 3;

/** A larger payload is dropped. It is far above any prompt that a model could take. */
const MAX_LENGTH = 16 * 1024 * 1024;

const decoder = new TextDecoder();
const buffer = new Uint8Array(64 * 1024);

function debug(message: string): void {
  if (Deno.env.get("MO_DEBUG")) writeAll(Deno.stderr, `mo hook: ${message}\n`);
}

async function fail(error: unknown): Promise<never> {
  try {
    debug((await import("./failure.ts")).logFailure(error));
  } finally {
    Deno.exit(0);
  }
}

/** The next piece of stdin, or undefined at its end. */
async function readInput(): Promise<string | undefined> {
  const count = await Deno.stdin.read(buffer);
  return count === null ? undefined : decoder.decode(buffer.subarray(0, count), { stream: true });
}

/** The JSON object on stdin that begins with `start`, as soon as it is complete: a host may never close the stream. */
async function readPayload(start: string): Promise<JsonObject | undefined> {
  let text = "";
  for (let piece: string | undefined = start; piece !== undefined; piece = await readInput()) {
    text += piece;
    if (text.length > MAX_LENGTH) break;
    const value = piece.trimEnd().endsWith("}") && parseJson(text);
    if (isObject(value)) return value;
  }
  return undefined;
}

function hostFlag(args: string[]): string | undefined {
  return /--host[= ](\w+)/.exec(args.join(" "))?.[1];
}

/** Acts on the payload on stdin, of which `start` has been read already, and exits. */
export async function runHook(args: string[], start = ""): Promise<never> {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    fail(event.reason);
  });
  within(LAST_MOMENT_MS, new Promise(() => {})).then(() => fail(new Error(`Gave up after ${LAST_MOMENT_MS / 1000} s`)));
  try {
    const payload = await within(DEADLINE_MS, readPayload(start));
    if (!payload) debug("stdin held no JSON object");
    else if (Deno.env.get(CHILD_VARIABLE)) debug("this conversation was launched by mo");
    else {
      const deadline = performance.now() + DEADLINE_MS;
      const event = parseEvent(payload, { home: moHome(), host: hostFlag(args), deadline, debug });
      if (!event) debug("the payload is from a host that mo does not know");
      const output = event && outputOf(await dispatch(event));
      if (output) writeAll(Deno.stdout, `${JSON.stringify(output)}\n`);
    }
  } catch (error) {
    await fail(error);
  }
  Deno.exit(0);
}

/** Some clients drop a hook's arguments. If stdin begins like a payload, this is a hook, however it goes on. */
export async function runHookIfCalled(): Promise<void> {
  if (Deno.stdin.isTerminal()) return;
  const start = await within(GLANCE_MS, readInput().catch(() => undefined));
  if (start?.trimStart().startsWith("{")) await runHook([], start);
}
