// Whatever happens inside, a hook exits 0 within its deadline, having printed one JSON value or nothing.
import { writeAll } from "../lib/system/files.ts";
import { moHome } from "../lib/system/home.ts";
import { isObject, type JsonObject, parseJson } from "../lib/system/json.ts";
import { runIn, type Surroundings, surroundings, THIS_PROCESS } from "../lib/system/surroundings.ts";
import { within } from "../lib/system/within.ts";
import { dispatch } from "./dispatch.ts";
import { parseEvent } from "./event.ts";

/** The process ends this long after the time for waiting and reading is up. Hosts allow 10 s in all. */
const GRACE_MS = 3000;

/** A larger payload is dropped. It is far above any prompt that a model could take. */
const MAX_LENGTH = 16 * 1024 * 1024;

const decoder = new TextDecoder();
const buffer = new Uint8Array(64 * 1024);

/** How long a hook may wait for stdin and for the store. */
function allowedMs(): number {
  return 1000 * (Math.max(0, Number(surroundings.env.get("MO_HOOK_SECONDS"))) || 3);
}

function debug(message: string): void {
  if (surroundings.env.get("MO_DEBUG")) writeAll(surroundings.stderr, `mo hook: ${message}\n`);
}

function report(error: unknown): Promise<void> {
  return import("./failure.ts").then(({ logFailure }) => debug(logFailure(error))).catch(() => {});
}

/** The next piece of stdin, or undefined at its end. */
async function readInput(): Promise<string | undefined> {
  const count = await surroundings.stdin.read(buffer);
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

async function answer(args: string[], start: string): Promise<void> {
  const payload = await within(allowedMs(), readPayload(start));
  if (!payload) return debug("stdin held no JSON object");
  const host = /--host[= ](\w+)/.exec(args.join(" "))?.[1];
  const event = parseEvent(payload, { home: moHome(), host, deadline: performance.now() + allowedMs(), debug });
  if (!event) return debug("the payload is from a host that mo does not know");
  const output = await dispatch(event);
  if (output) writeAll(surroundings.stdout, `${JSON.stringify(output)}\n`);
}

/** Acts on the payload on stdin, of which `start` has been read already. It never throws. */
export function runHook(args: string[], given: Surroundings, start = ""): Promise<void> {
  return runIn(given, () => answer(args, start).catch(report));
}

/** Makes this process a hook, and ends it in time. */
export async function runAsHook(args: string[], start = ""): Promise<never> {
  const fail = (error: unknown): Promise<never> => report(error).then(() => Deno.exit(0));
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    fail(event.reason);
  });
  const limit = allowedMs() + GRACE_MS;
  within(limit, new Promise(() => {})).then(() => fail(new Error(`Gave up after ${limit / 1000} s`)));
  await runHook(args, THIS_PROCESS, start);
  Deno.exit(0);
}

/** Some clients drop a hook's arguments. If stdin soon begins like a payload, this is a hook, however it goes on. */
export async function runAsHookIfCalled(): Promise<void> {
  if (surroundings.stdin.isTerminal()) return;
  const start = await within(allowedMs() / 3, readInput().catch(() => undefined));
  if (start?.trimStart().startsWith("{")) await runAsHook([], start);
}
