import { readTextIfExists } from "../../../system/files.ts";
import { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "../../../system/json.ts";
import { join } from "../../../system/path.ts";
import type { Environment } from "../../../system/surroundings.ts";
import type { Access, Failure, Job, LaunchResult } from "../../launch.ts";
import { causeOfStatus, conclude, failureOf, interruption, unexplainedExit } from "../../launch/failures.ts";
import { type HostRun, runHost } from "../../launch/process.ts";
import { entriesFor, homeIn } from "../../launch/trust.ts";
import { ClaudeEvents } from "./events.ts";

/** Claude Code's own ten retries take three minutes; five take a quarter of one. The user's setting wins. */
const RETRIES = { CLAUDE_CODE_MAX_RETRIES: "5" };

/** Stands in for the long instructions on coding, which a model without tools would only pay for. */
const TOOLLESS_ROLE = "You have no tools. Answer from the message alone, in the form it asks for.";

// The tools are not remembered with a session, so these go with every resume too.
const ACCESS_FLAGS: Record<Access, string[]> = {
  none: ["--tools=", "--strict-mcp-config", "--permission-mode=dontAsk"],
  read: ["--tools=Read,Glob,Grep", "--strict-mcp-config", "--permission-mode=dontAsk"],
  edit: ["--disallowedTools=Agent,Task,Workflow", "--permission-mode=acceptEdits"],
};

function personaFlags({ agent, role, access }: Job): string[] {
  if (agent) return [`--agent=${agent}`];
  if (access === "none") return [`--system-prompt=${role || TOOLLESS_ROLE}`];
  return role ? [`--append-system-prompt=${role}`] : [];
}

function words(job: Job): string[] {
  return [
    ...["claude", "-p", "--output-format=stream-json", "--verbose"],
    ...ACCESS_FLAGS[job.access],
    // `-p` skips the question of trust, and would run the hooks and MCP servers of any repository.
    ...job.trusted ? [] : ["--setting-sources=user"],
    ...(job.allow ?? []).map((rule) => `--allowedTools=${rule}`),
    ...personaFlags(job),
    ...job.model ? [`--model=${job.model}`] : [],
    ...job.resume ? [`--resume=${job.resume}`] : [],
    ...job.ephemeral ? ["--no-session-persistence"] : [],
    ...Number.isFinite(job.maxCostUsd) ? [`--max-budget-usd=${job.maxCostUsd}`] : [],
  ];
}

/** Neither the exit code nor `subtype` can be trusted: an API error is a "success", and a blocked prompt exits 0. */
function reportedFailure(result: JsonObject): Failure | undefined {
  const said = asString(result.result) || asArray(result.errors).join(" ");
  if (result.is_error !== true) {
    return result.num_turns === 0
      ? failureOf("claude", "blocked-by-hook", said.split("Original prompt:")[0])
      : undefined;
  }
  if (result.subtype === "error_max_budget_usd") return failureOf("claude", "budget", said);
  if (result.subtype === "error_max_turns") return failureOf("claude", "max-turns", said);
  if (said.startsWith("No conversation found")) return failureOf("claude", "unknown-session");
  if (asString(result.terminal_reason).startsWith("aborted")) return failureOf("claude", "cancelled");
  if (result.api_error === "no_credential" || said.includes("/login")) return failureOf("claude", "not-logged-in");
  const status = asNumber(result.api_error_status);
  if (status) return failureOf("claude", causeOfStatus(status), said);
  if (/connect|timed out/i.test(said)) return failureOf("claude", "unreachable", said);
  return failureOf("claude", /\b529\b|overloaded/i.test(said) ? "overloaded" : "crashed", said);
}

function failureIn(run: HostRun, result: JsonObject | undefined): Failure | undefined {
  const cutShort = run.givenUp ?? interruption("claude", run);
  if (cutShort) return cutShort;
  if (result) return reportedFailure(result);
  const [unknownAgent] = /--agent '.*' not found.*/.exec(run.stderr) ?? [];
  if (unknownAgent) return failureOf("claude", "unknown-agent", unknownAgent);
  if (run.stderr.includes("No conversation found")) return failureOf("claude", "unknown-session");
  if (/session .*(?:already in use|already running)/i.test(run.stderr)) return failureOf("claude", "session-busy");
  return unexplainedExit("claude", run);
}

export function claudeTrusts(root: string, env: Environment): boolean {
  const state = parseJson(readTextIfExists(join(env.CLAUDE_CONFIG_DIR || homeIn(env), ".claude.json")) ?? "");
  return entriesFor(root, asObject(state).projects).some((entry) => entry.hasTrustDialogAccepted === true);
}

export async function launchClaude(job: Job): Promise<LaunchResult> {
  const events = new ClaudeEvents(job);
  const run = await runHost(words(job), { ...job, env: { ...RETRIES, ...job.env } }, events);
  const failure = failureIn(run, events.result);
  // Only Claude Code knows its agents, plugins' included, and asking costs no model call.
  if (failure?.cause === "unknown-agent" && job.role) return launchClaude({ ...job, agent: undefined });
  return conclude("claude", events.facts(), failure);
}
