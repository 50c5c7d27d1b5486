// Only Codex knows which hooks the user has approved, so it is asked.
import { LineSplitter } from "../../system/capture.ts";
import { failed, type Finding, ok, warning } from "../../system/finding.ts";
import { asArray, asObject, asString, type JsonObject, parseJson } from "../../system/json.ts";
import { join } from "../../system/path.ts";
import { endTree } from "../../system/process_tree.ts";
import { findProgram } from "../../system/program.ts";
import { userEnvironment } from "../../system/runtime_variables.ts";
import type { Environment } from "../../system/surroundings.ts";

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

/**
 * The hooks that Codex would consider in `cwd`, each with `command`, `enabled` and `trustStatus`, and what it has
 * against its hook files. Undefined if it is not there or does not say.
 */
async function listHooks(cwd: string, env: Environment) {
  const [program, ...before] = findProgram("codex", env) ?? [];
  if (!program) return undefined;
  const args = [...before, "app-server"];
  const streams = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
  const child = new Deno.Command(program, { args, cwd, clearEnv: true, env, ...streams }).spawn();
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

const isApproved = ({ trustStatus }: JsonObject): boolean => trustStatus === "trusted" || trustStatus === "managed";

/** As a settings file spells it. */
const eventOf = ({ eventName }: JsonObject): string =>
  asString(eventName).replace(/^./, (first) => first.toUpperCase());

/** The events whose hooks of ours Codex would skip. None if it does not say. */
export async function unapprovedEvents(
  folder: string,
  cwd: string,
  isOurs: (hook: JsonObject) => boolean,
): Promise<string[]> {
  const listing = await listHooks(cwd, { ...userEnvironment(), CODEX_HOME: folder });
  return listing?.hooks.filter((hook) => isOurs(hook) && !isApproved(hook)).map(eventOf) ?? [];
}

/** Whether Codex, started in `cwd`, would run mo's hooks. */
export async function checkApproval(
  folder: string,
  cwd: string,
  isOurs: (hook: JsonObject) => boolean,
): Promise<Finding> {
  const check = "Codex approval";
  const listing = await listHooks(cwd, { ...userEnvironment(), CODEX_HOME: folder });
  if (!listing) return warning(check, "not checked: Codex gave no list of hooks", "Start `codex` and type /hooks.");
  const own = listing.hooks.filter(isOurs);
  if (own.length === 0) {
    const [complaint] = listing.warnings;
    if (complaint) return failed(check, `Codex does not load mo's hooks: ${complaint}`, "Correct that file.");
    const remedy = `Look for \`hooks = false\` under [features] in ${join(folder, "config.toml")}, and remove it.`;
    return failed(check, "Codex does not load mo's hooks", remedy);
  }
  if (own.some(({ enabled }) => enabled === false)) {
    return failed(check, "a hook of mo's is turned off", "Start `codex`, type /hooks and turn it on.");
  }
  const waiting = own.filter((hook) => !isApproved(hook));
  if (waiting.length === 0) return ok(check, "the hooks are approved and on");
  const detail = waiting[0]?.trustStatus === "modified" ? "changed since you approved them" : "not been approved";
  const which = waiting.length < own.length ? ` for ${waiting.map(eventOf).join(" and ")}` : "";
  return failed(
    check,
    `the hooks${which} have ${detail}, so Codex skips them`,
    "Start `codex`, type /hooks and approve them.",
  );
}
