import { exists, makeTempFolder, removeIfExists } from "../system/files.ts";
import { CHILD_VARIABLE } from "../system/home.ts";
import { join } from "../system/path.ts";
import { findProgram } from "../system/program.ts";
import type { Project } from "../system/project.ts";
import { type Environment, surroundings } from "../system/surroundings.ts";
import { CHILD_TAG } from "../turns/tags.ts";
import { HOST_NAMES, type HostName } from "../turns/turn.ts";
import { HOSTS } from "./hosts.ts";
import type { Failure, Launcher, LaunchRequest, LaunchResult, ModelConfig } from "./launch.ts";
import { failureOf, unlaunched } from "./launch/failures.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The first host that is installed, trying `preferred` before the others. */
export function availableHost(
  preferred?: HostName,
  env: Environment = surroundings.env.toObject(),
): HostName | undefined {
  return [...preferred ? [preferred] : [], ...HOST_NAMES].find((host) => findProgram(host, env));
}

/** What the user should know, if a launch will leave this project's own settings out. */
export async function trustWarning(host: HostName, { root, isHome }: Project): Promise<string | undefined> {
  const { title, folders, trusts } = HOSTS[host];
  const present = isHome ? [] : folders.projectSettings.filter((name) => exists(join(root, name)));
  if (present.length === 0 || await trusts(root, surroundings.env.toObject())) return undefined;
  return `You have not trusted this project in ${title}, so its ${present.join(", ")} will not be used. ` +
    `To change that, start \`${host}\` here once and accept.`;
}

/** A prompt with the line by which `scan` knows that mo wrote it. */
export function promptAsSent(prompt: string): string {
  return `${CHILD_TAG}\n${prompt}`;
}

function refusal(host: HostName, { resume, maxCostUsd, access, cwd }: LaunchRequest): Failure | undefined {
  // Both hosts take any other text for a title, and Codex then starts a new conversation without a word.
  if (resume !== undefined && !UUID.test(resume)) return failureOf(host, "unknown-session", resume);
  if (maxCostUsd !== undefined && maxCostUsd <= 0) return failureOf(host, "budget");
  if (access === "none" || exists(cwd)) return undefined;
  return {
    cause: "crashed",
    message: `Cannot work in "${cwd}": there is no such folder. Restore it, or name another.`,
  };
}

function discard(folder: string): void {
  try {
    removeIfExists(folder);
  } catch {
    // Windows keeps a folder while a hook still runs in it, which is no reason to lose the answer.
  }
}

/** Launches `claude -p` or `codex exec` on the user's own login, with their hooks on and mo's told to stand by. */
export function launcherFor(
  host: HostName,
  config: ModelConfig,
  env: Environment = surroundings.env.toObject(),
): Launcher {
  async function launch(request: LaunchRequest): Promise<LaunchResult> {
    const refused = refusal(host, request);
    if (refused) return unlaunched(refused, request.model);
    const emptyFolder = request.access === "none" ? makeTempFolder("mo-") : undefined;
    const job = {
      ...request,
      config,
      trusted: !emptyFolder && await HOSTS[host].trusts(request.cwd, env),
      prompt: promptAsSent(request.prompt),
      cwd: emptyFolder ?? request.cwd,
      env: { ...env, [CHILD_VARIABLE]: "1" },
      timeoutMs: request.timeoutMs ?? 30 * 60_000,
      patienceMs: request.patienceMs ?? 90_000,
    };
    try {
      return await HOSTS[host].launch(job);
    } finally {
      if (emptyFolder) discard(emptyFolder);
    }
  }
  return { host, reportsCost: HOSTS[host].abilities.reportsCost, launch };
}
