import { asArray, asObject, asString, parseJson } from "../../../system/json.ts";
import { join } from "../../../system/path.ts";
import { type ProcessResult, runProcess } from "../../../system/process.ts";
import { surroundings } from "../../../system/surroundings.ts";
import type { Failure, Job, LaunchResult } from "../../launch.ts";
import { conclude, failureOf, interruption, unexplainedExit, unlaunched } from "../../launch/failures.ts";
import { type HostRun, runHost } from "../../launch/process.ts";
import { homeIn } from "../../launch/trust.ts";
import { CODEX_PROFILE } from "../profile.ts";
import { codexHomeIn, findAgent } from "./config.ts";
import { denialsIn } from "./denials.ts";
import { CodexEvents, failureFromMessage } from "./events.ts";
import { codexWords, isOldCodex } from "./flags.ts";
import { readLaunchedTurn } from "./rollout.ts";

const QUERY_TIMEOUT_MS = 60_000;

function query(args: string[], { cwd, env, signal, timeoutMs }: Job): Promise<ProcessResult> {
  return runProcess(["codex", ...args], { cwd, env, signal, timeoutMs: Math.min(timeoutMs, QUERY_TIMEOUT_MS) });
}

function queryFailure(result: ProcessResult): Failure | undefined {
  const succeeded = result.ending.kind === "exited" && result.ending.code === 0;
  return succeeded ? undefined : interruption("codex", result) ?? unexplainedExit("codex", result);
}

function failureIn(run: HostRun, events: CodexEvents, tokens: number): Failure | undefined {
  const cutShort = run.givenUp ?? interruption("codex", run);
  if (cutShort) return cutShort;
  if (events.failedWith !== undefined) return failureFromMessage(events.failedWith);
  // A prompt that a hook stopped looks like any finished turn, except that nothing was said or spent.
  if (events.completed) return tokens === 0 && !events.text ? failureOf("codex", "blocked-by-hook") : undefined;
  if (run.stderr.includes("no rollout found")) return failureOf("codex", "unknown-session");
  if (/active writer|already (?:running|in use)/.test(run.stderr)) return failureOf("codex", "session-busy");
  if (events.session && run.ending.kind === "exited" && run.ending.code === 1) return failureOf("codex", "cancelled");
  return unexplainedExit("codex", run);
}

const INSIDE_SANDBOX: Failure = {
  cause: "crashed",
  message: "Codex cannot be launched from inside its own sandbox. Run this command in a terminal.",
};

export async function launchCodex(job: Job): Promise<LaunchResult> {
  const { env, cwd } = job;
  const [home, codexHome] = [homeIn(env), codexHomeIn(env)];
  const agentFolders = [...job.trusted ? [join(cwd, ".codex")] : [], codexHome];
  const agent = job.agent ? await findAgent(job.agent, agentFolders) : undefined;
  const wanted = job.model ?? agent?.model;
  const model = wanted && CODEX_PROFILE.modelName(wanted, job.config);
  if (job.agent && !agent && !job.role) return unlaunched(failureOf("codex", "unknown-agent", job.agent), model);

  // MCP servers run outside the sandbox, and Codex can only be told to leave them out one by one. Those of
  // plugins go with their plugins, and naming one would define a server that has no command.
  const [version, servers] = await Promise.all([
    query(["--version"], job),
    job.access === "edit" ? undefined : query(["mcp", "list", "--json", "-c", "features.plugins=false"], job),
  ]);
  const unready = queryFailure(version) ?? (servers && queryFailure(servers));
  if (unready) return unlaunched(unready, model);
  const mcpServers = asArray(parseJson(servers?.stdout ?? "")).map(asObject)
    .filter(({ enabled }) => enabled !== false).map(({ name }) => asString(name));

  const settled = { ...job, model, role: agent?.instructions ?? job.role };
  const events = new CodexEvents(job);
  const startedAt = surroundings.now();
  const words = codexWords(settled, { old: isOldCodex(version.stdout), mcpServers, home });
  const run = await runHost(words, job, events).finally(() => events.stopWaiting());

  const turn = events.session && !job.ephemeral ? readLaunchedTurn(codexHome, events.session, startedAt) : undefined;
  const usage = turn?.usage ?? events.threadUsage;
  const failure = failureIn(run, events, usage.input);
  return conclude("codex", {
    text: events.text,
    session: events.session,
    usage,
    costUsd: undefined,
    models: {
      requested: model,
      resolved: turn?.model ?? events.rerouted?.from ?? model,
      answered: events.rerouted ? [events.rerouted.to] : "not verified",
    },
    denials: denialsIn(turn?.refusals ?? events.refusals, job),
  }, failure?.cause === "crashed" && env.CODEX_SANDBOX_NETWORK_DISABLED ? INSIDE_SANDBOX : failure);
}
