// The event stream gives tokens only for the whole thread and only on success, never names the model, and leaves out
// the calls that the sandbox refused. The rollout has all three.
import { LineSplitter } from "../../../system/capture.ts";
import { listFolder } from "../../../system/files.ts";
import { asArray, asObject, asString, parseJson } from "../../../system/json.ts";
import { join } from "../../../system/path.ts";
import { NO_USAGE, type Usage } from "../../launch.ts";
import { refusalLines } from "./denials.ts";
import { codexUsage } from "./events.ts";

export interface LaunchedTurn {
  usage: Usage;
  /** The model that Codex asked for. */
  model: string | undefined;
  refusals: string[];
}

/** Folders are named by date, so going backwards finds a recent thread at once. */
function findRollout(folder: string, session: string): string | undefined {
  for (const { name, isDirectory } of listFolder(folder).sort((a, b) => a.name < b.name ? 1 : -1)) {
    if (name.endsWith(`${session}.jsonl`)) return join(folder, name);
    const found = isDirectory && findRollout(join(folder, name), session);
    if (found) return found;
  }
  return undefined;
}

/** What a thread's rollout says of the time since `startedAt`, or undefined if it has none. */
export async function readLaunchedTurn(
  codexHome: string,
  session: string,
  startedAt: number,
): Promise<LaunchedTurn | undefined> {
  const path = findRollout(join(codexHome, "sessions"), session);
  if (!path) return undefined;
  let before = NO_USAGE;
  let total = NO_USAGE;
  let model: string | undefined;
  const refusals: string[] = [];
  const inputs = new Map<unknown, string>();
  const lines = new LineSplitter((line) => {
    const entry = asObject(parseJson(line));
    const payload = asObject(entry.payload);
    if (payload.type === "token_count" && payload.info) total = codexUsage(asObject(payload.info).total_token_usage);
    if (Date.parse(asString(entry.timestamp)) < startedAt) before = total;
    else if (entry.type === "turn_context") model = asString(payload.model) || undefined;
    else if (payload.type === "custom_tool_call") inputs.set(payload.call_id, asString(payload.input));
    else if (asString(payload.type).endsWith("_call_output")) {
      const parts = [payload.output, ...asArray(payload.output).map((part) => asObject(part).text)];
      refusals.push(...parts.map(asString).flatMap((output) => refusalLines(output, inputs.get(payload.call_id))));
    }
  });
  for await (const text of (await Deno.open(path)).readable.pipeThrough(new TextDecoderStream())) lines.add(text);
  const since = (key: keyof Usage): number => Math.max(0, total[key] - before[key]);
  return {
    usage: { input: since("input"), cachedInput: since("cachedInput"), output: since("output") },
    model,
    refusals,
  };
}
