// Only Codex knows which hooks the user has approved, so it is asked.
import { LineSplitter } from "../../system/capture.ts";
import { asArray, asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { endTree } from "../../system/process_tree.ts";
import { type Environment, findProgram } from "../../system/program.ts";

export interface HookListing {
  /** Each has `command`, `enabled` and `trustStatus`. */
  hooks: JsonObject[];
  /** What Codex has against its hook files. */
  warnings: string[];
}

const PATIENCE_MS = 30_000;
const LISTING_ID = 2;

function requests(cwd: string): Uint8Array {
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "mo", version: "1" } } },
    { method: "initialized" },
    { id: LISTING_ID, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  return new TextEncoder().encode(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
}

/** The hooks that Codex would consider in `cwd`, or undefined if it is not there or does not say. */
export async function listCodexHooks(cwd: string, env: Environment): Promise<HookListing | undefined> {
  const [program, ...before] = findProgram("codex", env) ?? [];
  if (!program) return undefined;
  const args = [...before, "app-server"];
  const child = new Deno.Command(program, { args, cwd, env, stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
  const timer = setTimeout(() => endTree(child.pid), PATIENCE_MS);
  const writer = child.stdin.getWriter();
  let reply: JsonObject | undefined;
  const lines = new LineSplitter((line) => {
    const message = asObject(parseJson(line));
    if (message.id !== LISTING_ID || "method" in message) return;
    reply = message;
    // The server ends when its input does, even with a request unanswered.
    writer.close().catch(() => {});
  });
  await writer.write(requests(cwd)).catch(() => {});
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) lines.add(text);
  await child.status;
  clearTimeout(timer);
  const [listing] = asArray(asObject(reply?.result).data).map(asObject);
  return listing && { hooks: asArray(listing.hooks).map(asObject), warnings: asArray(listing.warnings).map(asString) };
}
