import type { Launcher } from "../hosts/launch.ts";
import { availableHost, launcherFor } from "../hosts/launcher.ts";
import type { Config } from "../system/config.ts";
import { isObject, type JsonObject, parseJson } from "../system/json.ts";
import { HOST_NAMES, type HostName } from "../turns/turn.ts";

/** A model's answer, or in a few words why there is none. */
export type Answer<T> = { ok: true; value: T } | { ok: false; cause: string };

export interface Question {
  prompt: string;
  model: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** A launcher for `host` if it is installed, else for the other, else none. */
export function anyLauncher(config: Config, host?: HostName): Launcher | undefined {
  const found = availableHost(host);
  return found && launcherFor(found, config);
}

/** Asks a model that has no tools and an empty folder. */
export async function askModel(launcher: Launcher | undefined, question: Question): Promise<Answer<string>> {
  if (!launcher) return { ok: false, cause: `neither ${HOST_NAMES.join(" nor ")} is on PATH` };
  const result = await launcher.launch({ ...question, cwd: "", access: "none", ephemeral: true, patienceMs: 5000 });
  return result.ok ? { ok: true, value: result.text } : { ok: false, cause: result.failure.message.replace(/\.$/, "") };
}

export async function askForJson(launcher: Launcher | undefined, question: Question): Promise<Answer<JsonObject>> {
  const reply = await askModel(launcher, question);
  if (!reply.ok) return reply;
  const value = parseJson(reply.value.slice(reply.value.indexOf("{"), reply.value.lastIndexOf("}") + 1));
  return isObject(value) ? { ok: true, value } : { ok: false, cause: "the model did not answer with JSON" };
}
