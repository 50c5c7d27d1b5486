// The event stream gives tokens only for the whole thread and only on success, never names the model, and leaves out
// the calls that the sandbox refused. The rollout has all three.
import { listFolder } from "../../../system/files.ts";
import { asArray, asObject, asString } from "../../../system/json.ts";
import { join } from "../../../system/path.ts";
import { NO_USAGE, type Usage } from "../../launch.ts";
import { recordsIn } from "../../records.ts";
import { refusalLines } from "./denials.ts";
import { codexUsage } from "./events.ts";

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
export function readLaunchedTurn(codexHome: string, session: string, startedAt: number) {
  const path = findRollout(join(codexHome, "sessions"), session);
  if (!path) return undefined;
  let before = NO_USAGE;
  let total = NO_USAGE;
  // The model that Codex asked for.
  let model: string | undefined;
  const refusals: string[] = [];
  const inputs = new Map<unknown, string>();
  for (const entry of recordsIn(path)) {
    const payload = asObject(entry.payload);
    if (payload.type === "token_count" && payload.info) total = codexUsage(asObject(payload.info).total_token_usage);
    if (Date.parse(asString(entry.timestamp)) < startedAt) before = total;
    else if (entry.type === "turn_context") model = asString(payload.model) || undefined;
    else if (payload.type === "custom_tool_call") inputs.set(payload.call_id, asString(payload.input));
    else if (asString(payload.type).endsWith("_call_output")) {
      const parts = [payload.output, ...asArray(payload.output).map((part) => asObject(part).text)];
      refusals.push(...parts.map(asString).flatMap((output) => refusalLines(output, inputs.get(payload.call_id))));
    }
  }
  const since = (key: keyof Usage): number => Math.max(0, total[key] - before[key]);
  const usage: Usage = { input: since("input"), cachedInput: since("cachedInput"), output: since("output") };
  return { usage, model, refusals };
}
